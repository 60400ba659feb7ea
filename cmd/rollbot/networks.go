package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"rollbot/chat"
	"rollbot/chat/irc"
	"rollbot/internal/config"
	"rollbot/internal/referee"
)

type networkFlags struct {
	IRC   string   `name:"irc" placeholder:"URL" help:"The server: ircs://HOST[:PORT], or irc://HOST[:PORT] for no TLS."`
	Nick  string   `placeholder:"NICK" help:"The bot's nick (default: rollbot)."`
	Join  []string `placeholder:"ROOM" help:"The rooms to sit in, as in '#a,#b'."`
	Admin []string `placeholder:"WHO" help:"A CM in every room: account:NAME, or nick!user@host with * for any part."`
}

// transports returns the bot's presence on each network of the config.
func transports(c config.Config, _ *referee.Referee, paced bool, log *slog.Logger) ([]chat.Transport, error) {
	var all []chat.Transport
	for _, network := range c.IRC {
		if !paced {
			network.Pace = chat.Pace{}
		}
		all = append(all, irc.New(network, nil, log))
	}
	return all, nil
}

// override applies the flags to the config.
func (s *networkFlags) override(c *config.Config) (err error) {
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
	if s.Join != nil {
		network.Rooms = nil
	}
	for _, text := range s.Join {
		room, err := irc.ParseChannel(text)
		if err != nil {
			return fmt.Errorf("--join: %w", err)
		}
		network.Rooms = append(network.Rooms, room)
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
