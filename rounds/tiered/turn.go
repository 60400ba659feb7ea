package tiered

import (
	"fmt"
	"regexp"

	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// maxProse is the most bytes of a description or a note, so that a reply fits a line.
const maxProse = 200

var (
	distanceArg    = &rounds.Arg{Name: "N", Form: rounds.Number, Units: []string{"ft", "feet", "foot", "'"}}
	descriptionArg = &rounds.Arg{Name: "TEXT [vs N]", Form: rounds.Text}
)

var turnCommands = []*rounds.Command{{
	Name: "move", Verbs: []string{"walk", "run"}, Args: []*rounds.Arg{distanceArg, byArg},
	Summary:  "Moves an avatar, at no cost, up to its move in a turn.",
	Examples: []string{"move 10", "move 5 by Wolf"},
	Ready:    fights.With(needAvatar), Run: fights.With(move),
}, {
	Name: "act", Args: []*rounds.Arg{descriptionArg},
	Summary:  "Spends an action on anything else that needs a die: d20 and your tier dice, which must beat N.",
	Examples: []string{"act climb the fence vs 15", "act listen at the door"},
	Ready:    fights.With(needAction), Run: fights.With(act),
}, {
	Name: "done", Aliases: []string{"pass", "end turn"}, Verbs: []string{"wait"},
	Summary:  "Ends your turn.",
	Examples: []string{"done"},
	Ready:    fights.NeedBegun, Run: fights.With(done),
}}

func move(c *rounds.Call, fight *arena.Fight) error {
	distance, turn := c.Number(distanceArg), &orderOf(fight).Turn
	limited := isFighting(fight, mustActor(c, fight))
	mover, err := actingAvatar(c, fight, func(a *avatar) error {
		switch left := a.moveLeft(fight); {
		case !limited || distance <= left:
			return nil
		case left == 0:
			return fight.NotNow(a.Name + " can move no further this turn.")
		default:
			return rounds.Refusef("%s can move only %d more this turn. Type !move %[2]d", a.Name, left)
		}
	})
	if err != nil {
		return err
	}
	var rest string
	if limited {
		if turn.Moved == nil {
			turn.Moved = map[rounds.ID]int{}
		}
		turn.Moved[mover.ID] += distance
		rest = fmt.Sprintf(" (%d left)", mover.moveLeft(fight))
	}
	c.Narrate(rounds.Event{Kind: moved, Actor: mover.Ref(), Amount: distance}, "%s moves %d%s.", mover, distance, rest)
	return nil
}

func (a *avatar) moveLeft(fight *arena.Fight) int {
	return max(0, a.Move-orderOf(fight).Turn.Moved[a.ID])
}

var difficulty = regexp.MustCompile(`(?i)^(.*?)(?:^|[ ,]+)(?:vs\.?|versus) *([-+]?\d\S*)( by .+)?$`)

func act(c *rounds.Call, fight *arena.Fight) error {
	description, ch := c.Text(descriptionArg), mustActor(c, fight)
	event := rounds.Event{Kind: acted, Actor: ch.Head().Ref()}
	against, contested := 0, false
	if match := difficulty.FindStringSubmatch(description); match != nil {
		var err error
		against, err = parser.Int(match[2], -rounds.MaxAmount, rounds.MaxAmount)
		if err != nil {
			return err
		}
		if match[1] == "" {
			return rounds.Refusef("Say what you do, as in !act climb the fence vs %d", against)
		}
		description, contested = match[1]+match[3], true
	}

	spendAction(fight, ch)
	check, _ := rollCheck(c.Table, ch, "act")
	event.What, event.Roll = description, new(check.roll())
	var result string
	if contested {
		event.Needed, event.Outcome = against+1, "failure"
		if check.total > against {
			event.Outcome = "success"
		}
		result = fmt.Sprintf(" against %d: %s", against, event.Result())
	}
	c.Narrate(event, "%s acts %s: %s%s.", ch.Head(), speech.Typed(parser.Shorten(description, maxProse)), event.Roll, result)
	return nil
}

func done(c *rounds.Call, fight *arena.Fight) error {
	ch, err := actorOnTurn(c, fight)
	if err != nil {
		return err
	}
	if !isFighting(fight, ch) {
		return fight.NeedPresent(ch)
	}
	c.Announce(rounds.Event{Kind: turnEnded, Actor: ch.Head().Ref()}, ".")
	endTurn(fight, ch)
	return nil
}
