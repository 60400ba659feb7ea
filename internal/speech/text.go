package speech

import (
	"cmp"
	"iter"
	"strings"
)

// Text is one or more marked sentences.
type Text string

// Join makes one Text of some sentences.
func Join(sentences ...string) Text {
	return Text(strings.Join(sentences, sentenceMark))
}

// Span is a stretch of a Text.
type Span struct {
	Text     string
	Role     Role
	Stressed bool
	// numbers are the marks of those whom it calls, or of its time.
	numbers string
}

// People returns the numbers of those whom a CallRole span calls. There are none for bare nicks.
func (s Span) People() []uint64 {
	if s.Role != CallRole {
		return nil
	}
	return s.readNumbers()
}

// Unix returns the time of a TimeRole span, or 0.
func (s Span) Unix() uint64 {
	return cmp.Or(s.readNumbers()...)
}

func (s Span) readNumbers() (people []uint64) {
	var number uint64
	for _, c := range []byte(s.numbers) {
		if c != personMark {
			number = number<<1 | uint64(c-zeroMark)
		} else if number != 0 {
			people, number = append(people, number), 0
		}
	}
	return people
}

func isMark(c byte) bool {
	const others = closeMark + stressMark + sentenceMark + promptMark + alertMark + breakMark +
		string(zeroMark) + string(oneMark) + string(personMark)
	return c < ' ' && (isOpening(c) || strings.IndexByte(others, c) >= 0)
}

// Sentences yields each sentence, and whether it is a prompt.
func (t Text) Sentences() iter.Seq2[Text, bool] {
	return func(yield func(Text, bool) bool) {
		for sentence := range strings.SplitSeq(string(t), sentenceMark) {
			if !yield(Text(sentence), strings.HasPrefix(sentence, promptMark)) {
				return
			}
		}
	}
}

// Spans yields the text's spans in order, with a space between its sentences.
func (t Text) Spans() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		var span Span
		start, opened := 0, -1
		for at := 0; at <= len(t); at++ {
			if at < len(t) && !isMark(t[at]) {
				continue
			}
			span.Text = string(t[start:at])
			start = at + 1
			if span.Text != "" && !yield(span) || at == len(t) {
				return
			}
			switch t[at] {
			case stressMark[0]:
				span.Stressed = !span.Stressed
			case promptMark[0], alertMark[0], breakMark[0], zeroMark, oneMark:
			case personMark:
				span.numbers = string(t[opened+1 : start])
			case closeMark[0]:
				span.Role, span.numbers = Words, ""
			case sentenceMark[0]:
				span = Span{}
				if !yield(Span{Text: " "}) {
					return
				}
			default:
				span.Role, opened = Role(t[at]), at
			}
		}
	}
}

// Plain returns the text with no marks.
func (t Text) Plain() string {
	return t.render(false)
}

// Bold returns the text with only its stress marked, by IRC's code for bold.
func (t Text) Bold() string {
	return t.render(true)
}

func (t Text) render(stress bool) string {
	var out strings.Builder
	copied := 0
	for at := range len(t) {
		if !isMark(t[at]) || stress && t[at] == stressMark[0] {
			continue
		}
		if copied == 0 {
			out.Grow(len(t))
		}
		out.WriteString(string(t[copied:at]))
		if t[at] == sentenceMark[0] {
			out.WriteByte(' ')
		}
		copied = at + 1
	}
	if copied == 0 {
		return string(t)
	}
	out.WriteString(string(t[copied:]))
	return out.String()
}

// Respell returns the text with each command as spell gives it. spell is given
// the command without its prefix.
func (t Text) Respell(spell func(command string) string) Text {
	var out strings.Builder
	for rest := string(t); ; {
		before, after, found := strings.Cut(rest, string(rune(CommandRole))+"!")
		out.WriteString(before)
		if !found {
			return Text(out.String())
		}
		var command string
		command, rest, _ = strings.Cut(after, closeMark)
		out.WriteString(mark(CommandRole, spell(command)))
	}
}
