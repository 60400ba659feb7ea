// Package config reads rollbot's config file.
package config

import (
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"rollbot/chat"
	"rollbot/chat/irc"
	"rollbot/internal/document"
	"rollbot/parser"
	"rollbot/rounds"
)

// Config is everything that can be configured.
type Config struct {
	DB       string
	Prefixes []string
	// Rules are normalized house rules, by name.
	Rules map[string]string
	IRC   []irc.Config
}

// Default returns the config of a bot that has no file.
func Default() Config {
	return Config{DB: "rollbot.db", Prefixes: []string{"!", "//", "/"}, Rules: map[string]string{}}
}

// DefaultIRC returns the settings of a network that sets none.
func DefaultIRC() irc.Config {
	return irc.Config{Nick: "rollbot", Identity: irc.AccountOrMask, Pace: chat.Pace{Burst: 4, Interval: 1200 * time.Millisecond}}
}

// Load reads a config file, and reports all its faults at once. rules are the
// house rules that it may set.
func Load(path string, rules []*rounds.Rule) (Config, error) {
	file, err := os.Open(path)
	if err != nil {
		return Config{}, fmt.Errorf("config: %w", err)
	}
	defer file.Close()
	root, err := document.Read(path, file)
	if err != nil {
		return Config{}, err
	}

	l := loader{config: Default(), folder: filepath.Dir(path), rules: rules}
	l.config.DB = l.path(l.config.DB)
	l.read(root, l.topKeys())
	return l.config, errors.Join(l.faults...)
}

type loader struct {
	config Config
	folder string
	rules  []*rounds.Rule
	faults []error
}

// path resolves a path from the config's own folder, so that it does not matter
// where the daemon was started.
func (l *loader) path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(l.folder, path)
}

func (l *loader) topKeys() []key {
	return []key{
		text("db", func(path string) error {
			l.config.DB = l.path(path)
			return nil
		}),
		list("prefixes", &l.config.Prefixes, checkPrefix),
		{"rules", func(n *document.Node) error { return l.table(n, l.ruleKeys()) }},
		{"irc", l.network},
	}
}

func checkPrefix(prefix string) error {
	if strings.ContainsFunc(prefix, unicode.IsSpace) || !strings.ContainsFunc(prefix, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return fmt.Errorf("%q is no prefix: use punctuation, such as \"!\"", prefix)
	}
	return nil
}

func (l *loader) ruleKeys() []key {
	keys := make([]key, len(l.rules))
	for i, rule := range l.rules {
		keys[i] = key{rule.Name, func(n *document.Node) error {
			if n.IsTable {
				return errors.New("takes a value")
			}
			value, err := rule.Normalize(parser.Clean(strings.Join(n.Values, ", ")))
			l.config.Rules[rule.Name] = value
			return err
		}}
	}
	return keys
}

func (l *loader) ircKeys(network *irc.Config) []key {
	return []key{
		value("server", &network.Server, irc.ParseServer),
		value("name", &network.Name, func(name string) (string, error) { return parser.Fold(name), nil }),
		value("nick", &network.Nick, func(nick string) (string, error) { return nick, irc.CheckNick(nick) }),
		list("join", &network.Rooms, irc.CheckRoom),
		list("admins", &network.Admins, irc.CheckAdmin),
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
