package speech

import "strings"

// ColourMark and two digits open a colour in Styled text, and ColourMark alone ends it.
const ColourMark = "\x03"

// These are those of IRC's colours that can be read on white and on black alike.
const (
	Green  = "03"
	Red    = "04"
	Orange = "07"
	Teal   = "10"
)

var colours = [1 << 8]string{NameRole: Teal, HarmRole: Red, HealingRole: Green, CommandRole: Orange}

// Styled returns a line with IRC's codes for bold and colour. Nicks that are
// called at its start have none, since irssi would then not know them.
func (t Text) Styled() string {
	var out strings.Builder
	out.Grow(len(t) + len(t)/4)
	var stressed, coloured bool
	for span := range t.Spans() {
		stress := span.Stressed || span.Role == CallRole && out.Len() > 0
		switch {
		case stress != stressed:
			out.WriteString(stressMark)
		case coloured && strings.IndexAny(span.Text, "0123456789") == 0:
			out.WriteString(stressMark + stressMark) // Or the digit would be read as a colour.
		}
		colour := colours[span.Role]
		stressed, coloured = stress, colour != ""
		if coloured {
			out.WriteString(ColourMark + colour)
		}
		out.WriteString(span.Text)
		if coloured {
			out.WriteString(ColourMark)
		}
	}
	if stressed {
		out.WriteString(stressMark)
	}
	return out.String()
}
