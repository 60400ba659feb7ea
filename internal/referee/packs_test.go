package referee

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
)

const goblins = `game = "classic"

[[npc]]
name = "Gøblin"
count = 2
hp = 8

[[npc.power]]
name = "Bite"
damage = "1d6"
`

func benchWithPack(t *testing.T, content string) *bench {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "Cave.TOML"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return newBench(t, Options{Packs: folder})
}

func TestAPackLoadsHoweverItWasSaved(t *testing.T) {
	notepad := strings.ReplaceAll(goblins, "\n", "\r\n")
	wide := func(order binary.AppendByteOrder) string {
		var encoded []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + notepad)) {
			encoded = order.AppendUint16(encoded, unit)
		}
		return string(encoded)
	}
	for name, content := range map[string]string{
		"clean": goblins, "BOM and CRLF": "\ufeff" + notepad, "UTF-16 LE": wide(binary.LittleEndian), "UTF-16 BE": wide(binary.BigEndian),
		"other case, quoted numbers": strings.NewReplacer("npc", "NPC", "hp = 8", `HP = "8"`, "classic", "Classic").Replace(goblins),
	} {
		t.Run(name, func(t *testing.T) {
			b := benchWithPack(t, content)
			b.expect(said(cam, "!load cave"), "Gøblin1, Gøblin2")
			b.expect(said(cam, "!get Gøblin2 hp"), "= 8")
			b.expect(said(cam, "!get Gøblin2.Bite damage"), "= 1d6")
			b.expect(said(cam, "!undo"), "undoes")
			b.expect(said(cam, "!list"), "There is none yet")
		})
	}
}

func TestAFaultyPackLoadsNothingAndSaysWhere(t *testing.T) {
	for _, test := range []struct{ old, new, want string }{
		{`"1d6"`, `"1d0"`, "Cave.TOML:10: damage: "},
		{"hp = 8", "hq = 8", "Cave.TOML:6: hq: "},
		{"hp = 8", "hp = 8\nhealth = 9", "hp and health are the same field, and differ"},
		{"hp = 8", "hp = 8.5", "Cave.TOML:6: hp: "},
		{"hp = 8", "hp = ", "Cave.TOML:6"},
		{"npc.power", "npc.spell", "Cave.TOML:8: spell: "},
		{`name = "Bite"`, "", "Cave.TOML:8: power: has no name"},
		{`"classic"`, `"chess"`, `there is no game "chess"`},
		{goblins, "", "holds no sheets"},
	} {
		b := benchWithPack(t, strings.Replace(goblins, test.old, test.new, 1))
		b.expect(said(cam, "!load cave"), test.want)
		b.expect(said(cam, "!list"), "There is none yet")
	}
}

func TestLoadTakesOnlyTheNameOfAPack(t *testing.T) {
	b := benchWithPack(t, goblins)
	outside := filepath.Join(filepath.Dir(b.options.Packs), "outside.toml")
	if err := os.WriteFile(outside, []byte(goblins), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"../outside", outside, "./cave"} {
		b.expect(said(cam, "!load "+name), "takes Cave, docks")
	}
	b.expect(said(ann, "!load cave"), "Only a CM")
}
