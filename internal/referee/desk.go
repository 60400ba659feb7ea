package referee

import (
	"time"

	"rollbot/chat"
	"rollbot/internal/budget"
	"rollbot/internal/lists"
	"rollbot/internal/people"
	"rollbot/internal/questions"
	"rollbot/internal/table"
	"rollbot/internal/transport"
)

// desk is a network's transport.Desk. It answers nothing where it meets damage, which a command will report.
type desk struct {
	*Referee
	network string
}

func (d desk) Menu() []transport.Command {
	return d.catalog.Menu(d.site.Games[0])
}

func (d desk) Tables() []string {
	rooms, _ := d.Rooms(d.network)
	return lists.Map(rooms, func(known chat.Delivered) string { return known.Room.Key })
}

func (d desk) TableOf(user chat.User) (key string) {
	_ = d.read(func(tx *table.Tx) error {
		book := tx.Book()
		directory := tx.Memory.Presence.Directory(d.network, &book)
		key = directory.TableKey(directory.Known(user))
		return nil
	})
	return key
}

func (d desk) Complete(in transport.Message, command, argument string) (found []transport.Completion) {
	_ = d.read(func(tx *table.Tx) error {
		room := people.RoomID{Network: d.network, Key: in.Room.Key}
		tx.Memory.Presence.Borrow(&d.memory.Presence, room)
		a := tx.Begin(room, time.Now())
		a.Room.Speaker, a.Room.User = a.Room.Known(in.From), in.From
		if a.Room.Ignores(in.From) {
			return nil
		}
		a.Budget = budget.Final(false)
		a.Open(a.Settings.Current())
		return a.Guarded(func() error {
			var own []transport.Question
			if a.Room.Speaker != 0 && !room.Private() {
				own = questions.Asker{Action: a, Catalog: d.catalog}.Own()
			}
			a.Table.Focus = fightIn(a, in.Thread)
			found = d.catalog.Context(a).Complete(command, argument, own)
			return nil
		})
	})
	return found
}
