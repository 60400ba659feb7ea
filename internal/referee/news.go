package referee

import (
	"rollbot/chat"
	"rollbot/internal/delivery"
	"rollbot/internal/table"
	"rollbot/storage"
)

// touch notes that a table's pages must be rendered again. Talk renders nothing, so
// this must follow whatever else changes what they show, or who may see them.
func (b *batch) touch(id storage.TableID) {
	if news := b.newsOf(id); news != nil {
		news.Changed = true
	}
}

// newsOf returns what will be published of a table. That is nil if no pages are served.
func (b *batch) newsOf(id storage.TableID) *delivery.News {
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
	if b.referee.options.Publish == nil || !a.Room.ID.Hosted() && len(a.Room.Seats()) == 0 {
		return
	}
	if news := b.newsOf(a.ID()); news != nil {
		line.Time = a.Log.Entry.Time
		news.Lines = append(news.Lines, line)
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
