package discordtest

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// object is some JSON that the server sends.
type object map[string]any

func (c *Channel) object() object {
	o := object{"id": c.ID, "type": c.kind, "name": c.Name, "last_message_id": nil}
	if c.latestPost != "" {
		o["last_message_id"] = c.latestPost
	}
	if c.kind != direct {
		o["guild_id"] = Guild
	}
	if c.parent != nil {
		o["parent_id"], o["thread_metadata"] = c.parent.ID, object{"archived": c.archived, "locked": c.locked}
		return o
	}
	overwrites := []object{}
	for id, denied := range c.denied {
		overwrites = append(overwrites, object{"id": id, "allow": "0", "deny": fmt.Sprint(denied)})
	}
	o["permission_overwrites"] = overwrites
	return o
}

func (u *User) object() object {
	return object{"id": u.ID, "username": "user" + u.ID[len(u.ID)-4:], "global_name": nil}
}

func (u *User) member() object {
	return object{"nick": u.Nick, "roles": append([]string{}, u.roles...)}
}

func (o object) with(key string, value any) object {
	o[key] = value
	return o
}

func self() object {
	return object{"id": Bot, "username": "Referee", "bot": true}
}

// guild leaves out the threads that are archived.
func (s *Server) guild() object {
	channels, threads := []object{}, []object{}
	for _, c := range s.channels {
		if c.parent == nil && c.kind != direct {
			channels = append(channels, c.object().with("guild_id", nil))
		} else if c.parent != nil && !c.archived {
			threads = append(threads, c.object())
		}
	}
	role := func(id, name string, permissions uint64) object {
		return object{"id": id, "name": name, "permissions": fmt.Sprint(permissions)}
	}
	return object{
		"id": Guild, "name": "The Ring", "owner_id": "1", "channels": channels, "threads": threads,
		"members": []object{{"user": self(), "roles": []string{BotRole}}},
		"roles": []object{
			role(Guild, "@everyone", usual), role(Moderators, "Moderators", ManageMessages), role(Judges, "Judges", 0),
			role(BotRole, "Referee", 0).with("tags", object{"bot_id": Bot}),
		},
	}
}

// Message is one of the bot's.
type Message struct {
	ID      string
	Channel *Channel
	At      time.Time
	// Only is who alone can see it, if it is ephemeral or direct.
	Only *User
	// Pinged are the ids of those whom it notified.
	Pinged []string
	// File is the one that is attached.
	FileName, File string
	body
	where string
}

// body is a message as the bot sends it.
type body struct {
	Content string `json:"content"`
	Embeds  []struct {
		Description string `json:"description"`
	} `json:"embeds"`
	Components []Component `json:"components"`
	Mentions   *struct {
		Parse []string `json:"parse"`
		Users []string `json:"users"`
	} `json:"allowed_mentions"`
	Flags        int    `json:"flags"`
	Nonce        string `json:"nonce"`
	EnforceNonce bool   `json:"enforce_nonce"`
}

// String gives where it shows, and its words: "#arena: …", "#arena, to Ann: …" or "Ann: …". An embed's are in braces.
func (m Message) String() string {
	var embedded []string
	for _, embed := range m.Embeds {
		embedded = append(embedded, "{"+embed.Description+"}")
	}
	return m.where + ": " + m.Content + strings.Join(embedded, "")
}

// Component is a row, a button, a menu, an input or its label.
type Component struct {
	Type        int         `json:"type"`
	CustomID    string      `json:"custom_id"`
	Label       string      `json:"label"`
	Placeholder string      `json:"placeholder"`
	Components  []Component `json:"components"`
	Component   *Component  `json:"component"`
	Options     []struct {
		Label       string `json:"label"`
		Value       string `json:"value"`
		Description string `json:"description"`
	} `json:"options"`
}

// control is something that can be pressed or picked.
type control struct {
	label, customID, value string
}

func (m Message) controls() (all []control) {
	for _, row := range m.Components {
		for _, c := range row.Components {
			if c.Options == nil {
				all = append(all, control{c.Label, c.CustomID, ""})
			}
			for _, option := range c.Options {
				all = append(all, control{c.Placeholder + option.Label, c.CustomID, option.Value})
			}
		}
	}
	return all
}

// Labels gives those of its buttons, and those of its menus' options behind their placeholder.
func (m Message) Labels() (labels []string) {
	for _, c := range m.controls() {
		labels = append(labels, c.label)
	}
	return labels
}

// Offers reports whether one of its Labels starts with some words.
func (m Message) Offers(label string) bool {
	return slices.ContainsFunc(m.Labels(), func(own string) bool { return strings.HasPrefix(own, label) })
}

// Command is a slash command.
type Command struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Options     []struct {
		Name        string `json:"name"`
		Description string `json:"description"`
		Required    bool   `json:"required"`
	} `json:"options"`
}
