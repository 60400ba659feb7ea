package arena

import (
	"slices"

	"rollbot/rounds"
)

// NeedOpen refuses if there is no fight.
func NeedOpen(c *rounds.Call) error {
	if !Current(c.Table).Open() {
		return rounds.Refusef("There is no fight. !fight NICK challenges someone, and !fight opens one for all.")
	}
	return nil
}

// NeedBegun refuses unless a round is in progress.
func NeedBegun(c *rounds.Call) error {
	switch fight := Current(c.Table); {
	case !fight.Open():
		return NeedOpen(c)
	case !fight.Begun():
		return rounds.Refusef("The fight has not begun. !join enters it, and !begin starts it.")
	case fight.Stalled:
		return rounds.Refusef("The fight has halted between rounds. !next goes on.")
	case fight.Halted:
		return rounds.Refusef("The fight has halted for a moment. !next goes on.")
	}
	return nil
}

// Actor returns the entrant for whom a command is: the speaker's active
// character if that is in the fight, or else another of theirs that is.
func (a *Arena) Actor(c *rounds.Call) (Combatant, error) {
	fight := Current(c.Table)
	var candidates []Combatant
	if character := c.Character(); character != nil {
		if own := a.rules.Combatant(c.Table, character); own != nil && fight.Entrant(own.Head().ID) != nil {
			candidates = append(candidates, own)
		}
	}
	if c.As == nil {
		candidates = append(candidates, fightersOf(c.Table, c.Speaker)...)
	}
	for _, candidate := range candidates {
		if fight.Present(candidate.Head().ID) && a.rules.Standing(c.Table, candidate) {
			return candidate, nil
		}
	}

	switch {
	case candidates != nil:
		return candidates[0], nil
	case c.As != nil:
		return nil, rounds.Refusef("%s is not in this fight. !add %s enters them.", c.As.Head().Name, rounds.Typed(c.As.Head().Name))
	case c.CM:
		return nil, rounds.Refusef("You are not in this fight. !join enters it, and !as NAME acts for someone who is.")
	default:
		return nil, rounds.Refusef("You are not in this fight. !join enters it.")
	}
}

// Fighting returns the Actor, if they take part in the round in progress.
func (a *Arena) Fighting(c *rounds.Call) (Combatant, error) {
	if err := NeedBegun(c); err != nil {
		return nil, err
	}
	actor, err := a.Actor(c)
	if err != nil {
		return nil, err
	}
	return actor, NeedPresent(c.Table, actor)
}

// NeedPresent refuses a fighter who is not in the round in progress.
func NeedPresent(t *rounds.Table, c Combatant) error {
	switch e := Current(t).Entrant(c.Head().ID); {
	case e == nil:
		return rounds.Refusef("%s is not in this fight. !status shows who is.", c.Head().Name)
	case e.Left:
		return rounds.Refusef("%s has left this fight. !status shows who is in it.", c.Head().Name)
	case e.Late:
		return rounds.Refusef("%s enters with the next round. Wait for that.", c.Head().Name)
	}
	return nil
}

// Answering returns an awaited fighter for whom the speaker may answer, or nil.
func (a *Arena) Answering(c *rounds.Call) Combatant {
	questions := a.questions(c.Table)
	if questions == nil {
		return nil
	}
	if character := c.Character(); character != nil {
		own := a.rules.Combatant(c.Table, character)
		if own != nil && slices.ContainsFunc(questions, func(q Question) bool { return q.Fighter == own.Head().ID }) {
			return own
		}
	}
	for _, q := range questions {
		if asked := combatant(c.Table, q.Fighter); c.As == nil && asked.Head().Player == c.Speaker {
			return asked
		}
	}
	return nil
}

// NotNow is the refusal of a move that is not wanted at present.
func (a *Arena) NotNow(t *rounds.Table, cause string) error {
	return rounds.Refusef("%s %s", cause, a.prompt(t).Prompt())
}

// fights reports whether the speaker has a fighter who has not left.
func fights(c *rounds.Call) bool {
	fight := Current(c.Table)
	return slices.ContainsFunc(fightersOf(c.Table, c.Speaker), func(f Combatant) bool { return !fight.Entrant(f.Head().ID).Left })
}

// FighterArg returns an argument that names those who have joined the fight.
func FighterArg(arg rounds.Arg) *rounds.Arg {
	arg.Noun = "fighter"
	arg.Among = func(c *rounds.Call) []rounds.Record { return rounds.Records(Everyone(c.Table)) }
	return &arg
}

// standInArg is FighterArg that also takes what a fighter acts through, such as an avatar.
func standInArg(arg rounds.Arg) *rounds.Arg {
	arg.Noun = "fighter"
	arg.Among = func(c *rounds.Call) []rounds.Record {
		all := Everyone(c.Table)
		for _, fighter := range Everyone(c.Table) {
			all = append(all, rounds.Only[Combatant](c.Held(fighter.Head().ID))...)
		}
		return rounds.Records(all)
	}
	return &arg
}

// namedFighters returns those whom a standInArg names, in join order.
func namedFighters(c *rounds.Call, arg *rounds.Arg) []Combatant {
	return slices.DeleteFunc(Everyone(c.Table), func(fighter Combatant) bool {
		return !slices.ContainsFunc(c.Sheets(arg), func(r rounds.Record) bool { return c.Root(r) == fighter.Head() })
	})
}
