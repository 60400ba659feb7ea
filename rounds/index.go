package rounds

import (
	"fmt"
	"slices"
	"strconv"

	"rollbot/parser"
)

// Indexes let a command find its sheets without reading the others. An entry
// is a key that ends in a sheet's id.
const (
	byName   = "name/"
	byKind   = "kind/"
	byHolder = "holder/"
	byPlayer = "player/"
)

func (s *Sheet) indexKeys() []string {
	if s.Deleted {
		return nil
	}
	keys := []string{byName + parser.Fold(s.Name) + "\x00", byKind + s.Kind + "/"}
	if s.Holder != 0 {
		keys = append(keys, byHolder+s.Holder.key()+"/")
	}
	if s.Player != 0 {
		keys = append(keys, playerIndex(s.Player))
	}
	for i := range keys {
		keys[i] += s.ID.key()
	}
	return keys
}

func playerIndex(player PersonID) string {
	return byPlayer + strconv.FormatUint(uint64(player), 10) + "/"
}

// Revise runs change, which may alter the name, kind, player or holder of a
// sheet, or delete it, and keeps the indexes true.
func (t *Table) Revise(r Record, change func(*Sheet)) {
	sheet := r.Head()
	for _, key := range sheet.indexKeys() {
		t.Records.Put(key, nil)
	}
	change(sheet)
	for _, key := range sheet.indexKeys() {
		t.Records.Put(key, []byte{1})
	}
	t.decode(sheet.ID.location(), nil, loaded{tag: sheet.Kind, pointer: r})
	t.keep(sheet.ID, r)
	clear(t.indexes)
}

func (t *Table) indexed(prefix string) []Record {
	if known, ok := t.indexes[prefix]; ok {
		return slices.Clone(known)
	}
	var ids []ID
	for key := range t.Records.Scan(prefix) {
		id, err := strconv.ParseUint(key[len(key)-len(ID(0).key()):], 16, 32)
		if err != nil {
			t.fail(fmt.Errorf("index %q: %w", key, err))
		}
		ids = append(ids, ID(id))
	}
	slices.Sort(ids)
	records := make([]Record, len(ids))
	for i, id := range ids {
		records[i] = t.Sheet(id)
	}
	if t.indexes == nil {
		t.indexes = map[string][]Record{}
	}
	t.indexes[prefix] = records
	return slices.Clone(records)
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
	return t.indexed(byKind + kind + "/")
}

// Held returns the sheets that a sheet holds, from the oldest.
func (t *Table) Held(holder ID) []Record {
	return t.indexed(byHolder + holder.key() + "/")
}

// Owned returns the sheets whose Player is a person, from the oldest.
func (t *Table) Owned(player PersonID) []Record {
	return t.indexed(playerIndex(player))
}

// named returns the sheets with a name, in any letter case.
func (t *Table) named(name string) []Record {
	return t.indexed(byName + parser.Fold(name) + "\x00")
}
