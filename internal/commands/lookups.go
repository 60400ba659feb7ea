package commands

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/lists"
	"rollbot/internal/phrasing"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

var (
	shownArg   = &rounds.Arg{Name: "NAME", Optional: true, Or: "fight"}
	listedArg  = &rounds.Arg{Name: "KIND", Form: rounds.Word, Optional: true}
	columnsArg = &rounds.Arg{Name: "FIELD…", Form: rounds.Text, Optional: true}
	subjectArg = &rounds.Arg{Name: "NAME", Or: "fight"}
	fieldArg   = &rounds.Arg{Name: "FIELD", Form: rounds.Word}
)

var lookupCommands = []*Command{{
	Name: "status", TakesFight: true,
	Summary: "Says where the fight stands, and who is awaited.",
	Uses:    []Use{{Reach: table.Lookup, Run: sayStatus}},
}, {
	Name: "show", Aliases: []string{"sheet", "me", "char", "character", "stats"}, Args: []*rounds.Arg{shownArg}, TakesFight: true,
	RewriteArgs: characterOfNick,
	Summary:     "Shows a sheet, or your own.",
	Examples:    []string{"show Ann", "show Ann.Blast", "show"},
	Uses:        []Use{{Reach: table.Lookup, Run: show}},
}, {
	Name: "list", Args: []*rounds.Arg{listedArg, columnsArg},
	Summary:  "Lists the sheets of a kind, or of all kinds. With fields, it gives those for each.",
	Examples: []string{"list npc", "list char wins losses", "list"},
	Uses:     []Use{{Reach: table.Lookup, Run: list}},
}, {
	Name: "get", Args: []*rounds.Arg{subjectArg, fieldArg}, TakesFight: true,
	Summary: "Gives one field of a sheet, of the fight, or of the tourney.", RewriteArgs: askOfTourney,
	Examples: []string{"get Ann hp", "get fight waiting"},
	Uses:     []Use{{Reach: table.Lookup, Run: get}},
}}

func show(c *Context) error {
	if c.Has(shownArg) && c.Sheets(shownArg) == nil {
		return sayStatus(c)
	}
	record, err := namedOrOwn(c, shownArg)
	if err != nil {
		return err
	}
	audience, held := audienceFor(c, record), c.Holdings(record)
	c.Tellf(audience, "%s", card(c.Table, record))
	noteLook(c, record, record)
	if len(held) > 0 {
		c.Tellf(audience, "Has %s.", described(c, held))
	}
	return nil
}

// audienceFor has a CM's look-up of what a hidden sheet has not used yet answered in private, and in full.
func audienceFor(c *Context, record rounds.Record) rounds.Audience {
	if !c.CM || c.Unveiled || isKnown(c, record) {
		return rounds.ToRoom
	}
	c.Unveiled, c.Log.Entry.Secret = true, true
	return rounds.ToSpeaker
}

// isKnown reports whether the room may know of a sheet.
func isKnown(c *Context, record rounds.Record) bool {
	defer func(saw bool) { c.Secrets = saw }(c.Secrets)
	c.Secrets = false
	sheet := record.Head()
	return !sheet.Secret && (sheet.Holder == 0 || slices.Contains(c.Holdings(c.Sheet(sheet.Holder)), record))
}

// described gives as many of some sheets as fit, each with its fields. That is a look at those.
func described(c *Context, records []rounds.Record) string {
	items := lists.Map(records, func(r rounds.Record) string { return withFields(c.Table, r) })
	noteLook(c, records[0], records[:fitting(items, speech.Joint("; "), listWidth)]...)
	return fitted(items, speech.Joint("; "), listWidth)
}

func withFields(t *rounds.Table, r rounds.Record) string {
	return strings.TrimSuffix(r.Head().Name+" ("+t.Describe(r)+")", " ()")
}

func describe(t *rounds.Table, record rounds.Record) string {
	return strings.TrimSuffix(record.Head().Name+" ("+role(t, record)+"): "+t.Describe(record), ": ") + "."
}

// leadingGauge is a field such as "hp 7/20", before any that could hold typed text.
var leadingGauge = regexp.MustCompile(`^(\w+ -?\d+/\d+)(, |$)`)

// card is describe as a list, with the sheet's gauges as items of their own.
func card(t *rounds.Table, record rounds.Record) string {
	items, rest := []string{}, t.Describe(record)
	for gauge := leadingGauge.FindStringSubmatch(rest); gauge != nil; gauge = leadingGauge.FindStringSubmatch(rest) {
		items, rest = append(items, speech.Gauge(gauge[1])), rest[len(gauge[0]):]
	}
	told := speech.Name(record.Head().Name) + " (" + role(t, record) + ")"
	if items = without(append(items, rest), ""); len(items) > 0 {
		told += speech.Joint(": ") + strings.Join(items, speech.Joint(", "))
	}
	return told + speech.Joint(".")
}

// role gives a sheet's kind, and whose it is.
func role(t *rounds.Table, record rounds.Record) string {
	sheet := record.Head()
	if sheet.Holder != 0 {
		return t.Sheet(sheet.Holder).Head().Name + "'s " + sheet.Kind
	}
	if t.NeedApproved(record) != nil {
		return sheet.Kind + ", " + awaitsApproval
	}
	return sheet.Kind
}

func findKind(t *rounds.Table, typed string) (*rounds.Kind, error) {
	if kind := t.KindCalled(parser.Fold(typed)); kind != nil {
		return kind, nil
	}
	names := kindNames(t.Kinds())
	return nil, rounds.Refusef("The %s game has no kind of sheet called %s. Choose %s.", t.Game.Name, parser.Quote(typed), rounds.Some(names, "or"))
}

