package sheetfile

import (
	"bytes"
	"strings"
	"testing"
)

func FuzzReadTOML(f *testing.F) {
	f.Add([]byte("game = 'classic'\n[[npc]]\nname = \"Orc\"\nauto = ['roll', 'dodge']\n[[npc.power]]\nname = 'Bite'\nspeed = 2"))
	f.Add([]byte("\xff\xfe[\x00a\x00]\x00\n\x00n\x00"))
	f.Add([]byte("npc = [{name = 'a', power = {name = 'b', x.y = 1979-05-27}}]"))
	f.Fuzz(func(t *testing.T, file []byte) {
		pack, err := Read("x.toml", bytes.NewReader(file), "")
		if err != nil && !strings.HasPrefix(err.Error(), "x.toml") {
			t.Errorf("%v does not name the file", err)
		}
		for sheets := pack.Sheets; len(sheets) > 0; sheets = append(sheets[1:], sheets[0].Holds...) {
			if sheets[0].Name == "" {
				t.Errorf("%+v has no name", sheets[0])
			}
		}
	})
}
