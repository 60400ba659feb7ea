// Package sidefile makes the files and folders that go with a database. They belong to
// its owner even if root makes them, and a partial one does not outlast its maker for long.
package sidefile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
)

// RenamesOpenFiles is whether a file can be renamed, and so keep its lock, while it is open.
const RenamesOpenFiles = runtime.GOOS != "windows"

// draftName also matches the numbered drafts of earlier releases.
var draftName = regexp.MustCompile(`^\.rollbot-(\d+|[A-Z2-7]{26})$`)

// Draft makes a hidden file in folder for the owner of the database at db, after a
// Sweep there. It is locked against other sweeps until it is closed.
func Draft(folder, db string, mode fs.FileMode) (*os.File, error) {
	Sweep(folder)
	for {
		file, err := os.OpenFile(filepath.Join(folder, ".rollbot-"+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return nil, err
		}
		locked := tryLock(file)
		if _, err := os.Lstat(file.Name()); locked && !errors.Is(err, fs.ErrNotExist) {
			_ = chown(file.Chown, ownerOf(db)) // Not every file system has owners.
			return file, nil
		}
		_ = file.Close() // A sweep got to it before the lock did.
	}
}

// Keep syncs and closes a draft, and moves it to path. If it fails, the caller must Discard the draft.
func Keep(draft *os.File, path string) error {
	if err := draft.Sync(); err != nil {
		return err
	}
	if RenamesOpenFiles {
		defer draft.Close()
	} else if err := draft.Close(); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	SyncFolderOf(path)
	return nil
}

// Discard removes a draft, which may have been closed.
func Discard(draft *os.File) {
	_ = draft.Close()
	_ = os.Remove(draft.Name()) // What this leaves, a Sweep takes.
}

// Sweep removes the drafts that killed processes have left in some folders, as far as it may.
func Sweep(folders ...string) {
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if entry.Type().IsRegular() && draftName.MatchString(entry.Name()) {
				removeUnlessHeld(filepath.Join(folder, entry.Name()))
			}
		}
	}
}

// SyncFolderOf makes a new name last, where the system allows that.
func SyncFolderOf(path string) {
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync() // Windows cannot sync a folder.
		_ = folder.Close()
	}
}
