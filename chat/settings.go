package chat

// Secret is a password. It hides itself when printed or logged.
type Secret string

// MarshalText implements encoding.TextMarshaler.
func (s Secret) MarshalText() ([]byte, error) {
	return []byte(s.String()), nil
}

func (s Secret) String() string {
	if s == "" {
		return ""
	}
	return "(secret)"
}

// InvitePolicy says who may bring the bot into a room.
type InvitePolicy string

// The policies. The zero value means ByAdmins.
const (
	ByAdmins InvitePolicy = "admins"
	ByAnyone InvitePolicy = "anyone"
	// ByNobody also keeps the bot out of the rooms to which it was invited before.
	ByNobody InvitePolicy = "nobody"
)

// maxInvitedRooms keeps strangers from using up the rooms that a server allows.
const maxInvitedRooms = 50

// Allows reports whether to take an invitation, with so many taken already.
func (p InvitePolicy) Allows(fromAdmin bool, taken int) bool {
	return p != ByNobody && (fromAdmin || p == ByAnyone && taken < maxInvitedRooms)
}
