package rounds

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/budget"
	"rollbot/internal/speech"
	"rollbot/parser"
)

const (
	maxSheets = 5000
	maxHeld   = 100
)

// census counts a game's sheets.
type census struct {
	Sheets int `json:"sheets,omitempty"`
}

type idCounter struct {
	Last ID `json:"last,omitempty"`
}

// Blueprint describes a sheet to be made.
type Blueprint struct {
	Kind   string
	Name   string
	Player PersonID
	Holder ID
	Values []parser.Assignment
	// Secret is taken from the holder too.
	Secret bool
	// Unannounced leaves it to the caller to record how the sheet came to be.
	Unannounced bool
}

// NeedRoom refuses if the game cannot hold so many more sheets.
func (t *Table) NeedRoom(more int) error {
	if State[census](t, "census").Sheets+more > maxSheets {
		return Refusef("A game that has %d sheets is full, and this would pass that. !delete some first.", maxSheets)
	}
	return nil
}

func (t *Table) censusOf(maker PersonID) *census {
	return State[census](t, "census/"+strconv.FormatUint(uint64(maker), 10))
}

func (t *Table) count(maker PersonID, change int) {
	State[census](t, "census").Sheets += change
	if maker != 0 {
		t.censusOf(maker).Sheets += change
	}
}

// MadeBy counts the sheets that a person has made, whoever has them now.
func (t *Table) MadeBy(maker PersonID) int {
	return t.censusOf(maker).Sheets
}

// Make makes a sheet. The caller has checked the name, with CheckName or
// FreeName, and the speaker's rights.
func (t *Table) Make(b Blueprint) (Record, error) {
	if err := t.NeedRoom(1); err != nil {
		return nil, err
	}
	if b.Holder != 0 && len(t.Holdings(t.Sheet(b.Holder))) >= maxHeld {
		return nil, Refusef("%s holds %d things, which is the most. !delete some first.", t.Sheet(b.Holder).Head().Name, maxHeld)
	}
	ids := Note[idCounter](t, "ids")
	ids.Last++
	t.count(t.Speaker, 1)

	kind := t.kind(b.Kind)
	record := kind.New()
	record.Head().Deleted = true // Not yet in any index.
	t.Revise(record, func(s *Sheet) {
		*s = Sheet{ID: ids.Last, Kind: b.Kind, Name: b.Name, Player: b.Player, Holder: b.Holder, Maker: t.Speaker}
		s.Secret = b.Secret || b.Holder != 0 && t.Sheet(b.Holder).Head().Secret
	})
	for _, field := range kind.Fields {
		if field.Default != "" && field.Set != nil {
			if err := field.Set(t, record, parser.Assignment{Key: field.Name, Value: field.Default}); err != nil {
				return nil, err
			}
		}
	}
	if err := t.assign(record, b.Values, true); err != nil {
		// An import goes on to look for more faults, and must not meet half a sheet.
		t.Revise(record, func(s *Sheet) { s.Deleted = true })
		t.count(t.Speaker, -1)
		return nil, err
	}
	t.welcome(record)
	if b.Unannounced {
		return record, nil
	}

	made := t.sheetEvent(SheetMade, record)
	made.What, made.New = record.Head().Kind, t.describeToAll(record)
	if kind.Playable {
		made.Detail = cmp.Or(t.PlayerNick(record), None)
	}
	t.emitAbout(record, made)
	return record, nil
}

// Change is what an edit did to one field, as the room may see it.
type Change struct {
	Field, Old, New string
	Veiled          bool
	// Asked is the number that was assigned, if the rules did not let it stand.
	Asked string
}

// Assign edits a sheet. It returns the fields that were assigned, and then any
// that the game changed along with them.
func (t *Table) Assign(r Record, values []parser.Assignment) ([]Change, error) {
	type before struct {
		value, public string
		veiled        bool
	}
	fields := append(t.Fields(t.KindOf(r)), nameField())
	t.Budget.Spend(budget.Key * budget.Work(len(fields)))
	olds := make([]before, len(fields))
	for i, field := range fields {
		olds[i] = before{field.Get(t, r), field.Public(t, r), field.Veiled(r) || t.unrevealed(r)}
	}
	if err := t.needUnsigned(r, values); err != nil {
		return nil, err
	}
	if err := t.assign(r, values, false); err != nil {
		return nil, err
	}

	var asked, followed []Change
	for i, field := range fields {
		assigned := slices.ContainsFunc(values, func(a parser.Assignment) bool { return field.isCalled(a.Key) })
		if field.Set == nil || !assigned && field.Get(t, r) == olds[i].value {
			continue
		}
		edited := t.sheetEvent(SheetEdited, r)
		edited.What, edited.Old, edited.New = field.Name, olds[i].value, field.Get(t, r)
		change := Change{Field: field.Name, Old: olds[i].public, New: field.Public(t, r), Veiled: field.Veiled(r) || t.unrevealed(r)}
		if change.Veiled && !olds[i].veiled {
			change.Old = change.New // Hiding a sheet must not show its numbers one last time.
		}
		if !change.Veiled && assigned {
			change.Asked = overruled(values, field.Name, edited.New)
		}
		if change.Veiled || olds[i].veiled {
			t.EmitTo(ToCMs, edited)
		} else {
			t.Emit(edited)
		}
		if assigned {
			asked = append(asked, change)
		} else if change.Old != change.New {
			followed = append(followed, change)
		}
	}
	return append(asked, followed...), nil
}

