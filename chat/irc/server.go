package irc

import (
	"strconv"
	"strings"

	"github.com/lrstanley/girc"
)

// server is what the server has said about itself.
type server struct {
	offered []string
	caps    map[string]bool

	caseMapping string
	nickLength  int
	whox        bool
	// rankModes and rankSymbols are "ov" and "@+", highest first.
	rankModes, rankSymbols string
	// Modes that always take a parameter, and those that take one when set.
	alwaysParam, setParam string
}

func newServer() server {
	return server{
		caps: map[string]bool{}, caseMapping: "rfc1459",
		rankModes: "ov", rankSymbols: "@+", alwaysParam: "beIk", setParam: "l",
	}
}

// fold returns a nick or a channel's name in the form in which the server compares them.
func (s *server) fold(name string) string {
	last := byte('Z')
	switch s.caseMapping {
	case "rfc1459":
		last = '^'
	case "strict-rfc1459", "rfc1459-strict":
		last = ']'
	case "rfc7613", "rfc8265", "precis":
		return strings.ToLower(name)
	}
	folded := []byte(name)
	for i, c := range folded {
		if 'A' <= c && c <= last {
			folded[i] = c + 'a' - 'A'
		}
	}
	return string(folded)
}

// operates reports whether a member's modes include operator or a higher rank.
func (s *server) operates(modes string) bool {
	return strings.ContainsAny(modes, s.rankModes[:strings.IndexByte(s.rankModes, 'o')+1])
}

// hasAccounts reports whether accounts can be trusted not to go stale.
func (s *server) hasAccounts() bool {
	return s.caps[capAccountTag] || s.caps[capAccountNotify]
}

func (s *session) onSupport(e *girc.Event) {
	for _, token := range e.Params {
		switch name, value, _ := strings.Cut(token, "="); name {
		case "CASEMAPPING":
			s.server.caseMapping = strings.ToLower(value)
			s.caseMapping.Store(s.server.caseMapping)
		case "NICKLEN":
			s.server.nickLength, _ = strconv.Atoi(value)
		case "WHOX":
			s.server.whox = true
		case "BOT":
			if len(value) == 1 {
				s.urgent = append(s.urgent, "MODE "+s.self.nick+" +"+value)
			}
		case "PREFIX":
			if modes, symbols, _ := strings.Cut(strings.TrimPrefix(value, "("), ")"); len(modes) == len(symbols) {
				s.server.rankModes, s.server.rankSymbols = modes, symbols
			}
		case "CHANMODES":
			if kinds := strings.Split(value, ","); len(kinds) >= 3 {
				s.server.alwaysParam, s.server.setParam = kinds[0]+kinds[1], kinds[2]
			}
		}
	}
}
