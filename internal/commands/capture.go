package commands

import (
	"cmp"
	"slices"

	"rollbot/internal/budget"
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
		// One of a pair such as hp and maxhp would stand for both.
		isItsMax := func(f *rounds.Field) bool { return f.Max == field.Name }
		paired := field.Max != "" || slices.ContainsFunc(fields, isItsMax)
		if value := exported(t, field, r, paired); value != "" && field.Name != kind.HolderField {
			data.Values = append(data.Values, parser.Assignment{Key: field.Name, Value: value})
		}
	}
	for _, held := range t.Holdings(r) {
		if !isGone(t, held) {
			data.Holds = append(data.Holds, capture(t, held))
		}
	}
	return data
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
	unwanted := func(a parser.Assignment) bool { return slices.Contains(keys, a.Key) }
	data.Values = slices.DeleteFunc(slices.Clone(data.Values), unwanted)
	data.Holds = slices.Clone(data.Holds)
	for i, held := range data.Holds {
		data.Holds[i] = withoutKeys(held, keys...)
	}
	return data
}

// remake makes sheets from data that a command has found, with all that they
// hold, under the rules of //new.
func remake(c *Context, data sheetfile.Sheet, o order) ([]rounds.Record, error) {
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
			inner := order{holders: []rounds.Record{holder}, packed: o.packed}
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
