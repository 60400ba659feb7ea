package arena

import (
	"cmp"
	"slices"
	"strconv"

	"rollbot/internal/budget"
	"rollbot/internal/lists"
	"rollbot/powers"
	"rollbot/rounds"
)

const (
	maxEffects = 20
	// maxFightEffects keeps the fight's record, which each move stores, small.
	maxFightEffects = 150
)

const (
	effectBegan rounds.EventKind = "effect.began"
	effectEnded rounds.EventKind = "effect.ended"
	chanced     rounds.EventKind = "effect.chance"
	saveFailed  rounds.EventKind = "effect.held"
)

// Afflict lands an effect that a power or an item has made, on the body that it names.
func (f *Fight) Afflict(e powers.Effect) {
	bearer := f.Sheet(e.On)
	burden := f.BurdenOf(bearer)
	switch old := burden.Like(&e); {
	case old == nil && (len(burden.Effects) >= maxEffects || f.effectCount() >= maxFightEffects):
		f.Sayf("%s does not last on %s: there are too many effects.", e.Name, bearer.Head())
		return
	case old != nil && old.Source == 0: // Or a friend could cut a CM's condition short.
		f.Sayf("%s is under %s already.", bearer.Head(), old.Name)
		return
	}
	began := rounds.Event{Kind: effectBegan, Actor: bearer.Head().Ref(), What: e.Name, Roll: f.rollShield(&e, f.Sheet(e.By))}
	reasons := burden.ShrugOff(&e, f.Round)
	if e.Terms.Stun && e.By != e.On && f.BurdenOf(f.Sheet(e.By)).WasImmune(e.By, f.Round) {
		e.Terms.Stun, e.StunLeft = false, 0
		reasons = append(reasons, "cannot be stunned by someone who has just been immune to all")
	}
	for _, reason := range reasons {
		f.Sayf("%s %s.", bearer.Head(), reason)
	}
	allShrugged := reasons != nil && e.Empty()
	switch e = burden.Land(e, f.Round); {
	case allShrugged:
	case !e.Empty():
		began.New = describe(&e)
		f.announceBegun(began)
	default:
		f.Sayf("%s has no strength, and does not last.", e.Name)
	}
}

// announceBegun is brief about each further bearer of the same effect.
func (f *Fight) announceBegun(began rounds.Event) {
	isSame := func(e rounds.Event) bool {
		return began.Roll == nil && e.Kind == effectBegan && e.What == began.What && e.New == began.New
	}
	switch before := f.SpokenEvents(); {
	case len(before) > 0 && isSame(before[len(before)-1]):
		f.Sayf("So is %s.", began.Actor)
	case slices.ContainsFunc(before[max(0, len(before)-8):], isSame): // An area attack tells each target's dice in between.
		f.Sayf("%s is under %s too.", began.Actor, began.What)
	default:
		f.Sayf("%s.", f.Clause(began))
	}
	f.Emit(began)
}

func (f *Fight) effectCount() int {
	return lists.Sum(f.Entrants, func(e *Entrant) int { return len(e.Effects) })
}

// rollShield turns an effect's shield into what it can soak. It returns nil if it has none.
func (f *Fight) rollShield(e *powers.Effect, by rounds.Record) *rounds.Roll {
	if e.Terms.Shield == "" {
		return nil
	}
	roll := f.Roll(by, "shield", e.Terms.Shield.Expr())
	e.Terms.Shield, e.Soak = "", max(0, roll.Value())
	return &roll
}

// EndEffects takes off a fighter's effects for which ends holds, and says so.
func (f *Fight) EndEffects(id rounds.ID, ends func(*powers.Effect) bool) {
	e := f.Entrant(id)
	if e == nil || len(e.Effects) == 0 {
		return
	}
	f.Budget.Spend(budget.Look * budget.Work(len(e.Effects)))
	f.announceEnded(id, e.End(f.Round, ends), "")
}

