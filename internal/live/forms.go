package live

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/internal/commands"
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

// Form is one sheet, or a new one, as a form.
type Form struct {
	Listed
	Game, About string
	// Holder is whose it is, or will be.
	Holder rounds.Ref
	// Presets, if there are any, are to be chosen among before the form is shown. Preset is the one that was.
	Presets []contract.Preset
	Preset  string
	// Facts are the fields that the viewer cannot set, and Boxes the rest.
	Facts, Boxes []commands.Box
	// Sentence says what it does.
	Sentence string
	// Editable is set if it is the viewer's to change. If it is theirs but cannot be changed now, Obstacle says why.
	Editable bool
	Obstacle string
	Holds    []Listed
	// New are the kinds that it can be given, and Needs those that it names, of which the viewer could make one.
	New, Needs []Kind
	// Controls and Questions are those that are about it.
	Controls  []commands.Control
	Questions []Question
}

const secretField = "secret"

// NewForm returns the form for a new sheet of a kind. holder is zero if it stands alone.
func (v Viewer) NewForm(kindName, presetName string, holder rounds.Ref) (form Form, err error) {
	fault := v.sheets(func(t *rounds.Table) {
		kind := t.KindCalled(kindName)
		if kind == nil {
			err = rounds.Refusef("This game has no such kind of sheet.")
			return
		}
		form = Form{Listed: Listed{Kind: kindOf(kind)}, Game: t.Game.Name, About: commands.PlainWords(kind.Summary), Holder: holder}
		presets := lists.Filter(contract.TraitsOf(t.Game).Forms.Presets, func(p contract.Preset) bool { return p.Kind == kind.Name })
		preset, chosen := lists.Find(presets, func(p contract.Preset) bool { return p.Name == presetName })
		if presets != nil && !chosen {
			form.Presets = presets
			return
		}
		var owner rounds.Record
		if holder.ID != 0 {
			if owner, err = commands.FindSheet(t, holder); err != nil {
				return
			}
		}
		form.Editable, form.Preset = true, preset.Name
		v.addNewBoxes(&form, kind, preset, owner)
	})
	return form, cmp.Or(fault, err)
}

// addNewBoxes puts those of a preset first. With one, all the others are spare.
func (v Viewer) addNewBoxes(form *Form, kind *rounds.Kind, preset contract.Preset, owner rounds.Record) {
	asked, _ := parser.Assignments(preset.Values) // A test makes a sheet of each.
	fields := v.Table.Fields(kind)
	place := func(box commands.Box) int {
		return slices.IndexFunc(asked, func(a parser.Assignment) bool { return a.Key == box.Key })
	}
	for _, field := range fields {
		if !v.maySet(field) || field.Name == kind.HolderField {
			continue
		}
		box := v.box(field, owner)
		isMax := slices.ContainsFunc(fields, func(f *rounds.Field) bool { return f.Max == field.Name })
		box.Spare = asked != nil || isMax || isRare(kind, field) || kind.NPC && field == rounds.PlayerField
		switch at := place(box); {
		case at >= 0:
			box.Spare, box.Value = false, strings.TrimPrefix(asked[at].Value, rounds.None)
		case kind.NPC && field.Name == secretField:
			box.Value = "yes" // As an NPC is that a CM makes in private.
		case field.Name == secretField:
			box.Spare = true
		case kind.NPC && v.input(field).Value != "":
			box.Value = v.input(field).Value
		}
		if named := v.Table.Game.Kind(v.input(field).Kind); named != nil && named.NPC && !box.Spare {
			box.Required, form.Needs = true, append(form.Needs, kindOf(named))
		}
		form.Boxes = append(form.Boxes, box)
	}
	// Those that the preset lacks have the place -1, and so come last.
	slices.SortStableFunc(form.Boxes, func(a, b commands.Box) int { return cmp.Compare(uint(place(a)), uint(place(b))) })
	form.Sentence = v.explain(commands.Form{Kind: kind.Name, Holder: form.Holder, Values: asked})
}

func (v Viewer) input(field *rounds.Field) contract.Input {
	return contract.TraitsOf(v.Table.Game).Forms.Input(field.Name)
}

// box returns the one for a field of a sheet, or of a new thing of an owner's. Either may be nil.
func (v Viewer) box(field *rounds.Field, owner rounds.Record) commands.Box {
	t := v.Table
	box := v.Catalog.Context(v.Action).FieldBox(field)
	box.Key = field.Name
	offer := func(value, label string) {
		box.Options = append(box.Options, contract.Option{Value: value, Label: label})
	}
	if field == rounds.PlayerField {
		box.Type, box.Help = commands.Menu, ""
		for _, user := range v.Room.Everyone() {
			offer(v.Room.Handle(user), user.Nick)
		}
	}
	if named := t.Game.Kind(v.input(field).Kind); named != nil {
		first, all := t.First(named.Name, 4*mostListed)
		box.Type, box.LeftOut = commands.Menu, all-len(first)
		for _, r := range first {
			if !named.NPC || owner != nil && r.Head().Player == t.Root(owner).Player {
				offer(r.Head().Name, r.Head().Name)
			}
		}
	}
	return box
}

func (v Viewer) maySet(field *rounds.Field) bool {
	return field.Set != nil && (v.isCM() || !field.Earned)
}

func isRare(kind *rounds.Kind, field *rounds.Field) bool {
	conceals := field.Name == secretField || field == rounds.HiddenField
	return field.Quiet && !conceals || field.Optional && slices.Contains(kind.Fields, field)
}

