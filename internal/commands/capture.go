package commands

import (
	"cmp"
	"slices"
	"strconv"

	"rollbot/internal/budget"
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/sheetfile"
	"rollbot/parser"
	"rollbot/rounds"
)

// capture returns a sheet as data, with all that it holds. Copies, libraries
// and files are all made from this.
func capture(t *rounds.Table, r rounds.Record) sheetfile.Sheet {
	kind := t.KindOf(r)
	data := sheetfile.Sheet{Kind: kind.Name, Name: r.Head().Name}
	fields := t.Fields(kind)
	t.Budget.Spend(budget.Key * budget.Work(len(fields)))
	for _, field := range fields {
		// A value and its maximum are both exported, even at their defaults, since one alone would set both.
		isItsMax := func(f *rounds.Field) bool { return f.Max == field.Name }
		paired := field.Max != "" || slices.ContainsFunc(fields, isItsMax)
		if value := exported(t, field, r, paired); value != "" && field.Name != kind.HolderField {
			data.Values = append(data.Values, parser.Assignment{Key: field.Name, Value: value})
		}
	}
	for _, held := range Present(t, t.Holdings(r)) {
		data.Holds = append(data.Holds, capture(t, held))
	}
	return data
}

// captureAfresh is capture for a copy, which has no player and no record.
func captureAfresh(c *Context, r rounds.Record) sheetfile.Sheet {
	var dropped []string
	for _, field := range c.Fields(c.KindOf(r)) {
		if slices.Contains(c.traits().Fields.Record, field) {
			dropped = append(dropped, field.Name)
		}
	}
	data := withoutKeys(capture(c.Table, r), "player")
	data.Values = lists.Filter(data.Values, func(a parser.Assignment) bool { return !slices.Contains(dropped, a.Key) })
	return data
}

// Present returns those of some sheets that are not gone.
func Present(t *rounds.Table, records []rounds.Record) []rounds.Record {
	return lists.Filter(records, func(r rounds.Record) bool { return !isGone(t, r) })
}

func isGone(t *rounds.Table, r rounds.Record) bool {
	gone := t.KindOf(r).Gone
	return gone != nil && gone(r)
}

// exported returns what would give a new sheet the field's value, or nothing if it starts with that.
func exported(t *rounds.Table, field *rounds.Field, r rounds.Record, always bool) string {
	switch {
	case field.Set == nil:
		return ""
	case field.Export != nil:
		return field.Export(t, r)
	case field.Unset != nil && field.Unset(r):
		return ""
	}
	value := field.Get(t, r)
	isOff := value == "no" && !field.Prose && field.Default == ""
	if !always && (value == field.Default || value == rounds.None || isOff) {
		return ""
	}
	return value
}

// withoutKeys returns data that lacks some keys, at every depth.
func withoutKeys(data sheetfile.Sheet, keys ...string) sheetfile.Sheet {
	data.Values = lists.Filter(data.Values, func(a parser.Assignment) bool { return !slices.Contains(keys, a.Key) })
	data.Holds = lists.Map(data.Holds, func(held sheetfile.Sheet) sheetfile.Sheet { return withoutKeys(held, keys...) })
	return data
}

// remake makes sheets from data that a command has found, with all that they
// hold, under the rules of //new.
func remake(c *Context, data sheetfile.Sheet, o sheetOrder) ([]rounds.Record, error) {
	kind, err := findKind(c.Table, data.Kind)
	if err != nil {
		return nil, err
	}
	o.kind, o.name = kind, cmp.Or(o.name, data.Name)
	u := newUnpacking(c)
	if data.Values = u.readValues(kind, data).values; u.faults != nil {
		return nil, u.faults[0].Err
	}
	// A player may not set these, but may have them if a new sheet comes with the same.
	var earned, values []parser.Assignment
	for _, value := range data.Values {
		if field, err := c.Field(kind, value.Key); err == nil && field.Earned && !c.CM {
			earned = append(earned, value)
		} else {
			values = append(values, value)
		}
	}
	o.values = append(values, o.values...)
	made, err := makeSheets(c, o)
	if err != nil {
		return nil, err
	}
	for _, value := range earned {
		if field, _ := c.Field(kind, value.Key); field.Get(c.Table, made[0]) != value.Value {
			return nil, rounds.Refusef("%s has %s %s, and only a CM sets that. Ask one.", data.Name, value.Key, value.Value)
		}
	}
	for _, holder := range made {
		for _, held := range data.Holds {
			inner := sheetOrder{holders: []rounds.Record{holder}, ownerless: o.ownerless}
			if kind := c.KindCalled(parser.Fold(held.Kind)); kind != nil && !kind.SharesName {
				inner.name = c.FreeName(kind, held.Name) // Nobody could choose another for it.
			}
			if _, err := remake(c, held, inner); err != nil {
				return nil, err
			}
		}
	}
	return made, nil
}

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
	if t.KindCalled(conditionRow) == nil {
		for _, kept := range contract.Of(t.Game).Conditions(t) {
			pack.Sheets = append(pack.Sheets, sheetfile.Sheet{Kind: conditionRow, Name: kept.Name, Values: kept.Values})
		}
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
