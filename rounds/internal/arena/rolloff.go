package arena

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/rounds"
)

// RolledOff is a roll that breaks a tie.
const RolledOff rounds.EventKind = "rolloff"

// RollOrder says which roll goes first.
type RollOrder int

// The orders.
const (
	LowestFirst  RollOrder = 1
	HighestFirst RollOrder = -1
)

// RollOff puts tied fighters in order, in place. Each rolls one plain die, in
// the order given, and those still tied roll again.
func RollOff[R rounds.Record](t *rounds.Table, tied []R, sides int, order RollOrder) {
	var throws []string
	rollOff(t, tied, sides, order, &throws)
	// Where only NPCs tie, the order says enough.
	if throws != nil && slices.ContainsFunc(tied, func(r R) bool { return !t.KindOf(r).NPC }) {
		t.Sayf("Roll-off: %s.", strings.Join(throws, "; then "))
	}
}

func rollOff[R rounds.Record](t *rounds.Table, tied []R, sides int, order RollOrder, throws *[]string) {
	if len(tied) < 2 {
		return
	}
	faces := map[rounds.ID]int{}
	shown := make([]string, len(tied))
	for i, r := range tied {
		roll := t.Roll(r, "roll-off", rounds.Pool(1, sides))
		t.Emit(rounds.Event{Kind: RolledOff, Actor: r.Head().Ref(), Roll: &roll})
		faces[r.Head().ID], shown[i] = roll.Value(), r.Head().Name+" "+roll.Working
	}
	*throws = append(*throws, strings.Join(shown, ", "))

	byFace := func(a, b R) int { return int(order) * cmp.Compare(faces[a.Head().ID], faces[b.Head().ID]) }
	for _, still := range SortedTies(tied, byFace) {
		rollOff(t, still, sides, order, throws)
	}
}

// SortedTies sorts items in place, keeping the order of equals, and returns
// the runs of two or more equals as slices of items, from the first.
func SortedTies[T any](items []T, compare func(a, b T) int) [][]T {
	slices.SortStableFunc(items, compare)
	var ties [][]T
	for len(items) > 0 {
		end := 1
		for end < len(items) && compare(items[0], items[end]) == 0 {
			end++
		}
		if end > 1 {
			ties = append(ties, items[:end])
		}
		items = items[end:]
	}
	return ties
}
