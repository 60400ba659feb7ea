package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"rollbot/internal/sidefile"
)

// destination is where -o says to write: standard output if path is empty.
type destination struct {
	path string
	// db is the database, whose owner gets the file.
	db string
	// private keeps a file from all but its owner.
	private bool
}

// write makes a file appear whole or not at all. fill returns the name that the
// file is to have if path is a folder.
func (d destination) write(fill func(io.Writer) (string, error)) error {
	if d.path == "" || d.path == "-" {
		_, err := fill(os.Stdout)
		return err
	}
	info, err := os.Stat(d.path)
	isFolder := err == nil && info.IsDir()
	path, folder, mode := d.path, filepath.Dir(d.path), fs.FileMode(0o666)
	switch {
	case isFolder:
		folder = d.path
	case err == nil && !info.Mode().IsRegular():
		// A device or a pipe must be written to, and not replaced.
		out, err := os.OpenFile(d.path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		_, err = fill(out)
		return errors.Join(err, out.Close())
	case err == nil:
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path, folder, mode = target, filepath.Dir(target), info.Mode().Perm()
		}
	}
	if d.private {
		mode &= 0o600
	}

	draft, err := sidefile.Draft(folder, d.db, mode)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", d.path, errors.Unwrap(err))
	}
	defer sidefile.Discard(draft)
	name, err := fill(draft)
	if isFolder {
		path = filepath.Join(folder, filepath.Base(name))
	}
	if err == nil {
		err = sidefile.Keep(draft, path)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == draft.Name() {
		return fmt.Errorf("cannot write %s: %w", d.path, failed.Err)
	}
	if err == nil && isFolder {
		fmt.Println(path)
	}
	return err
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
