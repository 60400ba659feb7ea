package speech

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// LineWidth fits an IRC line with the usual prefix. It is the length of a chat server's
// messages, and of the journal's lines.
const LineWidth = 400

const (
	// A prompt shares its line with the story before it if both fit in sharedLineWidth
	// letters, since lines are scarce. Otherwise it would be lost at the end of a paragraph.
	sharedLineWidth = 240
	// callJoiner follows the nicks at the start of such a line. It is no colon, so
	// that a bot of that nick does not take the story for a command.
	callJoiner = " » "
)

// Lines puts the sentences on as few lines as it can, without breaking any that would
// fit on one. Each is at most width bytes when Styled. If other bots may read the
// lines, none starts as a command for them would.
func (t Text) Lines(width int, amongBots bool) []Text {
	if !strings.ContainsAny(string(t), alertMark+breakMark) && t.fits(width) && (!amongBots || !t.opensAsCommand()) {
		return []Text{t}
	}
	tag, story := t.cutTag()
	story, prompt := story.cutAlert()
	lines := story.pack(width-len(tag), amongBots && tag == "")
	for i := range lines {
		lines[i] = tag + lines[i]
	}
	if prompt == "" {
		return lines
	}
	call, _, _ := strings.Cut(string(prompt), closeMark)
	if len(lines) == 1 && !strings.Contains(string(story), breakMark) {
		shared := Text(call+closeMark+callJoiner) + lines[0] + sentenceMark + prompt
		isShort := utf8.RuneCountInString(shared.Plain()) <= sharedLineWidth && shared.fits(width)
		if isShort && (!amongBots || !shared.opensAsCommand()) {
			return []Text{shared}
		}
	}
	if tag != "" {
		prompt += " " + Text(strings.TrimSpace(tag.Plain()))
	}
	return append(lines, prompt.pack(width, amongBots)...)
}

// Alerts reports whether a line starts with the nicks of those who are up.
func (t Text) Alerts() bool {
	return strings.HasPrefix(string(t), promptMark+alertMark)
}

// WithoutAlert returns the text as it is kept, when nobody need be alerted.
func (t Text) WithoutAlert() Text {
	return Text(strings.ReplaceAll(string(t), alertMark, ""))
}

// Signed returns the text with whose doing it is at its start, behind any tag.
func (t Text) Signed(nick string) Text {
	tag, rest := t.cutTag()
	return tag + Text("["+nick+"] ") + rest
}

func (t Text) cutTag() (tag, rest Text) {
	if t == "" || Role(t[0]) != TagRole {
		return "", t
	}
	end := strings.Index(string(t), closeMark) + len(closeMark)
	return t[:end], t[end:]
}

// cutAlert takes off the last sentence, if that is to alert someone.
func (t Text) cutAlert() (story, prompt Text) {
	start := strings.LastIndex(string(t), sentenceMark) + 1
	if !t[start:].Alerts() {
		return t, ""
	}
	return t[:max(0, start-1)], t[start:]
}

func (t Text) pack(width int, amongBots bool) (lines []Text) {
	for marked := range strings.SplitSeq(string(t), sentenceMark) {
		sentence, last := Text(marked), len(lines)-1
		switch joins := last >= 0 && !strings.HasPrefix(marked, breakMark); {
		case marked == "":
			continue
		case joins && ((lines[last] + " " + sentence).fits(width) || !sentence.fits(width)):
			lines, sentence = lines[:last], lines[last]+sentenceMark+sentence
		case amongBots && sentence.opensAsCommand():
			sentence = "· " + sentence
		}
		for !sentence.fits(width) {
			var head Text
			head, sentence = sentence.breakAt(width)
			lines = append(lines, head)
		}
		lines = append(lines, sentence)
	}
	return lines
}

func (t Text) fits(width int) bool {
	const mostGrowth = 3
	return mostGrowth*len(t) <= width || len(t.Styled()) <= width
}

// opensAsCommand reports whether the text starts with punctuation, as in `kick
// Bob, or with a name that addresses someone, as in "otherbot: kick Bob".
func (t Text) opensAsCommand() bool {
	for span := range t.Spans() {
		first, _ := utf8.DecodeRuneInString(span.Text)
		isWord := first > unicode.MaxASCII || unicode.IsLetter(first) || unicode.IsDigit(first)
		punctuation := !isWord && first != '(' && first != '['
		return punctuation || (span.Role == NameRole || span.Role == CallRole) && strings.Contains(span.Text, ":")
	}
	return false
}

// NumberBytes counts the marks that say who is called, or when, which take no room on a line.
func (t Text) NumberBytes() (count int) {
	for _, c := range []byte(t) {
		if c == zeroMark || c == oneMark || c == personMark {
			count++
		}
	}
	return count
}

// breakAt ends a line at the best place near its limit.
func (t Text) breakAt(width int) (head, rest Text) {
	const slack = 30
	limit := min(width+t.NumberBytes(), len(t)-1)
	for limit > 1 && (!utf8.RuneStart(t[limit]) || !t[:limit].fits(width)) {
		limit--
	}
	end := limit
	for _, separator := range []string{"; ", ". ", ", ", " ", "+"} {
		if at := strings.LastIndex(string(t[:limit]), separator); at > 0 && at >= limit-slack {
			end = at + len(separator)
			break
		}
	}
	return Text(strings.TrimRight(string(t[:end]), " ")), Text("… " + strings.TrimLeft(string(t[end:]), " "))
}
