package discord

import (
	"fmt"
	"slices"
	"time"
)

const (
	administrator  permissions = 1 << 3
	viewChannel    permissions = 1 << 10
	sendMessages   permissions = 1 << 11
	manageMessages permissions = 1 << 13
	embedLinks     permissions = 1 << 14
	attachFiles    permissions = 1 << 15
	readHistory    permissions = 1 << 16
	connect        permissions = 1 << 20
	manageThreads  permissions = 1 << 34
	sendInThreads  permissions = 1 << 38

	allPermissions = ^permissions(0)
)

// needs are the permissions that the bot asks for, as Discord's settings name them.
var needs = []struct {
	bit  permissions
	name string
}{
	{viewChannel, "View Channel"}, {sendMessages, "Send Messages"}, {sendInThreads, "Send Messages in Threads"},
	{embedLinks, "Embed Links"}, {attachFiles, "Attach Files"}, {readHistory, "Read Message History"},
}

func invitation(application string) string {
	var all permissions
	for _, need := range needs {
		all |= need.bit
	}
	return fmt.Sprintf("https://discord.com/oauth2/authorize?client_id=%s&scope=bot&permissions=%d", application, all)
}

func (p permissions) has(wanted permissions) bool {
	return p&wanted == wanted
}

// missing names those of some permissions that the bot needs, and these lack.
func (p permissions) missing(among permissions) (names []string) {
	for _, need := range needs {
		if among.has(need.bit) && !p.has(need.bit) {
			names = append(names, need.name)
		}
	}
	return names
}

// rightsIn works out what a member may do in a channel. The role of everyone has the server's id.
func (s *server) rightsIn(c channel, m member) permissions {
	rights := s.roles[s.id].Permissions
	for _, id := range m.Roles {
		rights |= s.roles[id].Permissions
	}
	if m.User.ID == s.owner || rights.has(administrator) {
		return allPermissions
	}
	for _, ids := range [][]string{{s.id}, m.Roles, {m.User.ID}} {
		var allow, deny permissions
		for _, o := range c.Overwrites {
			// Some servers list everyone's role among a member's.
			if slices.Contains(ids, o.ID) && (o.ID != s.id || len(ids) == 1) {
				allow, deny = allow|o.Allow, deny|o.Deny
			}
		}
		rights = rights&^deny | allow
	}
	switch {
	case !rights.has(viewChannel), (c.Type == voiceChannel || c.Type == stageChannel) && !rights.has(connect):
		return 0
	case m.Silenced.After(time.Now()):
		return rights & (viewChannel | readHistory)
	}
	return rights
}

func (t channelType) isThread() bool {
	return t == announcementThread || t == publicThread || t == privateThread
}

func (t channelType) isForum() bool {
	return t == forumChannel || t == mediaChannel
}

// toSpeak returns what it takes to speak in a channel of this type, or in a forum's posts.
func (t channelType) toSpeak() permissions {
	if t.isThread() || t.isForum() {
		return viewChannel | sendInThreads
	}
	return viewChannel | sendMessages
}

// wanted returns all that the bot has a use for in a channel of this type. It is nothing if that is no room.
func (t channelType) wanted() permissions {
	const extras = embedLinks | attachFiles | readHistory
	switch {
	case t == textChannel || t == announcementChannel:
		return t.toSpeak() | sendInThreads | extras
	case t == voiceChannel || t == stageChannel || t == privateThread || t.isForum():
		return t.toSpeak() | extras
	}
	return 0
}
