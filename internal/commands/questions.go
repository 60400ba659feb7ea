package commands

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/journal"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

// lastWidth is as much as one line can set off, when its dice are told in full.
const lastWidth = 12 * speech.LineWidth

var askedArg = &rounds.Arg{Name: "NAME", Optional: true, Noun: "character"}

// questionCommands answer a question by its noun, in few words.
var questionCommands = []*Command{{
	Name: "hp", Aliases: []string{"health", "stamina"}, Args: []*rounds.Arg{askedArg}, RewriteArgs: characterOfNick,
	Summary:  "Gives your health and stamina, or another's.",
	Examples: []string{"hp Bob", "hp"}, IsQuestion: true, Uses: []Use{{Reach: table.Lookup, Run: sayHealth}},
}, {
	Name: "powers", Aliases: []string{"moves", "abilities", "skills", "spells"}, Args: []*rounds.Arg{askedArg}, RewriteArgs: characterOfNick,
	Summary:  "Lists what you can fight with, or what another can.",
	Examples: []string{"powers Bob", "powers"}, IsQuestion: true, Uses: []Use{{Reach: table.Lookup, Run: sayPowers}},
}, {
	Name: "turn", Aliases: []string{"who", "whose turn"}, TakesFight: true,
	Summary:    "Says who is awaited, and what they can type.",
	IsQuestion: true, Uses: []Use{{Reach: table.Lookup, Run: sayTurn}},
}, {
	Name: "order", Aliases: []string{"init", "initiative", "turn order"}, TakesFight: true,
	Summary:    "Gives the order of play, or the initiatives while there is none yet.",
	IsQuestion: true, Uses: []Use{{Reach: table.Lookup, Run: sayOrder}},
}, {
	Name: "last", TakesFight: true,
	Summary:    "Tells the last move that rolled dice in full, with every face.",
	IsQuestion: true, Uses: []Use{{Reach: table.Lookup, Run: sayLast}},
}}

func namedOrOwn(c *Context, arg *rounds.Arg) (rounds.Record, error) {
	if record := cmp.Or(rounds.Given[rounds.Record](c.Call, arg), c.Character()); record != nil {
		return record, nil
	}
	return nil, rounds.Refusef("You have no character yet; add a name to ask about another's. %s", speech.Own(c.Game.Start))
}

// bodiesOf returns the sheets that have a character's health: its own, or else those that it holds.
func bodiesOf(c *Context, character rounds.Record) []rounds.Record {
	return lists.Filter(append([]rounds.Record{character}, c.Holdings(character)...), func(r rounds.Record) bool {
		return slices.ContainsFunc(c.KindOf(r).Fields, func(f *rounds.Field) bool { return f.Max != "" })
	})
}

func sayHealth(c *Context) error {
	character, err := namedOrOwn(c, askedArg)
	if err != nil {
		return err
	}
	var told []string
	for _, body := range bodiesOf(c, character) {
		var parts []string
		for _, field := range c.Fields(c.KindOf(body)) {
			if field.Max == "" && field.Name != c.traits().Fields.Effects {
				continue
			}
			value := field.Public(c.Table, body)
			if c.Unveiled {
				value = field.Get(c.Table, body)
			}
			switch {
			case value == rounds.None || value == rounds.Withheld(body):
			case field.Max == "":
				parts = append(parts, "under "+value)
			case c.Unveiled || !field.Veiled(body):
				most, _ := c.Field(c.KindOf(body), field.Max) // The declaration names it.
				parts = append(parts, value+"/"+most.Get(c.Table, body)+" "+field.Name)
			default:
				parts = append(parts, value)
			}
		}
		told = append(told, body.Head().String()+": "+rounds.List(parts))
	}
	if told == nil {
		c.Sayf("%s", describe(c.Table, character))
	} else {
		c.Sayf("%s.", fitted(told, "; ", listWidth))
	}
	return nil
}

// toolsOf returns what a character and its bodies hold, but not those bodies.
func toolsOf(c *Context, character rounds.Record) (tools []rounds.Record) {
	bodies := bodiesOf(c, character)
	for _, held := range c.Holdings(character) {
		if slices.Contains(bodies, held) {
			tools = append(tools, c.Holdings(held)...)
		} else {
			tools = append(tools, held)
		}
	}
	return tools
}

