package play

import (
	"slices"
	"strings"

	"rollbot/chat"
)

// enterRoom follows :room. "NETWORK/#room" is a table that a daemon wrote.
func (t *Table) enterRoom(name string) error {
	network, _, foreign := strings.Cut(name, "/")
	if !foreign || strings.HasPrefix(name, "#") || network == Network {
		t.network, t.room = Network, roomNamed("#"+strings.TrimPrefix(strings.TrimPrefix(name, Network+"/"), "#"))
		t.speaker = t.user(t.speaker.Nick, t.speaker.Operator)
		return nil
	}
	network, room, err := t.Referee().FindRoom(name)
	if err != nil {
		return err
	}
	t.network, t.room = network, room
	t.speaker = t.user(t.speaker.Nick, t.speaker.Operator)
	if slices.Contains(t.rehearsed, place{network, room}) {
		return nil
	}
	t.rehearsed = append(t.rehearsed, place{network, room})
	can := t.options.Referee.Capabilities[Network]
	can.Summon, can.Rehearsal = nil, true
	t.options.Referee.Capabilities[network] = can // For a restart.
	t.Referee().Declare(network, can)
	t.follow(network, chat.Entered{Room: room})
	return t.Referee().Rehearse(t.Now(), network, room)
}

type place struct {
	network string
	room    chat.Room
}

// user is who a nick is: in a rehearsal, whoever last had it on that network.
func (t *Table) user(nick string, operator bool) chat.User {
	user := User(nick)
	if t.network != Network {
		if known, ok := t.Referee().UserCalled(t.network, nick); ok {
			user = known
		}
	}
	user.Operator = operator
	return user
}
