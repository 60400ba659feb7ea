package arena

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
)

const (
	// maxFights is how many can be open at a table. Each is stored in a slot of its own.
	maxFights = 40
	// maxOpenedByPlayer keeps one player from taking them all.
	maxOpenedByPlayer = 3
)

// slotsUsed counts the slots beyond the first that a table has ever needed. It lies
// outside undo and only grows, so that no two fights' steps share a record.
type slotsUsed struct {
	Extra int `json:"extra,omitempty"`
}

func slotsOf(t *rounds.Table) *slotsUsed {
	return rounds.Note[slotsUsed](t, "slots")
}

func (a *Arena) load(t *rounds.Table, slot int) *Fight {
	return new(a.inSlot(t, slot))
}

// inSlot returns a value, so that passing over a slot allocates nothing.
func (a *Arena) inSlot(t *rounds.Table, slot int) Fight {
	fight := Fight{Table: t, arena: a, rules: a.rules, slot: slot}
	fight.fightState = rounds.State[fightState](t, fight.key("fight"))
	return fight
}

// slots returns the fight in each slot that has been used, open or not.
func (a *Arena) slots(t *rounds.Table) []*Fight {
	all := make([]*Fight, 1+slotsOf(t).Extra)
	for slot := range all {
		all[slot] = a.load(t, slot)
	}
	return all
}

// All returns the open fights, from the oldest.
func (a *Arena) All(t *rounds.Table) []*Fight {
	var open []*Fight
	for slot := range 1 + slotsOf(t).Extra {
		if fight := a.inSlot(t, slot); fight.Open() {
			open = append(open, new(fight))
		}
	}
	slices.SortFunc(open, func(a, b *Fight) int { return cmp.Compare(a.Number, b.Number) })
	return open
}

// none returns a zero fight, in the first slot that is free.
func (a *Arena) none(t *rounds.Table) *Fight {
	for slot := 0; ; slot++ {
		if fight := a.load(t, slot); !fight.Open() {
			return fight
		}
	}
}

// Of returns the fight that a sheet or its holder is in, or else one that it has
// left, or else a zero one.
func (a *Arena) Of(t *rounds.Table, r rounds.Record) *Fight {
	var left *Fight
	id := t.Root(r).ID
	for slot := range 1 + slotsOf(t).Extra {
		fight := a.load(t, slot)
		if e := fight.Entrant(id); e != nil && !e.Left {
			return fight
		} else if e != nil {
			left = fight
		}
	}
	if left != nil {
		return left
	}
	return a.none(t)
}

// FightOf implements rounds.FightKeeper.
func (a *Arena) FightOf(t *rounds.Table, r rounds.Record) int {
	return a.Of(t, r).Number
}

// Holds reports whether a fighter has joined, and has not left.
func (f *Fight) Holds(id rounds.ID) bool {
	e := f.Entrant(id)
	return e != nil && !e.Left
}

// NeedFreeOfOthers refuses a fighter who is in another fight than this.
func (f *Fight) NeedFreeOfOthers(c Combatant) error {
	if own := f.arena.Of(f.Table, c); own.Holds(c.Head().ID) && own.slot != f.slot {
		return rounds.Refusef("%s is in fight %d, and can be in only one. !leave takes them out of it.", c.Head().Name, own.Number)
	}
	return nil
}

// For returns the fight that a command is for: the one that it names by number, that
// of a fighter it names, the speaker's, or the only one. Otherwise it is a zero one.
func (a *Arena) For(c *rounds.Call) *Fight {
	if c.Focus == 0 {
		if fight := a.route(c); fight != nil {
			c.Focus = fight.Number
			return fight
		}
	}
	return a.focused(c.Table)
}

// With makes a command's Ready or Run of a function that needs the fight that it is For.
func (a *Arena) With(run func(*rounds.Call, *Fight) error) func(*rounds.Call) error {
	return func(c *rounds.Call) error { return run(c, a.For(c)) }
}

// focused returns the fight that the table's Focus is on, or a zero one.
func (a *Arena) focused(t *rounds.Table) *Fight {
	for slot := range 1 + slotsOf(t).Extra {
		if fight := a.load(t, slot); fight.Open() && fight.Number == t.Focus {
			return fight
		}
	}
	return a.none(t)
}

