package referee

import (
	"errors"
	"slices"
	"strings"

	"rollbot/chat"
	"rollbot/internal/journal"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// maxLineBytes leaves room for the longest dice, and bounds what is journaled.
const maxLineBytes = 2000

func (r *Referee) parse(message chat.Message) parser.Line {
	line := parser.ParseLine(parser.Clean(message.Text), r.options.Prefixes, message.BotNick)
	if message.Room.Key == "" && line.Body != "" {
		line.Summons = parser.ByName
	}
	return line
}

// hear is the way of a command: parse, identify, run, journal.
func (b *batch) hear(network string, message chat.Message) {
	line := b.parse(message)
	if line.Summons == parser.NotCalled {
		return
	}
	room := roomID{network, message.Room.Key}
	table, err := b.tx.FindTable(network, room.key)
	b.fail(err)

	a := b.begin(room, table, b.now)
	request, answered := b.commands.resolve(line, a.current())
	if !answered {
		return
	}
	a.user, a.botNick = message.From, message.BotNick
	if !a.isCM(known(a.book, network, a.user)) && slices.Contains(a.settings.Ignored, known(a.book, network, a.user)) {
		return
	}
	if a.user.Identity == "" {
		a.turnAway()
		return
	}
	b.commanded = append(b.commanded, Input{network, message})
	a.seat(message.Room)
	a.entry.Person, a.entry.Nick = a.speaker, a.user.Nick
	a.entry.Line, a.entry.Label = parser.Shorten(parser.Clean(message.Text), maxLineBytes), line.Label

	a.open(request.game)
	err = a.play(func() error { return a.perform(request, len(message.Text)) })
	switch {
	case a.throttled(err != nil):
	case err != nil:
		a.refuse(err)
	default:
		a.remember(a.user.Nick + "'s " + request.command.Name)
		a.conclude(a.table.Speech())
	}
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
	a.speaker = identify(book, a.room.network, a.user)
	setNick(book, a.speaker, a.user.Nick)
	a.merge(book)
}

func (a *action) isCM(person rounds.PersonID) bool {
	return a.user.Operator || slices.Contains(a.settings.CMs, person)
}

func (a *action) perform(request request, size int) error {
	if size > maxLineBytes {
		return rounds.Refusef("That line is too long to read. Keep it under %d bytes.", maxLineBytes)
	}
	call := &rounds.Call{Table: a.table, CM: a.isCM(a.speaker)}
	a.game.Heard(call)
	if err := a.invoke(call, request); err != nil {
		return err
	}
	a.entry.Override = call.Override
	if character := call.Character(); character != nil {
		a.entry.Character = character.Head().Ref()
	}
	if a.effect != looksUp {
		markPlaying(a.book, a.speaker)
	}
	return nil
}

// invoke is the one place where a command's role is checked.
func (a *action) invoke(call *rounds.Call, request request) error {
	command := request.command
	switch {
	case request.refusal != nil:
		return request.refusal
	case a.room.private() && !a.commands.private[command]:
		return rounds.Refusef("!%s belongs in a room. In private I know %s.", command.Name, a.commands.privateNames())
	case command.CMOnly:
		if err := override(call, "!"+command.Name); err != nil {
			return err
		}
	case command.Lookup:
		a.effect = looksUp
	}
	return call.Invoke(command, request.args)
}

// override marks a command as one, or refuses it if the speaker is no CM.
func override(c *rounds.Call, what string) error {
	if !c.CM {
		return rounds.Refusef("Only a CM may %s. Ask one; !cm list shows who they are.", what)
	}
	c.Override = true
	return nil
}

// refuse drops all that the action did, except that the dice it drew stay spent.
func (a *action) refuse(cause error) {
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
	a.conclude([]rounds.Speech{{Audience: rounds.ToRoom, Text: parser.Shorten(text, lineWidth)}})
}
