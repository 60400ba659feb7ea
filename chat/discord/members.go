package discord

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"rollbot/chat"
	"rollbot/internal/lists"
)

// userOf returns a member as the referee knows them, who has some rights where they are.
func (c *client) userOf(m member, guildID string, rights permissions) chat.User {
	config := c.config.Load()
	makesCM := func(id string) bool {
		name := c.servers.role(guildID, id).Name
		return slices.ContainsFunc(config.CMRoles, func(named string) bool { return named == id || strings.EqualFold(named, name) })
	}
	return chat.User{
		Nick: cmp.Or(cleanName(m.Nick), cleanName(m.User.GlobalName), cleanName(m.User.Username), "Someone"), Identity: m.User.ID,
		Operator: rights.has(manageMessages) || slices.Contains(config.Admins, m.User.ID) || slices.ContainsFunc(m.Roles, makesCM),
	}
}

var errNotThere = errors.New("they are not in that channel")

// lookUp asks Discord who someone is in a place now. Without a privileged intent, no event tells of their leaving or of their roles.
func (c *client) lookUp(ctx context.Context, id string, in place) (found chat.User, err error) {
	var m member
	err = retry(ctx, aFewTimes, func() (err error) {
		m, err = get[member](ctx, c.api, "/guilds/{}/members/{}", in.GuildID, id)
		return err
	})
	rights := c.servers.rightsOf(m, in)
	if err == nil && in.Type == privateThread && !rights.has(manageThreads) {
		_, err = get[ignored](ctx, c.api, "/channels/{}/thread-members/{}", in.ID, id)
	}
	if r, ok := errors.AsType[refusal](err); ok && r.Status == http.StatusNotFound || err == nil && (!rights.has(viewChannel) || m.User.Bot) {
		return found, errNotThere
	}
	return c.userOf(m, in.GuildID, rights), err
}

// check tells the referee who someone is in a room now, and returns that. One who cannot be checked is taken to be out of it.
func (c *client) check(ctx context.Context, id, key string) (found chat.User, there bool) {
	in, known := c.servers.place(key)
	if !known || c.rooms.stayIn(key) == nil {
		return found, false
	}
	found, err := c.lookUp(ctx, id, in)
	if err == nil {
		c.tell(in.room, chat.Present{Room: in.room, User: found}, found)
		return found, true
	}
	if errors.Is(err, errNotThere) {
		c.tell(in.room, chat.Expelled{Room: in.room, Covers: func(identity string) bool { return identity == id }})
	} else {
		c.fail("could not look a member up", err)
	}
	c.tell(in.room, chat.Absent{Room: in.room, Nick: mention(id)}, chat.User{Identity: id})
	return chat.User{}, false
}

// checkOperators keeps someone who has lost their rights from using them at a seat in a browser.
func (c *client) checkOperators(ctx context.Context) {
	tables := c.desk.Tables()
	for id, keys := range c.rooms.operated() {
		for _, key := range keys {
			if slices.Contains(tables, key) {
				c.check(ctx, id, key)
			}
		}
	}
}

// inPrivate returns the sender of a direct message, once their rights are up to date wherever it could use them.
func (c *client) inPrivate(ctx context.Context, sender user) chat.User {
	who := c.userOf(member{User: sender}, "", 0)
	own, keys := c.desk.TableOf(who), c.rooms.operated()[sender.ID]
	if keys != nil {
		// They may have just chosen another table, which is not saved yet.
		tables := c.desk.Tables()
		keys = lists.Filter(keys, func(key string) bool { return key != own && slices.Contains(tables, key) })
	}
	for _, key := range keys {
		c.check(ctx, sender.ID, key)
	}
	if found, there := c.check(ctx, sender.ID, own); there {
		who.Nick = found.Nick
	}
	return who
}
