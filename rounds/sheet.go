package rounds

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"rollbot/internal/budget"
	"rollbot/internal/speech"
)

// ID identifies a sheet within one game at one table. It is never used again,
// not even after an undo. Zero is no sheet.
type ID uint32

// Sheet is the part that every kind of sheet has. A game's own types embed it.
type Sheet struct {
	ID   ID     `json:"id"`
	Kind string `json:"-"`
	Name string `json:"name"`
	// Player owns the sheet. One that has a Holder belongs to the holder's player.
	Player PersonID `json:"player,omitempty"`
	Holder ID       `json:"holder,omitempty"`
	// Maker is whose command made it, and whose quota it counts toward.
	Maker PersonID `json:"maker,omitempty"`
	// Hidden keeps the sheet's numbers, and what it has not used yet, from the players.
	Hidden bool `json:"hidden,omitempty"`
	// Secret keeps the whole sheet from them.
	Secret bool `json:"secret,omitempty"`
	// Approved is set by a CM, and cleared by any edit of its player's.
	Approved bool `json:"approved,omitempty"`
	// Extras is set if it has values that are stored apart, such as about.
	Extras bool `json:"extras,omitempty"`
	// Deleted sheets cannot be found by name or listed, but still load, so
	// that no id held elsewhere dangles.
	Deleted bool `json:"deleted,omitempty"`
}

// Record is a game's own type of sheet.
type Record interface {
	Head() *Sheet
}

// Head implements Record.
func (s *Sheet) Head() *Sheet {
	return s
}

// String returns the sheet's name as a span of speech, so that a sheet can be
// an argument of Sayf.
func (s *Sheet) String() string {
	return speech.Name(s.Name)
}

// Ref names the sheet in an event or a view.
func (s *Sheet) Ref() Ref {
	return Ref{s.ID, s.Name}
}

// Names returns the names of some sheets.
func Names[R Record](records []R) []string {
	names := make([]string, len(records))
	for i, r := range records {
		names[i] = r.Head().Name
	}
	return names
}

// key has a fixed width, so that an index lists sheets from the oldest.
func (id ID) key() string {
	digits := strconv.FormatUint(uint64(id), 16)
	return "00000000"[len(digits):] + digits
}

// SheetAt returns the sheet that is stored under a key, or nil if none is.
func (t *Table) SheetAt(key string) Record {
	digits, isSheet := strings.CutPrefix(key, "sheet/")
	id, err := strconv.ParseUint(digits, 16, 32)
	if !isSheet || err != nil || t.Records.Get(key) == nil {
		return nil
	}
	return t.Sheet(ID(id))
}

// Sheet returns the sheet with an id that the game has stored.
func (t *Table) Sheet(id ID) Record {
	t.Budget.Spend(budget.Look)
	r := t.cache().sheets[id]
	if r == nil {
		stored := bytes.Clone(t.Records.Get(id.location().key))
		tag, data, _ := bytes.Cut(stored, []byte(" "))
		kind := t.kind(string(tag))
		if kind == nil {
			t.fail(fmt.Errorf("sheet %d is missing, or of the unknown kind %q", id, tag))
			return &Sheet{ID: id, Deleted: true}
		}
		sheet := kind.New()
		sheet.Head().Kind = kind.Name
		r = t.keep(id, sheet)
		r.stored = stored
		t.decode(r, data)
	}
	t.use(r)
	return r.sheet
}

func (id ID) location() location {
	return location{key: "sheet/" + id.key()}
}

func (t *Table) keep(id ID, sheet Record) *record {
	c := t.cache()
	if c.sheets == nil {
		c.sheets = map[ID]*record{}
	}
	c.sheets[id] = &record{at: id.location(), pointer: sheet, sheet: sheet}
	return c.sheets[id]
}

// Load is Table.Sheet for a sheet whose type is known.
func Load[R Record](t *Table, id ID) R {
	return t.Sheet(id).(R)
}

// KindOf returns a sheet's kind.
func (t *Table) KindOf(r Record) *Kind {
	return t.kind(r.Head().Kind)
}

// Only returns the records that are of type R.
func Only[R Record](records []Record) []R {
	var typed []R
	for _, r := range records {
		if match, ok := r.(R); ok {
			typed = append(typed, match)
		}
	}
	return typed
}

// Records widens a list of sheets of one type.
func Records[R Record](typed []R) []Record {
	records := make([]Record, len(typed))
	for i, r := range typed {
		records[i] = r
	}
	return records
}

// Root returns the sheet at the top of a sheet's chain of holders.
func (t *Table) Root(r Record) *Sheet {
	sheet := r.Head()
	for sheet.Holder != 0 {
		sheet = t.Sheet(sheet.Holder).Head()
	}
	return sheet
}

// FullName is a sheet's name, behind its holder's if others share it.
func (t *Table) FullName(r Record) string {
	sheet := r.Head()
	if sheet.Holder == 0 || !t.sharesName(sheet) {
		return sheet.Name
	}
	return strings.Join([]string{t.Sheet(sheet.Holder).Head().Name, sheet.Name}, ".")
}

// Refs names some sheets in an event.
func Refs[R Record](records []R) []Ref {
	refs := make([]Ref, len(records))
	for i, r := range records {
		refs[i] = r.Head().Ref()
	}
	return refs
}

// PlayerNick returns the nick of whoever owns a sheet, or "" if nobody does.
func (t *Table) PlayerNick(r Record) string {
	if player := t.Root(r).Player; player != 0 {
		return t.Nick(player)
	}
	return ""
}
