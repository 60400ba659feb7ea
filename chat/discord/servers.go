package discord

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"rollbot/chat"
	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
)

// servers is what the gateway has told of servers and their channels. It is safe for concurrent use.
type servers struct {
	mu          sync.RWMutex
	self        user
	application string
	all         map[string]*server
	// channels has the threads too, but no public one that is archived.
	channels map[string]channel
}

type server struct {
	id, name, owner string
	roles           map[string]role
	// self is nil if the bot has not been told its own roles.
	self *member
}

// cleanName makes a name of Discord's safe to speak.
func cleanName(name string) string {
	return parser.Clean(name)
}

func (s *servers) identity() (self user, application string) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.self, s.application
}

func (s *servers) begin(r ready) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.self, s.application = r.User, r.Application.ID
	s.all, s.channels = map[string]*server{}, map[string]channel{}
	for _, g := range r.Guilds {
		s.addGuild(g)
	}
}

// roleChange and threadChange have the fields of several events each.
type (
	roleChange struct {
		GuildID string `json:"guild_id"`
		Role    role   `json:"role"`
		Deleted string `json:"role_id"`
	}
	threadChange struct {
		ID      string    `json:"id"`
		Threads []channel `json:"threads"`
		Removed []string  `json:"removed_member_ids"`
	}
)

// follow takes in an event, and reports whether it could change the rooms.
func (s *servers) follow(f frame) (changed bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.all == nil {
		return false, nil
	}
	switch f.Event {
	case "GUILD_CREATE", "GUILD_UPDATE":
		return true, on(f.Data, s.addGuild)
	case "GUILD_DELETE":
		return true, on(f.Data, func(g guild) {
			delete(s.all, g.ID)
			maps.DeleteFunc(s.channels, func(_ string, c channel) bool { return c.GuildID == g.ID })
		})
	case "GUILD_ROLE_CREATE", "GUILD_ROLE_UPDATE", "GUILD_ROLE_DELETE":
		return true, on(f.Data, s.changeRole)
	case "GUILD_MEMBER_UPDATE":
		return true, on(f.Data, func(m member) { s.noteSelf(m.GuildID, m) })
	case "CHANNEL_CREATE", "CHANNEL_UPDATE", "THREAD_CREATE", "THREAD_UPDATE":
		return true, on(f.Data, s.addChannel)
	case "CHANNEL_DELETE", "THREAD_DELETE":
		return true, on(f.Data, func(c channel) { delete(s.channels, c.ID) })
	case "THREAD_LIST_SYNC", "THREAD_MEMBERS_UPDATE":
		return true, on(f.Data, s.changeThreads)
	}
	return false, nil
}

func (s *servers) addGuild(g guild) {
	if g.Unavailable {
		return
	}
	known := cmp.Or(s.all[g.ID], &server{id: g.ID})
	known.name, known.owner, known.roles, s.all[g.ID] = cleanName(g.Name), g.OwnerID, map[string]role{}, known
	for _, r := range g.Roles {
		known.roles[r.ID] = r
	}
	for _, m := range g.Members {
		s.noteSelf(g.ID, m)
	}
	for _, c := range slices.Concat(g.Channels, g.Threads) {
		c.GuildID = g.ID
		s.addChannel(c)
	}
}

func (s *servers) noteSelf(guildID string, m member) {
	if known := s.all[guildID]; known != nil && m.User.ID == s.self.ID {
		known.self = &m
	}
}

func (s *servers) changeRole(change roleChange) {
	if known := s.all[change.GuildID]; known != nil && change.Deleted != "" {
		delete(known.roles, change.Deleted)
	} else if known != nil {
		known.roles[change.Role.ID] = change.Role
	}
}

func (s *servers) changeThreads(change threadChange) {
	for _, thread := range change.Threads {
		s.addChannel(thread)
	}
	if slices.Contains(change.Removed, s.self.ID) && s.channels[change.ID].Type == privateThread {
		delete(s.channels, change.ID)
	}
}

func (s *servers) addChannel(c channel) {
	c.Name, c.Latest = cleanName(c.Name), later(c.Latest, s.channels[c.ID].Latest)
	if forum := s.channels[c.ParentID]; forum.Type.isForum() {
		forum.Latest = later(forum.Latest, c.ID)
		s.channels[forum.ID] = forum
	}
	if s.channels[c.ID] = c; c.Thread.Archived && c.Type != privateThread {
		delete(s.channels, c.ID)
	}
}

