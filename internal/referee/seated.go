package referee

import (
	"slices"
	"strings"

	"rollbot/chat"
	"rollbot/internal/commands"
	"rollbot/internal/lists"
	"rollbot/internal/notes"
	"rollbot/internal/people"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

const (
	// MaxTalkBytes is the longest line of talk from a browser: three lines in a chat room.
	MaxTalkBytes = 1000
	// maxOnceBytes and remembered bound what is kept to know a request that comes again.
	maxOnceBytes = 40
	remembered   = 16
)

// From is where a request comes from.
type From struct {
	Table storage.TableID
	Seat  people.Token
	// Once is the same each time that one request is sent, so that a retry does not act twice.
	Once string
}

func onceNote(a *table.Action) notes.Note[[]string] {
	return notes.At[[]string](a.ID(), "table", "once/").Numbered(uint64(a.Room.Speaker))
}

// act runs do for the holder of the seat, unless this request has been done already.
func (f From) act(b *batch, do func(*table.Action) Answer) Answer {
	a, ok := b.BeginAt(f.Table, b.now)
	if !ok {
		return Answer{Err: table.ErrNoSeat}
	}
	switch _, err := a.SpeakFrom(f.Seat); {
	case err != nil:
		return Answer{Err: err}
	case f.Once == "" || len(f.Once) > maxOnceBytes:
		return Answer{Err: rounds.Refusef("The page sent no number with that request. Reload it, and try again.")}
	case slices.Contains(onceNote(a).Read(&a.Book), f.Once):
		return Answer{Report: []string{"That was done already."}}
	}
	b.deliverNotices(a)
	answer := do(a)
	if answer.Err == nil {
		book := b.Book()
		onceNote(a).Update(&book, func(done *[]string) {
			*done = append((*done)[max(0, len(*done)+1-remembered):], f.Once)
		})
		b.Save(&book)
	}
	return answer
}

// Say is a line from a seat: talk, a command, or that of a button.
type Say struct {
	From
	Text string
	// Question is the key of the one that a button answers.
	Question string
	// Tapped is set if the line is a button's or a control's, and Private if it is to count as a private message.
	Tapped, Private bool
}

func (v Say) run(b *batch) Answer {
	return v.act(b, func(a *table.Action) Answer {
		if _, stands := b.question(a, v.Question); v.Question != "" && !stands {
			if !b.count(a.Room.Speaker, people.Lookup) {
				return Answer{Err: errThrottled}
			}
			return Answer{Err: ErrStale}
		}
		b.tapped, a.Private = v.Tapped || v.Question != "", v.Private
		message := chat.Message{Room: roomOf(a), From: a.Room.User, Text: parser.Clean(v.Text)}
		if verb, rest, _ := strings.Cut(message.Text, " "); strings.EqualFold(verb, "/me") {
			message.Text, message.Action = rest, true
		}
		_, answer := b.dispatch(a, message)
		return answer
	})
}

// relay says talk from a seat in the chat room, or refuses it.
func (b *batch) relay(a *table.Action, text string, isAction bool) error {
	switch {
	case len(text) > MaxTalkBytes:
		return rounds.Refusef("That is too long for one line. Keep it under %d bytes, or send it in parts.", MaxTalkBytes)
	case !b.count(a.Room.Speaker, people.Talk):
		return rounds.Refusef("Easy: you can say %d lines in %.0f seconds. Send it again in a moment.", people.Lookups, people.LookupWindow.Seconds())
	}
	b.send(a, false, b.post(a, a.Settings.Current()).Relay(text, isAction))
	return nil
}

// SendForm makes, changes or deletes a sheet, as a private message would.
type SendForm struct {
	From
	Form commands.Form
}

func (v SendForm) run(b *batch) Answer {
	return v.act(b, func(a *table.Action) Answer {
		game := a.Settings.Current()
		if v.Form.Game != game.Name {
			return Answer{Err: rounds.Refusef("The table has changed its game to %s. Go back to the list.", game.Name)}
		}
		request, line := v.Form.Request(game)
		a.Private, a.Log.Entry.Line = true, parser.Shorten(line, maxLineBytes)
		answer := b.obeySeat(&command{Action: a}, request)
		for _, said := range a.Table.Spoken() {
			if told := speech.Text(said.Text).WithoutAdvice().Plain(); said.Audience == rounds.ToSpeaker && told != "" {
				answer.Report = append(answer.Report, told)
			}
		}
		if made := lists.First(a.Log.Entry.Events, func(e rounds.Event) bool { return e.Kind == rounds.SheetMade }); made.Targets != nil {
			answer.Made = made.Targets[0]
		}
		return answer
	})
}

// SendFile imports a CM's file of sheets, within the budget of one line.
type SendFile struct {
	From
	// Import gets the report. It is the referee's until the visit is answered.
	*commands.Import
	// DryRun reports each sheet that would be made or changed, and changes nothing.
	DryRun bool
}

func (v SendFile) run(b *batch) Answer {
	return v.act(b, func(a *table.Action) Answer {
		game := a.Settings.Current()
		if v.Pack.Game != "" && v.Pack.Game != game.Name {
			return Answer{Err: rounds.Refusef("That file is for the %s game, and this table runs %s.", parser.Quote(v.Pack.Game), game.Name)}
		}
		a.Private, a.Room.KnowsAbsent, a.Log.Entry.Line = true, true, "import "+v.File
		c, request := &command{Action: a}, v.Request(game)
		if !v.DryRun {
			return b.obeySeat(c, request)
		}
		b.identify(c, chat.Room{}, game)
		c.plan = request.Plan(c.context)
		if !b.count(a.Room.Speaker, people.Lookup) {
			return Answer{Err: errThrottled}
		}
		err := asRefusal(c.Play(c.run))
		b.Work += c.Budget.Work()
		return Answer{Err: err} // The action is dropped unsaved.
	})
}
