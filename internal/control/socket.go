package control

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	socketName = "socket"
	// maxSocketPath is the least that any system allows.
	maxSocketPath = 103
	// maxLinks ends a loop of symbolic links.
	maxLinks = 40
)

// folderOf returns the folder of a database's socket. Only its owner may enter
// it, so the socket is never open to others, even as it is made.
func folderOf(db string) string {
	// Links are followed one by one, since the database at their end may have been
	// deleted under a daemon that can still be asked for a backup.
	for range maxLinks {
		folder, name := filepath.Split(db)
		if resolved, err := filepath.EvalSymlinks(folder); err == nil {
			db = filepath.Join(resolved, name)
		}
		target, err := os.Readlink(db)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Dir(db) + string(filepath.Separator) + target
		}
		db = target
	}
	return db + ".control"
}

// clearFolder removes what a server has made, and nothing else.
func clearFolder(folder string) error {
	if info, err := os.Lstat(folder); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil && !info.IsDir() {
		return errors.New(folder + " is in the way")
	}
	if err := os.Remove(filepath.Join(folder, socketName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Remove(folder)
}

// atSocket calls use with a path to the socket in folder, by way of a link if
// its own is too long for a socket's.
func atSocket(folder string, use func(path string) error) error {
	if path := filepath.Join(folder, socketName); len(path) <= maxSocketPath {
		return use(path)
	}
	target, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	short, err := os.MkdirTemp("", "rollbot-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(short)
	link := filepath.Join(short, "db")
	if err := os.Symlink(target, link); err != nil {
		return err
	}
	return use(filepath.Join(link, socketName))
}
