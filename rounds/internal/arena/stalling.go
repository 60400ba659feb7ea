package arena

import (
	"slices"
	"strings"
	"time"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/league"
)

// abandonedAt is when the fight will have stood still for so long that others may end it. That outlasts
// the reminder, so that whoever is winning can skip a silent loser first.
func (f *Fight) abandonedAt() time.Time {
	return f.clocks().LastMove.Add(max(time.Hour, 2*f.patience()))
}

const wentOn rounds.EventKind = "fight.next"

func (a *Arena) stallingCommands() []*rounds.Command {
	return []*rounds.Command{{
		Name: "skip", Args: []*rounds.Arg{a.skippedArg},
		Summary:  "Answers for whoever is awaited. For a CM, or for any fighter once the bot has sent its reminder.",
		Examples: []string{"skip Bob", "skip"},
		Ready:    a.NeedBegun, Run: a.With(a.skip),
	}, {
		Name: "away", Aliases: []string{"afk", "brb"}, Tool: true,
		Summary:  "Has you skipped at once, until your next command.",
		Examples: []string{"away"},
		Run:      away,
	}, {
		Name:     "back",
		Summary:  "Ends !away, as any other command would.",
		Examples: []string{"back"},
		Lookup:   true, Run: a.With(a.back),
	}, {
		Name:     "next",
		Summary:  "Goes on after a halt: a round in which nobody was asked anything, more than one line may set off, or a ruling.",
		Examples: []string{"next"},
		Ready:    a.NeedOpen, Run: a.With(a.next), Paced: true,
	}, {
		Name: "pause", CMOnly: true,
		Summary:  "Stops the fight's clocks: no reminders, and no skipping but by a CM. Where no CM is, the two in a duel may both ask.",
		Examples: []string{"pause"},
		Ready:    a.With(needClocks(true)), Run: a.With(a.pause),
	}, {
		Name: "resume", Aliases: []string{"unpause"}, CMOnly: true,
		Summary:  "Starts the clocks afresh. Either of two who paused their duel may.",
		Examples: []string{"resume"},
		Ready:    a.With(needClocks(false)), Run: a.With(a.resume),
	}, {
		Name:     "end",
		Summary:  "Ends the fight with no result. For a CM, or for anyone once nobody has moved for an hour, and for twice remind_after.",
		Examples: []string{"end"},
		Ready:    a.needEnd, Run: a.With(a.end),
	}, {
		Name: "truce", CMOnly: true,
		Summary:  "Ends a duel with no result. Where no CM is, its two players may both ask.",
		Examples: []string{"truce"},
		Ready:    a.NeedBegun, Run: a.With(func(c *rounds.Call, fight *Fight) error {
			c.Sayf("A truce ends the fight, with no result. %s", a.rules.Aftermath(fight))
			fight.close(noResult)
			return nil
		}),
	}, {
		Name:     "claim",
		Summary:  "Has those who are awaited leave a fight that has stood still for as long as !end needs. For a fighter who is not awaited.",
		Examples: []string{"claim"},
		Ready:    a.With(needClaim), Run: a.With(claim),
	}}
}

func (a *Arena) skip(c *rounds.Call, fight *Fight) error {
	waits := slices.Clone(fight.clocks().Waits)
	if named := fight.namedFighters(c, a.skippedArg); len(named) > 0 {
		waits = slices.DeleteFunc(waits, func(w *wait) bool { return !slices.Contains(named, fight.waitedFor(w)) })
		if len(waits) == 0 {
			return fight.NotNow(named[0].Head().Name + " is not awaited.")
		}
	}
	if c.CM {
		c.Override = true
	} else {
		var err error
		waits, err = fight.skippableByFighter(c, waits)
		if err != nil {
			return err
		}
	}

	fighters := lists.Map(waits, fight.waitedFor)
	others := lists.Filter(fighters, func(f Combatant) bool { return f.Head().Player != c.Speaker })
	// Someone who is tired of waiting does not mean to lose their own move.
	if others != nil && !c.Has(a.skippedArg) {
		fighters = others
	}
	c.Sayf("%s skips %s.", speech.Name(c.Who()), rounds.Named(fighters, "and"))
	fight.skipCounted(fighters)
	return nil
}

func (f *Fight) skippableByFighter(c *rounds.Call, waits []*wait) ([]*wait, error) {
	first := waits[0]
	patience := f.patience()
	reminded := slices.DeleteFunc(waits, func(w *wait) bool { return !w.Reminded })
	switch {
	case !f.hasFighterOf(c.Speaker):
		return nil, rounds.Refusef("Only a fighter or a CM may skip. !join enters the fight.")
	case f.Paused:
		return nil, rounds.Refusef("The clocks are paused, so only a CM may skip. Ask one to !resume.")
	case len(reminded) > 0:
		return reminded, nil
	case patience == 0:
		return nil, rounds.Refusef("Reminders are off here, so only a CM may skip. Ask one.")
	}
	return nil, rounds.Refusef("%s still has time. You may !skip after the reminder, %s.",
		c.Sheet(first.Fighter).Head().Name, contract.When(c.Table, first.Since.Add(patience)))
}

