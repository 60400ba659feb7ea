package arena

import (
	"cmp"
	"fmt"
	"slices"

	"rollbot/rounds"
	"rollbot/rounds/internal/offer"
)

// Ask implements rounds.Chooser.
func (a *Arena) Ask(t *rounds.Table, id rounds.ID) rounds.Question {
	t.Budget.Finalize()
	fight := a.Of(t, t.Sheet(id))
	if !slices.ContainsFunc(fight.asked(), func(q Question) bool { return q.Fighter == id }) {
		return rounds.Question{}
	}
	fighter := combatant(t, id)
	list := a.rules.Moves(fight, fighter, false)
	q := rounds.Question{Key: offer.Key(fight.Number, fight.Round, id, offer.Key(list.Key...)), Text: list.Text}
	for _, group := range list.groups(Listed, ByExample, ButtonsOnly) {
		if !offer.Reaches(t, fighter, fight.reach(group[0])) {
			continue
		}
		choices := buttons(group)
		// A roll cannot name its fight, since what follows it is a remark.
		if fight.declared(group[0]) != nil {
			choices = fight.addressed(choices)
		}
		q.Choices = append(q.Choices, choices...)
	}
	if list.Auto != "" && fighter.Head().Player == 0 {
		q.Choices = append(q.Choices, rounds.Choice{Command: "auto " + list.Auto, Verb: "Let it play itself"})
	}
	return q
}

// outOfTurnOffers are the moves that the visitor's fighters may make unasked.
func (f *Fight) outOfTurnOffers(v Visitor) (offers []rounds.Question) {
	for _, fighter := range f.fightersOf(v.Speaker) {
		if f.NeedPresent(fighter) != nil || !f.rules.Standing(f.Table, fighter) {
			continue
		}
		list := f.rules.Moves(f, fighter, false)
		for _, group := range list.groups(OutOfTurn) {
			if m := group[0]; f.reach(m)(v.Call) == fighter {
				key := offer.Key(f.Round, m.Command, fighter.Head().ID, m.Tool, offer.Key(list.Key...))
				offers = append(offers, f.offer(cmp.Or(m.Text, list.Unasked, m.Tool+" is ready."), buttons(group), key)...)
			}
		}
	}
	return offers
}

// buttons spells out the moves of one command, the strongest first, against each of their targets.
func buttons(group []*Move) (choices []rounds.Choice) {
	sortStrongestFirst(group)
	for _, m := range group {
		choices = append(choices, m.Buttons()...)
	}
	return choices
}

// Buttons returns a choice for each target that a move suits.
func (m *Move) Buttons() (choices []rounds.Choice) {
	choice := rounds.Choice{Verb: m.Verb, With: m.Tool, Blank: m.Blank}
	if m.Hint != nil {
		choice.Hint = m.Hint()
	}
	aimed := func(name string, target rounds.Record) rounds.Choice {
		choice := choice
		choice.Command, choice.Target.Name = m.line(rounds.Typed(name)), name
		if target != nil {
			choice.Target = target.Head().Ref()
		}
		if m.Aim.Odds != nil && (target != nil || m.Aim.At == nil || m.Aim.Helps) {
			choice.Odds = m.Aim.Odds(target)
		}
		return By(choice, m.By)
	}
	if m.Aim.At == nil && m.Aim.Suits == nil {
		return []rounds.Choice{aimed("", nil)}
	}
	for _, target := range m.Aim.At {
		if m.Aim.Suits == nil || m.Aim.Suits(target) {
			choices = append(choices, aimed(target.Head().Name, target))
		}
	}
	if m.Aim.All && len(m.Aim.At) > 1 && len(choices) > 0 {
		at := 0
		if m.Aim.Helps {
			at = 1 // The fighter comes first.
		}
		choices = slices.Insert(choices, at, aimed("all", nil))
	}
	return choices
}

// By says in a choice which body acts, if one is named.
func By(choice rounds.Choice, body string) rounds.Choice {
	switch {
	case body == "":
		return choice
	case choice.With == "":
		choice.With = body
	default:
		choice.With += " (" + body + ")"
	}
	// The quotes keep a typed number from being read as part of the name.
	choice.Command += ` by "` + body + `"`
	return choice
}

// addressed has the commands of some choices name the fight, if there are several.
func (f *Fight) addressed(choices []rounds.Choice) []rounds.Choice {
	if len(f.arena.All(f.Table)) > 1 {
		for i := range choices {
			choices[i].Command += fmt.Sprint(" fight", f.Number)
		}
	}
	return choices
}

// reach returns the report of whom a move's command would be for.
func (f *Fight) reach(m *Move) func(*rounds.Call) rounds.Record {
	if m.For != nil {
		return m.For
	}
	return f.actorOf
}

func (f *Fight) actorOf(c *rounds.Call) rounds.Record {
	actor, _ := f.Actor(c)
	return actor
}

// Answerer returns the awaited fighter for whom a command would answer, if it names no fight. It suits Move.For.
func (a *Arena) Answerer(c *rounds.Call) rounds.Record {
	if routed := a.route(c); routed != nil {
		return routed.Answering(c)
	}
	return nil
}