// Choose implements rounds.FightKeeper.
func (a *Arena) Choose(c *rounds.Call) error {
	if fight := a.For(c); !fight.Open() {
		return fight.askWhich()
	}
	return nil
}

func (a *Arena) route(c *rounds.Call) *Fight {
	open := a.All(c.Table)
	if len(open) < 2 {
		return cmp.Or(open...)
	}
	if c.As != nil {
		if fight := a.Of(c.Table, c.As); fight.Open() {
			return fight
		}
	}
	own := lists.Filter(open, func(f *Fight) bool { return f.hasFighterOf(c.Speaker) })
	candidates := open
	if len(own) > 0 && !c.CM {
		candidates = own // A player can do nothing in another's.
	}
	if named := lists.Filter(candidates, func(f *Fight) bool { return f.isNamedIn(c.Args) }); len(named) == 1 {
		return named[0]
	}
	if len(own) > 1 {
		if awaiting := lists.Filter(own, func(f *Fight) bool { return f.Answering(c) != nil }); len(awaiting) == 1 {
			return awaiting[0]
		}
		if active := c.Character(); active != nil && a.Of(c.Table, active).Open() {
			return a.Of(c.Table, active)
		}
	}
	return cmp.Or(cmp.Or(own...), cmp.Or(a.challenging(c)...), a.ofActiveNPC(c))
}

// ofActiveNPC returns the fight of the NPC that a CM has chosen with //be, or nil.
func (a *Arena) ofActiveNPC(c *rounds.Call) *Fight {
	if !c.CM || c.Character() == nil {
		return nil
	}
	if fight := a.Of(c.Table, c.Character()); fight.Holds(c.Root(c.Character()).ID) {
		return fight
	}
	return nil
}

// challenging returns the fights to which the speaker has been challenged.
func (a *Arena) challenging(c *rounds.Call) []*Fight {
	return lists.Filter(a.All(c.Table), func(f *Fight) bool { return f.invites(playerOf(c)) })
}

// isNamedIn reports whether a text holds the whole name of one of the fight's
// fighters or of a body of theirs, or a pattern for it.
func (f *Fight) isNamedIn(text string) bool {
	words := lists.Map(parser.Words(parser.Fold(text)), func(w parser.Word) string { return w.Text })
	typed := " " + strings.Join(words, " ") + " "
	isNamed := func(c Combatant) bool {
		name := parser.Fold(c.Head().Name)
		return strings.Contains(typed, " "+name+" ") || slices.ContainsFunc(words, func(word string) bool {
			stem, wild := strings.CutSuffix(word, "*")
			return wild && stem != "" && strings.HasPrefix(name, stem)
		})
	}
	return text != "" && slices.ContainsFunc(f.withBodies(), isNamed)
}

// withBodies returns Everyone, and then what they act through, such as avatars.
func (f *Fight) withBodies() []Combatant {
	all := f.Everyone()
	return append(all, lists.FlatMap(all, func(c Combatant) []Combatant { return rounds.Only[Combatant](f.Held(c.Head().ID)) })...)
}

// askWhich refuses a command that could be for any of several fights. It is nil otherwise.
func (f *Fight) askWhich() error {
	open := f.arena.All(f.Table)
	if len(open) < 2 || f.Focus != 0 {
		return nil
	}
	return rounds.Refusef("Say which fight, by adding fight%d or another's number. %s", open[0].Number, listing(open))
}

func listing(fights []*Fight) string {
	var items []string
	for _, f := range fights {
		state := "not begun"
		if f.Begun() {
			state = fmt.Sprint("round ", f.Round)
		}
		who := rounds.Names(f.Everyone())
		if len(who) > 3 {
			who = append(who[:3], "others")
		}
		items = append(items, strings.TrimSuffix(fmt.Sprintf("fight%d (%s): %s", f.Number, state, rounds.Series(who, "and")), ": "))
	}
	const mostListed = 10
	if more := len(items) - mostListed; more > 0 {
		items = append(items[:mostListed], fmt.Sprint("and ", more, " more"))
	}
	return "Open: " + strings.Join(items, "; ") + "."
}
