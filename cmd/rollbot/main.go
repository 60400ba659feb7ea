// Rollbot referees role-play combat in chat rooms.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"rollbot/internal/commands"
	"rollbot/internal/config"
	"rollbot/internal/referee"
)

//go:generate go test . -run TestReference -update

type subcommands struct {
	Play   playCommand   `cmd:"" help:"Play at a local table, from a prompt, a script or a pipe."`
	Serve  serveCommand  `cmd:"" help:"Referee in chat rooms until stopped."`
	Status statusCommand `cmd:"" help:"Say how the running daemon, its networks and its rooms are doing."`
	Reload reloadCommand `cmd:"" help:"Have the running daemon read its config again."`
	Export exportCommand `cmd:"" help:"Write what was played as a recap, a log or data."`
	Sheets sheetsCommand `cmd:"" help:"Export a table's sheets, or import them."`
	System systemCommand `cmd:"" help:"Check the file of a table's own system, or load it."`
	Verify verifyCommand `cmd:"" help:"Recompute the dice of a JSON export."`
	Backup backupCommand `cmd:"" help:"Write a compacted copy of a database."`
	Check  checkCommand  `cmd:"" help:"Check a database's pages, records and games."`
	Tables tablesCommand `cmd:"" help:"List, move or delete a database's tables."`
	Forget forgetCommand `cmd:"" help:"Remove a person from a database."`
	Prune  pruneCommand  `cmd:"" help:"Drop what is old from a database, and give the space back."`

	Version kong.VersionFlag `help:"Tell which build this is."`
}

func main() {
	args := os.Args[1:]
	if len(args) == 0 {
		args = []string{"--help"}
	}
	cli := kong.Must(&subcommands{},
		kong.Name("rollbot"), kong.Description("A referee for role-play combat in chat rooms."),
		kong.Vars{"version": describeBuild()}, kong.ShortUsageOnError(),
		kong.BindTo(context.Background(), (*context.Context)(nil)),
	)
	command, err := cli.Parse(args)
	cli.FatalIfErrorf(err)
	if err := command.Run(); err != nil {
		for line := range strings.Lines(err.Error() + "\n") {
			fmt.Fprint(os.Stderr, "rollbot: ", line)
		}
		os.Exit(1)
	}
}

// loadConfig returns the defaults if path is empty.
func loadConfig(path string) (config.Config, error) {
	if path == "" {
		return config.Default(), nil
	}
	return config.Load(path, commands.Rules(games()))
}

func refereeOptions(c config.Config) referee.Options {
	log := slog.New(newLog(c.Log))
	return referee.Options{Games: games(), Systems: systems(), Prefixes: c.Prefixes, Rules: c.Rules, Packs: c.Packs, Log: log}
}
