package divine

import (
	"fmt"
	"slices"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

var (
	combatantArg = beingArg(rounds.Arg{Optional: true})
	kickedArg    = beingArg(rounds.Arg{})
)

var overrideCommands = []*rounds.Command{
	{
		Name: "rollover", CMOnly: true,
		Summary:  "Has an extra rollover, now. The weekly one still comes.",
		Examples: []string{"rollover"},
		Run: func(c *rounds.Call) error {
			c.Sayf("%s calls an extra rollover.", speech.Name(c.Who()))
			rollOver(c.Table)
			return nil
		},
	},
	onCombat("skip", "Rolls what is missing in someone's combat, as its deadline would.", func(c *rounds.Call, f *combat) error {
		c.Sayf("%s skips %s.", speech.Name(c.Who()), f.defender(c.Table).Head())
		f.resolve(c.Table)
		return nil
	}),
	onCombat("end", "Ends someone's combat with no result, and no refund.", func(c *rounds.Call, f *combat) error {
		f.close(c.Table, rounds.Event{Outcome: string(rounds.Ended)}, fmt.Sprintf("%s ends the combat of %s with no result.", speech.Name(c.Who()), f.title(c.Table)))
		return nil
	}),
	onCombat("pause", "Stops the defender's clock in someone's combat.", func(c *rounds.Call, f *combat) error {
		f.Clock = f.clock(c.Table) // What is left of a reprieve is kept.
		return f.Clock.Pause(c, f.Number, f.title(c.Table))
	}),
	onCombat("resume", "Starts it again, with the time that was left.", func(c *rounds.Call, f *combat) error {
		return f.Clock.Resume(c, f.Number, f.title(c.Table))
	}),
	{
		Name: "kick", Args: []*rounds.Arg{kickedArg}, CMOnly: true,
		Summary:  "Puts someone out of their combat, with no refund. Without its defender or any attacker it ends.",
		Examples: []string{"kick Thor"},
		Run: func(c *rounds.Call) error {
			f, err := namedCombat(c, kickedArg)
			if err == nil {
				c.Sayf("(By %s)", speech.Name(c.Who()))
				f.remove(c.Table, rounds.Given[being](c, kickedArg))
			}
			return err
		},
	},
	modCommand,
	balanceCommand,
}

// onCombat returns a CM's command that takes a combatant's name.
func onCombat(name, summary string, run func(*rounds.Call, *combat) error) *rounds.Command {
	return &rounds.Command{
		Name: name, Args: []*rounds.Arg{combatantArg}, CMOnly: true, Summary: summary, Examples: []string{name + " Gaia"},
		Run: func(c *rounds.Call) error {
			f, err := namedCombat(c, combatantArg)
			if err != nil {
				return err
			}
			return run(c, f)
		},
	}
}

// namedCombat returns the combat of whoever an argument names, or else the only one.
func namedCombat(c *rounds.Call, arg *rounds.Arg) (*combat, error) {
	open := worldOf(c.Table).Open
	switch b := rounds.Given[being](c, arg); {
	case !c.CM: // Two players have agreed on their own.
		return lists.First(open, func(f *combat) bool { return f.Number == c.Focus }), nil
	case b != nil && combatOf(c.Table, b) == nil:
		return nil, rounds.Refusef("%s is in no combat. !status shows who is.", b.Head().Name)
	case b != nil:
		return combatOf(c.Table, b), nil
	case len(open) == 0:
		return nil, rounds.Refusef("There is no combat. !attack NAME opens one.")
	case len(open) > 1:
		return nil, rounds.Refusef("%d combats are open. Name someone who is in the one you mean, such as %s.", len(open), open[0].defender(c.Table).Head().Name)
	}
	return open[0], nil
}

// InputFor implements contract.Engine.
func (engine) InputFor(c *rounds.Call, command *rounds.Command, arg *rounds.Arg) (input contract.Input) {
	if arg == kickedArg || arg == combatantArg && command.Name != "balance" {
		input.Suits = func(r rounds.Record) bool {
			f := combatOf(c.Table, r.(being))
			isClocks := command.Name == "pause" || command.Name == "resume"
			return f != nil && (!isClocks || f.Clock.Need(command.Name == "pause", "") == nil)
		}
	}
	return input
}

// Duel is the speaker's open combat, if that has just one other player's side against theirs.
func (engine) Duel(c *rounds.Call) contract.Duel {
	for _, f := range worldOf(c.Table).Open {
		players := lists.Distinct(lists.Map(append(f.Attackers.beings(c.Table), f.Defenders.beings(c.Table)...),
			func(b being) rounds.PersonID { return c.Root(b).Player }))
		if len(players) == 2 && slices.Contains(players, c.Speaker) && !slices.Contains(players, 0) {
			return contract.Duel{Fight: f.Number, Players: [2]rounds.PersonID(players)}
		}
	}
	return contract.Duel{}
}
