package live

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/storage"
)

// mostAsked bounds the questions on one page. A CM's other NPCs come up as these are answered.
const mostAsked = 3

// Question is a game's question, with its commands spelled as the viewer must give them.
type Question struct {
	rounds.Question
	// For is the fighter whose answer the game waits for. It is zero for an offer.
	For rounds.Ref
	// NPC is set if a CM answers for a sheet that has no player.
	NPC bool
}

// Stands reports whether a key is that of a question which the speaker may answer now.
func (l Viewer) Stands(key string) (bool, error) {
	var questions []Question
	err := l.eachGame(func([]int) {
		questions = slices.Concat(questions, l.questions(math.MaxInt), l.history())
	})
	return slices.ContainsFunc(questions, func(q Question) bool { return q.Key == key }), err
}

// questions returns what the speaker is asked in the open game, and then what they are offered.
func (l Viewer) questions(most int) (questions []Question) {
	t := l.Table
	awaited := slices.DeleteFunc(t.Game.View(t).Awaited, func(who rounds.Awaited) bool {
		player := t.Root(t.Sheet(who.ID)).Player
		return player != l.Room.Speaker && (player != 0 || !l.isCM())
	})
	slices.SortStableFunc(awaited, func(a, b rounds.Awaited) int { return cmp.Compare(b.Player, a.Player) })
	chooser, chooses := t.Game.Engine.(rounds.Chooser)
	for _, who := range awaited[:min(most, len(awaited))] {
		asked := l.fromOptions(who)
		if chooses {
			asked = chooser.Ask(t, who.ID)
		}
		questions = append(questions, l.question(asked, who, actingFor(who)))
	}
	if chooses && t.Game == l.Settings.Current() {
		for _, offer := range chooser.Offers(&rounds.Call{Table: t, CM: l.isCM()}, l.others()) {
			questions = append(questions, l.question(offer, rounds.Awaited{}, ""))
		}
		t.Focus = 0
	}
	return slices.DeleteFunc(questions, func(q Question) bool { return len(q.Choices) == 0 })
}

func (l Viewer) question(asked rounds.Question, who rounds.Awaited, as string) Question {
	asked.Key = fmt.Sprintf("%s/%d/%s", l.Table.Game.Name, who.ID, asked.Key)
	asked.Text, asked.Choices = speech.Text(asked.Text).Plain(), slices.Clone(asked.Choices)
	for i, choice := range asked.Choices {
		asked.Choices[i].Command = l.spell(speech.Command(as + choice.Command))
	}
	return Question{Question: asked, For: who.Ref, NPC: as != ""}
}

// fromOptions makes a question of the prompt, for a game that is no Chooser. What
// follows a command's first word is left to be typed. Any move makes it stale.
func (l Viewer) fromOptions(who rounds.Awaited) rounds.Question {
	last, _ := l.Log.History().Peek()
	asked := rounds.Question{Key: strconv.FormatUint(last.Entry, 10)}
	for _, option := range who.Options {
		verb, rest, _ := strings.Cut(option.Command, " ")
		asked.Choices = append(asked.Choices, rounds.Choice{Command: verb, Verb: verb, Hint: option.Hint, Blank: rest})
	}
	return asked
}

// others returns the nicks of the other people at the table, those with a seat first.
func (l Viewer) others() (nicks []string) {
	const most = 30
	for _, user := range slices.Concat(l.Room.Seated(), l.Room.Everyone()) {
		if len(nicks) < most && user.Identity != "" && !slices.Contains(nicks, user.Nick) && l.Room.Known(user) != l.Room.Speaker && !l.Room.Ignores(user) {
			nicks = append(nicks, user.Nick)
		}
	}
	return nicks
}

// history offers a CM the open game's next undo and redo, each named by its step.
func (l Viewer) history() (questions []Question) {
	if !l.isCM() || l.Table.Game != l.Settings.Current() {
		return nil
	}
	undo, redo := l.Log.History().Peek()
	offer := func(step storage.Step, command, verb string) {
		if step.Entry != 0 {
			questions = append(questions, l.question(rounds.Question{
				Key: fmt.Sprint(command, step.Entry), Choices: []rounds.Choice{{Command: command, Verb: verb, Hint: step.Label}},
			}, rounds.Awaited{}, ""))
		}
	}
	offer(undo, "undo", "Undo")
	offer(redo, "redo", "Redo")
	return questions
}
