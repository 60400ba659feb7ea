package divine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
)

const combatDie = 6

// The margins from which a defeat does more than bar the losers.
const (
	woundMargin = 5
	deathMargin = 10
)

func (s *side) roll(t *rounds.Table, by being) rounds.Roll {
	roll := t.Roll(by, "combat", rounds.Pool(1, combatDie))
	s.Die, s.Forced = roll.Value(), roll.Forced
	return roll
}

// strength returns a side's total without its die, and what makes it up.
// serial is that of the combat.
func (s *side) strength(t *rounds.Table, serial int) (total int, terms []string) {
	for _, b := range s.beings(t) {
		total += b.core().Rank
		terms = append(terms, b.Head().Name+" "+strconv.Itoa(b.core().Rank))
		if mod := b.core().Mod; mod != 0 {
			total += mod
			terms = append(terms, "mod "+strconv.Itoa(mod))
		}
		if b.core().State == wounded || t.NeedApproved(b) != nil {
			continue
		}
		for _, a := range rounds.Only[*artifact](t.Held(b.Head().ID)) {
			if a.Combat > 0 && a.Combats < serial {
				total += a.Combat
				terms = append(terms, a.Name+" "+strconv.Itoa(a.Combat))
			}
		}
	}
	return total, terms
}

// total returns a side's strength and its die, if that is rolled, with the working.
func (s *side) total(t *rounds.Table, serial int) (total int, working string) {
	const mostShown = 12
	total, terms := s.strength(t, serial)
	if len(terms) > mostShown {
		terms = []string{fmt.Sprintf("%s's side %d", s.leader(t).Head().Name, total)}
	}
	if s.Die != 0 {
		total, terms = total+s.Die, append(terms, "die "+rounds.Roll{Total: int64(s.Die), Forced: s.Forced}.Brief())
	}
	if len(terms) == 1 {
		return total, terms[0]
	}
	return total, strings.Join(terms, " + ") + " = " + strconv.Itoa(total)
}

// resolve rolls what is missing, the attackers' die first, and ends the combat.
func (f *combat) resolve(t *rounds.Table) {
	for _, s := range []*side{&f.Attackers, &f.Defenders} {
		if s.Die == 0 {
			t.Emit(rounds.Event{Kind: threw, Fight: f.Number, Actor: s.leader(t).Head().Ref(), Roll: new(s.roll(t, s.leader(t)))})
		}
	}
	attack, attackWorking := f.Attackers.total(t, f.Serial)
	defence, defenceWorking := f.Defenders.total(t, f.Serial)
	t.Narrate(rounds.Event{Kind: threw, Fight: f.Number, Actor: f.defender(t).Head().Ref()}, "%s, against %s.", attackWorking, defenceWorking)

	winners, losers, margin := f.Attackers.beings(t), f.Defenders.beings(t), attack-defence
	for _, b := range slices.Concat(winners, losers) {
		b.core().Mod = 0
	}
	switch {
	case margin == 0:
		f.close(t, rounds.Event{Outcome: string(rounds.Draw)}, rounds.Bold("A tie")+": nobody is harmed.")
		return
	case margin < 0:
		winners, losers, margin = losers, winners, -margin
	}
	won := fmt.Sprintf("%s by %d", rounds.Agreeing(winners, "wins", "win"), margin)
	degree, fate := defeat(losers, margin)
	slow.Notify(t, losers, fmt.Sprintf("The combat of %s was lost by %d. %s", f.title(t), margin, fate))
	f.close(t, rounds.Event{Outcome: string(rounds.Won), Targets: rounds.Refs(winners), Amount: margin, What: degree},
		fmt.Sprintf("%s: %s. %s", rounds.Bold(won), degree, fate))
}

// defeat falls on all the losers. It returns its name, and what became of them.
func defeat(losers []being, margin int) (degree, fate string) {
	var gods, exarchs []being
	for _, b := range losers {
		b.core().Barred = true
		g, isGod := b.(*god)
		switch {
		case margin >= deathMargin:
			b.core().State = dead
		case margin >= woundMargin && isGod:
			g.State, g.FreshWound, gods = wounded, true, append(gods, b)
		case margin >= woundMargin:
			b.core().State, exarchs = discorporate, append(exarchs, b)
		}
	}

	switch {
	case margin >= deathMargin:
		return "Destroyed", rounds.Agreeing(losers, "is", "are") + " dead."
	case margin < woundMargin:
		return "Pwned", rounds.Agreeing(losers, "is", "are") + " barred from attacking and aiding until the rollover."
	}
	var fates []string
	if gods != nil {
		fates = append(fates, rounds.Agreeing(gods, "is", "are")+speech.Own(" barred and wounded, and can !heal after the rollover."))
	}
	if exarchs != nil {
		fates = append(fates, rounds.Agreeing(exarchs, "is", "are")+" barred and discorporate.")
	}
	return "Beat Down Hardcore", strings.Join(fates, " ")
}
