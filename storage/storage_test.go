package storage

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fresh returns a database whose pages are checked when the test ends.
func fresh(t *testing.T) *DB {
	t.Helper()
	db, err := Open(filepath.Join(t.TempDir(), "test.db"), Scratch)
	must(t, err)
	t.Cleanup(func() {
		must(t, db.bolt.View(func(tx *bolt.Tx) error { return <-tx.Check() }))
		must(t, db.Close())
	})
	return db
}

func edit(t *testing.T, db *DB, change func(*Draft)) {
	t.Helper()
	must(t, db.Update(func(tx *Tx) error {
		draft := tx.Draft()
		change(draft)
		return draft.Merge()
	}))
}

func contents(space *Space, prefix string) string {
	var pairs []string
	for key, value := range space.Scan(prefix) {
		pairs = append(pairs, key+"="+string(value))
	}
	return strings.Join(pairs, " ")
}

func TestDraftOverlaysItsTransaction(t *testing.T) {
	db := fresh(t)
	edit(t, db, func(d *Draft) {
		for _, key := range []string{"a/1", "a/3", "a/4", "b/1"} {
			d.Records(1, "game").Put(key, []byte("old"))
		}
		d.Records(2, "game").Put("a/2", []byte("other table"))
		d.Notes(1, "game").Put("a/2", []byte("note"))
	})
	must(t, db.Update(func(tx *Tx) error {
		space := tx.Draft().Records(1, "game")
		space.Put("a/1", []byte("old"))
		if space.Changed() {
			t.Error("putting the same value counts as a change")
		}
		space.Put("a/2", []byte("new"))
		space.Put("a/3", nil)
		space.Put("a/4", []byte("new"))
		if got := contents(space, "a/"); got != "a/1=old a/2=new a/4=new" {
			t.Errorf("the draft holds %s", got)
		}
		if got := contents(tx.Draft().Records(1, "game"), "a/"); got != "a/1=old a/3=old a/4=old" {
			t.Errorf("an unmerged draft leaked: %s", got)
		}
		return nil
	}))
}

func TestHistory(t *testing.T) {
	db := fresh(t)
	var states []string
	for i := range undoDepth + 5 {
		edit(t, db, func(d *Draft) {
			records := d.Records(1, "game")
			states = append(states, contents(records, ""))
			records.Put(fmt.Sprint("key", i%3), fmt.Append(nil, i))
			records.Put(fmt.Sprint("key", (i+1)%3), nil)
			d.History(1, "game").Push(Step{Entry: uint64(i), Label: "step"})
		})
	}
	for i := len(states) - 1; i >= 5; i-- {
		edit(t, db, func(d *Draft) {
			step := d.History(1, "game").Undo()
			if got := contents(d.Records(1, "game"), ""); got != states[i] || step != (Step{Entry: uint64(i), Label: "step", Keys: step.Keys}) || step.Keys == 0 {
				t.Fatalf("undoing %d gave %v and %s, want %s", i, step, got, states[i])
			}
		})
	}
	edit(t, db, func(d *Draft) {
		history := d.History(1, "game")
		if undo, redo := history.Depth(); undo != 0 || redo != undoDepth {
			t.Errorf("the depth is %d and %d", undo, redo)
		}
		history.Redo()
		history.Redo()
		if got := contents(d.Records(1, "game"), ""); got != states[7] {
			t.Errorf("redoing gave %s, want %s", got, states[7])
		}
		history.Clear()
		if left := slices.Collect(maps.Keys(maps.Collect(history.steps.Scan("")))); len(left) != 1 {
			t.Errorf("clearing left %d keys", len(left))
		}
	})
}

func TestJournalKeepsTablesApart(t *testing.T) {
	db := fresh(t)
	const count = 2*pageSize + 3
	must(t, db.Update(func(tx *Tx) error {
		for n := 1; n <= count; n++ {
			must(t, tx.Append(1, fmt.Append(nil, n)))
			must(t, tx.Append(2, []byte("other")))
		}
		return nil
	}))
	for _, first := range []int{1, pageSize, pageSize + 1, 2 * pageSize, count, count + 1} {
		next := first
		for entry, err := range db.Journal(1, uint64(first)) {
			must(t, err)
			if string(entry) != fmt.Sprint(next) {
				t.Fatalf("from %d: got %s, want %d", first, entry, next)
			}
			next++
		}
		if next != count+1 {
			t.Errorf("from %d: stopped before %d", first, next)
		}
	}
}

