package rounds

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollbot/parser"
)

// Schema is what a table has added to a game. Undo restores it.
type Schema struct {
	Fields []OwnField `json:"fields,omitempty"`
	Kinds  []OwnKind  `json:"kinds,omitempty"`
}

// OwnField is a field that a table has given a kind. It holds text, or a number.
type OwnField struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Number bool   `json:"number,omitempty"`
	// CM fields are set only by a CM.
	CM bool `json:"cm,omitempty"`
}

// OwnKind is a kind of sheet that a table has made.
type OwnKind struct {
	Name string `json:"name"`
	Cost int    `json:"cost,omitempty"`
	// Removed kinds stay, since deleted sheets still load.
	Removed bool `json:"removed,omitempty"`
}

// Seller is an Engine in which a table's own kinds can have a cost.
type Seller interface {
	Currency() string
	// Charge has whoever holds a new sheet pay for it, or refuses.
	Charge(t *Table, bought Record, price int) error
}

const (
	// maxTextBytes keeps a text to one line of chat.
	maxTextBytes = 300
	// maxAboutBytes is for what a profile's page shows whole. Chat has only its start.
	maxAboutBytes = 2000
)

// Schema returns the table's own fields and kinds.
func (t *Table) Schema() *Schema {
	return State[Schema](t, "schema")
}

// plain is a sheet of one of the table's own kinds. No game's rules meet it.
type plain struct {
	Sheet
}

// Kinds returns the game's kinds, and then the table's own.
func (t *Table) Kinds() []*Kind {
	kinds := slices.Clip(t.Game.Kinds)
	for _, own := range t.Schema().Kinds {
		if !own.Removed {
			kinds = append(kinds, t.ownKind(own))
		}
	}
	return kinds
}

// kind returns nil if neither the game nor the table has one of that name.
func (t *Table) kind(name string) *Kind {
	if kind := t.Game.Kind(name); kind != nil {
		return kind
	}
	own := t.Schema().Kinds
	if i := slices.IndexFunc(own, func(k OwnKind) bool { return k.Name == name }); i >= 0 {
		return t.ownKind(own[i])
	}
	return nil
}

func (t *Table) ownKind(own OwnKind) *Kind {
	kind := &Kind{
		Name: own.Name, Summary: "One of this table's own kinds.", New: func() Record { return &plain{} },
		Fields: []*Field{holderField()}, HolderField: "holder", Loose: true, SharesName: true, OnePerHolder: true, Settle: settlePlain,
	}
	for _, holder := range t.Game.Kinds {
		if !holder.SharesName {
			kind.HeldBy = append(kind.HeldBy, holder.Name)
		}
	}
	if seller, ok := t.Game.Engine.(Seller); ok && own.Cost > 0 {
		kind.Summary += fmt.Sprintf(" It costs %d %s.", own.Cost, seller.Currency())
		kind.Kept, kind.Charge = true, func(t *Table, r Record) error { return seller.Charge(t, r, own.Cost) }
	}
	return kind
}

func holderField() *Field {
	return &Field{
		Name: "holder", Summary: "Who has it. Only a CM changes that.", Earned: true, Set: setHolder,
		Get: func(t *Table, r Record) string {
			if r.Head().Holder == 0 {
				return None
			}
			return t.Sheet(r.Head().Holder).Head().Name
		},
	}
}

func setHolder(t *Table, r Record, a parser.Assignment) error {
	holder := &Sheet{}
	if parser.Fold(a.Value) != None {
		found, err := t.Find(a.Value)
		if err != nil {
			return err
		}
		holder = found[0].Head()
		if len(found) > 1 || t.KindOf(found[0]).SharesName {
			return Refusef("Name one character to hold %s.", r.Head().Name)
		}
	}
	t.Revise(r, func(s *Sheet) { s.Holder, s.Player, s.Secret = holder.ID, 0, s.Secret || holder.Secret })
	return nil
}

func settlePlain(t *Table, r Record, _ Edit) error {
	sheet := r.Head()
	for _, other := range t.Called(sheet.Name) {
		if other != r && other.Head().Holder == sheet.Holder {
			return Refusef("There is a %s already. Choose another name.", t.FullName(other))
		}
	}
	return nil
}

