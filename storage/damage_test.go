package storage

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"
)

// fill gives a database something in every bucket, over several pages.
func fill(t *testing.T, db *DB, entries int) {
	t.Helper()
	for i := range entries {
		must(t, db.Update(func(tx *Tx) error {
			table, err := tx.FindTable("net", fmt.Sprint("#", i%2))
			if table == Everywhere && err == nil {
				table, err = tx.AddTable("net", fmt.Sprint("#", i%2))
			}
			d := tx.Draft()
			d.Records(table, "game").Put(fmt.Sprint("sheet/", i%40), bytes.Repeat([]byte{byte(i)}, 100))
			d.Notes(table, "table").Put("dice", []byte(fmt.Sprint(i)))
			if i%20 == 0 {
				d.History(table, "game").Push(Step{Entry: uint64(i)})
			}
			return errors.Join(err, d.Merge(), tx.Append(table, []byte(fmt.Sprint("entry ", i))), tx.Schedule(Wake{time.Unix(9, 0), table, "game"}))
		}))
	}
}

// dump returns all that a database means.
func dump(t *testing.T, db *DB) string {
	t.Helper()
	var out bytes.Buffer
	must(t, db.View(func(tx *Tx) error {
		return tx.bolt.ForEach(func(name []byte, b *bolt.Bucket) error {
			fmt.Fprintf(&out, "%s\n", name)
			if string(name) == "rooms" || string(name) == "journal" {
				fmt.Fprintln(&out, b.Sequence())
			}
			return b.ForEach(func(key, value []byte) error {
				out.Write(key)
				out.Write(value)
				return nil
			})
		})
	}))
	return out.String()
}

func filledFile(t *testing.T) (path string, content []byte, meaning string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "test.db")
	db, err := Open(path, Scratch)
	must(t, err)
	fill(t, db, 520)
	meaning = dump(t, db)
	var size int64
	must(t, db.View(func(tx *Tx) error { size = tx.Size(); return nil }))
	must(t, db.Close())
	content, err = os.ReadFile(path)
	must(t, err)
	return path, content[:size], meaning
}

// Damage may also fall on bytes that mean nothing, such as a free page.
func TestDamageIsRefusedOrHarmless(t *testing.T) {
	path, whole, meaning := filledFile(t)
	pageSize, random := os.Getpagesize(), rand.New(rand.NewPCG(1, 1))
	for name, spoil := range map[string]func([]byte) []byte{
		"a bit flipped anywhere": func(file []byte) []byte {
			file[random.IntN(len(file))] ^= 1 << random.IntN(8)
			return file
		},
		"a bit flipped at the head of a page": func(file []byte) []byte {
			file[random.IntN(len(file)/pageSize)*pageSize+random.IntN(80)] ^= 1 << random.IntN(8)
			return file
		},
		"overwritten": func(file []byte) []byte {
			for at, i := random.IntN(len(file)), random.IntN(pageSize); i > 0 && at < len(file); at, i = at+1, i-1 {
				file[at] = byte(random.IntN(2) * random.IntN(256))
			}
			return file
		},
		"cut short": func(file []byte) []byte { return file[:random.IntN(len(file))] },
	} {
		refused := 0
		for range 400 {
			spoilt := spoil(bytes.Clone(whole))
			must(t, os.WriteFile(path, spoilt, 0o600))
			db, err := Open(path, Scratch)
			if err == nil {
				if dump(t, db) != meaning {
					t.Errorf("%s: it opened, with other contents", name)
				}
				must(t, db.Close())
				continue
			}
			refused++
			if after, _ := os.ReadFile(path); !strings.Contains(err.Error(), path) || !bytes.Equal(after, spoilt) {
				t.Errorf("%s: the file was changed, or is not named in %q", name, err)
			}
		}
		if refused < 100 {
			t.Errorf("%s: only %d of 400 were refused, so the damage missed", name, refused)
		}
	}
}

func TestCheckAndBackupFindDamageInABigFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "test.db")
	db, err := Open(path, Scratch)
	must(t, err)
	fill(t, db, 10)
	must(t, db.Update(func(tx *Tx) error { return tx.Append(1, noise(2*checkedAtOpening)) }))
	edit(t, db, func(d *Draft) { d.Notes(1, "talk").Put("1", []byte("needle")) })
	must(t, db.Close())
	content, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, bytes.ReplaceAll(content, []byte("needle"), []byte("noodle")), 0o600))

	db, err = Open(path, Scratch)
	must(t, err)
	defer db.Close()
	_, checked := db.Check()
	var copied bytes.Buffer
	for _, err := range []error{checked, db.Backup(t.Context(), &copied)} {
		if !errors.Is(err, errDamaged) || !strings.Contains(err.Error(), path) || copied.Len() > 0 {
			t.Errorf("got %v, and a copy of %d bytes", err, copied.Len())
		}
	}
}

func TestABackupIsWholeAndHoldsNothingDeleted(t *testing.T) {
	db := fresh(t)
	fill(t, db, 600)
	for range 3 {
		must(t, db.Update(func(tx *Tx) error { return tx.Append(1, noise(copyChunk/2)) }))
	}
	edit(t, db, func(d *Draft) { d.Notes(1, "talk").Put("1", []byte("a private word")) })
	edit(t, db, func(d *Draft) { d.Notes(1, "talk").Put("1", nil) })
	want := dump(t, db)

	var copied bytes.Buffer
	must(t, db.Backup(t.Context(), &copied))
	if bytes.Contains(copied.Bytes(), []byte("a private word")) {
		t.Error("the copy holds deleted bytes")
	}
	path := filepath.Join(t.TempDir(), "copy.db")
	must(t, os.WriteFile(path, copied.Bytes(), 0o600))
	restored, err := Open(path, ReadOnly)
	must(t, err)
	defer restored.Close()
	_, err = restored.Check()
	must(t, err)
	if dump(t, restored) != want {
		t.Error("the copy differs")
	}
	if left, _ := os.ReadDir(filepath.Dir(db.path)); len(left) != 1 {
		t.Errorf("left behind: %v", left)
	}
}

func TestMigration(t *testing.T) {
	mark := func(format string) migration {
		return func(tx *Tx) error {
			d := tx.Draft()
			notes := d.Notes(1, "migrated")
			notes.Put("to", append(notes.Get("to"), format...))
			return d.Merge()
		}
	}
	marks := func(db *DB) (found string) {
		must(t, db.View(func(tx *Tx) error { found = string(tx.Draft().Notes(1, "migrated").Get("to")); return nil }))
		must(t, db.Close())
		return found
	}
	path, _, meaning := filledFile(t)
	open := func(mode Mode, steps ...migration) (*DB, error) {
		db := &DB{path: path, mode: mode}
		return db, db.open(slices.Concat(migrations, steps))
	}
	needOriginal := func(path string) {
		t.Helper()
		db, err := Open(path, ReadOnly)
		must(t, err)
		if dump(t, db) != meaning {
			t.Errorf("%s is not as it was", path)
		}
		must(t, db.Close())
	}

	if _, err := open(Durable, mark("2"), func(*Tx) error { return errors.New("no") }); err == nil {
		t.Fatal("a failed migration opened")
	}
	needOriginal(path)
	for _, mode := range []Mode{ReadOnly, Durable, Durable} {
		db, err := open(mode, mark("2"), mark("3"))
		must(t, err)
		if marks(db) != "23" {
			t.Errorf("mode %d: the steps did not each run once, in order", mode)
		}
		if mode == ReadOnly {
			needOriginal(path)
		}
	}
	needOriginal(fmt.Sprint(path, ".format-", latestFormat(migrations)))
	if _, err := Open(path, Durable); err == nil || !strings.Contains(err.Error(), "newer rollbot") {
		t.Errorf("the migrated file gave %v", err)
	}
}
