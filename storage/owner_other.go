//go:build !unix

package storage

import (
	"io/fs"
	"os"
)

// keepOwner has nothing to do where a file takes the permissions of its folder.
func keepOwner(*os.File, fs.FileInfo) error {
	return nil
}
