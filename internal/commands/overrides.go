package commands

import (
	"slices"
	"strings"

	"rollbot/dice"
	"rollbot/internal/journal"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

const maxForced = 100

var (
	puppetArg = &rounds.Arg{Name: "NAME", Wild: true, Noun: "character"}
	innerArg  = &rounds.Arg{Name: "COMMAND…", Form: rounds.Text}
	facesArg  = &rounds.Arg{Name: "N…", Form: rounds.Text}
	stepsArg  = &rounds.Arg{Name: "N", Form: rounds.Number, Optional: true}
)

var overrideCommands = []*Command{{
	Name: "as", Args: []*rounds.Arg{puppetArg, innerArg},
	Summary:     "Acts for any character, an absent player's too.",
	Examples:    []string{"as Bob dodge", "as Goblin* auto attack"},
	RefusedInAs: true, Controls: noControls,
	Uses: []Use{{Right: onlyCM, Reach: table.Inherited, Run: as}},
}, {
	Name: "force", Args: []*rounds.Arg{facesArg},
	Summary:     "Chooses the faces of the game's next dice, in place of any chosen before; none takes them back. Free rolls are not affected.",
	Examples:    []string{"force 6 6", "force none"},
	RefusedInAs: true, Controls: forceControls,
	Uses: []Use{{Right: onlyCM, Reach: table.Arrangement, Run: force}},
}, {
	Name: "undo", Args: []*rounds.Arg{stepsArg}, TakesFight: true,
	Summary: "Takes back the last commands that changed the game, or with fight2 that fight. Dice are not rewound. " +
		"Where no CM is, the two in a duel may both ask; it is then not ranked.",
	Examples:    []string{"undo 2", "undo fight2", "undo"},
	RefusedInAs: true, Controls: noControls,
	RewriteArgs: func(c *Context, args string) string {
		if !c.CM && !strings.ContainsAny(args, "0123456789") {
			return "" // A player's excuse changes nothing, since the other is told which step it is.
		}
		return args
	},
	Uses: []Use{{Right: cmOrDuellist, Reach: table.Arrangement, Run: undo}},
}, {
	Name: "redo", Args: []*rounds.Arg{stepsArg},
	Summary:     "Puts back what !undo took, with the dice as they fell.",
	Examples:    []string{"redo 2", "redo"},
	RefusedInAs: true, Controls: noControls,
	Uses: []Use{{Right: onlyCM, Reach: table.Arrangement, Run: redo}},
}}

func as(c *Context) error {
	puppets := c.Sheets(puppetArg)
	inner, _ := c.catalog.find(parser.ParseLine(c.Text(innerArg), c.catalog.prefixes, "").Body, c.Game)
	if slices.ContainsFunc(puppets, func(r rounds.Record) bool { return c.KindOf(r).SharesName }) {
		return noCharacter(puppets[0])
	}

	c.Sayf("(By %s)", c.Who())
	var refusals []error
	var leftOut []string
	for i, puppet := range puppets {
		if i > 0 && c.Budget.Spent() {
			c.Sayf("That is all that one line may do. Not done for %s.", rounds.Some(rounds.Names(puppets[i:]), "and"))
			break
		}
		c.Budget.NextStep()
		// What the others did must outlast this one's refusal.
		if err := c.Save(); err != nil {
			return err
		}
		c.As, c.Focus = c.Sheet(puppet.Head().ID), 0
		switch tried := c.attempt(func() error { return actFor(c, inner) }); {
		case tried.TakenBack:
			refusals, leftOut = append(refusals, tried.Err), append(leftOut, puppet.Head().Name)
		case tried.Err != nil:
			return tried.Err // It was half done, so the others cannot stand.
		}
	}
	switch len(refusals) {
	case len(puppets):
		return refusals[0]
	case 0:
	default:
		cause, _, _ := strings.Cut(rounds.Spoken(refusals[0]), ". ")
		c.Sayf("Not done for %s (%s).", rounds.Some(leftOut, "and"), strings.TrimSuffix(cause, "."))
	}
	return nil
}

// actFor carries out a request for the character in As, whose powers may be its command.
func actFor(c *Context, request Request) error {
	if request.MayBeShortcut() {
		if meant, ok := c.AsShortcut(request); ok {
			request = meant
		}
	}
	switch {
	case request.Command == nil:
		_, refusal := c.catalog.unknown(request.Body, c.Game, c.Settings.Games())
		return refusal
	case request.Command.RefusedInAs:
		return rounds.Refusef("No character does that. Type !%s without !as.", request.Command.Name)
	}
	return request.Plan(c).Execute(c)
}

// RunsInAs reports whether a CM could give a line for somebody's character.
func (k *Catalog) RunsInAs(line string, game *rounds.Game) bool {
	found, ok := k.find(line, game)
	return ok && !found.Command.RefusedInAs
}

func force(c *Context) error {
	var faces []int
	if text := parser.Fold(c.Text(facesArg)); text != rounds.None && text != "off" {
		for _, word := range slices.DeleteFunc(parser.Words(text), parser.Word.IsFiller) {
			face, err := parser.Int(word.Text, 1, dice.MaxSides)
			if err != nil {
				return rounds.Refusef("%s Give faces, as in !force 6 6", rounds.Spoken(err))
			}
			faces = append(faces, face)
		}
	}
	if len(faces) > maxForced {
		return rounds.Refusef("That is %d faces. Force at most %d at a time.", len(faces), maxForced)
	}
	c.Dice.Force(faces)
	c.Emit(rounds.Event{Kind: journal.DiceForced, New: joinInts(faces, " ")})
	if faces == nil {
		c.Sayf("%s leaves the dice to chance.", c.Who())
	} else {
		c.Sayf("%s forces the game's next dice: %s.", c.Who(), joinInts(faces, ", "))
	}
	return nil
}
