package commands

import (
	"rollbot/internal/contract"
	"rollbot/internal/notes"
	"rollbot/internal/phrasing"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
	"strings"
)

// Where no CM is, the two players of a duel may pause it, call it off, or take a step back, if both ask.

// agreed words what each of a game's commands asks for.
var agreed = map[string]string{"pause": "pause the clocks", "resume": "start the clocks", "truce": "end the fight with no result"}

// consent is what a table remembers of that for one person.
type consent struct {
	// Asked is the command that they have asked for, in some Fight, while Step was the last for undo.
	Asked string `json:"asked,omitempty"`
	Fight int    `json:"fight,omitempty"`
	Step  uint64 `json:"step,omitempty"`
}

func consentNote(c *Context, person rounds.PersonID) notes.Note[consent] {
	return notes.At[consent](c.Log.Entry.Table, "table", "consent/").Numbered(uint64(person))
}

// pausedByPlayers is set while a fight's pause is no CM's.
func pausedByPlayers(c *Context, fight int) notes.Note[bool] {
	return notes.At[bool](c.Log.Entry.Table, "table", "paused/").Numbered(uint64(fight)) //nolint:gosec // It is not negative.
}

// isPausedByPlayers reports whether the speaker's duel stands paused, by its two players.
func isPausedByPlayers(c *Context) bool {
	resume := c.catalog.spelled(c.Game, "resume")
	return pausedByPlayers(c, c.engine().Duel(c.Call).Fight).Read(c.Notes) && resume.syntax.Ready != nil && resume.syntax.Ready(c.Call) == nil
}

// cmOrDuellist is the right to ask. Whether the other agrees is settled later, once the fight is known.
func cmOrDuellist(c *Context, command *Command) error {
	if !c.CM {
		duel := c.engine().Duel(c.Call)
		mayResume := command.Name == "resume" && pausedByPlayers(c, duel.Fight).Read(c.Notes)
		if mayResume || duel.Fight != 0 && command.Name != "resume" && c.Room.CMNicks() == nil {
			return nil
		}
	}
	return onlyCM(c, command)
}

// ownDuel puts the command on the speaker's duel, or refuses if it names another fight.
func ownDuel(c *Context) (contract.Duel, error) {
	duel := c.engine().Duel(c.Call)
	if duel.Fight == 0 || c.Focus != 0 && c.Focus != duel.Fight {
		return duel, rounds.Refusef("That is no duel of yours, so only a CM may. %s", c.Room.WhomToAsk())
	}
	c.Focus = duel.Fight
	return duel, nil
}

// bothAsk reports whether the other player has asked the same since the duel's last step. If not, it asks them.
func bothAsk(c *Context, duel contract.Duel, command, what string) bool {
	other := duel.Other(c.Speaker)
	wish := consent{command, duel.Fight, c.NextUndo(duel.Fight).Entry}
	if consentNote(c, other).Read(c.Notes) == wish {
		consentNote(c, other).Erase(c.Notes)
		consentNote(c, c.Speaker).Erase(c.Notes)
		return true
	}
	consentNote(c, c.Speaker).Write(c.Notes, wish)
	call := speech.Call(speech.Person(other, c.Nick(other)))
	c.Sayf("%s asks to %s. %s", speech.Name(c.Who()), what, speech.Alert(call+": "+speech.Command(command)+" to agree, or play on"))
	return false
}

// awaitedConsent returns the command to which the speaker has been asked to agree, or nothing.
func awaitedConsent(c *Context) string {
	duel := c.engine().Duel(c.Call)
	if duel.Fight == 0 {
		return ""
	}
	wish := consentNote(c, duel.Other(c.Speaker)).Read(c.Notes)
	if wish.Fight != duel.Fight || wish.Step != c.NextUndo(duel.Fight).Entry {
		return ""
	}
	return wish.Asked
}

// agreedBy returns the other player's request, if a line says yes to one. usualYes is what a yes would else stand for.
func agreedBy(c *Context, line, usualYes string) (command string, err error) {
	word, _ := parser.CutCommand(line)
	if !phrasing.IsYes(word) && !phrasing.IsNo(word) {
		return "", nil
	}
	switch command = awaitedConsent(c); {
	case command == "":
	case phrasing.IsNo(word):
		err = rounds.Refusef("Then play on, and it lapses. %s", c.Game.View(c.Table).SpokenPrompt())
	case usualYes != "" && !strings.HasPrefix(word, "agree"):
		// Or whoever is losing could ask for a truce just as the other says yes to a dodge.
		err = rounds.Refusef("Do you mean %s, or %s? Type that.", speech.Command(command), speech.Command(usualYes))
	}
	return command, err
}

// withConsent guards one of the agreed commands.
func withConsent(command *rounds.Command) func(*Context) error {
	return func(c *Context) error {
		if !c.CM {
			duel, err := ownDuel(c)
			switch {
			case err != nil:
				return err
			case command.Name == "resume" && !pausedByPlayers(c, duel.Fight).Read(c.Notes):
				return onlyCM(c, ofGame(command))
			case command.Name != "resume" && !bothAsk(c, duel, command.Name, agreed[command.Name]):
				return nil
			}
		}
		if err := command.Run(c.Call); err != nil {
			return err
		}
		// The mark outlasts a resume, since that can be undone.
		for _, e := range c.SpokenEvents() {
			if note := pausedByPlayers(c, e.Fight); e.Kind == rounds.FightPaused && note.Read(c.Notes) == c.CM {
				note.Write(c.Notes, !c.CM)
			}
		}
		return nil
	}
}

// undoByConsent is //undo for a player.
func undoByConsent(c *Context) error {
	duel, err := ownDuel(c)
	if err != nil {
		return err
	}
	step := c.NextUndo(duel.Fight)
	switch {
	case c.Number(stepsArg) > 1:
		return rounds.Refusef("The two of you undo one step at a time. Type just !undo")
	case step.Entry == 0:
		_, err = liftSteps(c, c.Log.TrialHistory()) // It says why.
		return err
	case c.Log.Past(step.Entry).Override:
		return rounds.Refusef("The last step, %s, was a CM's, so only a CM may undo it.", step.Label)
	}
	what := "undo " + step.Label
	if c.traits().HasTurns {
		what += ", after which the fight is not ranked"
	}
	if !bothAsk(c, duel, "undo", what) {
		return nil
	}
	return undoSteps(c, func() { c.engine().Unrank(c.Table, duel.Fight) })
}
