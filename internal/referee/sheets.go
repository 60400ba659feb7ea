package referee

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollbot/parser"
	"rollbot/rounds"
)

const maxCount = 500

var sheetsLocked = rounds.ChoiceSetting(rounds.Rule{
	Name: "sheets", Default: "open",
	Summary: "Whether players may edit their own sheets outside a fight (open), or only a CM may (locked).",
}, "open", "locked")

var (
	kindArg      = &rounds.Arg{Name: "KIND", Form: rounds.Word}
	newNameArg   = &rounds.Arg{Name: "NAME", Form: rounds.Phrase}
	newValuesArg = &rounds.Arg{Name: "key=value…", Form: rounds.Assignments, Optional: true}
	editedArg    = &rounds.Arg{Name: "NAME", Wild: true}
	setValuesArg = &rounds.Arg{Name: "key=value…", Form: rounds.Assignments}
	chosenArg    = &rounds.Arg{Name: "NAME", Noun: "character"}
)

func sheetCommands() []*rounds.Command {
	return []*rounds.Command{{
		Name: "new", Args: []*rounds.Arg{kindArg, newNameArg, newValuesArg},
		Summary:  "Makes a sheet. for=NAME says whose it is. A CM may add player=NICK, or count=6 to make six.",
		Examples: []string{"new char Ann hp=25", "new power Bolt speed=2 cost=1 damage=2d6", "new npc Goblin count=6 hp=8"},
		Run:      general((*action).newSheets),
	}, {
		Name: "set", Args: []*rounds.Arg{editedArg, setValuesArg},
		Summary:  "Edits a sheet; += and -= adjust. Yours outside a fight, and anyone's for a CM.",
		Examples: []string{"set Ann hp-=5 team=red", "set Ann.Bolt damage=3d6", "set Goblin* hidden=yes"},
		Run:      general((*action).set),
	}, {
		Name: "delete", Aliases: []string{"del"}, Args: []*rounds.Arg{editedArg},
		Summary:  "Deletes a sheet, and what it holds.",
		Examples: []string{"delete Ann.Bolt"},
		Run:      deleteSheets,
	}, {
		Name: "be", Args: []*rounds.Arg{chosenArg},
		Summary:  "Chooses which of your characters your commands are for.",
		Examples: []string{"be Ann"},
		Run:      be,
	}}
}

// needEditor refuses unless the speaker may edit the sheets, or make one if
// there are none. A CM's edit is an override if no player could have made it.
func needEditor(c *rounds.Call, records []rounds.Record, values []parser.Assignment, kind *rounds.Kind) error {
	err := playerMayEdit(c, records, values, kind)
	if err != nil && c.CM {
		c.Override = true
		return nil
	}
	return err
}

func playerMayEdit(c *rounds.Call, records []rounds.Record, values []parser.Assignment, kind *rounds.Kind) error {
	for _, record := range records {
		if c.Root(record).Player != c.Speaker {
			return rounds.Refusef("%s is not yours. Ask a CM to change it.", c.FullName(record))
		}
	}
	if sheetsLocked.In(c.Table) == "locked" {
		return rounds.Refusef("Sheets are locked at this table. Ask a CM to change them.")
	}
	if kind.CMOnly {
		return rounds.Refusef("Only a CM makes or changes %s sheets. Ask one.", kind.Name)
	}
	for _, value := range values {
		if field, err := kind.Field(value.Key); value.Key == "count" || err == nil && field.Earned {
			return rounds.Refusef("Only a CM sets %s. Leave it out, or ask one.", value.Key)
		}
	}
	return c.Game.MayEdit(c.Table, c.Speaker)
}

// cutValue takes a key that is no field out of the assignments.
func cutValue(values []parser.Assignment, key string) (rest []parser.Assignment, value string) {
	for _, v := range values {
		if v.Key == key {
			value = v.Value
		} else {
			rest = append(rest, v)
		}
	}
	return rest, value
}

func (a *action) newSheets(c *rounds.Call) error {
	kind, err := findKind(c.Game, c.Text(kindArg))
	if err != nil {
		return err
	}
	made, err := a.make(c, kind, c.Text(newNameArg), c.Assignments(newValuesArg))
	if err != nil {
		return err
	}
	if len(made) == 1 {
		c.Sayf("%s makes %s", c.Who(), describe(c.Table, made[0]))
		return nil
	}
	names := make([]string, len(made))
	for i, record := range made {
		names[i] = c.FullName(record)
	}
	c.Sayf("%s makes %s (%s), each with %s.", c.Who(), rounds.Some(names, "and"), kind.Name, c.Describe(made[0]))
	return nil
}

// make makes the sheets of one //new.
func (a *action) make(c *rounds.Call, kind *rounds.Kind, name string, values []parser.Assignment) ([]rounds.Record, error) {
	a.keepSecret(nil, values)
	values, holderName := cutValue(values, "for")
	holders, err := holdersFor(c, kind, holderName)
	if err != nil {
		return nil, err
	}
	if err := needEditor(c, holders, values, kind); err != nil {
		return nil, err
	}
	values, count := cutValue(values, "count")
	names, err := numbered(name, count)
	if err != nil {
		return nil, err
	}

	blueprints := []rounds.Blueprint{{Kind: kind.Name, Values: values}}
	if holders != nil {
		blueprints = slices.Repeat(blueprints, len(holders))
		for i, holder := range holders {
			blueprints[i].Holder = holder.Head().ID
		}
	} else if _, given := cutValue(values, "player"); given == "" && !kind.CMOnly && (!kind.NPC || !c.CM) {
		blueprints[0].Player = c.Speaker
		if c.As != nil {
			blueprints[0].Player = c.Root(c.As).Player
		}
	}

	var made []rounds.Record
	for _, blueprint := range blueprints {
		for _, blueprint.Name = range names {
			if err := c.CheckName(kind, blueprint.Name); err != nil {
				return nil, err
			}
			record, err := c.Make(blueprint)
			if err != nil {
				return nil, err
			}
			made = append(made, record)
		}
	}
	return made, nil
}

