package storage

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestEitherTornHeaderLeavesAWayBack(t *testing.T) {
	path, _, _ := filledFile(t)
	db, err := Open(path, Scratch)
	must(t, err)
	must(t, setHealth(db, "7"))
	must(t, setHealth(db, "6"))
	must(t, db.Close())
	whole, err := os.ReadFile(path)
	must(t, err)
	_, err = OpenLastWhole(t.Context(), path)
	needError(t, err, path, "plain backup")

	var found []string
	for page := range 2 {
		torn := bytes.Clone(whole)
		clear(torn[page*os.Getpagesize()+40:][:100])
		must(t, os.WriteFile(path, torn, 0o600))
		_, err := Open(path, Durable)
		needError(t, err, path, "rollbot backup --last-whole")

		db, err := OpenLastWhole(t.Context(), path)
		must(t, err)
		found = append(found, health(t, restore(t, db)))
		must(t, setHealth(db, "1"))
		must(t, db.Close())
		after, _ := os.ReadFile(path)
		left, _ := os.ReadDir(filepath.Dir(path))
		if !bytes.Equal(after, torn) || len(left) != 1 {
			t.Errorf("page %d: the file was changed, or more is left of %v", page, left)
		}

		// With more damage than that, there is no whole state.
		must(t, os.WriteFile(path, bytes.ReplaceAll(torn, []byte("sheet/1"), []byte("sheet/!")), 0o600))
		_, err = OpenLastWhole(t.Context(), path)
		needError(t, err, path, "damaged")
	}
	slices.Sort(found)
	if !slices.Equal(found, []string{"6", "7"}) {
		t.Errorf("the copies hold %q, want the last two commits", found)
	}
}
