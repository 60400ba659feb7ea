package rounds

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/budget"
	"rollbot/parser"
)

// Indexes let a command find its sheets without reading the others. An entry
// is a key that ends in a sheet's id.
const (
	byName   = "name/"
	byKind   = "kind/"
	byHolder = "holder/"
	byPlayer = "player/"
	// byKeeper takes the place of byHolder for the table's own kinds.
	byKeeper = "keeper/"
	// byLook holds only the names that look like something other than they are.
	byLook = "look/"
)

func indexKeys(r Record) []string {
	s := r.Head()
	if s.Deleted {
		return nil
	}
	keys := []string{nameIndex(s.Name), byKind + s.Kind + "/"}
	if look := parser.Look(s.Name); look != parser.Fold(s.Name) {
		keys = append(keys, byLook+look+"\x00")
	}
	if _, own := r.(*plain); own && s.Holder != 0 {
		keys = append(keys, byKeeper+s.Holder.key()+"/")
	} else if s.Holder != 0 {
		keys = append(keys, byHolder+s.Holder.key()+"/")
	}
	if s.Player != 0 {
		keys = append(keys, playerIndex(s.Player))
	}
	for i := range keys {
		keys[i] += s.ID.key()
		if s.Secret {
			keys[i] = secretIndex + keys[i]
		}
	}
	return keys
}

func nameIndex(name string) string {
	return byName + parser.Fold(name) + "\x00"
}

func playerIndex(player PersonID) string {
	return byPlayer + strconv.FormatUint(uint64(player), 10) + "/"
}

// Revise runs change, which may alter the name, kind, player, holder or secrecy of a
// sheet, or delete it, and keeps the indexes true.
func (t *Table) Revise(r Record, change func(*Sheet)) {
	sheet := r.Head()
	before := indexKeys(r)
	change(sheet)
	after := indexKeys(r)
	for _, key := range before {
		if !slices.Contains(after, key) {
			t.putIndexKey(key, r, nil)
		}
	}
	for _, key := range after {
		if !slices.Contains(before, key) {
			t.putIndexKey(key, r, []byte{1})
		}
	}
	if t.cache().sheets[sheet.ID] == nil {
		t.Cache.size += recordOverhead
		t.use(t.keep(sheet.ID, r))
	}
	t.countChange(r)
}

// countChange charges for a sheet that will be stored again, with its old self for undo.
func (t *Table) countChange(r Record) {
	t.Budget.Spend(budget.Write)
	if known := t.cache().sheets[r.Head().ID]; known != nil {
		t.Budget.Store(2 * len(known.stored))
	}
}

// putIndexKey adds a key, or with no value removes it, also from the look-ups
// that are remembered.
func (t *Table) putIndexKey(key string, r Record, value []byte) {
	t.Budget.Spend(budget.Write)
	t.Budget.Store(len(key))
	t.Records.Put(key, value)
	delete(t.shared, key[:len(key)-idWidth])
	for end := range len(key) - idWidth + 1 {
		known := t.cache().indexes[key[:end]]
		if known == nil {
			continue
		}
		at, found := slices.BinarySearchFunc(known.sheets, r, func(a, b Record) int { return cmp.Compare(a.Head().ID, b.Head().ID) })
		if found && value == nil {
			known.sheets = slices.Delete(known.sheets, at, at+1)
		} else if !found && value != nil {
			known.sheets = slices.Insert(known.sheets, at, r)
		}
	}
}

// idWidth is the length of ID.key.
const idWidth = 8

func (t *Table) indexedIDs(prefix string) []ID {
	var ids []ID
	t.Budget.Spend(4 * budget.Key)
	for key := range t.Records.Scan(prefix) {
		t.Budget.Spend(budget.Key)
		id, err := strconv.ParseUint(key[len(key)-idWidth:], 16, 32)
		if err != nil {
			t.fail(fmt.Errorf("index %q: %w", key, err))
		}
		ids = append(ids, ID(id))
	}
	slices.Sort(ids)
	return ids
}

func (t *Table) sheetsOf(ids []ID) []Record {
	records := make([]Record, len(ids))
	for i, id := range ids {
		records[i] = t.Sheet(id)
	}
	return records
}

// index is the sheets under one prefix, from the oldest.
type index struct {
	sheets []Record
	usedBy uint64
}

// lookUpIndex returns a list that the table keeps, and changes as the index does.
func (t *Table) lookUpIndex(prefix string) []Record {
	c := t.cache()
	known := c.indexes[prefix]
	switch {
	case known == nil:
		known = &index{sheets: t.sheetsOf(t.indexedIDs(prefix))}
		if c.indexes == nil {
			c.indexes = map[string]*index{}
		}
		c.indexes[strings.Clone(prefix)] = known
		c.size += recordOverhead + len(prefix) + 16*len(known.sheets)
	case known.usedBy != c.command:
		// The same charges, and the same records in use, as if it were read.
		t.Budget.Spend(budget.Key * budget.Work(4+len(known.sheets)))
		for _, sheet := range known.sheets {
			t.Sheet(sheet.Head().ID)
		}
	}
	known.usedBy = c.command
	return known.sheets
}

