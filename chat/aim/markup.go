package aim

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"rollbot/chat"
	"rollbot/internal/speech"
)

// plainText returns what a person sees of a message, on one line.
func plainText(markup string) string {
	var text strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(markup)); ; {
		switch tokens.Next() {
		case html.ErrorToken:
			text.Write(tokens.Raw()) // A "<" that no ">" closes was meant as itself.
			return strings.Join(strings.Fields(text.String()), " ")
		case html.TextToken:
			text.Write(tokens.Text())
		case html.StartTagToken, html.SelfClosingTagToken:
			tokens.NextIsNotRawText()
			if name, _ := tokens.TagName(); string(name) == "br" || string(name) == "p" || string(name) == "div" {
				text.WriteByte(' ')
			}
		default:
		}
	}
}

// toMarkup writes a reply in ASCII that every client shows as it was meant. A
// quote is an entity too, since an escaped one can cut a message short.
func toMarkup(text string) string {
	var markup strings.Builder
	if strings.HasPrefix(strings.TrimLeftFunc(text, isBlank), hostCommand) {
		markup.WriteString("&#183; ") // Or the server would roll, and drop the line.
	}
	var bold, coloured bool
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		text = text[size:]
		switch {
		case string(r) == speech.ColourMark:
			if coloured {
				markup.WriteString("</font>")
			}
			code := text[:min(2, len(text))]
			colour, opens := colours[code]
			if coloured = colour != ""; coloured {
				markup.WriteString(`<font color="` + colour + `">`)
			}
			if opens {
				text = text[len(code):]
			}
		case string(r) == chat.Bold && bold:
			bold = false
			markup.WriteString("</b>")
		case string(r) == chat.Bold:
			bold = true
			markup.WriteString("<b>")
		case entities[r] != "":
			markup.WriteString(entities[r])
		case unicode.IsControl(r):
			markup.WriteByte(' ')
		case r > unicode.MaxASCII:
			markup.WriteString("&#" + strconv.Itoa(int(r)) + ";")
		default:
			markup.WriteRune(r)
		}
	}
	if bold {
		markup.WriteString("</b>")
	}
	if coloured {
		markup.WriteString("</font>")
	}
	return markup.String()
}

// colours leaves names plain: they are many, and a tag is long.
var colours = map[string]string{speech.Red: "#d03030", speech.Green: "#208020", speech.Orange: "#c06000", speech.Teal: ""}

var entities = map[rune]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;"}

func isBlank(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r)
}
