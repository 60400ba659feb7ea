package parser

import (
	"regexp"
	"strings"
)

// Summons is how a line calls on the bot.
type Summons int

const (
	// NotCalled is ordinary talk.
	NotCalled Summons = iota
	// Loosely is "rollbot roll" or "! roll", which may well be talk.
	Loosely
	// ByPrefix is "!roll", which may be meant for another bot.
	ByPrefix
	// ByName is "rollbot: roll".
	ByName
)

// Line is a chat line, taken apart.
type Line struct {
	Summons Summons
	// Body is the command and its arguments.
	Body string
	// Label is what followed " # ".
	Label string
}

// ParseLine reads a cleaned chat line. Clients add and drop slashes, so the
// prefix "//" also stands for "///".
func ParseLine(text string, prefixes []string, botNick string) Line {
	text, summons := cutAddress(text, botNick)
	if rest, ok := cutPrefix(text, prefixes); ok {
		text = strings.TrimLeft(rest, " ")
		switch {
		case summons != NotCalled:
			summons = ByName
		case text != rest:
			summons = Loosely
		default:
			summons = ByPrefix
		}
	}
	body, label := cutLabel(text)
	return Line{Summons: summons, Body: trimFullStop(body), Label: label}
}

func cutAddress(text, nick string) (string, Summons) {
	bare, mentioned := strings.CutPrefix(text, "@")
	if nick == "" || len(bare) < len(nick) || !strings.EqualFold(bare[:len(nick)], nick) {
		return text, NotCalled
	}
	after := bare[len(nick):]
	switch rest := strings.TrimLeft(after, " "); {
	case strings.HasPrefix(rest, ":"), strings.HasPrefix(rest, ","):
		return strings.TrimLeft(rest[1:], " "), ByName
	case rest == after:
		return text, NotCalled
	case mentioned:
		return rest, ByName
	default:
		return rest, Loosely
	}
}

func cutPrefix(text string, prefixes []string) (string, bool) {
	longest := ""
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) && len(prefix) > len(longest) {
			longest = prefix
		}
	}
	rest := text[len(longest):]
	if longest == "//" {
		rest = strings.TrimPrefix(rest, "/")
	}
	return rest, longest != ""
}

func cutLabel(text string) (body, label string) {
	for from := 0; ; {
		at := strings.Index(text[from:], " # ")
		if at < 0 {
			return strings.TrimSuffix(text, " #"), ""
		}
		at += from
		if quoted := strings.Count(text[:at], `"`)%2 == 1 && strings.Contains(text[at:], `"`); !quoted {
			return text[:at], text[at+len(" # "):]
		}
		from = at + 1
	}
}

// endsInDie matches text whose last word ends in dice, with any modifiers.
var endsInDie = regexp.MustCompile(`(?i)(^|[^\pL\d]|\dx|roll)\d*d(\d+|%|f)([a-z]{1,3}[<>=]*\d*)*$`)

// trimFullStop drops final punctuation, but not the "!" of exploding dice.
func trimFullStop(body string) string {
	body = strings.TrimRight(body, ". ")
	bare := strings.TrimRight(body, "!")
	if bare != body && endsInDie.MatchString(bare) {
		return body
	}
	return strings.TrimRight(body, "!. ")
}

// gluedRoll matches dice typed with no space after the command.
var gluedRoll = regexp.MustCompile(`^(?i:roll)((?i:-dice|-sides|d?\d|d%|\+\d).*)$`)

// bareAOLRoll matches AOL's command without its hyphens.
var bareAOLRoll = regexp.MustCompile(`^(?i)roll ?dice ?(\d+)[ -]?sides ?(\d+)`)

// CutCommand returns the first word of a body, folded, and the rest.
func CutCommand(body string) (name, rest string) {
	name, rest, _ = strings.Cut(body, " ")
	if len(name) > len("roll") && strings.EqualFold(name[:len("roll")], "roll") {
		body = bareAOLRoll.ReplaceAllString(body, "roll-dice$1-sides$2")
		if match := gluedRoll.FindStringSubmatch(body); match != nil {
			return "roll", match[1]
		}
	}
	return Fold(strings.TrimRight(name, ",:")), rest
}
