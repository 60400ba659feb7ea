package rounds

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"rollbot/internal/budget"
)

// Cache holds a game's decoded records from one command to the next. It is true
// only for as long as every Table that used it was saved, and nothing else
// changed the stores. A command is charged for what it uses, cached or not, so
// a cache changes no result.
type Cache struct {
	states  map[location]*record
	sheets  map[ID]*record
	indexes map[string]*index
	// heldIndexes spares Held from building the same name again.
	heldIndexes map[ID]string
	// command counts the tables that have had the cache.
	command uint64
	size    int
}

// recordOverhead is about what a record takes in memory besides its bytes.
const recordOverhead = 250

// Size returns about how many bytes the cache takes.
func (c *Cache) Size() int {
	return recordOverhead + c.size
}

type location struct {
	note bool
	key  string
}

// record is a decoded record.
type record struct {
	at location
	// pointer is the record itself. For a sheet, so is sheet.
	pointer any
	sheet   Record
	// stored is what the store has.
	stored []byte
	// asStored, if valid, is a copy of the record by which a change is noticed
	// without encoding it.
	asStored reflect.Value
	// usedBy is one more than the last command that asked for it.
	usedBy uint64
}

func (t *Table) cache() *Cache {
	if t.Cache == nil {
		t.Cache = &Cache{}
	}
	return t.Cache
}

// use charges the command for a record, the first time that it asks for it.
func (t *Table) use(r *record) {
	if r.usedBy == t.Cache.command+1 {
		return
	}
	r.usedBy = t.Cache.command + 1
	if t.used == nil {
		t.used = make([]*record, 0, 12)
	}
	t.used = append(t.used, r)
	t.Budget.Spend(budget.Record + budget.Bytes(len(r.stored)))
}

// State returns the record under key, or a zero one if there is none. T is a
// struct that encodes as JSON.
func State[T any](t *Table, key string) *T {
	return load[T](t, location{key: key})
}

// Note is State for a record that undo leaves alone.
func Note[T any](t *Table, key string) *T {
	return load[T](t, location{note: true, key: key})
}

func load[T any](t *Table, at location) *T {
	c := t.cache()
	r := c.states[at]
	if r == nil {
		// Between two commands of a table they leave the processor's cache, and come back sooner as one piece.
		piece := new(struct {
			record
			value T
		})
		r = &piece.record
		r.at, r.pointer, r.stored = at, &piece.value, bytes.Clone(t.store(at).Get(at.key))
		t.decode(r, r.stored)
		if c.states == nil {
			c.states = map[location]*record{}
		}
		c.states[at] = r
	}
	t.use(r)
	return r.pointer.(*T)
}

func (t *Table) store(at location) Store {
	if at.note {
		return t.Notes
	}
	return t.Records
}

func (t *Table) decode(r *record, data []byte) {
	t.Cache.size += recordOverhead + 3*len(data)
	if data != nil {
		if err := json.Unmarshal(data, r.pointer); err != nil {
			t.fail(fmt.Errorf("record %s: %w", r.at.key, err))
		}
	}
	if !t.mute {
		r.remember()
	}
}

// remember copies the record, if a copy can tell whether it changes: one that
// shared a slice or a map with it could not.
func (r *record) remember() {
	value := reflect.ValueOf(r.pointer).Elem()
	if !sharesNothing(value) {
		r.asStored = reflect.Value{}
		return
	}
	if !r.asStored.IsValid() {
		r.asStored = reflect.New(value.Type())
	}
	r.asStored.Elem().Set(value)
}

// unchanged reports whether the record is known to be as it was stored. Most are
// only read, which their memory shows at a tenth of the cost of DeepEqual.
func (r *record) unchanged() bool {
	if !r.asStored.IsValid() {
		return false
	}
	now, then := reflect.ValueOf(r.pointer), r.asStored
	return bytes.Equal(memoryAt(now), memoryAt(then)) || reflect.DeepEqual(r.pointer, then.Interface())
}

// memoryAt returns the bytes that a pointer points to. They must only be read.
func memoryAt(pointer reflect.Value) []byte {
	return unsafe.Slice((*byte)(pointer.UnsafePointer()), pointer.Type().Elem().Size())
}

func sharesNothing(value reflect.Value) bool {
	switch value.Kind() {
	case reflect.Struct:
		for i := range value.NumField() { //nolint:modernize // Fields would also describe each, which is slow.
			if !sharesNothing(value.Field(i)) {
				return false
			}
		}
	case reflect.Slice, reflect.Map, reflect.Pointer, reflect.Interface:
		return value.IsNil()
	case reflect.Array:
		return false
	}
	return true
}

// Save writes the records that have changed back to their stores.
func (t *Table) Save() error {
	for _, r := range t.used {
		if r.unchanged() {
			continue
		}
		data, err := json.Marshal(r.pointer)
		switch {
		case err != nil:
			t.fail(fmt.Errorf("record %s: %w", r.at.key, err))
		case r.sheet != nil:
			data = slices.Concat([]byte(r.sheet.Head().Kind), []byte(" "), data)
		case string(data) == "{}":
			data = nil
		}
		if !bytes.Equal(data, r.stored) {
			t.store(r.at).Put(r.at.key, data)
			t.Cache.size += 3 * (len(data) - len(r.stored))
			r.stored = data
		}
		r.remember()
	}
	return t.err
}

// Forget drops the loaded records, after the stores were changed behind them.
func (t *Table) Forget() {
	*t.cache() = Cache{}
	t.used, t.shared = nil, nil
}