// Form returns a sheet as a form, or a refusal if the viewer can meet no such sheet.
func (v Viewer) Form(ref rounds.Ref) (form Form, err error) {
	fault := v.sheets(func(t *rounds.Table) {
		var record rounds.Record
		if record, err = commands.FindSheet(t, ref); err == nil {
			form = v.form(t.KindOf(record), record)
			v.addActions(&form, record)
		}
	})
	return form, cmp.Or(fault, err)
}

func (v Viewer) form(kind *rounds.Kind, record rounds.Record) Form {
	t, sheet := v.Table, record.Head()
	form := Form{
		Listed: Listed{Ref: sheet.Ref(), Kind: kindOf(kind), Player: t.PlayerNick(record), Secret: sheet.Secret},
		Game:   t.Game.Name, Editable: v.isCM(), Holds: v.listed(t.Holdings(record)),
	}
	if !v.isCM() && t.Root(record).Player == v.Room.Speaker && !kind.CMOnly {
		form.Obstacle = v.editingObstacle()
		form.Editable = form.Obstacle == ""
	}
	if sheet.Holder != 0 {
		form.Holder = t.Sheet(sheet.Holder).Head().Ref()
	}
	if v.isCM() || !t.Root(record).Hidden {
		form.Sentence = contract.Of(t.Game).Explain(t, record)
	}
	for _, field := range t.Fields(kind) {
		value := field.Public(t, record)
		if v.isCM() {
			value = field.Get(t, record)
		} else if field.Veiled(record) && value == rounds.Withheld(record) {
			continue
		}
		box := v.box(field, record)
		if value != rounds.None {
			box.Value = value
		}
		blank := box.Value == "" || box.Value == "no"
		usual := blank || value == field.Default || field.Unset != nil && field.Unset(record)
		box.Spare = usual && (isRare(kind, field) || field.Name == secretField && !kind.NPC)
		box.Required = !blank && field.Default != "" && box.Type == commands.Text
		switch {
		case form.Editable && v.maySet(field):
			form.Boxes = append(form.Boxes, box)
		case !box.Spare && !blank:
			form.Facts = append(form.Facts, box)
		}
	}
	for _, held := range t.Kinds() {
		if form.Editable && slices.Contains(held.HeldBy, kind.Name) && (v.isCM() || !held.CMOnly) {
			form.New = append(form.New, kindOf(held))
		}
	}
	return form
}

// editingObstacle says why a player cannot make or change sheets just now, if they cannot.
func (v Viewer) editingObstacle() string {
	if v.isCM() {
		return ""
	}
	if err := commands.NeedOpenSheets(v.Table, v.Room.Speaker); err != nil {
		return speech.Text(rounds.Spoken(err)).WithoutAdvice().Plain()
	}
	return ""
}

// addActions adds the controls that can name a sheet, and those of the viewer's own choices that do.
func (v Viewer) addActions(form *Form, record rounds.Record) {
	t, id := v.Table, record.Head().ID
	form.Controls = v.spelled(v.Catalog.Context(v.Action).SheetControls(record))
	t.Secrets = false
	fight := 0
	if keeper, ok := t.Game.Engine.(rounds.FightKeeper); ok {
		if open, _ := t.Game.Fights(t); len(open) > 1 {
			fight = keeper.FightOf(t, record)
		}
	}
	for _, control := range v.controls(fight) {
		// One that only compares several is no use for one.
		if own, ok := control.For(id); ok && control.Boxes[0].Required {
			form.Controls = append(form.Controls, own)
		}
	}
	if t.KindOf(record).Playable {
		return
	}
	for _, q := range v.Own() {
		q.Choices = lists.Filter(q.Choices, func(c rounds.Choice) bool {
			return c.Target.ID == id || c.With == form.Name && t.Root(record).Player == q.Player.ID
		})
		if q.Choices != nil {
			form.Questions = append(form.Questions, Question{Question: q})
		}
	}
}

// Explain says what a sheet would do if a form were saved, or what is wrong with it.
func (v Viewer) Explain(form commands.Form) (sentence string, err error) {
	err = v.sheets(func(*rounds.Table) { sentence = v.explain(form) })
	return sentence, err
}

// explain changes only records that are never saved.
func (v Viewer) explain(form commands.Form) string {
	t := v.Table
	kind := t.Game.Kind(form.Kind)
	if kind == nil {
		return ""
	}
	record, values := kind.New(), form.Values
	record.Head().Kind = kind.Name
	if form.Sheet.ID != 0 {
		found, err := commands.FindSheet(t, form.Sheet)
		if err != nil || found.Head().Kind != kind.Name || t.Root(found).Hidden && !v.isCM() {
			return ""
		}
		record = found
	} else {
		for _, field := range kind.Fields {
			if field.Default != "" && field.Set != nil {
				values = slices.Insert(values, 0, parser.Assignment{Key: field.Name, Value: field.Default})
			}
		}
	}
	if contract.Of(t.Game).Explain(t, record) == "" {
		return ""
	}
	for _, value := range values {
		if field, err := rounds.FindField(kind.Fields, value.Key, kind.Name); err == nil && field.Set != nil {
			if err := field.Set(t, record, value); err != nil {
				return v.box(field, nil).Label + ": " + speech.Text(rounds.Spoken(err)).WithoutAdvice().Plain()
			}
		}
	}
	return contract.Of(t.Game).Explain(t, record)
}
