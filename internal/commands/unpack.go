package commands

import (
	"errors"
	"slices"
	"strings"

	"rollbot/internal/sheetfile"
	"rollbot/parser"
	"rollbot/rounds"
)

// unpacking makes the sheets of a pack or a file.
type unpacking struct {
	*Context
	// updates has a sheet of the same name changed, where loading would refuse the name.
	updates bool
	// made and changed count sheets at every depth.
	made, changed int
	// seen holds those that an update has met.
	seen map[rounds.ID]bool
}

// nest moves each sheet whose "for" names another of the pack into that one, as
// the rows of a spreadsheet need.
func nest(sheets []sheetfile.Sheet) []sheetfile.Sheet {
	byName := map[string]int{}
	for i, sheet := range slices.Backward(sheets) {
		if sheet.Kind != fieldRow && sheet.Kind != kindRow {
			byName[parser.Fold(sheet.Name)] = i
		}
	}
	held, visited := map[int][]int{}, make([]bool, len(sheets))
	var roots []int
	for i, sheet := range sheets {
		_, name := cutValue(sheet.Values, "for")
		if holder, ok := byName[parser.Fold(name)]; ok && holder != i && sheet.Kind != fieldRow {
			held[holder] = append(held[holder], i)
		} else {
			roots = append(roots, i)
		}
	}
	var build func(i int) sheetfile.Sheet
	build = func(i int) sheetfile.Sheet {
		sheet := sheets[i]
		visited[i] = true
		for _, j := range held[i] {
			inner := build(j)
			inner.Values, _ = cutValue(inner.Values, "for")
			sheet.Holds = append(slices.Clip(sheet.Holds), inner)
		}
		return sheet
	}
	var nested []sheetfile.Sheet
	for _, i := range roots {
		nested = append(nested, build(i))
	}
	for i, sheet := range sheets {
		if !visited[i] {
			nested = append(nested, sheet) // Sheets that hold each other are refused when they are made.
		}
	}
	return nested
}

// all makes a pack's kinds, then its fields, and then its sheets, which it returns.
func (u *unpacking) all(sheets []sheetfile.Sheet) ([]rounds.Record, error) {
	var alone, held []sheetfile.Sheet
	for _, row := range []string{kindRow, fieldRow} {
		for _, sheet := range sheets {
			if parser.Fold(sheet.Kind) != row {
				continue
			}
			if err := u.define(sheet); err != nil {
				return nil, fault(sheet, err)
			}
		}
	}
	for _, sheet := range sheets {
		switch _, holder := cutValue(sheet.Values, "for"); {
		case parser.Fold(sheet.Kind) == kindRow || parser.Fold(sheet.Kind) == fieldRow:
		case holder == "":
			alone = append(alone, sheet)
		default:
			held = append(held, sheet)
		}
	}
	first, err := u.sheets(alone, nil)
	if err != nil {
		return nil, err
	}
	rest, err := u.sheets(held, nil)
	return append(first, rest...), err
}

func fault(sheet sheetfile.Sheet, err error) error {
	if keyed, ok := errors.AsType[rounds.KeyError](err); ok {
		return sheet.Fault(keyed.Key, keyed.Err)
	}
	return sheet.Fault("", err)
}

// define adds the kind or the field that a row stands for.
func (u *unpacking) define(row sheetfile.Sheet) error {
	var changed bool
	var err error
	if parser.Fold(row.Kind) == kindRow {
		changed, err = addKind(u.Context, parser.Fold(row.Name), row.Values)
	} else {
		changed, err = u.defineField(row)
	}
	if changed {
		u.changed++
	}
	return err
}

func (u *unpacking) defineField(row sheetfile.Sheet) (changed bool, err error) {
	values, kindName := cutValue(row.Values, "for")
	kind, err := findKind(u.Table, kindName)
	if err != nil {
		return false, rounds.KeyError{Key: "for", Err: err}
	}
	own := rounds.OwnField{Kind: kind.Name, Name: parser.Fold(row.Name)}
	for _, value := range values {
		switch value.Key {
		case "number":
			own.Number, err = parser.Flag(value.Value)
		case "cm":
			own.CM, err = parser.Flag(value.Value)
		default:
			err = rounds.Refusef("A field takes only for, number and cm.")
		}
		if err != nil {
			return false, rounds.KeyError{Key: value.Key, Err: err}
		}
	}
	return addField(u.Context, kind, own)
}

// sheets makes some sheets and all that they hold, and returns the former.
func (u *unpacking) sheets(sheets []sheetfile.Sheet, holders []rounds.Record) ([]rounds.Record, error) {
	groups := make([][]rounds.Record, len(sheets))
	for i, sheet := range sheets {
		var err error
		if groups[i], err = u.sheet(sheet, holders); err != nil {
			return nil, fault(sheet, err)
		}
	}
	// What they hold comes last, since it may name any of them, as a summon does.
	for i, sheet := range sheets {
		if _, err := u.sheets(sheet.Holds, groups[i]); err != nil {
			return nil, err
		}
	}
	return slices.Concat(groups...), nil
}

func (u *unpacking) sheet(sheet sheetfile.Sheet, holders []rounds.Record) ([]rounds.Record, error) {
	kind, err := findKind(u.Table, sheet.Kind)
	if err != nil {
		return nil, rounds.KeyError{Key: kindRow, Err: err}
	}
	o := order{kind: kind, name: sheet.Name, holders: holders, packed: true, inTheOpen: u.updates}
	if o.values, err = fieldValues(u.Context, kind, sheet.Values); err != nil {
		return nil, err
	}
	if u.updates {
		return u.update(o)
	}
	return u.make(o)
}

func (u *unpacking) make(o order) ([]rounds.Record, error) {
	made, err := makeSheets(u.Context, o)
	u.made += len(made)
	return made, err
}

// fieldValues reads "max_hp" as maxhp, and refuses a key that is no field.
func fieldValues(c *Context, kind *rounds.Kind, values []parser.Assignment) ([]parser.Assignment, error) {
	fields, values, given := c.Fields(kind), slices.Clone(values), map[*rounds.Field]parser.Assignment{}
	for i, value := range values {
		if value.Key == "for" || value.Key == "count" {
			continue
		}
		field, err := rounds.FindField(fields, value.Key, kind.Name)
		if err != nil {
			var unknown error
			if field, unknown = rounds.FindField(fields, strings.ReplaceAll(value.Key, "_", ""), kind.Name); unknown != nil {
				advice := rounds.Refusef("%s To keep it, a CM types !field add %s %s", rounds.Spoken(err), kind.Name, value.Key)
				return nil, rounds.KeyError{Key: value.Key, Err: advice}
			}
			values[i].Key = field.Name
		}
		if first, twice := given[field]; twice && first.Key != value.Key && first.Value != value.Value {
			clash := rounds.Refusef("%s and %s are the same field, and differ: %s and %s. Keep one.", first.Key, value.Key, parser.Quote(first.Value), parser.Quote(value.Value))
			return nil, rounds.KeyError{Key: value.Key, Err: clash}
		}
		given[field] = value
	}
	return values, nil
}
