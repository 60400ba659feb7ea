// Package aim is the bot's presence on an AIM server, which it reaches over TOC 1.0.
package aim

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"rollbot/chat"
	"rollbot/chat/internal/link"
)

// Config describes one server.
type Config struct {
	// Name is what tables are stored under. It defaults to the server's host.
	Name       string
	Server     Server
	ScreenName string
	Password   chat.Secret
	Rooms      []string
	// Exchange is where Rooms are. Those of invitations are on PrivateRooms.
	Exchange Exchange

	// Admins are the screen names of those who are CMs in every room.
	Admins      []string
	Invitations chat.InvitePolicy
	// AdoptRolls lets the host's dice stand for a roll that a game awaits.
	AdoptRolls bool

	// The server limits lines in rooms and instant messages apart.
	RoomPace, PrivatePace chat.Pace
	// Plain turns bold off.
	Plain bool
}

// Network returns the name under which the server's tables are stored.
func (c Config) Network() string {
	return cmp.Or(c.Name, strings.ToLower(c.Server.Host))
}

// Exchange is a set of rooms on a server.
type Exchange int

// The exchanges.
const (
	// PrivateRooms are made by joining them.
	PrivateRooms Exchange = 4
	// PublicRooms are made by whoever runs the server.
	PublicRooms Exchange = 5
)

// Server is where to connect.
type Server struct {
	Host string
	Port int
}

func (s Server) address() string {
	return net.JoinHostPort(s.Host, strconv.Itoa(s.Port))
}

// ParseServer reads host[:port].
func ParseServer(text string) (Server, error) {
	const tocPort = "9898"
	text = strings.TrimSpace(text)
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port, err = net.SplitHostPort(text + ":" + tocPort)
	}
	if err != nil || host == "" || strings.ContainsAny(text, "/@ \t") {
		return Server{}, errors.New("write the server as HOST:PORT, with the port of its TOC service, which is " + tocPort + " unless given")
	}
	number, err := link.ParsePort(port)
	if err != nil {
		return Server{}, err
	}
	return Server{Host: host, Port: number}, nil
}

var screenName = regexp.MustCompile(`^[\pL\pN][\pL\pN @._-]*$`)

func isScreenName(name string) bool {
	// Counted in the expression, the letters would take megabytes to compile.
	return utf8.RuneCountInString(name) <= 97 && screenName.MatchString(name)
}

// ParseScreenName refuses a name that no server would take.
func ParseScreenName(name string) (string, error) {
	if !isScreenName(name) {
		return "", fmt.Errorf("%q is no screen name: use letters, digits and spaces", name)
	}
	return name, nil
}

// ParseAdmin reads a screen name, which may be written as IRC's account:NAME is.
func ParseAdmin(text string) (string, error) {
	return ParseScreenName(strings.TrimPrefix(text, "account:"))
}

// ParseRoom refuses a name that cannot be put in a command.
func ParseRoom(name string) (string, error) {
	unquotable := strings.Contains(name, `"`) || strings.ContainsFunc(name, unicode.IsControl)
	switch {
	case strings.TrimSpace(name) == "":
		return "", errors.New("a room needs a name")
	case len(name) > 200 || unquotable || !utf8.ValidString(name):
		return "", fmt.Errorf("%q is no room: it has a quote or a control character, or is too long", name)
	}
	return name, nil
}

// fold returns a screen name in the form in which the server compares them.
func fold(name string) string {
	return strings.ToLower(strings.ReplaceAll(name, " ", ""))
}
