package classic

import (
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/offer"
)

// Playing implements arena.Rules. An action is played until all have answered it.
func (rules) Playing(fight *arena.Fight) (phase string, current rounds.ID) {
	switch r := roundOf(fight); {
	case r.Phase == declaring:
		return "declaring moves", 0
	case r.Exchange != nil:
		current = r.Exchange.Attacker
	case r.Use != nil:
		current = r.Use.User
	case r.Done < len(r.Order):
		current = r.Order[r.Done]
	}
	return "playing the moves", current
}

// Gear names a fighter's powers.
func (rules) Gear(t *rounds.Table, id rounds.ID) []string {
	return offer.GearLine("Powers", rounds.Names(rounds.Only[*power](t.Holdings(t.Sheet(id)))))
}

// Lists has none: nothing outlasts a fight but its wounds.
func (rules) Lists(*arena.Fight) []rounds.Listing {
	return nil
}
