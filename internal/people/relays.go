package people

import (
	"strings"

	"rollbot/chat"
)

// Relayed reports whether a user speaks through a bridge, and so can be sent no private
// message. A bridge that gives each speaker a nick puts a slash in it, as in Ann/discord.
func Relayed(user chat.User) bool {
	return user.Unprivileged || strings.Contains(user.Nick, "/") && !AtSeat(user)
}

// RoomOnly reports whether the speaker can be answered nowhere but in the room.
func (r *Room) RoomOnly() bool {
	return Relayed(r.User) && !r.ID.Private()
}
