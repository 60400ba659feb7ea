package recap

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"rollbot/internal/journal"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/storage"
)

// Live is how a table stands now, apart from its games.
type Live struct {
	Room      string
	Zone      *time.Location
	Recording bool
	// Entries, Fights and Scenes count all that there have been.
	Entries        uint64
	Fights, Scenes int
}

// Listing is a scene or a fight that has a recap.
type Listing struct {
	Page        journal.Page
	Title, Game string
	Time        time.Time
	Open        bool
	first       uint64
}

// lastFew returns the latest of a table's scenes or fights, of which there have been count, latest first.
func lastFew[T any](
	l Library, id storage.TableID, count, most int, get func(journal.Index, int) (T, error),
) ([]T, error) {
	return journal.Read(l.DB, id, func(index journal.Index) (found []T, err error) {
		found = make([]T, min(count, most))
		for i := 0; i < len(found) && err == nil; i++ {
			found[i], err = get(index, count-i)
		}
		return found, err
	})
}

// RecentRecaps returns the last few scenes and the last few fights, latest first.
func (l Library) RecentRecaps(table storage.TableID, live Live, most int) (listings []Listing, err error) {
	add := func(kind journal.PageKind, number int, title, game string, at time.Time, first, last uint64) {
		if number != 0 { // It is 0 if it has been pruned.
			page := journal.Page{Table: table, Kind: kind, Number: number}
			listings = append(listings, Listing{page, title, game, at.In(live.Zone), last == 0, first})
		}
	}
	scenes, scenesErr := lastFew(l, table, live.Scenes, most, journal.Index.Scene)
	for _, s := range slices.DeleteFunc(scenes, func(s journal.Scene) bool { return s.Deleted }) {
		title := cmp.Or(s.Title, fmt.Sprint("Scene ", s.Number))
		add(journal.ScenePage, s.Number, title, s.Game, s.Started, s.First, s.Last)
	}
	fights, fightsErr := lastFew(l, table, live.Fights, most, journal.Index.Fight)
	fights, err = withoutUndone(l.DB, table, fights)
	for _, f := range fights {
		add(journal.FightPage, f.Number, fmt.Sprint("Fight ", f.Number), f.Game, f.Opened, f.First, f.Last)
	}
	slices.SortFunc(listings, func(a, b Listing) int { return cmp.Compare(b.first, a.first) })
	return listings, cmp.Or(scenesErr, fightsErr, err)
}

// endingsShown is how many fights back to look for those that have just ended.
const endingsShown = 10

// Ending is how a fight came out.
type Ending struct {
	journal.Fight
	Result Line
}

// Endings returns the fights that have ended since the latest one opened, latest first.
func (l Library) Endings(table storage.TableID, live Live, palette Palette) (endings []Ending, err error) {
	fights, err := lastFew(l, table, live.Fights, endingsShown, journal.Index.Fight)
	var opened uint64
	for _, fight := range slices.DeleteFunc(fights, func(f journal.Fight) bool { return f.Undone }) {
		opened = max(opened, fight.First)
		if fight.Last == 0 || fight.Last < opened {
			continue
		}
		for entry, err := range journal.Backward(l.DB, table, fight.Last, fight.Last) {
			if err != nil {
				return nil, err
			}
			// An undo can close a fight too, and leaves no result.
			if ending := l.game(table, entry.Game).ending(fight, entry, palette); ending.Result.Spans != nil {
				endings = append(endings, ending)
			}
		}
	}
	slices.SortFunc(endings, func(a, b Ending) int { return cmp.Compare(b.Last, a.Last) })
	return endings, err
}

// ending reads the entry that closed a fight.
func (g game) ending(fight journal.Fight, entry *journal.Entry, palette Palette) Ending {
	ending := Ending{Fight: fight}
	for _, e := range entry.Events {
		isItsEnd := e.Kind == rounds.FightEnded && (e.Fight == 0 || e.Fight == fight.Number)
		if !isItsEnd || e.Audience != rounds.ToRoom {
			continue
		}
		// The rest is what it did to them, which may no longer be true.
		e.Spoken = string(speech.Text(cmp.Or(e.Spoken, e.Text)).FirstSentence(g.Events.Verdicts...))
		if told := g.lines([]rounds.Event{e}, palette); told != nil {
			ending.Result = told[0]
		}
	}
	return ending
}
