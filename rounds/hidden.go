package rounds

import "slices"

// Of a hidden sheet, players know the name, a word for its health, and what it has
// used. Each field that they may not know has a Veil, and look-ups pass over the rest
// of what it holds. A game's rules still meet all of it, through Held.

// usedThings lists what a hidden sheet has used in sight of the room.
type usedThings struct {
	IDs []ID `json:"ids,omitempty"`
}

func (t *Table) usedBy(hidden *Sheet) *usedThings {
	return State[usedThings](t, "used/"+hidden.ID.key())
}

// unrevealed reports whether a sheet is held by a hidden one, which has not used it yet.
func (t *Table) unrevealed(r Record) bool {
	if r.Head().Holder == 0 {
		return false
	}
	root := t.Root(r)
	return root.Hidden && !slices.Contains(t.usedBy(root).IDs, r.Head().ID)
}

// noteUse follows an event that the room is told of.
func (t *Table) noteUse(e Event) {
	if e.With.ID == 0 {
		return
	}
	if used := t.Sheet(e.With.ID); t.unrevealed(used) {
		all := t.usedBy(t.Root(used))
		all.IDs = append(all.IDs, e.With.ID)
	}
}

// withoutUnrevealed leaves out of a list what the speaker's look-ups may not meet.
func (t *Table) withoutUnrevealed(records []Record) []Record {
	if t.Secrets {
		return records
	}
	return slices.DeleteFunc(records, func(r Record) bool {
		return t.unrevealed(r) && (t.Speaker == 0 || t.Root(r).Player != t.Speaker)
	})
}
