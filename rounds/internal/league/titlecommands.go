package league

import (
	"cmp"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

var (
	newTitleArg   = &rounds.Arg{Name: "NAME", Form: rounds.Text}
	titleArg      = &rounds.Arg{Name: "NAME", Form: rounds.Text}
	givenArg      = &rounds.Arg{Name: "NAME to CHARACTER", Form: rounds.Text}
	shownTitleArg = &rounds.Arg{Name: "NAME", Form: rounds.Text, Optional: true}
)

var titleCommands = []*rounds.Command{{
	Name: "title", Aliases: []string{"titles"}, Args: []*rounds.Arg{shownTitleArg}, Lookup: true,
	Summary:  "Says who holds each title, or gives one's line of holders.",
	Examples: []string{"title Belt", "title"},
	Ready:    needTitles, Run: showTitles,
}, {
	Name: "title add", Args: []*rounds.Arg{newTitleArg}, CMOnly: true,
	Summary:  "Makes a title, which is vacant.",
	Examples: []string{"title add Belt"},
	Run:      addTitle,
}, {
	Name: "title give", Args: []*rounds.Arg{givenArg}, CMOnly: true,
	Summary:  "Hands a title to a character.",
	Examples: []string{"title give Belt to Ann"},
	Ready:    needTitles, Run: giveTitle,
}, {
	Name: "title vacate", Args: []*rounds.Arg{titleArg}, CMOnly: true,
	Summary:  "Takes a title from its holder.",
	Examples: []string{"title vacate Belt"},
	Ready:    needTitles, Run: withTitle(vacateTitle),
}, {
	Name: "title remove", Aliases: []string{"title delete"}, Args: []*rounds.Arg{titleArg}, CMOnly: true,
	Summary:  "Ends a title, with its line of holders.",
	Examples: []string{"title remove Belt"},
	Ready:    needTitles, Run: withTitle(removeTitle),
}}

func needTitles(c *rounds.Call) (err error) {
	if len(Titles(c.Table)) == 0 {
		_, err = FindTitle(c.Table, "")
	}
	return err
}

func withTitle(run func(*rounds.Call, string) error) func(*rounds.Call) error {
	return func(c *rounds.Call) error {
		name, err := FindTitle(c.Table, c.Text(titleArg))
		if err != nil {
			return err
		}
		return run(c, name)
	}
}

func showTitles(c *rounds.Call) error {
	if !c.Has(shownTitleArg) {
		holders := lists.Map(Titles(c.Table), func(name string) string {
			if holder := Holder(c.Table, name); holder != 0 {
				return rounds.Bold(name) + ": " + refOf(c.Table, holder).String()
			}
			return rounds.Bold(name) + ": vacant"
		})
		c.Sayf("%s.", strings.Join(holders, "; "))
		return nil
	}
	name, err := FindTitle(c.Table, c.Text(shownTitleArg))
	if err != nil {
		return contract.IdleForStrangers(c, err)
	}
	holders := lists.Map(publicTitle(c.Table, name).Reigns, func(r contract.Reign) string {
		if r.Holder.Name == "" {
			return "vacant"
		}
		return speech.Format("%s from %s (%s)", r.Holder, c.Day(r.Since), rounds.Count(r.Defences, "defence"))
	})
	c.Sayf("%s, from the latest: %s.", rounds.Bold(name), rounds.Some(holders, "and"))
	return nil
}

func addTitle(c *rounds.Call) error {
	name, all := parser.Unquote(c.Text(newTitleArg)), titlesAt(c.Table)
	if err := rounds.CheckSpelling(name); err != nil {
		return err
	}
	switch taken, _ := lists.Find(all.Names, func(other string) bool { return parser.Look(other) == parser.Look(name) }); {
	case taken != "":
		return rounds.Refusef("There is a title called %s already. !titles lists them.", taken)
	case len(all.Names) >= maxTitles:
		return rounds.Refusef("A game has at most %d titles. !title remove NAME ends one.", maxTitles)
	}
	all.Names = append(all.Names, name)
	c.Narrate(rounds.Event{Kind: titleChanged, What: name}, "%s makes the title %s.", who(c), rounds.Bold(name))
	c.Sayf("It is vacant: !fight NAME vs NAME for %s books a duel for it.", rounds.Typed(name))
	return nil
}

func giveTitle(c *rounds.Call) error {
	err := rounds.Refusef("Say to whom, as in !title give Belt to Ann")
	// A title's own name may hold a "to".
	for text, rest := c.Text(givenArg), c.Text(givenArg); rest != ""; {
		before, word, after := Cut(rest, "to")
		if word == "" {
			break
		}
		name, noTitle := FindTitle(c.Table, text[:len(text)-len(rest)]+before)
		holder, nobody := Character(c, after)
		if err, rest = cmp.Or(noTitle, nobody), after; err != nil {
			continue
		}
		if Holder(c.Table, name) == holder.Head().ID {
			return rounds.Refusef("%s holds %s already.", holder.Head().Name, name)
		}
		crown(c.Table, name, holder.Head().ID, 0)
		c.Narrate(rounds.Event{Kind: titleChanged, What: name}, "%s gives %s to %s.", who(c), rounds.Bold(name), holder.Head())
		return nil
	}
	return err
}

func vacateTitle(c *rounds.Call, name string) error {
	if Holder(c.Table, name) == 0 {
		return rounds.Refusef("%s is vacant already.", name)
	}
	vacate(c.Table, name)
	return nil
}

func removeTitle(c *rounds.Call, name string) error {
	all := titlesAt(c.Table)
	all.Names, *titleCalled(c.Table, name) = lists.Filter(all.Names, func(other string) bool { return other != name }), title{}
	c.Narrate(rounds.Event{Kind: titleChanged, What: name}, "%s ends the title %s.", who(c), rounds.Bold(name))
	return nil
}
