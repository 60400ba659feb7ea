package discord

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"rollbot/internal/lists"
	"rollbot/internal/transport"
	"rollbot/parser"
)

// These two are slash commands besides the referee's.
const playCommand, lineCommand = "play", "rollbot"

// Discord's limits on a command's description and on a completion.
const describedWithin, mostSuggestions = 100, 25

func (c *client) menu() []transport.Command {
	return append([]transport.Command{
		{Name: playCommand, Summary: "Shows you what you can do now, as buttons."},
		{Name: lineCommand, Summary: "Takes any command, as you would type it.", Arguments: []transport.Argument{
			{Name: "line", Usage: "Such as: new power Blast damage=2d6", Required: true},
		}},
	}, c.desk.Menu()...)
}

// register puts the slash commands in place of any that the bot had.
func (c *client) register(ctx context.Context) {
	_, application := c.servers.identity()
	put := func(completes bool) error {
		commands := lists.Map(c.menu(), func(known transport.Command) command { return slashFor(known, completes) })
		return retry(ctx, aFewTimes, func() error {
			_, err := call[ignored](ctx, c.api, at(http.MethodPut, "/applications/{}/commands", application), &commands)
			return err
		})
	}
	err := put(true)
	if hasCode(err, badBody) { // Spacebar has no completion.
		c.log.Warn("the slash commands are without completion", "error", err)
		err = put(false)
	}
	if err != nil {
		c.fail("could not register the slash commands", err)
	}
}

func slashFor(known transport.Command, completes bool) command {
	options := lists.Map(known.Arguments, func(arg transport.Argument) commandOption {
		if arg.Keyword {
			return commandOption{Type: tickOption, Name: arg.Name, Description: "With " + arg.Usage}
		}
		return commandOption{textOption, arg.Name, cut(arg.Usage, describedWithin), arg.Required, completes}
	})
	required := lists.Filter(options, func(o commandOption) bool { return o.Required })
	options = slices.Concat(required, lists.Filter(options, func(o commandOption) bool { return !o.Required }))
	// It is installed to servers, and works there and in direct messages.
	return command{known.Name, cut(known.Summary, describedWithin), options, []int{0}, []int{0, 1}}
}

// lineOf returns a slash command as a line that mentions the bot.
func (c *client) lineOf(i interaction) string {
	self, _ := c.servers.identity()
	words := []string{mention(self.ID)}
	if i.Data.Name != lineCommand {
		words = append(words, i.Data.Name)
	}
	// People give the options in any order.
	for _, arg := range lists.First(c.menu(), func(known transport.Command) bool { return known.Name == i.Data.Name }).Arguments {
		given := lists.First(i.Data.Options, func(o givenOption) bool { return o.Name == arg.Name }).text()
		if arg.Keyword && given == "true" {
			words = append(words, arg.Name)
		} else if !arg.Keyword && given != "" {
			words = append(words, given)
		}
	}
	return strings.Join(words, " ")
}

// complete suggests values for the option that is being typed.
func (c *client) complete(i interaction, in place, plays bool) *suggestions {
	found := &suggestions{Choices: []suggestion{}}
	if !plays {
		return found
	}
	focused := lists.First(i.Data.Options, func(o givenOption) bool { return o.Focused })
	asking, name := transport.Message{Thread: in.thread}, i.Data.Name
	asking.Room, asking.From = in.room, c.senderOf(i, in)
	if name == lineCommand {
		name = ""
	}
	typed := parser.Fold(strings.TrimLeft(focused.text(), "!/ "))
	for _, known := range c.desk.Complete(asking, name, focused.Name) {
		fits := strings.Contains(parser.Fold(known.Label), typed) || strings.Contains(parser.Fold(known.Value), typed)
		if fits && len(found.Choices) < mostSuggestions && cut(known.Value, describedWithin) == known.Value {
			found.Choices = append(found.Choices, suggestion{cut(cmp.Or(known.Label, known.Value), describedWithin), known.Value})
		}
	}
	return found
}