// extras holds the values that no game's rules read. They are apart from their
// sheet, so that a move does not store them again.
type extras struct {
	Values []extra `json:"values,omitempty"`
}

type extra struct {
	Field string `json:"field"`
	Text  string `json:"text"`
}

func (t *Table) extra(r Record, field string) string {
	if !r.Head().Extras {
		return ""
	}
	for _, value := range State[extras](t, "extras/"+r.Head().ID.key()).Values {
		if value.Field == field {
			return value.Text
		}
	}
	return ""
}

func (t *Table) setExtra(r Record, field, text string) {
	if text == "" && !r.Head().Extras {
		return
	}
	all := State[extras](t, "extras/"+r.Head().ID.key())
	all.Values = slices.DeleteFunc(all.Values, func(value extra) bool { return value.Field == field })
	if text != "" {
		all.Values = append(all.Values, extra{field, text})
	}
	r.Head().Extras = len(all.Values) > 0
}

// textField completes a field of free text.
func textField(f Field) *Field {
	f.Prose, f.Veil = true, Withheld
	most := maxTextBytes
	if f.Name == "about" {
		most = maxAboutBytes
	}
	f.Get = func(t *Table, r Record) string { return cmp.Or(t.extra(r, f.Name), None) }
	f.Set = func(t *Table, r Record, a parser.Assignment) error {
		switch {
		case a.Sign != 0:
			return fmt.Errorf("it holds text, so use %s=", f.Name)
		case len(a.Value) > most:
			return fmt.Errorf("it holds at most %d bytes, and this has %d", most, len(a.Value))
		case parser.Fold(a.Value) == None:
			a.Value = ""
		}
		t.setExtra(r, f.Name, a.Value)
		return nil
	}
	return &f
}

func (own OwnField) field() *Field {
	f := Field{Name: own.Name, Earned: own.CM, Summary: "This table's own. It holds text."}
	if !own.Number {
		return textField(f)
	}
	f.Summary, f.Veil = "This table's own. It holds a number.", Withheld
	// Text that is left from an earlier field of the name counts as 0.
	number := func(t *Table, r Record) int {
		n, _ := strconv.Atoi(t.extra(r, own.Name))
		return n
	}
	f.Get = func(t *Table, r Record) string { return strconv.Itoa(number(t, r)) }
	f.Export = func(t *Table, r Record) string { return strings.TrimPrefix(f.Get(t, r), "0") }
	f.Set = func(t *Table, r Record, a parser.Assignment) error {
		n, err := parser.Int(a.Value, -MaxAmount, MaxAmount)
		if err == nil && a.Sign != 0 {
			n, err = parser.Int(strconv.Itoa(number(t, r)+a.Sign*n), -MaxAmount, MaxAmount)
		}
		if err == nil {
			t.setExtra(r, own.Name, strings.TrimPrefix(strconv.Itoa(n), "0"))
		}
		return err
	}
	return &f
}

// Possessions lists a sheet's own fields that are set, and what it holds of the table's own kinds.
func (t *Table) Possessions(r Record) []string {
	var notes []string
	if t.Root(r).Hidden && !t.Unveiled {
		return nil
	}
	for _, own := range t.Schema().Fields {
		if text := t.extra(r, own.Name); own.Kind == r.Head().Kind && text != "" {
			notes = append(notes, own.Name+" "+parser.Shorten(text, maxTextBytes))
		}
	}
	if t.Schema().Kinds != nil {
		for _, kept := range t.indexed(byKeeper + r.Head().ID.key() + "/") {
			notes = append(notes, kept.Head().Kind+" "+kept.Head().Name)
		}
	}
	return notes
}

// KindCalled returns the kind that a folded word names, in the singular or the plural, or nil.
func (t *Table) KindCalled(word string) *Kind {
	kinds := t.Kinds()
	for _, name := range []string{word, strings.TrimSuffix(word, "s")} {
		if i := slices.IndexFunc(kinds, func(k *Kind) bool { return k.Name == name || slices.Contains(k.Aliases, name) }); i >= 0 {
			return kinds[i]
		}
	}
	return nil
}
