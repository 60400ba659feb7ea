package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Apply applies the flags to the config's one network of their kind, which it adds if there is none.
func (f NetworkFlags) Apply(c *Config) error {
	if err := f.apply(c); err != nil {
		return err
	}
	return c.CheckNetworks()
}

func (f NetworkFlags) apply(c *Config) error {
	var flagged []kind
	var usages []string
	for _, k := range kinds {
		usages = append(usages, k.usage)
		if k.flagged(f) {
			flagged = append(flagged, k)
		}
	}
	if len(flagged) > 1 {
		return fmt.Errorf("give --%s or --%s; a --config file can have both", flagged[0].name, flagged[1].name)
	}
	meant, anyFlag := c.Networks, flagged != nil || f.Nick != "" || f.Join != nil || f.Admin != nil
	for _, k := range flagged {
		meant = slices.DeleteFunc(slices.Clone(meant), func(n Network) bool { return n.kind() != k.name })
		if len(meant) == 0 {
			meant = []Network{k.defaults()}
			c.Networks = append(c.Networks, meant...)
		}
	}
	switch {
	case len(meant) == 1:
		return meant[0].override(f)
	case len(meant) == 0 && (anyFlag || c.Web.Listen == ""):
		return fmt.Errorf("say where to serve: %s, a --config file with a network, or only --web 8080", strings.Join(usages, ", "))
	case anyFlag:
		return errors.New("a server's flag, --nick, --join and --admin are for one network, and the config has several")
	}
	return nil
}

// Override replaces a setting by a flag's value, if that was given.
func Override[T any](target *T, flag, text string, parse func(string) (T, error)) (err error) {
	if text == "" {
		return nil
	}
	if *target, err = parse(strings.TrimSpace(text)); err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	return nil
}

func overrideList[T any](target *[]T, flag string, texts []string, parse func(string) (T, error)) (err error) {
	if texts == nil {
		return nil
	}
	if *target, err = parseAll(texts, parse); err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	return nil
}
