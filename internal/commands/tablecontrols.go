package commands

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"rollbot/chat"
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/people"
	"rollbot/internal/phrasing"
	"rollbot/internal/sheetfile"
	"rollbot/parser"
	"rollbot/rounds"
)

// These are the controls of the commands whose arguments are free text, or that do several things.

func rollControls(*Context) []Control {
	withDice := func(title, line, about, example string) Control {
		boxes := []Box{{Label: "Dice", Example: example, Required: true}}
		return Control{Place: Dice, Anyone: true, Title: title, Line: line, About: about, Boxes: boxes}
	}
	return []Control{
		withDice("Roll dice", "roll", "A roll that all see.", "1d20+5"),
		withDice("Roll in secret", "secret", "Only you and the CMs see it.", "1d100"),
		withDice("Odds", "odds", "The chance of a roll.", "2d6 >= 7"),
	}
}

func fairnessControls(*Context) []Control {
	return []Control{
		{Place: Dice, Anyone: true, Title: "My luck", Line: "luck me"},
		{Title: "Reveal the dice's seed", Line: "fair reveal", About: "Anyone can then check each die so far."},
	}
}

func forceControls(*Context) []Control {
	return []Control{{
		Title: "Force the dice", About: "Chooses the faces of the game's next dice. Everyone is told.", Line: "force",
		Boxes: []Box{{Label: "Faces, or none to take them back", Example: "6 6", Required: true}},
	}}
}

func boardControls(*Context) []Control {
	return []Control{{
		Title: "Void all links", Line: "board reset",
		Warning: "Void the links to the board and the recaps, and end every seat and invitation?",
	}}
}

func sceneControls(c *Context) []Control {
	var controls []Control
	switch _, open := c.Log.OpenScene(); {
	case !open:
		controls = []Control{{
			Title: "Start a scene", Line: "scene start", Boxes: []Box{{Label: "Its title", Quoted: true}},
			About: "Records the talk too, for a recap of the whole evening. Each fight has a recap anyway.",
		}}
	case c.Settings.Recording:
		controls = []Control{{Title: "End the scene", Line: "scene end"}, {Title: "Pause the scene", Line: "scene pause"}}
	default:
		controls = []Control{{Title: "End the scene", Line: "scene end"}, {Title: "Resume the scene", Line: "scene resume"}}
	}
	for i := range controls {
		controls[i].Place = Playing
	}
	ended := Box{Label: "Which", Type: Menu, Required: true, LeftOut: max(0, c.Settings.Scenes-mostOptions)}
	for number := c.Settings.Scenes; number > ended.LeftOut; number-- {
		if scene := c.Log.Scene(number); scene.Last != 0 && !scene.Deleted {
			label := cmp.Or(scene.Title, fmt.Sprint("Scene ", number))
			ended.Options = append(ended.Options, contract.Option{Value: strconv.Itoa(number), Label: label})
		}
	}
	return append(controls, withOptions(Control{
		Title: "Delete a scene's talk", Line: "scene delete", Boxes: []Box{ended}, Warning: "Delete that talk for good?",
	})...)
}

// withOptions returns a control unless its first box has nothing to choose from.
func withOptions(control Control) []Control {
	if control.Boxes[0].Options == nil {
		return nil
	}
	return []Control{control}
}

func ruleControls(c *Context) (controls []Control) {
	for _, rule := range slices.Concat(c.Game.Rules, TableRules()) {
		box := Box{Label: "Usually " + rule.Default, Value: c.RuleValue(rule), Required: true}
		if _, err := rule.Normalize("?"); err != nil {
			if menu, ok := errors.AsType[phrasing.NoOption](err); ok {
				box.Type, box.Options = Menu, optionsOf(menu.Options...)
			}
		}
		control := Control{Place: HouseRules, Title: Titled(rule.Name), About: PlainWords(rule.Summary)}
		control.Line, control.Boxes = "rule "+rule.Name, []Box{box}
		if rule == people.SeatsRule.Rule {
			control.Warning = "Turning seats off shuts every browser out of this table, yours too. Go on?"
		}
		controls = append(controls, control)
	}
	return controls
}

