package recap

import (
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/journal"
	"rollbot/rounds"
)

const withheld = "(withheld)"

// Filters say what an export leaves out. The zero value is what the room saw.
type Filters struct {
	// NoOOC drops asides in double brackets.
	NoOOC bool `json:"no_ooc"`
	// NoCommands drops what was typed to the bot, but not what came of it.
	NoCommands bool `json:"no_commands"`
	// Secrets includes secret rolls, hidden health, private replies and links.
	Secrets bool `json:"secrets"`
}

func (f Filters) apply(entry *journal.Entry) {
	if f.Secrets {
		entry.Events = withoutStandIns(entry.Events)
	} else {
		censor(entry)
	}
	if f.NoCommands {
		entry.Line = ""
	}
	entry.Line, entry.Label = f.text(entry.Line), f.talk(entry.Label)
	for i := range entry.Replies {
		entry.Replies[i].Text = f.text(entry.Replies[i].Text)
	}
	for i := range entry.Events {
		e := &entry.Events[i]
		e.What, e.Text, e.Spoken = f.text(e.What), f.text(e.Text), f.text(e.Spoken)
	}
}

func censor(entry *journal.Entry) {
	if entry.Secret {
		entry.Line = withheld
	}
	entry.Events = slices.DeleteFunc(entry.Events, func(e rounds.Event) bool { return e.Audience != rounds.ToRoom })
	entry.Replies = slices.DeleteFunc(entry.Replies, func(r journal.Reply) bool { return r.Audience != rounds.ToRoom })
	// Even the number of secret dice would tell whether one exploded.
	isSecretDie := func(d journal.Draw) bool { return d.Private || d.Source == journal.Secret }
	entry.Draws = slices.DeleteFunc(entry.Draws, isSecretDie)
}

// withoutStandIns drops each event that only stood in for a secret one.
func withoutStandIns(events []rounds.Event) []rounds.Event {
	kept := events[:0]
	for i, e := range events {
		followed := i+1 < len(events) && e.Audience == rounds.ToRoom && events[i+1].Audience != rounds.ToRoom
		standsIn := followed && (e.Kind == rounds.RolledInSecret || e.View != nil && e.Kind == events[i+1].Kind)
		if !standsIn && e.Kind != journal.HiddenEdit {
			kept = append(kept, e)
		}
	}
	return kept
}

var arithmetic = regexp.MustCompile(`^[( -]+(\d*[dD][\d%Ff]|\d+ ?[-+*/)×÷−!,→=])`)

// text filters a command or a reply, where double brackets may be dice.
func (f Filters) text(text string) string {
	if f.NoOOC {
		isDice := func(_, from string) bool { return !strings.Contains(from, "))") || arithmetic.MatchString(from) }
		text = dropAsides(text, isDice)
	}
	return f.links(text)
}

// talk filters what was said, where an aside that is left open runs to the
// line's end, unless it is a sad face.
func (f Filters) talk(text string) string {
	if f.NoOOC {
		text = dropAsides(text, func(before, from string) bool {
			isSadFace := !strings.Contains(from, "))") && before != "" && !strings.HasSuffix(before, " ")
			return isSadFace || endsInDice(before)
		})
	}
	return f.links(text)
}

// endsInDice reports whether inline dice are still open at the end of a text.
func endsInDice(text string) bool {
	return strings.LastIndex(text, "[[") > strings.LastIndex(text, "]]")
}

// links keeps an export that is posted from opening the table's board.
func (f Filters) links(text string) string {
	if f.Secrets {
		return text
	}
	return journal.WithoutLinks(text)
}

// dropAsides removes each "((…))" but those that keep, given the text before
// the brackets and from them on, finds to be something else.
func dropAsides(text string, keep func(before, from string) bool) string {
	for at := 0; ; {
		next := strings.Index(text[at:], "((")
		if next < 0 {
			return text
		}
		at += next
		if keep(text[:at], text[at:]) {
			at += 2
			continue
		}
		before, after := strings.TrimRight(text[:at], " "), text[at+asideLength(text[at:]):]
		wordFollows := after != "" && !strings.ContainsAny(after[:1], " .,;:!?)]") && !strings.HasPrefix(after, "”")
		if len(before) < at && wordFollows {
			before += " "
		}
		if before == "" {
			after = strings.TrimLeft(after, " ")
		}
		text, at = before+after, len(before)
	}
}

// asideLength finds the "))" that balances an aside, or failing that its first.
func asideLength(from string) int {
	depth := 0
	for i := range len(from) {
		switch from[i] {
		case '(':
			depth++
		case ')':
			depth--
			if depth <= 0 && from[i-1] == ')' {
				return i + 1
			}
		}
	}
	if end := strings.Index(from, "))"); end >= 0 {
		return end + 2
	}
	return len(from)
}
