package commands

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/sheetfile"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

// ImportChoices are someone's answers to what an import asks.
type ImportChoices struct {
	Unknown UnknownColumns
	// SkipFaulty leaves out each sheet that has a fault, with what it holds.
	SkipFaulty bool
	// CutText shortens free text that is too long for its field.
	CutText bool
	// Secret makes each new sheet secret that has no player, and does not say otherwise.
	Secret bool
	// Hidden does the same for hiding them, which lasts once they fight.
	Hidden bool
}

// Import makes a pack's sheets, and updates those that are there. It comes from
// whoever runs the bot, or from a CM's screen.
type Import struct {
	File string
	Pack sheetfile.Pack
	ImportChoices

	// Report is that of the last run.
	Report ImportReport

	// sheets are the pack's, nested, and faults what the last run found in them.
	sheets []sheetfile.Sheet
	faults sheetfile.Faults
	// leftOut tells of the sheets that DropFaulty took.
	leftOut []string
}

// ImportReport is what an import did, or why it did nothing.
type ImportReport struct {
	Summary string
	// Faults is empty unless the file is refused.
	Faults, Notes, Changes []string
	// These say which of the ImportChoices would help.
	HasUnknown, HasFaulty, HasLongText bool
}

// Request returns the request to run it.
func (i *Import) Request(game *rounds.Game) Request {
	return internalRequest(game, "import", Sheets, Use{Right: onlyCMMay("import sheets"), Reach: table.Move, Run: i.run})
}

// DropFaulty follows a run that was not saved. It takes out the sheets that had a
// fault, unless nothing would be left.
func (i *Import) DropFaulty() {
	i.Report = ImportReport{}
	if sound, dropped := i.faults.Without(i.sheets); dropped > 0 && sound != nil {
		i.sheets = sound
		heading := fmt.Sprintf("Left out: %s, for these faults.", rounds.Count(dropped, "sheet"))
		i.leftOut = append([]string{heading}, i.faults.Lines(error.Error, len(i.faults))...)
	}
}

func (i *Import) run(c *Context) error {
	i.Report, i.faults = ImportReport{}, nil
	if i.sheets == nil {
		i.sheets = nest(withLikelyKind(c.Game, i.Pack.Sheets))
	}
	u := newUnpacking(c)
	u.updates, u.cutsText, u.secret, u.hidden = true, i.CutText, i.Secret, i.Hidden
	u.define(i.sheets)
	unknown := u.survey(i.sheets)
	notes := append(i.settleUnknown(u, unknown), i.leftOut...)
	u.place(i.sheets)

	i.faults = u.faults
	if i.Pack.Warning != "" {
		notes = append(notes, i.Pack.Warning)
	}
	if len(unknown) > 0 {
		notes = append(notes, u.columnMeanings()...)
	}
	i.Report.Notes, i.Report.HasFaulty = notes, u.faults != nil
	i.Report.HasLongText = !i.CutText && slices.ContainsFunc(u.columns, func(col *column) bool {
		return col.tooLong > 0 && (col.field == nil && i.Unknown != SkipUnknown || col.field != nil && col.field.Prose)
	})
	faults := slices.Concat(i.Pack.Faults, u.faults)
	i.Report.Faults = append(i.Report.Faults, faults.Lines(error.Error, sheetfile.MaxFaultLines)...)
	if len(i.Report.Faults) > 0 {
		return rounds.Refusef("Nothing was imported from %s.", i.File)
	}
	i.Report.Notes, i.Report.Changes = slices.Concat(notes, u.notes()), changesOf(c.Table)
	made := rounds.Count(u.made, "sheet")
	i.Report.Summary = fmt.Sprintf("From %s: %s made, and %d changed.", i.File, made, u.changed)
	c.Sayf("%s", i.Report.Summary)
	return nil
}

// withLikelyKind lets the other faults of a row be found though it has no kind, which stays a fault.
func withLikelyKind(game *rounds.Game, sheets []sheetfile.Sheet) []sheetfile.Sheet {
	likely := game.Kinds[max(0, slices.IndexFunc(game.Kinds, func(k *rounds.Kind) bool { return k.NPC }))]
	sheets = slices.Clone(sheets)
	for i, sheet := range sheets {
		if !slices.ContainsFunc(sheet.Values, func(v parser.Assignment) bool { return v.Key == "for" }) {
			sheets[i].Kind = cmp.Or(sheet.Kind, likely.Name)
		}
	}
	return sheets
}

