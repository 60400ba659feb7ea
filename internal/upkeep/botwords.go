package upkeep

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"rollbot/internal/speech"
)

// A reply is stored as plain text, so someone called Round or hit can be told
// from the bot's own word only by where the word stands.

// botWordList is gathered from the source: go test ./internal/upkeep -update
//
//go:embed botwords.txt
var botWordList string

var botWords = sync.OnceValue(func() []string { return strings.Fields(botWordList) })

// isBotWord reports whether the bot may say a word of its own accord, in just that letter case.
func isBotWord(word string) bool {
	_, found := slices.BinarySearch(botWords(), word)
	return found
}

var (
	sentenceStart = regexp.MustCompile(`(^|[.?!] |[»\]] )$`)
	// asSubject is what follows a name, and not a heading or an article, at the start of a sentence.
	asSubject = regexp.MustCompile(`^($|,\S|: !| \(| \d+/\d+ hp| (and|will|may|can|cannot|now|no longer|[a-z]+s)\b)`)
	// asObject is what the bot says before a name.
	asObject = regexp.MustCompile(`(\b(attack|attacks|strike|challenges|at|By|by|against|skips|adds|` +
		`approves|gives|puts|sets|makes|copies|deletes|plays|saves|brings|ignores|beats|player|player =)|CMs:|→) $|player=$`)
	// inTurnOrder is what comes before a name in a list of fighters.
	inTurnOrder = regexp.MustCompile(`\b(Initiative|Order): ([^.]*, )?$`)
	// asCalled and asOwner mark a name wherever it stands.
	asCalled = regexp.MustCompile(`^((,[^\s,]+)*: !|(,[^\s,]+)* »| \d+/\d+ hp)`)
	asOwner  = regexp.MustCompile(`^'s\b`)
)

func plain(text string) string {
	return speech.Text(text).Plain()
}

// standsAsName reports whether the bot would put a person or a character between two texts.
func standsAsName(before, after string) bool {
	before, after = plain(before), plain(after)
	return asOwner.MatchString(after) || asCalled.MatchString(after) ||
		asObject.MatchString(before) || inTurnOrder.MatchString(before) ||
		sentenceStart.MatchString(before) && asSubject.MatchString(after)
}

// isNameAmongWords reports whether a nick that is also a word of the bot's stands as a name.
func isNameAmongWords(before, nick, after string) bool {
	// The bot has capitals at the start of a sentence, and only there.
	opens, capital := sentenceStart.MatchString(plain(before)), nick != strings.ToLower(nick)
	isCommand := strings.HasSuffix(before, "!")
	isMarked := strings.HasSuffix(before, string(rune(speech.NameRole)))
	return !isCommand && (isMarked || opens != capital || standsAsName(before, after))
}
