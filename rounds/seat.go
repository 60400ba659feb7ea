package rounds

import (
	"slices"
	"strconv"

	"rollbot/parser"
)

// seat is what a person's commands are about when they name nothing.
type seat struct {
	Active ID `json:"active,omitempty"`
	// Latest differs from Active after a CM makes an NPC: new powers go to
	// the NPC, while the CM still plays their own character.
	Latest ID `json:"latest,omitempty"`
}

func (t *Table) seat(person PersonID) *seat {
	return State[seat](t, "seat/"+strconv.FormatUint(uint64(person), 10))
}

// Activate makes a sheet a person's active character.
func (t *Table) Activate(person PersonID, r Record) {
	*t.seat(person) = seat{Active: r.Head().ID, Latest: r.Head().ID}
}

// welcome seats whoever has just made a sheet or been given it.
func (t *Table) welcome(r Record) {
	switch sheet := r.Head(); {
	case !t.KindOf(r).Playable || sheet.Holder != 0:
	case sheet.Player != 0 && !sheet.Secret:
		t.Activate(sheet.Player, r)
	case t.Speaker != 0:
		t.seat(t.Speaker).Latest = sheet.ID
	}
}

func setPlayer(t *Table, r Record, a parser.Assignment) error {
	var player PersonID
	if parser.Fold(a.Value) != None {
		var err error
		if player, err = t.playerCalled(r, a.Value); err != nil {
			return err
		}
	}
	t.Revise(r, func(s *Sheet) { s.Player = player })
	t.welcome(r)
	return nil
}

// playerCalled keeps a sheet for a nick that is absent. Whoever comes with that nick
// gets nothing until a CM hands it over.
func (t *Table) playerCalled(r Record, nick string) (PersonID, error) {
	player, err := t.Person(nick)
	host, ok := t.Host.(fullHost)
	if err == nil || !ok || host.CheckUnshared(nick) != nil {
		return player, err
	}
	if parser.Fold(t.PlayerNick(r)) == parser.Fold(nick) {
		return t.Root(r).Player, nil
	}
	if player, ok = host.Absentee(nick); !ok {
		return 0, err
	}
	t.Sayf("%s is not here, so %s is only kept for that nick. When they come, hand it over with !set %s player=%[1]s", nick, r.Head(), Typed(r.Head().Name))
	return player, nil
}

// Controls reports whether the speaker may act for a sheet without //as.
func (c *Call) Controls(r Record) bool {
	player := c.Root(r).Player
	return !r.Head().Deleted && (player == c.Speaker || player == 0 && c.CM)
}

// Character returns whom the command is for: the one named with //as, or else
// the speaker's active character. It is nil if they have none.
func (c *Call) Character() Record {
	if c.As != nil {
		return c.As
	}
	if id := c.seat(c.Speaker).Active; id != 0 && c.Controls(c.Sheet(id)) && !c.Sheet(id).Head().Secret {
		return c.Sheet(id)
	}
	for _, r := range slices.Backward(c.Owned(c.Speaker)) {
		if c.KindOf(r).Playable && !r.Head().Secret {
			return r
		}
	}
	return nil
}

// mayFurnish reports whether the speaker's new things may go to a sheet unasked.
func (c *Call) mayFurnish(r Record) bool {
	if sheet := r.Head(); sheet.Secret {
		return c.CM && !sheet.Deleted
	}
	return c.Controls(r)
}

// Latest returns the character that new things are for, or nil.
func (c *Call) Latest() Record {
	if id := c.seat(c.Speaker).Latest; c.As == nil && id != 0 && c.mayFurnish(c.Sheet(id)) {
		return c.Sheet(id)
	}
	return c.Character()
}
