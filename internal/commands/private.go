package commands

import (
	"slices"
	"strings"

	"rollbot/internal/people"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

var roomArg = &rounds.Arg{Name: "ROOM", Form: rounds.Phrase, Optional: true}

func tableCommand() *Command {
	return &Command{
		Name: "table", Args: []*rounds.Arg{roomArg}, InPrivate: true, ForNobody: true,
		Summary:  "Chooses the table that your private messages reach. With none, it is the last at which you gave a command.",
		Examples: []string{"table #arena", "table none", "table"},
		Uses: []Use{
			{When: withArgs, Reach: table.Arrangement, Run: chooseTable},
			{Reach: table.Lookup, Run: sayTable},
		},
	}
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
	switch command := p.Command; {
	case c.Room.ID.Private() && !command.InPrivate && !command.Anywhere:
		if p.Reach == table.Lookup || command.EditsSheets || command.Personal {
			return rounds.Refusef("!%s needs a table. Join its room, and choose it with !table ROOM.", command.Name)
		}
		return rounds.Refusef("That belongs in a room. At which table? Say it there, or choose one with !table ROOM. With none I know %s.", c.catalog.privateNames())
	case c.Private && (command.InPrivate || p.Reach < table.Lookup && !command.EditsSheets && !command.Personal):
		return rounds.Refusef("!%s belongs in the room, %s. In private you can look things up, and make or edit sheets.", command.Name, c.Log.RoomName())
	}
	return nil
}

// KeepSecrets follows a command. If that came in private, or is about a secret
// sheet, it keeps the command from the room, and tells the room only what
// concerns it. It reports whether it did.
func (c *Context) KeepSecrets() bool {
	if !c.Private && (!c.CM || !c.NamesSecret()) {
		return false
	}
	c.Log.Entry.Secret, c.Log.Entry.Label = true, ""
	c.UndoLabel = c.Who() + "'s private change"
	quick := c.traits().HasTurns
	var news []string
	for _, e := range c.Confide(func(e rounds.Event) bool {
		return !c.Private || !quick || e.Actor.ID != 0 && c.InFight(c.Sheet(e.Actor.ID))
	}) {
		if told := announcement(c, e); told != "" && !slices.Contains(news, told) {
			news = append(news, told)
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
	if !c.Private && !c.Room.ID.Private() && !people.AtSeat(c.Room.User) && !c.Room.RoomOnly() {
		c.Sayf("%s: I will try to send you %s by private message.", speech.Name(c.Who()), what)
	}
}
