package system

import (
	"cmp"
	"fmt"
	"rollbot/internal/formula"
	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/rulebook"
	"strings"
)

func (r *rules) charKind() *rounds.Kind {
	fields := r.fields()
	return &rounds.Kind{
		Name: "char", Aliases: []string{"character"}, Summary: "A player's character.", Playable: true,
		New:        func() rounds.Record { return &fighter{} },
		Fields:     []*rounds.Field{arena.TeamField, rounds.PlayerField, autoField("off")},
		MoreFields: func(*rounds.Table) []*rounds.Field { return fields },
		Settle:     r.settle,
	}
}

func (r *rules) npcKind() *rounds.Kind {
	kind := r.charKind()
	kind.Name, kind.Aliases, kind.Summary, kind.NPC = "npc", nil, "Someone who plays by itself, or whom the CM runs.", true
	kind.Fields, kind.Deleting = []*rounds.Field{arena.TeamField, rounds.PlayerField, autoField("on")}, r.fights.RemoveDeleted
	if r.Value(rounds.HiddenField.Name) == nil {
		kind.Fields = append(kind.Fields, rounds.HiddenField)
	}
	return kind
}

func autoField(initially string) *rounds.Field {
	field := rounds.Field{Name: "auto", Default: initially, Quiet: true, Options: []string{"off", "on"}, Summary: "Whether it plays by itself."}
	return rounds.ValueField(field, parser.Flag, onOff, func(c *fighter) *bool { return &c.Auto })
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

// settle follows an edit. A CM's in mid-fight may end that.
func (r *rules) settle(t *rounds.Table, record rounds.Record, edit rounds.Edit) error {
	c, changed := record.(*fighter), lists.Filter(r.Values, func(v *rulebook.Value) bool { return edit.Sets(v.Name) })
	if edit.Made {
		for _, v := range r.Of(rulebook.Field) {
			if v.Dice != "" {
				c.setDice(v, c.dice(v))
			} else {
				c.set(v, c.number(v))
			}
		}
	} else if changed == nil {
		return nil
	}
	fight := r.fights.Of(t, c)
	passing := lists.First(changed, func(v *rulebook.Value) bool { return v.Kind != rulebook.Field })
	switch {
	case fight.Begun() && c.FellIn == fight.Number:
		t.Sayf("%s stays out for the rest of the fight. !undo takes a fall back.", c)
	case fight.Begun() && fight.Present(c.ID):
		battleOf(fight).needTest()
	case fight.Holds(c.ID):
	case passing != nil && edit.Made:
		return rounds.KeyError{Key: passing.Name, Err: rounds.Refusef("%s Set it once %s has joined one.", startsAnew(passing), c.Name)}
	case passing != nil:
		t.Sayf("%s", startsAnew(passing))
	case !c.Fought:
		r.at(fight).startCounters(c)
	}
	return nil
}

func startsAnew(v *rulebook.Value) string {
	start := "0"
	if v.Start != nil {
		start = v.Start.Text
	}
	return fmt.Sprintf("%s starts anew in each fight, at %s.", v.Name, parser.Shorten(start, 80))
}

func (r *rules) fields() (fields []*rounds.Field) {
	for _, v := range r.Values {
		switch {
		case v.Kind == rulebook.Option:
		case v.Dice != "":
			fields = append(fields, diceField(v))
		case v.Kind == rulebook.Field:
			fields = append(fields, sheetField(v))
		default:
			fields = append(fields, r.fightField(v))
		}
	}
	return fields
}

func diceField(v *rulebook.Value) *rounds.Field {
	type typed struct {
		rounds.Sheet
		dice rounds.Dice
	}
	field := rounds.DiceField(
		rounds.Field{Name: v.Name, Default: string(v.Dice), Earned: true, Veil: rounds.Withheld, Summary: "Dice or a number. Only a CM changes it."},
		func(t *typed) *rounds.Dice { return &t.dice }, func(t *typed) rounds.Dice { return t.dice })
	read := field.Set
	field.Get = func(_ *rounds.Table, r rounds.Record) string { return string(r.(*fighter).dice(v)) }
	field.Set = func(t *rounds.Table, r rounds.Record, a parser.Assignment) error {
		given := &typed{dice: r.(*fighter).dice(v)}
		if err := read(t, given, a); err != nil {
			return err
		}
		d, err := rulebook.ParseDice(cmp.Or(string(given.dice), "0"))
		if err == nil {
			r.(*fighter).setDice(v, d)
		}
		return err
	}
	return field
}

// assigned returns what an assignment makes of a number.
func assigned(now formula.Number, a parser.Assignment) (formula.Number, error) {
	n, err := formula.ParseNumber(a.Value)
	switch {
	case err != nil:
		return 0, fmt.Errorf("%s %w", parser.Quote(a.Value), err)
	case a.Sign != 0:
		return now + formula.Number(a.Sign)*n, nil
	}
	return n, nil
}

func needWithin(v *rulebook.Value, n formula.Number) error {
	if n != n.Within(v.Min, v.Max) {
		return fmt.Errorf("%s is not %s", n, rangeOf(v))
	}
	return nil
}

func rangeOf(v *rulebook.Value) string {
	if v.Max == formula.Most {
		return v.Min.String() + " or more, up to a billion"
	}
	return fmt.Sprint("from ", v.Min, " to ", v.Max)
}

func sheetField(v *rulebook.Value) *rounds.Field {
	summary := "A number, " + strings.TrimSuffix(rangeOf(v), ", up to a billion") + "."
	if v.Locked {
		summary += " Only a CM, or a fight, changes it."
	}
	return &rounds.Field{
		Name: v.Name, Default: v.Default.String(), Summary: summary, Earned: v.Locked, Veil: rounds.Withheld,
		Get: func(_ *rounds.Table, r rounds.Record) string { return r.(*fighter).number(v).String() },
		Set: func(_ *rounds.Table, r rounds.Record, a parser.Assignment) error {
			n, err := assigned(r.(*fighter).number(v), a)
			if a.Sign < 0 {
				n = max(n, v.Min) // As hp-=99 does in any game.
			}
			if err = cmp.Or(err, needWithin(v, n)); err == nil {
				r.(*fighter).set(v, n)
			}
			return err
		},
	}
}

// fightField is that of a counter or a status.
func (r *rules) fightField(v *rulebook.Value) *rounds.Field {
	// A sheet lacks a counter that is newer than its last fight.
	withCounter := func(t *rounds.Table, c *fighter) *fighter {
		if _, has := c.Counters[v.Name]; has || v.Kind == rulebook.Status {
			return c
		}
		fresh := *c
		r.at(r.fights.Of(t, c)).startCounters(&fresh)
		return &fresh
	}
	field := &rounds.Field{
		Name: v.Name, Summary: startsAnew(v), Earned: true,
		Get:    func(t *rounds.Table, r rounds.Record) string { return withCounter(t, r.(*fighter)).number(v).String() },
		Export: func(*rounds.Table, rounds.Record) string { return "" },
		Set: func(t *rounds.Table, r rounds.Record, a parser.Assignment) error {
			c := r.(*fighter)
			c.Counters = withCounter(t, c).Counters
			n, err := assigned(c.number(v), a)
			if err == nil {
				c.set(v, n)
			}
			return err
		},
	}
	switch field.Veil = rounds.Withheld; {
	case v.Kind == rulebook.Status:
		field.Default, field.Quiet, field.Veil = "0", true, nil
	case v == r.Score:
		field.Veil = func(r rounds.Record) string { return cmp.Or(r.(*fighter).gauge(v).Word, rounds.Withheld(r)) }
	}
	return field
}

func optionRule(v *rulebook.Value) *rounds.Rule {
	return &rounds.Rule{
		Name: v.Name, Default: v.Default.String(), Summary: "An option of the fight.",
		Normalize: func(text string) (string, error) {
			n, err := assigned(0, parser.Assignment{Value: text})
			return n.String(), cmp.Or(err, needWithin(v, n))
		},
	}
}
