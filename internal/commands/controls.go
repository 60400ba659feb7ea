package commands

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

// mostOptions is how many sheets a control offers for one argument.
const mostOptions = 60

// Control is a button or a small form that spells a command, so that nobody need type it.
type Control struct {
	Title, About string
	Place        Place
	// Line starts the command, each box that is filled in adds to it, and End comes last.
	Line, End string
	Boxes     []Box
	// Warning, if set, must be confirmed.
	Warning string
	// Anyone is set if it is not only for a CM.
	Anyone bool
	// InSecret is set if it is given as a private message, unless its user says otherwise.
	InSecret bool
}

// Place is the part of a page in which a control belongs.
type Place int

// The places.
const (
	Setup Place = iota
	Playing
	Preparing
	HouseRules
	Dice
	League
)

// Box asks for one argument of a control, or one field of a sheet.
type Box struct {
	Label, Help string
	Type        BoxType
	// Value is what it starts with, and Example what it shows while it is empty.
	Value, Example string
	Options        []contract.Option
	// LeftOut counts the options for which there was no room.
	LeftOut  int
	Required bool
	// Spare boxes are out of sight until they are asked for.
	Spare bool

	// Key is the field that it sets, in a sheet's form.
	Key string
	// Before stands before the value in a control's command, and Quoted has the value in quotes.
	Before string
	Quoted bool
	// Sheets are those of the Options, if they name any.
	Sheets []rounds.ID
}

// BoxType is the kind of input that a box is.
type BoxType string

// The types. The value of Ticks is a list with commas.
const (
	Text   BoxType = ""
	Prose  BoxType = "prose"
	Number BoxType = "number"
	Menu   BoxType = "menu"
	Tick   BoxType = "tick"
	Ticks  BoxType = "ticks"
)

// AllControls returns those of the commands that the speaker can give now, for one of several fights or for 0.
func (c *Context) AllControls(fight int) (controls []Control) {
	defer func(focus int) { c.Focus = focus }(c.Focus)
	all := slices.Concat(lists.Map(c.Game.Commands, ofGame), general)
	// Those with no title have the place -1, and so come last.
	slices.SortStableFunc(all, func(a, b *Command) int { return cmp.Compare(uint(c.titlePlace(a)), uint(c.titlePlace(b))) })
	for _, command := range all {
		c.Focus = fight
		var own []Control
		if command.Controls != nil {
			own = command.Controls(c)
		} else if command.hasControl() {
			own = c.declaredControl(command)
		}
		for _, control := range own {
			if fight != 0 && command.TakesFight {
				control.End += fmt.Sprint(" fight", fight)
			}
			if c.CM || control.Anyone {
				controls = append(controls, control)
			}
		}
	}
	return controls
}

func (command *Command) hasControl() bool {
	return command.syntax.Tool || slices.ContainsFunc(command.Uses, func(use Use) bool { return use.Right != nil })
}

func (c *Context) titlePlace(command *Command) int {
	return slices.IndexFunc(c.titles(), func(title contract.Option) bool { return title.Value == command.Name })
}

func (c *Context) titles() []contract.Option {
	return slices.Concat(c.traits().Forms.Titles, c.traits().Forms.LeagueTitles)
}

// declaredControl makes a control of a command's arguments, unless the command would be refused.
func (c *Context) declaredControl(command *Command) []Control {
	syntax := command.syntax
	if syntax.CMOnly && !c.CM || syntax.Ready != nil && syntax.Ready(c.Call) != nil {
		return nil
	}
	control := Control{Title: Titled(syntax.Name), About: PlainWords(syntax.Summary), Line: syntax.Name}
	if at := c.titlePlace(command); at >= 0 {
		control.Title = c.titles()[at].Label
	}
	if command.belongsToGame {
		control.Place, control.Anyone = Playing, !syntax.CMOnly
	}
	if c.titlePlace(command) >= len(c.traits().Forms.Titles) {
		control.Place = League
	}
	for _, arg := range syntax.Args {
		boxes, possible := c.boxesFor(arg, c.engine().InputFor(c.Call, syntax, arg))
		if !possible {
			return nil
		}
		control.Boxes = append(control.Boxes, boxes...)
	}
	return []Control{control}
}

func (c *Context) boxesFor(arg *rounds.Arg, input contract.Input) (boxes []Box, possible bool) {
	box := Box{Label: cmp.Or(input.Label, Titled(strings.ToLower(arg.Name))), Value: input.Value, Required: !arg.Optional}
	switch {
	case input.Parts != nil:
		return c.partBoxes(input.Parts)
	case input.Ticks:
		box.Type, box.Options, box.Before, box.Required = Ticks, input.Options, rounds.None+", ", false
	case input.Options != nil:
		box.Type, box.Options = Menu, input.Options
	case arg.Form == rounds.Name:
		box.Label = cmp.Or(input.Label, "Who")
		if c.offerSheets(&box, arg, input.Suits); box.Options == nil {
			return nil, arg.Optional && input.Suits == nil
		}
		box.Required = box.Required || input.Suits != nil && input.Label == ""
	case arg.Form == rounds.Keyword:
		box.Type, box.Options = Tick, optionsOf(arg.Name)
	case arg.Form == rounds.Number:
		box.Type = Number
	case arg.Form == rounds.Word && strings.Contains(arg.Name, "|"):
		box.Label, box.Type, box.Options = cmp.Or(input.Label, "Which"), Menu, optionsOf(strings.Split(arg.Name, "|")...)
	case arg.Form == rounds.Assignments:
		return c.keyBoxes(arg, input.Keys), true
	case arg.Form == rounds.Phrase:
		box.Quoted = true
	case arg.Form == rounds.Amount:
		box.Label, box.Example = cmp.Or(input.Label, "How much"), "5, or 2d6"
	}
	return []Box{box}, true
}

