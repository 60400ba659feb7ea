package arena

import (
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

const locked rounds.EventKind = "fight.locked"

// Open opens a fight that nobody has joined yet, beside any others.
func (a *Arena) Open(c *rounds.Call) (*Fight, error) {
	if err := a.needRoomForFight(c); err != nil {
		return nil, err
	}
	fight := a.none(c.Table)
	if !c.CM {
		fight.Opener = c.Speaker
	}
	used := slotsOf(c.Table)
	used.Extra = max(used.Extra, fight.slot)
	fight.Number = c.NextFight()
	c.Focus = fight.Number
	c.Emit(rounds.Event{Kind: rounds.FightOpened})
	return fight, nil
}

func (a *Arena) needRoomForFight(c *rounds.Call) error {
	open := a.All(c.Table)
	switch own := lists.Filter(open, func(f *Fight) bool { return f.Opener == c.Speaker }); {
	case len(open) >= maxFights:
		return rounds.Refusef("A table has at most %d fights at once. Wait for one to end.", maxFights)
	case len(own) >= maxOpenedByPlayer && !c.CM:
		return rounds.Refusef("A player may have opened %d of the fights at once. Finish one of yours first. %s", maxOpenedByPlayer, listing(own))
	}
	return nil
}

// refuseIfOpen is for a command that opens a fight only if there is none.
func (a *Arena) refuseIfOpen(c *rounds.Call) error {
	switch open := a.All(c.Table); len(open) {
	case 0:
		return nil
	case 1:
		return open[0].NotNow(speech.Own("A fight is already open; !fight another opens one beside it."))
	default:
		return rounds.Refusef("%s !fight another opens one more.", listing(open))
	}
}

func (a *Arena) openOrChallenge(c *rounds.Call) error {
	if !c.Has(rivalArg) {
		if err := a.refuseIfOpen(c); err != nil {
			return err
		}
	}
	if !c.Has(rivalArg) || parser.Fold(c.Text(rivalArg)) == "another" {
		c.Sayf("%s opens a fight.", speech.Name(c.Who()))
		_, err := a.Open(c)
		return err
	}
	rival, err := rivalCalled(c, c.Text(rivalArg))
	if err != nil {
		return err
	}
	for _, fight := range a.challenging(c) {
		if len(fight.fightersOf(rival)) > 0 {
			c.Focus = fight.Number
			return fight.join(c) // A challenge in return accepts the first.
		}
	}
	if rival == playerOf(c) {
		return rounds.Refusef("You cannot challenge yourself. Name someone else, or type !fight to open one for all.")
	}
	if busy := a.fightOfPlayer(c.Table, rival); busy != nil {
		return rounds.Refusef("%s is in fight %d. Challenge them when it ends.", c.Nick(rival), busy.Number)
	}
	fight, err := a.Open(c)
	if err != nil {
		return err
	}
	fight.Challenged = rival
	c.Sayf("%s challenges %s.", speech.Name(c.Who()), speech.Name(c.Nick(rival)))
	_, err = fight.EnterOwn(c, nil)
	return err
}

// rivalCalled goes by a nick, or else by the name of someone's character.
func rivalCalled(c *rounds.Call, name string) (rounds.PersonID, error) {
	rival, err := c.Person(name)
	if err == nil {
		return rival, nil
	}
	if player := personCalled(c, name); player != 0 {
		return player, nil
	}
	if called := c.Called(name); len(called) > 0 && c.KindOf(called[0]).NPC {
		return 0, rounds.Refusef("%s is an NPC, and takes no challenge. !fight opens a fight, and whoever runs it can !add it.", called[0].Head().Name)
	}
	return 0, err
}

// needFightToJoin puts the speaker's own challenge before any other fight.
func (a *Arena) needFightToJoin(c *rounds.Call) error {
	challenges := a.challenging(c)
	named := lists.Filter(a.All(c.Table), func(f *Fight) bool { return f.isNamedIn(c.Args) })
	switch {
	case c.Focus != 0:
	case len(named) == 1:
		c.Focus = named[0].Number
	case len(challenges) > 0:
		c.Focus = challenges[0].Number
	}
	return a.NeedOpen(c)
}

// DeclineCommand returns //decline. take is what it stands for in a fight that has begun, or nil.
func (a *Arena) DeclineCommand(take *rounds.Command) *rounds.Command {
	command := &rounds.Command{Name: "decline", Summary: "Turns a challenge down, which ends that fight.", Examples: []string{"decline"}}
	if take != nil {
		command.Summary += " In a fight it is !" + take.Name + "."
	}
	command.Run = func(c *rounds.Call) error {
		challenge := lists.First(a.challenging(c), func(f *Fight) bool { return c.Focus == 0 || f.Number == c.Focus })
		switch {
		case take != nil && (challenge == nil || a.For(c).Answering(c) != nil):
			return c.Invoke(take, "")
		case challenge == nil:
			return rounds.Refusef("Nobody has challenged you. !leave takes you out of a fight.")
		}
		c.Focus = challenge.Number
		c.Sayf("%s declines the challenge.", speech.Name(c.Nick(playerOf(c))))
		challenge.close(noResult)
		return nil
	}
	return command
}

func (a *Arena) lockCommands() []*rounds.Command {
	command := func(name, summary string, to bool) *rounds.Command {
		return &rounds.Command{
			Name: name, Summary: summary, Examples: []string{name}, Tool: true,
			Ready: func(c *rounds.Call) error { return a.For(c).needLockable(c, to) },
			Run: a.With(func(c *rounds.Call, f *Fight) error {
				f.Locked, c.Override = to, c.Override || !f.hasFighterOf(c.Speaker)
				c.Narrate(rounds.Event{Kind: locked}, "%s %ss the fight.", speech.Name(c.Who()), name)
				return nil
			}),
		}
	}
	return []*rounds.Command{
		command("lock", "Keeps others from joining the fight. For a fighter or a CM, who can still !add anyone.", true),
		command("unlock", "Lets others join again.", false),
	}
}

func (f *Fight) needLockable(c *rounds.Call, to bool) error {
	switch {
	case !f.Open():
		return f.NeedOpen()
	case !f.hasFighterOf(c.Speaker) && !c.CM:
		return rounds.Refusef("Only a fighter or a CM locks or unlocks a fight.")
	case f.Locked == to && to:
		return rounds.Refusef("The fight is locked already. !unlock opens it.")
	case f.Locked == to:
		return rounds.Refusef("The fight is not locked. !lock keeps others out.")
	}
	return nil
}

func (f *Fight) needUnlocked(c *rounds.Call, joiner Combatant) error {
	if f.Locked && c.As == nil && f.Challenged != c.Speaker && !f.Holds(joiner.Head().ID) {
		return rounds.Refusef("That fight is locked. Ask a fighter to !unlock it, or open one with !fight another")
	}
	return nil
}

// personCalled goes by a nick, or by a character's name. It is nobody for an NPC's.
func personCalled(c *rounds.Call, name string) rounds.PersonID {
	for _, r := range c.Called(name) {
		if c.KindOf(r).NPC || c.KindOf(r).SharesName {
			return 0
		}
		name = contract.Handle(c.Table, c.Root(r).Player)
	}
	person, _ := c.Person(name) // A refusal leaves nobody.
	return person
}