// ownSheet returns the tool of the speaker's that has a folded name, or nil.
func ownSheet(c *Context, name string) rounds.Record {
	if character := c.Character(); character != nil {
		for _, tool := range toolsOf(c, character) {
			if parser.Fold(tool.Head().Name) == name && !tool.Head().Secret {
				return tool
			}
		}
	}
	return nil
}

func sayPowers(c *Context) error {
	if c.traits().System != nil {
		c.Sayf("%s", speech.Own(definitionOf(c.Game, contract.PlayTopic).Meaning))
		return nil
	}
	character, err := namedOrOwn(c, askedArg)
	if err != nil {
		return err
	}
	switch tools := toolsOf(c, character); {
	case tools != nil:
		c.Sayf("%s has %s.", character.Head(), described(c, tools))
	case character.Head().Hidden:
		c.Sayf("%s has used none yet.", character.Head())
	case defines(c.Game, contract.MakingTopic):
		c.Sayf("%s has none yet. !help %s says how to make some.", character.Head(), contract.MakingTopic)
	default:
		c.Sayf("This game has no powers. !show gives %s's sheet, and !help lists the moves.", character.Head())
	}
	return nil
}

// viewOfFight is the speaker's fight as the room may see it, or a list where it could be any.
func viewOfFight(c *Context) rounds.View {
	_ = c.engine().Choose(c.Call)
	c.Budget.Finalize()
	view := c.Game.View(c.Table).Public()
	view.Members = WithApprovals(c.Table, view.Members)
	return view
}

// promptOf only names those who are awaited in several fights, since their choices differ.
func promptOf(view rounds.View) string {
	if view.Fight != 0 || view.Awaited == nil {
		return view.SpokenPrompt()
	}
	names := lists.Map(view.Awaited, func(who rounds.Awaited) string { return who.Name })
	return "Waiting for " + someNames(names) + "."
}

func sayTurn(c *Context) error {
	view := viewOfFight(c)
	c.Sayf("%s", strings.TrimSpace(view.Summary+" "+promptOf(view)))
	return nil
}

func sayOrder(c *Context) error {
	view := viewOfFight(c)
	title, order := "Order", view.Order
	if len(order) == 0 {
		title, order = "Initiative, lowest first", initiatives(c, view.Members)
	}
	if len(order) == 0 {
		return sayTurn(c)
	}
	places := make([]string, len(order))
	for i, place := range order {
		places[i] = place.String() + " " + place.Slot
		if place.Done {
			places[i] += " (done)"
		}
	}
	c.Sayf("%s: %s.", title, fitted(places, ", ", listWidth))
	return nil
}

func initiatives(c *Context, members []rounds.Member) (order []rounds.Place) {
	rolls, fields := map[rounds.ID]int{}, c.traits().Fields.Order
	if fields == nil {
		return nil
	}
	for _, m := range members {
		sheet := c.Sheet(m.ID)
		if field, err := c.Field(c.KindOf(sheet), fields[0]); err == nil && m.Out == "" {
			if roll, err := strconv.Atoi(field.Get(c.Table, sheet)); err == nil {
				rolls[m.ID], order = roll, append(order, rounds.Place{Ref: m.Ref, Slot: strconv.Itoa(roll)})
			}
		}
	}
	slices.SortStableFunc(order, func(a, b rounds.Place) int { return cmp.Compare(rolls[a.ID], rolls[b.ID]) })
	return order
}

func sayLast(c *Context) error {
	if open, _ := c.Game.Fights(c.Table); len(open) > 1 {
		_ = c.engine().Choose(c.Call) // Where it could be any, the latest of all is told.
	}
	journals, id, last, fight := journalsOf(c), c.Log.Entry.Table, c.Log.Entry.Number, c.Focus
	return c.Background(rounds.ToRoom, func(ctx context.Context) (string, error) {
		told, err := journals.LastMove(ctx, id, last, fight, lastWidth)
		return told, journal.Fault(err)
	})
}
