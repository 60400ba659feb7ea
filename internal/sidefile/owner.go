package sidefile

import (
	"io/fs"
	"os"
	"path/filepath"
)

// ownerOf describes the database at db, or its folder if it is not there. It is nil if neither is.
func ownerOf(db string) fs.FileInfo {
	info, err := os.Stat(db)
	if err != nil {
		info, _ = os.Stat(filepath.Dir(db))
	}
	return info
}

// Give hands what has just been made at path to the owner of the database at db.
func Give(path, db string) {
	_ = chown(func(user, group int) error { return os.Lchown(path, user, group) }, ownerOf(db)) // As in Draft.
}

// MakeFolder makes a private folder, and those above it, for the owner of the
// database at db. A folder that exists keeps its owner.
func MakeFolder(path, db string) error {
	var missing []string
	for folder := filepath.Clean(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(folder); err == nil {
			break
		}
		missing = append(missing, folder)
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	for _, folder := range missing {
		Give(folder, db)
	}
	return nil
}

// MakeLike gives a file the owner and the mode of the one that it is to replace.
func MakeLike(file *os.File, like fs.FileInfo) error {
	if err := chown(file.Chown, like); err != nil {
		return err
	}
	return file.Chmod(like.Mode().Perm())
}
