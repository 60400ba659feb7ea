package parser

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// scanner walks over dice notation. It keeps its first error, after which it
// matches nothing, so that the grammar need not check at every step.
type scanner struct {
	text string
	// typed is the text before plainNotation.
	typed string
	at    int
	err   error
}

func (s *scanner) rest() string {
	return s.text[s.at:]
}

// peek returns the next byte in lower case, or 0 at the end.
func (s *scanner) peek() byte {
	if s.err != nil || s.at == len(s.text) {
		return 0
	}
	return lower(s.text[s.at])
}

// take moves past a lower-case token if it comes next, in any letter case.
func (s *scanner) take(token string) bool {
	if s.peek() != token[0] || len(s.rest()) < len(token) || !strings.EqualFold(s.rest()[:len(token)], token) {
		return false
	}
	s.at += len(token)
	return true
}

// takeSpaced is take for a token that may have spaces on either side.
func (s *scanner) takeSpaced(tokens ...string) bool {
	start := s.at
	s.skipSpaces()
	if slices.ContainsFunc(tokens, s.take) {
		s.skipSpaces()
		return true
	}
	s.at = start
	return false
}

// takeWord moves past spaces and a whole word.
func (s *scanner) takeWord(word string) bool {
	start := s.at
	s.skipSpaces()
	if s.take(word) && s.name() == "" && s.peek() != '\'' {
		return true
	}
	s.at = start
	return false
}

func (s *scanner) skipSpaces() {
	for s.peek() == ' ' {
		s.at++
	}
}

// name returns the run of letters, digits and underscores that comes next.
func (s *scanner) name() string {
	if end := strings.IndexFunc(s.rest(), func(r rune) bool { return !isNameRune(r) }); end >= 0 {
		return s.rest()[:end]
	}
	return s.rest()
}

func (s *scanner) number() (int64, bool) {
	start := s.at
	for isDigit(s.peek()) {
		s.at++
	}
	if s.at == start {
		return 0, false
	}
	n, err := strconv.ParseInt(s.text[start:s.at], 10, 64)
	if err != nil {
		s.at = start
		s.fail("that number is too big; use a smaller one")
	}
	return n, true
}

func (s *scanner) signedNumber() (int64, bool) {
	start := s.at
	negative := s.take("-") || s.take("−")
	n, ok := s.number()
	switch {
	case !ok:
		s.at = start
	case negative:
		n = -n
	}
	return n, ok
}

// asTyped returns a part of the text as it was typed.
func (s *scanner) asTyped(start, end int) string {
	if s.typed == s.text {
		return s.text[start:end]
	}
	return string([]rune(s.typed)[utf8.RuneCountInString(s.text[:start]):utf8.RuneCountInString(s.text[:end])])
}

// failAt records an error at an offset.
func (s *scanner) failAt(at int, hint string) {
	if s.err == nil {
		s.at = at
		s.fail(hint)
	}
}

// fail records an error at the current place.
func (s *scanner) fail(hint string) {
	switch {
	case s.err != nil:
	case s.at == len(s.text):
		s.err = fmt.Errorf("%s stops short: %s", Quote(s.text), hint)
	default:
		word, _, _ := strings.Cut(s.rest(), " ")
		place := utf8.RuneCountInString(s.text[:s.at]) + 1
		s.err = fmt.Errorf("cannot read %s at character %d of %s: %s", Quote(word), place, Quote(s.text), hint)
	}
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

func isDigit(c byte) bool {
	return '0' <= c && c <= '9'
}

func isNameRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}
