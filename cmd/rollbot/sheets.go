package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rollbot/internal/commands"
	"rollbot/internal/control"
	"rollbot/internal/play"
	"rollbot/internal/referee"
	"rollbot/internal/sheetfile"
	"rollbot/parser"
)

type sheetsCommand struct {
	Export sheetsExportCommand `cmd:"" help:"Write a table's sheets as a pack, or for a spreadsheet."`
	Import sheetsImportCommand `cmd:"" help:"Make the sheets of a pack or a CSV file, and update those that are there."`
}

type placeFlags struct {
	Room string `required:"" placeholder:"ROOM" help:"The room, such as '#arena' or 'libera/#arena'."`
	Game string `placeholder:"GAME" help:"The game (default: the file's, or else the table's current one)."`
}

type sheetsExportCommand struct {
	databaseFlags
	placeFlags
	Format string `placeholder:"FORMAT" help:"toml or csv (default: by the extension of -o, or toml)."`
	Output string `short:"o" placeholder:"FILE" help:"Write to this file, instead of standard output."`
}

type sheetsExport struct {
	referee.Place
	CSV bool
}

var sheetsExportTask = task[sheetsExport]{kind: "sheets export", run: writeSheets}

func writeSheets(_ context.Context, h holder, request sheetsExport, out control.Output) (string, error) {
	pack, err := h.referee.Sheets(request.Place)
	switch {
	case err != nil:
		return "", err
	case request.CSV:
		return "sheets.csv", sheetfile.WriteCSV(out, pack)
	}
	return "sheets.toml", sheetfile.WriteTOML(out, pack)
}

func (e *sheetsExportCommand) Run(ctx context.Context) error {
	c, err := e.loadToWrite(e.Output)
	if err != nil {
		return err
	}
	request := sheetsExport{Place: referee.Place{Room: e.Room, Game: e.Game}}
	request.CSV = strings.EqualFold(filepath.Ext(e.Output), ".csv")
	if e.Format != "" {
		format, err := parser.Choice(e.Format, "toml", "csv")
		if err != nil {
			return fmt.Errorf("--format: %w", err)
		}
		request.CSV = format == "csv"
	}
	return interruptible(ctx, "export", func(ctx context.Context) error {
		return destination{path: e.Output, db: c.DB, private: true}.write(func(out io.Writer) (string, error) {
			return sheetsExportTask.do(ctx, c, request, control.Output{Writer: out})
		})
	})
}

type sheetsImportCommand struct {
	databaseFlags
	placeFlags
	File       string                  `arg:"" help:"A pack in TOML, or a CSV file."`
	Kind       string                  `placeholder:"KIND" help:"The kind of each CSV row that gives none."`
	Unknown    commands.UnknownColumns `enum:",skip,keep" default:"" placeholder:"skip|keep" help:"Skip the columns that are no field, or keep them as the table's own fields."`
	Column     []string                `sep:"none" placeholder:"TITLE=FIELD" help:"Read a column as another field, or with TITLE=none leave it out. May be repeated."`
	SkipFaulty bool                    `help:"Leave out the rows that have a fault, and name them."`
	CutText    bool                    `help:"Shorten text that is too long for its field."`
	DryRun     bool                    `help:"Say what would happen, and change nothing."`
}

// sheetsImport carries the file itself, so that a fault can name its place in it.
type sheetsImport struct {
	referee.Place
	sheetfile.Layout
	commands.ImportChoices
	File    string
	Content []byte
	DryRun  bool
}

// maxImportBytes is past the most that a file may hold, so that its reader is the one to refuse it.
const maxImportBytes = 16 << 20

var sheetsImportTask = task[sheetsImport]{
	kind: "sheets import", run: importSheets,
	// A dry run writes too, and then drops its transaction.
	writes: func(request sheetsImport, exists bool) bool { return exists || !request.DryRun },
}

func (i sheetsImport) read() (referee.Delivery, error) {
	pack, err := i.Read(i.File, bytes.NewReader(i.Content))
	file := commands.Import{File: i.File, Pack: pack, ImportChoices: i.ImportChoices}
	return referee.Delivery{Place: i.Place, Import: file, DryRun: i.DryRun, Network: play.Network}, err
}

// wordImport puts last what matters most, since a long report scrolls.
func wordImport(report commands.ImportReport, err error) (string, error) {
	if err == nil {
		return strings.Join(slices.Concat(report.Changes, report.Notes, []string{report.Summary}), "\n"), nil
	}
	if report.Faults == nil {
		return "", err
	}
	lines := slices.Concat(report.Faults, report.Notes)
	if report.HasUnknown {
		lines = append(lines, "--unknown skip leaves those columns out. --unknown keep makes them the table's own fields.")
	}
	if report.HasLongText {
		lines = append(lines, "Some text is too long to keep whole. --cut-text shortens it.")
	}
	if report.HasFaulty {
		lines = append(lines, "--skip-faulty leaves out the rows that have a fault. --kind npc gives a kind to those with none.")
	}
	lines = append(lines, "--column 'TITLE=FIELD' reads a column as another field, and --column 'TITLE=none' leaves it out.")
	return "", fmt.Errorf("%s\n%w", strings.Join(lines, "\n"), err)
}

func importSheets(ctx context.Context, h holder, request sheetsImport, _ control.Output) (string, error) {
	delivery, err := request.read()
	switch {
	case err != nil:
		return "", err
	case h.opened == byPlay:
		return "", errors.New("rollbot play has the database open; leave it first, or type !load there")
	case h.opened == byDaemon:
		return wordImport(h.referee.ImportBeside(ctx, delivery))
	}
	h.referee.Declare(play.Network, play.Capabilities(false)[play.Network])
	report, _, err := h.referee.Import(time.Now(), delivery)
	return wordImport(report, err)
}

func (i *sheetsImportCommand) Run(ctx context.Context) error {
	file, err := os.Open(i.File)
	if err != nil {
		return err
	}
	defer file.Close()
	request := sheetsImport{
		Place: referee.Place{Room: i.Room, Game: i.Game}, File: filepath.Base(i.File), DryRun: i.DryRun,
		Layout:        sheetfile.Layout{Kind: i.Kind, Columns: i.Column},
		ImportChoices: commands.ImportChoices{Unknown: i.Unknown, SkipFaulty: i.SkipFaulty, CutText: i.CutText},
	}
	if request.Content, err = io.ReadAll(io.LimitReader(file, maxImportBytes)); err != nil {
		return err
	}
	// A file that cannot be read must not leave a new database behind.
	if _, err := request.read(); err != nil {
		return err
	}
	return sheetsImportTask.print(ctx, i.databaseFlags, request)
}
