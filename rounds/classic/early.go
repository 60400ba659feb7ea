package classic

import (
	"slices"

	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// answerGiven is a target's answer to an attack.
type answerGiven struct {
	Fighter rounds.ID `json:"fighter"`
	// Reaction is empty to take it.
	Reaction question  `json:"reaction,omitempty"`
	Power    rounds.ID `json:"power,omitempty"`
}

// offerTo returns the reaction that the exchange offers a target, now or when its turn
// comes. It is empty if there is none.
func (r *round) offerTo(fight *arena.Fight, id rounds.ID) question {
	x := r.Exchange
	if x == nil || x.Offer == "" || !slices.Contains(x.Targets, id) || !targetable(fight, id) {
		return ""
	}
	if id == x.Targets[0] {
		return x.Offer
	}
	offer := askCounter
	if x.Roll.Value() >= r.difficulty(powerOf(fight.Table, x.Power), id) {
		offer = askDodge
	}
	if !r.mayReact(fight, id, offer) {
		return ""
	}
	return offer
}

// askingOf is what the round asks of one fighter.
func (r *round) askingOf(fight *arena.Fight, id rounds.ID) question {
	if r.Exchange != nil {
		return r.offerTo(fight, id)
	}
	return r.asking()
}

// AlsoAsked returns the later targets of an area attack who have yet to answer.
func (rules) AlsoAsked(fight *arena.Fight) (later []rounds.ID) {
	r := roundOf(fight)
	if r.Exchange == nil {
		return nil
	}
	for _, id := range r.Exchange.Targets[1:] {
		auto := fighterOf(fight.Table, id).Auto
		if !auto.Dodge && !auto.Counter && r.Exchange.earlyOf(id) < 0 && r.offerTo(fight, id) != "" {
			later = append(later, id)
		}
	}
	return later
}

func (x *exchange) earlyOf(id rounds.ID) int {
	return slices.IndexFunc(x.Early, func(a answerGiven) bool { return a.Fighter == id })
}

// reactor returns the target for whom the speaker may answer the exchange, or nil.
func reactor(c *rounds.Call, fight *arena.Fight) *fighter {
	actor := fight.Answering(c)
	if actor == nil && !fight.AwaitsNext() {
		actor, _ = fight.Actor(c)
	}
	if actor == nil || roundOf(fight).offerTo(fight, actor.Head().ID) == "" {
		return nil
	}
	return actor.(*fighter)
}

// answer carries out the first target's answer, and keeps a later one's.
func (r *round) answer(fight *arena.Fight, given answerGiven) {
	x := r.Exchange
	if given.Fighter == x.Targets[0] {
		switch given.Reaction {
		case askDodge:
			r.dodge(fight)
		case askCounter:
			r.counter(fight, powerOf(fight.Table, given.Power))
		default:
			r.decline(fight)
		}
		return
	}
	x.Early = append(slices.DeleteFunc(x.Early, func(a answerGiven) bool { return a.Fighter == given.Fighter }), given)
	intent := "take it"
	switch given.Reaction {
	case askDodge:
		intent = "dodge"
	case askCounter:
		intent = "counter with " + powerOf(fight.Table, given.Power).Name
	}
	fight.Sayf("%s will %s, once %s has answered.", fight.Sheet(given.Fighter).Head(), intent, fight.Sheet(x.Targets[0]).Head())
}

// answerEarly carries out the answer that the first target gave beforehand. It reports
// false if there is none, or if it no longer fits.
func (r *round) answerEarly(fight *arena.Fight) bool {
	x := r.Exchange
	i := x.earlyOf(x.Targets[0])
	if i < 0 {
		return false
	}
	given := x.Early[i]
	x.Early = slices.Delete(x.Early, i, i+1)
	p := powerOf(fight.Table, given.Power)
	if given.Reaction != "" && given.Reaction != x.Offer || p.Deleted || r.needCounter(fight, fighterOf(fight.Table, given.Fighter), p) != nil {
		return false
	}
	r.answer(fight, given)
	return true
}
