package speech

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	// advice is a command, or a field as a command sets it.
	advice = regexp.MustCompile(string(rune(CommandRole)) + `|\pL[-+]?=[^ ]`)
	// sentenceEnd takes in the space that follows.
	sentenceEnd = regexp.MustCompile(`[.?]\)? |$`)
	clauseStart = regexp.MustCompile(`[;:] |, (or|and|so|as in|such as) | until | \(`)
	permission  = regexp.MustCompile(` may( now)? $`)
)

// WithoutAdvice returns the text for a reader who has buttons: without its prompts, and without
// the clauses that say what to type.
func (t Text) WithoutAdvice() Text {
	var kept []string
	for marked, isPrompt := range t.Sentences() {
		var plain strings.Builder
		for rest := string(marked); rest != "" && !isPrompt; {
			end := sentenceEnd.FindStringIndex(masked(rest))[1]
			plain.WriteString(cutAdvice(rest[:end]))
			rest = rest[end:]
		}
		if left := strings.TrimSpace(plain.String()); Text(left).Plain() != "" {
			kept = append(kept, left)
		}
	}
	return Join(kept...)
}

// FirstSentence returns the first in which the bot uses one of some words, or else the first of all.
func (t Text) FirstSentence(words ...string) Text {
	rest, _, _ := strings.Cut(string(t), sentenceMark)
	var first string
	for rest != "" {
		own := masked(rest)
		end := sentenceEnd.FindStringIndex(own)[1]
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(own[:end], word) }) {
			return Text(strings.TrimSpace(rest[:end]))
		}
		first, rest = cmp.Or(first, rest[:end]), rest[end:]
	}
	return Text(strings.TrimSpace(first))
}

// cutAdvice returns what one sentence says before its advice, if that can stand alone.
func cutAdvice(sentence string) string {
	own := masked(sentence)
	at := advice.FindStringIndex(own)
	if at == nil {
		return sentence
	}
	lead := own[:at[0]]
	if permission.MatchString(lead) && len(advice.FindAllStringIndex(own, 2)) == 1 {
		return string(Text(sentence).Respell(func(command string) string { return command })) // "Any fighter may skip."
	}
	starts := clauseStart.FindAllStringIndex(lead, -1)
	if starts == nil {
		return ""
	}
	head := sentence[:starts[len(starts)-1][0]]
	switch {
	case !strings.Contains(strings.TrimSpace(own[:len(head)]), " "), strings.ContainsRune(head, rune(CallRole)):
		return "" // It only says who is addressed.
	case strings.Count(own[:len(head)], "(") > strings.Count(own[:len(head)], ")"):
		return head + "). "
	}
	return head + ". "
}

// masked blanks what is inside each span, so that no name or typed text is taken for the bot's punctuation.
func masked(marked string) string {
	out, inside := []byte(marked), false
	for i, c := range out {
		switch {
		case isOpening(c) || c == closeMark[0]:
			inside = isOpening(c)
		case inside:
			out[i] = '_'
		}
	}
	return string(out)
}
