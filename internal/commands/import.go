package commands

import (
	"slices"
	"strconv"

	"rollbot/internal/sheetfile"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

// Export returns all the sheets of a game as a pack, with the table's own kinds
// and fields. It leaves out what lies about with no holder, which no pack can make.
func Export(t *rounds.Table) sheetfile.Pack {
	t.Secrets = true
	pack := sheetfile.Pack{Game: t.Game.Name}
	for _, own := range t.Schema().Kinds {
		row := sheetfile.Sheet{Kind: kindRow, Name: own.Name}
		if own.Cost > 0 {
			row.Values = []parser.Assignment{{Key: "cost", Value: strconv.Itoa(own.Cost)}}
		}
		if !own.Removed {
			pack.Sheets = append(pack.Sheets, row)
		}
	}
	for _, own := range t.Schema().Fields {
		row := sheetfile.Sheet{Kind: fieldRow, Name: own.Name, Values: []parser.Assignment{{Key: "for", Value: own.Kind}}}
		if own.Number {
			row.Values = append(row.Values, parser.Assignment{Key: "number", Value: "yes"})
		}
		if own.CM {
			row.Values = append(row.Values, parser.Assignment{Key: "cm", Value: "yes"})
		}
		pack.Sheets = append(pack.Sheets, row)
	}
	// Characters come last, since their fields may name the others.
	for _, playable := range []bool{false, true} {
		for _, kind := range t.Kinds() {
			if kind.Playable != playable || kind.HeldBy != nil && !kind.Loose {
				continue
			}
			for _, record := range t.All(kind.Name) {
				if record.Head().Holder == 0 {
					pack.Sheets = append(pack.Sheets, capture(t, record))
				}
			}
		}
	}
	return pack
}

// Import returns the request to make a pack's sheets, and to update those that
// are there. It comes from whoever runs the bot, or from a CM's screen.
func Import(game *rounds.Game, file string, pack sheetfile.Pack) Request {
	run := func(c *Context) error {
		u := &unpacking{Context: c, updates: true}
		if _, err := u.all(nest(pack.Sheets)); err != nil {
			return rounds.Refusal(cause(err))
		}
		c.Sayf("From %s: %s made, and %d changed.", file, rounds.Count(u.made, "sheet"), u.changed)
		return nil
	}
	return unasked(game, "import", Use{Right: onlyCMMay("import sheets"), Reach: table.Move, Run: run})
}

// update makes the sheets of an order that are not there yet, and changes those that are.
func (u *unpacking) update(o order) ([]rounds.Record, error) {
	values, holderName := cutValue(o.values, "for")
	holders, err := o.findHolders(u.Context, holderName)
	if err != nil && holderName != "" {
		return nil, rounds.KeyError{Key: "for", Err: err}
	}
	values, count := cutValue(values, "count")
	names := []string{o.name}
	if count != "" {
		n, err := parser.Int(count, 1, maxCount)
		if err != nil {
			return nil, rounds.KeyError{Key: "count", Err: err}
		}
		names = numberedFrom(o.name, 1, n)
	}
	if holders == nil {
		holders = []rounds.Record{nil}
	}
	var all []rounds.Record
	for _, holder := range holders {
		for _, name := range names {
			one := order{kind: o.kind, name: name, values: values, packed: true, inTheOpen: true}
			if holder != nil {
				one.holders = []rounds.Record{holder}
			}
			record, err := u.updateOne(one, holder)
			if err != nil {
				return nil, err
			}
			all = append(all, record)
		}
	}
	return all, nil
}

func (u *unpacking) updateOne(o order, holder rounds.Record) (rounds.Record, error) {
	record, err := u.existing(o, holder)
	if err != nil {
		return nil, err
	}
	if record == nil {
		made, err := u.make(o)
		if err != nil {
			return nil, err
		}
		record = made[0]
	} else if err := u.change(record, o.values); err != nil {
		return nil, err
	}
	if u.seen == nil {
		u.seen = map[rounds.ID]bool{}
	}
	u.seen[record.Head().ID] = true
	return record, nil
}

// existing returns the sheet that an order is about, or nil. Each of several
// that share a name, such as two potions, is returned once.
func (u *unpacking) existing(o order, holder rounds.Record) (rounds.Record, error) {
	candidates := u.Called(o.name)
	if holder != nil && o.kind.SharesName {
		candidates = u.Holdings(holder)
	}
	for _, record := range candidates {
		switch sheet := record.Head(); {
		case !sameName(sheet.Name, o.name) || sheet.Kind != o.kind.Name || isGone(u.Table, record):
		case holder == nil && sheet.Holder != 0 && o.kind.Loose:
		case u.seen[sheet.ID] && o.kind.SharesName && !o.kind.OnePerHolder:
		case u.seen[sheet.ID]:
			return nil, rounds.KeyError{Key: "name", Err: rounds.Refusef("%s is in the file twice. Keep one, or rename the other.", o.name)}
		case holder != nil && sheet.Holder != holder.Head().ID:
			return nil, rounds.KeyError{Key: "for", Err: rounds.Refusef("%s is not %s's at the table. Hand it over there first.", o.name, holder.Head().Name)}
		default:
			return record, nil
		}
	}
	return nil, nil
}

// change assigns the values that differ from a sheet's.
func (u *unpacking) change(record rounds.Record, values []parser.Assignment) error {
	kind := u.KindOf(record)
	values, hitDice, err := readHealth(u.Context, values)
	if err != nil {
		return err
	}
	if field, err := u.Field(kind, hpDice); err == nil && hitDice != nil && field.Get(u.Table, record) != hitDice.String() {
		health, err := rollHealth(u.Context, *hitDice, true)
		if err != nil {
			return err
		}
		values = append(values, parser.Assignment{Key: "hp", Value: health.Value})
	}
	var differing []parser.Assignment
	for _, value := range withMaximums(u.Fields(kind), values) {
		field, err := u.Field(kind, value.Key)
		if err != nil || field.Get(u.Table, record) != value.Value && exported(u.Table, field, record, true) != value.Value {
			differing = append(differing, value)
		}
	}
	if differing == nil {
		return nil
	}
	changes, err := u.Assign(record, differing)
	if slices.ContainsFunc(changes, func(c rounds.Change) bool { return c.Old != c.New || c.Veiled }) {
		u.changed++
	}
	return err
}

// withMaximums lets a value such as hp stand for its maximum too, as it does in //new.
func withMaximums(fields []*rounds.Field, values []parser.Assignment) []parser.Assignment {
	for _, field := range fields {
		_, current := cutValue(values, field.Name)
		if _, most := cutValue(values, field.Max); field.Max != "" && current != "" && most == "" {
			values = append(slices.Clip(values), parser.Assignment{Key: field.Max, Value: current})
		}
	}
	return values
}
