package arena

import (
	"slices"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/league"
)

// Open opens a fight that nobody has joined yet, beside any others.
func (a *Arena) Open(c *rounds.Call) (*Fight, error) {
	return a.open(c, conditions{})
}

func (a *Arena) open(c *rounds.Call, asked conditions) (*Fight, error) {
	// Other fights must not keep a tournament waiting.
	if err := a.needRoomForFight(c); err != nil && !asked.isMatch() {
		return nil, err
	}
	fight := a.none(c.Table)
	if !c.CM {
		fight.Opener = c.Speaker
	}
	used := slotsOf(c.Table)
	used.Extra = max(used.Extra, fight.slot)
	fight.Number, fight.Conditions, fight.Locked = c.NextFight(), asked, asked.Sealed || asked.isBout()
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

// inTheWay returns the open fights, but for the challenges of others, which may stand for days.
func (a *Arena) inTheWay(c *rounds.Call) []*Fight {
	return lists.Filter(a.All(c.Table), func(f *Fight) bool { return !f.isChallenge() || f.hasFighterOf(playerOf(c)) })
}

// refuseIfOpen is for a command that opens a fight only if there is none.
func (a *Arena) refuseIfOpen(c *rounds.Call) error {
	switch open := a.inTheWay(c); len(open) {
	case 0:
		return nil
	case 1:
		return open[0].NotNow(speech.Own("A fight is already open; !fight another opens one beside it."))
	default:
		return rounds.Refusef("%s !fight another opens one more.", listing(open))
	}
}

// fight is //fight: an open one, a challenge, or a CM's booking.
func (a *Arena) fight(c *rounds.Call) error {
	names, asked := c.Text(rivalArg), conditions{}
	if _, noSuchName := rivalCalled(c, names); c.Has(rivalArg) && noSuchName != nil || c.Has(optionsArg) {
		var err error
		if names, asked, err = readConditions(c.Table, c.Args); err != nil {
			return err
		}
		if first, versus, second := league.Cut(names, league.Versus...); versus != "" && first != "" {
			return a.book(c, names, asked)
		} else if versus != "" {
			names = second
		}
		if names != c.Args {
			names = withoutFillers(names)
		} else {
			names = c.Text(rivalArg)
		}
	}
	pairings := league.Pairings(c.Table, league.OwnEntrant(c))
	switch {
	case parser.Fold(names) == "another":
	case names != "":
		challenged, err := rivalCalled(c, names)
		if err != nil {
			return err
		}
		return a.challenge(c, challenged, asked, false)
	case asked.Title != "":
		return a.challenge(c, rivalOf(c.Table, league.Holder(c.Table, asked.Title)), asked, false)
	case pairings != nil && !asked.Friendly:
		pairing, err := a.meantPairing(c, pairings)
		if err != nil {
			return err
		}
		return a.challenge(c, rivalOf(c.Table, pairing.Rival), asked, false)
	default:
		if err := a.refuseIfOpen(c); err != nil {
			return err
		}
	}
	if asked.Title != "" {
		return rounds.Refusef("A title is fought for between two. Name your rival, as in !fight Bob for %s", rounds.Typed(asked.Title))
	}
	c.Sayf("%s opens a fight%s.", speech.Name(c.Who()), asked.words())
	_, err := a.open(c, asked)
	return err
}

func withoutFillers(text string) string {
	words := slices.DeleteFunc(parser.Words(text), parser.Word.IsFiller)
	if len(words) == 0 {
		return ""
	}
	return parser.Unquote(text[words[0].Offset:])
}

// meantPairing is the only one that the speaker has, or the only one to which they have been challenged.
func (a *Arena) meantPairing(c *rounds.Call, pairings []league.Pairing) (league.Pairing, error) {
	waiting := lists.Filter(pairings, func(p league.Pairing) bool {
		fight := a.ofMatch(c.Table, p.Match)
		return fight != nil && fight.invites(playerOf(c))
	})
	if len(waiting) == 1 {
		return waiting[0], nil
	}
	return league.OnlyPairing(c.Table, pairings, "!fight")
}

func (a *Arena) ofMatch(t *rounds.Table, match league.MatchID) *Fight {
	return lists.First(a.All(t), func(f *Fight) bool { return f.Conditions.isMatch() && f.Conditions.Match == match })
}

var bookedArg = &rounds.Arg{Name: "NAME vs NAME [for TITLE]", Form: rounds.Text}

func (a *Arena) bookCommand() *rounds.Command {
	return &rounds.Command{
		Name: "book", Args: []*rounds.Arg{bookedArg}, CMOnly: true,
		Summary:  "Books a duel, which begins when both have joined, and is ranked whatever the day's limit. !fight takes the same words.",
		Examples: []string{"book Ann vs Bob for Belt"},
		Run: func(c *rounds.Call) error {
			names, asked, err := readConditions(c.Table, c.Text(bookedArg))
			if err != nil {
				return err
			}
			return a.book(c, names, asked)
		},
	}
}

func (a *Arena) book(c *rounds.Call, names string, asked conditions) error {
	if !c.CM {
		return rounds.Refusef("Only a CM books a duel. To challenge someone yourself, type !fight NAME")
	}
	first, second, err := league.Pair(c, names)
	if err != nil {
		return err
	}
	c.Override, asked.Booked, asked.Pair = true, true, []rounds.ID{first.Head().ID, second.Head().ID}
	if !asked.Friendly {
		asked.Match = league.MatchOf(c.Table, asked.Pair[0], asked.Pair[1])
	}
	switch standing := a.ofMatch(c.Table, asked.Match); {
	case standing != nil:
		return rounds.Refusef("Their match is open already, as fight %d.", standing.Number)
	case first.Head().Player == second.Head().Player && first.Head().Player != 0:
		return rounds.Refusef("%s plays both. Book two people's characters.", c.PlayerNick(first))
	case asked.Title != "" && !league.AtStake(c.Table, asked.Title, asked.Pair, true):
		return errNotAtStake(c.Table, asked.Title)
	}
	c.Sayf("%s books %s against %s%s.", speech.Name(c.Who()), first.Head(), second.Head(), asked.words())
	fight, err := a.open(c, asked)
	if err == nil {
		fight.CM = c.Speaker
		fight.callInvited()
	}
	return err
}

func errNotAtStake(t *rounds.Table, title string) error {
	if holder := league.Holder(t, title); holder != 0 {
		return rounds.Refusef("%s holds %s, so only a bout with them is for it.", t.Sheet(holder).Head().Name, title)
	}
	return rounds.Refusef("%s is vacant. It is fought for in a tournament, or in a duel that a CM books: !fight NAME vs NAME for %s", title, rounds.Typed(title))
}
