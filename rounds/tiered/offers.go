package tiered

import (
	"slices"

	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/offer"
)

// OutOfTurn offers a prepared strike or note.
func (rules) OutOfTurn(fight *arena.Fight, c *rounds.Call) rounds.Question {
	if checkReaction(c, fight) != nil {
		return rounds.Question{}
	}
	ch, _ := reactingCharacter(c, fight)
	if !isFighting(fight, ch) {
		return rounds.Question{}
	}
	it := preparedBy(c.Table, ch)
	choices := []rounds.Choice{{Command: "react", Verb: "React", With: it.Name, Hint: it.Reaction.hint()}}
	if it.Reaction == attackReaction {
		choices = plannedAttack{attacker: it.holder(c.Table), weapon: it, action: 1}.aimed(fight, rounds.Choice{Command: "react", Verb: "Strike", With: it.Name})
	}
	return rounds.Question{Key: offer.Key("react", it.ID), Text: it.Name + " is ready.", Choices: choices}
}

// Practice has none: the game has no sparring partner.
func (rules) Practice(arena.Visitor) []rounds.Choice {
	return nil
}

// OffersAtRest are a new body, and the spoils.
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
	}
	return offers
}

func bodyOffers(v arena.Visitor, fight *arena.Fight, s *soul) []rounds.Question {
	text, choices := "There is a body to be had.", invadeChoices(fight, s)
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

func invadeChoices(fight *arena.Fight, s *soul) (choices []rounds.Choice) {
	if needRoom(fight.Table, s, 1) != nil {
		return nil
	}
	for _, a := range vacantBodies(fight) {
		if fight.Holds(s.ID) || !fight.Holds(a.ID) {
			choices = append(choices, offer.At(rounds.Choice{Command: "invade", Verb: "Possess"}, a))
		}
	}
	return offer.Few(choices)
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
		choices = append(choices, offer.At(rounds.Choice{Command: "search", Verb: "Search"}, a))
	}
	key := offer.Key("loot", len(groundOf(t).Items), len(laden), len(taker.items(t)))
	return offer.Question(key, "There are spoils.", taker.doing(t, choices...)...)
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
