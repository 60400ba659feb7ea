package arena

import (
	"fmt"
	"slices"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/offer"
)

// offer returns a question about this fight. facts are those that taking a choice will change.
func (f *Fight) offer(text string, choices []rounds.Choice, facts ...any) []rounds.Question {
	if len(f.arena.All(f.Table)) > 1 {
		text = fmt.Sprintf("Fight %d: %s", f.Number, text)
	}
	return offer.Question(offer.Key(f.Number, offer.Key(facts...)), text, f.addressed(choices)...)
}

// joiningOffers are the ways into the fight, and on to its first round.
func (f *Fight) joiningOffers(v Visitor) []rounds.Question {
	var offers []rounds.Question
	challenged := f.invites(v.Speaker)
	if own := f.ownOfPair(v.Speaker); own != nil {
		v.Own = own
	}
	mayJoin := !v.fightsIn(f) && (challenged || !f.Locked) && !f.isFull() &&
		f.arena.mayEnter(v, f.restores()) && (!f.Conditions.isBout() || v.Own == nil || !f.KindOf(v.Own).NPC) && (v.Own == nil || f.Entrant(v.Own.Head().ID) == nil)
	switch {
	case challenged:
		choices := []rounds.Choice{{Command: "join", Verb: "Accept"}, {Command: "decline", Verb: "Decline"}}
		if !mayJoin {
			choices = choices[1:]
		}
		offers = f.offer(f.challengeText(), choices, "challenged", mayJoin)
		offers[0].Key = contract.Urgent + offers[0].Key
	case mayJoin && f.Begun():
		offers = f.offer("A fight is on.", append([]rounds.Choice{{Command: "join", Verb: "Join", Hint: "from the next round"}}, f.teamChoices(v)...), "join")
	case mayJoin:
		offers = f.offer("A fight is open.", append([]rounds.Choice{{Command: "join", Verb: "Join"}}, f.teamChoices(v)...), "join")
	}
	if f.Begun() {
		return offers
	}
	if (v.CM || v.fightsIn(f)) && f.Contested() {
		offers = append(offers, f.offer("Begin once all have joined.", []rounds.Choice{{Command: "begin", Verb: "Begin"}}, "begin")...)
	}
	if v.Own != nil && !f.isChallenge() && f.Present(v.Own.Head().ID) {
		offers = append(offers, f.offer("Those on one team are one side.", f.teamChoices(v), "team", v.Own.Core().Team)...)
	}
	return offers
}

func (f *Fight) challengeText() string {
	standing, terms := f.Standing(), f.Conditions.words()
	switch {
	case f.Conditions.Booked:
		return speech.Format("You are booked: %s against %s%s.", f.Sheet(f.Conditions.Pair[0]).Head(), f.Sheet(f.Conditions.Pair[1]).Head(), terms)
	case len(standing) == 0:
		return "You have been challenged."
	case f.Rematch:
		return standing[0].Head().Name + " calls for a rematch" + terms + "."
	}
	return standing[0].Head().Name + " challenges you" + terms + "."
}

// teamChoices are those that would change the visitor's team.
func (f *Fight) teamChoices(v Visitor) (choices []rounds.Choice) {
	var own string
	if v.Own != nil {
		own = v.Own.Core().Team
	}
	seen := map[string]bool{"": true, parser.Fold(own): true}
	for _, c := range f.Standing() {
		if team := c.Core().Team; !seen[parser.Fold(team)] {
			seen[parser.Fold(team)] = true
			choices = append(choices, rounds.Choice{Command: "join " + rounds.Typed(team), Verb: "Join team", Target: rounds.Ref{Name: team}})
		}
	}
	choices = append(offer.Few(choices), rounds.Choice{Command: "join", Verb: "Join a new team", Blank: "Team"})
	if own != "" {
		choices = append(choices, rounds.Choice{Command: "join " + rounds.None, Verb: "Fight for no team"})
	}
	return choices
}