// RunDownEffects has a round pass for everyone's. One that wears off several is told once.
func (f *Fight) RunDownEffects() {
	var told []rounds.Event
	for _, entrant := range f.Entrants {
		if len(entrant.Effects) == 0 {
			continue
		}
		f.Budget.Spend(budget.Look * budget.Work(len(entrant.Effects)))
		bearer := f.Sheet(entrant.ID).(Body)
		for _, e := range entrant.End(f.Round, (*powers.Effect).RunDown) {
			event := rounds.Event{Kind: effectEnded, Actor: bearer.Head().Ref(), What: e.Name}
			f.Emit(event)
			if bearer.Health().Value > 0 {
				told = append(told, event)
			}
		}
	}
	for _, same := range lists.Group(told, func(e rounds.Event) string { return e.What }) {
		same[0].Targets = lists.Map(same, func(e rounds.Event) rounds.Ref { return e.Actor })
		f.Sayf("%s.", f.Clause(same[0]))
	}
}

func (f *Fight) announceEnded(fighter rounds.ID, ended []powers.Effect, why rounds.Outcome) {
	for _, e := range ended {
		bearer := f.Sheet(cmp.Or(e.On, fighter))
		event := rounds.Event{Kind: effectEnded, Actor: bearer.Head().Ref(), What: e.Name, Outcome: string(why)}
		if body, ok := bearer.(Body); ok && e.Source != 0 && body.Health().Value == 0 {
			f.Emit(event) // Nobody cares what wears off the fallen.
		} else {
			f.Announce(event, ".")
		}
	}
}

// Tick has a body's effects hurt and heal it, from the oldest. Only those for which
// due holds tick, and none in a round that does not count.
func (f *Fight) Tick(b Body, due func(*powers.Effect) bool) {
	// A death can take effects away.
	for _, e := range slices.Clone(f.BurdenOf(b).Effects) {
		if e.Waiting || !e.Covers(b.Head().ID) || !due(&e) {
			continue
		}
		cause := rounds.Event{What: ticked, With: rounds.Ref{ID: e.Source, Name: e.Name}}
		var by rounds.Record
		if e.By != 0 {
			by = f.Sheet(e.By)
			cause.Actor = by.Head().Ref()
		}
		if e.Terms.Poison != "" && b.Health().Value > 0 {
			f.hurtPastArmor(b, HealthEvent(rounds.Damaged, b, cause, f.Roll(by, "poison", e.Terms.Poison.Expr())), e.Type)
		}
		f.regenerate(b, by, cause, e.Terms.Regen)
	}
}

// ticked is the What of damage or healing that comes at a tick.
const ticked = "tick"

// Regenerate heals a body by the regen that it always has.
func (f *Fight) Regenerate(b Body) {
	for _, own := range b.OwnTerms(f.Table) {
		f.regenerate(b, b, rounds.Event{What: ticked, With: rounds.Ref{Name: "regen"}}, own.Regen)
	}
}

func (f *Fight) regenerate(b Body, by rounds.Record, cause rounds.Event, regen rounds.Dice) {
	health := b.Health()
	if regen == "" || health.Value == 0 {
		return
	}
	if _, err := strconv.Atoi(string(regen)); err == nil && health.Value == health.Max {
		return // There is no die to show, and no change.
	}
	b.Heal(f.Table, HealthEvent(rounds.Healed, b, cause, f.Roll(by, "regen", regen.Expr())))
}

// TickNext has tick run for the next standing fighter, in join order, as a round
// ends. It reports false once all have had their turn. Each fighter is a step of
// play, so that a tick can end the fight, and the line's budget can halt it.
func (f *Fight) TickNext(tick func(Combatant)) bool {
	for f.Ticked < len(f.Entrants) {
		e := f.Entrants[f.Ticked]
		f.Ticked++
		c := combatant(f.Table, e.ID)
		body, isBody := c.(Body)
		if !e.Late && !e.Left && (len(e.Effects) > 0 || isBody && body.OwnTerms(f.Table) != nil) && f.rules.Standing(f.Table, c) {
			tick(c)
			return true
		}
	}
	return false
}

// endCMEffects ends those whose last round this is.
func (f *Fight) endCMEffects() {
	for _, e := range f.Entrants {
		isOver := func(effect *powers.Effect) bool { return effect.Through == f.Round }
		switch {
		case len(e.Effects) == 0:
		case f.rules.Standing(f.Table, combatant(f.Table, e.ID)):
			f.EndEffects(e.ID, isOver)
		default:
			e.End(f.Round, isOver) // Nobody cares what wears off the fallen.
		}
	}
}
