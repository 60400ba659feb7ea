package config

import (
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"rollbot/chat"
	"rollbot/chat/irc"
	"rollbot/internal/document"
	"rollbot/parser"
)

// DefaultIRC returns the settings of a network that sets none.
func DefaultIRC() irc.Config {
	return irc.Config{Nick: "rollbot", Identity: irc.AccountOrMask, Pace: chat.Pace{Burst: 4, Interval: 1200 * time.Millisecond}}
}

func (l *loader) ircKeys(network *irc.Config) []key {
	return []key{
		value("server", &network.Server, irc.ParseServer),
		value("name", &network.Name, func(name string) (string, error) { return parser.Fold(name), nil }),
		value("nick", &network.Nick, func(nick string) (string, error) { return nick, irc.CheckNick(nick) }),
		list("join", &network.Rooms, irc.ParseChannel),
		list("admins", &network.Admins, checked(irc.CheckAdmin)),
		value("identity", &network.Identity, func(policy string) (irc.IdentityPolicy, error) {
			return parser.Choice(policy, irc.AccountOrMask, irc.AccountOnly, irc.TrustNicks)
		}),
		value("ca_file", &network.Roots, l.certificates),
		value("burst", &network.Pace.Burst, func(n string) (int, error) { return parser.Int(n, 1, 1000) }),
		value("interval", &network.Pace.Interval, interval),
		value("bold", &network.Plain, func(flag string) (bool, error) {
			bold, err := parser.Flag(flag)
			return !bold, err
		}),
	}
}

func (l *loader) network(n *document.Node) error {
	network := DefaultIRC()
	faults := len(l.faults)
	if err := l.table(n, l.ircKeys(&network)); err != nil || len(l.faults) > faults {
		return err
	}
	switch {
	case network.Server.Host == "":
		return errors.New(`needs a server, as in server = "ircs://irc.example.net"`)
	case network.Rooms == nil:
		return errors.New(`needs a channel, as in join = ["#arena"]`)
	case slices.ContainsFunc(l.config.IRC, func(other irc.Config) bool { return other.Network() == network.Network() }):
		return fmt.Errorf("another network is called %s too; give one a name", network.Network())
	}
	l.config.IRC = append(l.config.IRC, network)
	return nil
}

// interval reads a length of time, or a bare number of seconds.
func interval(text string) (time.Duration, error) {
	if d, err := time.ParseDuration(text); err == nil && d >= 0 {
		return d, nil
	}
	if d, err := parser.Duration(text + "s"); err == nil {
		return d, nil
	}
	return parser.Duration(text)
}

func (l *loader) certificates(path string) (*x509.CertPool, error) {
	data, err := os.ReadFile(l.path(path))
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(data) {
		return nil, fmt.Errorf("%s holds no certificate in PEM form", path)
	}
	return pool, nil
}
