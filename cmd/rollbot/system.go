package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"rollbot/internal/contract"
	"rollbot/internal/control"
	"rollbot/internal/play"
	"rollbot/rounds"
)

type systemCommand struct {
	Check systemCheckCommand `cmd:"" help:"Name each fault of a file, or else play a thousand duels by it."`
	Load  systemLoadCommand  `cmd:"" help:"Make a file the game of a table, which keeps a copy."`
	Show  systemShowCommand  `cmd:"" help:"Print the file of a built-in system, to start your own from."`
}

type systemFile struct {
	File string `arg:"" help:"A system in TOML, or the name of a built-in one."`
}

func (f systemFile) read() (*rounds.Game, error) {
	text, err := play.ReadSystemFile(f.File)
	if builtIn, noSuchOne := fs.ReadFile(systems().BuiltIn, f.File+".toml"); errors.Is(err, fs.ErrNotExist) && noSuchOne == nil {
		text, err = string(builtIn), nil
	}
	if err != nil {
		return nil, err
	}
	return systems().Read(f.File, text)
}

type systemCheckCommand struct{ systemFile }

func (c *systemCheckCommand) Run(ctx context.Context) error {
	game, err := c.read()
	if err != nil {
		return err
	}
	ctx, stop := context.WithTimeout(ctx, 20*time.Second)
	defer stop()
	_, err = fmt.Println(strings.Join(contract.TraitsOf(game).System.Check(ctx), "\n"))
	return err
}

type systemShowCommand struct {
	Name string `arg:"" help:"tracker, rolloff, chart, armor, bands, fencing or joust."`
}

func (c *systemShowCommand) Run() error {
	text, err := fs.ReadFile(systems().BuiltIn, strings.ToLower(c.Name)+".toml")
	if err != nil {
		return fmt.Errorf("no built-in system is called %q; rollbot system show --help lists them", c.Name)
	}
	_, err = fmt.Print(string(text))
	return err
}

type systemLoadCommand struct {
	databaseFlags
	systemFile
	Room string `required:"" placeholder:"ROOM" help:"The room, such as '#arena' or 'libera/#arena'."`
}

type systemLoad struct {
	Room, File, Text string
}

var systemLoadTask = task[systemLoad]{kind: "system load", run: loadSystem, writes: func(systemLoad, bool) bool { return true }}

func loadSystem(ctx context.Context, h holder, request systemLoad, _ control.Output) (string, error) {
	game, err := h.referee.ReadSystem(request.File, request.Text)
	switch {
	case err != nil:
		return "", err
	case h.opened == byPlay:
		return "", errors.New("rollbot play has the database open; leave it first, or type :system FILE there")
	case h.opened == byDaemon:
		return h.referee.LoadSystemBeside(ctx, request.Room, play.Network, game)
	}
	h.referee.Declare(play.Network, play.Capabilities(false)[play.Network])
	report, _, err := h.referee.LoadSystem(time.Now(), request.Room, play.Network, game)
	return report, err
}

func (c *systemLoadCommand) Run(ctx context.Context) error {
	// A file that has a fault must not leave a new database behind.
	game, err := c.read()
	if err != nil {
		return err
	}
	return systemLoadTask.print(ctx, c.databaseFlags, systemLoad{c.Room, c.File, contract.TraitsOf(game).System.Source})
}
