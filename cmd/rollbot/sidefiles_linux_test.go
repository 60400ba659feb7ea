package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"rollbot/storage"
)

func copyOfFormat1(t *testing.T, to string) {
	t.Helper()
	data, err := os.ReadFile(keptFormats[0])
	must(t, err)
	must(t, os.WriteFile(to, data, 0o600))
}

func TestWhatRootMakesBelongsToTheDatabasesOwner(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("only root can give files away")
	}
	const owner = 4242
	folder := t.TempDir()
	in := func(name string) string { return filepath.Join(folder, name) }
	must(t, os.WriteFile(in("bot.toml"), []byte("[backup]\nfolder = 'kept/daily'"), 0o600))
	must(t, os.WriteFile(in("orc.csv"), []byte("kind,name\nnpc,Orc\n"), 0o600))
	copyOfFormat1(t, in("old.db"))
	for _, name := range []string{".", "bot.toml", "orc.csv", "old.db"} {
		must(t, os.Chown(in(name), owner, owner))
	}

	mustSay(t, []string{"sheets", "import", "--config", in("bot.toml"), "--room", "#table", in("orc.csv")})
	playInto(t, in("rollbot.db"), evening, "<Ann> !roll")
	mustSay(t, []string{"forget", "--config", in("bot.toml"), "Ann"}, "kept/daily")
	mustSay(t, []string{"backup", "--config", in("bot.toml"), "-o", in("copy.db")})
	mustSay(t, []string{"export", "--config", in("bot.toml"), "-o", in("all.txt")})
	_, log := daemon(t, "--db", in("old.db"), "--web", "0")
	log.Expect("starting")

	var seen []string
	must(t, filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		if stat := info.Sys().(*syscall.Stat_t); stat.Uid != owner || stat.Gid != owner {
			t.Errorf("%s belongs to %d:%d", path, stat.Uid, stat.Gid)
		}
		seen = append(seen, info.Name())
		return nil
	}))
	if !slices.Contains(seen, "socket") || !slices.Contains(seen, "old.db.format-1") {
		t.Errorf("only %q were made", seen)
	}
}

func TestAStartRemovesPartialCopiesThatNobodyIsWriting(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	in := func(name string) string { return filepath.Join(folder, name) }
	must(t, os.WriteFile(in("bot.toml"), []byte("[backup]\nfolder = 'kept'"), 0o600))
	must(t, os.Mkdir(in("kept"), 0o700))
	left := []string{".rollbot-123456", ".rollbot-ABCDEFGHIJKLMNOPQRSTUVWXYZ", "kept/.rollbot-7", "rollbot.db.rewrite"}
	others := []string{".rollbot-99", ".rollbot-notes"}
	for _, name := range slices.Concat(left, others, []string{"rollbot.db"}) {
		copyOfFormat1(t, in(name))
	}
	written, err := os.Open(in(others[0]))
	must(t, err)
	defer written.Close()
	must(t, unix.Flock(int(written.Fd()), unix.LOCK_EX))

	_, log := daemon(t, "--config", in("bot.toml"), "--web", "0")
	log.Expect("backed up")
	for _, name := range slices.Concat(left, others) {
		if _, err := os.Stat(in(name)); (err == nil) != slices.Contains(others, name) {
			t.Errorf("looking for %s gives %v", name, err)
		}
	}
}

func TestTheDaemonNeverLetsGoOfItsDatabase(t *testing.T) {
	t.Parallel()
	r := startRunning(t, "")
	must(t, r.server.Admit(1))
	r.ask("!new npc Orc hp=9")

	var done atomic.Bool
	var rivals sync.WaitGroup
	defer rivals.Wait()
	defer done.Store(true)
	// One waits for the lock as rollbot does, and so often for that of a file which is then replaced.
	rivals.Go(func() {
		for !done.Load() {
			if db, err := storage.Open(r.db, storage.ReadOnly); !errors.Is(err, storage.ErrInUse) {
				t.Errorf("opening the daemon's file gave %v", err)
				if err == nil {
					_ = db.Close()
				}
				return
			}
		}
	})
	// The other does not wait, and so finds the shortest gap.
	rivals.Go(func() {
		for !done.Load() {
			if isFree(r.db) {
				t.Error("the daemon's file was not locked")
				return
			}
		}
	})
	for _, nick := range []string{"Ann", "Bob", "Dee", "Eve", "Fay", "Gus"} {
		_, err := r.server.Ask("#a", nick, "!roll")
		must(t, err)
		needText(t, r.run("forget", "--db", r.db, nick), "<nil>")
	}
	needText(t, r.ask("!set Orc hp=4"), "9 → 4")
	needText(t, r.run("check", "--db", r.db), "is sound")
}

// isFree reports whether the file that is at path could be locked.
func isFree(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	if unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB) != nil {
		return false
	}
	locked, _ := file.Stat()
	named, _ := os.Stat(path)
	return os.SameFile(locked, named)
}
