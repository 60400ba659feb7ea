package config

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"rollbot/chat"
	"rollbot/internal/document"
)

// A password must fit in a line of IRC. A token has no such bound.
const maxPassword, maxToken = 400, 4000

// secret takes a password as it stands, or as { env = "NAME" } or { file = "PATH" }.
// No fault repeats it.
func (l *loader) secret(name string, target *chat.Secret, most int) key {
	return key{name, func(n *document.Node) (err error) {
		switch {
		case !n.IsTable && len(n.Values) == 1:
			*target, err = parseSecret(n.Values[0], most)
			return err
		case len(n.Keys) != 1 || n.Keys[0].Key != "env" && n.Keys[0].Key != "file":
			return errors.New(`takes a password, { env = "NAME" } or { file = "PATH" }`)
		}
		source, err := n.Keys[0].Text()
		if err != nil {
			return err
		}
		if n.Keys[0].Key == "env" {
			*target, err = secretFromEnv(source, most)
		} else {
			*target, err = secretFromFile(l.path(source), most)
		}
		l.putOff(n, err)
		return nil
	}}
}

// putOff keeps a fault for CheckNetworks. Only the daemon needs the secrets, so
// whoever runs another command need not be able to read them.
func (l *loader) putOff(n *document.Node, err error) {
	if err != nil {
		l.config.unreadSecrets = append(l.config.unreadSecrets, n.Errorf("%w", err))
	}
}

func secretFromEnv(name string, most int) (chat.Secret, error) {
	text, set := os.LookupEnv(name)
	if !set {
		return "", fmt.Errorf("the environment variable %s is not set", name)
	}
	return secretFrom(name, text, most)
}

func secretFromFile(path string, most int) (chat.Secret, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, 2*int64(most)))
	if err != nil {
		return "", err
	}
	return secretFrom(path, strings.TrimPrefix(string(data), "\ufeff"), most)
}

func secretFrom(source, text string, most int) (chat.Secret, error) {
	secret, err := parseSecret(strings.TrimRight(text, "\r\n"), most)
	if err != nil {
		return "", fmt.Errorf("%s %w", source, err)
	}
	return secret, nil
}

func parseSecret(text string, most int) (chat.Secret, error) {
	switch {
	case text == "":
		return "", errors.New("is empty")
	case len(text) > most:
		return "", fmt.Errorf("is longer than %d bytes", most)
	case strings.ContainsFunc(text, unicode.IsControl):
		return "", errors.New("holds more than one line, or a control character")
	}
	return chat.Secret(text), nil
}
