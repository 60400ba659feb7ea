// Package notes reads and writes the typed records that lie outside the games
// and their undo: people, settings, dice and the like.
package notes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"rollbot/internal/cache"
	"rollbot/storage"
)

// Key is where a note is kept.
type Key struct {
	table       storage.TableID
	space, name string
	// suffix and number follow the name. They are apart from it so that a note
	// which is cached can be found without building its key.
	suffix string
	number uint64
}

func (k Key) String() string {
	if k.number != 0 {
		return k.name + k.suffix + strconv.FormatUint(k.number, 10)
	}
	return k.name + k.suffix
}

// Cache holds decoded notes as they were last saved. Each value is of its Note's type.
type Cache = cache.Cache[Key, any]

// overhead is about what a cached note takes besides its own bytes.
const overhead = 200

// Book is the notes as one action sees them. Like its draft, it keeps its first
// error instead of returning it, and is dropped unless it is saved.
type Book struct {
	Draft   *storage.Draft
	cache   *Cache
	written []written
	err     error
}

type written struct {
	key   Key
	value any
	size  int
}

// Open starts a book on a draft of its own. The cache may be nil.
func Open(tx *storage.Tx, cache *Cache) Book {
	return Book{Draft: tx.Draft(), cache: cache}
}

// Fail notes that something could not be read or written, if err is not nil.
func (b *Book) Fail(what string, err error) {
	if err != nil && b.err == nil {
		b.err = fmt.Errorf("record %s: %w", what, err)
	}
}

// Damage returns the first record that could not be read.
func (b *Book) Damage() error {
	return cmp.Or(b.Draft.Err(), b.err)
}

// Save writes the draft into its transaction. If it fails for any reason but
// Damage, the transaction must be abandoned.
func (b *Book) Save() error {
	if err := b.Damage(); err != nil {
		return err
	}
	for _, w := range b.written {
		b.cache.Put(w.key, w.value, w.size+overhead)
	}
	b.written = b.written[:0]
	return b.Draft.Merge()
}

// Note is a record of type T, which encodes as JSON.
type Note[T any] Key

// At returns the note of a name in one of a table's spaces.
func At[T any](table storage.TableID, space, name string) Note[T] {
	return Note[T]{table: table, space: space, name: name}
}

// Of returns the note whose name is followed by some text.
func (n Note[T]) Of(suffix string) Note[T] {
	n.suffix = suffix
	return n
}

// Numbered returns the note whose name is followed by a number from 1.
func (n Note[T]) Numbered(number uint64) Note[T] {
	n.number = number
	return n
}

// Read returns the note, or a zero T. Its slices and maps are shared, and must not be changed.
func (n Note[T]) Read(b *Book) T {
	for _, w := range slices.Backward(b.written) {
		if w.key == Key(n) {
			return w.value.(T)
		}
	}
	if value, ok := b.cache.Get(Key(n)); ok {
		return value.(T)
	}
	value, size := n.decode(b)
	if b.Damage() == nil {
		b.cache.Put(Key(n), value, size+overhead)
	}
	return value
}

func (n Note[T]) decode(b *Book) (value T, size int) {
	key := Key(n).String()
	data := b.Draft.Notes(n.table, n.space).Get(key)
	if data != nil {
		b.Fail(key, json.Unmarshal(data, &value))
	}
	return value, len(data)
}

// Write stores a value, which must not be changed afterwards.
func (n Note[T]) Write(b *Book, value T) {
	var boxed any = value
	data, err := json.Marshal(boxed)
	b.Fail(n.name, err)
	n.put(b, boxed, data)
}

// Erase deletes the note.
func (n Note[T]) Erase(b *Book) {
	n.put(b, *new(T), nil)
}

func (n Note[T]) put(b *Book, value any, data []byte) {
	b.Draft.Notes(n.table, n.space).Put(Key(n).String(), data)
	b.written = append(b.written, written{Key(n), value, len(data)})
}

// Update lets change alter a copy of the note, and writes that back.
func (n Note[T]) Update(b *Book, change func(*T)) {
	value, _ := n.decode(b)
	change(&value)
	n.Write(b, value)
}

// Each yields the notes whose names start with this one's, each with the rest of its name.
func (n Note[T]) Each(b *Book) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		prefix := Key(n).String()
		for key, data := range b.Draft.Notes(n.table, n.space).Scan(prefix) {
			var value T
			b.Fail(key, json.Unmarshal(data, &value))
			if !yield(key[len(prefix):], value) {
				return
			}
		}
	}
}
