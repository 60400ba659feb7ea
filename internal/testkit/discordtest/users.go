package discordtest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// User is a member of the server.
type User struct {
	ID, Nick string
	// Direct is their channel with the bot.
	Direct *Channel

	server                *Server
	roles                 []string
	gone, refusesMessages bool
}

// AddUser makes a member, of whom no event tells.
func (s *Server) AddUser(nick string, roles ...string) *User {
	s.mu.Lock()
	defer s.mu.Unlock()
	u := &User{ID: s.newID(), Nick: nick, server: s, roles: roles}
	u.Direct = &Channel{ID: s.newID(), kind: direct, members: []*User{u}}
	s.users[u.ID], s.channels[u.Direct.ID] = u, u.Direct
	return u
}

// Mention returns the user's.
func (u *User) Mention() string { return "<@" + u.ID + ">" }

// SetRoles changes the user's roles, of which no event tells.
func (u *User) SetRoles(roles ...string) { u.server.Do(func() { u.roles = roles }) }

// Leave takes the user off the server, of which no event tells.
func (u *User) Leave() { u.server.Do(func() { u.gone = true }) }

// RefuseMessages turns direct ones off.
func (u *User) RefuseMessages() { u.server.Do(func() { u.refusesMessages = true }) }

var mention = regexp.MustCompile(`<@!?(\d+)>`)

// Say posts a message.
func (u *User) Say(c *Channel, text string) {
	u.SayOddly(c, text, "MESSAGE_CREATE", "type", 0)
}

// SayOddly posts a message as some event, with one more field.
func (u *User) SayOddly(c *Channel, text, event, key string, value any) {
	s := u.server
	s.mu.Lock()
	defer s.mu.Unlock()
	m := object{"id": s.newID(), "type": 0, "channel_id": c.ID, "author": u.object(), "content": text}
	if c.kind != direct {
		m["guild_id"], m["member"] = Guild, u.member()
	}
	mentions := []object{}
	for _, match := range mention.FindAllStringSubmatch(text, -1) {
		if other := s.users[match[1]]; other != nil {
			mentions = append(mentions, other.object().with("member", other.member()))
		}
	}
	if !s.showsContent && c.kind != direct && !strings.Contains(text, "<@"+Bot+">") {
		m["content"] = ""
	}
	c.archived = false // Discord would tell of that first, but nothing promises the order.
	s.dispatch(event, m.with("mentions", mentions).with(key, value))
}

// Interaction is a press or a slash command. Its fields are read with the server locked.
type Interaction struct {
	// Took is how long its first answer did, or 0 if there is none.
	Took time.Duration
	// Suggested are the names and values of a completion's answer.
	Suggested [][2]string

	id, token string
	kind      int
	user      *User
	channel   *Channel
	made      time.Time
	// original is the message that was pressed, or the one that answers a command. It is loading until it has words.
	original *Message
	loading  bool
	form     string
}

func (u *User) interact(c *Channel, kind int, data object, pressed *Message) *Interaction {
	s := u.server
	i := &Interaction{id: s.newID(), token: "token-" + s.newID(), kind: kind, user: u, channel: c, made: time.Now().Add(-s.Lag), original: pressed}
	s.tokens[i.token] = i
	event := object{"id": i.id, "type": kind, "token": i.token, "channel_id": c.ID, "channel": c.object(), "data": data, "user": u.object()}
	if c.kind != direct {
		delete(event, "user")
		event["guild_id"], event["member"] = Guild, u.member().with("user", u.object()).with("permissions", fmt.Sprint(c.rights(u.ID, u.roles...)))
	}
	if pressed != nil {
		event["message"] = object{"id": pressed.ID, "flags": pressed.Flags}
	}
	s.dispatch("INTERACTION_CREATE", event)
	return i
}

// Press presses the first of a message's Labels that starts with some words, even if the bot has since taken it away.
func (u *User) Press(m Message, label string) *Interaction {
	s := u.server
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	at := slices.IndexFunc(m.controls(), func(c control) bool { return strings.HasPrefix(c.label, label) })
	if at < 0 || m.Only != nil && m.Only != u {
		s.t.Fatalf("%s cannot press %q on %s %q", u.Nick, label, m, m.Labels())
	}
	data := object{"custom_id": m.controls()[at].customID, "component_type": 2}
	if value := m.controls()[at].value; value != "" {
		data["values"], data["component_type"] = []string{value}, 3
	}
	return u.interact(m.Channel, 3, data, cmp.Or(s.messages[m.ID], &m))
}

// Fill waits for the form that answers a press, and submits it.
func (u *User) Fill(press *Interaction, text string) {
	s := u.server
	s.t.Helper()
	s.Await("a form", func() bool { return press.form != "" })
	inputs := []object{{"type": 18, "component": object{"type": 4, "value": text}}}
	s.Do(func() {
		u.interact(press.channel, 5, object{"custom_id": press.form, "components": inputs}, press.original)
	})
}

// Slash gives a slash command, whose options are written name=value.
func (u *User) Slash(c *Channel, name string, options ...string) (i *Interaction) {
	u.server.t.Helper()
	data := u.commandData(name, options)
	u.server.Do(func() { i = u.interact(c, 2, data, nil) })
	return i
}

// Complete returns the values that are suggested for the last of some options.
func (u *User) Complete(c *Channel, name string, options ...string) (values []string) {
	s := u.server
	s.t.Helper()
	data := u.commandData(name, options)
	data["options"].([]object)[len(options)-1]["focused"] = true
	var i *Interaction
	s.Do(func() { i = u.interact(c, 4, data, nil) })
	s.Await("a completion", func() bool { return i.Took > 0 })
	for _, suggested := range i.Suggested {
		values = append(values, suggested[1])
	}
	return values
}

func (u *User) commandData(name string, options []string) object {
	s := u.server
	s.t.Helper()
	commands, given := s.Commands(), []object{}
	at := slices.IndexFunc(commands, func(c Command) bool { return c.Name == name })
	for _, option := range options {
		key, value, _ := strings.Cut(option, "=")
		if given = append(given, object{"name": key, "value": value}); value == "true" {
			given[len(given)-1]["value"] = true
		}
		if at >= 0 && !strings.Contains(fmt.Sprint(commands[at].Options), "{"+key+" ") {
			at = -1
		}
	}
	if at < 0 {
		s.t.Fatalf("there is no /%s %q among %v", name, options, commands)
	}
	return object{"name": name, "options": given}
}
