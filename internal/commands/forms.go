package commands

import (
	"strings"

	"rollbot/internal/lists"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

// Form is a sheet as a page has sent it. Its values are never read as a command,
// so they need no quoting, but it keeps the rules of !new, !set and !delete.
type Form struct {
	// Game is the one that the page showed.
	Game string
	// Sheet is the one to change. With no ID, it is the name of a new one of a Kind.
	Sheet rounds.Ref
	Kind  string
	// Holder, if set, is whose a new sheet is.
	Holder rounds.Ref
	Values []parser.Assignment
	Delete bool
}

// FindSheet returns a sheet that a page has named, if the table's look-ups can meet it.
func FindSheet(t *rounds.Table, ref rounds.Ref) (rounds.Record, error) {
	if record, ok := lists.Find(t.Called(ref.Name), func(r rounds.Record) bool { return r.Head().ID == ref.ID }); ok {
		return record, nil
	}
	return nil, rounds.Refusef("There is no sheet called %s any more. Go back to the list.", parser.Quote(ref.Name))
}

// Request returns what the form asks for, and a line that stands for it in the journal.
func (f Form) Request(game *rounds.Game) (Request, string) {
	name, run := "set", f.change
	if f.Sheet.ID == 0 {
		name, run = "new", f.make
	} else if f.Delete {
		name = "delete"
	}
	words := []string{"(form)", name, rounds.Typed(f.Sheet.Name)}
	for _, value := range f.Values {
		words = append(words, value.Key+"="+rounds.Typed(value.Value))
	}
	return internalRequest(game, name, Sheets, Use{Reach: table.Move, Run: run}), strings.Join(words, " ")
}

// Check refuses what no page sends, and what would be slow to read.
func (f Form) Check() error {
	given := map[string]bool{}
	for _, value := range f.Values {
		switch {
		case given[value.Key]:
			return rounds.Refusef("The form gives %s twice. Reload the page.", parser.Quote(value.Key))
		case len(value.Value) > maxValueBytes:
			return rounds.Refusef("The value of %s has more than %d bytes. Shorten it.", parser.Quote(value.Key), maxValueBytes)
		}
		given[value.Key] = true
	}
	return nil
}

func (f Form) change(c *Context) error {
	record, err := FindSheet(c.Table, f.Sheet)
	switch {
	case err != nil:
		return err
	case f.Delete:
		return deleteRecords(c, []rounds.Record{record})
	case f.Values == nil:
		return rounds.Refusef("Nothing was changed.")
	}
	return setRecords(c, []rounds.Record{record}, f.Values)
}

func (f Form) make(c *Context) error {
	kind, err := findKind(c.Table, f.Kind)
	if err != nil {
		return err
	}
	wanted := sheetOrder{kind: kind, name: f.Sheet.Name, values: f.Values, public: true}
	if f.Holder.ID != 0 {
		holder, err := FindSheet(c.Table, f.Holder)
		if err != nil {
			return err
		}
		wanted.holders = []rounds.Record{holder}
	}
	return makeAndTell(c, wanted, false)
}
