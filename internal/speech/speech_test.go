package speech

import (
	"slices"
	"strings"
	"testing"
)

func TestSpansComeFromTheFormatAndItsArguments(t *testing.T) {
	got := slices.Collect(Text(Format("%s shouts %s: %s. Type !%s or !first-strike, not 2d6!", Name("hit"), "!help", Outcome("hit"), "roll")).Spans())
	want := []Span{
		{Text: "hit", Role: NameRole}, {Text: " shouts !help: "}, {"hit", OutcomeRole, true, ""}, {Text: ". Type "},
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
		if got := Join(long, Name(name)+" rests.").Lines(LineWidth, true); len(got) != 2 || got[1].Plain() != "· "+name+" rests." {
			t.Errorf("got %q", got)
		}
	}
}

func styled(text Text) (lines []string) {
	for _, line := range text.Lines(LineWidth, true) {
		lines = append(lines, line.Styled())
	}
	return lines
}

func TestALineStartsWithThePlainNicksOfThoseWhoAreUp(t *testing.T) {
	long, prompt := strings.Repeat("x", sharedLineWidth), Alert(Call("Bob", "Cy")+": go")
	for _, c := range []struct {
		text Text
		want []string
	}{
		{Join("Hit.", prompt), []string{"Bob,Cy » Hit. \x02Bob,Cy\x02: go"}},
		{Join(long, prompt), []string{long, "Bob,Cy: go"}},
		{Join("Hit.", NewLine("Round 2."), prompt), []string{"Hit.", "Round 2.", "Bob,Cy: go"}},
		{Join(Tag("fight 2")+"Hit.", prompt), []string{"Bob,Cy » [fight 2] Hit. \x02Bob,Cy\x02: go"}},
		{Join(Tag("fight 2")+long, prompt), []string{"[fight 2] " + long, "Bob,Cy: go [fight 2]"}},
		{Join("Hit.", Prompt(Call("Ann")+": go")), []string{"Hit. \x02Ann\x02: go"}},
		{Join("Hit.", Alert(Call("`kick")+": go")), []string{"Hit.", "· \x02`kick\x02: go"}},
	} {
		if got := styled(c.text); !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestColoursTakeNoDigitsAndFitTheLine(t *testing.T) {
	if got := Text(Name("7of9") + "2 " + Harm("5 damage")).Styled(); got != "\x03107of9\x03\x02\x022 \x03045 damage\x03" {
		t.Errorf("got %q", got)
	}
	crowd := Text(strings.Repeat(Name("Þóra")+", ", 200))
	var names int
	for _, line := range styled(crowd) {
		if names += strings.Count(line, "Þóra"); len(line) > LineWidth {
			t.Errorf("a line has %d bytes", len(line))
		}
	}
	if names != 200 {
		t.Errorf("%d names are whole", names)
	}
}

func TestACallKnowsWhomItCallsAndShowsOnlyTheirNames(t *testing.T) {
	text := Text(Call(Person(uint64(6), "Sam, the Bold"), "Kim", Person(uint64(1<<40), "Sam")) + ": " + Name("Ann"))
	var called [][]uint64
	for span := range text.Spans() {
		called = append(called, span.People())
	}
	if want := [][]uint64{{6, 1 << 40}, nil, nil}; !slices.EqualFunc(called, want, slices.Equal) {
		t.Errorf("the spans call %v, want %v", called, want)
	}
	const names = "Sam, the Bold,Kim,Sam: "
	if text.Plain() != names+"Ann" || !strings.HasPrefix(text.Styled(), names) {
		t.Errorf("it shows as %q and %q", text.Plain(), text.Styled())
	}
}

func TestNumbersTakeNoRoomOnALine(t *testing.T) {
	var nicks, people []string
	for id := range uint64(99) {
		nicks, people = append(nicks, "Player"), append(people, Person(1000+id, "Player"))
	}
	lines := func(called []string) (plain []string) {
		for _, line := range Text(Alert(Call(called...)+": "+Command("attack"))).Lines(LineWidth, true) {
			plain = append(plain, line.Plain())
		}
		return plain
	}
	if got, want := lines(people), lines(nicks); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