// playingOffers are the moves that are made out of turn, and those that get a fight moving.
func (f *Fight) playingOffers(v Visitor) []rounds.Question {
	fights := v.fightsIn(f)
	if !f.Begun() || !fights && !v.CM {
		return nil
	}
	stage := offer.Key(f.Round, f.Ticked, f.rules.Stage(f))
	if f.AwaitsNext() {
		text := "The fight has halted."
		if f.Ruling != "" {
			text = "A CM is to rule on " + f.Ruling + "."
		}
		if f.Ruling != "" && !v.CM && f.needRuler(v.Call) != nil {
			return nil
		}
		return f.offer(text, []rounds.Choice{{Command: "next", Verb: "Go on"}}, "next", f.Ruling, stage)
	}
	var offers []rounds.Question
	if fights {
		offers = append(f.switchingOffers(v), f.outOfTurnOffers(v)...)
	}
	choices := f.skipChoices(v)
	if fights && !f.Now.Before(f.abandonedAt()) && needClaim(v.Call, f) == nil {
		choices = append(choices, rounds.Choice{Command: "claim", Verb: "Claim the fight"})
	}
	return append(offers, f.offer("Tired of waiting?", choices, "skip", stage)...)
}

// switchingOffers let a player with several fighters answer for one that their commands do not reach.
func (f *Fight) switchingOffers(v Visitor) (offers []rounds.Question) {
	for _, q := range f.questions() {
		c := combatant(f.Table, q.Fighter)
		if c.Head().Player != v.Speaker || c == v.Own {
			continue
		}
		if !offer.Reaches(f.Table, c, f.actorOf) || !offer.Reaches(f.Table, c, f.arena.Answerer) {
			offers = append(offers, offer.Question(offer.Key(f.Number, "be", q.Fighter, q.Topic), c.Head().Name+" is awaited.", offer.PlayAs(c))...)
		}
	}
	return offers
}

func (f *Fight) skipChoices(v Visitor) (choices []rounds.Choice) {
	waits := slices.Clone(f.clocks().Waits)
	if !v.CM && len(waits) > 0 {
		waits, _ = f.skippableByFighter(v.Call, waits) // A refusal leaves none.
	}
	for _, w := range waits {
		if c := f.waitedFor(w); c.Head().Player != v.Speaker {
			choices = append(choices, offer.At(rounds.Choice{Command: "skip", Verb: "Skip"}, c))
		}
	}
	return offer.Few(choices)
}

// addingOffers let a CM bring in NPCs, secret ones too.
func (f *Fight) addingOffers(v Visitor) []rounds.Question {
	if !v.CM || f.isFull() || f.Conditions.isBout() {
		return nil
	}
	var choices []rounds.Choice
	for _, npc := range npcsWithSecrets(f.Table) {
		if len(choices) < offer.MostTargets && f.arena.FightOf(f.Table, npc) == 0 && f.arena.mayEnter(Visitor{v.Call, npc}, false) && !isShadowed(f.Table, npc) {
			choices = append(choices, offer.At(rounds.Choice{Command: "add", Verb: "Add"}, npc))
		}
	}
	return f.offer("Bring others in.", choices, "add", len(f.Entrants))
}

func npcsWithSecrets(t *rounds.Table) []Combatant {
	defer func(saw bool) { t.Secrets = saw }(t.Secrets)
	t.Secrets = true
	kinds := lists.Filter(t.Game.Kinds, func(k *rounds.Kind) bool { return k.NPC })
	return lists.FlatMap(kinds, func(k *rounds.Kind) []Combatant { return offer.Sheets[Combatant](t, k.Name) })
}

// isShadowed reports whether a secret sheet's name would be read as that of a public one.
func isShadowed(t *rounds.Table, r rounds.Record) bool {
	return r.Head().Secret && slices.ContainsFunc(t.Called(r.Head().Name), func(other rounds.Record) bool { return !other.Head().Secret })
}

func (f *Fight) exitOffers(v Visitor) (offers []rounds.Question) {
	if v.CM {
		offers = f.offer("Call the fight off, with no result.", []rounds.Choice{{Command: "end", Verb: "End the fight", Final: true}}, "end")
	}
	if !v.fightsIn(f) {
		return offers
	}
	actor, err := f.Actor(v.Call)
	if err != nil || !f.Holds(actor.Head().ID) {
		return offers
	}
	leave := rounds.Choice{Command: "leave", Verb: "Leave", Final: true}
	if f.Begun() {
		leave.Verb = "Yield"
	}
	return append(offers, f.offer("Take "+actor.Head().Name+" out of the fight.", []rounds.Choice{leave}, "leave", actor.Head().ID)...)
}
