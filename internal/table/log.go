package table

import (
	"rollbot/internal/journal"
	"rollbot/storage"
)

// MaxSceneLines bounds what a forgotten scene stores, and what deleting one costs.
const MaxSceneLines = 100_000

// Log is a table's past, and the entry that an action adds to it.
type Log struct {
	Entry  journal.Entry
	action *Action
}

// Index returns the journal's table of contents.
func (l *Log) Index() journal.Index {
	return journal.IndexOf(l.action.Book.Draft, l.Entry.Table)
}

// History returns the undo steps of the open game.
func (l *Log) History() *storage.History {
	return l.action.Book.Draft.History(l.Entry.Table, l.Entry.Game)
}

// TrialHistory is History on a draft that is never saved.
func (l *Log) TrialHistory() *storage.History {
	return l.action.tx.Draft().History(l.Entry.Table, l.Entry.Game)
}

// RoomName returns the room's name, even while the bot is out of it.
func (l *Log) RoomName() string {
	if l.action.Room.Online() {
		return l.action.Room.Name()
	}
	return l.Index().Room()
}

// Scene returns a scene, or the zero one if there is none of that number.
func (l *Log) Scene(number int) journal.Scene {
	scene, err := l.Index().Scene(number)
	l.action.Book.Fail("scene", err)
	return scene
}

// OpenScene returns the latest scene, and whether it is open.
func (l *Log) OpenScene() (journal.Scene, bool) {
	scene := l.Scene(l.action.Settings.Scenes)
	return scene, scene.Number != 0 && scene.Last == 0
}

// Fight returns a fight, or the zero one if there is none of that number.
func (l *Log) Fight(number int) journal.Fight {
	fight, err := l.Index().Fight(number)
	l.action.Book.Fail("fight", err)
	return fight
}

// Past returns one of the table's entries, or a zero one if that has been pruned.
func (l *Log) Past(number uint64) journal.Entry {
	page, err := l.action.tx.Journal.Page(l.Entry.Table, number)
	var entry *journal.Entry
	if err == nil && len(page) > 0 {
		entry, err = journal.Decode(page[0])
	}
	if l.action.Book.Fail("entry", err); entry == nil || entry.Number != number {
		return journal.Entry{}
	}
	return *entry
}

// Link returns the address of one of the table's pages, if they are served.
func (l *Log) Link(page journal.Page) string {
	url := l.action.tx.Site.WebURL
	if url == "" {
		return ""
	}
	if len(l.Index().LinkKey()) == 0 {
		l.Index().ResetLinks()
	}
	page.Table = l.Entry.Table
	return url + "/" + l.Index().LinkKey().Path(page)
}

// AddTalk records a line of the open scene. If that fills the scene, it stops
// the recording and reports true.
func (l *Log) AddTalk(talk journal.Talk) (full bool) {
	a := l.action
	last, err := a.tx.Journal.Last(l.Entry.Table)
	a.tx.Fail(err)
	scene, _ := l.OpenScene()
	talk.After, talk.Time, talk.Nick, talk.Person = last, l.Entry.Time, a.Room.User.Nick, a.Room.Speaker
	a.Book.Fail("talk", l.Index().AddTalk(scene, talk))
	full = scene.Lines+1 >= MaxSceneLines
	if full {
		a.Settings.Change(func(s *Stored) { s.Recording = false })
	}
	return full
}