func kindNames(kinds []*rounds.Kind) []string {
	return lists.Map(kinds, func(kind *rounds.Kind) string { return kind.Name })
}

func list(c *Context) error {
	kinds := c.Kinds()
	if c.Has(listedArg) {
		kind, err := findKind(c.Table, c.Text(listedArg))
		if err != nil {
			return err
		}
		if columns := slices.DeleteFunc(parser.Words(c.Text(columnsArg)), parser.Word.IsFiller); len(columns) > 0 {
			return listFieldsOf(c, kind, columns)
		}
		kinds = []*rounds.Kind{kind}
	}
	empty := true
	for _, kind := range kinds {
		var names []string
		// No more names than this fit, and the others are only counted.
		first, all := c.First(kind.Name, listWidth/3)
		for _, record := range first {
			name := c.FullName(record)
			if holder := record.Head().Holder; kind.Loose && holder != 0 {
				name = record.Head().Name + " (" + c.Sheet(holder).Head().Name + ")"
			} else if holder == 0 && c.NeedApproved(record) != nil {
				name += " (" + awaitsApproval + ")"
			}
			names = append(names, name)
		}
		names = append(names, make([]string, all-len(first))...)
		if len(names) > 0 {
			c.Sayf("%s: %s.", kind.Name, fitted(names, ", ", max(listWidth/len(kinds), listWidth/8)-len(kind.Name)))
			empty = false
		}
	}
	if empty {
		c.Sayf("There is none yet. !new %s NAME makes one.", kinds[0].Name)
	}
	return nil
}

func listFieldsOf(c *Context, kind *rounds.Kind, columns []parser.Word) error {
	const mostColumns, width = 8, 3 * listWidth
	if len(columns) > mostColumns {
		return rounds.Refusef("Name at most %d fields.", mostColumns)
	}
	var fields []*rounds.Field
	for _, column := range columns {
		field, err := c.Field(kind, parser.Fold(column.Text))
		if err != nil {
			return err
		}
		fields = append(fields, field)
	}
	first, all := c.First(kind.Name, width/12)
	items := lists.Map(first, func(record rounds.Record) string {
		name := record.Head().String()
		if holder := record.Head().Holder; holder != 0 {
			name += " (" + c.Sheet(holder).Head().Name + ")"
		}
		return name + " " + rounds.List(lists.Map(fields, func(field *rounds.Field) string {
			if c.Unveiled {
				return field.Name + " " + parser.Shorten(field.Get(c.Table, record), 60)
			}
			return field.Name + " " + parser.Shorten(field.Public(c.Table, record), 60)
		}))
	})
	if shown := fitting(items, "; ", width); shown < all {
		items = append(items[:shown], fmt.Sprint("and ", all-shown, " more"))
	}
	c.Sayf("%s: %s.", kind.Name, cmp.Or(strings.Join(items, "; "), "there is none yet"))
	return nil
}

// askOfTourney has "tourney phase" read as a fact, unless a sheet has that name.
func askOfTourney(c *Context, args string) string {
	word, rest := parser.CutCommand(args)
	c.asksOfTourney = (word == "tourney" || word == "tournament") && c.traits().Tourney != nil && !c.IsName(word)
	if c.asksOfTourney {
		return "fight " + rest
	}
	return args
}

func get(c *Context) error {
	key := parser.Fold(c.Text(fieldArg))
	record := rounds.Given[rounds.Record](c.Call, subjectArg)
	if c.asksOfTourney {
		fact, err := rounds.FindField(c.traits().Tourney, key, "tourney")
		if err == nil {
			c.Sayf("tourney %s = %s", fact.Name, fact.Get(c.Table, nil))
		}
		return err
	}
	if record == nil {
		fact, err := rounds.FindField(c.Game.Facts, key, "fight")
		err = cmp.Or(err, c.engine().Choose(c.Call))
		if err == nil {
			c.Sayf("fight %s = %s", fact.Name, fact.Get(c.Table, nil))
		}
		return err
	}

	field, err := c.Field(c.KindOf(record), key)
	if err != nil {
		return err
	}
	if c.CM && (field.Veiled(record) || audienceFor(c, record) != rounds.ToRoom) {
		c.Tellf(rounds.ToSpeaker, "%s %s = %s", c.FullName(record), field.Name, startOf(field, field.Get(c.Table, record)))
	} else {
		c.Sayf("%s %s = %s", c.FullName(record), field.Name, startOf(field, field.Public(c.Table, record)))
	}
	return nil
}

// startOf returns as much of a field's value as chat shows.
func startOf(field *rounds.Field, value string) string {
	if field.Prose {
		return parser.Shorten(value, maxTextBytes)
	}
	return value
}

// characterOfNick reads the nick of someone here as their character, unless it is a sheet's name.
func characterOfNick(c *Context, typed string) string {
	nick, _ := phrasing.Unmark(typed)
	if user, here := c.Room.InRoster(typed); here && user.Nick != typed && c.Room.Handle(user) == typed {
		nick = typed // A mention's brackets are part of it.
	}
	if nick == "" || c.IsName(nick) {
		return typed
	}
	user, here := c.Room.Member(nick)
	person := c.Room.Known(user)
	if !here || person == 0 {
		return typed
	}
	defer func(speaker rounds.PersonID) { c.Speaker = speaker }(c.Speaker)
	c.Speaker = person
	if character := (&rounds.Call{Table: c.Table}).Character(); character != nil {
		return `"` + character.Head().Name + `"`
	}
	return typed
}
