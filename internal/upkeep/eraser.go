package upkeep

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rollbot/parser"
)

// erased stands where someone's words stood.
const erased = "(forgotten)"

// eraser puts a stand-in for someone's nicks in stored text, and takes their words out.
type eraser struct {
	standIn string
	// nicks and phrases are theirs. others are the folded nicks of everyone else.
	nicks, phrases []string
	others         map[string]bool

	// What follows is worked out from those.
	pattern *regexp.Regexp
	needles [][]byte
}

func (e *eraser) addNick(nick string) {
	for _, spelling := range []string{nick, parser.Fold(nick), parser.Look(nick)} {
		if spelling != "" && spelling != e.standIn && !slices.ContainsFunc(e.nicks, func(known string) bool { return strings.EqualFold(known, spelling) }) {
			e.nicks, e.pattern = append(e.nicks, spelling), nil
		}
	}
}

// addPhrase passes over one so short that others will have said it too.
func (e *eraser) addPhrase(phrase string) {
	const shortest = 8
	if len(phrase) >= shortest && !slices.Contains(e.phrases, phrase) {
		e.phrases, e.pattern = append(e.phrases, phrase), nil
	}
}

func (e *eraser) prepare() {
	if e.pattern != nil {
		return
	}
	slices.SortFunc(e.nicks, func(a, b string) int { return len(b) - len(a) })
	var quoted []string
	for _, nick := range e.nicks {
		quoted = append(quoted, regexp.QuoteMeta(nick))
	}
	e.pattern, e.needles = regexp.MustCompile(`(?i)(`+strings.Join(quoted, "|")+`)([\pL\pM\d_]*)`), nil
	for _, text := range slices.Concat(e.nicks, e.phrases) {
		encoded, _ := json.Marshal(text) // Any string can be encoded.
		e.needles = append(e.needles, bytes.ToLower(encoded[1:len(encoded)-1]))
	}
}

func (e *eraser) isNick(nick string) bool {
	return slices.ContainsFunc(e.nicks, func(known string) bool { return strings.EqualFold(known, nick) })
}

// text replaces a nick where it is a word, or one with a number, as a character's
// name may be. Part of a longer word, or of another's nick, is left alone.
func (e *eraser) text(text string) string {
	e.prepare()
	for _, phrase := range e.phrases {
		text = strings.ReplaceAll(text, phrase, erased)
	}
	var out strings.Builder
	copied := 0
	for _, at := range e.pattern.FindAllStringSubmatchIndex(text, -1) {
		before, _ := utf8.DecodeLastRuneInString(text[:at[0]])
		tail := text[at[4]:at[5]]
		inWord := unicode.In(before, unicode.L, unicode.M, unicode.Nd) || strings.ContainsFunc(tail, unicode.IsLetter)
		if !inWord && (tail == "" || !e.others[parser.Fold(text[at[0]:at[1]])]) {
			out.WriteString(text[copied:at[0]] + e.standIn)
			copied = at[3]
		}
	}
	return out.String() + text[copied:]
}

var (
	// proseKeys hold names or sentences, whatever they look like.
	proseKeys = []string{"name", "nick", "player", "text", "line", "label", "title", "reason", "team", "cms", "old", "new"}
	// codedKeys hold what only the program reads.
	codedKeys = []string{"kind", "audience", "game", "source", "for", "outcome", "dice", "runs", "faces", "seed", "hash"}
)

// json runs text on the strings of a stored value. Someone may be called "hit", so
// a value in lower case under a key that is not known for prose is taken for a code.
func (e *eraser) json(data []byte) []byte {
	e.prepare()
	lower := bytes.ToLower(data)
	if !slices.ContainsFunc(e.needles, func(needle []byte) bool { return bytes.Contains(lower, needle) }) {
		return data
	}
	// A sheet has its kind before its JSON.
	start := max(0, bytes.IndexAny(data, "{["))
	tokens, out, copied := json.NewDecoder(bytes.NewReader(data[start:])), []byte(nil), 0
	var key string
	for {
		from := start + int(tokens.InputOffset())
		token, err := tokens.Token()
		if err != nil {
			return append(out, data[copied:]...)
		}
		to := start + int(tokens.InputOffset())
		value, isString := token.(string)
		switch {
		case !isString:
		case to < len(data) && data[to] == ':':
			key = value
		case slices.Contains(codedKeys, key) || !slices.Contains(proseKeys, key) && value == strings.ToLower(value) && !strings.Contains(value, " "):
		case e.text(value) != value:
			encoded, _ := json.Marshal(e.text(value))
			out, copied = append(append(out, data[copied:from+bytes.IndexByte(data[from:], '"')]...), encoded...), to
		}
	}
}

// record is json for a game's record, whose key may be part of an index of names.
func (e *eraser) record(key string, value []byte) (string, []byte) {
	index, rest, _ := strings.Cut(strings.TrimPrefix(key, "secret/"), "/")
	if name, id, _ := strings.Cut(rest, "\x00"); (index == "name" || index == "look") && e.text(name) != name {
		return strings.TrimSuffix(key, rest) + parser.Fold(e.text(name)) + "\x00" + id, value
	}
	return key, e.json(value)
}
