package commands

import (
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/lists"
	"rollbot/internal/notes"
	"rollbot/internal/people"
	"rollbot/parser"
	"rollbot/rounds"
)

// maxLooks bounds the looks that a game remembers. Only a CM adds one, so no player can push another out.
const maxLooks = 200

// look is a CM's having looked at a player's character, which they have not approved since.
type look struct {
	CM        rounds.PersonID `json:"cm"`
	Character rounds.ID       `json:"character"`
	// NameHash knows the name again, if another sheet has taken it.
	NameHash string `json:"name_hash"`
	// Changed are the sheets that its player has made, edited or deleted since.
	Changed []rounds.ID `json:"changed,omitempty"`
}

func looksNote(c *Context) notes.Note[[]look] {
	return notes.At[[]look](c.Log.Entry.Table, "approval", "looks/").Of(c.Game.Name)
}

func newLook(c *Context, root *rounds.Sheet) look {
	return look{CM: c.Speaker, Character: root.ID, NameHash: people.Fingerprint(parser.Fold(root.Name))[:12]}
}

// replaces reports whether both are one CM's, at the same character or name.
func (l look) replaces(other look) bool {
	return l.CM == other.CM && (l.Character == other.Character || l.NameHash == other.NameHash)
}

func (l *look) save(c *Context) {
	if l != nil {
		looksNote(c).Update(c.Notes, func(all *[]look) {
			*all = append(slices.DeleteFunc(*all, l.replaces), *l)
			*all = (*all)[max(0, len(*all)-maxLooks):]
		})
	}
}

// lastLook returns the speaker's look at a character, or a new one. A sheet that
// has taken the name of one that they looked at has changed in every part.
func lastLook(c *Context, root rounds.Record) look {
	current := newLook(c, root.Head())
	for _, earlier := range looksNote(c).Read(c.Notes) {
		if !current.replaces(earlier) {
			continue
		}
		current.Changed = append(current.Changed, earlier.Changed...)
		if earlier.Character != current.Character {
			for _, record := range withHoldings(c.Table, root) {
				current.Changed = append(current.Changed, record.Head().ID)
			}
		}
	}
	current.Changed = slices.Compact(slices.Sorted(slices.Values(current.Changed)))
	return current
}

// noteLook follows a look-up that names a sheet. shown are those whose fields it gave.
func noteLook(c *Context, named rounds.Record, shown ...rounds.Record) {
	root := c.Root(named)
	if !c.CM || root.Player == 0 || rounds.SheetsRule.In(c.Table) != "approved" {
		return
	}
	seen := lastLook(c, c.Sheet(root.ID))
	if !root.Hidden || c.Unveiled {
		seen.Changed = slices.DeleteFunc(seen.Changed, func(id rounds.ID) bool {
			return len(shown) > 0 && (!isThere(c, id) || slices.Contains(shown, c.Sheet(id)))
		})
	}
	seen.save(c)
}

// noteChange tells the looks at a character of an edit by its player.
func noteChange(c *Context, edited rounds.Record) {
	root, id := c.Root(edited).ID, edited.Head().ID
	isStale := func(l look) bool { return l.Character == root && !slices.Contains(l.Changed, id) }
	if !slices.ContainsFunc(looksNote(c).Read(c.Notes), isStale) {
		return
	}
	looksNote(c).Update(c.Notes, func(all *[]look) {
		for i, l := range *all {
			if isStale(l) {
				// Of those that are gone, one is enough to tell that there was a change.
				(*all)[i].Changed = append(lists.Filter(l.Changed, func(id rounds.ID) bool { return isThere(c, id) }), id)
			}
		}
	})
}

// isThere is false for a sheet that was deleted, or whose making was undone.
func isThere(c *Context, id rounds.ID) bool {
	r := c.SheetAt(fmt.Sprintf("sheet/%08x", uint32(id)))
	return r != nil && !r.Head().Deleted
}

func forgetLook(c *Context, root rounds.Record) {
	if approved := newLook(c, root.Head()); slices.ContainsFunc(looksNote(c).Read(c.Notes), approved.replaces) {
		looksNote(c).Update(c.Notes, func(all *[]look) { *all = slices.DeleteFunc(*all, approved.replaces) })
	}
}

// needUnchanged refuses to approve what has changed since the speaker looked. The refusal
// shows as much of it as fits in a line, and is a look at that much.
func needUnchanged(c *Context, root rounds.Record) error {
	name := root.Head().Name
	if given := c.Assignments(versionArg); given != nil {
		switch {
		case len(given) > 1 || given[0].Key != "version":
			return rounds.Refusef("!approve takes only names. Edit a sheet with !set")
		case given[0].Value != version(c.Table, root):
			return rounds.Refusef("%s has changed since you opened it. Look at it again.", name)
		}
		return nil
	}
	seen := lastLook(c, root)
	switch {
	case seen.Changed == nil:
		return nil
	case root.Head().Hidden && !c.Private:
		return rounds.Refusef("%s has changed since you looked, and is hidden. Approve it in private, to see how.", name)
	}
	c.Unveiled, c.Secrets = true, c.Private
	var items []string
	width := c.lineWidth() - 3*len(name) - len(c.Who()) - 80
	seen.Changed = slices.DeleteFunc(seen.Changed, func(id rounds.ID) bool {
		item := "something was deleted"
		if isThere(c, id) {
			item = withFields(c.Table, c.Sheet(id))
		}
		if width -= len(item) + len("; "); width < 0 {
			return false
		}
		items = append(items, item)
		return true
	})
	c.shownInRefusal = &seen
	if items == nil {
		changed := rounds.Typed(c.FullName(c.Sheet(seen.Changed[0])))
		return rounds.Refusef("%s has changed since you looked, by more than fits here. Type !show %s", name, changed)
	}
	return rounds.Refusef("%s has changed since you looked: %s. If that is fine, repeat !approve %s", name, strings.Join(items, "; "), rounds.Typed(name))
}
