package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"rollbot/chat/console"
	"rollbot/internal/config"
	"rollbot/internal/play"
)

type playCommand struct {
	Script string          `arg:"" optional:"" help:"A file of chat lines. Without one, they come from standard input."`
	DB     string          `name:"db" placeholder:"FILE" help:"Keep the table in this database, instead of a throw-away one."`
	Config string          `placeholder:"FILE" help:"Take prefixes and house rules from this config file."`
	At     string          `placeholder:"TIME" help:"Start the clock here (RFC 3339), and move it only with :wait."`
	JSON   bool            `name:"json" help:"Print one JSON object for each chat line and each :wait."`
	Web    optionalAddress `help:"Serve the table's live board and your seat at it, until you leave or press Ctrl-C. A port or host:port may follow."`
}

// optionalAddress is a flag that may be followed by where to listen.
type optionalAddress struct {
	on     bool
	listen string
}

func (*optionalAddress) IsBool() bool { return true }

// Decode leaves the next word alone if it is no address, or is a script's name.
func (a *optionalAddress) Decode(ctx *kong.DecodeContext) (err error) {
	next := ctx.Scan.Peek()
	text := next.String()
	listen, noAddress := config.ParseListen(text)
	_, noFile := os.Stat(text)
	on, noFlag := strconv.ParseBool(text)
	switch attached := next.Type == kong.FlagValueToken; {
	case attached && noFlag == nil:
		a.on = on
	case attached || noAddress == nil && noFile != nil:
		a.on, a.listen, err = true, listen, noAddress
	default:
		a.on = true
		return nil
	}
	ctx.Scan.Pop()
	return err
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
		options.Folder = filepath.Dir(p.Script)
	}

	interactive := !p.JSON && console.IsTerminal(script) && console.IsTerminal(os.Stdout)
	options.Questions = interactive
	var pages *site
	if p.Web.on {
		if c.Web.Listen == "" || p.Web.listen != "" {
			c.Web.Listen, c.Web.URL = cmp.Or(p.Web.listen, "127.0.0.1:0"), ""
		}
		if pages, err = openSite(ctx, c.Web, &options.Referee); err != nil {
			return err
		}
	}
	table, greeting, err := play.Open(options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, table.Close()) }()

	if p.DB != "" {
		held := holder{db: table.DB(), referee: table.Referee(), opened: byPlay}
		defer held.listen(ctx, p.DB, options.Referee.Log)()
	}
	var notes []string
	if p.Web.on {
		server, err := pages.serve(ctx, table)
		if err != nil {
			return err
		}
		defer server.Close()
		board, boardErr := table.BoardLink()
		seat, seatErr := table.SeatLink()
		if err := cmp.Or(boardErr, seatErr); err != nil {
			return err
		}
		notes = []string{"The live board: " + board, "Your seat, to play in a browser: " + seat}
	}
	if interactive {
		return prompt(ctx, table, greeting, notes)
	}
	for _, note := range notes {
		fmt.Fprintln(os.Stderr, note)
	}
	return p.runScript(ctx, table, script)
}

func (p *playCommand) runScript(ctx context.Context, table *play.Table, script *os.File) error {
	run := table.Run
	if p.JSON {
		run = table.RunJSON
	}
	switch err := run(script, os.Stdout); {
	case err != nil && script != os.Stdin:
		return fmt.Errorf("%s: %w", p.Script, err)
	case err != nil || !p.Web.on:
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, leaving...)
	defer stop()
	// The script may have moved the clock past the first link's time, or gone to another room.
	seat, err := table.SeatLink()
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "The script has ended. Its board stays up until Ctrl-C, and you can play on at", seat)
	return table.Attend(ctx)
}

var leaving = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}

func prompt(ctx context.Context, table *play.Table, greeting play.Result, notes []string) error {
	ctx, stop := signal.NotifyContext(ctx, leaving...)
	defer stop()
	terminal, err := console.Open(os.Stdin, os.Stdout)
	if err != nil {
		return err
	}
	return errors.Join(table.Prompt(ctx, terminal, greeting, notes...), terminal.Close())
}

func localUser() string {
	if current, err := user.Current(); err == nil && current.Username != "" {
		// On Windows the name comes behind its domain.
		return current.Username[strings.LastIndex(current.Username, `\`)+1:]
	}
	return "you"
}
