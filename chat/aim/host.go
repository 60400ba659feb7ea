package aim

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"rollbot/chat"
)

const (
	// hostName is who speaks for the server in a room.
	hostName = "OnlineHost"
	// hostCommand is what the server takes for itself, and answers with dice.
	hostCommand = "//roll"
)

var hostDice = regexp.MustCompile(`^(.+) rolled (\d{1,2}) (\d{1,3})-sided (?:dice|die): ([\d ]+)$`)

type hostRoll struct {
	name  string
	sides int
	faces []int
}

// parseHostRoll reads "Alice rolled 2 6-sided dice: 5 4", if its numbers agree.
func parseHostRoll(text string) (hostRoll, bool) {
	match := hostDice.FindStringSubmatch(text)
	if match == nil {
		return hostRoll{}, false
	}
	roll := hostRoll{name: match[1]}
	roll.sides, _ = strconv.Atoi(match[3]) // The pattern allows only a few digits.
	for field := range strings.FieldsSeq(match[4]) {
		face, err := strconv.Atoi(field)
		if err != nil || face < 1 || face > roll.sides {
			return hostRoll{}, false
		}
		roll.faces = append(roll.faces, face)
	}
	return roll, roll.faces != nil && strconv.Itoa(len(roll.faces)) == match[2]
}

// hearHost takes a line that bears the host's name, and reports whether it is
// dealt with. Anyone can register that name, but only the real host speaks
// without being on the roster.
func (s *session) hearHost(r *room, line said, text string) bool {
	roll, ok := parseHostRoll(text)
	if !r.hasImpostor() {
		if ok && !s.isSelf(roll.name) {
			s.post(chat.Rolled{
				Room: r.Room, From: s.describe(roll.name), Sides: roll.sides, Faces: roll.faces,
				Adoptable: s.config.AdoptRolls && !line.whisper,
			})
		}
		return true
	}
	// A player whose //roll has no effect should learn why.
	if ok && s.config.AdoptRolls && !r.warned {
		r.warned = true
		const warning = `Someone here has the name %s, so the host's dice do not count until they leave. Roll with "%s: roll".`
		s.public.Put(chat.Reply{To: r.Name, Text: fmt.Sprintf(warning, hostName, s.self)})
	}
	return false
}

func (r *room) hasImpostor() bool {
	return r.members[fold(hostName)] != ""
}
