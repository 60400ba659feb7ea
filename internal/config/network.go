package config

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"rollbot/chat"
	"rollbot/parser"
)

// CheckNetworks refuses networks that cannot be served as they stand.
func (c Config) CheckNetworks() error {
	var faults []error
	var taken []string
	check := func(name string, err error) {
		if slices.Contains(taken, name) {
			err = errNameTaken(name)
		}
		taken = append(taken, name)
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", name, err))
		}
	}
	for _, network := range c.IRC {
		check(network.Network(), checkIRC(network))
	}
	for _, network := range c.AIM {
		check(network.Network(), checkAIMPassword(network))
	}
	if c.unreadSecrets != nil {
		return errors.Join(c.unreadSecrets...)
	}
	return errors.Join(faults...)
}

func errNameTaken(name string) error {
	return fmt.Errorf("another network is called %s too; give one a name", name)
}

// claimName keeps two networks from sharing their tables and their people.
func (l *loader) claimName(name string) error {
	if slices.Contains(l.networkNames, name) {
		return errNameTaken(name)
	}
	l.networkNames = append(l.networkNames, name)
	return nil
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