// partBoxes leaves out an optional part that has nothing to choose from.
func (c *Context) partBoxes(parts []contract.Input) (boxes []Box, possible bool) {
	for _, part := range parts {
		box := Box{Label: part.Label, Options: part.Options, Required: !part.Optional, Quoted: part.Options == nil && part.Kind == ""}
		if part.Kind != "" {
			c.offerSheets(&box, &rounds.Arg{}, func(r rounds.Record) bool { return r.Head().Kind == part.Kind && !r.Head().Secret })
		}
		if box.Before = strings.TrimLeft(part.Before+" ", " "); !box.Quoted {
			box.Type, box.Sheets = Menu, nil
		}
		// Two parts of a kind take two sheets.
		alike := lists.Filter(parts, func(other contract.Input) bool { return part.Kind != "" && other.Kind == part.Kind })
		if box.Quoted || len(box.Options) >= max(1, len(alike)) {
			boxes = append(boxes, box)
		} else if box.Required {
			return nil, false
		}
	}
	return boxes, true
}

// keyBoxes asks for each key of an argument. One that declares none has its key in its name, as "combat=N" does.
func (c *Context) keyBoxes(arg *rounds.Arg, keys []*rounds.Field) (boxes []Box) {
	const mostShown = 4
	if keys == nil {
		key, _, _ := strings.Cut(arg.Name, "=")
		keys = []*rounds.Field{{Name: key}}
	}
	for _, key := range keys {
		box := c.FieldBox(key)
		box.Before, box.Quoted, box.Spare = key.Name+"=", true, len(keys) > mostShown
		box.Required = len(keys) == 1 && !arg.Optional
		boxes = append(boxes, box)
	}
	return boxes
}

// FieldBox returns the box for a field, with no value yet.
func (c *Context) FieldBox(field *rounds.Field) Box {
	input := c.traits().Forms.Input(field.Name)
	if strings.HasPrefix(field.Summary, "This table's own") {
		input = contract.Input{} // It only shares a name with one of the game's.
	}
	box := Box{Label: cmp.Or(input.Label, Titled(field.Name)), Example: field.Default, Options: input.Options}
	if input.Label == "" {
		box.Help = PlainWords(field.Summary)
	}
	switch {
	case input.Ticks:
		box.Type = Ticks
	case input.Options != nil:
		box.Type = Menu
	case slices.Equal(field.Options, []string{"no", "yes"}):
		box.Type, box.Options = Tick, optionsOf("yes")
	case field.Options != nil:
		box.Type, box.Options = Menu, optionsOf(field.Options...)
	case field.Prose:
		box.Type = Prose
	}
	return box
}

// offerSheets gives a box the sheets that an argument can name, those in the fight first.
func (c *Context) offerSheets(box *Box, arg *rounds.Arg, suits func(rounds.Record) bool) {
	defer func(saw bool) { c.Secrets = saw }(c.Secrets)
	c.Secrets = c.CM && arg.Among == nil
	var records []rounds.Record
	if arg.Among != nil {
		records = arg.Among(c.Call)
	} else {
		records, box.LeftOut = c.standingSheets()
	}
	if suits != nil {
		records = lists.Filter(records, suits)
	}
	box.Type, box.LeftOut = Menu, box.LeftOut+max(0, len(records)-mostOptions)
	if arg.Many || arg.Wild {
		box.Type = Ticks
	}
	if arg.After != "" {
		box.Before = arg.After + " "
	}
	for _, r := range records[:min(len(records), mostOptions)] {
		option := contract.Option{Value: `"` + c.FullName(r) + `"`, Label: c.FullName(r)}
		if r.Head().Secret {
			option.Label += " (secret)"
		}
		box.Options, box.Sheets = append(box.Options, option), append(box.Sheets, r.Head().ID)
	}
}

// standingSheets returns the members of the fight, and then the oldest of the others that have a name to themselves.
func (c *Context) standingSheets() (records []rounds.Record, leftOut int) {
	for _, member := range c.Game.View(c.Table).Members {
		if member.ID != 0 {
			records = append(records, c.Sheet(member.ID))
		}
	}
	for _, kind := range c.Game.Kinds {
		if !kind.SharesName {
			first, all := c.First(kind.Name, mostOptions)
			records, leftOut = append(records, Present(c.Table, first)...), leftOut+all-len(first)
		}
	}
	return lists.Distinct(records), leftOut
}

// For returns the control with a sheet filled in, if its first box offers that.
func (control Control) For(sheet rounds.ID) (Control, bool) {
	if len(control.Boxes) == 0 {
		return control, false
	}
	first := control.Boxes[0]
	at := slices.Index(first.Sheets, sheet)
	if at >= 0 {
		control.Line, control.Boxes = control.Line+" "+first.Before+first.Options[at].Value, control.Boxes[1:]
	}
	return control, at >= 0
}

// IsRule reports whether the control's one box holds a house rule.
func (control Control) IsRule() bool {
	return control.Place == HouseRules
}

func optionsOf(values ...string) []contract.Option {
	return lists.Map(values, func(value string) contract.Option { return contract.Option{Value: value, Label: value} })
}

// Titled turns a name such as remind_after into a label.
func Titled(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + strings.ReplaceAll(name[size:], "_", " ")
}

// PlainWords gives some of the bot's own words, such as a summary, as a page shows them.
func PlainWords(own string) string {
	return speech.Text(speech.Own(own)).WithoutAdvice().Plain()
}
