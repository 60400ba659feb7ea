package rounds

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rollbot/internal/speech"
)

// Audience is who may learn of an event or read a reply. There is no default:
// readers withhold whatever is not ToRoom.
type Audience string

// The audiences.
const (
	ToRoom    Audience = "room"
	ToSpeaker Audience = "speaker"
	// ToCMs is the table's CMs, and the speaker.
	ToCMs Audience = "cms"
)

// Speech is a sentence from the bot.
type Speech struct {
	Audience Audience
	Text     string
}

// Sayf adds a sentence for the room. In the format, !word is a command, which is
// shown with whatever prefix works. An argument that is a sheet, a Ref, a Roll
// or an Outcome becomes a span of that kind, and any other is plain words.
func (t *Table) Sayf(format string, args ...any) {
	t.Tellf(ToRoom, format, args...)
}

// Tellf adds a sentence for any audience.
func (t *Table) Tellf(audience Audience, format string, args ...any) {
	if !t.mute {
		text := speech.Format(format, args...)
		t.Budget.Say(len(text))
		if t.speech == nil {
			t.speech = make([]Speech, 0, 4)
		}
		t.speech = append(t.speech, Speech{audience, text})
	}
}

// Reserve returns a Sayf for one sentence, which will stand before whatever is
// said meanwhile.
func (t *Table) Reserve() func(format string, args ...any) {
	at := len(t.speech)
	return func(format string, args ...any) {
		t.speech = slices.Insert(t.speech, at, Speech{ToRoom, speech.Format(format, args...)})
	}
}

// Spoken returns what has been said so far, with its spans marked.
func (t *Table) Spoken() []Speech {
	return t.speech
}

// BoldMark is put on both sides of stressed text. Typed text never holds it.
const BoldMark = "\x02"

// Bold stresses a word or two.
func Bold(text string) string {
	return BoldMark + text + BoldMark
}

// Refusal is an error in whole sentences, which name the cause and what to
// type instead.
type Refusal string

func (r Refusal) Error() string {
	return speech.Text(r).Plain()
}

// Refusef returns a Refusal. Its format and arguments are as for Sayf.
func Refusef(format string, args ...any) error {
	return Refusal(speech.Format(format, args...))
}

// Series joins items as in "a, b or c".
func Series(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}

// Some is Series for a list that may be too long for a chat line.
func Some(items []string, conjunction string) string {
	const most = 10
	if len(items) <= most {
		return Series(items, conjunction)
	}
	return fmt.Sprintf("%s %s %d more", strings.Join(items[:most-1], ", "), conjunction, len(items)-most+1)
}

// Named is Some for sheets, each of which becomes a span of speech.
func Named[R Record](records []R, conjunction string) string {
	names := make([]string, len(records))
	for i, r := range records {
		names[i] = r.Head().String()
	}
	return Some(names, conjunction)
}

// Count gives a number with its noun, as in "1 round" and "2 rounds".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Sentence returns an error as the room should read it, in plain text.
func Sentence(err error) string {
	return speech.Text(Spoken(err)).Plain()
}

// Spoken returns an error as the room should read it, with its spans marked.
func Spoken(err error) string {
	text := err.Error()
	if refusal, ok := errors.AsType[Refusal](err); ok {
		// Whatever wraps a refusal has put words before its plain text.
		if before, wraps := strings.CutSuffix(text, refusal.Error()); wraps {
			return before + string(refusal)
		}
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	text = string(unicode.ToUpper(first)) + text[size:]
	if strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}

// Agreeing is Named with the form of a verb that agrees with the sheets, as in
// "Ann wins" and "Ann and Bob win".
func Agreeing[R Record](records []R, one, several string) string {
	if len(records) == 1 {
		return Named(records, "and") + " " + one
	}
	return Named(records, "and") + " " + several
}
