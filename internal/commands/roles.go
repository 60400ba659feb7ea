package commands

import (
	"slices"

	"rollbot/chat"
	"rollbot/internal/journal"
	"rollbot/internal/people"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

var (
	cmVerbArg = &rounds.Arg{Name: "add|remove|list", Form: rounds.Word, Optional: true}
	cmNickArg = &rounds.Arg{Name: "NICK", Form: rounds.Phrase, Optional: true}
	nickArg   = &rounds.Arg{Name: "NICK", Form: rounds.Phrase}
)

var roleCommands = []*Command{{
	Name: "cm", Aliases: []string{"gm", "allfather"}, Args: []*rounds.Arg{cmVerbArg, cmNickArg},
	Summary:     "Lists the CMs. A CM names others, or removes those so named.",
	Examples:    []string{"cm add Dee", "cm remove Dee", "cm list"},
	RefusedInAs: true, Controls: noControls,
	Uses: []Use{
		{When: startsWith("add"), Right: onlyCMMay("name or remove a CM"), Reach: table.Arrangement, Run: addCM},
		{When: startsWith("remove"), Right: onlyCMMay("name or remove a CM"), Reach: table.Arrangement, Run: removeCM},
		{Reach: table.Lookup, Run: listCMs},
	},
}, {
	Name: "ignore", Args: []*rounds.Arg{nickArg},
	Summary:     "Stops hearing a person at this table.",
	Examples:    []string{"ignore Dee"},
	RefusedInAs: true, Controls: noControls,
	Uses: []Use{{Right: onlyCM, Reach: table.Arrangement, Run: ignore}},
}, {
	Name: "unignore", Args: []*rounds.Arg{nickArg},
	Summary:     "Hears them again.",
	Examples:    []string{"unignore Dee"},
	RefusedInAs: true, Controls: noControls,
	Uses: []Use{{Right: onlyCM, Reach: table.Arrangement, Run: unignore}},
}, whoamiCommand}

func addCM(c *Context) error {
	if !c.Has(cmNickArg) {
		return rounds.Refusef("Say whom, as in !cm add Dee")
	}
	id, err := c.Person(c.Text(cmNickArg))
	if err != nil {
		return err
	}
	if user, _ := c.Room.Member(c.Room.HandleOf(id)); user.Unprivileged {
		return rounds.Refusef("%s speaks through a relay, which cannot prove who they are. Name someone on this network.", user.Nick)
	}
	if slices.Contains(c.Settings.CMs, id) {
		return rounds.Refusef("%s is a CM already. !cm list shows them all.", c.Nick(id))
	}
	return changeRole(c, id, "cm", "%s makes %s a CM.", func(s *table.Stored) { s.CMs = append(s.CMs, id) })
}

func removeCM(c *Context) error {
	if !c.Has(cmNickArg) {
		return rounds.Refusef("Say whom, as in !cm remove Dee")
	}
	id, ok := c.Room.Among(c.Settings.CMs, c.Text(cmNickArg))
	if !ok {
		return rounds.Refusef("%s was not named a CM here. An operator is one until they lose that mode.", parser.Quote(c.Text(cmNickArg)))
	}
	c.Room.Passes.End(func(pass people.Pass) bool { return pass.Kind == people.Invitation && pass.Person == id })
	return changeRole(c, id, "player", "%s removes %s as a CM.", func(s *table.Stored) { s.CMs = without(s.CMs, id) })
}

func without[T comparable](items []T, unwanted T) []T {
	return slices.DeleteFunc(items, func(item T) bool { return item == unwanted })
}

func listCMs(c *Context) error {
	if c.Has(cmVerbArg) {
		if _, err := parser.Choice(c.Text(cmVerbArg), "add", "remove", "list"); err != nil {
			return err
		}
	}
	nicks := c.Room.CMNicks()
	for _, id := range c.Settings.CMs {
		if !isPresentCM(c, id) {
			nicks = append(nicks, c.Nick(id))
		}
	}
	if nicks == nil {
		c.Sayf("%s A CM names others with !cm add NICK.", c.Room.WhomToAsk())
		return nil
	}
	c.Sayf("CMs: %s.", fitted(nicks, ", ", listWidth))
	return nil
}

func isPresentCM(c *Context, id rounds.PersonID) bool {
	return slices.ContainsFunc(c.Room.CMs(), func(cm chat.User) bool { return c.Room.Known(cm) == id })
}

func ignore(c *Context) error {
	id, err := c.Person(c.Text(nickArg))
	switch {
	case err != nil:
		return err
	case id == c.Speaker || slices.Contains(c.Settings.CMs, id) || isPresentCM(c, id):
		return rounds.Refusef("%s is a CM, and a CM is always heard. Remove them as one first.", c.Nick(id))
	case slices.Contains(c.Settings.Ignored, id):
		return rounds.Refusef("%s is ignored already. !unignore %[1]s ends that.", c.Nick(id))
	}
	err = changeRole(c, id, "ignored", "%s has me ignore %s at this table.", func(s *table.Stored) { s.Ignored = append(s.Ignored, id) })
	unseat(c, id)
	return err
}

func unignore(c *Context) error {
	user, _ := c.Room.Member(c.Text(nickArg))
	if barred := people.Fingerprint(user.Identity); slices.Contains(c.Settings.Barred, barred) {
		unbar := func(s *table.Stored) { s.Barred = without(s.Barred, barred) }
		return changeRole(c, c.Room.Identify(user), "player", "%s has me hear %s again.", unbar)
	}
	id, ok := c.Room.Among(c.Settings.Ignored, c.Text(nickArg))
	if !ok {
		return rounds.Refusef("%s is not ignored here. Type the nick in full.", parser.Quote(c.Text(nickArg)))
	}
	return changeRole(c, id, "player", "%s has me hear %s again.", func(s *table.Stored) { s.Ignored = without(s.Ignored, id) })
}

// changeRole stores and announces a person's new role. format takes the speaker's nick, and then theirs.
func changeRole(c *Context, id rounds.PersonID, role, format string, change func(*table.Stored)) error {
	c.Settings.Change(change)
	c.Emit(rounds.Event{Kind: journal.RoleSet, What: c.Nick(id), New: role})
	c.Sayf(format, c.Who(), c.Nick(id))
	return nil
}
