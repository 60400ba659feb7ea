package arena

import (
	"slices"

	"rollbot/internal/contract"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/league"
	"rollbot/rounds/internal/offer"
)

// Visitor is someone to whom offers are made.
type Visitor struct {
	*rounds.Call
	// Own is their active character, or nil if entering a fight would make one.
	Own Combatant
}

// Offers implements rounds.Chooser. Ways out of a fight come last.
func (a *Arena) Offers(c *rounds.Call, others []string) []rounds.Question {
	c.Budget.Finalize()
	v := Visitor{Call: c}
	if character := c.Character(); character != nil {
		v.Own = a.rules.Combatant(c.Table, character)
	}
	var offers, exits []rounds.Question
	if c.Speaker != 0 && absenceOf(c.Table, c.Speaker).away() {
		offers = offer.Question("back", "You are away, and are skipped.", rounds.Choice{Command: "back", Verb: "Come back"})
	}
	open := a.All(c.Table)
	for _, f := range open {
		offers = slices.Concat(offers, f.joiningOffers(v), f.playingOffers(v), f.addingOffers(v))
		exits = append(exits, f.exitOffers(v)...)
	}
	if !slices.ContainsFunc(open, v.fightsIn) {
		offers = slices.Concat(offers, a.leagueOffers(v), a.recoveryOffers(v), a.rules.OffersAtRest(v), a.openingOffers(v, others))
	}
	return append(offers, exits...)
}

func (v Visitor) fightsIn(f *Fight) bool {
	return v.Speaker != 0 && f.hasFighterOf(v.Speaker)
}

// mayEnter reports whether the visitor's character is ready for a fight, which
// may be one that restores those who enter.
func (a *Arena) mayEnter(v Visitor, restored bool) bool {
	if v.Own == nil {
		return true
	}
	free := !a.Of(v.Table, v.Own).Holds(v.Own.Head().ID)
	return free && v.NeedApproved(v.Own) == nil && (restored || a.rules.Unfit(v.Table, v.Own) == nil)
}

func (a *Arena) recoveryOffers(v Visitor) []rounds.Question {
	// A hidden sheet always counts as wounded, so its offer would never end.
	if v.Own == nil || v.Own.Head().Hidden || a.FightOf(v.Table, v.Own) != 0 || !a.rules.Wounded(v.Table, v.Own) {
		return nil
	}
	return offer.Question(offer.Key("recover", v.Own.Head().ID, a.restingSince(v.Table)), v.Own.Head().Name+" is not at full strength.",
		rounds.Choice{Command: "recover", Verb: "Recover"})
}

// restingSince tells one pause between fights from the next.
func (a *Arena) restingSince(t *rounds.Table) int64 {
	return max(0, a.none(t).clocks().LastMove.UnixMilli())
}

func (a *Arena) openingOffers(v Visitor, others []string) []rounds.Question {
	open := a.All(v.Table)
	if a.needRoomForFight(v.Call) != nil {
		return nil
	}
	choices := a.rematchChoices(v)
	if a.mayEnter(v, false) {
		choices = slices.Concat(choices, a.rules.Practice(v), a.challengeChoices(v, others))
	}
	switch {
	case len(open) == 0 && league.Pairings(v.Table, league.OwnEntrant(v.Call)) == nil:
		choices = append(choices, rounds.Choice{Command: "fight", Verb: "Open a fight", Hint: "anyone may join"})
	case !slices.ContainsFunc(open, func(f *Fight) bool { return !f.Begun() && !f.isChallenge() && !f.Locked }):
		choices = append(choices, rounds.Choice{Command: "fight another", Verb: "Open another fight", Hint: "anyone may join"})
	}
	// A practice bout can be over within the command that starts it, and leave only its wounds.
	var strength string
	if v.Own != nil {
		strength = a.rules.Strength(v.Table, v.Own)
	}
	return offer.Question(offer.Key("start", len(open), a.restingSince(v.Table), strength), "Start a fight.", choices...)
}

func (a *Arena) challengeChoices(v Visitor, others []string) (choices []rounds.Choice) {
	// "fight another" is no challenge. Handles are compared, since looking a person up may record them.
	taken := map[string]bool{"another": true}
	// A match has an offer of its own.
	for _, pairing := range league.Pairings(v.Table, league.OwnEntrant(v.Call)) {
		taken[parser.Fold(contract.Handle(v.Table, v.Sheet(pairing.Rival).Head().Player))] = true
	}
	for _, f := range a.All(v.Table) {
		for _, c := range f.Everyone() {
			if f.Holds(c.Head().ID) {
				taken[parser.Fold(contract.Handle(v.Table, v.Root(c).Player))] = true
			}
		}
	}
	for _, nick := range others {
		if !taken[parser.Fold(nick)] {
			choices = append(choices, rounds.Choice{Command: "fight " + rounds.Typed(nick), Verb: "Challenge", Target: rounds.Ref{Name: nick}})
		}
	}
	return choices
}

func (a *Arena) rematchChoices(v Visitor) []rounds.Choice {
	open := a.All(v.Table)
	hasCommand := slices.ContainsFunc(v.Game.Commands, func(c *rounds.Command) bool { return c.Name == rematchName })
	if !hasCommand || v.Own == nil || !a.mayEnter(v, true) || slices.ContainsFunc(open, func(f *Fight) bool { return f.Rematch && !f.Begun() }) {
		return nil
	}
	rematch := rounds.Choice{Command: rematchName, Verb: "Rematch", Hint: "at full strength"}
	players := lastDuelOf(v.Table).Players
	if i := slices.Index(players, v.Speaker); i >= 0 {
		rival := players[1-i]
		isMatch := league.MatchOf(v.Table, league.OwnEntrant(v.Call), league.Entrant(v.Table, 0, rival)) != league.MatchID{}
		if rival == 0 || isMatch || a.fightOfPlayer(v.Table, rival) != nil {
			return nil
		}
		rematch.Hint = offer.Hint("against "+v.Nick(rival), rematch.Hint)
	} else if len(open) > 0 || !a.rules.Wounded(v.Table, v.Own) {
		return nil
	}
	return []rounds.Choice{rematch}
}
