package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/document"
	"rollbot/parser"
)

// key is one key of the file, and how to take in its value.
type key struct {
	name string
	read func(*document.Node) error
}

func text(name string, take func(string) error) key {
	return key{name, func(n *document.Node) error {
		value, err := n.Text()
		if err == nil && value == "" {
			err = errors.New("is empty; give a value, or leave the key out")
		}
		if err != nil {
			return err
		}
		return take(value)
	}}
}

func value[T any](name string, target *T, parse func(string) (T, error)) key {
	return text(name, func(value string) (err error) {
		*target, err = parse(value)
		return err
	})
}

func list[T any](name string, target *[]T, parse func(string) (T, error)) key {
	return key{name, func(n *document.Node) error {
		items, err := n.List()
		switch {
		case err != nil:
			return err
		case len(items) == 0 && *target != nil:
			return errors.New("is empty; give at least one, or leave the key out")
		}
		*target, err = parseAll(items, parse)
		return err
	}}
}

func parseAll[T any](items []string, parse func(string) (T, error)) (values []T, err error) {
	for _, item := range items {
		value, err := parse(strings.TrimSpace(item))
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

func choice[T ~string](name string, target *T, choices ...T) key {
	return value(name, target, func(text string) (T, error) { return parser.Choice(text, choices...) })
}

func (l *loader) table(n *document.Node, keys []key) error {
	if !n.IsTable {
		return fmt.Errorf("is a section; write [%s] on a line of its own", n.Key)
	}
	l.read(n, keys)
	return nil
}

func (l *loader) read(table *document.Node, keys []key) {
	for _, n := range table.Keys {
		i := slices.IndexFunc(keys, func(k key) bool { return k.name == n.Key })
		if i < 0 {
			l.faults = append(l.faults, l.unknown(n, keys))
		} else if err := keys[i].read(n); err != nil {
			l.faults = append(l.faults, n.Errorf("%w", err))
		}
	}
}

// unknown explains a key that is misspelled, or is in the wrong section.
func (l *loader) unknown(n *document.Node, keys []key) error {
	var places []string
	lookIn := func(place string, keys []key) {
		if slices.Contains(names(keys), n.Key) {
			places = append(places, place)
		}
	}
	lookIn("at the top, before any section", l.topKeys())
	lookIn("under [rules]", l.ruleKeys())
	lookIn("under [web]", webKeys(&Web{}))
	for _, k := range kinds {
		lookIn("under [["+k.name+"]]", k.defaults().keys(l))
	}
	if places != nil {
		return n.Errorf("belongs %s", strings.Join(places, " or "))
	}
	return n.Unknown(names(keys))
}

func has(table *document.Node, name string) bool {
	return slices.ContainsFunc(table.Keys, func(n *document.Node) bool { return n.Key == name })
}

func names(keys []key) []string {
	list := make([]string, len(keys))
	for i, k := range keys {
		list[i] = k.name
	}
	return list
}
