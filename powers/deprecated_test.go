package powers

import (
	"errors"
	"strings"
	"testing"
)

func TestReadPackReadsTOMLUnderAnyName(t *testing.T) {
	pack, err := ReadPack("x.txt", strings.NewReader("game = 'Classic'\n[[npc]]\nname = 'Orc'\n[[npc.power]]\nname = 'Bite'\nspeed = 2"))
	if err != nil {
		t.Fatal(err)
	}
	bite := pack.Sheets[0].Holds[0]
	fault := bite.Fault("speed", errors.New("bad"))
	if pack.Game != "classic" || bite.Name != "Bite" || bite.Values[0].Value != "2" || fault.Error() != "x.txt:6: speed: bad" {
		t.Errorf("got %+v and %v", pack, fault)
	}
}
