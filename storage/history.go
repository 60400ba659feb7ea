package storage

import (
	"encoding/binary"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// undoDepth is how many steps a history keeps.
const undoDepth = 200

// Step is one command in a history.
type Step struct {
	// Entry is the command's number in its table's journal.
	Entry uint64
	// Label says, to people, what the command was.
	Label string
	// Fight is the number of the one that it was of, or 0.
	Fight int
	// Keys is how many records an Undo or a Redo swapped.
	Keys int
}

// History is the undo and redo stack of one game at one table.
//
// A step holds the bytes that its records do not have now. Undo and redo are
// therefore the same move, a swap, and neither needs the game's rules.
type History struct {
	records, steps *Space
	// Steps from oldest up to next can be undone; from next up to end, redone.
	oldest, next, end uint64
}

const boundsKey = "bounds"

// History returns the history of Records(table, game).
func (d *Draft) History(table TableID, game string) *History {
	h := &History{records: d.Records(table, game), steps: d.space(undoBucket, table, game)}
	if bounds := h.steps.Get(boundsKey); bounds != nil {
		h.oldest = binary.BigEndian.Uint64(bounds)
		h.next = binary.BigEndian.Uint64(bounds[8:])
		h.end = binary.BigEndian.Uint64(bounds[16:])
	}
	return h
}

// Depth returns how many steps can be undone, and how many redone.
func (h *History) Depth() (undo, redo int) {
	return int(h.next - h.oldest), int(h.end - h.next)
}

// Peek returns the steps that Undo and Redo would take, each zero if there is none.
func (h *History) Peek() (undo, redo Step) {
	if h.next > h.oldest {
		undo, _ = h.read(h.next - 1)
	}
	if h.next < h.end {
		redo, _ = h.read(h.next)
	}
	return undo, redo
}

// Reach yields the keys of the records that some undos would change, or for a
// negative count some redos. Depth must allow them.
func (h *History) Reach(count int) iter.Seq[string] {
	return func(yield func(string) bool) {
		other := uint64(int64(h.next) - int64(count))
		for index := min(h.next, other); index < max(h.next, other); index++ {
			_, stored := h.read(index)
			for key := range records(stored) {
				if !yield(key) {
					return
				}
			}
		}
	}
}

// Full reports whether the history holds as many steps as it can.
func (h *History) Full() bool {
	return h.end-h.oldest >= undoDepth
}

// Push makes a step of what the draft has changed in the records, and forgets
// the steps that could have been redone.
func (h *History) Push(step Step) {
	// Steps are added at a table's end, so a leaf that splits there is never added to again.
	h.steps.draft.tx.bucket(undoBucket).FillPercent = 0.9
	h.forget(h.next, h.end)
	value := step.encode()
	for change := range h.records.pending.from("") {
		value = appendField(appendField(value, []byte(change.key)), change.old)
	}
	h.steps.overwrite(stepKey(h.next), value)
	h.next++
	h.end = h.next
	if h.next-h.oldest > undoDepth {
		h.forget(h.oldest, h.oldest+1)
		h.oldest++
	}
	h.saveBounds()
}

// Undo restores the records from before the latest step. Depth must allow it.
func (h *History) Undo() Step {
	h.next--
	h.saveBounds()
	return h.swap(h.next)
}

// Redo takes back the latest Undo. Depth must allow it.
func (h *History) Redo() Step {
	h.next++
	h.saveBounds()
	return h.swap(h.next - 1)
}

// Clear forgets every step.
func (h *History) Clear() {
	h.forget(h.oldest, h.end)
	h.oldest, h.next = h.end, h.end
	h.saveBounds()
}

// encode returns what comes before a step's records. Its fight follows its label, behind a zero byte.
func (s Step) encode() []byte {
	label := []byte(s.Label)
	if s.Fight != 0 {
		label = strconv.AppendInt(append(label, 0), int64(s.Fight), 10)
	}
	return appendField(binary.AppendUvarint(make([]byte, 0, 512), s.Entry), label)
}

// read returns a step, and its records as they are stored.
func (h *History) read(index uint64) (Step, []byte) {
	stored := h.steps.Get(stepKey(index))
	if stored == nil {
		h.steps.draft.fail(damagef("undo step %d is missing", index))
		return Step{}, nil
	}
	return decodeStep(stored)
}

func decodeStep(stored []byte) (Step, []byte) {
	entry, size := binary.Uvarint(stored)
	head, rest := cutField(stored[size:])
	label, number, _ := strings.Cut(string(head), "\x00")
	fight, _ := strconv.Atoi(number) // With none it is 0.
	return Step{Entry: entry, Label: label, Fight: fight}, rest
}

// records yields the keys and values of a step.
func records(fields []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for rest := fields; len(rest) > 0; {
			var key, value []byte
			key, rest = cutField(rest)
			value, rest = cutField(rest)
			if !yield(string(key), value) {
				return
			}
		}
	}
}

func (h *History) swap(index uint64) Step {
	step, fields := h.read(index)
	swapped := step.encode()
	for key, value := range records(fields) {
		swapped = appendField(appendField(swapped, []byte(key)), h.records.Get(key))
		h.records.Put(key, slices.Clone(value))
		step.Keys++
	}
	h.steps.Put(stepKey(index), swapped)
	return step
}

func (h *History) forget(from, to uint64) {
	for index := from; index < to; index++ {
		h.steps.overwrite(stepKey(index), nil)
	}
}

func (h *History) saveBounds() {
	h.steps.overwrite(boundsKey, slices.Concat(number(h.oldest), number(h.next), number(h.end)))
}

func stepKey(index uint64) string {
	return string(number(index))
}

func appendField(to, field []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(field))), field...)
}

func cutField(from []byte) (field, rest []byte) {
	length, size := binary.Uvarint(from)
	return from[size:][:length], from[size:][length:]
}
