package referee

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rollbot/chat"
	"rollbot/internal/budget"
	"rollbot/internal/commands"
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
	if a.Room.Speaker == 0 || a.ID() == storage.Everywhere || a.Private || a.Room.ID.Private() {
		return request, answered
	}
	look := b.again(a)
	look.Budget = budget.For(false)
	look.Budget.Finalize()
	look.Open(request.Game)
	err := look.Guarded(func() error {
		c := b.referee.catalog.Context(look, b.Site, nil)
		if meant, ok := c.AsShortcut(request); ok {
			request, answered = meant, true
		} else if request.Command == nil && !answered && b.mayLookAgain(a) {
			if prompt := choicesOnce(look, request); prompt != "" {
				word, _ := parser.CutCommand(request.Body)
				request.Refusal, answered = rounds.Refusef("%s is no move just now. %s", parser.Quote(word), prompt), true
			}
		}
		return nil
	})
	b.work += look.Budget.Work()
	if err == nil {
		look.SaveState()
	}
	return request, answered
}

// mayLookAgain bounds the work that lines which get no answer can cause.
func (b *batch) mayLookAgain(a *table.Action) bool {
	return b.Memory.Quotas == nil || b.Memory.Quotas.Count(a.Room.Speaker, people.Talk, b.now)
}

// choicesOnce returns what an awaited speaker can type, the first time that it is asked for each question.
func choicesOnce(a *table.Action, request commands.Request) string {
	chooser, ok := request.Game.Engine.(rounds.Chooser)
	if first, _ := utf8.DecodeRuneInString(request.Body); !ok || !unicode.IsLetter(first) {
		return ""
	}
	a.Table.Focus = 0
	theirs := slices.DeleteFunc(request.Game.View(a.Table).Awaited, func(who rounds.Awaited) bool { return !speakerPlays(a, who) })
	if len(theirs) == 0 {
		return ""
	}
	lastOffered, question := notes.At[string](a.ID(), "table", "offered/").Numbered(uint64(a.Room.Speaker)), chooser.Ask(a.Table, theirs[0].ID).Key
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
		typed, found = b.referee.catalog.Prefix()+word, true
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
	c := &command{Action: b.again(talk), prefixed: true, tentative: true, posed: phrasing.IsInCharacter(prose) && phrasing.IsFlavour(prose)}
	c.Log.Entry.Line, c.Log.Entry.Label, c.Flavour = parser.Shorten(typed, maxLineBytes), line.Label, prose
	if message.Action {
		c.Flavour = "*" + prose + "*"
	}
	if !b.obey(c, message.Room, request) {
		return nil
	}
	return c
}
