// Package config reads rollbot's config file.
package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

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
	// Packs is the folder of packs for //load, if there is one.
	Packs    string
	Web      Web
	Backup   Backup
	Prune    Prune
	Log      Log
	Monitor  Monitor
	Networks []Network

	unreadSecrets []error
}

// Default returns the config of a bot that has no file.
func Default() Config {
	return Config{
		DB: "rollbot.db", Prefixes: []string{"!", "//", "/"}, Rules: map[string]string{},
		Web: defaultWeb(), Backup: Backup{Every: 24 * time.Hour, Keep: 7}, Log: Log{Format: TextLog},
	}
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

func (l *loader) pathKey(name string, target *string) key {
	return value(name, target, func(path string) (string, error) { return l.path(path), nil })
}

func (l *loader) existingFolder(path string) (string, error) {
	path = l.path(path)
	switch info, err := os.Stat(path); {
	case errors.Is(err, os.ErrNotExist):
		return "", fmt.Errorf("there is no folder %s", path)
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", fmt.Errorf("%s is a file; give the folder that holds it", path)
	}
	return path, nil
}

func (l *loader) topKeys() []key {
	keys := []key{
		l.pathKey("db", &l.config.DB),
		value("packs", &l.config.Packs, l.existingFolder),
		list("prefixes", &l.config.Prefixes, parsePrefix),
		{"rules", func(n *document.Node) error { return l.table(n, l.ruleKeys()) }},
		{"web", func(n *document.Node) error { return l.table(n, webKeys(&l.config.Web)) }},
		{"backup", l.backup},
		{"prune", l.prune},
		{"log", l.log},
		{"monitor", l.monitor},
	}
	for _, k := range kinds {
		keys = append(keys, key{k.name, func(n *document.Node) error { return l.addNetwork(k.defaults(), n) }})
	}
	return keys
}

func parsePrefix(prefix string) (string, error) {
	isPunctuation := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if strings.ContainsFunc(prefix, unicode.IsSpace) || !strings.ContainsFunc(prefix, isPunctuation) {
		return "", fmt.Errorf("%q is no prefix: use punctuation, such as \"!\"", prefix)
	}
	return prefix, nil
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
