package table

import (
	"encoding/json"
	"reflect"
	"testing"

	"rollbot/dice"
)

func TestTheDiceStateSpellsOutWhatItsTagsSay(t *testing.T) {
	full := diceState{Seed: dice.Seed{0: 0xab, 31: 1}, SeedNumber: 12, Next: 1 << 60, Forced: []int{3, 20}}
	for field, value := range reflect.ValueOf(full).Fields() {
		if value.IsZero() {
			t.Errorf("give %s a value here, and in EncodeJSON", field.Name)
		}
	}
	for _, state := range []diceState{{}, {Forced: []int{}}, full} {
		want, err := json.Marshal(state)
		if got := state.EncodeJSON(); err != nil || string(got) != string(want) {
			t.Errorf("got %s, want %s (%v)", got, want, err)
		}
	}
}
