package recap

import (
	"cmp"
	"slices"

	"rollbot/internal/journal"
	"rollbot/rounds"
	"rollbot/storage"
)

// endingsShown is how many fights back to look for those that have just ended.
const endingsShown = 10

// Ending is how a fight came out.
type Ending struct {
	journal.Fight
	Result Line
	// Members stand as the last blow left them.
	Members []rounds.Member
}

// Endings returns the fights that have ended since the latest one opened, latest
// first. Only a CM's have the numbers of hidden gauges.
func (l Library) Endings(table storage.TableID, live Live, palette Palette, forCM bool) (endings []Ending, err error) {
	err = journal.Read(l.DB, table, func(index journal.Index) error {
		var opened uint64
		for number := live.Fights; number > max(0, live.Fights-endingsShown); number-- {
			fight, err := index.Fight(number)
			if err != nil {
				return err
			}
			if fight.Undone {
				continue
			}
			opened = max(opened, fight.First)
			if fight.Last != 0 && fight.Last >= opened {
				endings = append(endings, Ending{Fight: fight})
			}
		}
		return nil
	})
	for i := range endings {
		err = cmp.Or(err, l.fill(&endings[i], table, palette, forCM))
	}
	slices.SortFunc(endings, func(a, b Ending) int { return cmp.Compare(b.Last, a.Last) })
	// An undo can close a fight too, and leaves no result.
	return slices.DeleteFunc(endings, func(e Ending) bool { return e.Result.Spans == nil }), err
}

func (l Library) fill(ending *Ending, table storage.TableID, palette Palette, forCM bool) error {
	for entry, err := range journal.Backward(l.DB, table, ending.Last, ending.Last) {
		if err != nil {
			return err
		}
		for _, e := range entry.Events {
			isItsEnd := e.Kind == rounds.FightEnded && (e.Fight == 0 || e.Fight == ending.Number)
			if !isItsEnd || e.Audience != rounds.ToRoom && !forCM {
				continue
			}
			if e.View != nil {
				ending.Members = e.View.Members
				palette.Seat(ending.Members...)
			}
			if told := l.game(table, entry.Game).lines([]rounds.Event{e}, palette); told != nil {
				ending.Result = told[0]
			}
		}
	}
	return nil
}
