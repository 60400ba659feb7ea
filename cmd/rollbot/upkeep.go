package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rollbot/internal/config"
	"rollbot/internal/control"
	"rollbot/internal/people"
	"rollbot/internal/recap"
	"rollbot/internal/upkeep"
	"rollbot/storage"
)

type tablesCommand struct {
	List   listTablesCommand  `cmd:"" default:"withargs" help:"List the tables."`
	Move   moveTableCommand   `cmd:"" help:"Give a table to a renamed room, or all of a network's to a renamed server."`
	Delete deleteTableCommand `cmd:"" help:"Delete a table, with its sheets, journal and talk."`
}

type listTablesCommand struct {
	databaseFlags
}

var listTablesTask = task[struct{}]{kind: "tables list", run: listTables}

func listTables(_ context.Context, h holder, _ struct{}, out control.Output) (string, error) {
	return "", upkeep.List(h.db, out)
}

func (l *listTablesCommand) Run(ctx context.Context) error {
	return listTablesTask.print(ctx, l.databaseFlags, struct{}{})
}

// changeFlags are those of each command that changes a database.
type changeFlags struct {
	databaseFlags
	DryRun bool `help:"Say what would happen, and change nothing."`
}

type moveTableCommand struct {
	changeFlags
	From string `arg:"" help:"A table, as '#old' or 'NETWORK/#old'; or a whole network, as NETWORK/."`
	To   string `arg:"" help:"Where it goes, in the same form."`
}

var moveChange = newChange("move", moveTable)

func moveTable(_ context.Context, job upkeep.Job, h holder, m moveTableCommand) (string, error) {
	return job.Move(m.From, m.To, h.referee.RoomKey)
}

func (m *moveTableCommand) Run(ctx context.Context) error {
	return runChange(ctx, moveChange, m.changeFlags, *m)
}

type deleteTableCommand struct {
	changeFlags
	Table string `arg:"" help:"The table, as '#room' or 'NETWORK/#room'."`
}

var deleteChange = newChange("delete", deleteTable)

func deleteTable(ctx context.Context, job upkeep.Job, _ holder, table string) (string, error) {
	return job.Delete(ctx, table)
}

func (d *deleteTableCommand) Run(ctx context.Context) error {
	return runChange(ctx, deleteChange, d.changeFlags, d.Table)
}

type forgetCommand struct {
	changeFlags
	Who      []string `arg:"" help:"Their nick, identity or person:N, as !whoami tells it. Give several if they have been several people."`
	Network  string   `placeholder:"NETWORK" help:"Their network, if the nick is known on several."`
	KeepTalk bool     `help:"Leave the nick in what other people have said, as for one that is a common word."`
}

var forgetChange = newChange("forget", forgetPerson)

func forgetPerson(ctx context.Context, job upkeep.Job, h holder, what upkeep.Forgetting) (string, error) {
	var names []string
	for _, game := range games() {
		names = append(names, game.Name)
	}
	forgotten, err := job.Forget(ctx, what, names)
	if err != nil {
		return "", err
	}
	if holding := copiesThatKnow(h.config, forgotten.People); holding != nil {
		forgotten.Report += "\nThese copies still hold them, until you delete them:\n  " + strings.Join(holding, "\n  ")
	}
	return forgotten.Report + "\nCopies and exports that are kept elsewhere are not changed.", nil
}

func (f *forgetCommand) Run(ctx context.Context) error {
	what := upkeep.Forgetting{Who: f.Who, Network: f.Network, KeepTalk: f.KeepTalk}
	return runChange(ctx, forgetChange, f.changeFlags, what)
}

// copiesThatKnow looks beside the database and in the folder of backups. A copy that cannot be read is listed too.
func copiesThatKnow(c config.Config, wanted []people.Record) (paths []string) {
	prefix, suffix := backupPattern(c.DB)
	beside := filepath.Dir(c.DB)
	for _, folder := range slices.Compact([]string{beside, filepath.Clean(cmp.Or(c.Backup.Folder, beside))}) {
		files, _ := os.ReadDir(folder) // A folder that is not there holds no copy.
		for _, file := range files {
			name := file.Name()
			isBackup := strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix)
			isOldFormat := strings.HasPrefix(name, filepath.Base(c.DB)+".format-")
			if path := filepath.Join(folder, name); (isBackup || isOldFormat) && mayKnow(path, wanted) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func mayKnow(path string, wanted []people.Record) bool {
	db, err := storage.Open(path, storage.ReadOnly)
	if err != nil {
		return true
	}
	defer db.Close()
	knows, err := upkeep.Knows(db, wanted)
	return knows || err != nil
}

type pruneCommand struct {
	changeFlags
	Before  string `required:"" placeholder:"DATE" help:"Prune what is from before this date or time, in UTC, such as 2027-01-04."`
	History bool   `help:"Drop all that is so old: fights, scenes and talk, and not only look-ups and refusals. Sheets stay."`
}

var pruneChange = newChange("prune", prune)

func prune(ctx context.Context, job upkeep.Job, h holder, what upkeep.Pruning) (string, error) {
	before, statErr := os.Stat(h.config.DB)
	report, err := job.Prune(ctx, what, h.referee.IsLookup)
	if errors.Is(err, upkeep.ErrNothingOld) {
		return "There is nothing so old to prune.", nil
	}
	if after, err := os.Stat(h.config.DB); err == nil && statErr == nil && !job.DryRun {
		report += fmt.Sprintf(" The file took %d KiB, and takes %d.", before.Size()>>10, after.Size()>>10)
	}
	return report, err
}

func (p *pruneCommand) Run(ctx context.Context) error {
	before, _, err := recap.ParseTime(p.Before, time.UTC)
	if err != nil {
		return fmt.Errorf("--before: %w", err)
	}
	return runChange(ctx, pruneChange, p.changeFlags, upkeep.Pruning{Before: before, History: p.History})
}

// pruneDaily runs until ctx ends.
func (h holder) pruneDaily(ctx context.Context, log *slog.Logger) {
	for wait := time.Minute; sleep(ctx, wait); wait = 24 * time.Hour {
		what := upkeep.Pruning{Before: time.Now().Add(-h.config.Prune.After), History: h.config.Prune.History}
		report, err := pruneChange.run(ctx, h, changeRequest[upkeep.Pruning]{Args: what, daily: true}, control.Output{})
		if err == nil {
			log.Info("pruned", "result", report)
		} else if ctx.Err() == nil {
			log.Error("could not prune", "error", err)
		}
	}
}
