package referee

import (
	"rollbot/chat"
	"rollbot/internal/delivery"
	"rollbot/internal/people"
	"rollbot/internal/table"
	"rollbot/storage"
)

// touch notes that a table's pages must be drawn again, and returns its news. That
// is nil if no pages are served.
func (b *batch) touch(id storage.TableID) *delivery.News {
	if b.referee.options.Publish == nil || id == storage.Everywhere {
		return nil
	}
	if b.news[id] == nil {
		before, err := b.Journal.Last(id)
		b.Fail(err)
		if b.news == nil {
			b.news = map[storage.TableID]*delivery.News{}
		}
		b.news[id] = &delivery.News{Table: id, Before: before}
	}
	return b.news[id]
}

// show gives a line to the pages of those who have a seat at an action's table.
func (b *batch) show(a *table.Action, line delivery.Line) {
	if news := b.touch(a.ID()); news != nil && (a.Room.ID.Hosted() || len(a.Room.Seats()) > 0) {
		line.Time = a.Log.Entry.Time
		news.Lines = append(news.Lines, line)
	}
}

// touchRoom follows a change in who is in a room, and so in who may see what.
func (b *batch) touchRoom(network string, room chat.Room) {
	if b.referee.options.Publish != nil {
		b.touch(b.TableOf(people.RoomID{Network: network, Key: room.Key}))
	}
}

func (b *batch) expel(network string, event chat.Expelled) {
	a := b.begin(network, event.Room, chat.User{})
	if a.Room.Expel(event.Covers) {
		b.Save(&a.Book)
		b.touch(a.ID())
		b.wrote = true
	}
}
