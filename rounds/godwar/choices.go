package godwar

import (
	"slices"

	"rollbot/rounds"
	"rollbot/rounds/internal/offer"
	"rollbot/rounds/internal/slow"
)

// Offers implements rounds.Chooser.
func (engine) Offers(c *rounds.Call, _ []string) (offers []rounds.Question) {
	c.Budget.Finalize()
	if c.CM {
		offers = allfatherOffers(c.Table)
	}
	if acorns.NeedActor(c) != nil {
		return append(offers, slow.FirstSheetOffers(c, "valkyrie", "Valkyrie")...)
	}
	t, v := c.Table, own(c)
	if !warOf(t).open() {
		offers = slices.Concat(offers, v.supportOffers(t), v.recruitOffers(t), v.skirmishOffers(t))
	}
	return append(offers, slow.SpendingOffers(t, v.Purse(), offer.Sheets[*valkyrie](t, "valkyrie"))...)
}

func allfatherOffers(t *rounds.Table) []rounds.Question {
	w, a := warOf(t), annalsOf(t)
	if !w.open() {
		_, truce := a.truce(t)
		switch _, gods := t.First("god", 0); {
		case gods == 0:
			return offer.Question("gods", "This table has no gods yet.", rounds.Choice{Command: "load aesir", Verb: "Bring the Aesir"})
		case gods == 1 || truce:
			return nil
		}
		return offer.Question(offer.Key("declare", a.Wars), "The gods are at peace.", rounds.Choice{Command: "war declare", Verb: "Declare a war"})
	}
	var choices []rounds.Choice
	if _, err := challengeable(t); err == nil && !w.early(t) {
		choices = append(choices, rounds.Choice{Command: "war check", Verb: "Fight the battle"})
	}
	clock := rounds.Choice{Command: "pause", Verb: "Pause the clock"}
	if w.Clock.Paused() {
		clock = rounds.Choice{Command: "resume", Verb: "Start the clock"}
	}
	choices = append(choices, clock, rounds.Choice{Command: "end", Verb: "End the war", Hint: "with no result", Final: true})
	return offer.Question(offer.Key("war", w.Number, w.Clock.Paused(), w.Clock.End.UnixMilli()), w.foes(t)+" are at war.", choices...)
}

func (v *valkyrie) supportOffers(t *rounds.Table) []rounds.Question {
	var choices []rounds.Choice
	for _, g := range offer.Sheets[*god](t, "god") {
		if g.ID != v.Supports && len(choices) < offer.MostRivals {
			choices = append(choices, offer.At(rounds.Choice{Command: "support", Verb: "Support", Odds: g.modifiers(t)}, g))
		}
	}
	text := "Choose your god."
	if g := v.god(t); g != nil {
		text = v.Name + " supports " + g.Name + "."
	}
	return offer.Question(offer.Key("support", v.ID, v.Supports), text, choices...)
}

func (v *valkyrie) recruitOffers(t *rounds.Table) []rounds.Question {
	if _, waiting := slow.Wait(t, v.Recruited, day); waiting || len(v.warriors(t)) >= maxEinherjar.In(t) {
		return nil
	}
	return offer.Question(offer.Key("recruit", v.ID, v.Recruited.Unix()), "You may recruit today.", rounds.Choice{Command: "recruit", Verb: "Recruit", Blank: "Name"})
}

func (v *valkyrie) skirmishOffers(t *rounds.Table) []rounds.Question {
	_, waiting := slow.Wait(t, v.Skirmished, day)
	if _, err := challengeable(t); err != nil || waiting || t.NeedApproved(v) != nil {
		return nil
	}
	// The Disgraced pile up, so rivals are found through their Valkyries.
	var rivals []*einherjar
	for _, other := range offer.Sheets[*valkyrie](t, "valkyrie") {
		if other != v && t.NeedApproved(other) == nil && len(rivals) < offer.MostTargets {
			rivals = append(rivals, other.warriors(t)...)
		}
	}
	var choices []rounds.Choice
	for _, mine := range offer.Few(v.warriors(t)) {
		for _, theirs := range offer.Few(rivals) {
			choices = append(choices, offer.At(rounds.Choice{Command: `skirmish "` + mine.Name + `"`, Verb: "Skirmish", With: mine.Name}, theirs))
		}
	}
	return offer.Question(offer.Key("skirmish", v.ID, v.Skirmished.Unix()), "You may train today.", choices...)
}
