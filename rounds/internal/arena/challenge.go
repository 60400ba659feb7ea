package arena

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/league"
)

const locked rounds.EventKind = "fight.locked"

// challengeLasts is how long one stands before it lapses.
const challengeLasts = 7 * 24 * time.Hour

// rival is someone who is challenged. character is 0 unless it was by that one's name.
type rival struct {
	person    rounds.PersonID
	character rounds.ID
}

func rivalOf(t *rounds.Table, character rounds.ID) rival {
	if character == 0 {
		return rival{}
	}
	return rival{t.Sheet(character).Head().Player, character}
}

// challenge opens a fight with one rival, or accepts theirs. A rematch restores both.
func (a *Arena) challenge(c *rounds.Call, other rival, asked conditions, rematch bool) error {
	own, theirs := league.OwnEntrant(c), league.Entrant(c.Table, other.character, other.person)
	if !asked.Friendly {
		if asked.Match = league.MatchOf(c.Table, own, theirs); asked.isMatch() {
			asked.Pair = []rounds.ID{own, theirs}
		}
	}
	for _, fight := range a.challenging(c) {
		isTheirs := len(fight.fightersOf(other.person)) > 0 || fight.Conditions.Booked && fight.invites(other.person)
		if isTheirs && fight.Conditions.covers(asked) {
			c.Focus = fight.Number
			return fight.join(c) // A challenge in return accepts the first.
		} else if isTheirs && !asked.isMatch() {
			return rounds.Refusef("Fight %d between you is on other terms. !join fight%[1]d accepts it, and !decline fight%[1]d does not.", fight.Number)
		}
	}
	if err := a.needChallengeable(c, other, asked, rematch); err != nil {
		return err
	}
	if err := a.stakeTitle(c, other, &asked); err != nil {
		return err
	}
	asked.Sealed = league.IsOn(c.Table)
	fight, err := a.open(c, asked)
	if err != nil {
		return err
	}
	fight.Challenged, fight.Rematch = other.person, rematch
	if rematch {
		c.Sayf("%s calls for a rematch%s, at full strength.", speech.Name(c.Who()), asked.words())
	} else {
		c.Sayf("%s challenges %s%s.", speech.Name(c.Who()), speech.Name(c.Nick(other.person)), asked.words())
	}
	league.NoteChallenge(c.Table, asked.Match, own, true)
	fight.callInvited()
	_, err = fight.EnterOwn(c, nil)
	return err
}

func (a *Arena) needChallengeable(c *rounds.Call, other rival, asked conditions, rematch bool) error {
	switch busy, standing := a.fightOfPlayer(c.Table, other.person), a.ofMatch(c.Table, asked.Match); {
	case other.person == 0 && other.character == 0:
		return errNotAtStake(c.Table, asked.Title)
	case other.person == 0:
		return rounds.Refusef("%s has no player to accept. A CM can book the duel: !fight NAME vs NAME", c.Sheet(other.character).Head().Name)
	case other.person == playerOf(c):
		return rounds.Refusef("You cannot challenge yourself. Name someone else, or type !fight to open one for all.")
	case standing != nil:
		return standing.NotNow(fmt.Sprintf("Your match is open already, as fight %d.", standing.Number))
	case busy != nil && !asked.isMatch() && !rematch: // Or the higher seed could sit out the match's time in another fight.
		return rounds.Refusef("%s is in fight %d. Challenge them when it ends.", c.Nick(other.person), busy.Number)
	}
	return nil
}

// stakeTitle settles which two characters fight for a title. Whoever has the holder brings that one.
func (a *Arena) stakeTitle(c *rounds.Call, other rival, asked *conditions) error {
	if asked.Title == "" {
		return nil
	}
	holder := rivalOf(c.Table, league.Holder(c.Table, asked.Title))
	if asked.Pair == nil {
		own, err := a.ownCharacter(c)
		if err != nil {
			return err
		}
		if active := league.CharacterOf(c.Table, other.person); other.character == 0 && active != nil {
			other.character = active.Head().ID
		}
		switch asked.Pair = []rounds.ID{own.Head().ID, other.character}; {
		case holder.person == other.person:
			asked.Pair[1] = holder.character
		case holder.person == playerOf(c) && c.As == nil:
			asked.Pair[0] = holder.character
		}
		asked.Pair = slices.DeleteFunc(asked.Pair, func(id rounds.ID) bool { return id == 0 })
	}
	if slices.ContainsFunc(asked.Pair, func(id rounds.ID) bool { return c.KindOf(c.Sheet(id)).NPC }) {
		return rounds.Refusef("An NPC fights for no title. !be NAME chooses a character.")
	}
	if !league.AtStake(c.Table, asked.Title, asked.Pair, false) {
		return errNotAtStake(c.Table, asked.Title)
	}
	return nil
}

