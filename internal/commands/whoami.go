package commands

import (
	"cmp"
	"strings"

	"rollbot/chat"
	"rollbot/internal/lists"
	"rollbot/internal/people"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

// mostSearched bounds the sheets of a kind that are read to find a stranger's.
const mostSearched = 500

var whoamiCommand = &Command{
	Name: "whoami", RefusedInAs: true,
	Summary: "Tells you in private who you are to the bot: your identity, your role and why, your characters, and the admins entry that would match you.",
	Scope:   AnyTable,
	Uses:    []Use{{Reach: table.Lookup, Run: whoami}},
}

func whoami(c *Context) error {
	user, origin := c.Room.User, chat.Origin{}
	if c.Site.Whois != nil && !people.AtSeat(user) && !c.Room.Relayed(user) {
		origin, _ = c.Site.Whois(c.Room.ID.Network, c.Room.Handle(user))
	}
	pointToPrivate(c, "the answer")
	audience := rounds.ToSpeaker
	if c.Room.RoomOnly() {
		audience = rounds.ToRoom // Nothing private passes through a relay.
	}
	c.Tellf(audience, "You are %s (person %d), known by %s.", speech.Name(user.Nick), c.Speaker, knownBy(user))
	if c.Room.ID.Private() {
		c.Tellf(audience, "You are at no table; ask in its room for your role there.")
	} else {
		c.Tellf(audience, "In %s you are %s.", c.Log.RoomName(), roleAndWhy(c, origin))
		own := c.Characters()
		c.Tellf(audience, "Your characters in %s: %s.", c.Game.Name, cmp.Or(rounds.Named(own, "and"), rounds.None))
		if hint := c.NamesakesSheets(); hint != "" {
			c.Tellf(audience, "%s", hint)
		}
	}
	if origin.Admin != "" {
		c.Tellf(audience, "The admins entry %q matches you.", origin.Admin)
	} else if origin.AdminEntry != "" {
		c.Tellf(audience, "To be a CM everywhere, have whoever runs me add this to the config: admins = [%q]", origin.AdminEntry)
	}
	return nil
}

// Characters returns those that the speaker plays.
func (c *Context) Characters() []rounds.Record {
	return lists.Filter(c.Owned(c.Speaker), func(r rounds.Record) bool { return c.KindOf(r).Playable })
}

func knownBy(user chat.User) string {
	switch {
	case people.AtSeat(user):
		return "your seat in this browser"
	case user.Unprivileged:
		return "your name behind a relay"
	}
	return user.Identity
}

func roleAndWhy(c *Context, origin chat.Origin) string {
	switch user := c.Room.User; {
	case user.Unprivileged:
		return "a player, as all are who speak through a relay"
	case !c.CM:
		return "a player: no operator, no admin, and not named with " + speech.Command("cm add")
	case origin.Admin != "":
		return "a CM, since you are an admin"
	case user.Operator && c.Room.ID.Hosted():
		return "a CM, since you are the host"
	case user.Operator:
		return "a CM, for as long as you are an operator"
	}
	return "a CM, since a CM has named you one"
}

// NamesakesSheets says which characters belong to someone else who had the speaker's
// nick, as the speaker did before their address changed. It is empty if there are none.
func (c *Context) NamesakesSheets() string {
	if c.Room.Capabilities.Mention != nil {
		return "" // An identity there never changes, so a namesake is someone else.
	}
	var theirs []rounds.Record
	nick := parser.Fold(strings.TrimRight(c.Who(), "_"))
	for _, kind := range c.Game.Kinds {
		if !kind.Playable {
			continue
		}
		first, _ := c.First(kind.Name, mostSearched)
		for _, record := range first {
			if player := record.Head().Player; player != 0 && player != c.Speaker && parser.Fold(c.Nick(player)) == nick && !c.Room.Holds(player) {
				theirs = append(theirs, record)
			}
		}
	}
	if theirs == nil {
		return ""
	}
	return speech.Format("%s to another %s, or is kept for that nick. If that is you, a CM hands it over with !set %s player=%s",
		rounds.Agreeing(theirs, "belongs", "belong"), c.Nick(theirs[0].Head().Player), rounds.Typed(theirs[0].Head().Name), c.Who())
}
