package divine

import (
	"fmt"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

const maxMod = 1000

var (
	modifiedArg = beingArg(rounds.Arg{Many: true})
	modArg      = &rounds.Arg{Name: "combat=N", Form: rounds.Assignments}
)

var modCommand = &rounds.Command{
	Name: "mod", Args: []*rounds.Arg{modifiedArg, modArg}, CMOnly: true,
	Summary:  "Adds to someone's side in the next combat of theirs that is rolled.",
	Examples: []string{"mod Zeus combat=+2"},
	Run:      mod,
}

func mod(c *rounds.Call) error {
	change, err := parseMod(c.Assignments(modArg))
	if err != nil {
		return err
	}
	beings := lists.Distinct(rounds.Only[being](c.Sheets(modifiedArg)))
	for _, b := range beings {
		b.core().Mod += change
		if sum := b.core().Mod; sum < -maxMod || sum > maxMod {
			return rounds.Refusef("That would make %s's mod %+d, and the most is %d either way. Give less.", b.Head().Name, sum, maxMod)
		}
	}

	told := fmt.Sprintf("%s gives %s %+d in the next combat", speech.Name(c.Who()), rounds.Named(beings, "and"), change)
	event := rounds.Event{Kind: modified, Targets: rounds.Refs(beings), Amount: change}
	if len(beings) == 1 {
		if sum := beings[0].core().Mod; sum != change {
			told += fmt.Sprintf(" (%+d in all)", sum)
		}
		if fight := combatOf(c.Table, beings[0]); fight != nil {
			event.Fight = fight.Number
		}
	}
	c.Narrate(event, "%s.", told)
	return nil
}

func parseMod(assignments []parser.Assignment) (int, error) {
	sum := 0
	for _, a := range assignments {
		if a.Key != "combat" {
			return 0, rounds.Refusef("Only a combat takes a mod here. Type !mod NAME combat=+2")
		}
		n, err := parser.Int(a.Value, -maxMod, maxMod)
		if err != nil {
			return 0, fmt.Errorf("bad combat: %w", err)
		}
		if a.Sign < 0 {
			n = -n
		}
		sum += n
	}
	return sum, nil
}
