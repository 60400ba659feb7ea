package referee

import (
	"slices"

	"rollbot/parser"
	"rollbot/rounds"
)

// Kinds of event that the referee emits.
const (
	ruleSet    rounds.EventKind = "rule.set"
	gameChosen rounds.EventKind = "game.chosen"
	roleSet    rounds.EventKind = "role.set"
	diceForced rounds.EventKind = "dice.forced"
)

var (
	ruleArg   = &rounds.Arg{Name: "NAME [VALUE]", Form: rounds.Text, Optional: true}
	gameArg   = &rounds.Arg{Name: "NAME", Form: rounds.Word, Optional: true}
	cmVerbArg = &rounds.Arg{Name: "add|remove|list", Form: rounds.Word, Optional: true}
	cmNickArg = &rounds.Arg{Name: "NICK", Form: rounds.Phrase, Optional: true}
	nickArg   = &rounds.Arg{Name: "NICK", Form: rounds.Phrase}
)

func tableCommands() []*rounds.Command {
	return []*rounds.Command{{
		Name: "rule", Aliases: []string{"rules"}, Args: []*rounds.Arg{ruleArg},
		Summary:  "Lists the house rules, or explains one. A CM sets one with a value, or with default.",
		Examples: []string{"rule remind_after 5m", "rule roll", "rule"},
		Run:      general((*action).rule),
	}, {
		Name: "game", Args: []*rounds.Arg{gameArg},
		Summary:  "Says which game the table runs. A CM changes it; each game keeps its state, and answers with its name in front.",
		Examples: []string{"game classic", "game"},
		Run:      general((*action).chooseGame),
	}, {
		Name: "cm", Aliases: []string{"gm", "allfather"}, Args: []*rounds.Arg{cmVerbArg, cmNickArg},
		Summary:  "Lists the CMs. A CM names others, or removes those so named.",
		Examples: []string{"cm add Dee", "cm remove Dee", "cm list"},
		Run:      general((*action).cm),
	}, {
		Name: "ignore", Args: []*rounds.Arg{nickArg}, CMOnly: true,
		Summary:  "Stops hearing a person at this table.",
		Examples: []string{"ignore Dee"},
		Run:      general((*action).ignore),
	}, {
		Name: "unignore", Args: []*rounds.Arg{nickArg}, CMOnly: true,
		Summary:  "Hears them again.",
		Examples: []string{"unignore Dee"},
		Run:      general((*action).unignore),
	}}
}

func (a *action) chooseGame(c *rounds.Call) error {
	names := make([]string, len(a.options.Games))
	for i, game := range a.options.Games {
		names[i] = game.Name
	}
	if !c.Has(gameArg) {
		a.effect = looksUp
		c.Sayf("This table runs %s. %s A CM changes it with !game NAME: %s.", a.current().Name, a.current().Summary, rounds.Series(names, "or"))
		return nil
	}
	if err := override(c, "change the game"); err != nil {
		return err
	}
	name, err := parser.Choice(c.Text(gameArg), names...)
	if err != nil {
		return err
	}

	old := a.current().Name
	a.effect, a.settings.Game = arranges, name
	a.saveSettings()
	if err := c.Save(); err != nil {
		return err
	}
	a.open(a.current())
	a.fights, _ = a.game.Fights(a.table)
	a.table.Emit(rounds.Event{Kind: gameChosen, Old: old, New: name})
	a.table.Sayf("%s sets the game to %s.", c.Who(), name)
	if a.fights == nil {
		a.table.Sayf("%s", a.game.Start)
		return nil
	}
	return sayStatus(&rounds.Call{Table: a.table})
}

func (a *action) cm(c *rounds.Call) error {
	verb := "list"
	if c.Has(cmVerbArg) {
		var err error
		if verb, err = parser.Choice(c.Text(cmVerbArg), "add", "remove", "list"); err != nil {
			return err
		}
	}
	if verb == "list" {
		a.listCMs(c)
		return nil
	}
	if err := override(c, "name or remove a CM"); err != nil {
		return err
	}
	if !c.Has(cmNickArg) {
		return rounds.Refusef("Say whom, as in !cm %s Dee", verb)
	}

	if verb == "remove" {
		id, ok := a.strike(&a.settings.CMs, c.Text(cmNickArg))
		if !ok {
			return rounds.Refusef("%s was not named a CM here. An operator is one until they lose that mode.", parser.Quote(c.Text(cmNickArg)))
		}
		return a.announceRole(c, id, "player", "%s removes %s as a CM.")
	}
	id, err := a.Person(c.Text(cmNickArg))
	if err != nil {
		return err
	}
	if user, _ := a.member(a.room, a.Nick(id)); user.Unprivileged {
		return rounds.Refusef("%s speaks through a relay, which cannot prove who they are. Name someone on this network.", user.Nick)
	}
	if slices.Contains(a.settings.CMs, id) {
		return rounds.Refusef("%s is a CM already. !cm list shows them all.", a.Nick(id))
	}
	a.settings.CMs = append(a.settings.CMs, id)
	return a.announceRole(c, id, "cm", "%s makes %s a CM.")
}

func (a *action) listCMs(c *rounds.Call) {
	a.effect = looksUp
	nicks := a.cmNicks()
	for _, id := range a.settings.CMs {
		if !slices.Contains(nicks, a.Nick(id)) {
			nicks = append(nicks, a.Nick(id))
		}
	}
	if nicks == nil {
		c.Sayf("%s A CM names others with !cm add NICK.", a.findCM())
		return
	}
	c.Sayf("CMs: %s.", fitted(nicks, ", ", listWidth))
}

func (a *action) ignore(c *rounds.Call) error {
	id, err := a.Person(c.Text(nickArg))
	switch {
	case err != nil:
		return err
	case id == a.speaker || slices.Contains(a.settings.CMs, id) || slices.Contains(a.cmNicks(), a.Nick(id)):
		return rounds.Refusef("%s is a CM, and a CM is always heard. Remove them as one first.", a.Nick(id))
	case slices.Contains(a.settings.Ignored, id):
		return rounds.Refusef("%s is ignored already. !unignore %[1]s ends that.", a.Nick(id))
	}
	a.settings.Ignored = append(a.settings.Ignored, id)
	return a.announceRole(c, id, "ignored", "%s has me ignore %s at this table.")
}

func (a *action) unignore(c *rounds.Call) error {
	id, ok := a.strike(&a.settings.Ignored, c.Text(nickArg))
	if !ok {
		return rounds.Refusef("%s is not ignored here. Type the nick in full.", parser.Quote(c.Text(nickArg)))
	}
	return a.announceRole(c, id, "player", "%s has me hear %s again.")
}

// strike takes a person off a list by their nick, which works when they are gone too.
func (a *action) strike(people *[]rounds.PersonID, nick string) (rounds.PersonID, bool) {
	user, _ := a.member(a.room, nick)
	i := slices.Index(*people, known(a.book, a.room.network, user))
	if i < 0 {
		i = slices.IndexFunc(*people, func(id rounds.PersonID) bool { return parser.Fold(a.Nick(id)) == parser.Fold(nick) })
	}
	if i < 0 {
		return 0, false
	}
	id := (*people)[i]
	*people = slices.Delete(*people, i, i+1)
	return id, true
}

func (a *action) announceRole(c *rounds.Call, id rounds.PersonID, role, format string) error {
	a.effect = arranges
	a.saveSettings()
	c.Emit(rounds.Event{Kind: roleSet, What: a.Nick(id), New: role})
	c.Sayf(format, c.Who(), a.Nick(id))
	return nil
}
