package config

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"rollbot/chat"
	"rollbot/internal/document"
	"rollbot/internal/transport"
	"rollbot/parser"
)

// Network is the settings for one network, of any of the kinds.
type Network interface {
	// Network returns the name under which its tables and people are stored.
	Network() string
	// Open returns its transport, which also joins the rooms to which it was invited.
	Open(invited []string, paced bool, log *slog.Logger) transport.Transport
	// Reconfigure applies the live settings to a running transport, if that is of its kind.
	Reconfigure(transport.Transport)

	kind() string
	keys(*loader) []key
	// finish follows the reading of its section, and refuses one that lacks something.
	finish(*loader, *document.Node) error
	override(NetworkFlags) error
	// check refuses what cannot be served, whether the section or a flag set it.
	check() error
	// compare is given a network of the same kind.
	compare(next Network) []setting
}

// CheckNetworks refuses networks that cannot be served as they stand.
func (c Config) CheckNetworks() error {
	if c.unreadSecrets != nil {
		return errors.Join(c.unreadSecrets...)
	}
	var faults []error
	for i, network := range c.Networks {
		if err := cmp.Or(needOwnName(network, c.Networks[:i]), network.check()); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", network.Network(), err))
		}
	}
	return errors.Join(faults...)
}

// needOwnName keeps two networks from sharing their tables and their people.
func needOwnName(network Network, others []Network) error {
	if _, taken := Named(others, network.Network()); taken {
		return fmt.Errorf("another network is called %s too; give one a name", network.Network())
	}
	return nil
}

func (l *loader) addNetwork(network Network, n *document.Node) error {
	faults, others := len(l.faults), l.config.Networks
	if err := l.table(n, network.keys(l)); err != nil || len(l.faults) > faults {
		return err
	}
	if err := network.finish(l, n); err != nil {
		return err
	}
	l.config.Networks = append(l.config.Networks, network)
	return needOwnName(network, others)
}

// reconfigure passes settings on to the client behind an adapter, if it takes their type.
func reconfigure[C any](running transport.Transport, settings C) {
	adapter, _ := running.(transport.Adapter)
	if client, ok := adapter.Transport.(interface{ Reconfigure(C) }); ok {
		client.Reconfigure(settings)
	}
}

func nameKey(name *string) key {
	return value("name", name, func(text string) (string, error) { return parser.Fold(text), nil })
}

func invitationsKey(policy *chat.InvitePolicy) key {
	return choice("invitations", policy, chat.ByAdmins, chat.ByAnyone, chat.ByNobody)
}

func boldKey(plain *bool) key {
	return value("bold", plain, func(text string) (bool, error) {
		bold, err := parser.Flag(text)
		return !bold, err
	})
}

func burst(text string) (int, error) {
	return parser.Int(text, 1, 1000)
}

// interval reads a length of time, or a bare number of seconds.
func interval(text string) (time.Duration, error) {
	const longest = time.Minute
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		if d, err = parser.Duration(text + "s"); err != nil {
			d, err = parser.Duration(text)
		}
	}
	if d > longest {
		return 0, fmt.Errorf(`%s is over a minute between lines; write milliseconds as in "1200ms"`, parser.Quote(text))
	}
	return d, err
}
