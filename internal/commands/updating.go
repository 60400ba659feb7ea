package commands

import (
	"slices"
	"strconv"

	"rollbot/internal/budget"
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
)

// update makes the sheets of an order that are not there yet, and changes those that are.
func (u *unpacking) update(o sheetOrder) ([]rounds.Record, error) {
	values, holderName := cutValue(o.values, "for")
	holders, err := o.findHolders(u.Context, holderName)
	if err != nil && holderName != "" {
		return nil, rounds.KeyError{Key: "for", Err: err}
	}
	values, count := cutValue(values, "count")
	names := []string{o.name}
	if count != "" {
		if names, err = numberedFrom(o.name, 1, count); err != nil {
			return nil, err
		}
	}
	if holders == nil {
		holders = []rounds.Record{nil}
	}
	var all []rounds.Record
	for _, holder := range holders {
		for _, name := range names {
			one := sheetOrder{kind: o.kind, name: name, values: values, ownerless: true}
			one.public = !u.secret || holder != nil || valueOf(values, rounds.PlayerField.Name) != ""
			if holder != nil {
				one.holders = []rounds.Record{holder}
			}
			record, err := u.updateOne(one, holder)
			if err != nil {
				return nil, err
			}
			if record != nil {
				all = append(all, record)
			}
		}
	}
	return all, nil
}

// updateOne returns nil for a sheet that a fight keeps from being made.
func (u *unpacking) updateOne(o sheetOrder, holder rounds.Record) (rounds.Record, error) {
	u.Budget.Reopen()
	u.Budget.Spend(budget.Key)
	record, err := u.existing(o, holder)
	if err != nil {
		return nil, err
	}
	switch fighter := u.fighterAmong(record, holder, u.newHolder(o)); {
	case fighter != nil:
		u.spared = lists.AppendNew(u.spared, fighter.Name)
		if record == nil {
			return nil, nil
		}
	case record == nil:
		isUnsaid := func(field *rounds.Field) bool { return valueOf(o.values, field.Name) == "" }
		if u.hidden && slices.Contains(o.kind.Fields, rounds.HiddenField) && isUnsaid(rounds.HiddenField) && isUnsaid(rounds.PlayerField) {
			o.values = append(slices.Clip(o.values), parser.Assignment{Key: rounds.HiddenField.Name, Value: "yes"})
		}
		made, err := u.make(o)
		if err != nil {
			return nil, err
		}
		record = made[0]
	default:
		if err := u.change(record, o.values); err != nil {
			return nil, err
		}
	}

	u.seen[record.Head().ID] = true
	return record, nil
}

// newHolder returns whom an order names in the field that shows the holder, or nil.
func (u *unpacking) newHolder(o sheetOrder) rounds.Record {
	if name := valueOf(o.values, o.kind.HolderField); name != "" {
		if found, err := u.Find(name); err == nil {
			return found[0]
		}
	}
	return nil
}

// fighterAmong returns whoever is in a fight, of some sheets and their holders. Any of the sheets may be nil.
func (u *unpacking) fighterAmong(records ...rounds.Record) *rounds.Sheet {
	for _, record := range records {
		if record != nil && u.engine().TakesPart(u.Table, u.Sheet(u.Root(record).ID)) {
			return u.Root(record)
		}
	}
	return nil
}

// existing returns the sheet that an order is about, or nil. Each of several
// that share a name, such as two potions, is returned once.
func (u *unpacking) existing(o sheetOrder, holder rounds.Record) (rounds.Record, error) {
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
			return nil, keyErrorf("name", "%s is in the file twice. Keep one, or rename the other.", o.name)
		case holder != nil && sheet.Holder != holder.Head().ID:
			return nil, keyErrorf("for", "%s is not %s's at the table. Hand it over there first.", o.name, holder.Head().Name)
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
	diceField, err := u.Field(kind, contract.HealthDice)
	if err == nil && hitDice != nil && diceField.Get(u.Table, record) != hitDice.String() {
		health, err := rollHealth(u.Context, *hitDice, true)
		if err != nil {
			return err
		}
		values = append(values, parser.Assignment{Key: contract.Health, Value: health.Value})
	}
	var differing []parser.Assignment
	fields := u.Fields(kind)
	u.Budget.Spend(budget.Key * budget.Work(len(fields)))
	for _, value := range withMaximums(fields, values) {
		field, err := rounds.FindField(fields, value.Key, kind.Name)
		if n, notNumber := strconv.Atoi(value.Value); notNumber == nil && err == nil && !field.Prose {
			value.Value = strconv.Itoa(n) // A file's +5 is a value, and never an adjustment.
		}
		if err != nil || !u.holdsValue(record, field, value.Value) {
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

func (u *unpacking) holdsValue(record rounds.Record, field *rounds.Field, value string) bool {
	return field.Get(u.Table, record) == value || exported(u.Table, field, record, true) == value
}

// withMaximums lets a value stand for its maximum too, as it does in //new.
func withMaximums(fields []*rounds.Field, values []parser.Assignment) []parser.Assignment {
	for _, field := range fields {
		if current := valueOf(values, field.Name); field.Max != "" && current != "" && valueOf(values, field.Max) == "" {
			values = append(slices.Clip(values), parser.Assignment{Key: field.Max, Value: current})
		}
	}
	return values
}
