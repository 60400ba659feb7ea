package referee

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rollbot/chat"
	"rollbot/internal/budget"
	"rollbot/internal/commands"
	"rollbot/internal/contract"
	"rollbot/internal/journal"
	"rollbot/internal/people"
	"rollbot/internal/phrasing"
	"rollbot/internal/table"
	"rollbot/internal/transport"
	"rollbot/parser"
	"rollbot/rounds"
)

// maxLineBytes leaves room for the longest dice, and bounds what is journaled.
const maxLineBytes = 2000

func (b *batch) hear(in Input, message chat.Message, press *transport.Press) {
	a := b.begin(in.Network, message.Room, message.From)
	if a.Room.Ignores(message.From) {
		b.explainSilence(a, "a CM has had them ignored")
		return
	}
	a.Room.BotNick = message.BotNick
	b.deliverNotices(a)
	message.Text = parser.Clean(message.Text)
	if press != nil {
		var stands bool
		if message.Text, stands = b.pressedLine(a, *press, message.Text); !stands {
			return
		}
	}
	if obeyed, _ := b.dispatch(a, message); obeyed {
		b.commanded = append(b.commanded, in)
	}
}

// dispatch takes a cleaned message for a command, talk with dice in it, or just talk.
func (b *batch) dispatch(a *table.Action, message chat.Message) (isCommand bool, answer Answer) {
	text, seated := people.WithoutTokens(message.Text), people.AtSeat(message.From)
	text = phrasing.Unstressed(text, b.referee.options.Prefixes)
	line := b.referee.parse(message, text)
	request, answered := commands.Request{Game: a.Settings.Current()}, false
	if line.Summons != parser.NotCalled {
		request, answered = b.referee.catalog.Resolve(line, request.Game, a.Settings.Games())
	}
	if reached, asked, ok := b.reachTable(a, line); ok {
		a, request, message.Room = reached, asked, roomOf(reached)
	} else if a.Room.ID.Private() && request.Command == nil {
		// With no table there is no game either, and its command asks for one.
		if found, ok := b.referee.catalog.OfAnyGame(line.Body, a.Settings.Games()); ok {
			request.Command, request.Refusal = found.Command, nil
		}
	}
	if line.Summons >= parser.ByPrefix && request.MayBeShortcut() {
		request, answered = b.reword(a, request, answered)
	}
	prefixed := b.referee.hasPrefix(text)
	if request.Command == nil {
		inline, hasDice := commands.Inline(text, request.Game, &a.Settings, &a.Macros)
		if !hasDice && !answered {
			if c := b.obeyAfterProse(a, message, text); c != nil {
				return true, c.answer
			}
		}
		if hasDice || !answered {
			talk := journal.Talk{Text: text, Action: message.Action, Prefixed: !hasDice && b.referee.looksLikeCommand(text)}
			if err := b.hearTalk(a, talk); err != nil {
				return false, Answer{Err: err}
			}
		}
		if hasDice {
			request, answered, prefixed, text, line.Label = inline, true, false, inline.Args, ""
		}
	}
	switch {
	case !answered && line.Summons == parser.NotCalled:
		b.explainSilence(a, "it starts with no prefix, and so is talk")
		return false, Answer{}
	case !answered:
		b.explainSilence(a, "it is no command of this table's game, and may be another bot's")
		return false, Answer{}
	case message.From.Identity == "":
		b.explainSilence(a, "the network does not vouch for them")
		b.turnAway(a)
		return false, Answer{}
	}
	a.Log.Entry.Line, a.Log.Entry.Label = parser.Shorten(b.withNames(a, text), maxLineBytes), line.Label
	a.Log.Entry.Tapped, a.Room.Unseen = b.tapped || b.cause.Press != nil, b.cause.Unseen
	c := &command{Action: a, prefixed: prefixed || seated || b.cause.Unseen}
	c.mayBeForAnotherBot = line.Summons == parser.ByPrefix && request.MayBeForAnotherBot()
	c.sharesPrefix = line.Summons == parser.ByPrefix && !strings.HasPrefix(text, "//")
	b.obey(c, message.Room, request)
	return true, c.answer
}

// reachTable takes a private message to its sender's table, with the rights that
// they have there. It reports false for one that needs no table, or has none.
func (b *batch) reachTable(private *table.Action, line parser.Line) (*table.Action, commands.Request, bool) {
	if !private.Room.ID.Private() || line.Summons == parser.NotCalled {
		return nil, commands.Request{}, false
	}
	room, found := private.Room.PrivateTable()
	if !found {
		return nil, commands.Request{}, false
	}
	a := b.begin(private.Room.ID.Network, room, private.Room.User)
	member, _ := a.Room.InRoster(a.Room.Handle(a.Room.User))
	a.Room.User.Operator = a.Room.User.Operator || member.Operator
	a.Room.BotNick, a.Private = private.Room.BotNick, true
	request, _ := b.referee.catalog.Resolve(line, a.Settings.Current(), a.Settings.Games())
	return a, request, (request.Command == nil || request.Command.Scope != commands.NoTable) && !a.Room.Ignores(a.Room.User)
}

