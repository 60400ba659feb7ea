// Package speech is what the bot says, as spans that each reader renders in its
// own way: a name, dice, an outcome, a command, typed text, or plain words.
//
// A span is marked where its value is put into a sentence, so nothing has to
// search the sentence later. The marks are control characters, which
// parser.Clean takes out of all that people type. Marked text is thus still a
// string, and is put together with + and Format.
package speech

import (
	"fmt"
	"math/bits"
	"strings"
	"time"
)

// Role is what a span is.
type Role byte

// The roles. Each but Words is also the mark that opens its span.
const (
	Words       Role = 0
	NameRole    Role = 0x11
	DiceRole    Role = 0x12
	OutcomeRole Role = 0x13
	CommandRole Role = 0x14
	TypedRole   Role = 0x15
	// TagRole is for a span that opens a text, and is repeated on each of its lines.
	TagRole  Role = 0x16
	LinkRole Role = 0x18
	// CallRole is for the nicks that open a prompt.
	CallRole    Role = 0x1a
	HarmRole    Role = 0x0e
	HealingRole Role = 0x10
	// TimeRole is for a moment, which a network may show in each reader's own time.
	TimeRole Role = 0x0f
	// GaugeRole is for an amount with its maximum, and JointRole for what divides the items of a list.
	GaugeRole Role = 0x04
	JointRole Role = 0x01
)

const (
	closeMark = "\x17"
	// stressMark stands on both sides of stressed text, which may hold other spans.
	stressMark = "\x02"
	// sentenceMark stands between sentences.
	sentenceMark = "\n"
	// promptMark opens a sentence that only says who is up and what they can type.
	promptMark = "\x19"
	// alertMark follows promptMark if the turn has passed to those who are called.
	alertMark = "\x1c"
	// breakMark opens a sentence that starts a line.
	breakMark = "\x1e"
	// A person's number is written in binary, and ended, with these three. Being marks, they never show.
	zeroMark, oneMark, personMark = '\x05', '\x06', '\x1f'
)

func mark(role Role, text string) string {
	return string(rune(role)) + text + closeMark
}

// Name marks the name of a person or a sheet.
func Name(name string) string {
	return mark(NameRole, name)
}

// Dice marks the working of a roll.
func Dice(working string) string {
	return mark(DiceRole, working)
}

// Outcome marks and stresses the word for what came of a roll.
func Outcome(word string) string {
	return stressMark + mark(OutcomeRole, word) + stressMark
}

// Command marks a command, which is given without a prefix.
func Command(name string) string {
	return mark(CommandRole, "!"+name)
}

// Typed marks and quotes what someone typed. parser.Clean takes these quotes out
// of typed text, so nobody can close them early and go on in the bot's voice.
func Typed(text string) string {
	return mark(TypedRole, "“"+text+"”")
}

// Tag marks what a whole text is about. It must stand at the start.
func Tag(text string) string {
	return mark(TagRole, "["+text+"] ")
}

// Link marks the address of one of the bot's own pages.
func Link(url string) string {
	return mark(LinkRole, url)
}

// Prompt marks a sentence that only says who is up and what they can type.
func Prompt(sentence string) string {
	return promptMark + sentence
}

// Alert is Prompt for one that opens with a Call, and for which a line must start
// with those nicks: some clients alert their user only then.
func Alert(sentence string) string {
	return promptMark + alertMark + sentence
}

// Person returns a nick that says whose it is, for Call and CallCM.
func Person[ID ~uint64](id ID, nick string) string {
	marks := make([]byte, 0, 24)
	for bit := bits.Len64(uint64(id)) - 1; bit >= 0; bit-- {
		marks = append(marks, zeroMark+byte(id>>bit&1))
	}
	return string(append(marks, personMark)) + nick
}

// Nick returns the bare nick of a Person.
func Nick(person string) string {
	return person[strings.IndexByte(person, personMark)+1:]
}

// Call marks those whom a sentence is for, each a Person or a bare nick. With a space
// after a comma, irssi would alert only the first.
func Call(people ...string) string {
	if len(people) == 1 {
		return mark(CallRole, people[0])
	}
	// The numbers all go first, so that the nicks stay one span.
	numbers, nicks := make([]byte, 0, 32), make([]byte, 0, 64)
	for i, person := range people {
		end := len(person) - len(Nick(person))
		if i > 0 {
			nicks = append(nicks, ',')
		}
		numbers, nicks = append(numbers, person[:end]...), append(nicks, person[end:]...)
	}
	return string(rune(CallRole)) + string(numbers) + string(nicks) + closeMark
}

// CallCM is Call for a prompt that any CM may answer. The nick may be empty.
func CallCM(nick string) string {
	if nick == "" {
		return stressMark + "CM" + stressMark
	}
	return Call(nick) + " (CM)"
}

// NewLine has a sentence start a line.
func NewLine(sentence string) string {
	return breakMark + sentence
}

// Harm marks the words for a wound.
func Harm(words string) string {
	return mark(HarmRole, words)
}

// Healing marks the words for its opposite.
func Healing(words string) string {
	return mark(HealingRole, words)
}

// Time marks the words for a moment.
func Time(at time.Time, words string) string {
	return mark(TimeRole, Person(uint64(at.Unix()), words))
}

// Gauge marks words that hold an amount such as 7/20.
func Gauge(words string) string {
	return mark(GaugeRole, words)
}

// Joint marks the punctuation between or after the items of a list, which a network may set on a card, one below another.
func Joint(punctuation string) string {
	return mark(JointRole, punctuation)
}

// Format is fmt.Sprintf for the bot's own words. In the format, and never in the
// arguments, !word and !%s are commands.
func Format(format string, args ...any) string {
	return fmt.Sprintf(Own(format), args...)
}

// Own marks the commands in words that the bot's authors wrote, such as a
// command's summary. It must not be given anything that was typed.
func Own(words string) string {
	if !strings.Contains(words, "!") {
		return words
	}
	var marked strings.Builder
	marked.Grow(len(words) + 8)
	copied := 0
	for at := 0; at < len(words); at++ {
		if isOpening(words[at]) {
			at += max(0, strings.Index(words[at:], closeMark))
		} else if length := commandLength(words, at); length > 0 {
			marked.WriteString(words[copied:at])
			marked.WriteString(mark(CommandRole, words[at:at+length]))
			copied = at + length
		}
	}
	marked.WriteString(words[copied:])
	return marked.String()
}

// commandLength returns the length of the command at an offset, or 0.
func commandLength(words string, at int) int {
	const lowercase = "abcdefghijklmnopqrstuvwxyz"
	if words[at] != '!' || at > 0 && !strings.ContainsAny(words[at-1:at], " ("+stressMark) {
		return 0
	}
	rest := words[at+1:]
	if strings.HasPrefix(rest, "%") {
		return len("!") + strings.IndexByte(rest, 's') + 1
	}
	if rest == "" || !strings.Contains(lowercase, rest[:1]) {
		return 0
	}
	return len(words) - at - len(strings.TrimLeft(rest, lowercase+"-"))
}

func isOpening(c byte) bool {
	role := Role(c)
	return role >= HarmRole && role <= TagRole || role == LinkRole || role == CallRole || role == GaugeRole || role == JointRole
}

// Choice is something that a fighter may do now.
//
// Deprecated: it is only the type of chat.Reply.Choices.
type Choice struct {
	// Fighter is who may, and Player who must type it, or nobody if a CM must.
	Fighter, Player string
	// Command can be run as it stands.
	Command string
}
