package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"rollbot/internal/recap"
	"rollbot/parser"
	"rollbot/storage"
)

type exportCommand struct {
	DB      string `name:"db" placeholder:"FILE" help:"The database (default: rollbot.db). Its daemon must be stopped."`
	Config  string `placeholder:"FILE" help:"Take the database's path from this config file."`
	List    bool   `help:"List the rooms and fights that there are."`
	Room    string `placeholder:"ROOM" help:"The room, if there are several."`
	Fight   *int   `placeholder:"N" help:"Only this fight."`
	Format  string `enum:"text" default:"text" help:"The format: ${enum}."`
	TZ      string `name:"tz" default:"UTC" placeholder:"ZONE" help:"The time zone, such as Europe/Oslo (default: UTC)."`
	Secrets bool   `help:"Include what only the CMs were told."`
	Output  string `short:"o" placeholder:"FILE" help:"Write to this file, instead of standard output."`
}

func (e *exportCommand) Run() error {
	c, err := loadConfig(e.Config)
	if err != nil {
		return err
	}
	zone, err := parser.Zone(e.TZ)
	if err != nil {
		return fmt.Errorf("--tz: %w", err)
	}
	path := cmp.Or(e.DB, c.DB)
	if sameFile(path, e.Output) {
		return fmt.Errorf("%s is the database itself; choose another file for -o", e.Output)
	}
	db, err := storage.Open(path, storage.ReadOnly)
	if err != nil {
		return err
	}
	defer db.Close()

	rooms, err := recap.Rooms(db)
	if err != nil {
		return err
	}
	if e.List {
		return writeOutput(e.Output, func(out io.Writer) error { return recap.List(out, rooms) })
	}
	room, err := recap.FindRoom(rooms, e.Room)
	if err != nil {
		return err
	}
	selection := room.All()
	if e.Fight != nil {
		if selection, err = room.Fight(*e.Fight); err != nil {
			return err
		}
	}
	return writeOutput(e.Output, func(out io.Writer) error {
		return recap.Text(out, db, selection, recap.Options{Zone: zone, Secrets: e.Secrets})
	})
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// writeOutput writes to standard output if path is empty. A file appears whole
// or not at all.
func writeOutput(path string, write func(io.Writer) error) error {
	if path == "" || path == "-" {
		return write(os.Stdout)
	}
	// A device or a pipe must be written to, and not replaced.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		out, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(out), out.Close())
	}

	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	if err = errors.Join(write(draft), draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return nil
}
