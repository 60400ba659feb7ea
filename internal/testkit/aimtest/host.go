package aimtest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

// rollCommand is looked for in the first text between tags, whatever follows it.
var rollCommand = regexp.MustCompile(`^(?:<[^>]*>)*//roll((?:-(?:dice|sides)\d{1,3}){0,2})\s*(?:<|$)`)

// QueueFaces decides the host's next dice. After them they are random.
func (s *Server) QueueFaces(faces ...int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faces = append(s.faces, faces...)
}

// line returns the fields of a CHAT_IN for what someone has said.
func (s *Server) line(from, text string) string {
	dice, sides, ok := parseRoll(text)
	if !ok {
		return ":" + from + ":F:" + text
	}
	words := []string{fmt.Sprintf("%s rolled %d %d-sided dice:", from, dice, sides)}
	for range dice {
		face := rand.IntN(sides) + 1
		if len(s.faces) > 0 {
			face, s.faces = s.faces[0], s.faces[1:]
		}
		words = append(words, strconv.Itoa(face))
	}
	return `:OnlineHost:F:<HTML><BODY BGCOLOR="#ffffff"><FONT LANG="0">` + strings.Join(words, " ") + "</FONT></BODY></HTML>"
}

func parseRoll(text string) (dice, sides int, ok bool) {
	match := rollCommand.FindStringSubmatch(text)
	if match == nil {
		return 0, 0, false
	}
	dice, sides = 2, 6
	for option := range strings.SplitSeq(match[1], "-") {
		if number, found := strings.CutPrefix(option, "dice"); found {
			dice, _ = strconv.Atoi(number)
		} else if number, found := strings.CutPrefix(option, "sides"); found {
			sides, _ = strconv.Atoi(number)
		}
	}
	return dice, sides, dice >= 1 && dice <= 15 && sides >= 1
}
