package control

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"rollbot/internal/recap"
)

func TestALinkToADeletedDatabaseStillLeadsToItsHolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need special rights")
	}
	folder := t.TempDir()
	db, link := filepath.Join(folder, "real.db"), filepath.Join(folder, "link.db")
	if err := errors.Join(os.WriteFile(db, nil, 0o600), os.Symlink("real.db", link)); err != nil {
		t.Fatal(err)
	}
	serve(t, link)
	if err := os.Remove(db); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	_, err := Call(t.Context(), link, repeat, order{"a", new(2)}, Output{&out, func(recap.Progress) {}})
	if err != nil || out.String() != "aa" {
		t.Errorf("got %q and %v", out.String(), err)
	}
}
