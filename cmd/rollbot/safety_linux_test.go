package main

import (
	"bytes"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"rollbot/internal/testkit/loadtest"
	"rollbot/storage"
)

func TestADeletedDatabaseIsNoticedAndRescued(t *testing.T) {
	t.Parallel()
	r := startRunning(t, "")
	must(t, r.server.Admit(1))
	r.ask("!new npc Orc hp=9")
	must(t, os.Remove(r.db))

	needText(t, r.get("/healthz"), "503 ", "was deleted", "rollbot backup")
	needText(t, r.ask("!set Orc hp=4"), "not saved")
	r.log.Expect("ERROR.*was deleted")
	needText(t, r.run("check", "--db", r.db), "was deleted", "exit status 1")

	needText(t, r.run("backup", "--db", r.db, "-o", r.db), "<nil>")
	needText(t, r.get("/healthz"), "503 ", "was replaced")
	// Under another name, the copy is read itself, and not through the daemon.
	must(t, os.Rename(r.db, r.db+".rescued"))
	needText(t, r.run("check", "--db", r.db+".rescued"), "is sound", "1 in the journal")
}

func TestDamageInALargeFileReachesTheLogAndHealthz(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "large.db")
	db, err := storage.Open(path, storage.Scratch)
	must(t, err)
	padding := make([]byte, 2<<20)
	_, _ = rand.Read(padding) // It never fails.
	must(t, db.Update(func(tx *storage.Tx) error {
		draft := tx.Draft()
		draft.Notes(storage.Everywhere, "test").Put("needle", padding)
		return draft.Merge()
	}))
	must(t, db.Close())
	content, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, bytes.ReplaceAll(content, []byte("needle"), []byte("noodle")), 0o600))

	r := startRunning(t, "", "--db", path)
	r.log.Expect("ERROR.*fails its check.*checksum")
	must(t, r.server.Admit(1))
	needText(t, r.ask("!roll"), "rolls")
	needText(t, r.get("/healthz"), "503 ", "damaged", "checksum")
}

func TestSIGTERMEndsADaemonThatIsStuck(t *testing.T) {
	t.Parallel()
	server, err := loadtest.Listen(t.Context())
	must(t, err)
	defer server.Close()
	unread, log, err := os.Pipe()
	must(t, err)
	defer unread.Close()
	defer log.Close()
	bot := exec.CommandContext(t.Context(), "rollbot", "serve", "--db", filepath.Join(t.TempDir(), "a.db"), "--irc", "irc://"+server.Address(), "--join", "#a")
	bot.Stderr = log
	must(t, bot.Start())
	must(t, server.Admit(1))

	// With its pipe full, the daemon's next line of log blocks for ever.
	size, err := unix.FcntlInt(log.Fd(), unix.F_GETPIPE_SZ, 0)
	must(t, err)
	go log.Write(make([]byte, size)) //nolint:errcheck // It fails when the test closes the pipe.

	must(t, bot.Process.Signal(syscall.SIGTERM))
	tooLate := time.AfterFunc(15*time.Second, func() { _ = bot.Process.Kill() })
	defer tooLate.Stop()
	err = bot.Wait()
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok || exit.ExitCode() != 1 {
		t.Errorf("it ended with %v, want exit status 1", err)
	}
}
