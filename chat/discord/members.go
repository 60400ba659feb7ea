package discord

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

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
		Operator: rights.has(manageMessages) || slices.Contains(config.Admins, m.User.ID) ||
			slices.ContainsFunc(m.Roles, makesCM) && m.Silenced.Before(time.Now()),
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

// check tells the referee who someone is in a room now, and returns that. One who cannot be checked has no rights there.
func (c *client) check(ctx context.Context, id, key string) (chat.User, error) {
	in, known := c.servers.place(key)
	if !known || !c.config.Load().serves(in.GuildID) {
		return chat.User{}, errNotThere
	}
	found, err := c.lookUp(ctx, id, in)
	switch {
	case err == nil:
		c.tell(in.room, chat.Present{Room: in.room, User: found}, found)
		return found, nil
	case errors.Is(err, errNotThere):
		c.tell(in.room, chat.Expelled{Room: in.room, Covers: func(identity string) bool { return identity == id }})
	default:
		c.fail("could not look a member up", err)
	}
	c.tell(in.room, chat.Absent{Room: in.room, Nick: mention(id)}, chat.User{Identity: id})
	return chat.User{}, err
}

// checkOperators keeps someone who has lost their rights from using them at a seat in a browser.
func (c *client) checkOperators(ctx context.Context) {
	tables := c.desk.Tables()
	for id, keys := range c.rooms.operated() {
		for _, key := range keys {
			if slices.Contains(tables, key) {
				_, _ = c.check(ctx, id, key) // The referee is told how it went.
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
		_, _ = c.check(ctx, sender.ID, key) // The referee is told how it went.
	}
	if found, err := c.check(ctx, sender.ID, own); err == nil {
		who.Nick = found.Nick
	}
	return who
}
