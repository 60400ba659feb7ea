package recap

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"rollbot/internal/journal"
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

// Moment is what came of one command or deadline.
type Moment struct {
	Entry uint64
	Time  time.Time
	// Fight is the one that it was of, or 0.
	Fight int
	Lines []Line
}

// Latest returns the last few rolls and turns of fortune in so many lines, latest first.
func (l Library) Latest(table storage.TableID, live Live, palette Palette, most int) ([]Moment, error) {
	var moments []Moment
	for entry, err := range recentEntries(l.DB, table, live.Entries) {
		if err != nil {
			return nil, err
		}
		told := slices.DeleteFunc(l.game(table, entry.Game).lines(entry.Events, palette), func(line Line) bool {
			return line.Minor && !slices.ContainsFunc(line.Spans, func(s Span) bool { return s.Dice })
		})
		if len(told) > 0 {
			last := told[max(0, len(told)-most):]
			moments = append(moments, Moment{entry.Number, entry.Time.In(live.Zone), entry.Events[0].Fight, last})
		}
		most -= len(told)
		if most <= 0 {
			break
		}
	}
	return moments, nil
}

// Past is a scene or a fight that has a recap.
type Past struct {
	Page        journal.Page
	Title, Game string
	Time        time.Time
	Open        bool
	first       uint64
}

// Shelf returns the last few scenes and the last few fights, latest first.
func (l Library) Shelf(table storage.TableID, live Live, most int) (shelf []Past, err error) {
	add := func(kind journal.PageKind, number int, title, game string, at time.Time, first, last uint64) {
		page := journal.Page{Table: table, Kind: kind, Number: number}
		shelf = append(shelf, Past{page, title, game, at.In(live.Zone), last == 0, first})
	}
	var fights []journal.Fight
	err = journal.Read(l.DB, table, func(index journal.Index) error {
		for back := range most {
			scene, sceneErr := index.Scene(max(0, live.Scenes-back))
			if scene.Number != 0 && !scene.Deleted {
				title := cmp.Or(scene.Title, "Scene "+strconv.Itoa(scene.Number))
				add(journal.ScenePage, scene.Number, title, scene.Game, scene.Started, scene.First, scene.Last)
			}
			fight, fightErr := index.Fight(max(0, live.Fights-back))
			if fight.Number != 0 {
				fights = append(fights, fight)
			}
			if err := cmp.Or(sceneErr, fightErr); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		fights, err = withoutUndone(l.DB, table, fights)
	}
	for _, fight := range fights {
		title := "Fight " + strconv.Itoa(fight.Number)
		add(journal.FightPage, fight.Number, title, fight.Game, fight.Opened, fight.First, fight.Last)
	}
	slices.SortFunc(shelf, func(a, b Past) int { return cmp.Compare(b.first, a.first) })
	return shelf, err
}
