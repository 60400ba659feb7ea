// Package notes reads and writes the typed records that lie outside the games
// and their undo: people, settings, dice and the like.
package notes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/maphash"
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

// Cache holds decoded notes as they were last saved, each as a *decoded[T] under
// the hash of its key. That keeps the map small, and a note in one piece of memory.
type Cache = cache.Cache[uint64, any]

// decoded is a note's value. Its key tells it from another with the same hash.
type decoded[T any] struct {
	key   Key
	value T
}

var hashSeed = maphash.MakeSeed()

func (k Key) hash() uint64 {
	return maphash.Comparable(hashSeed, k)
}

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
	hash uint64
	// note is a *decoded[T].
	note any
	size int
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
		b.cache.Put(w.hash, w.note, w.size+overhead)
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
		if note, ok := w.note.(*decoded[T]); ok && note.key == Key(n) {
			return note.value
		}
	}
	hash := Key(n).hash()
	cached, _ := b.cache.Get(hash)
	if note, ok := cached.(*decoded[T]); ok && note.key == Key(n) {
		return note.value
	}
	value, size := n.decode(b)
	if b.Damage() == nil {
		b.cache.Put(hash, &decoded[T]{Key(n), value}, size+overhead)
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
	note := &decoded[T]{Key(n), value}
	if encoder, ok := any(&note.value).(Encoder); ok {
		note.put(b, encoder.EncodeJSON())
		return
	}
	data, err := json.Marshal(&note.value)
	b.Fail(n.name, err)
	note.put(b, data)
}

// Encoder is a note that is written so often that it spells out its own JSON.
// Unlike a json.Marshaler's, that is not parsed again.
type Encoder interface {
	EncodeJSON() []byte
}

// Erase deletes the note.
func (n Note[T]) Erase(b *Book) {
	(&decoded[T]{key: Key(n)}).put(b, nil)
}

func (d *decoded[T]) put(b *Book, data []byte) {
	b.Draft.Notes(d.key.table, d.key.space).Put(d.key.String(), data)
	b.written = append(b.written, written{d.key.hash(), d, len(data)})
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

// Writes counts the notes written since the book was last saved.
func (b *Book) Writes() int {
	return len(b.written)
}
