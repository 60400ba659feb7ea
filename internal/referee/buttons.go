package referee

import (
	"slices"

	"rollbot/internal/people"
	"rollbot/internal/questions"
	"rollbot/internal/table"
	"rollbot/internal/transport"
	"rollbot/parser"
	"rollbot/rounds"
)

// ErrStale refuses a button whose question no longer stands, or is someone else's.
var ErrStale = rounds.Refusef("That was already answered, or is not yours to answer. Nothing was done.")

// lookApart runs look on a game in an action of its own, so that the speaker's starts clean. A fault
// is not reported: a key can name a sheet that is gone, and real damage is met by the next command.
func (b *batch) lookApart(a *table.Action, game *rounds.Game, look func(*table.Action)) {
	if game == nil || a.Room.Speaker == 0 || a.Room.ID.Private() {
		return
	}
	apart := b.again(a)
	apart.Open(game)
	if apart.Look(func() { look(apart) }) == nil {
		apart.SaveState() // It puts the decoded records back.
	}
}

func (b *batch) asker(a *table.Action) questions.Asker {
	return questions.Asker{Action: a, Catalog: b.referee.catalog}
}

// question returns the question of a key, if the speaker may answer it now.
func (b *batch) question(a *table.Action, key string) (q transport.Question, stands bool) {
	game := questions.GameOf(key, a.Settings.Games())
	b.lookApart(a, game, func(apart *table.Action) { q, stands = b.asker(apart).Find(key) })
	return q, stands
}

// pressedLine returns the command that a press stands for. If there is none, it tells the presser alone.
func (b *batch) pressedLine(a *table.Action, press transport.Press, blank string) (string, bool) {
	q, _ := b.question(a, press.Key)
	isPressed := func(c rounds.Choice) bool { return transport.ChoiceID(c) == press.Choice }
	if i := slices.IndexFunc(q.Choices, isPressed); i >= 0 {
		if q.Choices[i].Blank == "" {
			blank = ""
		}
		return parser.Clean(q.Choices[i].Command + " " + blank), true
	}
	switch {
	case !b.count(a.Room.Speaker, people.Lookup):
		b.warnOfThrottle(a)
	case press == transport.Press{}:
		b.showOwnQuestions(a)
	default:
		b.tell(a, true, ErrStale.Error())
	}
	return "", false
}

func (b *batch) showOwnQuestions(a *table.Action) {
	if a.Room.Online() && a.Room.User.Identity != "" {
		a.Register(a.Log.RoomName()) // A newcomer's offers need a person and a table to belong to.
	}
	var own []transport.Question
	b.lookApart(a, a.Settings.Current(), func(apart *table.Action) { own = b.asker(apart).Own() })
	if own == nil {
		b.tell(a, false, "You have nothing to choose just now.")
		return
	}
	replies := b.post(a, a.Settings.Current()).To(rounds.ToSpeaker, "These are your choices.")
	if replies[0].Private {
		replies[0].Questions = own
	}
	b.send(a, false, replies)
}

// addQuestions gives the first of some replies those that stand, if it is the room's. In a thread they are of its own fight.
func (b *batch) addQuestions(a *table.Action, replies []transport.Reply) {
	if !a.Room.Capabilities.Buttons || len(replies) == 0 || replies[0].Private {
		return
	}
	reply := &replies[0]
	a.Table.Focus = fightIn(a, reply.Thread)
	_ = a.Look(func() { reply.Questions = b.asker(a).ForRoom(reply.Called) }) // The reply stands without them.
}
