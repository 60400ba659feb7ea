package discord

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"rollbot/chat"
	"rollbot/internal/lists"
	"rollbot/internal/transport"
)

// hear takes a new message. Those of bots and webhooks are passed over, and with them the copies that Tupperbox and PluralKit post.
func (c *client) hear(m message) {
	isTyped := m.Type == plainMessage || m.Type == replyMessage
	if !isTyped || m.Author.Bot || m.WebhookID != "" || m.Content == "" || m.GuildID != "" && !c.config.Load().serves(m.GuildID) {
		return
	}
	c.hearing.add(m.ChannelID, func(ctx context.Context) {
		heard, in := transport.Message{ID: m.ID}, place{}
		if m.GuildID == "" {
			heard.From = c.inPrivate(ctx, m.Author)
			c.outbox.directs.Store(m.Author.ID, m.ChannelID)
		} else {
			var known bool
			// Nobody would hear what came of a command where the bot cannot speak.
			if in, known = c.locate(ctx, m.ChannelID); !known || !in.canSpeak() {
				return
			}
			m.Author.Member = m.Member
			heard.From, _ = c.seenIn(in, m.Author)
		}
		c.pass(ctx, heard, in, m.Content, m.Mentions)
	})
}

// seenIn returns someone of whom a message tells, and reports whether they can see its place.
func (c *client) seenIn(in place, u user) (chat.User, bool) {
	var m member
	if u.Member != nil {
		m = *u.Member
	}
	m.User = u
	rights := c.servers.rightsOf(m, in)
	return c.userOf(m, in.GuildID, rights), u.Member != nil && rights.has(viewChannel) && !u.Bot
}

var (
	// reference is a mention of a user, a role or a channel, or a server's own emoji.
	reference = regexp.MustCompile(`<(@!?|@&|#|a?:\w+:)(\d{1,20})>`)
	// escaped is what people must type for Discord to show 2d6*2*3 as it is.
	escaped = regexp.MustCompile(`\\([*_~|\\])`)
	// actedOut is what Discord makes of "/me".
	actedOut = regexp.MustCompile(`(?s)^_([^_].*)_$`)
)

// mostLookups bounds the requests that one line can cause.
const mostLookups = 5

// pass gives the referee a line, in the words that it knows. mentions are those of whom Discord has told.
func (c *client) pass(ctx context.Context, heard transport.Message, in place, text string, mentions []user) {
	heard.Room, heard.Thread, heard.BotNick = in.room, in.thread, c.botNick()
	self, _ := c.servers.identity()
	var named []string
	typed := strings.TrimSpace(text)
	heard.Text = reference.ReplaceAllStringFunc(escaped.ReplaceAllString(typed, "$1"), func(found string) string {
		parts := reference.FindStringSubmatch(found)
		kind, id := parts[1], parts[2]
		other, _ := c.servers.place(id)
		// The bot has a role of its own name, which people pick by mistake.
		switch role := c.servers.role(in.GuildID, id); {
		case id == self.ID || role.Tags.BotID == self.ID:
			return "@" + heard.BotNick
		case kind == "#" && in.ID != "" && other.GuildID == in.GuildID && other.Type != privateThread && c.servers.rightsOf(member{}, other) != 0:
			// Only the name of a channel that everyone can see is no secret.
			return other.room.Name
		case kind == "@&":
			return "@" + cleanName(role.Name)
		case kind[0] == '@':
			named = lists.AppendNew(named, id)
			return mention(id)
		case kind == "#":
			return found
		}
		return strings.TrimPrefix(kind, "a")
	})
	if rest, ok := strings.CutPrefix(heard.Text, "@"+heard.BotNick); ok && strings.HasPrefix(typed, "<@") {
		heard.Text = heard.BotNick + ": " + strings.TrimLeft(rest, ":, ")
	} else if parts := actedOut.FindStringSubmatch(heard.Text); parts != nil {
		heard.Text, heard.Action = parts[1], true
	}
	for i, id := range named {
		if who, there := c.mentioned(ctx, in, id, mentions, i < mostLookups); there {
			heard.Mentioned = append(heard.Mentioned, who)
			c.tell(in.room, chat.Present{Room: in.room, User: who}, who)
		}
	}
	c.tell(in.room, heard, heard.From)
}

// mentioned returns whom a mention names, if they can see a place. Discord tells of those in a message, and not of those in a slash command.
func (c *client) mentioned(ctx context.Context, in place, id string, told []user, mayAsk bool) (chat.User, bool) {
	i := slices.IndexFunc(told, func(u user) bool { return u.ID == id })
	switch {
	case in.ID == "":
	case i >= 0 && (told[i].Member != nil || told[i].Bot):
		return c.seenIn(in, told[i])
	case mayAsk:
		found, err := c.lookUp(ctx, id, in)
		return found, err == nil
	}
	return chat.User{}, false
}
