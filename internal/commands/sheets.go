package commands

import (
	"slices"
	"strings"

	"rollbot/internal/journal"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

var (
	kindArg      = &rounds.Arg{Name: "KIND", Form: rounds.Word}
	newNameArg   = &rounds.Arg{Name: "NAME", Form: rounds.Phrase}
	newValuesArg = &rounds.Arg{Name: "key=value…", Form: rounds.Assignments, Optional: true}
	editedArg    = &rounds.Arg{Name: "NAME", Wild: true}
	setValuesArg = &rounds.Arg{Name: "key=value…", Form: rounds.Assignments}
	chosenArg    = &rounds.Arg{Name: "NAME", Noun: "character"}
)

func sheetCommands() []*Command {
	return []*Command{{
		Name: "new", Aliases: []string{"create"}, Args: []*rounds.Arg{kindArg, newNameArg, newValuesArg}, EditsSheets: true,
		Summary:  "Makes a sheet. for=NAME says whose it is. A CM may add player=NICK, or count=6 to make six.",
		Examples: []string{"new char Ann hp=25", "new power Bolt speed=2 cost=1 damage=2d6", "new npc Goblin count=6 hp=8"},
		Respell:  spellNew, Refused: noteRefusedNPC,
		Uses: []Use{{Reach: table.Move, Run: newSheets}},
	}, {
		Name: "set", Aliases: []string{"edit"}, Args: []*rounds.Arg{editedArg, setValuesArg}, EditsSheets: true,
		Summary:  "Edits a sheet, or with no name your character; += and -= adjust. Yours outside a fight, and anyone's for a CM.",
		Examples: []string{"set Ann hp-=5 team=red", "set Ann.Bolt damage=3d6", "set Goblin* hidden=yes"},
		Respell:  spellSet,
		Uses:     []Use{{Reach: table.Move, Run: set}},
	}, {
		Name: "delete", Aliases: []string{"del"}, Args: []*rounds.Arg{editedArg}, EditsSheets: true,
		Summary:  "Deletes a sheet, and what it holds.",
		Examples: []string{"delete Ann.Bolt"},
		Uses:     []Use{{Reach: table.Move, Run: deleteSheets}},
	}, {
		Name: "be", Args: []*rounds.Arg{chosenArg}, EditsSheets: true,
		Summary:  "Chooses which of your characters your commands are for.",
		Examples: []string{"be Ann"}, ForNobody: true,
		Uses: []Use{{Reach: table.Move, Run: be}},
	}, approveCommand(), renameCommand(), loadCommand(), tableCommand()}
}

// edit is a change to sheets that someone asks for.
type edit struct {
	kind *rounds.Kind
	// record is nil for a new sheet.
	record rounds.Record
	// touches are the sheets that must be the speaker's.
	touches []rounds.Record
	values  []parser.Assignment
	deletes bool
}

func editOf(c *Context, record rounds.Record, values []parser.Assignment) edit {
	return edit{kind: c.KindOf(record), record: record, touches: []rounds.Record{record}, values: values, deletes: values == nil}
}

// needEditor refuses unless the speaker may make an edit. A CM's edit is an
// override if no player could have made it.
func needEditor(c *Context, e edit) error {
	for _, record := range e.touches {
		if c.Root(record).Player == c.Speaker && !changesOnlyText(c, e) {
			withdrawApproval(c, record)
		}
	}
	if !c.CM {
		return playerMayEdit(c, e)
	}
	ordinary := playerMayEdit(c, e) == nil && (e.record != nil || e.kind.Charge == nil)
	c.Override = c.Override || !ordinary
	return nil
}

func onlyCMs(kind *rounds.Kind) error {
	return rounds.Refusef("Only a CM makes or changes %s sheets. Ask one.", kind.Name)
}

func playerMayEdit(c *Context, e edit) error {
	for _, record := range e.touches {
		if c.Root(record).Player != c.Speaker {
			return rounds.Refusef("%s is not yours. Ask a CM to change it.", c.FullName(record))
		}
	}
	switch {
	case rounds.SheetsRule.In(c.Table) == "locked":
		return rounds.Refusef("Sheets are locked at this table. Ask a CM to change them.")
	case e.kind.CMOnly:
		return onlyCMs(e.kind)
	case e.deletes && e.kind.Kept:
		return rounds.Refusef("In this game only a CM deletes things. Ask one.")
	}
	asked := rounds.Edit{Made: e.record == nil}
	for _, value := range e.values {
		asked.Keys = append(asked.Keys, value.Key)
	}
	if e.kind.Permit != nil {
		if err := e.kind.Permit(c.Call, e.record, asked); err != nil {
			return err
		}
	}
	fields := c.Fields(e.kind)
	for _, key := range asked.Keys {
		if field, err := rounds.FindField(fields, key, e.kind.Name); key == "count" || err == nil && field.Earned {
			return rounds.Refusef("Only a CM sets %s. Leave it out, or ask one.", key)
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

// keepSecret withholds from exports a typed line that may hold hidden health.
func keepSecret(c *Context, records []rounds.Record, values []parser.Assignment) {
	_, hidden := cutValue(values, rounds.HiddenField.Name)
	hides, _ := parser.Flag(hidden)
	c.Log.Entry.Secret = c.Log.Entry.Secret || hides || slices.ContainsFunc(records, func(r rounds.Record) bool { return r.Head().Hidden })
}

// spellSet puts the speaker's character before fields that have no name before them.
func spellSet(c *Context, text string) string {
	first, _, _ := strings.Cut(text, " ")
	if character := c.Character(); character != nil && !c.IsName(first) {
		if _, err := c.Field(c.KindOf(character), parser.Fold(strings.TrimSuffix(first, ":"))); err == nil || parser.StartsAssignment(text) {
			text = `"` + character.Head().Name + `" ` + text
		}
	}
	return c.SpellFields(nil, text)
}

func set(c *Context) error {
	return setRecords(c, c.Sheets(editedArg), c.Assignments(setValuesArg))
}

func setRecords(c *Context, records []rounds.Record, values []parser.Assignment) error {
	for i, value := range values {
		if value.Key == "hp" || value.Key == "maxhp" {
			values[i].Value = printedHealth.ReplaceAllString(value.Value, "$1")
		}
	}
	keepSecret(c, records, values)

	// Sheets that changed alike share a sentence.
	say := c.Reserve()
	var summaries []string
	names := map[string][]string{}
	for _, record := range records {
		if err := needEditor(c, editOf(c, record, values)); err != nil {
			return err
		}
		name := c.FullName(record)
		changes, err := c.Assign(record, values)
		if err != nil {
			return err
		}
		recordHiddenEdits(c, record, changes)
		summary := summarize(changes)
		if names[summary] == nil {
			summaries = append(summaries, summary)
		}
		names[summary] = append(names[summary], name)
	}
	for i, summary := range summaries {
		summaries[i] = rounds.Some(names[summary], "and") + ": " + summary
	}
	say("%s sets %s.", c.Who(), fitted(summaries, "; ", listWidth))
	return nil
}

// recordHiddenEdits stores what the room is told of edits whose own events are kept from it.
func recordHiddenEdits(c *Context, record rounds.Record, changes []rounds.Change) {
	for _, change := range changes {
		if change.Veiled && (!c.Private || isKnown(c, record)) {
			c.Emit(rounds.Event{
				Kind: journal.HiddenEdit, Actor: c.Root(record).Ref(), Targets: []rounds.Ref{record.Head().Ref()},
				What: change.Field, Old: change.Old, New: change.New,
			})
		}
	}
}

func summarize(changes []rounds.Change) string {
	parts := make([]string, len(changes))
	for i, change := range changes {
		parts[i] = change.Field + " "
		switch {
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

func deleteSheets(c *Context) error {
	return deleteRecords(c, c.Sheets(editedArg))
}

func deleteRecords(c *Context, records []rounds.Record) error {
	var names []string
	for _, record := range records {
		if err := needEditor(c, editOf(c, record, nil)); err != nil {
			return err
		}
		names = append(names, c.FullName(record))
	}
	c.Sayf("%s deletes %s.", c.Who(), rounds.Some(names, "and"))
	for _, record := range records {
		if record.Head().Deleted {
			continue // It went with its holder.
		}
		if err := c.Delete(record); err != nil {
			return err
		}
	}
	return nil
}

func be(c *Context) error {
	record := rounds.Given[rounds.Record](c.Call, chosenArg)
	name := record.Head().Name
	switch {
	case !c.KindOf(record).Playable:
		return rounds.Refusef("%s is no character. !list shows those there are.", name)
	case record.Head().Secret:
		return rounds.Refusef("%s is secret. !as %s acts for it.", name, rounds.Typed(name))
	case !c.Controls(record) && c.CM:
		return rounds.Refusef("%s is a player's. !as %s acts for them.", name, rounds.Typed(name))
	case !c.Controls(record):
		return rounds.Refusef("%s is not yours. A CM can give it to you with !set %s player=%s", name, rounds.Typed(name), c.Who())
	}
	c.Activate(c.Speaker, record)
	c.Sayf("%s now plays %s.", c.Who(), name)
	return nil
}
