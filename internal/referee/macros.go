package referee

import (
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/budget"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// These are for one person, at all tables together.
const (
	maxMacros     = 200
	maxMacroBytes = 64_000
)

// macro is dice that a person has saved.
type macro struct {
	// Table is Everywhere for one that was saved in private.
	Table storage.TableID `json:"table,omitempty"`
	Name  string          `json:"name"`
	Dice  string          `json:"dice"`
}

func macrosNote(person rounds.PersonID) note[[]macro] {
	return note[[]macro]{storage.Everywhere, "people", fmt.Sprint("macros/", person)}
}

var macroArg = &rounds.Arg{Name: "NAME [DICE]", Form: rounds.Text, Optional: true}

func macroCommands() []*rounds.Command {
	return []*rounds.Command{{
		Name: "macro", Aliases: []string{"macros"}, Args: []*rounds.Arg{macroArg},
		Summary:  "Saves dice under a name for !roll, shows them, or lists yours; none deletes. One saved in private works at every table.",
		Examples: []string{"macro axe 1d12+3", "macro axe none", "macro"},
		Run:      general((*action).macro),
	}}
}

func (a *action) macroScope() storage.TableID {
	if a.room.private() {
		return storage.Everywhere
	}
	return a.tableID
}

// macros returns those that the speaker can use here, the nearest first: this
// table's, then those for everywhere. In private all of theirs work.
func (a *action) macros() []macro {
	var here, others []macro
	for _, m := range slices.Backward(macrosNote(a.speaker).read(a.book)) {
		if m.Table == a.macroScope() {
			here = append(here, m)
		} else if m.Table == storage.Everywhere || a.room.private() {
			others = append(others, m)
		}
	}
	return append(here, others...)
}

func (a *action) macrosByName() map[string]macro {
	if a.knownMacros == nil {
		a.knownMacros = map[string]macro{}
		for _, m := range slices.Backward(a.macros()) {
			a.knownMacros[parser.Fold(m.Name)] = m
		}
	}
	return a.knownMacros
}

func (a *action) findMacro(name string) (macro, bool) {
	found, ok := a.macrosByName()[parser.Fold(name)]
	return found, ok
}

// Macro implements rounds.Host.
func (a *action) Macro(name string) (string, bool) {
	found, ok := a.macrosByName()[name]
	a.budget.Spend(budget.Key + budget.Bytes(len(found.Dice)))
	return found.Dice, ok
}

func (a *action) macro(c *rounds.Call) error {
	a.effect = looksUp
	text := c.Text(macroArg)
	end := strings.IndexAny(text+" ", " =")
	name, dice := text[:end], parser.Unquote(strings.TrimLeft(text[end:], " ="))
	old, exists := a.findMacro(name)
	deletes := parser.Fold(dice) == rounds.None || parser.Fold(dice) == "delete"
	switch {
	case text == "":
		a.listMacros(c)
	case dice != "" && !deletes:
		return a.saveMacro(c, macro{a.macroScope(), name, dice})
	case !exists:
		return rounds.Refusef("You have no macro %s. !macro lists yours, and !macro NAME DICE saves one.", parser.Quote(name))
	case deletes:
		macrosNote(a.speaker).update(a.book, func(all *[]macro) { *all = slices.DeleteFunc(*all, func(m macro) bool { return m == old }) })
		c.Sayf("%s deletes the macro %s, which was %s", c.Who(), old.Name, quoted(old.Dice, lineWidth))
	default:
		c.Sayf("%s's macro %s = %s", c.Who(), old.Name, quoted(old.Dice, listWidth))
	}
	return nil
}

func (a *action) listMacros(c *rounds.Call) {
	var names, items []string
	for _, m := range a.macros() {
		if !slices.Contains(names, parser.Fold(m.Name)) {
			names, items = append(names, parser.Fold(m.Name)), append(items, m.Name+" = "+quoted(m.Dice, 60))
		}
	}
	if items == nil {
		c.Sayf("%s has no macros. !macro axe 1d12+3 saves one, and !roll axe uses it.", c.Who())
		return
	}
	slices.Sort(items)
	c.Sayf("%s's macros: %s", c.Who(), fitted(items, "; ", listWidth))
}

func (a *action) saveMacro(c *rounds.Call, saved macro) error {
	if err := parser.CheckMacroName(saved.Name); err != nil {
		return err
	}
	all := slices.DeleteFunc(macrosNote(a.speaker).read(a.book), func(m macro) bool {
		return m.Table == saved.Table && parser.Fold(m.Name) == parser.Fold(saved.Name)
	})
	if len(all) >= maxMacros {
		return rounds.Refusef("You have %d macros, which is the most. !macro NAME none deletes one.", maxMacros)
	}
	size := len(saved.Dice)
	for _, m := range all {
		size += len(m.Dice)
	}
	if size > maxMacroBytes {
		return rounds.Refusef("Your macros would take more than %d bytes, which is the most. !macro NAME none deletes one.", maxMacroBytes)
	}
	macrosNote(a.speaker).write(a.book, append(all, saved))
	a.knownMacros = nil

	// It is read once it is saved, so that one which uses itself is caught.
	rolls, err := a.diceReader().Rolls(saved.Dice)
	if err != nil {
		return err
	}
	if rolls[0].Bare {
		return rounds.Refusef("%s holds no dice. Give some, as in !macro %s 1d12+3", parser.Quote(saved.Dice), saved.Name)
	}
	if _, err := a.diceReader().Rolls(saved.Name); err != nil {
		return err
	}
	markPlaying(a.book, a.speaker)
	var read []string
	for _, roll := range rolls {
		read = append(read, roll.Expr.String())
	}
	c.Sayf("%s saves %s = %s%s. !roll %[2]s uses it.", c.Who(), saved.Name, parser.Shorten(strings.Join(read, "; "), lineWidth), unreadNote(rolls[0]))
	return nil
}
