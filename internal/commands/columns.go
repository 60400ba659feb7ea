package commands

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/budget"
	"rollbot/internal/lists"
	"rollbot/internal/sheetfile"
	"rollbot/parser"
	"rollbot/rounds"
)

const (
	// maxValueBytes is what a command could hold. Reading a longer value could be slow.
	maxValueBytes = 2000
	// maxTextBytes is what a field of free text holds, but for about.
	maxTextBytes = 300
)

// UnknownColumns is what an import does with the columns that are no field.
type UnknownColumns string

// With neither, the import is refused with a list of them.
const (
	SkipUnknown UnknownColumns = "skip"
	// KeepUnknown makes them the table's own fields.
	KeepUnknown UnknownColumns = "keep"
)

// column is one key of a file, on the sheets of one kind.
type column struct {
	kind *rounds.Kind
	key  string
	// field is nil if the kind has none for the key.
	field *rounds.Field
	// hasText is set if any value is no whole number, and tooLong counts those that no free text holds.
	hasText bool
	tooLong int
}

// room is how many bytes of free text the column's field holds.
func (col *column) room() int {
	if col.field != nil && col.field.Name == "about" {
		return maxValueBytes
	}
	return maxTextBytes
}

type columnKey struct{ kind, key string }

// isInstruction tells the keys that say how to make a sheet from its fields.
func isInstruction(key string) bool {
	return key == "for" || key == "count"
}

var notInOwnName = regexp.MustCompile(`[^\pL\d]+`)

// ownNameFor returns the name under which a column is kept.
func ownNameFor(key string) string {
	name := []rune(strings.Trim(notInOwnName.ReplaceAllString(key, "_"), "_"))
	if len(name) == 0 || !isOwnName(string(name[0])) {
		name = append([]rune("column_"), name...)
	}
	return strings.TrimRight(string(name[:min(len(name), maxOwnNameLetters)]), "_")
}

// fieldFor reads "max_hp" as maxhp, and finds the field that a column was once kept as.
func (u *unpacking) fieldFor(kind *rounds.Kind, key string) (*rounds.Field, error) {
	if u.fields[kind.Name] == nil {
		u.fields[kind.Name] = u.Fields(kind)
	}
	fields := u.fields[kind.Name]
	field, err := rounds.FindField(fields, key, kind.Name)
	if err == nil {
		return field, nil
	}
	u.Budget.Spend(20 * budget.Record) // The key has been compared with each field, letter by letter.
	if field, unknown := rounds.FindField(fields, strings.ReplaceAll(key, "_", ""), kind.Name); unknown == nil {
		return field, nil
	}
	own := ownNameFor(key)
	if ownFieldAt(u.Context, kind.Name, own) >= 0 {
		return u.Field(kind, own)
	}
	return nil, rounds.Refusef("%s To keep it, a CM types !field add %s %s", rounds.Spoken(err), kind.Name, own)
}

// column returns what is known of a key.
func (u *unpacking) column(kind *rounds.Kind, key string) *column {
	u.Budget.Spend(budget.Look)
	known := u.columnAt[columnKey{kind.Name, key}]
	if known == nil {
		known = &column{kind: kind, key: key}
		known.field, _ = u.fieldFor(kind, key)
		u.columns, u.columnAt[columnKey{kind.Name, key}] = append(u.columns, known), known
	}
	return known
}

// survey returns the columns that are no field.
func (u *unpacking) survey(sheets []sheetfile.Sheet) []*column {
	for sheet := range sheetfile.Walk(sheets) {
		kind := u.KindCalled(parser.Fold(sheet.Kind))
		if kind == nil {
			continue
		}
		for _, value := range sheet.Values {
			if !isInstruction(value.Key) {
				col := u.column(kind, value.Key)
				col.hasText = col.hasText || !isPlainNumber(value.Value)
				if len(value.Value) > col.room() {
					col.tooLong++
				}
			}
		}
		for _, doubt := range sheet.Doubts {
			if isCell(doubt) {
				u.column(kind, doubt.Key).hasText = true
			}
		}
	}
	return lists.Filter(u.columns, func(col *column) bool { return col.field == nil })
}

