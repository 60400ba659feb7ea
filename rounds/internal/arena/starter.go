package arena

import (
	"rollbot/parser"
	"rollbot/rounds"
)

// Kit is a sheet that a newcomer starts with, as it would be typed in //new.
type Kit struct {
	Name, Values string
}

// Equip makes sheets of one kind for a holder.
func Equip(t *rounds.Table, holder rounds.Record, kind string, kits ...Kit) error {
	for _, kit := range kits {
		values, err := parser.Assignments(kit.Values)
		if err == nil {
			_, err = t.Make(rounds.Blueprint{Kind: kind, Name: kit.Name, Holder: holder.Head().ID, Values: values})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
