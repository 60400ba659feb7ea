package referee

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rollbot/chat"
	"rollbot/internal/journal"
	"rollbot/parser"
	"rollbot/rounds"
)

const (
	// lineWidth fits an IRC line with the usual prefix. A transport splits again
	// if it must.
	lineWidth     = 400
	maxLabelShown = 80
)

// compose packs speech into lines, journals them and addresses them.
func (a *action) compose(speech []rounds.Speech) []chat.Reply {
	var replies []chat.Reply
	for _, audience := range []rounds.Audience{rounds.ToRoom, rounds.ToSpeaker, rounds.ToCMs} {
		var sentences []string
		for _, s := range speech {
			if s.Audience == audience {
				sentences = append(sentences, a.respell(strings.TrimSpace(s.Text)))
			}
		}
		if sentences != nil && replies == nil && !a.entry.Refused {
			sentences[0] = a.heading() + sentences[0]
		}
		if a.room.private() {
			audience = rounds.ToSpeaker
		}
		for _, line := range pack(sentences) {
			if audience == rounds.ToRoom {
				line = harmless(line)
			}
			a.entry.Replies = append(a.entry.Replies, journal.Reply{Audience: audience, Text: strings.ReplaceAll(line, rounds.BoldMark, "")})
			replies = append(replies, a.address(audience, strings.ReplaceAll(line, rounds.BoldMark, chat.Bold))...)
		}
	}
	for i, reply := range slices.Backward(replies) {
		if !reply.Private {
			replies[i].Receipt = a.receipt(a.entry.Number)
			break
		}
	}
	return replies
}

// heading echoes a command's label, and names a game that is not the current one.
func (a *action) heading() string {
	var heading string
	if a.game != a.current() && a.speaker == 0 {
		heading = "[" + a.game.Name + "] "
	}
	if a.entry.Label != "" {
		heading += quoted(a.entry.Label, maxLabelShown) + " "
	}
	return heading
}

// quoted sets typed text apart from the bot's own words. parser.Clean takes
// these marks out of all that is typed, so nobody can close them early.
func quoted(typed string, width int) string {
	return "“" + parser.Shorten(typed, width-len("“”")) + "”"
}

// harmless keeps a line that starts with a name, such as `kick, from being a
// command for another bot.
func harmless(line string) string {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(line, rounds.BoldMark))
	if first > unicode.MaxASCII || unicode.IsLetter(first) || unicode.IsDigit(first) || first == '(' || first == '[' {
		return line
	}
	return "· " + line
}

func (a *action) roomName() string {
	if room := a.rooms[a.room]; room != nil {
		return room.name
	}
	return a.index().Room()
}

func (a *action) receipt(entry uint64) chat.Delivered {
	return chat.Delivered{Room: chat.Room{Name: a.roomName(), Key: a.room.key}, Entry: entry}
}

func (a *action) address(audience rounds.Audience, text string) []chat.Reply {
	if audience == rounds.ToRoom {
		if !a.online(a.room) {
			return nil // It is in the journal, and will be said on our return.
		}
		return []chat.Reply{{To: a.roomName(), Text: text, For: a.user.Identity, Aside: a.aside()}}
	}
	var nicks []string
	if a.speaker != 0 {
		nicks = append(nicks, a.user.Nick)
	}
	if audience == rounds.ToCMs {
		nicks = append(nicks, slices.DeleteFunc(a.cmNicks(), func(nick string) bool { return strings.EqualFold(nick, a.user.Nick) })...)
	}
	replies := make([]chat.Reply, len(nicks))
	for i, nick := range nicks {
		reader := a.user
		if nick != reader.Nick {
			reader, _ = a.member(a.room, nick)
		}
		replies[i] = chat.Reply{To: nick, Private: true, Text: text, For: reader.Identity, Aside: a.aside()}
	}
	return replies
}

// aside reports whether no fight waits on the action's replies: it was refused,
// looked something up, or is a bystander's that at most edited sheets.
func (a *action) aside() bool {
	if a.speaker == 0 || a.entry.Refused || a.effect == looksUp {
		return a.speaker != 0
	}
	if a.paced && !a.isCM(a.user) {
		return true
	}
	plays := func(event rounds.Event) bool {
		return event.Kind != rounds.SheetMade && event.Kind != rounds.SheetEdited && event.Kind != rounds.SheetDeleted
	}
	// Without the limit nothing is paced either, so the game need not be asked.
	return a.options.Throttle && !slices.ContainsFunc(a.entry.Events, plays) && !a.isCM(a.user) && !a.awaited()
}

var spokenCommand = regexp.MustCompile(`\B![a-z][a-z-]*`)

// respell makes the commands in a sentence ones that work as shown: with a
// configured prefix, and behind their game's name if that is not the current one.
func (a *action) respell(sentence string) string {
	prefix := a.options.Prefixes[0]
	if slices.Contains(a.options.Prefixes, "!") {
		prefix = "!"
	}
	game := cmp.Or(a.game, a.current())
	if prefix == "!" && game == a.current() {
		return sentence
	}
	return spokenCommand.ReplaceAllStringFunc(sentence, func(spoken string) string {
		name := spoken[1:]
		switch {
		case a.Referee.game(name) != nil:
		case a.commands.spellings[game][name] == nil:
			return spoken
		case game != a.current():
			return prefix + game.Name + " " + name
		}
		return prefix + name
	})
}

// pack puts sentences on as few lines as it can without breaking any that
// would fit on one.
func pack(sentences []string) []string {
	var lines []string
	for _, sentence := range sentences {
		if last := len(lines) - 1; last >= 0 && (len(lines[last])+1+len(sentence) <= lineWidth || len(sentence) > lineWidth) {
			lines, sentence = lines[:last], lines[last]+" "+sentence
		}
		for len(sentence) > lineWidth {
			end := breakPoint(sentence)
			lines, sentence = append(lines, strings.TrimSpace(sentence[:end])), "… "+strings.TrimSpace(sentence[end:])
		}
		lines = append(lines, sentence)
	}
	return lines
}

// breakPoint finds the best place to end a line, near its limit.
func breakPoint(text string) int {
	const slack = 30
	for _, separator := range []string{"; ", ". ", ", ", " ", "+"} {
		if at := strings.LastIndex(text[:lineWidth], separator); at >= lineWidth-slack {
			return at + len(separator)
		}
	}
	end := lineWidth
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}
