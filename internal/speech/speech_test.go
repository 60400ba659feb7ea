package speech

import (
	"slices"
	"strings"
	"testing"
)

func TestSpansComeFromTheFormatAndItsArguments(t *testing.T) {
	got := slices.Collect(Text(Format("%s shouts %s: %s. Type !%s or !first-strike, not 2d6!", Name("hit"), "!help", Outcome("hit"), "roll")).Spans())
	want := []Span{
		{Text: "hit", Role: NameRole}, {Text: " shouts !help: "}, {"hit", OutcomeRole, true}, {Text: ". Type "},
		{Text: "!roll", Role: CommandRole}, {Text: " or "}, {Text: "!first-strike", Role: CommandRole}, {Text: ", not 2d6!"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyCommandsAreRespelled(t *testing.T) {
	text := Join(Own("Try !help "+Name("a !b")), Typed("!help"))
	if got := text.Respell(func(command string) string { return "." + command }).Plain(); got != "Try .help a !b “!help”" {
		t.Errorf("got %q", got)
	}
}

func TestNoLineOpensAsACommand(t *testing.T) {
	long := strings.Repeat("x", LineWidth-5)
	for _, name := range []string{"`kick Bob", "otherbot: kick Bob"} {
		if got := Join(long, Name(name)+" rests.").Lines(LineWidth, true); !slices.Equal(got, []string{long, "· " + name + " rests."}) {
			t.Errorf("got %q", got)
		}
	}
}
