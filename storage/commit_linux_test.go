package storage

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"
)

const failingDiskVariable = "ROLLBOT_TEST_FAILING_DISK"

// onFailingDisk runs the calling test again under strace, which fails some of
// its syncs with EIO. In that process it returns a database, and in this one nil.
//
// bbolt calls fdatasync twice in a commit: for the pages, and for the header.
// Our own try at the header calls fsync.
func onFailingDisk(t *testing.T, faults ...string) *DB {
	t.Helper()
	path := os.Getenv(failingDiskVariable)
	if path != "" {
		runtime.LockOSThread() // strace counts each thread's calls apart.
		db, err := Open(path, Durable)
		must(t, err)
		db.bolt.NoGrowSync = true
		t.Cleanup(func() {
			_, err := db.Check()
			must(t, errors.Join(err, db.bolt.View(func(tx *bolt.Tx) error { return <-tx.Check() }), db.Close()))
		})
		return db
	}

	if _, err := exec.LookPath("strace"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("strace is not installed")
	}
	path, _, _ = filledFile(t)
	args := []string{"-f", "-o", filepath.Join(t.TempDir(), "trace"), "-e", "trace=fsync,fdatasync"}
	for _, fault := range faults {
		args = append(args, "-e", "inject="+fault+":error=EIO")
	}
	command := exec.CommandContext(t.Context(), "strace", append(args, os.Args[0], "-test.v", "-test.timeout=1m", "-test.run=^"+t.Name()+"$")...)
	command.Env = append(os.Environ(), failingDiskVariable+"="+path)
	out, err := command.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()) {
		t.Errorf("%v:\n%s", err, out)
	}
	return nil
}

func TestASyncThatFailsBeforeTheHeaderSavesNothing(t *testing.T) {
	db := onFailingDisk(t, "fdatasync:when=1")
	if db == nil {
		return
	}
	err := setHealth(db, "7")
	if err == nil || errors.Is(err, ErrUnconfirmed) || health(t, db) != "" {
		t.Errorf("got %v, and the file holds %q", err, health(t, db))
	}
	must(t, setHealth(db, "6"))
}

func TestAHeaderThatIsSyncedAtTheSecondTryIsSaved(t *testing.T) {
	db := onFailingDisk(t, "fdatasync:when=2")
	if db == nil {
		return
	}
	err := setHealth(db, "7")
	if err != nil || health(t, db) != "7" {
		t.Errorf("got %v, and the file holds %q", err, health(t, db))
	}
	fill(t, db, 20)
}

func TestNothingIsWrittenOverAnUnconfirmedCommit(t *testing.T) {
	db := onFailingDisk(t, "fdatasync:when=2", "fsync:when=1..3")
	if db == nil {
		return
	}
	err := setHealth(db, "7")
	if !errors.Is(err, ErrUnconfirmed) || health(t, db) != "7" {
		t.Errorf("got %v, and the file holds %q", err, health(t, db))
	}

	before, err := os.ReadFile(db.path)
	must(t, err)
	must(t, db.Update(func(*Tx) error { return nil }))
	refused := setHealth(db, "6")
	after, err := os.ReadFile(db.path)
	must(t, err)
	if refused == nil || errors.Is(refused, ErrUnconfirmed) || !bytes.Equal(before, after) {
		t.Errorf("while the disk still fails: got %v, and the file holds %q", refused, health(t, db))
	}

	must(t, setHealth(db, "5"))
	fill(t, db, 20)
}

func TestAReaderKeepsItsPagesThroughAFailedSync(t *testing.T) {
	db := onFailingDisk(t, "fdatasync:when=2")
	if db == nil {
		return
	}
	sheets := func(tx *Tx) string { return contents(tx.Draft().Records(1, "game"), "sheet/") }
	begun, rewritten, read := make(chan struct{}), make(chan struct{}), make(chan error)
	go func() {
		read <- db.View(func(tx *Tx) error {
			before := sheets(tx)
			close(begun)
			select {
			case <-rewritten:
			case <-time.After(time.Second): // The writer is rightly waiting.
			}
			if sheets(tx) != before {
				return errors.New("the snapshot changed under its reader")
			}
			return nil
		})
	}()
	<-begun
	for round := range 4 {
		edit(t, db, func(d *Draft) {
			for i := range 40 {
				d.Records(1, "game").Put(fmt.Sprint("sheet/", i), bytes.Repeat([]byte{byte(round)}, 50))
			}
		})
	}
	close(rewritten)
	must(t, <-read)
}
