package commands

import (
	"slices"
	"strings"

	"rollbot/internal/journal"
	"rollbot/internal/lists"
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

var sheetCommands = []*Command{{
	Name: "new", Aliases: []string{"create"}, Args: []*rounds.Arg{kindArg, newNameArg, newValuesArg}, Scope: Sheets,
	Summary:     "Makes a sheet. for=NAME says whose it is. A CM may add player=NICK, or count=6 to make six.",
	Examples:    []string{"new char Ann hp=25", "new power Bolt speed=2 cost=1 damage=2d6", "new npc Goblin count=6 hp=8"},
	RewriteArgs: spellNew, AfterRefusal: noteRefusedNPC,
	Uses: []Use{{Reach: table.Move, Run: newSheets}},
}, {
	Name: "set", Aliases: []string{"edit"}, Args: []*rounds.Arg{editedArg, setValuesArg}, Scope: Sheets,
	Summary:     "Edits a sheet, or with no name your character; += and -= adjust. Yours outside a fight, and anyone's for a CM.",
	Examples:    []string{"set Ann hp-=5 team=red", "set Ann.Bolt damage=3d6", "set Goblin* hidden=yes"},
	RewriteArgs: spellSet,
	Uses:        []Use{{Reach: table.Move, Run: set}},
}, {
	Name: "delete", Aliases: []string{"del"}, Args: []*rounds.Arg{editedArg}, Scope: Sheets,
	Summary:  "Deletes a sheet, and what it holds.",
	Examples: []string{"delete Ann.Bolt"},
	Uses:     []Use{{Reach: table.Move, Run: deleteSheets}},
}, {
	Name: "be", Args: []*rounds.Arg{chosenArg}, Scope: Sheets,
	Summary:  "Chooses which of your characters your commands are for.",
	Examples: []string{"be Ann"}, RefusedInAs: true,
	Uses: []Use{{Reach: table.Move, Run: be}},
}, approveCommand, renameCommand, loadCommand, tableCommand}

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

var errLocked = rounds.Refusef("Sheets are locked at this table. Ask a CM to change them.")

// NeedOpenSheets refuses while a player can make and change no sheet at all.
func NeedOpenSheets(t *rounds.Table, player rounds.PersonID) error {
	if rounds.SheetsRule.In(t) == "locked" {
		return errLocked
	}
	return t.Game.MayEdit(t, player)
}

func playerMayEdit(c *Context, e edit) error {
	for _, record := range e.touches {
		if c.Root(record).Player != c.Speaker {
			return rounds.Refusef("%s is not yours. Ask a CM to change it.", c.FullName(record))
		}
	}
	switch {
	case rounds.SheetsRule.In(c.Table) == "locked":
		return errLocked
	case e.kind.CMOnly:
		return onlyCMs(e.kind)
	case e.deletes && e.kind.Kept:
		return rounds.Refusef("In this game only a CM deletes things. Ask one.")
	}
	keys := lists.Map(e.values, func(value parser.Assignment) string { return value.Key })
	if e.kind.Permit != nil {
		if err := e.kind.Permit(c.Call, e.record, rounds.Edit{Made: e.record == nil, Keys: keys}); err != nil {
			return err
		}
	}
	fields := c.Fields(e.kind)
	for _, key := range keys {
		if field, err := rounds.FindField(fields, key, e.kind.Name); key == "count" && !hasCountField(c, e.kind) || err == nil && field.Earned {
			return rounds.Refusef("Only a CM sets %s. Leave it out, or ask one.", key)
		}
	}
	return c.Game.MayEdit(c.Table, c.Speaker)
}

// cutValue takes a key that is no field out of the assignments.
func cutValue(values []parser.Assignment, key string) (rest []parser.Assignment, value string) {
	return lists.Filter(values, func(v parser.Assignment) bool { return v.Key != key }), valueOf(values, key)
}

// valueOf returns the last value that is given for a key, or nothing.
func valueOf(values []parser.Assignment, key string) (value string) {
	for _, v := range values {
		if v.Key == key {
			value = v.Value
		}
	}
	return value
}

// keyErrorf refuses the value of one key.
func keyErrorf(key, format string, args ...any) error {
	return rounds.KeyError{Key: key, Err: rounds.Refusef(format, args...)}
}

// withholdLineIfHidden keeps out of exports a typed line that may hold hidden health.
func withholdLineIfHidden(c *Context, records []rounds.Record, values []parser.Assignment) {
	hides, _ := parser.Flag(valueOf(values, rounds.HiddenField.Name))
	if hides || slices.ContainsFunc(records, func(r rounds.Record) bool { return r.Head().Hidden }) {
		c.Log.Entry.Secret = true
	}
}

func noCharacter(record rounds.Record) error {
	return rounds.Refusef("%s is no character. !list shows those there are.", record.Head().Name)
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
		if isHealth(value.Key) {
			values[i].Value = printedHealth.ReplaceAllString(value.Value, "$1")
		}
	}
	withholdLineIfHidden(c, records, values)

	// Sheets that changed alike share a sentence.
	say := c.Reserve()
	var names lists.Groups[string]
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
		names.Add(summarize(changes), name)
	}
	summaries := lists.Map(names.Keys, func(summary string) string {
		return rounds.Some(names.Of[summary], "and") + ": " + summary
	})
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
		if change.Field == "about" {
			change.Old, change.New = parser.Shorten(change.Old, maxTextBytes), parser.Shorten(change.New, maxTextBytes)
		}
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
	for _, record := range records {
		if err := needEditor(c, editOf(c, record, nil)); err != nil {
			return err
		}
	}
	c.Sayf("%s deletes %s.", c.Who(), rounds.Some(lists.Map(records, c.FullName), "and"))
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
		return noCharacter(record)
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

var renamedArg = &rounds.Arg{Name: "NAME to NEW", Form: rounds.Text}

var renameCommand = &Command{
	Name: "rename", Args: []*rounds.Arg{renamedArg}, Scope: Sheets,
	Summary:  "Gives a sheet another name, as !set NAME name=NEW does.",
	Examples: []string{"rename Bolt to Zap"},
	Uses:     []Use{{Reach: table.Inherited, Run: rename}},
}

func rename(c *Context) error {
	text := c.Text(renamedArg)
	// Either name may hold a "to" too, so the first that follows a sheet's name is taken.
	for at := range len(text) {
		if !strings.HasPrefix(text[at:], " to ") {
			continue
		}
		old := parser.Unquote(text[:at])
		if len(c.Called(old[strings.LastIndex(old, ".")+1:])) > 0 || !strings.Contains(text[at+1:], " to ") {
			edit, _ := c.catalog.find(`set "`+old+`" name="`+parser.Unquote(text[at+len(" to "):])+`"`, c.Game)
			return edit.Plan(c).Execute(c)
		}
	}
	return rounds.Refusef("Give both names, as in !rename Bolt to Zap")
}