func numbered(name, count string) ([]string, error) {
	if count == "" {
		return []string{name}, nil
	}
	n, err := parser.Int(count, 1, maxCount)
	if err != nil {
		return nil, fmt.Errorf("bad count: %w", err)
	}
	names := make([]string, n)
	for i := range names {
		names[i] = name + strconv.Itoa(i+1)
	}
	return names, nil
}

// holdersFor returns whose a new sheet will be, or nil if it stands alone.
func holdersFor(c *rounds.Call, kind *rounds.Kind, name string) ([]rounds.Record, error) {
	if kind.HeldBy == nil {
		if name != "" {
			return nil, rounds.Refusef("No %s is for= another sheet. A CM gives one away with player=NICK.", kind.Name)
		}
		return nil, nil
	}
	canHold := func(r rounds.Record) bool { return slices.Contains(kind.HeldBy, r.Head().Kind) }
	wanted := rounds.Series(kind.HeldBy, "or")
	if name != "" {
		named, err := c.Find(name)
		if err != nil {
			return nil, err
		}
		if holders := slices.DeleteFunc(slices.Clone(named), func(r rounds.Record) bool { return !canHold(r) }); len(holders) > 0 {
			return holders, nil
		}
		return nil, rounds.Refusef("%s is no %s, and can have no %s. Give another for=.", named[0].Head().Name, wanted, kind.Name)
	}

	own := c.Latest()
	if own == nil {
		return nil, rounds.Refusef("You have no character for that %s. Make one with !new %s NAME, or add for=NAME.", kind.Name, c.Game.Kinds[0].Name)
	}
	if canHold(own) {
		return []rounds.Record{own}, nil
	}
	if held := slices.DeleteFunc(c.Held(own.Head().ID), func(r rounds.Record) bool { return !canHold(r) }); len(held) == 1 {
		return held, nil
	}
	return nil, rounds.Refusef("Say which %s it is for, with for=NAME.", wanted)
}

// keepSecret withholds from exports a typed line that may hold hidden health.
func (a *action) keepSecret(records []rounds.Record, values []parser.Assignment) {
	_, hidden := cutValue(values, rounds.HiddenField.Name)
	hides, _ := parser.Flag(hidden)
	a.entry.Secret = a.entry.Secret || hides || slices.ContainsFunc(records, func(r rounds.Record) bool { return r.Head().Hidden })
}

func (a *action) set(c *rounds.Call) error {
	records, values := c.Sheets(editedArg), c.Assignments(setValuesArg)
	a.keepSecret(records, values)

	// Sheets that changed alike share a sentence.
	var summaries []string
	names := map[string][]string{}
	for _, record := range records {
		if err := needEditor(c, []rounds.Record{record}, values, c.KindOf(record)); err != nil {
			return err
		}
		name := c.FullName(record)
		changes, err := c.Assign(record, values)
		if err != nil {
			return err
		}
		summary := summarize(changes)
		if names[summary] == nil {
			summaries = append(summaries, summary)
		}
		names[summary] = append(names[summary], name)
	}
	for i, summary := range summaries {
		summaries[i] = rounds.Some(names[summary], "and") + ": " + summary
	}
	c.Sayf("%s sets %s.", c.Who(), fitted(summaries, "; ", listWidth))
	return nil
}

func summarize(changes []rounds.Change) string {
	parts := make([]string, len(changes))
	for i, change := range changes {
		switch parts[i] = change.Field + " "; {
		case change.Old != change.New:
			parts[i] += change.Old + " → " + change.New
		case change.Veiled:
			parts[i] += "(hidden)"
		default:
			parts[i] += "stays " + change.New
		}
		if change.Asked != "" {
			parts[i] += " (" + change.Asked + " is past its limit)"
		}
	}
	return strings.Join(parts, ", ")
}

func deleteSheets(c *rounds.Call) error {
	var names []string
	for _, record := range c.Sheets(editedArg) {
		if err := needEditor(c, []rounds.Record{record}, nil, c.KindOf(record)); err != nil {
			return err
		}
		names = append(names, c.FullName(record))
	}
	c.Sayf("%s deletes %s.", c.Who(), rounds.Some(names, "and"))
	for _, record := range c.Sheets(editedArg) {
		if record.Head().Deleted {
			continue // It went with its holder.
		}
		if err := c.Delete(record); err != nil {
			return err
		}
	}
	return nil
}

func be(c *rounds.Call) error {
	record := rounds.Given[rounds.Record](c, chosenArg)
	name := record.Head().Name
	switch {
	case !c.KindOf(record).Playable:
		return rounds.Refusef("%s is no character. !list shows those there are.", name)
	case !c.Controls(record) && c.CM:
		return rounds.Refusef("%s is a player's. !as %s acts for them.", name, rounds.Typed(name))
	case !c.Controls(record):
		return rounds.Refusef("%s is not yours. A CM can give it to you with !set %s player=%s", name, rounds.Typed(name), c.Who())
	}
	c.Activate(c.Speaker, record)
	c.Sayf("%s now plays %s.", c.Who(), name)
	return nil
}
