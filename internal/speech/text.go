package speech

import (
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
}

func isMark(c byte) bool {
	return c < ' ' && (isOpening(c) || c == closeMark[0] || c == stressMark[0] || c == sentenceMark[0] || c == promptMark[0] || c == ringMark[0] || c == breakMark[0])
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
		start := 0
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
			case promptMark[0], ringMark[0], breakMark[0]:
			case closeMark[0]:
				span.Role = Words
			case sentenceMark[0]:
				span = Span{}
				if !yield(Span{Text: " "}) {
					return
				}
			default:
				span.Role = Role(t[at])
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
