package storage

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func setHealth(db *DB, value string) error {
	return db.Update(func(tx *Tx) error {
		d := tx.Draft()
		d.Records(1, "game").Put("hp", []byte(value))
		return d.Merge()
	})
}

func health(t *testing.T, db *DB) (value string) {
	t.Helper()
	must(t, db.View(func(tx *Tx) error {
		value = string(tx.Draft().Records(1, "game").Get("hp"))
		return nil
	}))
	return value
}

func needError(t *testing.T, err error, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// restore opens a backup of db.
func restore(t *testing.T, db *DB) *DB {
	t.Helper()
	var copied bytes.Buffer
	must(t, db.Backup(t.Context(), &copied))
	path := filepath.Join(t.TempDir(), "copy.db")
	must(t, os.WriteFile(path, copied.Bytes(), 0o600))
	restored, err := Open(path, Scratch)
	must(t, err)
	t.Cleanup(func() { must(t, restored.Close()) })
	return restored
}

func needUnix(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Windows lets nobody take an open file away")
	}
}

func TestAFileThatIsTakenAwaySavesNothingAndCanBeRescued(t *testing.T) {
	needUnix(t)
	for _, c := range []struct {
		cause string
		take  func(path string) error
	}{
		{"deleted", os.Remove},
		{"deleted", func(path string) error { return os.RemoveAll(filepath.Dir(path)) }},
		{"replaced", func(path string) error {
			return errors.Join(os.Remove(path), os.WriteFile(path, []byte("other"), 0o600))
		}},
	} {
		db := fresh(t)
		fill(t, db, 100)
		must(t, setHealth(db, "7"))
		want := dump(t, db)

		during := db.Update(func(tx *Tx) error { return errors.Join(c.take(db.path), tx.Append(1, []byte("lost"))) })
		idle := db.Update(func(*Tx) error { return nil })
		for _, err := range []error{during, idle, setHealth(db, "6"), db.CheckPath()} {
			needError(t, err, db.path, c.cause, "rollbot backup")
		}
		if dump(t, restore(t, db)) != want {
			t.Errorf("%s: the rescued copy is not what was saved", c.cause)
		}
	}
}

func TestAFileThatIsMovedBackSavesAgain(t *testing.T) {
	needUnix(t)
	db := fresh(t)
	must(t, os.Rename(db.path, db.path+".aside"))
	needError(t, setHealth(db, "7"), "moved")
	must(t, os.Rename(db.path+".aside", db.path))
	must(t, setHealth(db, "6"))
}

func TestAFileThatIsOverwrittenInPlaceIsLeftAlone(t *testing.T) {
	needUnix(t)
	_, larger, _ := filledFile(t)
	for _, content := range [][]byte{nil, larger} {
		db, err := Open(filepath.Join(t.TempDir(), "test.db"), Scratch)
		must(t, err)
		must(t, setHealth(db, "7"))
		must(t, os.WriteFile(db.path, content, 0o600))

		for _, err := range []error{setHealth(db, "6"), setHealth(db, "5"), db.CheckPath(), db.Backup(t.Context(), new(bytes.Buffer))} {
			needError(t, err, "overwritten while in use")
		}
		must(t, db.Close())
		after, err := os.ReadFile(db.path)
		if err != nil || !bytes.Equal(after, content) {
			t.Errorf("the other file, of %d bytes, was written to (%v)", len(content), err)
		}
	}
}
