package arena

import (
	"cmp"
	"slices"

	"rollbot/rounds"
)

// NeedOpen is the Ready of a command that needs an open fight.
func (a *Arena) NeedOpen(c *rounds.Call) error {
	return a.For(c).NeedOpen()
}

// NeedBegun is the Ready of a command that needs a round in progress.
func (a *Arena) NeedBegun(c *rounds.Call) error {
	return a.For(c).NeedBegun()
}

// NeedOpen refuses unless the fight is open.
func (f *Fight) NeedOpen() error {
	if !f.Open() {
		return cmp.Or(f.askWhich(), rounds.Refusef("There is no fight. !fight NICK challenges someone, and !fight opens one for all."))
	}
	return nil
}

// NeedBegun refuses unless a round is in progress.
func (f *Fight) NeedBegun() error {
	switch {
	case !f.Open():
		return f.NeedOpen()
	case !f.Begun():
		return rounds.Refusef("The fight has not begun. !join enters it, and !begin starts it.")
	case f.Stalled:
		return rounds.Refusef("The fight has halted between rounds. !next goes on.")
	case f.Ruling != "":
		return rounds.Refusef("The fight has halted for a ruling on %s. A CM's !next goes on.", f.Ruling)
	case f.Halted:
		return rounds.Refusef("The fight has halted for a moment. !next goes on.")
	}
	return nil
}

// Actor returns the entrant that a command is for: the speaker's active
// character if that is in the fight, or else another of theirs that is.
func (f *Fight) Actor(c *rounds.Call) (Combatant, error) {
	var candidates []Combatant
	if character := c.Character(); character != nil {
		if active := f.rules.Combatant(c.Table, character); active != nil && f.Entrant(active.Head().ID) != nil {
			candidates = append(candidates, active)
		}
	}
	if c.As == nil {
		candidates = append(candidates, f.fightersOf(c.Speaker)...)
	}
	for _, candidate := range candidates {
		// One who was summoned plays by itself, and is not what its player means.
		if (c.As != nil || f.summonerOf(candidate) == nil) && f.Present(candidate.Head().ID) && f.rules.Standing(c.Table, candidate) {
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
func (f *Fight) Fighting(c *rounds.Call) (Combatant, error) {
	if err := f.NeedBegun(); err != nil {
		return nil, err
	}
	actor, err := f.Actor(c)
	if err != nil {
		return nil, err
	}
	return actor, f.NeedPresent(actor)
}

// NeedPresent refuses a fighter who is not in the round in progress.
func (f *Fight) NeedPresent(c Combatant) error {
	switch e := f.Entrant(c.Head().ID); {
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
func (f *Fight) Answering(c *rounds.Call) Combatant {
	questions := f.questions()
	if questions == nil {
		return nil
	}
	if character := c.Character(); character != nil {
		active := f.rules.Combatant(c.Table, character)
		if active != nil && slices.ContainsFunc(questions, func(q Question) bool { return q.Fighter == active.Head().ID }) {
			return active
		}
	}
	for _, q := range questions {
		if asked := combatant(c.Table, q.Fighter); c.As == nil && asked.Head().Player == c.Speaker {
			return asked
		}
	}
	return nil
}

// NotNow refuses a move that is not wanted at present. The refusal gives the
// cause, and then says who is awaited.
func (f *Fight) NotNow(cause string) error {
	return rounds.Refusef("%s %s", cause, f.prompt().SpokenPrompt())
}

// hasFighterOf reports whether a player has a fighter who has not left.
func (f *Fight) hasFighterOf(player rounds.PersonID) bool {
	return slices.ContainsFunc(f.fightersOf(player), func(fighter Combatant) bool { return !f.Entrant(fighter.Head().ID).Left })
}

// FighterArg returns an argument that names those who have joined the fight.
func (a *Arena) FighterArg(arg rounds.Arg) *rounds.Arg {
	arg.Noun = "fighter"
	arg.Among = func(c *rounds.Call) []rounds.Record { return rounds.Records(a.For(c).Everyone()) }
	return &arg
}

// standInArg is FighterArg that also takes what a fighter acts through, such as an avatar.
func (a *Arena) standInArg(arg rounds.Arg) *rounds.Arg {
	arg.Noun = "fighter"
	arg.Among = func(c *rounds.Call) []rounds.Record { return rounds.Records(a.For(c).withBodies()) }
	return &arg
}

// namedFighters returns those whom a standInArg names, in join order.
func (f *Fight) namedFighters(c *rounds.Call, arg *rounds.Arg) []Combatant {
	return slices.DeleteFunc(f.Everyone(), func(fighter Combatant) bool {
		return !slices.ContainsFunc(c.Sheets(arg), func(r rounds.Record) bool { return c.Root(r) == fighter.Head() })
	})
}
