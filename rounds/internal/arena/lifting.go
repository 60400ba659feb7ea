package arena

import (
	"rollbot/internal/lists"
	"rollbot/powers"
	"rollbot/rounds"
	"slices"
)

// These say why an effect ended, as the event's Outcome. With none it wore off.
const (
	cured     rounds.Outcome = "cured"
	usedUp    rounds.Outcome = "used up"
	dispelled rounds.Outcome = "dispelled"
	released  rounds.Outcome = "not kept up"
	thrownOff rounds.Outcome = "thrown off"
)

// Cure ends each effect on a body that IsAffliction.
func (f *Fight) Cure(b Body) {
	if !f.lift(b, cured, f.IsAffliction) {
		f.Sayf("%s has nothing to cure.", b.Head())
	}
}

// Dispel ends each effect on a body that IsBlessing.
func (f *Fight) Dispel(b Body) {
	if !f.lift(b, dispelled, f.IsBlessing) {
		f.Sayf("%s has nothing to dispel.", b.Head())
	}
}

// lift tells in one sentence of all the effects that it ends, and reports whether there were any.
func (f *Fight) lift(b Body, why rounds.Outcome, ends func(bearer Combatant, e *powers.Effect) bool) bool {
	own := combatant(f.Table, f.Root(b).ID)
	ended := f.BurdenOf(b).End(f.Round, func(e *powers.Effect) bool { return e.Covers(b.Head().ID) && ends(own, e) })
	event := rounds.Event{Kind: effectEnded, Actor: b.Head().Ref(), Outcome: string(why)}
	for _, e := range ended {
		event.What = e.Name
		f.Emit(event)
	}
	if event.What = rounds.Some(lists.Map(ended, func(e powers.Effect) string { return e.Name }), "and"); ended != nil {
		f.Sayf("%s.", f.Clause(event))
	}
	return ended != nil
}

// IsAffliction reports whether an enemy has put an effect on a fighter, or it poisons, stuns or silences.
func (f *Fight) IsAffliction(bearer Combatant, e *powers.Effect) bool {
	return e.Terms.Stun || e.Terms.Silence || e.Terms.Poison != "" || e.By != 0 && !f.IsBlessing(bearer, e)
}

// IsBlessing reports whether a fighter's own side has put an effect on it.
func (f *Fight) IsBlessing(bearer Combatant, e *powers.Effect) bool {
	return e.By != 0 && !f.Opposed(bearer, combatant(f.Table, f.Root(f.Sheet(e.By)).ID))
}

// Keepers returns the fighters who keep any effect up.
func (f *Fight) Keepers() (users []rounds.ID) {
	for _, entrant := range f.Entrants {
		for _, e := range entrant.Effects {
			if e.Upkeep.Needed {
				users = lists.AppendNew(users, e.By)
			}
		}
	}
	return users
}

// KeptUpBy returns the effects that last only while a fighter keeps them up, one for each power.
func (f *Fight) KeptUpBy(user rounds.ID) (kept []powers.Effect) {
	for _, entrant := range f.Entrants {
		for _, e := range entrant.Effects {
			if e.Upkeep.Needed && e.By == user && !slices.ContainsFunc(kept, func(k powers.Effect) bool { return k.Source == e.Source }) {
				kept = append(kept, e)
			}
		}
	}
	return kept
}

// Release ends the effects that need upkeep and for which ends holds, on whomever they are.
func (f *Fight) Release(ends func(*powers.Effect) bool) {
	for _, entrant := range f.Entrants {
		if slices.ContainsFunc(entrant.Effects, func(e powers.Effect) bool { return e.Upkeep.Needed }) {
			f.announceEnded(entrant.ID, entrant.End(f.Round, func(e *powers.Effect) bool { return e.Upkeep.Needed && ends(e) }), released)
		}
	}
}

// RollSaves has a fighter try to throw off each effect that allows it, in a round that counts for that effect.
func (f *Fight) RollSaves(c Combatant) {
	f.BurdenOf(c).End(f.Round, func(e *powers.Effect) bool {
		if e.Save == 0 || e.Waiting {
			return false
		}
		roll := f.Roll(c, "save", rounds.UsualRoll.In(f.Table))
		event := rounds.Event{Kind: saveFailed, Actor: c.Head().Ref(), What: e.Name, Roll: &roll, Needed: e.Save}
		if roll.Value() >= e.Save {
			event.Kind, event.Outcome = effectEnded, string(thrownOff)
		}
		f.Announce(event, ".")
		return event.Kind == effectEnded
	})
}
