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

// Selection is a stretch of one room's journal.
type Selection struct {
	room        room
	first, last uint64
	// At most one of these narrows it.
	scene journal.Scene
	fight journal.Fight
	span  timeSpan
}

func (r room) choose(ctx context.Context, request Request, progress func(Progress)) (Selection, error) {
	byScene, byFight, byTime := request.Scene != nil, request.Fight != nil, request.Since != "" || request.Until != ""
	switch {
	case byScene && byFight, byTime && (byScene || byFight):
		return Selection{}, errors.New("choose by one of --scene, --fight, and --since with --until")
	case byScene:
		return r.selectScene(*request.Scene)
	case byFight:
		return r.selectFight(*request.Fight)
	case byTime:
		return r.selectSpan(ctx, request, progress)
	}
	return r.all(), nil
}

func (r room) all() Selection {
	return Selection{room: r, first: r.oldest, last: r.newest}
}

func (r room) selectScene(number int) (Selection, error) {
	var names []string
	for _, scene := range slices.Backward(r.scenes) {
		if scene.Number == number {
			return Selection{room: r, first: scene.First, last: cmp.Or(scene.Last, r.newest), scene: scene}, nil
		}
		names = append(names, strings.TrimSuffix(fmt.Sprintf("%d (%s)", scene.Number, scene.Title), " ()"))
	}
	if names == nil {
		return Selection{}, missingf("%s has no scene; --list shows what there is", r.name)
	}
	return Selection{}, missingf("%s has no scene %d; it has %s", r.name, number, rounds.Some(names, "and"))
}

func (r room) selectFight(number int) (Selection, error) {
	fight, err := journal.Read(r.library.DB, r.ID, func(x journal.Index) (journal.Fight, error) {
		return x.Fight(number)
	})
	if err != nil || fight.Number != 0 && fight.First <= r.newest {
		last := min(cmp.Or(fight.Last, r.newest), r.newest)
		return Selection{room: r, first: fight.First, last: last, fight: fight}, err
	}
	fights, err := r.fights()
	if len(fights) == 0 {
		return Selection{}, cmp.Or(err, missingf("%s has had no fight", r.name))
	}
	from, to := fights[0].Number, fights[len(fights)-1].Number
	return Selection{}, cmp.Or(err, missingf("%s has no fight %d; it has %d to %d", r.name, number, from, to))
}

// missing is ErrNoPage in words that name what there is instead.
type missing string

func missingf(format string, args ...any) error { return missing(fmt.Sprintf(format, args...)) }

func (m missing) Error() string { return string(m) }
func (m missing) Unwrap() error { return ErrNoPage }

// selectSpan runs from the first entry within a span to the last. It reads them
// all, since a clock that was set back leaves them out of order.
func (r room) selectSpan(ctx context.Context, request Request, progress func(Progress)) (Selection, error) {
	span, err := parseSpan(request.Since, request.Until, r.zone)
	if err != nil {
		return Selection{}, err
	}
	s := Selection{room: r, span: span}
	var from, to time.Time
	whole := r.all().newReader(ctx, Filters{}, progress)
	for entry := range whole.entries("searching", r.oldest, r.newest, nil) {
		from, to = cmp.Or(from, entry.Time.UTC()), entry.Time.UTC()
		if span.holds(entry.Time) {
			s.first, s.last = cmp.Or(s.first, entry.Number), entry.Number
		}
	}
	if err := whole.close(); err != nil || s.first != 0 {
		return s, err
	}
	// A span with no entry may still have talk.
	s.first, s.last = r.oldest, r.oldest-1
	for range s.newReader(ctx, Filters{}, nil).talk() {
		return s, nil
	}
	return s, fmt.Errorf("nothing was played in %s in that time; its journal runs from %s to %s",
		r.name, from.Format(time.RFC3339), to.Format(time.RFC3339))
}

// Page finds what a recap on the web is of, or returns ErrNoPage.
func (l Library) Page(page journal.Page) (Selection, error) {
	var r room
	err := l.DB.View(func(tx *storage.Tx) (err error) {
		r, err = l.readRoom(tx, page.Table)
		return err
	})
	if err == nil {
		r.zone, err = l.Zone(page.Table)
	}
	switch {
	case err != nil:
		return Selection{}, err
	case page.Kind == journal.ScenePage:
		return r.selectScene(page.Number)
	case page.Kind == journal.FightPage:
		return r.selectFight(page.Number)
	}
	reach := max(r.newest, mostWebEntries) - mostWebEntries + 1
	return Selection{room: r, first: max(r.oldest, reach), last: r.newest}, nil
}

// overlappingScenes returns the scenes that share an entry with the selection.
func (s Selection) overlappingScenes() []journal.Scene {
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
func (s Selection) sceneCMs() (cms []string) {
	for _, scene := range s.overlappingScenes() {
		cms = appendFewUnique(cms, scene.CMs...)
	}
	return cms
}

func (s Selection) holdsTalk(talk journal.Talk) bool {
	if s.span != (timeSpan{}) {
		return s.span.holds(talk.Time)
	}
	end := cmp.Or(s.scene.Last, s.fight.Last)
	return talk.After >= s.first && (end == 0 || talk.After < end)
}

// name says what is selected, as in "Scene 3".
func (s Selection) name() string {
	switch {
	case s.scene.Number != 0:
		return "Scene " + strconv.Itoa(s.scene.Number)
	case s.fight.Number != 0:
		return "Fight " + strconv.Itoa(s.fight.Number)
	default:
		return "Chronicle"
	}
}

// FileName is safe on any system, whatever the title: it has only letters,
// digits and hyphens, and starts with a word of our own.
func (s Selection) FileName(format Format) string {
	const mostBytes = 100
	words := strings.FieldsFunc(s.name()+" "+cmp.Or(s.scene.Title, s.room.name), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
	name := parser.Shorten(strings.ToLower(strings.Join(words, "-")), mostBytes)
	return strings.TrimRight(name, "…-") + format.Extensions[0]
}
