package rounds

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/internal/budget"
	"rollbot/parser"
)

// Kind is a kind of sheet.
type Kind struct {
	Name    string
	Aliases []string
	Summary string
	// New returns a zero record of the kind's own type.
	New    func() Record
	Fields []*Field
	// MoreFields, if set, returns the fields that house rules add.
	MoreFields func(*Table) []*Field

	// Playable kinds can be somebody's active character.
	Playable bool
	// NPC kinds have no player when a CM makes them.
	NPC bool
	// CMOnly kinds are made and deleted only by a CM.
	CMOnly bool
	// Kept kinds are deleted only by a CM.
	Kept bool
	// HeldBy lists the kinds that "for=" may name. Empty, the kind stands alone.
	HeldBy []string
	// Loose kinds may have no holder, if a CM makes them so.
	Loose bool
	// HolderField, if set, names the field that shows the holder. In //new it means "for".
	HolderField string
	// StandIn, if set, returns who holds things for a sheet of another kind, or nil.
	StandIn func(*Table, Record) Record
	// SharesName lets sheets of the kind have one name.
	SharesName bool
	// OnePerHolder kinds share a name only among different holders.
	OnePerHolder bool

	// Permit, if set, may refuse a player's edit, which a CM can still make.
	// It gets no record for a sheet that is about to be made.
	Permit func(*Call, Record, Edit) error
	// Charge, if set, takes the price of a sheet that a player has made, or refuses.
	Charge func(*Table, Record) error
	// Settle, if set, follows each edit. It may refuse, or bring the sheet
	// back within the rules.
	Settle func(*Table, Record, Edit) error
	// Gone, if set, reports a sheet that is kept only as a memory, and is not copied.
	Gone func(Record) bool
	// Deleting, if set, precedes a deletion. It may refuse.
	Deleting func(*Table, Record) error
}

// Edit says what was done to a sheet.
type Edit struct {
	Made bool
	// Keys are the fields that were assigned.
	Keys []string
}

// Sets reports whether the edit assigned a field.
func (e Edit) Sets(key string) bool {
	return slices.Contains(e.Keys, key)
}

// Fields that work alike on any kind that lists them.
var (
	PlayerField = &Field{
		Name: "player", Summary: "The nick of its owner. Only a CM sets it.", Earned: true,
		Get: func(t *Table, r Record) string { return cmp.Or(t.PlayerNick(r), None) },
		Set: setPlayer,
	}
	HiddenField = FlagField(Field{
		Name: "hidden", Default: "no", Quiet: true,
		Summary: "Players see only its name, a word for its health, and the powers or gear that it has used.",
	}, func(r Record) *bool { return &r.Head().Hidden })
)

// nameField belongs to every kind.
func nameField() *Field {
	return &Field{Name: "name", Get: func(_ *Table, r Record) string { return r.Head().Name }, Set: rename}
}

// Fields returns a kind's fields at this table, without the name. Those that a
// table has added, by itself or by a house rule, win over any of the same name.
func (t *Table) Fields(k *Kind) []*Field {
	var byRule, own []*Field
	if k.MoreFields != nil {
		byRule = k.MoreFields(t)
	}
	for _, field := range t.Schema().Fields {
		if field.Kind == k.Name && !slices.ContainsFunc(byRule, func(f *Field) bool { return f.Name == field.Name }) {
			own = append(own, field.field())
		}
	}
	builtIn := slices.DeleteFunc(slices.Concat(k.Fields, CommonFields(k)), func(f *Field) bool {
		replaces := func(added *Field) bool { return f.Optional && added.Name == f.Name }
		return slices.ContainsFunc(byRule, replaces) || slices.ContainsFunc(own, replaces)
	})
	return slices.Clip(slices.Concat(byRule, builtIn, own))
}

// Field returns the field of a kind that a folded key names, or a refusal.
func (t *Table) Field(k *Kind, key string) (*Field, error) {
	return FindField(append(t.Fields(k), nameField()), key, k.Name)
}

// FindField returns the field that a folded key names among those of owner.
func FindField(fields []*Field, key, owner string) (*Field, error) {
	for _, called := range []func(*Field) bool{
		func(f *Field) bool { return f.Name == key },
		func(f *Field) bool { return f.isCalled(key) },
	} {
		if i := slices.IndexFunc(fields, called); i >= 0 {
			return fields[i], nil
		}
	}
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	cause := "A" + article(owner)[1:] + " has no field " + parser.Quote(key) + "."
	if nearest, typos := parser.Nearest(key, names); typos == 1 || typos == 2 && len(key) > 5 {
		return nil, Refusef("%s Did you mean %s?", cause, nearest)
	}
	const mostListed = 30
	if len(names) > mostListed {
		return nil, Refusef("%s !help %s lists those that it has.", cause, owner)
	}
	return nil, Refusef("%s It has %s.", cause, Series(names, "and"))
}

func article(noun string) string {
	if noun == "npc" || strings.ContainsAny(noun[:1], "aeiouE") {
		return "an " + noun
	}
	return "a " + noun
}

// Describe gives a sheet's fields as the room may see them, leaving out those
// that say nothing.
func (t *Table) Describe(r Record) string {
	fields := t.Fields(t.KindOf(r))
	t.Budget.Spend(budget.Key * budget.Work(len(fields)))
	var holder string
	if id := r.Head().Holder; id != 0 {
		holder = t.Sheet(id).Head().Name
	}
	var parts []string
	for _, field := range fields {
		if field.Quiet && field.Unset != nil && field.Unset(r) {
			continue
		}
		isMax := slices.ContainsFunc(fields, func(f *Field) bool { return f.Max == field.Name })
		value := field.Public(t, r)
		if t.Unveiled {
			value = field.Get(t, r)
		}
		withheld := value == Withheld(r)
		usual := field.Quiet && (value == field.Default || value == r.Head().Name)
		if isMax || value == None || value == "no" && !field.Prose || withheld || value == holder || usual {
			continue
		}
		if most := slices.IndexFunc(fields, func(f *Field) bool { return f.Name == field.Max }); most >= 0 && (t.Unveiled || !field.Veiled(r)) {
			value += "/" + fields[most].Get(t, r)
		}
		if value == "yes" && !field.Prose {
			parts = append(parts, field.Name)
		} else {
			parts = append(parts, field.Name+" "+unlisted(field, value))
		}
	}
	return strings.Join(parts, ", ")
}

// unlisted keeps a value's commas from being read as those between fields.
func unlisted(field *Field, value string) string {
	if field.Prose && strings.Contains(value, " ") {
		return `"` + parser.Shorten(value, maxTextBytes) + `"`
	}
	if field.Prose {
		return parser.Shorten(value, maxTextBytes)
	}
	if strings.Contains(value, ", ") {
		return "(" + value + ")"
	}
	return value
}
