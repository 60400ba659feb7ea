package referee

import (
	"slices"
	"strconv"
	"strings"

	"rollbot/dice"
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

func overrideCommands() []*rounds.Command {
	return []*rounds.Command{{
		Name: "as", Args: []*rounds.Arg{puppetArg, innerArg}, CMOnly: true,
		Summary:  "Acts for any character, an absent player's too.",
		Examples: []string{"as Bob dodge", "as Goblin* auto attack"},
		Run:      general((*action).as),
	}, {
		Name: "force", Args: []*rounds.Arg{facesArg}, CMOnly: true,
		Summary:  "Chooses the faces of the game's next dice, in place of any chosen before; none takes them back. Free rolls are not affected.",
		Examples: []string{"force 6 6", "force none"},
		Run:      general((*action).force),
	}, {
		Name: "undo", Args: []*rounds.Arg{stepsArg}, CMOnly: true,
		Summary:  "Takes back the last commands that changed the game. Dice are not rewound.",
		Examples: []string{"undo 2", "undo"},
		Run:      general((*action).undo),
	}, {
		Name: "redo", Args: []*rounds.Arg{stepsArg}, CMOnly: true,
		Summary:  "Puts back what !undo took, with the dice as they fell.",
		Examples: []string{"redo 2", "redo"},
		Run:      general((*action).redo),
	}}
}

// forNobody are the commands that make no sense within //as.
var forNobody = []string{"as", "be", "undo", "redo", "game", "rule", "cm", "force", "ignore", "unignore", "macro", "scene", "fair", "load"}

func (a *action) as(c *rounds.Call) error {
	puppets := c.Sheets(puppetArg)
	body := parser.ParseLine(c.Text(innerArg), a.options.Prefixes, "").Body
	inner, ok := a.commands.find(body, a.game)
	switch {
	case !ok:
		refusal, _ := a.commands.unknown(body, a.game)
		return refusal
	case slices.Contains(forNobody, inner.command.Name):
		return rounds.Refusef("No character does that. Type !%s without !as.", inner.command.Name)
	case slices.ContainsFunc(puppets, func(r rounds.Record) bool { return c.KindOf(r).SharesName }):
		return rounds.Refusef("%s is no character. !list shows those there are.", puppets[0].Head().Name)
	}

	c.Sayf("(By %s)", c.Who())
	var refusals []error
	var leftOut []string
	reach := looksUp
	for i, puppet := range puppets {
		if i > 0 && a.budget.Spent() {
			c.Sayf("That is all that one line may do. Not done for %s.", rounds.Some(rounds.Names(puppets[i:]), "and"))
			break
		}
		a.budget.NextStep()
		c.As, a.effect = puppet, moves
		events, draws := len(c.Events()), len(a.dice.draws)
		err := a.invoke(c, inner)
		switch {
		case err == nil:
			reach = min(reach, a.effect)
		case len(c.Events()) > events || len(a.dice.draws) > draws:
			return err // It was half done, so the others cannot stand.
		default:
			refusals, leftOut = append(refusals, err), append(leftOut, puppet.Head().Name)
		}
	}
	a.effect = reach
	switch len(refusals) {
	case len(puppets):
		return refusals[0]
	case 0:
	default:
		cause, _, _ := strings.Cut(rounds.Sentence(refusals[0]), ". ")
		c.Sayf("Not done for %s (%s).", rounds.Some(leftOut, "and"), strings.TrimSuffix(cause, "."))
	}
	return nil
}

func (a *action) force(c *rounds.Call) error {
	var faces []int
	var shown []string
	if text := parser.Fold(c.Text(facesArg)); text != rounds.None && text != "off" {
		for _, word := range slices.DeleteFunc(parser.Words(text), parser.Word.IsFiller) {
			face, err := parser.Int(word.Text, 1, dice.MaxSides)
			if err != nil {
				return rounds.Refusef("%s Give faces, as in !force 6 6", rounds.Sentence(err))
			}
			faces, shown = append(faces, face), append(shown, strconv.Itoa(face))
		}
	}
	if len(faces) > maxForced {
		return rounds.Refusef("That is %d faces. Force at most %d at a time.", len(faces), maxForced)
	}
	a.effect, a.diceState().Forced = arranges, faces
	c.Emit(rounds.Event{Kind: diceForced, New: strings.Join(shown, " ")})
	if faces == nil {
		c.Sayf("%s leaves the dice to chance.", c.Who())
	} else {
		c.Sayf("%s forces the game's next dice: %s.", c.Who(), strings.Join(shown, ", "))
	}
	return nil
}
