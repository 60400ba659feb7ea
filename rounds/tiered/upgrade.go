package tiered

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/contract"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// oldFight is what formats 1 and 2 have told of a fight. They stored neither
// a round's order nor whose an avatar is.
type oldFight struct {
	joined []rounds.Ref
	order  []rounds.Place
}

func upgradeFights() contract.Upgrader {
	fights := map[int]*oldFight{}
	return func(events []rounds.Event) (upgraded []rounds.Event) {
		if contract.HasKind(events, rounds.Ordered) {
			fights = nil // From here on the journal is in today's form.
		}
		if fights == nil {
			return events
		}
		for i, e := range events {
			f := cmp.Or(fights[e.Fight], &oldFight{})
			fights[e.Fight] = f
			if e.View != nil {
				upgraded, f.order = append(upgraded, f.holders(e.View)...), e.View.Order
			}
			upgraded = append(upgraded, e)
			switch e.Kind {
			case rounds.FightJoined:
				f.joined = append(f.joined, e.Actor)
			case rounds.RoundBegan:
				upgraded = append(upgraded, orderEvent(e.Fight, e.Amount, f.orderAfter(events[i+1:])))
			case rounds.FightEnded:
				delete(fights, e.Fight)
			}
		}
		return upgraded
	}
}

// holders reads from a view whose each avatar is. It is named or noted as "Kai's".
func (f *oldFight) holders(view *rounds.View) (holds []rounds.Event) {
	fighters := slices.Clone(f.joined)
	for _, place := range view.Order {
		fighters = append(fighters, place.Ref)
	}
	for _, m := range view.Members {
		i := slices.IndexFunc(fighters, func(soul rounds.Ref) bool {
			return strings.HasPrefix(m.Name, soul.Name+"'s ") || slices.Contains(m.Notes, soul.Name+"'s")
		})
		if i >= 0 && !m.NPC && !slices.Contains(fighters, m.Ref) {
			holds = append(holds, rounds.Event{Kind: contract.Holds, Actor: fighters[i], Targets: []rounds.Ref{m.Ref}})
		}
	}
	return holds
}

// orderAfter adds to the last order those who roll initiative as a round begins.
func (f *oldFight) orderAfter(events []rounds.Event) []rounds.Place {
	order, rolls := slices.Clone(f.order), map[rounds.ID][]int{}
	for _, e := range events {
		if e.Kind != rounds.Initiative && e.Kind != arena.RolledOff {
			break
		}
		if e.Kind == rounds.Initiative {
			order = append(order, rounds.Place{Ref: e.Actor, Slot: strconv.Itoa(e.Roll.Value())})
		}
		rolls[e.Actor.ID] = append(rolls[e.Actor.ID], e.Roll.Value())
	}
	slices.SortStableFunc(order, func(a, b rounds.Place) int {
		first, _ := strconv.Atoi(a.Slot)
		second, _ := strconv.Atoi(b.Slot)
		return cmp.Or(cmp.Compare(first, second), slices.Compare(rolls[a.ID], rolls[b.ID]))
	})
	return order
}
