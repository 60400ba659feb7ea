package live

import (
	"cmp"
	"slices"

	"rollbot/internal/commands"
	"rollbot/internal/lists"
	"rollbot/internal/sheetfile"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

// mostListed is how many sheets of a kind are listed. A search finds the others.
const mostListed = 60

// Sheets is a list of the current game's sheets.
type Sheets struct {
	Search string
	Groups []Group
	// New are the kinds that the viewer can make, with no holder.
	New []string
}

// Group is the viewer's own sheets, or those of a kind.
type Group struct {
	Title  string
	Sheets []Listed
	// More counts those that are left out.
	More int
}

// Listed is a sheet in a list.
type Listed struct {
	rounds.Ref
	Kind, Player, Summary string
	Secret                bool
}

// Form is one sheet, or a new one, as a form.
type Form struct {
	Listed
	Game, About string
	// Holder is whose it is, or will be.
	Holder rounds.Ref
	Inputs []Input
	// Editable is set if it is the viewer's to change. The game may still refuse.
	Editable bool
	Holds    []Listed
	// New are the kinds that it can be given.
	New []string
	// Choices are commands that are about it.
	Choices []rounds.Choice
}

// Input is one field of a form.
type Input struct {
	*rounds.Field
	// Value is empty where the sheet has none of its own.
	Value string
	// Fixed is set if the viewer cannot set it, and Rare if most sheets leave it alone.
	Fixed, Rare bool
}

// sheets runs look on the current game, in which a CM meets all that is secret or hidden.
func (v Viewer) sheets(look func(*rounds.Table)) error {
	return v.open(v.Settings.Current(), func() {
		v.Table.Secrets = v.isCM()
		look(v.Table)
	})
}

func (v Viewer) listed(records []rounds.Record) (listed []Listed) {
	t := v.Table
	for _, r := range commands.Present(t, records) {
		summary := t.Describe(r)
		if r.Head().Holder == 0 && t.NeedApproved(r) != nil {
			summary = "Awaits approval. " + summary
		}
		listed = append(listed, Listed{r.Head().Ref(), r.Head().Kind, t.PlayerNick(r), summary, r.Head().Secret})
	}
	return listed
}

// Sheets lists the sheets that have no holder, or all whose names start with a text.
func (v Viewer) Sheets(search string) (list Sheets, err error) {
	list.Search = parser.Clean(search)
	add := func(title string, records []rounds.Record, more int) {
		shown := min(len(records), mostListed)
		if shown > 0 {
			list.Groups = append(list.Groups, Group{title, v.listed(records[:shown]), more + len(records) - shown})
		}
	}
	err = v.sheets(func(t *rounds.Table) {
		if list.Search != "" {
			add("Found", t.StartingWith(list.Search), 0)
		} else {
			add("Yours", lists.Filter(t.Owned(v.Room.Speaker), standsAlone), 0)
		}
		for _, kind := range t.Kinds() {
			if kind.HeldBy != nil && !kind.Loose {
				continue
			}
			if v.isCM() || !kind.CMOnly && kind.HeldBy == nil && !kind.NPC {
				list.New = append(list.New, kind.Name)
			}
			if list.Search == "" {
				first, all := t.First(kind.Name, 4*mostListed)
				isOthers := func(r rounds.Record) bool { return standsAlone(r) && r.Head().Player != v.Room.Speaker }
				add(kind.Name, lists.Filter(first, isOthers), all-len(first))
			}
		}
	})
	return list, err
}

func standsAlone(r rounds.Record) bool {
	return r.Head().Holder == 0
}

// Form returns a sheet as a form, or a refusal if the viewer can meet no such sheet.
func (v Viewer) Form(ref rounds.Ref) (form Form, err error) {
	fault := v.sheets(func(t *rounds.Table) {
		var record rounds.Record
		if record, err = commands.FindSheet(t, ref); err == nil {
			form = v.form(t.KindOf(record), record)
		}
	})
	return form, cmp.Or(fault, err)
}

// NewForm returns the form for a new sheet of a kind. holder is zero if it stands alone.
func (v Viewer) NewForm(kindName string, holder rounds.Ref) (form Form, err error) {
	fault := v.sheets(func(t *rounds.Table) {
		kind := t.KindCalled(kindName)
		if kind == nil {
			err = rounds.Refusef("This game has no such kind of sheet.")
			return
		}
		about := v.spell(speech.Own(kind.Summary))
		form = Form{Listed: Listed{Kind: kind.Name}, Game: t.Game.Name, About: about, Holder: holder, Editable: true}
		for _, field := range t.Fields(kind) {
			if v.maySet(field) && field.Name != kind.HolderField {
				input := Input{Field: field, Rare: isRare(kind, field)}
				if kind.NPC && field.Name == secretField {
					input.Value = "yes" // As an NPC is that a CM makes in private.
				}
				form.Inputs = append(form.Inputs, input)
			}
		}
	})
	return form, cmp.Or(fault, err)
}

func (v Viewer) maySet(field *rounds.Field) bool {
	return field.Set != nil && (v.isCM() || !field.Earned)
}

const secretField = "secret"

func isRare(kind *rounds.Kind, field *rounds.Field) bool {
	conceals := field.Name == secretField || field == rounds.HiddenField
	return field.Quiet && !conceals || field.Optional && slices.Contains(kind.Fields, field)
}

func (v Viewer) form(kind *rounds.Kind, record rounds.Record) Form {
	t, sheet := v.Table, record.Head()
	isOwn := t.Root(record).Player == v.Room.Speaker
	form := Form{
		Listed: Listed{Ref: sheet.Ref(), Kind: kind.Name, Player: t.PlayerNick(record), Secret: sheet.Secret},
		Game:   t.Game.Name, Editable: v.isCM() || isOwn && !kind.CMOnly, Holds: v.listed(t.Holdings(record)),
	}
	if sheet.Holder != 0 {
		form.Holder = t.Sheet(sheet.Holder).Head().Ref()
	}
	for _, field := range t.Fields(kind) {
		if !v.isCM() && field.Veiled(record) && field.Public(t, record) == rounds.Withheld(record) {
			continue
		}
		input := Input{Field: field, Value: field.Public(t, record), Fixed: !form.Editable || !v.maySet(field)}
		if v.isCM() {
			input.Value = field.Get(t, record)
		}
		if input.Value == rounds.None {
			input.Value = ""
		}
		blank := input.Value == "" || input.Value == "no"
		usual := blank || input.Value == field.Default || field.Unset != nil && field.Unset(record)
		input.Rare = usual && isRare(kind, field)
		if !input.Fixed || !input.Rare && !blank {
			form.Inputs = append(form.Inputs, input)
		}
	}
	for _, held := range t.Kinds() {
		if form.Editable && slices.Contains(held.HeldBy, kind.Name) && (v.isCM() || !held.CMOnly) {
			form.New = append(form.New, held.Name)
		}
	}
	if kind.Playable {
		form.Choices = v.choicesAbout(record)
	}
	return form
}

func (v Viewer) choicesAbout(record rounds.Record) (choices []rounds.Choice) {
	sheet, call := record.Head(), &rounds.Call{Table: v.Table, CM: v.isCM()}
	offer := func(verb, command, more string) {
		line := command + " " + rounds.Typed(sheet.Name) + more
		choices = append(choices, rounds.Choice{Verb: verb, Command: v.spell(speech.Command(line))})
	}
	if sheet.Player == v.Room.Speaker && !sheet.Secret && call.Character() != record {
		offer("Play as "+sheet.Name, "be", "")
	}
	if call.CM && v.Table.NeedApproved(record) != nil {
		offer("Approve", "approve", " version="+commands.Version(v.Table, v.Table.Sheet(v.Table.Root(record).ID)))
	}
	return choices
}

// NeedCM refuses anyone but a CM the files of sheets.
func (v Viewer) NeedCM() error {
	if !v.isCM() {
		return rounds.Refusef("Only a CM may upload or download sheets.")
	}
	return nil
}

// Export returns all of the current game's sheets, to a CM.
func (v Viewer) Export() (pack sheetfile.Pack, err error) {
	if err := v.NeedCM(); err != nil {
		return pack, err
	}
	err = v.sheets(func(t *rounds.Table) { pack = commands.Export(t) })
	return pack, err
}
