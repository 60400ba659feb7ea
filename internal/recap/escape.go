package recap

import (
	"regexp"
	"strings"
	"unicode"
)

// printable drops what could steer a terminal, start a line or turn text around.
// Typed lines are clean already, but the names of rooms and users are the network's.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		movesText := r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
		if unicode.IsControl(r) || movesText {
			return -1
		}
		return r
	}, text)
}

// Older Markdown knows no backslash before an angle bracket.
var markdownMarks = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`,
	"[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "#", `\#`, "$", `\$`, "{", `\{`,
)

// BBCode has no escape that all forums know, so brackets become their wide twins.
var bbcodeMarks = strings.NewReplacer("[", "［", "]", "］", "<", "＜", ">", "＞")

// Some spreadsheets start a cell after a semicolon too.
var formula = regexp.MustCompile(`(^|;)([ "]*[-=+@＝＋－＠])`)

func escapeCell(text string) string {
	text = printable(text)
	if !strings.ContainsAny(text, "-=+@＝＋－＠") {
		return text
	}
	return formula.ReplaceAllString(text, "$1'$2")
}
