package parser

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Word is one word of a command's arguments, or one quoted phrase.
type Word struct {
	Text   string
	Quoted bool
	// Offset is where the word starts in the text it came from.
	Offset int
	// AfterComma words cannot continue a name.
	AfterComma bool
}

var fillers = []string{"with", "using", "at", "on", "to", "and", "vs", "against"}

// IsFiller reports whether the word is one that only makes a command read well.
func (w Word) IsFiller() bool {
	return !w.Quoted && slices.Contains(fillers, strings.ToLower(w.Text))
}

// Words splits cleaned text at spaces and commas, except within quotes. A
// quote that is never closed is an ordinary character, as in O'Hara.
func Words(text string) []Word {
	var words []Word
	for at := 0; ; {
		rest := strings.TrimLeft(text[at:], " ,")
		if rest == "" {
			return words
		}
		word := Word{Offset: len(text) - len(rest)}
		word.AfterComma = strings.Contains(text[at:word.Offset], ",")
		at = word.Offset
		for opens := true; at < len(text) && text[at] != ' ' && text[at] != ','; {
			// Quotes open a word, a value, or the second half of Ann."Fire Bolt".
			if phrase, ok := quotedPhrase(text[at:]); ok && opens {
				word.Text, word.Quoted = word.Text+strings.TrimSpace(phrase), true
				at += len(phrase) + 2
				continue
			}
			opens = text[at] == '.' || text[at] == '='
			at++
			if word.Quoted {
				word.Text += text[at-1 : at]
			} else {
				word.Text = text[word.Offset:at]
			}
		}
		words = append(words, word)
	}
}

func quotedPhrase(text string) (string, bool) {
	if text[0] != '"' && text[0] != '\'' {
		return "", false
	}
	for end := 1; end < len(text); end++ {
		if text[end] == text[0] && (end+1 == len(text) || strings.ContainsRune(" ,.", rune(text[end+1]))) {
			return text[1:end], true
		}
	}
	return "", false
}

// Unquote returns text without the quotes around it, if it has them.
func Unquote(text string) string {
	if text != "" {
		if phrase, ok := quotedPhrase(text); ok && len(phrase) == len(text)-2 {
			return strings.TrimSpace(phrase)
		}
	}
	return text
}

// Assignment is key=value, key+=value or key-=value.
type Assignment struct {
	// Key is folded.
	Key string
	// Sign is +1 for +=, -1 for -= and 0 for =.
	Sign  int
	Value string
}

var assignmentStart = regexp.MustCompile(`^(\pL[\pL\d_]*) ?([+\-−]?)= ?`)

var signs = map[string]int{"+": 1, "-": -1, "−": -1}

// StartsAssignment reports whether text begins with a key and its "=".
func StartsAssignment(text string) bool {
	return assignmentStart.MatchString(text)
}

// Assignments reads a list of assignments. A value runs up to the next key,
// so "damage=1d6 + 2 cost=1" needs no quotes.
func Assignments(text string) ([]Assignment, error) {
	var starts []int
	for _, word := range Words(text) {
		if StartsAssignment(text[word.Offset:]) {
			starts = append(starts, word.Offset)
		}
	}
	if len(starts) == 0 || starts[0] != 0 {
		return nil, fmt.Errorf("%s is not key=value", Quote(text))
	}

	assignments := make([]Assignment, len(starts))
	for i, end := range append(slices.Clone(starts[1:]), len(text)) {
		part := text[starts[i]:end]
		match := assignmentStart.FindStringSubmatch(part)
		value := strings.TrimRight(part[len(match[0]):], " ,")
		last := strings.LastIndexByte(value, ' ')
		if last >= 0 && end < len(text) && (Word{Text: value[last+1:]}).IsFiller() {
			value = strings.TrimRight(value[:last], ",")
		}
		if value == "" {
			return nil, fmt.Errorf("%s= has no value", match[1])
		}
		assignments[i] = Assignment{Key: Fold(match[1]), Sign: signs[match[2]], Value: Unquote(value)}
	}
	return assignments, nil
}
