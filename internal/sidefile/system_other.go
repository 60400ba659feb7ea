//go:build !unix

package sidefile

import (
	"io/fs"
	"os"
)

// chown has nothing to do where a file takes the permissions of its folder.
func chown(func(user, group int) error, fs.FileInfo) error {
	return nil
}

// tryLock has nothing to do where an open file cannot be removed.
func tryLock(*os.File) bool {
	return true
}

func removeUnlessHeld(path string) {
	_ = os.Remove(path)
}