func (f *Fight) callInvited() {
	for _, person := range f.invited() {
		contract.HostOf(f.Table).Call(person)
	}
}

func (f *Fight) lapse() {
	f.Sayf("The challenge to %s has lapsed.", rounds.Some(lists.Map(f.invited(), f.Nick), "and"))
	f.close(noResult)
}

// withdrawChallenge follows its challenger's taking it back. It then counts for nothing, since it could not be accepted.
func (f *Fight) withdrawChallenge() {
	if f.Conditions.isMatch() && !f.Conditions.Booked {
		league.NoteChallenge(f.Table, f.Conditions.Match, f.Conditions.Pair[0], false)
	}
}

// rivalCalled goes by the name of someone who is known here, or else a character's, or else any nick in the room.
func rivalCalled(c *rounds.Call, name string) (rival, error) {
	if person := league.Person(c.Table, name); person != 0 {
		_, _ = c.Person(name) // That marks one who is in the room as playing.
		return rival{person: person}, nil
	}
	called := lists.First(c.Called(name), func(r rounds.Record) bool { return !c.KindOf(r).SharesName })
	if called != nil && !c.KindOf(called).NPC && c.Root(called).Player != 0 {
		return rivalOf(c.Table, c.Root(called).ID), nil
	}
	person, err := c.Person(name)
	switch {
	case err == nil || called == nil:
		return rival{person: person}, err
	case c.KindOf(called).NPC:
		return rival{}, rounds.Refusef("%s is an NPC, and takes no challenge. !fight opens a fight, and whoever runs it can !add it.", called.Head().Name)
	}
	return rivalOf(c.Table, c.Root(called).ID), nil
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
	a.passOverChallenges(c)
	return a.NeedOpen(c)
}

// passOverChallenges has a command that could be for several fights go to the only one that is no challenge, while that gathers.
func (a *Arena) passOverChallenges(c *rounds.Call) {
	if others := a.inTheWay(c); !a.For(c).Open() && c.Focus == 0 && len(others) == 1 && !others[0].Begun() {
		c.Focus = others[0].Number
	}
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
	case f.Conditions.isBout():
		return rounds.Refusef("A bout is between its two, and stays locked.")
	case f.Conditions.Sealed && !to && f.Locked && !c.CM:
		return rounds.Refusef("In the league, only a CM opens a challenge to others. Ask one.")
	case f.Locked == to && to:
		return rounds.Refusef("The fight is locked already. !unlock opens it.")
	case f.Locked == to:
		return rounds.Refusef("The fight is not locked. !lock keeps others out.")
	}
	return nil
}

func (f *Fight) needUnlocked(c *rounds.Call, joiner Combatant) error {
	switch {
	case !f.Locked || c.As != nil || f.invites(c.Speaker) || f.Holds(joiner.Head().ID) || f.Challenged != 0 && f.Entrants == nil:
		return nil
	case f.Conditions.Sealed || f.Conditions.isBout():
		return rounds.Refusef("That fight is not open to others. Open one with !fight another")
	}
	return rounds.Refusef("That fight is locked. Ask a fighter to !unlock it, or open one with !fight another")
}

// personCalled goes by a nick, or by a character's name. It is nobody for an NPC's.
func personCalled(c *rounds.Call, name string) rounds.PersonID {
	switch called := cmp.Or(c.Called(name)...); {
	case called == nil:
		named, _ := rivalCalled(c, name) // A refusal leaves nobody.
		return named.person
	case c.KindOf(called).NPC || c.KindOf(called).SharesName:
		return 0
	default:
		return c.Root(called).Player
	}
}
