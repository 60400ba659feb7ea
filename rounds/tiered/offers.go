package tiered

import (
	"slices"

	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/offer"
)

// OffersAtRest are a new body, the spoils, and changes of gear.
func (rules) OffersAtRest(v arena.Visitor) []rounds.Question {
	if v.Own == nil {
		return nil
	}
	fight := fights.Of(v.Table, v.Own)
	if fight.Holds(v.Own.Head().ID) {
		return nil
	}
	var offers []rounds.Question
	if s, ok := v.Own.(*soul); ok {
		offers = bodyOffers(v, fight, s)
	}
	if avatars := avatarsOf(v.Table, v.Own.(character)); len(avatars) > 0 {
		offers = append(offers, lootOffers(v.Table, avatars[0])...)
		for _, a := range avatars[:min(len(avatars), maxLoadouts)] {
			offers = append(offers, a.gearOffers(fight)...)
		}
	}
	return offers
}

func bodyOffers(v arena.Visitor, fight *arena.Fight, s *soul) []rounds.Question {
	invade := invasion(fight, s)
	text, choices := "There is a body to be had.", invade.Buttons()
	if len(avatarsOf(v.Table, s)) == 0 {
		text = s.Name + " needs a body."
		if offer.MayMake(v.Call) {
			name := v.FreeName(v.Game.Kind(possessedKind), s.Name+"'s Avatar")
			choices = append(choices, rounds.Choice{Command: "new avatar " + rounds.Typed(name) + " for=" + rounds.Typed(s.Name), Verb: "Make a new avatar", Hint: "with no gear"})
		}
	}
	return offer.Question(offer.Key("body", s.ID, len(v.Held(s.ID))), text, choices...)
}

// vacantBodies returns those that are in no fight, or that a fight holds.
func vacantBodies(fight *arena.Fight) []*avatar {
	free := slices.DeleteFunc(offer.Sheets[*avatar](fight.Table, unpossessedKind), func(a *avatar) bool { return !a.Vacant || fight.InFight(a) })
	entered := slices.DeleteFunc(rounds.Only[*avatar](rounds.Records(fight.Everyone())), func(a *avatar) bool { return !fight.Holds(a.ID) })
	return slices.DeleteFunc(append(entered, free...), func(a *avatar) bool { return !a.Vacant || a.Secret || a.State != alive })
}

// lootOffers are for an avatar that is in no fight, and so pays no actions.
func lootOffers(t *rounds.Table, taker *avatar) []rounds.Question {
	var choices []rounds.Choice
	lying := firstInReach(t, 0, mostListed)
	if len(lying) > 1 {
		choices = append(choices, rounds.Choice{Command: "pickup all", Verb: "Take everything"})
	}
	for _, it := range offer.Few(nameable(lying, anyItem)) {
		choices = append(choices, offer.At(rounds.Choice{Command: "pickup", Verb: "Take"}, it))
	}
	laden := slices.DeleteFunc(offer.Sheets[*avatar](t, unpossessedKind), func(a *avatar) bool {
		return a.State != body && a.State != harvested || a.Secret || t.InFight(a) || len(a.items(t)) == 0
	})
	for _, a := range offer.Few(laden) {
		if slices.ContainsFunc(a.items(t), isLoose) {
			choices = append(choices, offer.At(rounds.Choice{Command: "search", Verb: "Search"}, a))
		}
		if slices.ContainsFunc(a.items(t), isYield) {
			choices = append(choices, offer.At(rounds.Choice{Command: "harvest", Verb: "Harvest"}, a))
		}
	}
	key := offer.Key("loot", len(groundOf(t).Items), len(laden), lists.Sum(taker.items(t), (*item).count))
	for i, choice := range choices {
		choices[i] = arena.By(choice, taker.namedAsActor(t))
	}
	return offer.Question(key, "There are spoils.", choices...)
}

// Stage implements arena.Rules.
func (rules) Stage(fight *arena.Fight) string {
	o := orderOf(fight)
	attacks := 0 // A prepared strike comes between two turns, and changes neither.
	for _, count := range o.Attacks {
		attacks += count
	}
	next := slices.IndexFunc(o.Places, func(p *place) bool { return !p.Reached })
	return offer.Key(next, o.Turn.Of, o.Turn.Taken, attacks)
}
