package referee

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"rollbot/chat"
	"rollbot/internal/commands"
	"rollbot/internal/contract"
	"rollbot/internal/notes"
	"rollbot/internal/people"
	"rollbot/internal/phrasing"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// again begins another action for the same line, so that the first stays clean.
func (b *batch) again(a *table.Action) *table.Action {
	other := b.Begin(a.Room.ID, b.now)
	other.Room.Speaker, other.Room.User, other.Room.BotNick = a.Room.Speaker, a.Room.User, a.Room.BotNick
	return other
}

// reword asks the game what a word of the speaker's means. If it means nothing
// and a fight awaits them, they are told their choices. It only looks, since the line may be another bot's.
func (b *batch) reword(a *table.Action, request commands.Request, answered bool) (commands.Request, bool) {
	if a.ID() == storage.Everywhere || a.Private && contract.TraitsOf(request.Game).SecretMoves == nil {
		return request, answered
	}
	b.lookApart(a, request.Game, func(apart *table.Action) {
		if meant, ok := b.referee.catalog.Context(apart).AsShortcut(request); ok {
			request, answered = meant, true
			return
		}
		// The count bounds the work that lines which get no answer can cause.
		if request.Command != nil || answered || !b.count(a.Room.Speaker, people.Talk) {
			return
		}
		if prompt := choicesOnce(apart, request); prompt != "" {
			word, _ := parser.CutCommand(request.Body)
			request.Refusal, answered = rounds.Refusef("%s is no move just now. %s", parser.Quote(word), prompt), true
		}
	})
	return request, answered
}

// choicesOnce returns what an awaited speaker can type, the first time that it is asked for each question.
func choicesOnce(a *table.Action, request commands.Request) string {
	if first, _ := utf8.DecodeRuneInString(request.Body); !unicode.IsLetter(first) {
		return ""
	}
	a.Table.Focus = 0
	theirs := awaitedOfSpeaker(a)
	if theirs == nil {
		return ""
	}
	lastOffered := notes.At[string](a.ID(), "table", "offered/").Numbered(uint64(a.Room.Speaker))
	question := contract.Of(request.Game).Ask(a.Table, theirs[0].ID).Key
	if lastOffered.Read(&a.Book) == question {
		return ""
	}
	lastOffered.Write(&a.Book, question)
	return rounds.View{Awaited: theirs}.SpokenPrompt()
}

// obeyAfterProse makes the move at the end of a line of talk, if the speaker may
// make it now. Otherwise it says nothing, and returns nil.
func (b *batch) obeyAfterProse(talk *table.Action, message chat.Message, text string) *command {
	prose, typed, found := phrasing.AfterProse(text, b.referee.options.Prefixes)
	// A page has one box for talk and commands, and a newcomer there may know of no prefix.
	word, _ := phrasing.CutLeadIn(text)
	isBareWord := !found && people.AtSeat(message.From) && !message.Action && !strings.Contains(word, " ")
	if isBareWord {
		typed, found = b.referee.catalog.Prefix+word, true
	}
	if !found || message.From.Identity == "" || talk.Room.ID.Private() || talk.Private || b.referee.hasPrefix(text) {
		return nil
	}
	line := parser.ParseLine(typed, b.referee.options.Prefixes, "")
	request, _ := b.referee.catalog.Resolve(line, talk.Settings.Current(), talk.Settings.Games())
	if request.MayBeShortcut() && !isBareWord {
		request, _ = b.reword(talk, request, true)
	}
	if request.Command == nil || line.Summons != parser.ByPrefix || isBareWord && !request.NeedsNoMoreWords() {
		return nil
	}
	afterAction := phrasing.IsInCharacter(prose) && phrasing.IsFlavour(prose)
	c := &command{Action: b.again(talk), prefixed: true, tentative: true, afterAction: afterAction}
	c.Log.Entry.Line, c.Log.Entry.Label, c.Flavour = parser.Shorten(typed, maxLineBytes), line.Label, prose
	if message.Action {
		c.Flavour = "*" + prose + "*"
	}
	if !b.obey(c, message.Room, request) {
		return nil
	}
	return c
}