// settleUnknown does as was chosen with the columns that are no field, and returns notes of that.
// One that has been given a name is always kept.
func (i *Import) settleUnknown(u *unpacking, unknown []*column) (notes []string) {
	var rest, kept, renamed []*column
	var unkept lists.Groups[*column] // by cause
	for _, col := range unknown {
		if i.Unknown != KeepUnknown && !slices.Contains(i.Pack.Renamed, col.key) {
			rest = append(rest, col)
		} else if err := u.keep(col); err != nil {
			unkept.Add(err.Error(), col)
		} else if col.field.Name != col.key {
			renamed = append(renamed, col)
		} else {
			kept = append(kept, col)
		}
	}
	byKey := func(col *column) string { return col.key }
	for _, cause := range unkept.Keys {
		fault := fmt.Sprintf("%s: cannot keep %s: %s", i.File, listColumns(unkept.Of[cause], byKey), cause)
		i.Report.Faults, i.Report.HasUnknown = append(i.Report.Faults, fault), true
	}
	if kept != nil {
		notes = append(notes, "Kept as notes, which no rule reads, and which players see unless the sheet is hidden: "+
			listColumns(kept, byKey)+". For an attack, add a power or a weapon to the sheet.")
	}
	if renamed != nil {
		as := func(col *column) string { return col.key + " as " + col.field.Name }
		notes = append(notes, "Kept under another name: "+listColumns(renamed, as)+".")
	}
	switch {
	case rest == nil:
	case i.Unknown == SkipUnknown:
		notes = append(notes, "Skipped, since they are no fields: "+listColumns(rest, byKey)+".")
	default:
		fault := fmt.Sprintf("%s: these columns are no fields: %s.", i.File, listColumns(rest, u.withGuess))
		i.Report.Faults, i.Report.HasUnknown = append(i.Report.Faults, fault), true
	}
	return notes
}

// withGuess gives a column's key, and the field that it may be a slip for.
func (u *unpacking) withGuess(col *column) string {
	names := lists.Map(u.Fields(col.kind), func(field *rounds.Field) string { return field.Name })
	if nearest, typos := parser.Nearest(col.key, names); typos == 1 && len(col.key) > 3 {
		return fmt.Sprintf("%s (did you mean %s?)", col.key, nearest)
	}
	return col.key
}

// columnMeanings says what the game makes of a file that was written for another, in
// which armor may be an armor class, and health be under any title.
func (u *unpacking) columnMeanings() (notes []string) {
	hasHealth := map[string]bool{}
	var kinds []string
	for _, col := range u.columns {
		kinds = lists.AppendNew(kinds, col.kind.Name)
		switch field := col.field; {
		case field == nil || field.Prose && field.Name != contract.HealthDice:
		case ownFieldAt(u.Context, col.kind.Name, field.Name) >= 0:
		case isHealth(field.Name):
			hasHealth[col.kind.Name] = true
		default:
			notes = append(notes, fmt.Sprintf("The column %s is read as the game's %s (%s): %s",
				col.key, field.Name, col.kind.Name, speech.Text(speech.Format(field.Summary)).Plain()))
		}
	}
	for _, kind := range kinds {
		if _, err := u.Field(u.KindCalled(kind), contract.Health); err == nil && !hasHealth[kind] {
			notes = append(notes, "No column is read as "+contract.Health+", so each new "+kind+" has the usual health.")
		}
	}
	return notes
}

// notes tells where an import did other than the file says.
func (u *unpacking) notes() (notes []string) {
	isCut := func(col *column) bool { return col.tooLong > 0 && col.field != nil && col.field.Prose }
	if cut := lists.Filter(u.columns, isCut); cut != nil && u.cutsText {
		times := func(col *column) string { return col.key + " on " + rounds.Count(col.tooLong, "sheet") }
		for _, alike := range lists.Group(cut, (*column).room) {
			notes = append(notes, fmt.Sprintf("Cut to %d bytes: %s.", alike[0].room(), listColumns(alike, times)))
		}
	}
	if u.requoted != nil {
		notes = append(notes, `A name cannot hold ", so ' stands for it in `+rounds.Some(u.requoted, "and")+".")
	}
	if u.spared != nil {
		notes = append(notes, "In a fight, and so left alone with all that they hold: "+rounds.List(u.spared)+".")
	}
	return notes
}

// changesOf says in a line each what a command has made and changed, for a CM.
func changesOf(t *rounds.Table) (lines []string) {
	for _, e := range t.SpokenEvents() {
		switch {
		case e.Kind == rounds.SheetMade:
			made, known := t.Sheet(e.Targets[0].ID), "which players can see"
			if made.Head().Secret {
				known = "secret"
			}
			t.Unveiled = true
			line := fmt.Sprintf("New %s: %s, %s (%s)", e.What, t.FullName(made), known, parser.Shorten(t.Describe(made), 120))
			lines, t.Unveiled = append(lines, strings.TrimSuffix(line, " ()")), false
		case e.Kind == rounds.SheetEdited && e.Old != e.New:
			name := t.FullName(t.Sheet(e.Targets[0].ID))
			lines = append(lines, fmt.Sprintf("%s: %s %s → %s", name, e.What, e.Old, e.New))
		case e.Kind == schemaChanged:
			lines = append(lines, speech.Text(e.Text).Plain())
		}
	}
	return lines
}
