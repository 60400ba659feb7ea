package classic

import (
	"strconv"

	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// delay moves a fighter's roll back, if that is still to come and has a slot.
func (r *round) delay(fight *arena.Fight, f *fighter, by int) {
	turn := r.turnOf(f.ID)
	if !turn.hasSlotToCome() {
		return
	}
	fight.Announce(rounds.Event{Kind: delayed, Actor: f.Ref(), Amount: by}, ", to slot %d.", turn.slot()+by)
	r.moveSlot(fight, turn, by)
}

func (turn *turn) hasSlotToCome() bool {
	return turn.rollToCome() && turn.Plan.Speed != instant && !turn.charging()
}

// moveSlot adds to a turn's slot, and puts it behind any that are on the new one.
func (r *round) moveSlot(fight *arena.Fight, turn *turn, by int) {
	r.Shifts++
	turn.Plan.Shift, turn.Plan.Behind = turn.Plan.Shift+by, r.Shifts
	r.reorder(fight)
}

// reorder follows a change of slots. While fighters declare, there is no order yet.
func (r *round) reorder(fight *arena.Fight) {
	if r.Phase != resolving {
		return
	}
	for _, turn := range r.Turns {
		if turn.Plan.Action != firstStriking || !turn.hasSlotToCome() {
			continue
		}
		if target := r.turnOf(turn.Plan.Targets[0]); turn.slot() >= target.slot() && !target.charging() {
			r.makePlainAttack(fight, turn, slotObstacle(fight.Table, turn, target))
		}
	}
	r.orderActions(fight.Table)
}

// orderField is a number of a fighter's turn, which a CM can put right.
func orderField(
	name, summary string, has func(*turn) bool, get func(*turn) int, set func(*arena.Fight, *turn, int), when string,
) *rounds.Field {
	field := rounds.ReadOnly(rounds.Field{Name: name, Summary: summary, Earned: true}, func(t *rounds.Table, f *fighter) string {
		if turn := roundOf(fights.Of(t, f)).turnOf(f.ID); turn != nil && has(turn) {
			return strconv.Itoa(get(turn))
		}
		return ""
	})
	field.Export = func(*rounds.Table, rounds.Record) string { return "" } // It is the round's, and not the sheet's.
	field.Set = func(t *rounds.Table, r rounds.Record, a parser.Assignment) error {
		fight := fights.Of(t, r)
		turn := roundOf(fight).turnOf(r.Head().ID)
		if turn == nil || !has(turn) {
			return rounds.Refusef("%s has no %s now. %s", r.Head().Name, name, when)
		}
		n, err := parser.Int(a.Value, -rounds.MaxAmount, rounds.MaxAmount)
		if err != nil {
			return err
		}
		if a.Sign != 0 {
			n = get(turn) + a.Sign*n
		}
		set(fight, turn, n)
		return nil
	}
	return field
}

func orderFields() []*rounds.Field {
	return []*rounds.Field{
		orderField("initiative", "This round's initiative. Setting it moves the slot too.",
			func(*turn) bool { return true },
			func(turn *turn) int { return turn.Initiative },
			func(fight *arena.Fight, turn *turn, to int) {
				turn.Initiative, turn.Tiebreak = to, tiebreak{}
				roundOf(fight).reorder(fight)
			}, "It is rolled in each round; initiative_mod is added to every such roll."),
		orderField("slot", "When its declared action goes. One that is set goes behind its equals.",
			func(turn *turn) bool { return turn.Plan.Action.slotted() && turn.Plan.Speed != instant },
			(*turn).slot,
			func(fight *arena.Fight, turn *turn, to int) { roundOf(fight).moveSlot(fight, turn, to-turn.slot()) },
			"That comes with declaring an attack or a use that is not instant."),
	}
}
