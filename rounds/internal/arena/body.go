package arena

import (
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/budget"
	"rollbot/internal/lists"
	"rollbot/powers"
	"rollbot/rounds"
)

// Body is a sheet that has health and bears effects: a fighter, or one of those
// that a fighter acts through.
type Body interface {
	rounds.Record
	Health() rounds.Gauge
	// OwnTerms returns those that it has without any effect.
	OwnTerms(*rounds.Table) powers.Stack
	// Hurt deals the Amount of a Damaged event, and says what comes of it.
	Hurt(*Fight, rounds.Event)
	// Heal does the same for a Healed event.
	Heal(*rounds.Table, rounds.Event)
}

// BurdenOf returns the effects of the fighter that a sheet is or belongs to. They
// are an empty set, to be thrown away, if that is not in the fight.
func (f *Fight) BurdenOf(r rounds.Record) *powers.Burden {
	if e := f.Entrant(f.Root(r).ID); e != nil {
		return &e.Burden
	}
	return &powers.Burden{}
}

// Stunned reports whether a body is.
func (f *Fight) Stunned(b Body) bool {
	return f.BurdenOf(b).Stunned(b.Head().ID)
}

// TermsOn returns all that are on a body: its own, and those of its effects.
func (f *Fight) TermsOn(b Body) powers.Stack {
	terms, effects := b.OwnTerms(f.Table), f.BurdenOf(b).Effects
	f.Budget.Spend(budget.Look * budget.Work(len(effects)))
	for i := range effects {
		if effects[i].Covers(b.Head().ID) {
			terms = terms.With(&effects[i].Terms)
		}
	}
	return terms
}

// HealthEvent returns a Damaged or Healed event. cause holds who did it and with
// what, if anyone did. Its Amount is what was rolled, since what was really lost
// or gained could betray hidden health.
func HealthEvent(kind rounds.EventKind, target rounds.Record, cause rounds.Event, roll rounds.Roll) rounds.Event {
	cause.Kind, cause.Targets, cause.Roll, cause.Amount = kind, []rounds.Ref{target.Head().Ref()}, &roll, max(0, roll.Value())
	return cause
}

// EffectFields returns "effects" and "shield", for a Body.
func (a *Arena) EffectFields() []*rounds.Field {
	return []*rounds.Field{
		rounds.ReadOnly(rounds.Field{Name: "effects", Optional: true, Summary: "The effects on it, from the oldest."}, func(t *rounds.Table, r rounds.Record) string {
			isOnIt := func(e powers.Effect) bool { return e.Covers(r.Head().ID) || t.Root(t.Sheet(e.On)) == r.Head() }
			effects := lists.Filter(a.Of(t, r).BurdenOf(r).Effects, isOnIt)
			return rounds.List(lists.Map(effects, func(e powers.Effect) string { return e.Name }))
		}),
		rounds.ReadOnly(rounds.Field{Name: "shield", Optional: true, Default: "0", Quiet: true, Summary: "What is left of all its shields."}, func(t *rounds.Table, r rounds.Record) string {
			return strconv.Itoa(a.Of(t, r).BurdenOf(r).Soak(r.Head().ID))
		}),
	}
}

// Only returns those of some fields that have one of some names.
func Only(fields []*rounds.Field, names ...string) []*rounds.Field {
	return slices.DeleteFunc(fields, func(f *rounds.Field) bool { return !slices.Contains(names, f.Name) })
}

// Veiled has players see some fields of a hidden sheet as just "hidden".
func Veiled(fields []*rounds.Field, names ...string) []*rounds.Field {
	for _, field := range fields {
		if slices.Contains(names, field.Name) {
			field.Veil = rounds.Withheld
		}
	}
	return fields
}

// Without returns the others.
func Without(fields []*rounds.Field, names ...string) []*rounds.Field {
	return slices.DeleteFunc(fields, func(f *rounds.Field) bool { return slices.Contains(names, f.Name) })
}

// EffectNotes returns what a view shows of the effects on a body, and of its fighter's modifiers.
func (f *Fight) EffectNotes(c Combatant, body rounds.ID) []string {
	var notes []string
	for _, e := range f.BurdenOf(c).Effects {
		if e.Covers(body) {
			f.Budget.Spend(budget.Event)
			notes = append(notes, e.Name+Bracketed(describe(&e)))
		}
	}
	if mods := c.Core().Mods; len(mods) > 0 {
		notes = append(notes, "next "+mods.String())
	}
	return notes
}

// describe says what an effect does, and for how long.
func describe(e *powers.Effect) string {
	return strings.Trim(e.Does()+", "+e.Lasts(), ", ")
}
