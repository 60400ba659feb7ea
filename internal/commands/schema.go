package commands

import (
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"rollbot/internal/lists"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

const (
	maxOwnFields      = 40
	maxOwnKinds       = 100
	maxOwnNameLetters = 20
	// schemaChanged is the event of a field or a kind that was added or removed.
	schemaChanged rounds.EventKind = "schema.changed"
	// These stand for a table's own fields and kinds in a pack, so no kind may have their names.
	fieldRow, kindRow = "field", "kind"
	conditionRow      = "condition"
)

var (
	fieldWordsArg = &rounds.Arg{Name: "add|remove KIND NAME [number] [cm]", Form: rounds.Text, Optional: true}
	kindVerbArg   = &rounds.Arg{Name: "add|remove", Form: rounds.Word, Optional: true}
	kindNameArg   = &rounds.Arg{Name: "NAME", Form: rounds.Phrase, Optional: true}
	kindCostArg   = &rounds.Arg{Name: "cost=N", Form: rounds.Assignments, Optional: true}

	ownName = regexp.MustCompile(`^\pL[\pL\d_]*$`)
)

func isOwnName(name string) bool {
	return utf8.RuneCountInString(name) <= maxOwnNameLetters && ownName.MatchString(name)
}

var schemaCommands = []*Command{{
	Name: "field", Aliases: []string{"fields"}, Args: []*rounds.Arg{fieldWordsArg}, Scope: Sheets, RefusedInAs: true,
	Controls: fieldControls,
	Summary:  "Lists this table's own fields. A CM adds one to a kind: text, or a number; with cm only a CM sets it. Removing one keeps its values.",
	Examples: []string{"field add char xp number cm", "field add char domain", "field remove char xp", "field"},
	Uses: []Use{
		{When: startsWith("add", "remove"), Right: onlyCMMay("add or remove a field"), Reach: table.Move, Run: changeField},
		{Reach: table.Lookup, Run: listFields},
	},
}, {
	Name: "kind", Aliases: []string{"kinds"}, Args: []*rounds.Arg{kindVerbArg, kindNameArg, kindCostArg}, Scope: Sheets, RefusedInAs: true,
	Controls: kindControls,
	Summary:  "Lists the kinds of sheet. A CM adds one of this table's own, or changes its cost, in a game that has something to pay with.",
	Examples: []string{"kind add land cost=3", "kind remove land", "kind"},
	Uses: []Use{
		{When: startsWith("add", "remove"), Right: onlyCMMay("add or remove a kind"), Reach: table.Move, Run: changeKind},
		{Reach: table.Lookup, Run: listKinds},
	},
}}

// fieldType says what one of the table's own fields holds, and who sets it.
func fieldType(own rounds.OwnField) string {
	holds := "text"
	if own.Number {
		holds = "number"
	}
	if own.CM {
		return holds + ", cm"
	}
	return holds
}

func listFields(c *Context) error {
	if typed := parser.Fold(c.Text(fieldWordsArg)); typed != "" && typed != "list" {
		return rounds.Refusef("Say add or remove, as in !field add char xp number")
	}
	items := lists.Map(c.Schema().Fields, func(own rounds.OwnField) string {
		return fmt.Sprintf("%s %s (%s)", own.Kind, own.Name, fieldType(own))
	})
	c.sayList("This table's own fields", items, "; ",
		"This table has no fields of its own. A CM adds one with !field add KIND NAME, and !help KIND lists the game's.")
	return nil
}

func changeField(c *Context) error {
	var words []string
	for _, word := range slices.DeleteFunc(parser.Words(c.Text(fieldWordsArg)), parser.Word.IsFiller) {
		words = append(words, parser.Fold(word.Text))
	}
	if len(words) < 3 {
		return rounds.Refusef("Give a kind and a name, as in !field %s %s xp", words[0], c.Game.Kinds[0].Name)
	}
	kind, err := findKind(c.Table, words[1])
	if err != nil {
		return err
	}
	own := rounds.OwnField{Kind: kind.Name, Name: words[2]}
	if words[0] == "remove" {
		return removeField(c, own)
	}
	for _, word := range words[3:] {
		trait, err := parser.Choice(word, "number", "text", "cm")
		if err != nil {
			return rounds.Refusef("%s A field's name is one word.", rounds.Spoken(err))
		}
		own.Number, own.CM = own.Number || trait == "number", own.CM || trait == "cm"
	}
	changed, err := addField(c, kind, own)
	if err == nil && !changed {
		return rounds.Refusef("The kind %s has that field already. !field lists them.", kind.Name)
	}
	return err
}

// ownFieldAt returns the index in the schema of one of the table's own fields, or -1.
func ownFieldAt(c *Context, kind, name string) int {
	return slices.IndexFunc(c.Schema().Fields, func(own rounds.OwnField) bool { return own.Kind == kind && own.Name == name })
}

// addField adds a field, or changes the one of that name. It reports false if that is no change.
func addField(c *Context, kind *rounds.Kind, own rounds.OwnField) (changed bool, err error) {
	schema := c.Schema()
	at := ownFieldAt(c, own.Kind, own.Name)
	builtIn, _ := c.Field(kind, own.Name)
	others := lists.Filter(schema.Fields, func(other rounds.OwnField) bool { return other.Kind == kind.Name })
	switch {
	case at >= 0 && schema.Fields[at] == own:
		return false, nil
	case at >= 0:
		schema.Fields[at] = own
	case !isOwnName(own.Name):
		return false, rounds.Refusef("%s cannot name a field. Give one word of up to 20 letters, digits and _.", parser.Quote(own.Name))
	case builtIn != nil && !builtIn.Optional || slices.Contains([]string{"for", "count", kindRow}, own.Name):
		return false, rounds.Refusef("%s has a meaning on %s sheets already. Choose another name.", own.Name, kind.Name)
	case len(others) >= maxOwnFields:
		return false, rounds.Refusef("A kind has at most %d fields of a table's own. !field remove takes one away.", maxOwnFields)
	default:
		schema.Fields = append(schema.Fields, own)
	}
	c.Narrate(rounds.Event{Kind: schemaChanged, What: own.Name, New: fieldType(own)}, "Each %s now has the field %s (%s).", kind.Name, own.Name, fieldType(own))
	if builtIn != nil && at < 0 {
		c.Sayf("It takes the place of the game's own %s.", own.Name)
	}
	return true, nil
}

func removeField(c *Context, own rounds.OwnField) error {
	schema, at := c.Schema(), ownFieldAt(c, own.Kind, own.Name)
	if at < 0 {
		return rounds.Refusef("This table has given %s no field %s. !field lists its own.", own.Kind, parser.Quote(own.Name))
	}
	schema.Fields = slices.Delete(schema.Fields, at, at+1)
	c.Narrate(rounds.Event{Kind: schemaChanged, What: own.Name}, "No %s has the field %s now. Its values are kept, in case it comes back.", own.Kind, own.Name)
	return nil
}

func price(c *Context, cost int) string {
	if currency := c.traits().Currency; currency != "" && cost > 0 {
		return fmt.Sprintf(" (%d %s)", cost, currency)
	}
	return ""
}

func listKinds(c *Context) error {
	if c.Has(kindVerbArg) {
		if _, err := parser.Choice(c.Text(kindVerbArg), "add", "remove", "list"); err != nil {
			return err
		}
	}
	var own []string
	for _, kind := range c.Schema().Kinds {
		if !kind.Removed {
			own = append(own, kind.Name+price(c, kind.Cost))
		}
	}
	c.Sayf("The game's kinds: %s.", rounds.List(kindNames(c.Game.Kinds)))
	c.sayList("This table's own", own, ", ", "A CM adds others with !kind add NAME.")
	return nil
}

func changeKind(c *Context) error {
	name := parser.Fold(c.Text(kindNameArg))
	switch {
	case name == "":
		return rounds.Refusef("Give its name, as in !kind add land")
	case parser.Fold(c.Text(kindVerbArg)) == "remove":
		return removeKind(c, name)
	}
	changed, err := addKind(c, name, c.Assignments(kindCostArg))
	if err == nil && !changed {
		return rounds.Refusef("This table has that kind already. !kind lists them.")
	}
	return err
}

// addKind adds a kind, or changes the cost of the one of that name. It reports false if that is no change.
func addKind(c *Context, name string, values []parser.Assignment) (changed bool, err error) {
	schema, own := c.Schema(), rounds.OwnKind{Name: name}
	at := slices.IndexFunc(schema.Kinds, func(other rounds.OwnKind) bool { return other.Name == name })
	if at >= 0 && !schema.Kinds[at].Removed {
		own.Cost = schema.Kinds[at].Cost
	}
	for _, value := range values {
		if value.Key != "cost" || value.Sign != 0 {
			return false, keyErrorf(value.Key, "A kind takes only cost=N. !field add gives it fields.")
		}
		if own.Cost, err = parser.Int(value.Value, 0, rounds.MaxAmount); err != nil {
			return false, rounds.KeyError{Key: value.Key, Err: err}
		}
	}
	taken, _ := findKind(c.Table, name)
	switch {
	case own.Cost > 0 && price(c, own.Cost) == "":
		return false, keyErrorf("cost", "The %s game has nothing to pay with. Leave the cost out.", c.Game.Name)
	case at >= 0 && schema.Kinds[at] == own:
		return false, nil
	case at >= 0:
		schema.Kinds[at] = own
	case !isOwnName(name):
		return false, rounds.Refusef("%s cannot name a kind. Give one word of up to 20 letters, digits and _.", parser.Quote(name))
	case taken != nil || slices.Contains([]string{fieldRow, kindRow, "all", "fight", "game", "about", "name", rounds.None}, name):
		return false, rounds.Refusef("%s has a meaning here already. Choose another name.", name)
	case len(schema.Kinds) >= maxOwnKinds:
		return false, rounds.Refusef("A table has at most %d kinds of its own.", maxOwnKinds)
	default:
		schema.Kinds = append(schema.Kinds, own)
	}
	c.Narrate(rounds.Event{Kind: schemaChanged, What: name, Amount: own.Cost}, "This table now has the kind %s%s.", name, price(c, own.Cost))
	c.Sayf("!new %s NAME makes one.", name)
	return true, nil
}

func removeKind(c *Context, name string) error {
	schema := c.Schema()
	at := slices.IndexFunc(schema.Kinds, func(own rounds.OwnKind) bool { return own.Name == name && !own.Removed })
	switch {
	case at < 0:
		return rounds.Refusef("This table has no kind %s of its own. !kind lists them.", parser.Quote(name))
	case len(c.All(name)) > 0:
		return rounds.Refusef("There are still sheets of that kind. Type !delete all %s first.", name)
	}
	schema.Kinds[at].Removed = true
	schema.Fields = slices.DeleteFunc(schema.Fields, func(own rounds.OwnField) bool { return own.Kind == name })
	c.Narrate(rounds.Event{Kind: schemaChanged, What: name}, "This table no longer has the kind %s.", name)
	return nil
}
