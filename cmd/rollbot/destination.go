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
	switch exists := err == nil; {
	case exists && info.IsDir():
		var path string
		err := d.replace(d.path, 0o666, func(out io.Writer) (string, error) {
			name, err := fill(out)
			path = filepath.Join(d.path, filepath.Base(name))
			return path, err
		})
		if err == nil {
			fmt.Println(path)
		}
		return err
	case exists && !info.Mode().IsRegular():
		// A device or a pipe must be written to, and not replaced.
		out, err := os.OpenFile(d.path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		_, err = fill(out)
		return errors.Join(err, out.Close())
	}

	path, mode := d.path, fs.FileMode(0o666)
	if target, err := filepath.EvalSymlinks(path); err == nil && info != nil {
		path, mode = target, info.Mode().Perm()
	}
	return d.replace(filepath.Dir(path), mode, func(out io.Writer) (string, error) {
		_, err := fill(out)
		return path, err
	})
}

// replace fills a draft in folder, and moves it to the path that fill returns.
func (d destination) replace(folder string, mode fs.FileMode, fill func(io.Writer) (string, error)) error {
	if d.private {
		mode &= 0o600
	}
	draft, err := sidefile.Draft(folder, d.db, mode)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", d.path, errors.Unwrap(err))
	}
	defer sidefile.Discard(draft)
	path, err := fill(draft)
	if err == nil {
		err = sidefile.Keep(draft, path)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == draft.Name() {
		err = fmt.Errorf("cannot write %s: %w", d.path, failed.Err)
	}
	return err
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
