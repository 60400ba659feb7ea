package league

import (
	"fmt"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

// ControlTitles are those of the league's controls, in order.
var ControlTitles = []contract.Option{
	{Value: "tourney open", Label: "Open a tournament"}, {Value: "tourney start", Label: "Start the tournament"},
	{Value: "tourney award", Label: "Give a walkover"}, {Value: "tourney cancel", Label: "Call the tournament off"},
	{Value: "tourney leave", Label: "Leave the tournament"}, {Value: "book", Label: "Book a duel"},
	{Value: "title add", Label: "Make a title"}, {Value: "title give", Label: "Give a title"},
	{Value: "title vacate", Label: "Vacate a title"}, {Value: "title remove", Label: "End a title"},
	{Value: "result", Label: "Enter a result"}, {Value: "void", Label: "Void a result"},
	{Value: "season end", Label: "End the season"},
}

// TitleInput asks for one of the titles that suit.
func TitleInput(t *rounds.Table, label, before string, suits func(holder rounds.ID) bool) contract.Input {
	input := contract.Input{Label: label, Before: before, Optional: before != "", Options: []contract.Option{}}
	for _, name := range Titles(t) {
		if suits == nil || suits(Holder(t, name)) {
			input.Options = append(input.Options, contract.Option{Value: `"` + name + `"`, Label: name})
		}
	}
	return input
}

// Parts says how a control asks for one of the league's arguments. It returns nil for any other.
func Parts(c *rounds.Call, command *rounds.Command, arg *rounds.Arg) []contract.Input {
	t, menu := c.Table, contract.Input{Label: "Which", Options: []contract.Option{}}
	offer := func(value, label string) {
		menu.Options = append(menu.Options, contract.Option{Value: value, Label: speech.Text(label).Plain()})
	}
	switch arg {
	case newTitleArg:
		return []contract.Input{{Label: "Its name"}}
	case seasonArg:
		return []contract.Input{{Label: "A name for the season that ends", Optional: true}}
	case titleArg:
		return []contract.Input{TitleInput(t, "Which", "", func(id rounds.ID) bool { return id != 0 || command.Name == "title remove" })}
	case givenArg:
		return []contract.Input{TitleInput(t, "Which", "", nil), {Label: "To whom", Before: "to", Kind: character}}
	case resultArg:
		menu.Label = "How it ended"
		offer("beats", "beat")
		offer("draws", "drew with")
		return []contract.Input{{Label: "Who", Kind: character}, menu, {Label: "Their rival", Kind: character}}
	case formatArg:
		for _, f := range []format{knockout, double, robin} {
			offer(string(f), "A "+formatNames[f])
		}
		return []contract.Input{menu, TitleInput(t, "For a title", "for", nil)}
	case awardedArg:
		const most = 200
		own := tourneyOf(t)
		for _, m := range own.due()[:min(len(own.due()), most)] {
			names := lists.Map(own.pair(m), func(id rounds.ID) string { return t.Sheet(id).Head().Name })
			offer(fmt.Sprintf(`"%s" vs "%s"`, names[0], names[1]), names[0]+" over "+names[1])
			offer(fmt.Sprintf(`"%s" vs "%s"`, names[1], names[0]), names[1]+" over "+names[0])
		}
	case voidedArg:
		const most = 40
		for _, result := range Results(t, 0, most) {
			if !resultOf(t, result.Fight).Void {
				offer(fmt.Sprint("fight", result.Fight), fmt.Sprint("Fight ", result.Fight, ": ", result))
			}
		}
	default:
		return nil
	}
	return []contract.Input{menu}
}
