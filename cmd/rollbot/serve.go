package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"rollbot/chat"
	"rollbot/chat/irc"
	"rollbot/internal/config"
	"rollbot/internal/referee"
	"rollbot/storage"
)

type serveCommand struct {
	IRC        string   `name:"irc" placeholder:"URL" help:"The server: ircs://HOST[:PORT], or irc://HOST[:PORT] for no TLS."`
	Nick       string   `placeholder:"NICK" help:"The bot's nick (default: rollbot)."`
	Join       []string `placeholder:"ROOM" help:"The rooms to sit in, as in '#a,#b'."`
	Admin      []string `placeholder:"WHO" help:"A CM in every room: account:NAME, or nick!user@host with * for any part."`
	DB         string   `name:"db" placeholder:"FILE" help:"The database (default: rollbot.db)."`
	Config     string   `placeholder:"FILE" help:"A config file. The other flags override it."`
	NoThrottle bool     `help:"Turn off pacing and the per-person limit, for a server of your own."`
}

func (s *serveCommand) Run(ctx context.Context) error {
	c, err := loadConfig(s.Config)
	if err != nil {
		return err
	}
	if err := s.override(&c); err != nil {
		return err
	}
	db, err := storage.Open(c.DB, storage.Durable)
	if err != nil {
		return err
	}

	options := refereeOptions(c)
	options.Throttle = !s.NoThrottle
	var transports []chat.Transport
	for _, network := range c.IRC {
		if s.NoThrottle {
			network.Pace = chat.Pace{}
		}
		transports = append(transports, irc.New(network, options.Log))
	}

	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal then stops us at once.
	options.Log.Info("starting", "db", c.DB)
	referee.New(db, options).Serve(ctx, transports...)
	options.Log.Info("stopped")
	return db.Close()
}

// override applies the flags to the config.
func (s *serveCommand) override(c *config.Config) (err error) {
	c.DB = cmp.Or(s.DB, c.DB)
	switch {
	case len(c.IRC) == 0 && s.IRC == "":
		return errors.New("say where to serve: --irc ircs://HOST --join '#room', or a --config file with a network")
	case len(c.IRC) == 0:
		c.IRC = append(c.IRC, config.DefaultIRC())
	case len(c.IRC) > 1 && (s.IRC != "" || s.Nick != "" || s.Join != nil || s.Admin != nil):
		return errors.New("--irc, --nick, --join and --admin are for one network, and the config has several")
	}

	network := &c.IRC[0]
	if s.IRC != "" {
		if network.Server, err = irc.ParseServer(s.IRC); err != nil {
			return fmt.Errorf("--irc: %w", err)
		}
	}
	network.Nick = cmp.Or(s.Nick, network.Nick)
	if err := irc.CheckNick(network.Nick); err != nil {
		return fmt.Errorf("--nick: %w", err)
	}
	if err := overrideList(&network.Rooms, s.Join, irc.CheckRoom); err != nil {
		return fmt.Errorf("--join: %w", err)
	}
	if err := overrideList(&network.Admins, s.Admin, irc.CheckAdmin); err != nil {
		return fmt.Errorf("--admin: %w", err)
	}
	if network.Rooms == nil {
		return errors.New("say which rooms to sit in: --join '#room', in quotes")
	}
	return nil
}

func overrideList(list *[]string, flag []string, check func(string) error) error {
	for i := range flag {
		flag[i] = strings.TrimSpace(flag[i])
		if err := check(flag[i]); err != nil {
			return err
		}
	}
	if flag != nil {
		*list = flag
	}
	return nil
}
