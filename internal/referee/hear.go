package referee

import (
	"errors"
	"slices"
	"strings"

	"rollbot/chat"
	"rollbot/internal/budget"
	"rollbot/internal/journal"
	"rollbot/internal/people"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// maxLineBytes leaves room for the longest dice, and bounds what is journaled.
const maxLineBytes = 2000

func (r *Referee) parse(message chat.Message) parser.Line {
	if message.Action {
		return parser.Line{}
	}
	line := parser.ParseLine(parser.Clean(message.Text), r.options.Prefixes, message.BotNick)
	if message.Room.Key == "" && line.Body != "" {
		line.Summons = parser.ByName
	}
	return line
}

// at starts an action for a user in a room, which may have no table yet.
func (b *batch) at(network string, room chat.Room, user chat.User) *action {
	table, err := b.tx.FindTable(network, room.Key)
	b.fail(err)
	a := b.begin(roomID{network, room.Key}, table, b.now)
	a.user, a.known = user, known(a.book, network, user)
	return a
}

// hear sorts a message into a command, talk with dice in it, or just talk.
func (b *batch) hear(network string, message chat.Message) {
	a := b.at(network, message.Room, message.From)
	if a.ignores(a.user) {
		return
	}
	a.botNick = message.BotNick
	a.deliverNotices()

	text, line := parser.Clean(message.Text), b.parse(message)
	request, answered := request{game: a.current()}, false
	if line.Summons != parser.NotCalled {
		request, answered = b.commands.resolve(line, a.current())
	}
	inline := a.inlineDice(text, request)
	switch {
	case inline != "":
		a.recordTalk(text, message.Action)
		request.command, request.args, request.refusal = inlineCommand, inline, nil
		text, line.Label = inline, ""
	case !answered:
		a.recordTalk(text, message.Action)
		return
	}
	if a.user.Identity == "" {
		a.turnAway()
		return
	}
	b.commanded = append(b.commanded, Input{Network: network, Event: message})
	a.fromAnyone = inline != "" || !b.startsWithPrefix(text)
	a.entry.Line, a.entry.Label = parser.Shorten(text, maxLineBytes), line.Label
	a.obey(message.Room, request)
}

func (r *Referee) startsWithPrefix(text string) bool {
	return slices.ContainsFunc(r.options.Prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// obey is the way of a command: identify, admit, run, journal.
func (a *action) obey(room chat.Room, request request) {
	a.seat(room)
	a.allot(a.isCM(a.user))
	a.open(request.game)
	if !a.admit(request) {
		return
	}
	err := a.play(func() error { return a.perform(request) })
	if err == nil {
		err = a.guarded(func() error {
			a.remember(a.deed)
			return nil
		})
	}
	if err != nil {
		a.noteRefusedNPC()
		if answered, addition := a.answersRefusal(); answered {
			a.refuse(err, addition)
		}
		return
	}
	if a.effect == looksUp {
		a.countLookup()
	}
	a.patience.Understood(people.Speaker{Network: a.room.network, Nick: a.user.Nick})
	a.conclude(a.table.Speech())
}

// allot gives the action a budget, which also counts toward its batch.
func (a *action) allot(cm bool) {
	a.budget = budget.For(cm)
	a.budgets = append(a.budgets, a.budget)
}

// seat makes sure that the table and the speaker exist. That much lasts even
// if the command is refused, since the journal names both.
func (a *action) seat(room chat.Room) {
	book := a.notebook()
	if a.tableID == storage.Everywhere {
		var err error
		a.tableID, err = a.tx.AddTable(a.room.network, room.Key)
		a.fail(err)
		a.entry.Table = a.tableID
		journal.IndexOf(book.draft, a.tableID).SetRoom(room.Name)
	}
	if a.speaker = a.known; a.known == 0 {
		a.speaker = identify(book, a.room.network, a.user)
	}
	setNick(book, a.speaker, a.user.Nick)
	a.book.fail("person", book.damage())
	a.merge(book)
	a.entry.Person, a.entry.Nick = a.speaker, a.user.Nick
}

func (a *action) perform(request request) error {
	if len(request.args)+len(a.entry.Label) > maxLineBytes {
		return rounds.Refusef("That line is too long to read. Keep it under %d bytes.", maxLineBytes)
	}
	call := &rounds.Call{Table: a.table, CM: a.isCM(a.user)}
	a.game.Heard(call)
	if err := a.invoke(call, request); err != nil {
		return err
	}
	a.entry.Override = call.Override && (a.effect != looksUp || call.As != nil)
	if character := call.Character(); character != nil {
		a.entry.Character = character.Head().Ref()
	}
	if a.effect != looksUp {
		markPlaying(a.book, a.speaker)
		refusedNPCNote(a.tableID, a.speaker).erase(a.book)
	}
	return nil
}

// invoke is the one place where a command's role is checked.
func (a *action) invoke(call *rounds.Call, request request) error {
	command := request.command
	switch {
	case request.refusal != nil:
		return request.refusal
	case a.room.private() && !a.commands.private[command] && command != inlineCommand:
		return rounds.Refusef("!%s belongs in a room. In private I know %s.", command.Name, a.commands.privateNames())
	case command.CMOnly:
		if err := override(call, "!"+command.Name); err != nil {
			return err
		}
	}
	if command.Lookup {
		a.effect = looksUp
	}
	a.paced = command.Paced
	if a.deed = a.user.Nick + "'s " + command.Name; call.As != nil {
		a.deed += " for " + call.As.Head().Name
	}
	return call.Invoke(command, request.args)
}

// override marks a command as one, or refuses it if the speaker is no CM.
func override(c *rounds.Call, what string) error {
	if !c.CM {
		return rounds.Refusef("Only a CM may %s. %s", what, c.Host.(*action).findCM())
	}
	c.Override = true
	return nil
}

// refuse drops all that the action did, except that the dice it drew stay spent.
func (a *action) refuse(cause error, addition string) {
	text := rounds.Sentence(cause)
	if errors.Is(cause, errFault) {
		a.options.Log.Error("command failed", "network", a.room.network, "room", a.room.key, "entry", a.entry.Number, "error", cause)
		text = "Something went wrong on my side, and nothing was changed. Tell whoever runs the bot; its log has the cause."
	}
	if !strings.HasPrefix(text, a.user.Nick+" ") {
		text = a.user.Nick + ": " + text
	}
	a.book = a.notebook()
	a.settings = settingsNote(a.tableID).read(a.book)
	a.dice.void()
	a.entry.Refused, a.entry.Override, a.entry.Events = true, false, nil
	a.entry.Struck, a.entry.Restored = nil, nil
	a.conclude([]rounds.Speech{{Audience: rounds.ToRoom, Text: parser.Shorten(text, lineWidth-len(addition)) + addition}})
}
