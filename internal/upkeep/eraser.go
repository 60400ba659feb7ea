package upkeep

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// erased stands where someone's words stood.
const erased = "(forgotten)"

// eraser puts a stand-in for someone's nicks in the text of one table.
type eraser struct {
	standIn string
	// nicks are spelt as their owner spelt them.
	nicks []string
	// own are the names of their sheets that hold a nick, and protected the names and texts of others that do.
	own, protected []string
}

func isWordLetter(r rune) bool {
	return r == '_' || unicode.In(r, unicode.L, unicode.M, unicode.Nd)
}

// wordAt reports whether a word or phrase stands whole at an offset. "Don" does in "Don's", and not in "Don't".
func wordAt(text string, at int, word string, anyCase bool) bool {
	end := at + len(word)
	if end > len(text) || text[at:end] != word && (!anyCase || !strings.EqualFold(text[at:end], word)) {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[end:])
	return !isWordLetter(before) && !isWordLetter(after) && !strings.HasPrefix(text[end:], "'t")
}

func longestAt(text string, at int, words []string, anyCase bool) (length int) {
	for _, word := range words {
		if len(word) > length && wordAt(text, at, word, anyCase) {
			length = len(word)
		}
	}
	return length
}

// replace changes each nick that isName accepts, and each longer name of a sheet of
// theirs. It passes over a nick that is part of what belongs to another.
func (e *eraser) replace(text string, anyCase bool, isName func(before, nick, after string) bool) string {
	if !e.mentions(text) {
		return text
	}
	var out strings.Builder
	copied := 0
	for at := 0; at < len(text); at++ {
		nick, own := longestAt(text, at, e.nicks, anyCase), longestAt(text, at, e.own, anyCase)
		length := max(nick, own)
		before, found, after := text[:at], text[at:at+length], text[at+length:]
		if taken := longestAt(text, at, e.protected, anyCase); taken > length {
			at += taken - 1
		} else if own > nick || length > 0 && isName(before, found, after) {
			out.WriteString(text[copied:at] + e.rename(found))
			copied = at + length
			at = copied - 1
		}
	}
	return out.String() + text[copied:]
}

// rename returns what a sheet of theirs is to be called. Its name may hold a nick in any case, and with a number.
func (e *eraser) rename(name string) string {
	if !e.mentions(name) {
		return name
	}
	for at := 0; at < len(name); at++ {
		// With digits read as spaces, a number ends a word.
		unnumbered := strings.Map(func(r rune) rune {
			if '0' <= r && r <= '9' {
				return ' '
			}
			return r
		}, name)
		if length := max(longestAt(name, at, e.nicks, true), longestAt(unnumbered, at, e.nicks, true)); length > 0 {
			name = name[:at] + e.standIn + name[at+length:]
			at += len(e.standIn) - 1
		}
	}
	return name
}

func (e *eraser) isNick(text string) bool {
	return slices.Contains(e.nicks, text)
}

// mentions reports whether a text holds a nick in any way. One that does not needs no closer look.
func (e *eraser) mentions(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(e.nicks, func(nick string) bool { return strings.Contains(text, strings.ToLower(nick)) })
}

// protect keeps a name or a text of another's from being changed, wherever it is repeated.
func (e *eraser) protect(text string) {
	if e.mentions(text) && !slices.Contains(e.protected, text) {
		e.protected = append(e.protected, text)
	}
}

// isShared reports whether a nick is also a word of the bot's, or the whole name of something else.
func (e *eraser) isShared(nick string) bool {
	return isBotWord(nick) || slices.Contains(e.protected, nick)
}

// talk edits what other people have said.
func (e *eraser) talk(text string) string {
	exact := *e
	exact.own = slices.DeleteFunc(slices.Clone(e.own), func(name string) bool {
		return !slices.ContainsFunc(e.nicks, func(nick string) bool { return strings.Contains(name, nick) })
	})
	return exact.replace(text, false, func(before, nick, _ string) bool {
		return !isBotWord(nick) || !strings.HasSuffix(before, "!")
	})
}

// said edits what the bot has said, with or without its marks.
func (e *eraser) said(text string) string {
	return e.replace(text, false, e.isName)
}

func (e *eraser) isName(before, nick, after string) bool {
	if slices.Contains(e.protected, nick) {
		return standsAsName(before, after)
	}
	return !isBotWord(nick) || isNameAmongWords(before, nick, after)
}

// fragment is said for words that do not start a sentence.
func (e *eraser) fragment(text string) string {
	const opening = "… "
	return strings.TrimPrefix(e.said(opening+text), opening)
}

// command edits another's command that is known to be about them. People type names in any case there.
func (e *eraser) command(line string) string {
	return e.replace(line, true, func(before, nick, after string) bool {
		if !slices.ContainsFunc(e.nicks, e.isShared) && !isBotWord(strings.ToLower(nick)) {
			return true
		}
		words := strings.Fields(before)
		isFirstArgument := len(words) == 1 && strings.HasSuffix(before, " ")
		return isFirstArgument || len(words) > 1 && e.isNick(nick) && e.isName(before, nick, after)
	})
}
