package commands

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/budget"
	"rollbot/internal/contract"
	"rollbot/internal/lists"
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
	// spared names the fighters that an update left alone, and requoted the sheets whose names had a ".
	spared, requoted []string

	// cutsText has text that is too long shortened, and not refused.
	cutsText bool
	// secret and hidden are for the new sheets that have no player.
	secret, hidden bool
	// columns are in the order met, and fields are each kind's once the pack's own are defined.
	columns  []*column
	fields   map[string][]*rounds.Field
	columnAt map[columnKey]*column

	// faults are all that were met. If there are any, what was made must not be saved.
	faults sheetfile.Faults
}

func newUnpacking(c *Context) *unpacking {
	return &unpacking{
		Context: c, seen: map[rounds.ID]bool{},
		fields: map[string][]*rounds.Field{}, columnAt: map[columnKey]*column{},
	}
}

// isDefinition reports whether a row of a pack stands for one of the table's own kinds or fields.
func isDefinition(row sheetfile.Sheet) bool {
	return row.Kind == kindRow || row.Kind == fieldRow
}

// nest moves each sheet whose "for" names another of the pack into that one, as
// the rows of a spreadsheet need.
func nest(sheets []sheetfile.Sheet) []sheetfile.Sheet {
	byName := map[string]int{}
	for i, sheet := range slices.Backward(sheets) {
		if !isDefinition(sheet) && sheet.Name != "" {
			byName[parser.Fold(sheet.Name)] = i
		}
	}
	held, visited := map[int][]int{}, make([]bool, len(sheets))
	var roots []int
	for i, sheet := range sheets {
		if holder, ok := byName[parser.Fold(valueOf(sheet.Values, "for"))]; ok && holder != i && sheet.Kind != fieldRow {
			held[holder] = append(held[holder], i)
		} else {
			roots = append(roots, i)
		}
	}
	var build func(i int) sheetfile.Sheet
	build = func(i int) sheetfile.Sheet {
		sheet := sheets[i]
		visited[i], sheet.Holds = true, slices.Clip(sheet.Holds)
		for _, j := range held[i] {
			inner := build(j)
			inner.Values, _ = cutValue(inner.Values, "for")
			sheet.Holds = append(sheet.Holds, inner)
		}
		return sheet
	}
	nested := lists.Map(roots, build)
	for i, sheet := range sheets {
		if !visited[i] {
			nested = append(nested, sheet) // Sheets that hold each other are refused when they are made.
		}
	}
	return nested
}

// unpack makes a pack's kinds, then its fields, and then its sheets, which it returns.
func unpack(c *Context, sheets []sheetfile.Sheet) ([]rounds.Record, error) {
	u := newUnpacking(c)
	u.define(sheets)
	made := u.place(sheets)
	if u.faults != nil {
		return nil, notLoaded(u.faults)
	}
	return made, nil
}

// place makes a pack's sheets, first those that stand alone.
func (u *unpacking) place(sheets []sheetfile.Sheet) []rounds.Record {
	sheets = lists.Filter(sheets, func(sheet sheetfile.Sheet) bool { return !isDefinition(sheet) && !u.isCondition(sheet) })
	isHeld := func(sheet sheetfile.Sheet) bool { return valueOf(sheet.Values, "for") != "" }
	held := lists.Filter(sheets, isHeld)
	return append(u.sheets(slices.DeleteFunc(sheets, isHeld), nil), u.sheets(held, nil)...)
}

func (u *unpacking) fault(sheet sheetfile.Sheet, key string, err error) {
	u.Budget.Spend(budget.Event)
	u.faults = append(u.faults, sheet.Fault(key, err))
}

// splitKeyError returns the key that an error lies in, if any, and the error without it.
func splitKeyError(err error) (string, error) {
	if inKey, ok := errors.AsType[rounds.KeyError](err); ok {
		return inKey.Key, inKey.Err
	}
	return "", err
}

