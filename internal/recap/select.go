package recap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"rollbot/internal/journal"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// mostWebEntries is how far back a chronicle on the web reaches.
const mostWebEntries = 10_000

// ErrNoPage says that a scene or a fight does not exist, or no longer does.
var ErrNoPage = errors.New("there is no such page")

// selection is a stretch of one room's journal.
type selection struct {
	room        room
	first, last uint64
	// At most one of these narrows it.
	scene journal.Scene
	fight journal.Fight
	span  timeSpan
}

func (r room) all() selection {
	return selection{room: r, first: r.first, last: r.entries}
}

func (r room) selectScene(number int) (selection, error) {
	var names []string
	for _, scene := range slices.Backward(r.scenes) {
		if scene.Number == number {
			return selection{room: r, first: scene.First, last: cmp.Or(scene.Last, r.entries), scene: scene}, nil
		}
		names = append(names, strings.TrimSuffix(fmt.Sprintf("%d (%s)", scene.Number, scene.Title), " ()"))
	}
	if names == nil {
		return selection{}, missing(fmt.Sprintf("%s has no scene; --list shows what there is", r.name))
	}
	return selection{}, missing(fmt.Sprintf("%s has no scene %d; it has %s", r.name, number, rounds.Some(names, "and")))
}

func (r room) selectFight(db *storage.DB, number int) (selection, error) {
	var fight journal.Fight
	err := journal.Read(db, r.ID, func(index journal.Index) (err error) {
		fight, err = index.Fight(number)
		return err
	})
	if err != nil {
		return selection{}, err
	}
	if fight.Number != 0 && fight.First <= r.entries {
		last := min(cmp.Or(fight.Last, r.entries), r.entries)
		return selection{room: r, first: fight.First, last: last, fight: fight}, nil
	}
	switch fights, err := r.fights(db); {
	case err != nil:
		return selection{}, err
	case len(fights) == 0:
		return selection{}, missing(r.name + " has had no fight")
	default:
		return selection{}, missing(fmt.Sprintf("%s has no fight %d; it has %d to %d", r.name, number, fights[0].Number, fights[len(fights)-1].Number))
	}
}

// missing is ErrNoPage in words that name what there is instead.
type missing string

func (m missing) Error() string { return string(m) }
func (m missing) Unwrap() error { return ErrNoPage }

// selectSpan runs from the first entry within a span to the last. It reads them
// all, since a clock that was set back leaves them out of order.
func (r room) selectSpan(ctx context.Context, db *storage.DB, span timeSpan, progress func(Progress)) (selection, error) {
	s := selection{room: r, span: span}
	var oldest, newest time.Time
	whole := (Library{DB: db}).newReader(ctx, r.all(), Filters{Secrets: true}, time.UTC, progress)
	for entry := range whole.entries("searching") {
		oldest, newest = cmp.Or(oldest, entry.Time), entry.Time
		if span.holds(entry.Time) {
			s.first, s.last = cmp.Or(s.first, entry.Number), entry.Number
		}
	}
	if s.first == 0 {
		s.first, s.last = r.first, r.first-1
		for range (Library{DB: db}).newReader(ctx, s, Filters{}, time.UTC, nil).talk() {
			return s, whole.close()
		}
		return s, cmp.Or(whole.close(), fmt.Errorf("nothing was played in %s in that time; its journal runs from %s to %s",
			r.name, oldest.Format(time.RFC3339), newest.Format(time.RFC3339)))
	}
	return s, whole.close()
}

func selectPage(db *storage.DB, page journal.Page) (selection, error) {
	r, err := readRoom(db, page.Table)
	switch {
	case err != nil:
		return selection{}, err
	case page.Kind == journal.ScenePage:
		return r.selectScene(page.Number)
	case page.Kind == journal.FightPage:
		return r.selectFight(db, page.Number)
	default:
		reach := max(r.entries, mostWebEntries) - mostWebEntries + 1
		return selection{room: r, first: max(r.first, reach), last: r.entries}, nil
	}
}

// overlapped returns the scenes that share an entry with the selection.
func (s selection) overlapped() []journal.Scene {
	scenes := s.room.scenes
	for len(scenes) > 0 && scenes[0].Last != 0 && scenes[0].Last < s.first {
		scenes = scenes[1:]
	}
	for len(scenes) > 0 && scenes[len(scenes)-1].First > s.last {
		scenes = scenes[:len(scenes)-1]
	}
	return scenes
}

// sceneCMs returns the first few CMs of those scenes.
func (s selection) sceneCMs() (cms []string) {
	for _, scene := range s.overlapped() {
		cms = addFew(cms, scene.CMs...)
	}
	return cms
}

// scenes returns those that may have talk within the selection.
func (s selection) scenes() []journal.Scene {
	if s.span != (timeSpan{}) {
		return s.room.scenes
	}
	return s.overlapped()
}

func (s selection) holdsTalk(talk journal.Talk) bool {
	if s.span != (timeSpan{}) {
		return s.span.holds(talk.Time)
	}
	end := cmp.Or(s.scene.Last, s.fight.Last)
	return talk.After >= s.first && (end == 0 || talk.After < end)
}

// name says what is selected, as in "Scene 3".
func (s selection) name() string {
	switch {
	case s.scene.Number != 0:
		return "Scene " + strconv.Itoa(s.scene.Number)
	case s.fight.Number != 0:
		return "Fight " + strconv.Itoa(s.fight.Number)
	default:
		return "Chronicle"
	}
}

// fileName is safe on any system, whatever the title: it has only letters,
// digits and hyphens, and starts with a word of our own.
func (s selection) fileName(extension string) string {
	const mostBytes = 100
	words := strings.FieldsFunc(s.name()+" "+cmp.Or(s.scene.Title, s.room.name), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
	return strings.TrimRight(parser.Shorten(strings.ToLower(strings.Join(words, "-")), mostBytes), "…-") + extension
}
