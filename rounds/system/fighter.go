package system

import (
	"cmp"
	"slices"

	"rollbot/internal/formula"
	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/league"
	"rollbot/rounds/internal/rulebook"
)

// fighter is a char or an npc.
type fighter struct {
	arena.Fighter
	// Numbers and Dice are its sheet. They keep the fields that a later version of the file lacks.
	Numbers numbers                `json:"numbers,omitempty"`
	Dice    map[string]rounds.Dice `json:"dice,omitempty"`
	// Counters and Statuses are those of its last fight.
	Counters map[string]counter `json:"counters,omitempty"`
	Statuses numbers            `json:"statuses,omitempty"`
	// Record is as that fight began.
	Record record `json:"record,omitzero"`
	// Fought is set once it has entered one, and FellIn is the number of the last in which it was out.
	Fought bool `json:"fought,omitempty"`
	FellIn int  `json:"fell_in,omitempty"`
	Auto   bool `json:"auto,omitempty"`
}

type numbers map[string]formula.Number

func (n *numbers) set(name string, value formula.Number) {
	if *n == nil {
		*n = numbers{}
	}
	(*n)[name] = value
}

type counter struct {
	Value formula.Number `json:"value,omitempty"`
	Min   formula.Number `json:"min,omitempty"`
	// Max is nil if it has none.
	Max *formula.Number `json:"max,omitempty"`
}

func (c counter) bounds() (least, most formula.Number) {
	return c.Min, *cmp.Or(c.Max, new(formula.Most))
}

func (c counter) hasBar() bool {
	return c.Max != nil && *c.Max > 0
}

type record struct {
	Wins   int `json:"wins,omitempty"`
	Losses int `json:"losses,omitempty"`
	Rating int `json:"rating,omitempty"`
}

func fighterOf(t *rounds.Table, id rounds.ID) *fighter {
	return rounds.Load[*fighter](t, id)
}

func fightersOf(combatants []arena.Combatant) []*fighter {
	return lists.Map(combatants, func(c arena.Combatant) *fighter { return c.(*fighter) })
}

func (c *fighter) number(v *rulebook.Value) formula.Number {
	switch v.Kind {
	case rulebook.Counter:
		return c.Counters[v.Name].Value
	case rulebook.Status:
		return c.Statuses[v.Name]
	}
	if n, has := c.Numbers[v.Name]; has {
		return n
	}
	return v.Default
}

func (c *fighter) bounds(v *rulebook.Value) (least, most formula.Number) {
	if v.Kind == rulebook.Counter {
		return c.Counters[v.Name].bounds()
	}
	return v.Min, v.Max
}

// set keeps a number within its bounds.
func (c *fighter) set(v *rulebook.Value, n formula.Number) {
	switch n = n.Within(c.bounds(v)); {
	case v.Kind == rulebook.Counter:
		changed := c.Counters[v.Name]
		changed.Value = n
		c.Counters[v.Name] = changed
	case v.Kind == rulebook.Field:
		c.Numbers.set(v.Name, n)
	case n == 0:
		delete(c.Statuses, v.Name)
	default:
		c.Statuses.set(v.Name, n)
	}
}

func (c *fighter) dice(v *rulebook.Value) rounds.Dice {
	return cmp.Or(c.Dice[v.Name], v.Dice)
}

func (c *fighter) setDice(v *rulebook.Value, d rounds.Dice) {
	if c.Dice == nil {
		c.Dice = map[string]rounds.Dice{}
	}
	c.Dice[v.Name] = d
}

// hides reports whether players may not know one of the fighter's numbers. Statuses are in plain sight.
func (c *fighter) hides(v *rulebook.Value) bool {
	return c.Hidden && v.Kind != rulebook.Status
}

// storedSize is about how many bytes the sheet takes.
func (c *fighter) storedSize() int {
	return 150 + 45*(len(c.Numbers)+len(c.Statuses)) + 100*(len(c.Dice)+len(c.Counters))
}

func (c *fighter) noteRecord(t *rounds.Table) {
	standing := league.StandingOf(t, c.ID)
	c.Record = record{standing.Wins, standing.Losses, standing.Rating()}
}

// startCounters works them out, each from those above it.
func (p *play) startCounters(c *fighter) {
	c.noteRecord(p.Table)
	c.Counters, c.Statuses = map[string]counter{}, nil
	own := &scope{play: p, me: c}
	for _, v := range p.Values {
		if v.Kind != rulebook.Counter {
			continue
		}
		started := counter{Value: own.number(v.Start)}
		if v.Least != nil {
			started.Min = own.number(v.Least)
		}
		if v.Most != nil {
			started.Max = new(max(started.Min, own.number(v.Most)))
		} else if started.Value > 0 {
			started.Max = new(max(started.Min, started.Value))
		}
		started.Value = started.Value.Within(started.bounds())
		c.Counters[v.Name] = started
	}
}

// Admit implements arena.Rules.
func (r *rules) Admit(f *arena.Fight, entering arena.Combatant) error {
	c, p := entering.(*fighter), r.at(f)
	if r.Together && f.Headcount() > 2 {
		return rounds.Refusef("In %s two fight at a time, and %s would be a third. !fight NICK opens another fight.", r.Name, c.Name)
	}
	p.startCounters(c)
	c.Fought, c.FellIn = true, 0
	f.Budget.Store(2 * c.storedSize())
	if own := (&scope{play: p, me: c}); r.Fit != nil && c.Player != 0 && !f.Simulated() && own.number(r.Fit) == 0 {
		return rounds.Refusef("%s does not fit %s, which needs %s. Change it with !set %s FIELD=N", c.Name, r.Name, own.explain(r.Fit), rounds.Typed(c.Name))
	}
	p.flush()
	return nil
}

// Newcomer implements arena.Rules.
func (*rules) Newcomer(t *rounds.Table, player rounds.PersonID) (arena.Combatant, error) {
	name := t.FreeName(t.Game.Kind("char"), t.Nick(player))
	made, err := t.Make(rounds.Blueprint{Kind: "char", Name: name, Player: player})
	if err != nil {
		return nil, err
	}
	return made.(*fighter), nil
}

// Combatant implements arena.Rules.
func (*rules) Combatant(_ *rounds.Table, r rounds.Record) arena.Combatant {
	c, _ := r.(arena.Combatant)
	return c
}

// Standing implements arena.Rules.
func (r *rules) Standing(t *rounds.Table, c arena.Combatant) bool {
	fellIn := c.(*fighter).FellIn
	return fellIn == 0 || fellIn != r.fights.FightOf(t, c)
}

// Each fight starts anew, so nobody is unfit or wounded between them.

func (*rules) Unfit(*rounds.Table, arena.Combatant) error     { return nil }
func (*rules) Wounded(*rounds.Table, arena.Combatant) bool    { return false }
func (*rules) Restore(*rounds.Table, arena.Combatant)         {}
func (*rules) Strength(*rounds.Table, arena.Combatant) string { return "" }

// Introduce implements arena.Rules.
func (r *rules) Introduce(_ *rounds.Table, entered arena.Combatant) string {
	const most = 12
	c := entered.(*fighter)
	var parts []string
	for _, v := range slices.Concat(r.Of(rulebook.Counter), r.Of(rulebook.Field)) {
		if v.Dice != "" {
			parts = append(parts, v.Name+" "+string(c.dice(v)))
		} else if n := c.number(v); n != 0 || v == r.Score {
			parts = append(parts, v.Name+" "+n.String())
		}
	}
	if c.Hidden || parts == nil {
		return "ready"
	}
	return rounds.List(parts[:min(len(parts), most)])
}