// later returns the newer of two ids.
func later(a, b string) string {
	if len(a) > len(b) || len(a) == len(b) && a > b {
		return a
	}
	return b
}

// learn takes in a channel that the gateway has not told of, and is in use.
func (s *servers) learn(c channel) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.channels[c.ID]; !known && s.all[c.GuildID] != nil {
		c.Thread.Archived = false
		s.addChannel(c)
	}
}

// place is a channel or a thread, as it stands now.
type place struct {
	channel
	// room is its table's, and thread its own id if it is only a part of that.
	room   chat.Room
	thread string
	// rights are the bot's.
	rights permissions
}

func (p place) canSpeak() bool {
	return p.rights.has(p.Type.toSpeak())
}

func (s *servers) place(id string) (place, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.placeOf(s.channels[id])
}

func (s *servers) placeOf(c channel) (place, bool) {
	home, governing := s.all[c.GuildID], s.governing(c)
	if home == nil || governing.ID == "" {
		return place{}, false
	}
	p := place{channel: c, room: chat.Room{Name: "#" + c.Name, Key: c.ID}, rights: allPermissions}
	if c.Type.isThread() && c.Type != privateThread {
		p.room, p.thread = chat.Room{Name: "#" + governing.Name, Key: governing.ID}, c.ID
	}
	if home.self != nil {
		p.rights = home.rightsIn(governing, *home.self)
	}
	if c.Thread.Locked && !p.rights.has(manageThreads) {
		p.rights &^= sendInThreads
	}
	return p, true
}

// governing returns the channel whose overwrites hold in a channel or a thread.
func (s *servers) governing(c channel) channel {
	if c.Type.isThread() {
		return s.channels[c.ParentID]
	}
	return c
}

// openPost returns the latest of a forum's posts that is neither archived nor locked, if any.
func (s *servers) openPost(forum string) (id string) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, c := range s.channels {
		if c.ParentID == forum && !c.Thread.Locked {
			id = later(id, c.ID)
		}
	}
	return id
}

// rightsOf returns what a member may do in a place.
func (s *servers) rightsOf(m member, in place) permissions {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if home := s.all[in.GuildID]; home != nil {
		return home.rightsIn(s.governing(in.channel), m)
	}
	return 0
}

// role returns the zero role if a server has none of that id.
func (s *servers) role(guildID, id string) role {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if home := s.all[guildID]; home != nil {
		return home.roles[id]
	}
	return role{}
}

func (c *Config) serves(guildID string) bool {
	return len(c.Servers) == 0 || slices.Contains(c.Servers, guildID)
}

// roomPlaces returns every place that is a room, and that the bot can see.
func (s *servers) roomPlaces(config *Config) (rooms []place) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, c := range s.channels {
		if p, ok := s.placeOf(c); ok && c.Type.wanted() != 0 && config.serves(c.GuildID) && p.rights.has(viewChannel) {
			rooms = append(rooms, p)
		}
	}
	return rooms
}

// states says, for each server, which permissions the bot lacks where. A channel that is hidden from it is meant to be.
func (s *servers) states(config *Config) (states []chat.RoomState) {
	rooms := s.roomPlaces(config)
	slices.SortFunc(rooms, func(a, b place) int { return cmp.Compare(a.Name, b.Name) })
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, id := range slices.Sorted(maps.Keys(s.all)) {
		own := lists.Filter(rooms, func(p place) bool { return p.GuildID == id })
		var lacking lists.Groups[string]
		for _, p := range own {
			if names := p.rights.missing(p.Type.wanted()); names != nil {
				lacking.Add(rounds.Series(names, "and"), p.room.Name)
			}
		}
		troubles := lists.Map(lacking.Keys, func(names string) string { return "lacks " + names + " in " + rounds.Some(lacking.Of[names], "and") })
		if !config.serves(id) {
			troubles = []string{"not served, since servers in the config leaves it out"}
		} else if own == nil {
			troubles = []string{"lacks View Channel in every channel"}
		}
		states = append(states, chat.RoomState{Name: fmt.Sprintf("%s (%s)", s.all[id].name, id), Trouble: strings.Join(troubles, "; ")})
	}
	return states
}
