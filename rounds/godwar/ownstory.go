package godwar

import (
	"regexp"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The Allfather may tell a declaration or a battle himself. He writes before the dice are rolled,
// so his text has blanks for what they decide.

var storyArg = &rounds.Arg{Name: "STORY", Form: rounds.Text, Optional: true}

var (
	blank = regexp.MustCompile(`\{\s*(\pL+)\s*\}`)
	// idleWords make no story.
	idleWords = strings.Fields("now please pls go ok again vs versus against between over on for by and with the a")
)

// ownStory returns the Allfather's text, or nothing. blanks are those that it may have.
func ownStory(c *rounds.Call, blanks ...string) (string, error) {
	story := parser.Unquote(c.Text(storyArg))
	for _, match := range blank.FindAllStringSubmatch(story, -1) {
		if !slices.ContainsFunc(blanks, func(b string) bool { return strings.EqualFold(b, match[1]) }) {
			return "", rounds.Refusef("I cannot fill in %s. This story may have {%s}.", match[0], strings.Join(blanks, "}, {"))
		}
	}
	words := strings.FieldsFunc(parser.Fold(story), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(idleWords, word) })
	isRolledFor := func(word string) bool {
		return slices.Contains(statNames.In(c.Table), word) || len(rounds.Only[*god](c.Called(word))) > 0
	}
	switch {
	case len(words) == 0:
		return "", nil
	case len(lists.Filter(words, isRolledFor)) == len(words):
		return "", rounds.Refusef("The dice choose the gods and the statistic. Words after the command are only its story.")
	}
	return story, nil
}

// outcome is what the dice have decided. winner is nil for a declaration or a tie.
type outcome struct {
	gods   []*god
	winner *god
	stat   string
}

// fill completes a story. It returns nothing if there is none, or if that needs a winner and there is none.
func (o outcome) fill(story string) string {
	complete := story != ""
	story = blank.ReplaceAllStringFunc(story, func(found string) string {
		switch name := strings.ToLower(blank.FindStringSubmatch(found)[1]); {
		case name == "stat":
			return o.stat
		case (name == "winner" || name == "loser") && o.winner == nil:
			complete = false
			return ""
		case name == "a", name == "winner" && o.winner == o.gods[0], name == "loser" && o.winner == o.gods[1]:
			return o.gods[0].Name
		}
		return o.gods[1].Name
	})
	if last, _ := utf8.DecodeLastRuneInString(story); !complete {
		return ""
	} else if !unicode.IsPunct(last) {
		story += "." // A command's own has been taken off.
	}
	return speech.Typed(story)
}
