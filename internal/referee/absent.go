package referee

import (
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/delivery"
	"rollbot/internal/lists"
	"rollbot/internal/people"
	"rollbot/internal/table"
	"rollbot/internal/transport"
	"rollbot/rounds"
)

// callAbsent follows an action that has been saved, whose game wants some who are out of the room.
func (b *batch) callAbsent(a *table.Action) {
	for _, person := range a.Absent {
		book := b.Book()
		user, reachable := a.Room.Reachable(person)
		reachable = reachable && !a.Room.Ignores(user) && !people.QuietNote(person).Read(&book)
		send := delivery.KeepCall(&book, &a.Log.Entry, person, reachable)
		if b.Save(&book); send {
			b.catchUp(b.begin(a.Room.ID.Network, roomOf(a), user), a.Table.Game)
		}
	}
}

// catchUp tells the user of a fresh action, in one private message, what they have missed and what they are asked.
func (b *batch) catchUp(a *table.Action, game *rounds.Game) {
	var err error
	a.Log.Entry.Number, err = b.Journal.Last(a.ID())
	b.Fail(err)
	a.Open(game)
	fault := a.Look(func() {
		var choices []string
		lead := "In the room, type "
		for _, q := range b.asker(a).Own() {
			if q.For.ID != 0 && contract.TraitsOf(game).SecretMoves != nil {
				lead = "Join the room, and then send me "
			}
			if q.For.ID != 0 && !q.NPC || q.Urgent {
				choices = append(choices, q.Text, lead+rounds.Some(someCommands(q), "or"))
			}
		}
		_ = b.referee.catalog.Context(a).CatchUp(choices) // One who is busy with the bot needs no word.
	})
	if fault == nil && a.Job != nil {
		b.jobs, b.Memory.Busy[a.Job.Asker] = append(b.jobs, a.Job), true
		a.KeepDecoded()
	}
}

// someCommands returns the first command for each of a question's buttons.
func someCommands(q transport.Question) []string {
	buttons := lists.Group(q.Choices, func(c rounds.Choice) string { return c.Verb + "\x00" + c.With })
	return lists.Map(buttons, func(same []rounds.Choice) string { return strings.TrimSpace(same[0].Command + " " + same[0].Blank) })
}
