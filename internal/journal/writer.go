package journal

import (
	"encoding/json"
	"sync"

	"rollbot/storage"
)

// chunkSize is how many entries are worth a goroutine.
const chunkSize = 32

// Writer appends the entries of one transaction. Under load it encodes them on
// other goroutines, while the next commands run.
type Writer struct {
	tx *storage.Tx
	// last holds the latest number of each table that has entries here.
	last     map[storage.TableID]uint64
	waiting  []*unwritten
	encoding sync.WaitGroup
	// err is that of a flush for Page, which the last Flush must still report.
	err error
}

type unwritten struct {
	entry storedEntry
	data  []byte
	err   error
}

// NewWriter returns a writer, whose entries reach tx on Flush.
func NewWriter(tx *storage.Tx) *Writer {
	return &Writer{tx: tx, last: map[storage.TableID]uint64{}}
}

// Last returns the number of a table's latest entry.
func (w *Writer) Last(table storage.TableID) (uint64, error) {
	if last, known := w.last[table]; known {
		return last, nil
	}
	return w.tx.LastEntry(table)
}

// Page is storage.Tx.Page that sees the entries which have been added here too.
func (w *Writer) Page(table storage.TableID, first uint64) ([][]byte, error) {
	if len(w.waiting) > 0 {
		w.err = w.Flush()
	}
	return w.tx.Page(table, first)
}

// Add takes an entry, whose Number must be its table's next. Nothing that it
// points to may be changed afterwards.
func (w *Writer) Add(entry *Entry) {
	w.last[entry.Table] = entry.Number
	w.waiting = append(w.waiting, &unwritten{entry: storedEntry{Entry: *entry}})
	if len(w.waiting)%chunkSize == 0 {
		chunk := w.waiting[len(w.waiting)-chunkSize:]
		w.encoding.Go(func() { encode(chunk) })
	}
}

// Flush appends the entries to the transaction, in order.
func (w *Writer) Flush() error {
	waiting := w.waiting
	w.waiting = nil
	encode(waiting[len(waiting)-len(waiting)%chunkSize:])
	w.encoding.Wait()
	for _, u := range waiting {
		if u.err != nil {
			return u.err
		}
		if err := w.tx.Append(u.entry.Table, u.data); err != nil {
			return err
		}
	}
	return w.err
}

func encode(chunk []*unwritten) {
	for _, u := range chunk {
		if draws := u.entry.Draws; len(draws) >= packFrom {
			u.entry.Draws, u.entry.Packed = nil, pack(draws)
		}
		u.data, u.err = json.Marshal(&u.entry)
	}
}
