package main

import (
	"fmt"
	"io"
	"os"

	"rollbot/internal/recap"
)

type verifyCommand struct {
	Export string `arg:"" help:"A file from export --format json, or - for standard input."`
}

func (v *verifyCommand) Run() (err error) {
	export, name := os.Stdin, "standard input"
	if v.Export != "-" {
		if export, err = os.Open(v.Export); err != nil {
			return err
		}
		defer export.Close()
		name = v.Export
	}
	// It is read twice, which a pipe cannot be.
	if info, err := export.Stat(); err != nil || !info.Mode().IsRegular() {
		spool, err := os.CreateTemp("", "rollbot-")
		if err != nil {
			return err
		}
		defer os.Remove(spool.Name())
		defer spool.Close()
		if _, err := io.Copy(spool, export); err != nil {
			return err
		}
		export = spool
	}
	report, err := recap.Verify(export)
	if err != nil {
		return fmt.Errorf("%s fails: %w", name, err)
	}
	_, err = fmt.Print(report)
	return err
}
