package speech

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// LineWidth fits an IRC line with the usual prefix. Those who word a long answer
// keep it to a few such lines.
const LineWidth = 400

// Lines puts the sentences, rendered by Bold, on as few lines of a width as it
// can without breaking any that would fit on one. If other bots may read the
// lines, none starts as a command for them would.
func (t Text) Lines(width int, amongBots bool) []string {
	if len(t) <= width && (!amongBots || !t.opensAsCommand()) {
		return []string{t.Bold()}
	}
	if tag, rest, _ := strings.Cut(string(t), closeMark); Role(t[0]) == TagRole {
		lines := Text(rest).Lines(width-len(tag), false)
		for i := range lines {
			lines[i] = tag[1:] + lines[i]
		}
		return lines
	}
	var lines []string
	for marked := range strings.SplitSeq(string(t), sentenceMark) {
		sentence, last := Text(marked).Bold(), len(lines)-1
		if last >= 0 && (len(lines[last])+1+len(sentence) <= width || len(sentence) > width) {
			lines, sentence = lines[:last], lines[last]+" "+sentence
		} else if amongBots && Text(marked).opensAsCommand() {
			sentence = "· " + sentence
		}
		for len(sentence) > width {
			end := breakPoint(sentence, width)
			lines, sentence = append(lines, strings.TrimSpace(sentence[:end])), "… "+strings.TrimSpace(sentence[end:])
		}
		lines = append(lines, sentence)
	}
	return lines
}

// opensAsCommand reports whether the text starts with punctuation, as in `kick
// Bob, or with a name that addresses someone, as in "otherbot: kick Bob".
func (t Text) opensAsCommand() bool {
	for span := range t.Spans() {
		first, _ := utf8.DecodeRuneInString(span.Text)
		punctuation := first <= unicode.MaxASCII && !unicode.IsLetter(first) && !unicode.IsDigit(first) && first != '(' && first != '['
		return punctuation || span.Role == NameRole && strings.Contains(span.Text, ":")
	}
	return false
}

// breakPoint finds the best place to end a line, near its limit.
func breakPoint(text string, width int) int {
	const slack = 30
	for _, separator := range []string{"; ", ". ", ", ", " ", "+"} {
		if at := strings.LastIndex(text[:width], separator); at >= width-slack {
			return at + len(separator)
		}
	}
	end := width
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}
