package loadtest

import (
	"fmt"
	"strconv"
	"strings"
)

// Room is one in which a load keeps a command outstanding.
type Room struct {
	Name string
	// Players are in no other room.
	Players [2]string
	// Speaker and Command are those of the latest command.
	Speaker, Command string
}

// Rooms returns so many rooms, and their names.
func Rooms(count int) (rooms []*Room, names []string) {
	for i := range count {
		name := "#r" + strconv.Itoa(i)
		rooms, names = append(rooms, &Room{Name: name, Players: playersOf(name)}), append(names, name)
	}
	return rooms, names
}

func playersOf(room string) [2]string {
	number := strings.TrimPrefix(room, "#r")
	return [2]string{"ann" + number, "bob" + number}
}

// Load chooses a room's next command from a line of the bot's, or from an empty
// one at first. It reports false if the line does not end the reply.
type Load func(r *Room, line string) (bool, error)

// Repeat is the load of one command, said again and again.
func Repeat(command string) Load {
	return func(r *Room, _ string) (bool, error) {
		r.Speaker, r.Command = r.Players[0], command
		return true, nil
	}
}

// Duel is the load of a classic fight, begun with DuelSetUp, in which each
// player does the first thing that the bot offers.
func Duel(r *Room, line string) (bool, error) {
	if line == "" {
		r.Speaker, r.Command = r.Players[0], "!status"
		return true, nil
	}
	if cause, ok := strings.CutPrefix(line, r.Speaker+": "); ok && !strings.HasPrefix(cause, "!") {
		return false, fmt.Errorf("%s in %s was refused: %s", r.Command, r.Name, line)
	}
	called, offer, prompted := strings.Cut(line, ": !")
	if !prompted {
		return false, nil
	}
	r.Speaker, r.Command = called[strings.LastIndexAny(called, " ,")+1:], "!"+offer[:strings.IndexAny(offer+" ", " ,")]
	if r.Command == "!attack" {
		r.Command += " with Bolt"
	}
	return true, nil
}

// DuelSetUp returns the steps, of one command each, that begin a fight too long to end.
func DuelSetUp() []Load {
	var steps []Load
	for i, command := range []string{
		"!new char SELF hp=1000000", "!new char SELF hp=1000000",
		"!new power Bolt speed=2 damage=2d6", "!new power Bolt speed=2 damage=2d6", "!fight OTHER", "!join",
	} {
		steps = append(steps, func(r *Room, line string) (bool, error) {
			r.Speaker, r.Command = r.Players[i%2], strings.NewReplacer("SELF", r.Players[i%2], "OTHER", r.Players[1-i%2]).Replace(command)
			return command != "!join" || strings.Contains(line, ": !"), nil // The first round ends with a prompt.
		})
	}
	return steps
}

// StartDuels plays DuelSetUp in each room.
func (s *Server) StartDuels(rooms []*Room) error {
	for _, step := range DuelSetUp() {
		if err := s.Once(rooms, step); err != nil {
			return err
		}
	}
	return nil
}

// Once has one command answered in each room.
func (s *Server) Once(rooms []*Room, load Load) error {
	return s.Drive(rooms, load, func(*Room, string) bool { return false })
}

// Drive keeps one command outstanding in each room. answered is told of each
// whole reply's last line, and says whether that room goes on.
func (s *Server) Drive(rooms []*Room, load Load, answered func(r *Room, line string) bool) error {
	waiting := map[string]*Room{}
	for _, r := range rooms {
		if _, err := load(r, ""); err != nil {
			return err
		}
		waiting[r.Name] = r
		s.Say(r.Name, r.Speaker, r.Command)
	}
	for len(waiting) > 0 {
		name, line, err := s.Next()
		if err != nil {
			return err
		}
		r := waiting[name]
		if r == nil {
			return fmt.Errorf("nobody asked for this in %s: %s", name, line)
		}
		switch whole, err := load(r, line); {
		case err != nil:
			return err
		case !whole:
		case answered(r, line):
			s.Say(r.Name, r.Speaker, r.Command)
		default:
			delete(waiting, name)
		}
	}
	return nil
}
