package classic

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

const movePenalty = 2

// tiebreak is a turn's place in a roll-off. It is kept so that a late
// first-strike can change the order without settled ties being rolled again.
type tiebreak struct {
	RollOff int `json:"rolloff"`
	Place   int `json:"place"`
}

// slowness is the turn's speed, moving included. Instant powers have none.
func (turn *turn) slowness() int {
	switch {
	case turn.Plan.Speed == instant:
		return 0
	case turn.Plan.Moving:
		return int(turn.Plan.Speed) + movePenalty
	default:
		return int(turn.Plan.Speed)
	}
}

func (turn *turn) slot() int {
	return turn.Initiative + turn.slowness() + turn.Plan.Shift
}

func (turn *turn) slotWorking() string {
	if turn.slowness() == 0 || turn.Plan.Shift != 0 || turn.charging() {
		return turn.place()
	}
	working := fmt.Sprintf("slot %d+%d", turn.Initiative, turn.Plan.Speed)
	if turn.Plan.Moving {
		working += fmt.Sprint("+", movePenalty)
	}
	return fmt.Sprint(working, " = ", turn.slot())
}

// compareTurns puts those who charge last, and instant powers first, by initiative; then
// the lower slot, then those that were not moved there, and then the lower speed.
func compareTurns(a, b *turn) int {
	return cmp.Or(
		cmp.Compare(min(a.Plan.Charge, 1), min(b.Plan.Charge, 1)),
		cmp.Compare(min(a.Plan.Speed, 0), min(b.Plan.Speed, 0)),
		cmp.Compare(a.slot(), b.slot()),
		cmp.Compare(a.Plan.Behind, b.Plan.Behind),
		cmp.Compare(a.slowness(), b.slowness()),
	)
}

// orderActions orders the actions that are still to come, and announces the order.
func (r *round) orderActions(t *rounds.Table) {
	order := slices.Clone(r.Order[:r.Done])
	var place func(target rounds.ID)
	place = func(target rounds.ID) {
		for _, turn := range r.ranked(t, target) {
			place(turn.Fighter)
			if !slices.Contains(order, turn.Fighter) {
				order = append(order, turn.Fighter)
			}
		}
	}
	place(0)
	r.Order = order

	event := rounds.Event{Kind: rounds.Ordered}
	var coming []string
	for _, p := range r.places(t) {
		event.Targets = append(event.Targets, p.Ref)
		if !p.Done {
			coming = append(coming, p.Name+" "+p.Slot)
		}
	}
	t.Emit(event)
	if len(coming) > 1 {
		t.Sayf("Order: %s.", strings.Join(coming, ", "))
	}
}

// ranked returns those who first-strike a fighter, or for 0 all who act on
// their own slots, from first to last.
func (r *round) ranked(t *rounds.Table, target rounds.ID) []*turn {
	turns := lists.Filter(r.Turns, func(turn *turn) bool {
		if turn.Plan.Action == firstStriking {
			return turn.Plan.Targets[0] == target
		}
		return turn.Plan.Action.slotted() && target == 0
	})
	for _, tied := range arena.SortedTies(turns, compareTurns) {
		r.breakTie(t, tied)
	}
	return turns
}

func (r *round) breakTie(t *rounds.Table, tied []*turn) {
	last := tied[0].Tiebreak.RollOff
	settled := last != 0 && !slices.ContainsFunc(tied, func(turn *turn) bool { return turn.Tiebreak.RollOff != last })
	rivals := lists.Map(lists.Filter(tied, (*turn).pending), func(turn *turn) *fighter { return fighterOf(t, turn.Fighter) })
	if !settled && len(rivals) > 1 && !tied[0].charging() {
		arena.RollOff(t, rivals, initiativeDie, arena.LowestFirst)
		r.RollOffs++
		for _, turn := range tied {
			turn.Tiebreak = tiebreak{r.RollOffs, slices.Index(rivals, fighterOf(t, turn.Fighter))}
		}
	}
	slices.SortStableFunc(tied, func(a, b *turn) int { return cmp.Compare(a.Tiebreak.Place, b.Tiebreak.Place) })
}

func (r *round) places(t *rounds.Table) []rounds.Place {
	places := make([]rounds.Place, len(r.Order))
	for i, id := range r.Order {
		turn := r.turnOf(id)
		slot := strconv.Itoa(turn.slot())
		switch {
		case turn.Plan.Action == firstStriking:
			slot = "(first-strike)"
		case turn.charging():
			slot = "(charging)"
		case turn.Plan.Speed == instant:
			slot = "(instant)"
		}
		places[i] = rounds.Place{Ref: t.Sheet(id).Head().Ref(), Slot: slot, Done: !turn.pending()}
	}
	return places
}