func fieldControls(c *Context) []Control {
	remove := Box{Label: "Which", Type: Menu, Required: true}
	for _, own := range c.Schema().Fields {
		remove.Options = append(remove.Options, optionsOf(own.Kind+" "+own.Name)...)
	}
	return append([]Control{{
		Title: "Add a field", About: "Gives the sheets of a kind a field of your own, such as xp.", Line: "field add",
		Boxes: []Box{
			{Label: "Kind of sheet", Type: Menu, Options: optionsOf(kindNames(c.Kinds())...), Required: true},
			{Label: "Its name, in one word", Required: true},
			{Label: "It holds a number", Type: Tick, Options: optionsOf("number")},
			{Label: "Only a CM sets it", Type: Tick, Options: optionsOf("cm")},
		},
	}}, withOptions(Control{Title: "Remove a field", Line: "field remove", Boxes: []Box{remove}})...)
}

func kindControls(c *Context) []Control {
	add := Control{Title: "Add a kind of sheet", About: "For things of your own, such as lands.", Line: "kind add"}
	add.Boxes = []Box{{Label: "Its name, in one word", Required: true}}
	if currency := c.traits().Currency; currency != "" {
		add.Boxes = append(add.Boxes, Box{Label: "Its cost in " + currency, Type: Number, Before: "cost="})
	}
	unused := lists.Filter(kindNames(c.Kinds()[len(c.Game.Kinds):]), func(kind string) bool { return !c.Any(kind) })
	remove := Box{Label: "Which", Type: Menu, Required: true, Options: optionsOf(unused...)}
	return append([]Control{add}, withOptions(Control{Title: "Remove a kind", Line: "kind remove", Boxes: []Box{remove}})...)
}

// loadControls offers only the sheets whose names are free.
func loadControls(c *Context) (controls []Control) {
	if !c.CM {
		return nil
	}
	defer func(saw bool) { c.Secrets = saw }(c.Secrets)
	c.Secrets = true
	isUnheld := func(r rounds.Record) bool { return r.Head().Holder == 0 }
	for name, pack := range readablePacks(c) {
		all := lists.Filter(pack.Sheets, func(sheet sheetfile.Sheet) bool { return !isDefinition(sheet) })
		free := lists.Filter(all, func(sheet sheetfile.Sheet) bool { return !slices.ContainsFunc(c.Called(sheet.Name), isUnheld) })
		box := Box{Label: "Only these, or with none ticked all", Type: Ticks, LeftOut: max(0, len(free)-mostOptions)}
		if len(free) < len(all) {
			box.Label, box.Required = "Which of those that are not here yet", true
		}
		for _, sheet := range free[:len(free)-box.LeftOut] {
			box.Options = append(box.Options, contract.Option{Value: `"` + sheet.Name + `"`, Label: sheet.Name})
		}
		if len(free) > 0 || len(all) == 0 {
			controls = append(controls, Control{
				Place: Preparing, Title: "Load " + name, About: PlainWords(parser.Shorten(pack.About, maxAboutShown)),
				Line: "load " + rounds.Typed(name), Boxes: []Box{box}, InSecret: true,
			})
		}
	}
	return controls
}

func spawnControls(c *Context) []Control {
	if !c.CM {
		return nil
	}
	isNPC := func(kind string) bool { return c.Game.Kind(kind) != nil && c.Game.Kind(kind).NPC }
	box := Box{Label: "Of whom", Required: true}
	c.offerSheets(&box, &rounds.Arg{}, func(r rounds.Record) bool { return isNPC(r.Head().Kind) })
	offer := func(kind, name, source string) {
		option := contract.Option{Value: `"` + name + `"`, Label: name + " (" + source + ")"}
		switch isNew := !slices.ContainsFunc(box.Options, func(o contract.Option) bool { return o.Value == option.Value }); {
		case !isNPC(kind) || !isNew:
		case len(box.Options) < 3*mostOptions:
			box.Options = append(box.Options, option)
		default:
			box.LeftOut++
		}
	}
	for _, saved := range c.Library() {
		offer(saved.Kind, saved.Name, "your library")
	}
	for name, pack := range readablePacks(c) {
		for _, sheet := range pack.Sheets {
			offer(parser.Fold(sheet.Kind), sheet.Name, name)
		}
	}
	return withOptions(Control{
		Place: Preparing, Title: "Spawn monsters", Line: "spawn",
		About: "Makes numbered copies, at full strength. They enter the fight, if one is open.",
		Boxes: []Box{box, {Label: "How many", Type: Number, Value: "1", Required: true}},
	})
}

