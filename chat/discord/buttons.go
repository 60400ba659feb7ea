package discord

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/internal/transport"
	"rollbot/rounds"
)

// Discord's limits on components.
const (
	mostRows, buttonsInRow, optionsInMenu = 5, 5, 25
	labelSize, optionSize, formLabelSize  = 80, 100, 30
)

// action is what a button or a menu's option does. It is all in its id, so that it works after a restart.
type action struct {
	// Press is zero for the button that opens one's own choices.
	transport.Press
	// move is set, in place of a Choice, to open those choices of a question that differ only in their target.
	move string
	// blank names what a form must ask for first.
	blank string
}

func (a action) id() string {
	return strings.TrimRight(strings.Join([]string{"do", a.Key, a.Choice, a.move, a.blank}, "|"), "|")
}

func readAction(id string) action {
	parts := append(strings.SplitN(id, "|", 5), "", "", "", "")
	return action{transport.Press{Key: parts[1], Choice: parts[2]}, parts[3], parts[4]}
}

// opens reports whether it only shows choices.
func (a action) opens() bool {
	return a.Choice == ""
}

func (a action) form() *form {
	input := &component{Type: inputComponent, CustomID: "blank", Style: oneLine}
	return &form{action{Press: a.Press}.id(), a.blank, []component{{Type: labelComponent, Label: a.blank, Component: input}}}
}

// cut shortens a label.
func cut(text string, size int) string {
	if speech.DiscordSize(text) <= size {
		return text
	}
	return speech.DiscordHead(text, size-1) + "…"
}

// item is a button, or an option of a menu.
type item struct {
	action
	label, hint string
	style       int
}

func choiceItem(q transport.Question, choice rounds.Choice, label string) item {
	it := item{label: label, hint: strings.Trim(choice.Odds+" · "+choice.Hint, " ·"), style: grey}
	it.Press, it.blank = transport.Press{Key: q.Key, Choice: transport.ChoiceID(choice)}, cut(choice.Blank, formLabelSize)
	if choice.Final {
		it.style = red
	} else if q.For.ID != 0 || q.Urgent {
		it.style = blue
	}
	return it
}

func moveOf(choice rounds.Choice) string {
	return transport.Digest(choice.Verb + "\x00" + choice.With)
}

func targetItems(q transport.Question, move []rounds.Choice) []item {
	return lists.Map(move, func(choice rounds.Choice) item {
		return choiceItem(q, choice, cmp.Or(choice.Target.Name, transport.Label(choice, false)))
	})
}

func buttonRows(items []item) (rows []component) {
	for row := range slices.Chunk(items, buttonsInRow) {
		rows = append(rows, component{Type: rowComponent, Components: lists.Map(row, func(it item) component {
			return component{Type: buttonComponent, CustomID: it.id(), Label: cut(it.label, labelSize), Style: it.style}
		})})
	}
	return rows
}

// withMenus adds a menu of some items to some rows, or several if they are many.
func withMenus(rows []component, title string, items []item) []component {
	for part := range slices.Chunk(items, optionsInMenu) {
		menu := component{Type: menuComponent, CustomID: fmt.Sprint("menu", len(rows)), Placeholder: title + "…"}
		if len(items) > optionsInMenu {
			menu.Placeholder = title + ": " + part[0].label + " to " + part[len(part)-1].label
		}
		menu.Placeholder, menu.Options = cut(menu.Placeholder, optionSize), lists.Map(part, func(it item) menuOption {
			return menuOption{cut(it.label, optionSize), it.id(), cut(it.hint, optionSize)}
		})
		rows = append(rows, component{Type: rowComponent, Components: []component{menu}})
	}
	return rows
}

// layOut gives each move of some questions a button. One with several targets gets a menu if there is room for all such,
// and else a button that opens one. If the buttons are too many, they become menus themselves. last ends the buttons.
func layOut(questions []transport.Question, last ...item) []component {
	var plain, folded []item
	var menus []component
	several := len(lists.Filter(questions, func(q transport.Question) bool { return q.For.ID != 0 })) > 1
	for _, q := range questions {
		for _, move := range lists.Group(lists.Distinct(q.Choices), moveOf) {
			label := transport.Label(move[0], len(move) == 1 && q.For.ID == 0)
			if several && q.For.ID != 0 {
				label = q.For.Name + ": " + label
			}
			it := choiceItem(q, move[0], label)
			// What gives a fight up takes a second press.
			if len(move) > 1 || move[0].Final {
				it.action, it.label = action{Press: transport.Press{Key: q.Key}, move: moveOf(move[0])}, label+"…"
			}
			if folded = append(folded, it); len(move) > 1 {
				menus = withMenus(menus, label, targetItems(q, move))
			} else {
				plain = append(plain, it)
			}
		}
	}
	const mostMenus = 3
	if rows := slices.Concat(menus, buttonRows(append(plain, last...))); len(rows) <= mostRows && len(menus) <= mostMenus {
		return rows
	}
	if rows := buttonRows(append(slices.Clip(folded), last...)); len(rows) <= mostRows {
		return rows
	}
	rows := withMenus(nil, "Choose", folded)
	return append(rows[:min(len(rows), mostRows-len(last))], buttonRows(last)...)
}

// roomButtons are for a message that all can see. It has a question's own only if that is the one which is asked, and no secret.
func roomButtons(questions []transport.Question) []component {
	asked := lists.Filter(questions, func(q transport.Question) bool { return q.For.ID != 0 || q.Urgent })
	switch {
	case len(questions) == 0:
		return nil
	case asked == nil:
		return buttonRows([]item{{label: "What can I do?", style: grey}})
	case slices.ContainsFunc(asked, func(q transport.Question) bool { return q.Secret || q.Player.ID != asked[0].Player.ID }):
		return buttonRows([]item{{label: "Choose…", style: blue}})
	}
	return layOut(asked, item{label: "More…", style: grey})
}

// ownChoices words and lays out someone's own questions, or the one move of them that they have opened.
func ownChoices(questions []transport.Question, opened action) (speech.Text, []component) {
	var asked []string
	for _, q := range questions {
		move := lists.Filter(q.Choices, func(c rounds.Choice) bool { return q.Key == opened.Key && moveOf(c) == opened.move })
		switch {
		case len(move) == 1:
			label := transport.Label(move[0], true)
			return speech.Text(label + "? " + move[0].Hint), buttonRows([]item{choiceItem(q, move[0], label)})
		case move != nil:
			label := transport.Label(move[0], false)
			rows := withMenus(nil, label, targetItems(q, move))
			return speech.Text(label + ": choose whom."), rows[:min(len(rows), mostRows)]
		case q.For.ID != 0:
			asked = append(asked, speech.Name(q.For.Name)+": "+q.Text)
		case q.Urgent:
			asked = append(asked, q.Text)
		}
	}
	return speech.Join(asked...), layOut(questions)
}
