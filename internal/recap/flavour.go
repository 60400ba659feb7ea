package recap

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// markedFlavour finds an aside, speech, an action or a manner among the words beside a move.
var markedFlavour = regexp.MustCompile(`\(\(.*?(?:\)\)+|$)|"[^"]*"|“[^”]*”|\*[^*\s][^*]*\*|\([^()]*\)`)

// flavourPieces cuts flavour into its marked pieces, and the prose between them.
func flavourPieces(label string) []string {
	var pieces []string
	add := func(piece string) {
		if piece = strings.TrimSpace(piece); piece != "" {
			pieces = append(pieces, piece)
		}
	}
	at := 0
	for _, found := range markedFlavour.FindAllStringIndex(label, -1) {
		// Marks within a word or a sum are no marks.
		if found[0] > 0 && label[found[0]-1] != ' ' || found[1] < len(label) && label[found[1]] != ' ' {
			continue
		}
		add(label[at:found[0]])
		add(label[found[0]:found[1]])
		at = found[1]
	}
	add(label[at:])
	return pieces
}

// flavourLine credits flavour to whoever moved. An aside is not the character's, so
// one that stands alone is credited to nobody.
func flavourLine(label, name string, palette Palette) Line {
	line, credited := Line{Flavour: true}, name == ""
	for i, piece := range flavourPieces(label) {
		if i > 0 {
			line.Spans = append(line.Spans, Span{Text: " "})
		}
		span, after := Span{Text: piece, Italic: true}, ": "
		switch last := len(piece) - 1; {
		case strings.HasPrefix(piece, "(("):
			line.Spans = append(line.Spans, Span{Text: piece, Aside: true})
			continue
		case last > 1 && piece[0] == '*' && piece[last] == '*':
			span.Text, after = fullStop(strings.TrimSpace(piece[1:last])), " "
		case piece[0] == '(':
			after = " "
		case piece[0] == '"' || strings.HasPrefix(piece, "“"):
			span.Italic = false
		}
		if !credited {
			if rest, ok := strings.CutPrefix(span.Text, name+" "); ok {
				span.Text, after = rest, " "
			}
			line.Spans = append(line.Spans, Span{Text: name, Name: true, Hue: palette.Hue(name)}, Span{Text: after})
			credited = true
		}
		line.Spans = append(line.Spans, span)
	}
	return line
}

// fullStop ends a sentence that has no end.
func fullStop(text string) string {
	if last, _ := utf8.DecodeLastRuneInString(text); unicode.IsLetter(last) || unicode.IsDigit(last) {
		return text + "."
	}
	return text
}

// withoutFlavour returns a typed line without the flavour at its ends, which is told apart.
func withoutFlavour(typed, label string) string {
	pieces := flavourPieces(label)
	for _, piece := range slices.Backward(pieces) {
		if rest, ok := strings.CutSuffix(typed, piece); ok && rest != "" {
			typed = strings.TrimRight(rest, " ")
		}
	}
	typed = strings.TrimSuffix(strings.TrimSuffix(typed, " #"), " -")
	for _, piece := range pieces {
		for _, spelling := range []string{piece, strings.Trim(piece, "*")} {
			if rest, ok := strings.CutPrefix(typed, spelling+" "); ok {
				typed = rest
			}
		}
	}
	return typed
}

// talkSpans sets the asides in talk apart.
func talkSpans(text string) []Span {
	var spans []Span
	for {
		before, _, found := strings.Cut(text, "((")
		if !found || !strings.Contains(text[len(before):], "))") || endsInDice(before) {
			return append(spans, Span{Text: text})
		}
		end := len(before) + asideLength(text[len(before):])
		spans, text = append(spans, Span{Text: before}, Span{Text: text[len(before):end], Aside: true}), text[end:]
	}
}

// commandLike is for talk in format 1, which does not say what was Prefixed.
var commandLike = regexp.MustCompile(`^(!|///?)\pL`)

// isDialogue is false for a command that the bot did not know, which is stored as talk.
func isDialogue(said remark) bool {
	return said.Action || !said.Prefixed && !commandLike.MatchString(said.Text)
}
