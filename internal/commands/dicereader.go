package commands

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"rollbot/parser"
	"rollbot/rounds"
)

// diceReader reads all the dice of one line, with the speaker's macros and numbers.
//
// Any number of their character's can follow an operator. One of the table's own
// can also start a roll, or follow "vs". The game's cannot, since "!roll dodge"
// and "d20 vs ac" are remarks.
type diceReader struct {
	c      *Context
	reader parser.Reader
}

func newDiceReader(c *Context) *diceReader {
	r := &diceReader{c: c}
	r.reader = parser.Reader{
		Usual: rounds.UsualRoll.In(c.Table),
		Macros: func(name string) (string, bool) {
			text, ok := c.Macro(name)
			return r.spellTests(text), ok
		},
		Numbers: func(word string) (int, bool) { return numberOnSheet(c, word) },
		IsName: func(word string) bool {
			_, isNick := c.Room.InRoster(word)
			return isNick || c.IsName(word)
		},
	}
	return r
}

// numberOnSheet returns a number of the speaker's character that all may know.
func numberOnSheet(c *Context, key string) (int, bool) {
	character := c.Character()
	if character == nil {
		return 0, false
	}
	field, err := c.Field(c.KindOf(character), key)
	if err != nil || field.Veiled(character) || field.Prose {
		return 0, false
	}
	n, err := strconv.Atoi(field.Get(c.Table, character))
	return n, err == nil
}

// isOwnNumber reports whether the table has given any kind a number field of this name.
func isOwnNumber(c *Context, key string) bool {
	isNamed := func(own rounds.OwnField) bool { return own.Number && own.Name == key }
	return slices.ContainsFunc(c.Schema().Fields, isNamed)
}

// standsForNumber reports whether a word is one of the table's own numbers, which the speaker has, and no macro.
func (r *diceReader) standsForNumber(word string) bool {
	key := parser.Fold(word)
	if !isOwnNumber(r.c, key) {
		return false
	}
	_, isMacro := r.c.Macro(key)
	_, has := numberOnSheet(r.c, key)
	return has && !isMacro
}

var (
	firstWord = regexp.MustCompile(`^(\pL[\pL\d_]*)($|[^\pL\d_'’])`)
	// versusWord takes in what shows that the number is another's: "vs ac 15" and "vs cool's".
	versusWord = regexp.MustCompile(`(?i)\b(?:vs\.?|dc:?) (\pL[\pL\d_]*)( \d|['’])?`)
)

// spellTests turns "vs cool" into ">= cool".
func (r *diceReader) spellTests(text string) string {
	if !strings.Contains(text, " ") { // Most dice have none, and are spared the search.
		return text
	}
	return versusWord.ReplaceAllStringFunc(text, func(versus string) string {
		match := versusWord.FindStringSubmatch(versus)
		if word := match[1]; match[2] == "" && r.standsForNumber(word) && !r.reader.IsName(word) {
			return ">= " + word
		}
		return versus
	})
}

// Rolls reads one roll, or several.
func (r *diceReader) Rolls(text string) ([]parser.Roll, error) {
	rolls, err := r.withTests(text)
	if first, _ := utf8.DecodeRuneInString(text); !unicode.IsLetter(first) {
		return rolls, err
	}
	match := firstWord.FindStringSubmatch(text)
	if match == nil || !r.standsForNumber(match[1]) {
		return rolls, err
	}
	// The word is a remark in "cool d20", but a roll in "cool; d20".
	if err == nil && match[2] != ";" && (!rolls[0].Bare || r.namesAwaitedRoll(match[1], rolls[0])) {
		return rolls, nil
	}
	rolls, err = r.withTests("+" + text)
	if err == nil && rolls[0].Remark == "" {
		rolls[0].Remark = match[1]
	}
	return rolls, err
}

// namesAwaitedRoll keeps "!roll attack" the game's roll at a table that has a field of that name.
func (r *diceReader) namesAwaitedRoll(word string, roll parser.Roll) bool {
	isNamed := func(command *rounds.Command) bool { return command.Name == parser.Fold(word) }
	return slices.ContainsFunc(r.c.Game.Commands, isNamed) && awaits(r.c, roll)
}

// withTests reads "vs cool" as a test, unless it stands inside a remark.
func (r *diceReader) withTests(text string) ([]parser.Roll, error) {
	if spelled := r.spellTests(text); spelled != text {
		trial := r.reader // So that macros count once towards the line's limit.
		rolls, err := trial.Rolls(spelled)
		if err != nil || slices.ContainsFunc(rolls, func(roll parser.Roll) bool { return roll.Expr.Test != nil }) {
			r.reader = trial
			return rolls, err
		}
	}
	return r.reader.Rolls(text)
}
