package commands

import (
	"slices"
	"strings"

	"rollbot/internal/lists"
	"rollbot/internal/people"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

var roomArg = &rounds.Arg{Name: "ROOM", Form: rounds.Phrase, Optional: true}

var tableCommand = &Command{
	Name: "table", Args: []*rounds.Arg{roomArg}, Scope: NoTable, RefusedInAs: true,
	Summary:  "Chooses the table that your private messages reach. With none, it is the last at which you gave a command.",
	Examples: []string{"table #arena", "table none", "table"},
	Uses: []Use{
		{When: withArgs, Reach: table.Arrangement, Run: chooseTable},
		{Reach: table.Lookup, Run: sayTable},
	},
}

func chooseTable(c *Context) error {
	var key string
	if name := c.Text(roomArg); parser.Fold(name) != rounds.None {
		var found bool
		key, found = c.Room.SharedRoom(name)
		if !found {
			return rounds.Refusef("You and I are not both in a room called %s. Join it first.", parser.Quote(name))
		}
	}
	c.Room.ChooseTable(c.Speaker, key)
	return sayTable(c)
}

func sayTable(c *Context) error {
	if room, found := c.Room.PrivateTable(); found {
		c.Tellf(rounds.ToSpeaker, "Your private messages reach %s.", room.Name)
	} else {
		c.Tellf(rounds.ToSpeaker, "Your private messages reach no table. !table ROOM chooses one that you are in.")
	}
	return nil
}

// needPlace refuses a command that cannot be given where it was.
func (p Plan) needPlace(c *Context) error {
	name, scope := p.Command.Name, p.Command.Scope
	if slices.Contains(c.traits().SecretMoves, p.Command.syntax) && !c.Room.ID.Private() {
		c.Private = c.Private || c.Log.Entry.Tapped || c.Room.Unseen
		c.movesInSecret = c.Private
		return nil
	}
	switch hasNoTable := c.Room.ID.Private() && scope != NoTable && scope != AnyTable; {
	case hasNoTable && (p.Reach == table.Lookup || scope != InRoom):
		return rounds.Refusef("!%s needs a table. Join its room, and choose it with !table ROOM.", name)
	case hasNoTable:
		known := commandNames(c.catalog.General, func(command *rounds.Command) bool {
			return c.catalog.spellings[command.Name].Scope == NoTable
		})
		return rounds.Refusef("That belongs in a room. At which table? Say it there, or choose one with !table ROOM. With none I know %s.", rounds.Series(known, "and"))
	case c.Private && (scope == NoTable || scope == InRoom && p.Reach < table.Lookup):
		return rounds.Refusef("!%s belongs in the room, %s. In private you can look things up, and make or edit sheets.", name, c.Log.RoomName())
	}
	return nil
}

// KeepSecrets follows a command. If that came in private, or is about a secret
// sheet, it keeps the command from the room, and tells the room only what
// concerns it. It reports whether it did.
func (c *Context) KeepSecrets() bool {
	if c.movesInSecret {
		// The game says what the room may know.
		c.Log.Entry.Secret, c.Log.Entry.Label, c.UndoLabel = true, "", c.Who()+"'s secret move"
		return false
	}
	if !c.Private && (!c.CM || !c.NamesSecret()) {
		return false
	}
	c.Log.Entry.Secret, c.Log.Entry.Label = true, ""
	c.UndoLabel = c.Who() + "'s private change"
	concernsRoom := func(e rounds.Event) bool {
		return !c.Private || !c.traits().HasTurns || e.Actor.ID != 0 && c.InFight(c.Sheet(e.Actor.ID))
	}
	var news []string
	for _, e := range c.Confide(concernsRoom) {
		if told := announcement(c, e); told != "" {
			news = lists.AppendNew(news, told)
		}
	}
	if news != nil {
		c.Sayf("By %s: %s.", speech.Name(c.Who()), fitted(news, "; ", listWidth))
	}
	return true
}

// announcement words an event for the room, without any number that it may not know.
func announcement(c *Context, e rounds.Event) string {
	var sheet string
	if len(e.Targets) > 0 && e.Targets[0].ID != 0 {
		target := c.Sheet(e.Targets[0].ID)
		if e.Kind == rounds.SheetEdited && !isKnown(c, target) {
			return ""
		}
		sheet = speech.Name(c.FullName(target))
	}
	switch {
	case e.Kind == rounds.SheetEdited && e.Audience != rounds.ToRoom:
		return speech.Format("%s's %s changes", sheet, e.What)
	case e.Audience != rounds.ToRoom:
		return ""
	case e.Kind == rounds.SheetEdited:
		return speech.Format("%s's %s %s → %s", sheet, e.What, e.Old, e.New)
	case e.Kind == rounds.SheetMade:
		return strings.TrimSuffix(speech.Format("a new %s, %s (%s)", e.What, sheet, e.New), " ()")
	case e.Kind == rounds.SheetDeleted:
		return sheet + " is deleted"
	}
	if e.Text == "" {
		told, _ := c.engine().Tell(e)
		return told.Clause
	}
	return strings.TrimSuffix(e.Text, ".")
}

// pointToPrivate tells one who asked in the room where to look. It claims no
// delivery, since a network or a user may take no private messages.
func pointToPrivate(c *Context, what string) {
	if !c.Private && !c.Room.ID.Private() && !people.AtSeat(c.Room.User) && !c.Room.Unseen && !c.Room.RoomOnly() {
		c.Sayf("%s: I will try to send you %s by private message.", speech.Name(c.Who()), what)
	}
}