func TestScheduleKeepsTheEarliest(t *testing.T) {
	at := func(year int) time.Time { return time.Date(year, 1, 1, 0, 0, 0, 5, time.UTC) }
	must(t, fresh(t).Update(func(tx *Tx) error {
		for _, wake := range []Wake{{at(2030), 1, "a"}, {at(2031), 1, "a"}, {at(2029), 2, "a"}, {at(1960), 2, "a"}, {at(2500), 1, "b"}} {
			must(t, tx.Schedule(wake))
		}
		for _, want := range []Wake{{at(1960), 2, "a"}, {at(2030), 1, "a"}, {at(2500), 1, "b"}, {}} {
			got, _, err := tx.NextWake()
			must(t, err)
			if got != want {
				t.Errorf("got %v, want %v", got, want)
			}
			must(t, tx.Unschedule(got))
		}
		return nil
	}))
}

func TestOpenRefusesWithoutTouching(t *testing.T) {
	withBolt := func(change func(*bolt.Tx) error) func(string) error {
		return func(path string) error {
			file, err := bolt.Open(path, 0o600, nil)
			if err != nil {
				return err
			}
			return errors.Join(file.Update(change), file.Close())
		}
	}
	for name, test := range map[string]struct {
		spoil func(path string) error
		want  string
	}{
		"newer":     {withBolt(func(tx *bolt.Tx) error { return tx.Bucket([]byte(metaBucket.String())).Put(versionKey, []byte("999")) }), "newer rollbot"},
		"foreign":   {withBolt(func(tx *bolt.Tx) error { return tx.DeleteBucket([]byte(metaBucket.String())) }), "not a rollbot database"},
		"text":      {func(path string) error { return os.WriteFile(path, bytes.Repeat([]byte("text\n"), 9999), 0o600) }, "not a rollbot database"},
		"empty":     {func(path string) error { return os.Truncate(path, 0) }, "empty"},
		"truncated": {func(path string) error { return os.Truncate(path, int64(3*os.Getpagesize())) }, "cut short"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "test.db")
			db, err := Open(path, Scratch)
			must(t, err)
			must(t, db.Close())
			must(t, test.spoil(path))
			before, err := os.ReadFile(path)
			must(t, err)

			if _, err := Open(path, Durable); err == nil || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), path) {
				t.Errorf("got %v, want the path and %q", err, test.want)
			}
			if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
				t.Error("the file was changed")
			}
		})
	}
}

func TestOpenRefusesALockedFile(t *testing.T) {
	path := fresh(t).bolt.Path()
	for _, mode := range []Mode{Durable, ReadOnly} {
		if _, err := Open(path, mode); err == nil || !strings.Contains(err.Error(), "in use") {
			t.Errorf("mode %d: got %v", mode, err)
		}
	}
}

func TestAFlippedBitIsFound(t *testing.T) {
	db := fresh(t)
	edit(t, db, func(d *Draft) { d.Records(1, "game").Put("hp", []byte("20")) })
	must(t, db.bolt.Update(func(tx *bolt.Tx) error {
		key, value := tx.Bucket([]byte(recordsBucket.String())).Cursor().First()
		return tx.Bucket([]byte(recordsBucket.String())).Put(key, append([]byte{value[0] ^ 1}, value[1:]...))
	}))
	err := db.Update(func(tx *Tx) error {
		draft := tx.Draft()
		draft.Records(1, "game").Get("hp")
		return draft.Merge()
	})
	if !errors.Is(err, errDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestAPageOfLargeEntriesIsCutShort(t *testing.T) {
	db := fresh(t)
	must(t, db.Update(func(tx *Tx) error {
		for i := range byte(5) {
			must(t, tx.Append(1, bytes.Repeat([]byte{i}, maxPageBytes/2)))
		}
		page, err := tx.Page(1, 1)
		if len(page) != 2 {
			t.Errorf("the page has %d entries", len(page))
		}
		return err
	}))
	var read []byte
	for entry, err := range db.Journal(1, 1) {
		must(t, err)
		read = append(read, entry[0])
	}
	if !bytes.Equal(read, []byte{0, 1, 2, 3, 4}) {
		t.Errorf("the journal reads %v", read)
	}
}