// command is an action that someone asked for.
type command struct {
	*table.Action
	context *commands.Context
	plan    commands.Plan
	// prefixed is not set for a line that another bot's answer could be.
	prefixed bool
	// exempt is set for dice that the network has rolled already, and nobody can hold back.
	exempt bool
	// tentative is set for what is only talk, unless it works as a move.
	tentative bool
	// afterAction is set if only a marked action came before it, so that a fighter who is up is told why it does not work.
	afterAction bool
	// mayBeForAnotherBot is set for what may be another bot's. It is refused only if it names someone, and is a player's.
	mayBeForAnotherBot bool
	// sharesPrefix is set if other bots may listen to its prefix.
	sharesPrefix bool
	// answer is for a page that waits to hear whether it was done.
	answer Answer
}

// obey is the way of a command, stage by stage. It reports false if it let one pass.
func (b *batch) obey(c *command, room chat.Room, request commands.Request) bool {
	b.identify(c, room, request.Game)
	if !b.admit(c, request) {
		b.explainSilence(c.Action, "they are over their rate, or it is no move")
		c.answer.Err = errThrottled
		return false
	}
	err := c.Play(c.run)
	if err == nil {
		err = c.Remember(c.context.UndoLabel)
	}
	b.Work += c.Budget.Work()
	switch {
	case err == nil:
		b.accept(c)
	case c.tentative && len(c.Dice.Draws) == 0 && (!c.afterAction || !isAwaited(c.Action)):
		return false
	case c.sharesPrefix && errors.As(err, new(contract.Idle)),
		c.mayBeForAnotherBot && !errors.Is(err, journal.ErrFault) && (c.plan.Command.Args == nil || !b.isPlayer(c)):
		b.count(c.Room.Speaker, people.Lookup)
		b.explainSilence(c.Action, "it does not read as a command of mine, and may be another bot's")
		return false
	default:
		b.refuse(c, err)
	}
	return true
}

// identify settles who speaks, with what rights and what budget, and opens the game.
func (b *batch) identify(c *command, room chat.Room, game *rounds.Game) {
	c.Register(room.Name)
	c.Budget = budget.For(c.Room.IsCM(c.Room.User))
	c.Open(game)
	c.context = b.referee.catalog.Context(c.Action)
	c.context.AfterProse = c.tentative
	if b.cause.Press == nil { // A button's command names its own fight.
		c.context.ThreadFight = fightIn(c.Action, b.cause.Thread)
	}
}

// run authorizes the command, and has its handler change the game.
func (c *command) run() error {
	entry, call := &c.Log.Entry, c.context.Call
	if len(c.plan.Args)+len(entry.Label) > maxLineBytes {
		return rounds.Refusef("That line is too long to read. Keep it under %d bytes.", maxLineBytes)
	}
	call.Game.Heard(call)
	if err := c.plan.Execute(c.context); err != nil {
		return err
	}
	if c.context.Flavour != "" {
		c.Flavour = strings.TrimSpace(c.Flavour + " " + c.context.Flavour)
	}
	c.noteSecondCharacter()
	c.Reach = c.context.Reach
	entry.Override = call.Override && (c.Reach != table.Lookup || call.As != nil)
	if character := call.Character(); character != nil {
		entry.Character = character.Head().Ref()
	}
	// The room did not see the question, so it is spared the answer.
	if people.AtSeat(c.Room.User) && c.Reach == table.Lookup && c.Dice.Draws == nil && c.Table.SpokenEvents() == nil {
		c.context.Private = true
	}
	if c.context.KeepSecrets() {
		c.Private, entry.Character = true, rounds.Ref{}
	}
	return nil
}

func (b *batch) hearHostRoll(network string, event chat.Rolled) {
	a := b.begin(network, event.Room, event.From)
	if a.Room.Ignores(event.From) || event.From.Identity == "" || len(event.Faces) == 0 {
		return
	}
	a.Log.Entry.Line = "//roll " + rounds.Pool(len(event.Faces), event.Sides).String()
	b.obey(&command{Action: a, prefixed: true, exempt: true}, event.Room, commands.HostRoll(a.Settings.Current(), event))
}

// parse takes a message's cleaned text apart. In private, no prefix is needed.
func (r *Referee) parse(message chat.Message, text string) parser.Line {
	if message.Action {
		return parser.Line{}
	}
	line := parser.ParseLine(text, r.options.Prefixes, message.BotNick)
	if strings.HasPrefix(text, "//") && line.Summons == parser.ByPrefix && (phrasing.IsGreeting(line.Body) || phrasing.IsParting(line.Body)) {
		line.Summons = parser.ByName // No other bot takes that prefix.
	}
	if line.Summons == parser.NotCalled && message.BotNick != "" && strings.Contains(strings.ToLower(text), strings.ToLower(message.BotNick)) {
		if word := phrasing.Salutation(text, message.BotNick); word != "" {
			return parser.Line{Summons: parser.ByName, Body: word}
		}
	}
	// No other bot listens in private, or at a seat.
	if message.Room.Key == "" && line.Body != "" || people.AtSeat(message.From) && line.Summons == parser.ByPrefix {
		line.Summons = parser.ByName
	}
	return line
}

func (r *Referee) hasPrefix(text string) bool {
	return slices.ContainsFunc(r.options.Prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// looksLikeCommand reports whether a letter follows a prefix. With "." for one, "...and so" does not.
func (r *Referee) looksLikeCommand(text string) bool {
	return slices.ContainsFunc(r.options.Prefixes, func(prefix string) bool {
		rest, ok := strings.CutPrefix(text, prefix)
		first, _ := utf8.DecodeRuneInString(rest)
		return ok && unicode.IsLetter(first)
	})
}
