package commands

import (
	"fmt"
	"strconv"
	"strings"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

// listWidth keeps a look-up to two lines.
const listWidth = 2*speech.LineWidth - 60

// fitted joins as many items as fit in width bytes, and counts the rest.
func fitted(items []string, separator string, width int) string {
	if fit := fitting(items, separator, width); fit < len(items) {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:fit], separator), len(items)-fit)
	}
	return strings.Join(items, separator)
}

// fitting counts the items that fit in width bytes. The first always does.
func fitting(items []string, separator string, width int) int {
	gap := len(speech.Text(separator).Plain())
	for i, item := range items {
		if width -= len(item) + gap; width < 0 && i > 0 {
			return i
		}
	}
	return len(items)
}

// lineWidth is how many bytes fit in one message of the table's network.
func (c *Context) lineWidth() int {
	return c.Room.Capabilities.Length
}

// quoted is speech.Typed in about width bytes.
func quoted(typed string, width int) string {
	return speech.Typed(parser.Shorten(typed, width-len("“”")))
}

// sayList says as many items as fit in two lines, under a title, or else that there are none.
func (c *Context) sayList(title string, items []string, separator, none string) {
	if items == nil {
		c.Sayf("%s", speech.Own(none))
	} else {
		c.Sayf("%s: %s.", title, fitted(items, separator, listWidth))
	}
}

// sayEach says those of some sentences that are not empty.
func (c *Context) sayEach(sentences ...string) {
	for _, sentence := range sentences {
		if sentence != "" {
			c.Sayf("%s", sentence)
		}
	}
}

func joinInts(numbers []int, separator string) string {
	return strings.Join(lists.Map(numbers, strconv.Itoa), separator)
}

// someNames lists a few of some names, with those that differ only in their number as one.
func someNames(names []string) string {
	return rounds.Some(speech.Folded(names), "and")
}
