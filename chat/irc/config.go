// Package irc is the bot's presence on an IRC network.
//
// girc parses lines, registers and keeps the connection alive with PINGs. Its
// tracking, splitting, rate limiting and CTCP handling are faulty, and are all
// kept out of the way: see wire.go.
package irc

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lrstanley/girc"

	"rollbot/chat"
	"rollbot/chat/internal/link"
)

// Config describes one network.
type Config struct {
	// Name is what tables are stored under. It defaults to the server's host.
	Name   string
	Server Server
	// Roots, if set, replace the system's certificate authorities.
	Roots *x509.CertPool
	// Certificate, if set, is shown to the server.
	Certificate *tls.Certificate
	// Password is the server's. That of the bot's account is in SASL.
	Password chat.Secret
	SASL     SASL
	Nick     string
	Rooms    []Channel

	Identity IdentityPolicy
	// Admins are CMs in every room: "account:NAME", or a mask with * and ?.
	Admins      []string
	Invitations chat.InvitePolicy
	// Relays are bridges that speak for others: nicks, or as for Admins.
	Relays []string

	Pace chat.Pace
	// Plain turns bold off.
	Plain bool
}

// Network returns the name under which the network's tables are stored.
func (c Config) Network() string {
	return cmp.Or(c.Name, strings.ToLower(c.Server.Host))
}

// IdentityPolicy says what makes two users the same person.
type IdentityPolicy string

// The policies.
const (
	// AccountOrMask is the default: the account if there is one, else nick!user@host.
	AccountOrMask IdentityPolicy = "auto"
	// AccountOnly hears nobody who is not logged in.
	AccountOnly IdentityPolicy = "accounts"
	// TrustNicks takes anyone for the owner of their nick.
	TrustNicks IdentityPolicy = "nicks"
)

// Server is where to connect.
type Server struct {
	Host string
	Port int
	TLS  bool
}

func (s Server) address() string {
	return net.JoinHostPort(s.Host, strconv.Itoa(s.Port))
}

// ParseServer reads ircs://host[:port], or irc://host[:port] for plain TCP.
func ParseServer(text string) (Server, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	switch {
	case err != nil || u.Scheme != "irc" && u.Scheme != "ircs" || u.Hostname() == "":
		return Server{}, errors.New("write the server as ircs://HOST[:PORT], or as irc://HOST[:PORT] for no TLS")
	case u.User != nil:
		return Server{}, errors.New("the server takes no user or password; give those in the config")
	case strings.Trim(u.Path, "/") != "" || u.Fragment != "" || u.RawQuery != "":
		return Server{}, fmt.Errorf("the server takes only a host and a port, as in %s://%s", u.Scheme, u.Host)
	}
	server := Server{Host: u.Hostname(), Port: 6667, TLS: u.Scheme == "ircs"}
	if server.TLS {
		server.Port = 6697
	}
	if u.Port() != "" {
		if server.Port, err = link.ParsePort(u.Port()); err != nil {
			return Server{}, err
		}
	}
	return server, nil
}

// ParseNick refuses a nick that no server would take.
func ParseNick(nick string) (string, error) {
	if !girc.IsValidNick(nick) {
		return "", fmt.Errorf("%q is no IRC nick: use letters, digits, - and _, and start with a letter", nick)
	}
	return nick, nil
}

// ParseAccount reads the name of the bot's own account.
func ParseAccount(text string) (string, error) {
	if strings.ContainsFunc(text, endsWord) {
		return "", errors.New("an account's name is one word")
	}
	return strings.TrimPrefix(text, accountPrefix), nil
}

// Channel is one to join.
type Channel struct {
	Name string
	Key  chat.Secret
}

// ParseChannel reads "#name", or "#name key".
func ParseChannel(text string) (Channel, error) {
	name, key, _ := strings.Cut(strings.TrimSpace(text), " ")
	if err := checkChannel(name); err != nil {
		return Channel{}, err
	}
	key = strings.TrimSpace(key)
	if strings.HasPrefix(key, "#") {
		return Channel{}, fmt.Errorf("put a comma between %s and the next channel", name)
	}
	if err := checkKey(key); err != nil {
		return Channel{}, fmt.Errorf("%s: %w", name, err)
	}
	return Channel{Name: name, Key: chat.Secret(key)}, nil
}

func checkChannel(name string) error {
	switch {
	case name == "" || !strings.ContainsAny(name[:1], "#&+!"):
		return fmt.Errorf("%q is no channel: write it as \"#%s\", in quotes", name, name)
	case len(name) > 200 || strings.ContainsFunc(name, endsWord) || !utf8.ValidString(name):
		return fmt.Errorf("%q is no channel: it has a comma or a control character, or is too long", name)
	}
	return nil
}

func checkKey(key string) error {
	if len(key) > 200 || strings.ContainsFunc(key, endsWord) || strings.HasPrefix(key, ":") {
		return errors.New("a key is one word, with no comma and no colon in front")
	}
	return nil
}

// endsWord reports whether a character cannot be part of a name in a command.
func endsWord(r rune) bool {
	return r <= ' ' || r == ','
}

// ParseRelay refuses what is neither a nick nor of an admin's form.
func ParseRelay(entry string) (string, error) {
	if !girc.IsValidNick(entry) && !isAccountOrMask(entry) {
		return "", fmt.Errorf("%q is no relay: write its nick, account:NAME, or nick!user@host with * for any part", entry)
	}
	return entry, nil
}

// ParseAdmin refuses a bare nick, which anybody could take.
func ParseAdmin(pattern string) (string, error) {
	if !isAccountOrMask(pattern) {
		return "", fmt.Errorf("%q is no admin: write account:NAME, or nick!user@host with * for any part", pattern)
	}
	return pattern, nil
}

func isAccountOrMask(pattern string) bool {
	if strings.ContainsFunc(pattern, endsWord) {
		return false
	}
	if name, ok := strings.CutPrefix(pattern, accountPrefix); ok {
		return name != ""
	}
	bang := strings.Index(pattern, "!")
	return bang > 0 && strings.Contains(pattern[bang:], "@")
}