// needUnsigned refuses hp=+5, which could mean to set it or to adjust it. A field
// that can go below 0 is a modifier, and its sign is part of its value, unless it holds dice.
func (t *Table) needUnsigned(r Record, values []parser.Assignment) error {
	for _, a := range values {
		amount := strings.TrimLeft(a.Value, "+-−")
		if _, err := strconv.Atoi(amount); err != nil || amount == a.Value || a.Sign != 0 {
			continue
		}
		field, err := t.Field(t.KindOf(r), a.Key)
		if err != nil || field.Set == nil {
			continue
		}
		f := kindField{field, t.KindOf(r)}
		if countedDice.MatchString(field.Get(t, r)) && !field.Prose || t.accepts(f, "1") && !t.accepts(f, "-1") {
			sign := strings.Replace(strings.TrimSuffix(a.Value, amount), "−", "-", 1)
			return KeyError{a.Key, Refusef("Type %s%s=%s to change it by that much, or %[1]s=%[3]s to set it.", a.Key, sign, amount)}
		}
	}
	return nil
}

func overruled(values []parser.Assignment, key, result string) string {
	for _, a := range slices.Backward(values) {
		if a.Key != key {
			continue
		}
		asked, err := strconv.Atoi(a.Value)
		if got, notNumber := strconv.Atoi(result); a.Sign == 0 && err == nil && notNumber == nil && asked != got {
			return a.Value
		}
		break
	}
	return ""
}

// KeyError is an error that lies in one key of an edit.
type KeyError struct {
	Key string
	Err error
}

func (e KeyError) Error() string {
	if errors.As(e.Err, new(Refusal)) {
		return e.Err.Error()
	}
	return fmt.Sprintf("bad %s: %s", e.Key, e.Err)
}

func (e KeyError) Unwrap() error {
	return e.Err
}

func (t *Table) assign(r Record, values []parser.Assignment, made bool) error {
	kind, edit := t.KindOf(r), Edit{Made: made}
	t.countChange(r)
	fields := append(t.Fields(kind), nameField())
	for _, value := range values {
		t.Budget.Spend(budget.Write)
		field, err := FindField(fields, value.Key, kind.Name)
		switch {
		case err != nil:
			if i := slices.IndexFunc(t.Game.Glossary, func(d Definition) bool { return slices.Contains(d.Words, value.Key) }); i >= 0 {
				err = Refusef("%s is no field of %s. %s", parser.Quote(value.Key), article(kind.Name), speech.Own(t.Game.Glossary[i].Meaning))
			}
		case field.Set == nil:
			err = Refusef("The game works out %s, so it cannot be set. !get %s %[1]s shows it.", field.Name, Typed(r.Head().Name))
		default:
			err = field.Set(t, r, value)
		}
		if err != nil {
			return KeyError{value.Key, err}
		}
		edit.Keys = append(edit.Keys, field.Name)
	}
	if kind.Settle == nil {
		return nil
	}
	return kind.Settle(t, r, edit)
}

// Delete deletes a sheet, and all that it still holds once its kind has had a say.
func (t *Table) Delete(r Record) error {
	if deleting := t.KindOf(r).Deleting; deleting != nil {
		if err := deleting(t, r); err != nil {
			return err
		}
	}
	for _, held := range t.holdings(r, true) {
		if err := t.Delete(held); err != nil {
			return err
		}
	}
	// The going of what has been used up is told already.
	if gone := t.KindOf(r).Gone; gone == nil || !gone(r) {
		t.emitAbout(r, t.sheetEvent(SheetDeleted, r))
	}
	t.Revise(r, func(s *Sheet) { s.Deleted = true })
	t.count(r.Head().Maker, -1)
	return nil
}

// describeToAll is Describe that names nothing secret, whoever is speaking.
func (t *Table) describeToAll(r Record) string {
	defer func(saw, unveiled bool) { t.Secrets, t.Unveiled = saw, unveiled }(t.Secrets, t.Unveiled)
	t.Secrets, t.Unveiled = t.Secrets && r.Head().Secret, false
	return t.Describe(r)
}

// emitAbout keeps from the room an event of a sheet that it does not know of.
func (t *Table) emitAbout(r Record, e Event) {
	if t.unrevealed(r) {
		t.EmitTo(ToCMs, e)
	} else {
		t.Emit(e)
	}
}

func (t *Table) sheetEvent(kind EventKind, r Record) Event {
	return Event{Kind: kind, Actor: t.Root(r).Ref(), Targets: []Ref{r.Head().Ref()}}
}

// Recount counts the sheets anew, after an undo that left the count as it was.
func (t *Table) Recount() {
	State[census](t, "census").Sheets = len(t.indexedIDs(byKind)) + len(t.indexedIDs(secretIndex+byKind))
}