// isPlainNumber reports whether a field of numbers would lose nothing of a text, as it would of 007.
func isPlainNumber(text string) bool {
	digits := strings.TrimLeft(parser.Fold(text), "+-")
	if digits == "" || len(digits) > 7 || digits != "0" && (digits[0] < '1' || digits[0] > '9') {
		return false
	}
	_, err := parser.Int(text, -rounds.MaxAmount, rounds.MaxAmount)
	return err == nil
}

// isCell reports whether a doubt, which is a cell that could not be read, is of a field's value.
func isCell(doubt sheetfile.Doubt) bool {
	return !isInstruction(doubt.Key) && !slices.Contains([]string{"", "name", kindRow}, doubt.Key)
}

// keep makes a column one of the table's own fields.
func (u *unpacking) keep(col *column) error {
	own := rounds.OwnField{Kind: col.kind.Name, Name: ownNameFor(col.key), Number: !col.hasText}
	if taken, _ := u.Field(col.kind, own.Name); taken != nil {
		return rounds.Refusef("It would be kept as %s, which is taken. Rename it.", own.Name)
	}
	if _, err := addField(u.Context, col.kind, own); err != nil {
		return err
	}
	var err error
	col.field, err = u.Field(col.kind, own.Name)
	return err
}

// listColumns gives "size, cr (npc); range (power)".
func listColumns(columns []*column, word func(*column) string) string {
	var words lists.Groups[string]
	for _, col := range columns {
		words.Add(col.kind.Name, parser.Shorten(word(col), 100))
	}
	ofKind := func(kind string) string { return fmt.Sprintf("%s (%s)", rounds.List(words.Of[kind]), kind) }
	return strings.Join(lists.Map(words.Keys, ofKind), "; ")
}

// sheetValues are those of a sheet in a file, under the names of their fields.
type sheetValues struct {
	values []parser.Assignment
	// keys gives the file's key for each of those names.
	keys map[string]string
}

// readValues notes the fault of each value that it leaves out.
func (u *unpacking) readValues(kind *rounds.Kind, sheet sheetfile.Sheet) sheetValues {
	given := slices.Clip(sheet.Values)
	for _, doubt := range sheet.Doubts {
		if !isCell(doubt) {
			continue
		}
		switch field := u.column(kind, doubt.Key).field; {
		case field == nil:
		case field.Prose && doubt.Text != "":
			given = append(given, parser.Assignment{Key: doubt.Key, Value: doubt.Text})
		default:
			u.fault(sheet, doubt.Key, doubt.Err)
		}
	}
	read := sheetValues{keys: map[string]string{}}
	for _, value := range given {
		if err := u.readValue(&read, kind, value); err != nil {
			u.fault(sheet, value.Key, err)
		}
	}
	return read
}

func (u *unpacking) readValue(read *sheetValues, kind *rounds.Kind, value parser.Assignment) error {
	key, most := value.Key, ""
	if !isInstruction(key) {
		col := u.column(kind, key)
		switch {
		case col.field == nil && u.updates:
			return nil // An import tells of these together.
		case col.field == nil:
			_, err := u.fieldFor(kind, key)
			return err
		case u.cutsText && col.field.Prose && len(value.Value) > col.room():
			value.Value = parser.Shorten(value.Value, col.room())
		}
		value.Key, most = col.field.Name, col.field.Max
	}
	if len(value.Value) > maxValueBytes {
		return fmt.Errorf("it has more than %d bytes", maxValueBytes)
	}
	if first, twice := lists.Find(read.values, func(v parser.Assignment) bool { return v.Key == value.Key }); twice {
		if first.Value != value.Value {
			return rounds.Refusef("%s and %s are the same field, and differ: %s and %s. Keep one.",
				read.keys[value.Key], key, parser.Quote(first.Value), parser.Quote(value.Value))
		}
		return nil
	}
	read.values, read.keys[value.Key] = append(read.values, value), key
	if most != "" {
		read.keys[most] = cmp.Or(read.keys[most], key) // A value may stand for its maximum.
	}
	return nil
}

// drop takes out the value that came from a key of the file, and reports whether there was one.
func (v *sheetValues) drop(key string) bool {
	before := len(v.values)
	v.values = lists.Filter(v.values, func(a parser.Assignment) bool { return v.keys[a.Key] != key })
	return len(v.values) < before
}
