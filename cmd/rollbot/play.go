package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"os/user"
	"strings"
	"syscall"
	"time"

	"rollbot/chat/console"
	"rollbot/internal/play"
)

type playCommand struct {
	Script string `arg:"" optional:"" help:"A file of chat lines. Without one, they come from standard input."`
	DB     string `name:"db" placeholder:"FILE" help:"Keep the table in this database, instead of a throw-away one."`
	Config string `placeholder:"FILE" help:"Take prefixes and house rules from this config file."`
	At     string `placeholder:"TIME" help:"Start the clock here (RFC 3339), and move it only with :wait."`
	JSON   bool   `name:"json" help:"Print one JSON object for each chat line and each :wait."`
}

func (p *playCommand) Run(ctx context.Context) (err error) {
	c, err := loadConfig(p.Config)
	if err != nil {
		return err
	}
	options := play.Options{Referee: refereeOptions(c), DB: p.DB, User: localUser()}
	if p.At != "" {
		if options.At, err = time.Parse(time.RFC3339, strings.ToUpper(p.At)); err != nil {
			return fmt.Errorf("--at %q is not a time such as 2027-01-04T12:00:00Z", p.At)
		}
	}
	script := os.Stdin
	if p.Script != "" && p.Script != "-" {
		if script, err = os.Open(p.Script); err != nil {
			return err
		}
		defer script.Close()
	}

	table, greeting, err := play.Open(options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, table.Close()) }()

	switch {
	case p.JSON:
		err = table.RunJSON(script, os.Stdout)
	case console.IsTerminal(script) && console.IsTerminal(os.Stdout):
		return prompt(ctx, table, greeting)
	default:
		err = table.Run(script, os.Stdout)
	}
	if err != nil && script != os.Stdin {
		err = fmt.Errorf("%s: %w", p.Script, err)
	}
	return err
}

func prompt(ctx context.Context, table *play.Table, greeting play.Result) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	terminal, err := console.Open(os.Stdin, os.Stdout)
	if err != nil {
		return err
	}
	return errors.Join(table.Prompt(ctx, terminal, greeting), terminal.Close())
}

func localUser() string {
	if current, err := user.Current(); err == nil && current.Username != "" {
		// On Windows the name comes behind its domain.
		return current.Username[strings.LastIndex(current.Username, `\`)+1:]
	}
	return "you"
}
