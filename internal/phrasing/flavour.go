package phrasing

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

// Licence is kept for the signature of rounds.Call.Rebind. Above zero, it allows role-play.
type Licence int

// mostCuts bounds the readings that one line is given.
const mostCuts = 4

var (
	// marked is role-play from its start to its end. The last mark may be left open.
	marked = regexp.MustCompile(`^(?:(?:"[^"]*"|\(\(.*?\)\)|\([^()]*\)|\*\*?[^*]+\*\*?|_[^_]+_|::.+?::|~[^~]+~|'[^'].* .*')[ ,.!]*)*(?:[-–—]+ .+|"[^"]+|\(\(.+|\*[^*]+|::.+)?$`)
	dash   = regexp.MustCompile(`^[-–—]+ `)
	// wordy tells role-play from a bonus or dice in brackets.
	wordy = regexp.MustCompile(`\pL\pL|[^\x00-\x7F]`)
	aside = regexp.MustCompile(`\(\(.*?(\)\)|$)`)
)

// Flavours yields each way to cut role-play off the end of a command's
// arguments, from the one that cuts least.
func Flavours(args string) iter.Seq2[string, string] {
	return func(yield func(move, flavour string) bool) {
		for at, cuts := len(args)-1, 0; at >= 0 && cuts < mostCuts; at-- {
			opensPose := strings.HasPrefix(args[at:], "::") && strings.Count(args[:at], "::")%2 == 0
			if at > 0 && args[at-1] != ' ' && !opensPose {
				continue
			}
			move, flavour := strings.TrimRight(args[:at], " ,"), args[at:]
			isMarked := (opensPose || strings.IndexAny(flavour, `"(*_~'-–—`) == 0) && marked.MatchString(flavour)
			if (isMarked || endsSentence(move)) && wordy.MatchString(flavour) && strings.Count(move, `"`)%2 == 0 {
				cuts++
				if !yield(strings.TrimRight(move, ".!"), dash.ReplaceAllString(flavour, "")) {
					return
				}
			}
		}
	}
}

// IsFlavour reports whether a text is nothing but marked role-play.
func IsFlavour(text string) bool {
	for move := range Flavours(text) {
		if move == "" {
			return true
		}
	}
	return false
}

var (
	titled     = regexp.MustCompile(`^"?(\p{Lu}\S*|of|the|and)( (\p{Lu}\S*|of|the|and))*$`)
	namesATeam = regexp.MustCompile(`(?i)\b(team|side)\b`)
)

// IsSentence reports whether a text reads as something said or done, and not as a team's name.
func IsSentence(text string) bool {
	if strings.ContainsAny(text, ",?!") || text[0] != '"' && IsFlavour(text) {
		return true
	}
	return len(strings.Fields(text)) > 2 && !titled.MatchString(text) && !namesATeam.MatchString(text)
}

// IsInCharacter reports whether role-play is speech or an action, and so no afterthought of the player's.
func IsInCharacter(flavour string) bool {
	return strings.IndexAny(flavour, `"'*_~:`) == 0
}

var neverAName = regexp.MustCompile(`^(.*?) ?(\(\([^=]*\)\)|(?:^| )\*[^*=]+\*|::[^=]+::)$`)

// CutFromName takes an aside or an action off the end of a text in which any other words could be a name.
func CutFromName(text string) (name, flavour string) {
	parts := neverAName.FindStringSubmatch(text)
	if parts == nil || strings.Count(parts[1], `"`)%2 == 1 || strings.Contains(parts[1], "=") || !wordy.MatchString(parts[2]) {
		return text, ""
	}
	return parts[1], strings.TrimSpace(parts[2])
}

// WithoutAsides returns the part of some role-play that is in character.
func WithoutAsides(flavour string) string {
	return aside.ReplaceAllString(flavour, "")
}

var abbreviations = []string{"e.g.", "eg.", "i.e.", "ie.", "ex.", "etc.", "vs.", "cf."}

// actionMarks stand on both sides of an action. Double colons are how AOL's rooms wrote one.
var actionMarks = []string{"*", "::", "~", "_"}

// endsSentence reports whether text stops at the end of a sentence or of an action, as in *ducks* and ::ducks::.
func endsSentence(text string) bool {
	last := text[strings.LastIndexByte(text, ' ')+1:]
	bare := strings.TrimRight(last, `"')*`)
	closesAction := slices.ContainsFunc(actionMarks, func(mark string) bool {
		return strings.HasSuffix(last, mark) && strings.Count(text, mark)%2 == 0
	})
	stops := strings.HasSuffix(bare, "…") || bare != "" && strings.ContainsAny(bare[len(bare)-1:], ".!?")
	return closesAction || stops && !slices.Contains(abbreviations, strings.ToLower(strings.TrimLeft(bare, "(")))
}

// AfterProse cuts a line of talk before the first command that follows the end of a sentence.
// The command may be stressed, or in backticks, in which it may also be the whole line.
func AfterProse(text string, prefixes []string) (prose, command string, found bool) {
	for at := range len(text) {
		if at > 0 && text[at-1] != ' ' && !strings.HasSuffix(text[:at], "::") {
			continue
		}
		prose, command = strings.TrimRight(text[:at], " "), unwrap(text[at:], prefixes, "`", "**", "__", "*", "_")
		if hasPrefix(command, prefixes) && (at == 0 && command != text || endsSentence(prose)) {
			return prose, command, true
		}
	}
	return "", "", false
}

// Unstressed takes the marks of bold or italic text from around a command that starts a line.
func Unstressed(text string, prefixes []string) string {
	return unwrap(text, prefixes, "***", "**", "__", "*", "_")
}

// unwrap takes one of some marks from both sides of a command, if nothing but role-play follows.
func unwrap(text string, prefixes []string, marks ...string) string {
	for _, mark := range marks {
		inner, opens := strings.CutPrefix(text, mark)
		if !opens || !hasPrefix(inner, prefixes) {
			continue
		}
		for end := strings.LastIndex(inner, mark); end > 0; end = strings.LastIndex(inner[:end], mark) {
			command, after := inner[:end], strings.TrimLeft(inner[end+len(mark):], " .!")
			// In "**!dodge** *ducks*", the last mark belongs to the role-play.
			closedBefore := strings.Contains(command, mark+" ") && !strings.Contains(command, " "+mark)
			if (after == "" || IsFlavour(after)) && !closedBefore && !strings.Contains(command, mark+" "+mark) {
				return strings.TrimSpace(command + " " + after)
			}
		}
	}
	return text
}

func hasPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