func away(c *rounds.Call) error {
	player := playerOf(c)
	if player == 0 {
		return rounds.Refusef("%s has no player to be away. !skip answers for it.", c.As.Head().Name)
	}
	absenceOf(c.Table, player).Said = true
	c.Sayf("%s is away, and is skipped until !back or any other command.", speech.Name(c.Nick(player)))
	return nil
}

func (a *Arena) back(c *rounds.Call, fight *Fight) error {
	*absenceOf(c.Table, playerOf(c)) = absence{}
	c.Sayf("%s is back. %s", speech.Name(c.Nick(playerOf(c))), fight.prompt().SpokenPrompt())
	return nil
}

func (a *Arena) next(c *rounds.Call, fight *Fight) error {
	switch {
	case fight.Ruling != "":
		if err := fight.needRuler(c); err != nil {
			return err
		}
		fight.Ruling, fight.Halted = "", false
		c.Emit(rounds.Event{Kind: wentOn})
	case fight.Stalled:
		fight.openRound()
	case fight.Halted:
		fight.Halted = false
		c.Emit(rounds.Event{Kind: wentOn})
	default:
		return fight.NotNow("The fight has not halted.")
	}
	return nil
}

func needClocks(running bool) func(*rounds.Call, *Fight) error {
	return func(_ *rounds.Call, fight *Fight) error {
		switch {
		case !fight.Open() || fight.Paused != running:
			return fight.NeedOpen()
		case running:
			return rounds.Refusef("The clocks are already paused. !resume starts them.")
		}
		return rounds.Refusef("The clocks are running. !pause stops them.")
	}
}

func (a *Arena) pause(c *rounds.Call, fight *Fight) error {
	fight.Paused = true
	c.Emit(rounds.Event{Kind: rounds.FightPaused})
	c.Sayf("%s pauses the clocks until !resume.", speech.Name(c.Who()))
	return nil
}

func (a *Arena) resume(c *rounds.Call, fight *Fight) error {
	fight.Paused = false
	fight.clocks().Waits, fight.clocks().Ruling = nil, nil
	c.Emit(rounds.Event{Kind: rounds.FightResumed})
	c.Sayf("%s starts the clocks again.", speech.Name(c.Who()))
	return nil
}

// needEnd keeps someone who means their turn from being told to end the fight.
func (a *Arena) needEnd(c *rounds.Call) error {
	if words := strings.Fields(parser.Fold(c.Args)); a.For(c).Begun() && (slices.Contains(words, "turn") || slices.Contains(words, "round")) {
		return a.For(c).NotNow("That would end the whole fight.")
	}
	return a.NeedOpen(c)
}

func (a *Arena) end(c *rounds.Call, fight *Fight) error {
	counts := fight.Conditions.isBout() || league.IsOn(c.Table) && (fight.Begun() || fight.isChallenge())
	switch abandoned := fight.abandonedAt(); {
	case c.CM:
		c.Override = true
	case fight.Paused:
		return rounds.Refusef("This fight is paused, so only a CM may end it. !leave takes you out.")
	case c.Now.Before(abandoned):
		return rounds.Refusef("Only a CM may end a live fight. !leave takes you out; if nobody moves, it can be ended %s.", contract.When(c.Table, abandoned))
	case counts && !fight.waitsOnOthers(c.Speaker):
		return rounds.Refusef("Only a CM may end this fight, or a fighter who is not awaited. !leave takes you out.")
	case fight.isChallenge():
		fight.withdrawChallenge()
	}
	c.Sayf("%s ends the fight with no result. %s", speech.Name(c.Who()), a.rules.Aftermath(fight))
	fight.close(noResult)
	return nil
}

// waitsOnOthers reports whether a player has a fighter standing, and none who is awaited.
func (f *Fight) waitsOnOthers(player rounds.PersonID) bool {
	isTheirs := func(c Combatant) bool { return c.Head().Player == player }
	return slices.ContainsFunc(f.Standing(), isTheirs) && !slices.ContainsFunc(lists.Map(f.clocks().Waits, f.waitedFor), isTheirs)
}

func needClaim(c *rounds.Call, f *Fight) error {
	switch {
	case !f.Open() || !f.hasFighterOf(playerOf(c)):
		return contract.Idlef("You are in no fight to claim.")
	case f.NeedBegun() != nil:
		return f.NeedBegun()
	case !f.waitsOnOthers(playerOf(c)):
		return f.NotNow("Only a fighter who stands, and is not awaited, may claim it.")
	case f.Paused:
		return rounds.Refusef("This fight is paused, so it cannot be claimed.")
	case c.Now.Before(f.abandonedAt()):
		return rounds.Refusef("They still have time. If nobody moves, you may !claim the fight %s.", contract.When(c.Table, f.abandonedAt()))
	}
	return nil
}

func claim(c *rounds.Call, f *Fight) error {
	silent := lists.Map(f.clocks().Waits, f.waitedFor)
	c.Sayf("%s claims the fight, and %s it.", speech.Name(c.Who()), rounds.Agreeing(silent, "leaves", "leave"))
	for _, fighter := range silent {
		f.Remove(fighter.Head().ID)
	}
	return nil
}
