package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"rollbot/chat"
	"rollbot/chat/aim"
	"rollbot/chat/irc"
	"rollbot/internal/config"
	"rollbot/internal/referee"
	"rollbot/internal/transport"
)

type networkFlags struct {
	IRC   string   `name:"irc" placeholder:"URL" help:"An IRC server: ircs://HOST[:PORT], or irc://HOST[:PORT] for no TLS."`
	AIM   string   `name:"aim" placeholder:"HOST:PORT" help:"An AIM server's TOC port. The password is taken from ROLLBOT_AIM_PASSWORD."`
	Nick  string   `placeholder:"NICK" help:"The bot's nick or screen name (default: rollbot)."`
	Join  []string `placeholder:"ROOM" help:"The rooms to sit in, as in '#a,#b'."`
	Admin []string `placeholder:"WHO" help:"A CM in every room. On IRC: account:NAME, or nick!user@host with * for any part. On AIM: a screen name."`
}

// transports returns the bot's presence on each network of the config.
func transports(c config.Config, ref *referee.Referee, paced bool, log *slog.Logger) ([]transport.Transport, error) {
	var all []transport.Transport
	var faults []error
	invited := func(network string) []string {
		rooms, err := ref.Invitations(network)
		faults = append(faults, err)
		return rooms
	}
	for _, network := range c.IRC {
		if !paced {
			network.Pace = chat.Pace{}
		}
		all = append(all, transport.Adapter{Transport: irc.New(network, invited(network.Network()), log)})
	}
	for _, network := range c.AIM {
		if !paced {
			network.RoomPace, network.PrivatePace = chat.Pace{}, chat.Pace{}
		}
		all = append(all, transport.Adapter{Transport: aim.New(network, invited(network.Network()), log)})
	}
	return all, errors.Join(faults...)
}

// override applies the flags to the config's one network of their kind, which
// it adds if there is none.
func (f *networkFlags) override(c *config.Config) error {
	if f.IRC != "" && len(c.IRC) == 0 {
		c.IRC = append(c.IRC, config.DefaultIRC())
	}
	if f.AIM != "" && len(c.AIM) == 0 {
		c.AIM = append(c.AIM, config.DefaultAIM())
	}
	var err error
	switch networks := len(c.IRC) + len(c.AIM); {
	case networks == 0 && c.Web.Listen != "" && f.Nick == "" && f.Join == nil && f.Admin == nil:
	case networks == 0:
		err = errors.New("say where to serve: --irc ircs://HOST --join '#room', --aim HOST:PORT --join Room, a --config file with a network, or only --web 8080")
	case f.IRC != "" && f.AIM != "":
		err = errors.New("give --irc or --aim; a --config file can have both")
	case len(c.IRC) == 1 && (f.IRC != "" || networks == 1):
		err = f.overrideIRC(&c.IRC[0])
	case len(c.AIM) == 1 && (f.AIM != "" || networks == 1):
		err = f.overrideAIM(&c.AIM[0])
	case f.IRC != "" || f.AIM != "" || f.Nick != "" || f.Join != nil || f.Admin != nil:
		err = errors.New("--irc, --aim, --nick, --join and --admin are for one network, and the config has several")
	}
	return cmp.Or(err, c.CheckNetworks())
}

func (f *networkFlags) overrideIRC(network *irc.Config) error {
	err := errors.Join(
		overrideValue(&network.Server, "--irc", f.IRC, irc.ParseServer),
		overrideValue(&network.Nick, "--nick", f.Nick, irc.ParseNick),
		overrideList(&network.Rooms, "--join", f.Join, irc.ParseChannel),
		overrideList(&network.Admins, "--admin", f.Admin, irc.ParseAdmin),
	)
	if err == nil && network.Rooms == nil {
		return errors.New("say which rooms to sit in: --join '#room', in quotes")
	}
	return err
}

func (f *networkFlags) overrideAIM(network *aim.Config) error {
	err := errors.Join(
		overrideValue(&network.Server, "--aim", f.AIM, aim.ParseServer),
		overrideValue(&network.ScreenName, "--nick", f.Nick, aim.ParseScreenName),
		overrideList(&network.Rooms, "--join", f.Join, aim.ParseRoom),
		overrideList(&network.Admins, "--admin", f.Admin, aim.ParseAdmin),
	)
	if err == nil && network.Rooms == nil {
		return errors.New("say which rooms to sit in: --join Room")
	}
	return err
}

func overrideValue[T any](target *T, flag, text string, parse func(string) (T, error)) (err error) {
	if text == "" {
		return nil
	}
	if *target, err = parse(strings.TrimSpace(text)); err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	return nil
}

func overrideList[T any](target *[]T, flag string, texts []string, parse func(string) (T, error)) error {
	if texts != nil {
		*target = nil
	}
	for _, text := range texts {
		value, err := parse(strings.TrimSpace(text))
		if err != nil {
			return fmt.Errorf("%s: %w", flag, err)
		}
		*target = append(*target, value)
	}
	return nil
}
