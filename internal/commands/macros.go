package commands

import (
	"slices"
	"strings"

	"rollbot/internal/lists"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

var macroArg = &rounds.Arg{Name: "NAME [DICE]", Form: rounds.Text, Optional: true}

var macroCommands = []*Command{{
	Name: "macro", Aliases: []string{"macros"}, Args: []*rounds.Arg{macroArg}, Scope: NoTable, RefusedInAs: true,
	Summary:  "Saves dice under a name for !roll, shows them, or lists yours; none deletes. One saved in private works at every table.",
	Examples: []string{"macro axe 1d12+3", "macro axe none", "macro"},
	Uses: []Use{
		{When: givesMacroDice, Reach: table.Arrangement, Run: changeMacro},
		{When: withArgs, Reach: table.Lookup, Run: showMacro},
		{Reach: table.Lookup, Run: listMacros},
	},
}}

func cutMacro(text string) (name, dice string) {
	end := strings.IndexAny(text+" ", " =")
	return text[:end], parser.Unquote(strings.TrimLeft(text[end:], " ="))
}

func givesMacroDice(_ *Context, args string) bool {
	_, dice := cutMacro(args)
	return dice != ""
}

func findMacro(c *Context, name string) (table.Macro, error) {
	found, ok := c.Macros.Usable()[parser.Fold(name)]
	if !ok {
		return found, rounds.Refusef("You have no macro %s. !macro lists yours, and !macro NAME DICE saves one.", parser.Quote(name))
	}
	return found, nil
}

func showMacro(c *Context) error {
	name, _ := cutMacro(c.Text(macroArg))
	found, err := findMacro(c, name)
	if err == nil {
		c.Sayf("%s's macro %s = %s", c.Who(), found.Name, quoted(found.Dice, listWidth))
	}
	return err
}

func listMacros(c *Context) error {
	var items []string
	for _, m := range c.Macros.Usable() {
		items = append(items, m.Name+" = "+quoted(m.Dice, 60))
	}
	if items == nil {
		c.Sayf("%s has no macros. !macro axe 1d12+3 saves one, and !roll axe uses it.", c.Who())
		return nil
	}
	slices.Sort(items)
	c.Sayf("%s's macros: %s", c.Who(), fitted(items, "; ", listWidth))
	return nil
}

func changeMacro(c *Context) error {
	name, dice := cutMacro(c.Text(macroArg))
	if word := parser.Fold(dice); word != rounds.None && word != "delete" {
		return saveMacro(c, name, dice)
	}
	old, err := findMacro(c, name)
	if err == nil {
		c.Macros.Delete(old)
		c.Sayf("%s deletes the macro %s, which was %s", c.Who(), old.Name, quoted(old.Dice, c.lineWidth()))
	}
	return err
}

func saveMacro(c *Context, name, dice string) error {
	if err := parser.CheckMacroName(name); err != nil {
		return err
	}
	if err := c.Macros.Save(name, dice); err != nil {
		return err
	}
	// It is read once it is saved, so that one which uses itself is caught.
	rolls, err := newDiceReader(c).Rolls(dice)
	if err != nil {
		return err
	}
	if rolls[0].Bare {
		return rounds.Refusef("%s holds no dice. Give some, as in !macro %s 1d12+3", parser.Quote(dice), name)
	}
	if _, err := newDiceReader(c).Rolls(name); err != nil {
		return err
	}
	read := lists.Map(rolls, func(roll parser.Roll) string { return roll.Expr.String() })
	shown := parser.Shorten(strings.Join(read, "; "), c.lineWidth())
	c.Sayf("%s saves %s = %s%s. !roll %[2]s uses it.", c.Who(), name, shown, notationNote(rolls[0]))
	return nil
}