// isCondition reports whether a row stands for one of the table's conditions. A kind of its own may have that name.
func (u *unpacking) isCondition(row sheetfile.Sheet) bool {
	return row.Kind == conditionRow && u.KindCalled(conditionRow) == nil
}

// define adds the kinds, and then the fields and conditions, that a pack's rows stand for.
func (u *unpacking) define(sheets []sheetfile.Sheet) {
	for _, wanted := range []string{kindRow, fieldRow} {
		for _, row := range lists.Filter(sheets, func(row sheetfile.Sheet) bool { return row.Kind == wanted }) {
			u.defineOne(row)
		}
	}
	for _, row := range lists.Filter(sheets, u.isCondition) {
		u.defineOne(row)
	}
}

func (u *unpacking) defineOne(row sheetfile.Sheet) {
	u.Budget.Spend(2 * budget.Record)
	var changed bool
	var err error
	switch {
	case row.Doubts != nil:
		err = rounds.KeyError{Key: row.Doubts[0].Key, Err: row.Doubts[0].Err}
	case row.Kind == conditionRow:
		before := len(u.SpokenEvents())
		err = u.engine().KeepCondition(u.Table, contract.Condition{Name: row.Name, Values: row.Values})
		changed = len(u.SpokenEvents()) > before
	case row.Kind == kindRow:
		changed, err = addKind(u.Context, parser.Fold(row.Name), row.Values)
	default:
		changed, err = u.defineField(row)
	}
	if key, err := splitKeyError(err); err != nil {
		u.fault(row, key, err)
	} else if changed {
		u.changed++
	}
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
func (u *unpacking) sheets(sheets []sheetfile.Sheet, holders []rounds.Record) []rounds.Record {
	groups := lists.Map(sheets, func(sheet sheetfile.Sheet) []rounds.Record { return u.sheet(sheet, holders) })
	// What they hold comes last, since it may name any of them.
	for i, sheet := range sheets {
		if groups[i] != nil {
			u.sheets(sheet.Holds, groups[i])
		}
	}
	return slices.Concat(groups...)
}

// sheet makes one sheet of a pack. After a fault it tries again without that
// value, or under another name, so as to find the rest and those of what it holds.
func (u *unpacking) sheet(sheet sheetfile.Sheet, holders []rounds.Record) []rounds.Record {
	for _, doubt := range sheet.Doubts {
		if !isCell(doubt) {
			u.fault(sheet, doubt.Key, doubt.Err)
		}
	}
	kind, err := findKind(u.Table, sheet.Kind)
	if err != nil {
		if sheet.Kind != "" {
			u.fault(sheet, kindRow, err)
		}
		return nil
	}
	apply, read := u.make, u.readValues(kind, sheet)
	o := sheetOrder{kind: kind, name: sheet.Name, holders: holders, ownerless: true, public: u.updates}
	if u.updates {
		apply, o.name = u.update, u.requote(o.name)
	}
	standIn := "Faulty sheet " + strconv.Itoa(len(u.faults))
	for o.name = cmp.Or(o.name, standIn); ; {
		o.values = read.values
		made, err := apply(o)
		if err == nil {
			return made
		}
		key, err := splitKeyError(err)
		key = cmp.Or(read.keys[key], key)
		u.fault(sheet, key, err)
		u.Budget.Spend(4 * budget.Record)
		if key == "name" && o.name != standIn {
			o.name = standIn
		} else if key == "for" || !read.drop(key) {
			return nil
		}
	}
}

// requote returns a name that can be typed in a command, where " ends one.
func (u *unpacking) requote(name string) string {
	if strings.Contains(name, `"`) {
		name = strings.ReplaceAll(name, `"`, "'")
		u.requoted = append(u.requoted, name)
	}
	return name
}

func (u *unpacking) make(o sheetOrder) ([]rounds.Record, error) {
	made, err := makeSheets(u.Context, o)
	u.made += len(made)
	return made, err
}
