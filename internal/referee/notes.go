package referee

import (
	"encoding/json"
	"fmt"

	"rollbot/storage"
)

// notebook reads and writes the referee's own records within a draft. Like the
// draft, it keeps its first error instead of returning it.
type notebook struct {
	draft *storage.Draft
	err   error
}

// note is where a record of type T is kept.
type note[T any] struct {
	table      storage.TableID
	space, key string
}

func (n note[T]) read(book *notebook) T {
	var record T
	if data := book.draft.Notes(n.table, n.space).Get(n.key); data != nil {
		book.fail(n.key, json.Unmarshal(data, &record))
	}
	return record
}

func (n note[T]) write(book *notebook, record T) {
	data, err := json.Marshal(record)
	book.fail(n.key, err)
	book.draft.Notes(n.table, n.space).Put(n.key, data)
}

func (n note[T]) erase(book *notebook) {
	book.draft.Notes(n.table, n.space).Put(n.key, nil)
}

// update reads a record, lets change alter it, and writes it back.
func (n note[T]) update(book *notebook, change func(*T)) {
	record := n.read(book)
	change(&record)
	n.write(book, record)
}

func (book *notebook) fail(key string, err error) {
	if err != nil && book.err == nil {
		book.err = fmt.Errorf("record %s: %w", key, err)
	}
}

// damage returns the first record that could not be read.
func (book *notebook) damage() error {
	if err := book.draft.Err(); err != nil {
		return err
	}
	return book.err
}

// merge saves a notebook that met no damage.
func (b *batch) merge(book *notebook) {
	if err := book.damage(); err != nil {
		b.options.Log.Error("damaged record", "error", err)
		return
	}
	b.fail(book.draft.Merge())
}

func (b *batch) notebook() *notebook {
	return &notebook{draft: b.tx.Draft()}
}