// noControls is for a command whose buttons stand beside what they are about: a sheet, a person or a step.
func noControls(*Context) []Control {
	return nil
}

// PersonControls returns what a CM can do about someone else at the table.
func (c *Context) PersonControls(user chat.User) (controls []Control) {
	id, name := c.Room.Known(user), c.Room.Handle(user)
	if !c.CM || id == c.Speaker || user.Identity == "" {
		return nil
	}
	add := func(applies bool, title, line, warning string) {
		if applies {
			controls = append(controls, Control{Title: title, Line: line + " " + name, Warning: warning})
		}
	}
	sheet := Box{Label: "Which character", Required: true}
	c.offerSheets(&sheet, &rounds.Arg{}, func(r rounds.Record) bool {
		_, noPlayer := c.Field(c.KindOf(r), rounds.PlayerField.Name)
		return noPlayer == nil && r.Head().Holder == 0 && (id == 0 || r.Head().Player != id)
	})
	controls = withOptions(Control{Title: "Hand over a character", Line: "set", Boxes: []Box{sheet}, End: ` player="` + name + `"`})
	isCM, ignored := c.Room.IsCM(user), c.Room.Ignores(user)
	isSeated := slices.ContainsFunc(c.Room.Passes.Seated(), func(seat people.Pass) bool { return seat.Person == id })
	add(!isCM && !user.Unprivileged, "Make a CM", "cm add", user.Nick+" will see all secrets, and can override anything. Go on?")
	add(slices.Contains(c.Settings.CMs, id), "Remove as a CM", "cm remove", "")
	add(isSeated, "End their seat", "seat off", "End "+user.Nick+"'s seat? If they are a guest, that voids the invitation too.")
	add(!isCM && !ignored, "Ignore", "ignore", "Stop hearing "+user.Nick+" at this table?")
	add(ignored, "Hear again", "unignore", "")
	return controls
}

// SheetControls returns what the speaker can do with a whole sheet, beside editing it.
func (c *Context) SheetControls(record rounds.Record) (controls []Control) {
	sheet, name := record.Head(), ` "`+c.FullName(record)+`"`
	if sheet.Holder != 0 || !c.KindOf(record).Playable {
		return nil
	}
	if sheet.Player == c.Speaker && !sheet.Secret && c.Character() != record {
		controls = append(controls, Control{Title: "Play as " + sheet.Name, Line: "be" + name})
	}
	if c.CM && c.NeedApproved(record) != nil {
		controls = append(controls, c.ApprovalControl(record))
	}
	if line := c.engine().Challenge(c.Call, sheet.Name); line != "" && !c.engine().Shortcuts(c.Call).Engaged {
		boxes := []Box{
			{Label: "Friendly: it is not ranked", Type: Tick, Options: optionsOf("friendly")},
			{Label: "Slow: each has a day to answer", Type: Tick, Options: optionsOf("slow")},
		}
		for _, option := range c.traits().FightOptions {
			boxes = append(boxes, Box{Label: Titled(option.Name), Example: option.Default, Before: option.Name + "="})
		}
		controls = append(controls, Control{Title: "Challenge", Line: line, Boxes: boxes})
	}
	if c.Controls(record) {
		controls = append(controls, Control{Title: "Keep in my library", Line: "save" + name})
	}
	return controls
}

// LibraryControls returns what the speaker can do with a sheet in their library.
func (c *Context) LibraryControls(saved SavedSheet) (controls []Control) {
	name := ` "` + saved.Name + `"`
	if kind := c.KindCalled(saved.Kind); kind != nil && (c.CM || NeedOpenSheets(c.Table, c.Speaker) == nil) {
		bring := Control{Title: "Bring to this table", Line: "bring" + name}
		if c.CheckName(kind, saved.Name) != nil {
			bring.Title = "Bring under another name"
			bring.Boxes = []Box{{Label: "Its name here", Before: "as ", Quoted: true, Required: true}}
		}
		controls = append(controls, bring)
	}
	return append(controls, Control{Title: "Remove", Line: "unsave" + name, Warning: "Take " + saved.Name + " out of your library?"})
}

// ApprovalControl approves a character only as it is now.
func (c *Context) ApprovalControl(root rounds.Record) Control {
	return Control{Title: "Approve", Line: `approve "` + root.Head().Name + `" version=` + version(c.Table, root)}
}