// indexed returns the sheets under a prefix that the speaker may meet.
func (t *Table) indexed(prefix string) []Record {
	return t.withoutUnrevealed(t.indexedWith(prefix, t.Secrets))
}

// matching is indexed for what a name or a pattern stands for. In the room, that
// is a secret sheet only if it can be nothing else.
func (t *Table) matching(prefix string) []Record {
	if public := t.withoutUnrevealed(t.underPrefix(prefix)); len(public) > 0 && !t.Private {
		return public
	}
	return t.indexed(prefix)
}

func (t *Table) indexedWith(prefix string, secrets bool) []Record {
	found := t.underPrefix(prefix)
	if secrets && len(t.lookUpIndex(secretIndex+prefix)) > 0 {
		t.metSecret = true
		found = append(found, t.underPrefix(secretIndex+prefix)...)
		slices.SortFunc(found, func(a, b Record) int { return cmp.Compare(a.Head().ID, b.Head().ID) })
	}
	return found
}

// visibleIDs is indexed that loads no sheet.
func (t *Table) visibleIDs(prefix string) []ID {
	if t.Secrets {
		return append(t.indexedIDs(prefix), t.indexedIDs(secretIndex+prefix)...)
	}
	return t.indexedIDs(prefix)
}

func (t *Table) underPrefix(prefix string) []Record {
	known := t.lookUpIndex(prefix)
	t.Budget.Spend(budget.Look * budget.Work(2+len(known)/2))
	return slices.Clone(known)
}

// First returns the oldest few sheets of a kind, and how many there are in all.
func (t *Table) First(kind string, most int) (first []Record, all int) {
	ids := t.visibleIDs(byKind + kind + "/")
	read := min(most, len(ids))
	first = t.withoutUnrevealed(t.sheetsOf(ids[:read]))
	return first, len(ids) - read + len(first)
}

// Any reports whether there is a sheet of a kind, without reading one.
func (t *Table) Any(kind string) bool {
	for range t.Records.Scan(byKind + kind + "/") {
		return true
	}
	return false
}

// All returns the sheets of a kind, from the oldest.
func (t *Table) All(kind string) []Record {
	return t.indexedWith(byKind+kind+"/", t.Secrets)
}

// Held returns what a sheet holds as far as the game's rules go, from the oldest.
func (t *Table) Held(holder ID) []Record {
	c := t.cache()
	name, known := c.heldIndexes[holder]
	if !known {
		name = byHolder + holder.key() + "/"
		if c.heldIndexes == nil {
			c.heldIndexes = map[ID]string{}
		}
		c.heldIndexes[holder] = name
	}
	if holder != 0 && t.Sheet(holder).Head().Secret {
		return t.underPrefix(secretIndex + name)
	}
	return t.underPrefix(name)
}

// Holdings is Held with the sheets of the table's own kinds too, as far as the speaker may meet them.
func (t *Table) Holdings(holder Record) []Record {
	return t.withoutUnrevealed(t.holdings(holder, t.Secrets))
}

func (t *Table) holdings(holder Record, secrets bool) []Record {
	defer func(met bool) { t.metSecret = met }(t.metSecret)
	id, secrets := holder.Head().ID.key()+"/", secrets || holder.Head().Secret
	held := t.indexedWith(byHolder+id, secrets)
	if t.Schema().Kinds != nil {
		held = append(held, t.indexedWith(byKeeper+id, secrets)...)
	}
	return held
}

// Owned returns the sheets whose Player is a person, from the oldest.
func (t *Table) Owned(player PersonID) []Record {
	return t.indexed(playerIndex(player))
}

// Called returns the sheets with a name, in any letter case.
func (t *Table) Called(name string) []Record {
	return t.indexed(nameIndex(name))
}

// sharesName reports whether another sheet has a sheet's name. It loads none of them.
func (t *Table) sharesName(sheet *Sheet) bool {
	prefix := nameIndex(sheet.Name)
	if known := t.cache().indexes[prefix]; known != nil && known.usedBy == t.Cache.command {
		return len(known.sheets) > 1
	}
	shared, known := t.shared[prefix]
	if !known {
		shared = len(t.indexedIDs(prefix)) > 1
		if t.shared == nil {
			t.shared = map[string]bool{}
		}
		t.shared[prefix] = shared
	}
	return shared
}

// StartingWith returns the sheets whose names start with some text, in any letter case.
func (t *Table) StartingWith(text string) []Record {
	return t.indexed(byName + parser.Fold(text))
}
