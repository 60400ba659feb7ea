package chat

import "time"

const (
	firstJoinRetry   = 15 * time.Second
	longestJoinRetry = 2 * time.Minute
	// KickPause is how long the bot stays out of a room that has put it out.
	KickPause = 20 * time.Second

	// InvitationLife is how long an invitation has to get the bot in.
	InvitationLife = time.Minute
	// These keep strangers from using up the rooms and the pace that a server allows.
	maxInvitedRooms    = 50
	maxOpenInvitations = 3
)

// JoinRetry spaces the attempts to join one room. The zero value allows one at once.
type JoinRetry struct {
	next  time.Time
	delay time.Duration
}

// Try reports whether an attempt is due, and if so counts it as made.
func (r *JoinRetry) Try(now time.Time) bool {
	if now.Before(r.next) {
		return false
	}
	r.delay = min(max(2*r.delay, firstJoinRetry), longestJoinRetry)
	r.next = now.Add(r.delay)
	return true
}

// StartAfter forgets the attempts so far, and allows the next after a pause.
func (r *JoinRetry) StartAfter(pause time.Duration) {
	*r = JoinRetry{next: time.Now().Add(pause)}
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

// Allows reports whether to take an invitation. Of those taken already, open
// have not got the bot in yet.
func (p InvitePolicy) Allows(fromAdmin bool, taken, open int) bool {
	return p != ByNobody && (fromAdmin || p == ByAnyone && taken < maxInvitedRooms && open < maxOpenInvitations)
}
