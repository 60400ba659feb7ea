package recap

import (
	"context"
	"iter"
	"strings"
	"time"

	"rollbot/internal/journal"
	"rollbot/rounds"
	"rollbot/storage"
)

// progressStep is how many entries go by between two reports.
const progressStep = 2048

// reader makes passes over a selection, and holds one page of it at a time.
// Nothing leaves it unfiltered. It keeps its first error for close, and after
// one yields nothing more.
type reader struct {
	selection
	ctx      context.Context
	cancel   context.CancelCauseFunc
	db       *storage.DB
	games    []*rounds.Game
	filters  Filters
	zone     *time.Location
	progress func(Progress)
	undone   entrySet
}

func (l Library) newReader(ctx context.Context, s selection, filters Filters, zone *time.Location, progress func(Progress)) *reader {
	s.scene.Title = filters.talk(s.scene.Title)
	r := &reader{selection: s, db: l.DB, games: l.Games, filters: filters, zone: zone, progress: progress, undone: entrySet{}}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	return r
}

func (r *reader) fail(err error) {
	if err != nil {
		r.cancel(err)
	}
}

func (r *reader) close() error {
	defer r.cancel(nil)
	return context.Cause(r.ctx)
}

// stored yields entries from the selection's first up to last, as they are kept.
func (r *reader) stored(stage string, last uint64) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		next := r.first
		for data, err := range r.db.Journal(r.room.ID, r.first) {
			r.fail(err)
			if next > last || r.ctx.Err() != nil || !yield(data) {
				return
			}
			next++
			if r.progress != nil && (next-r.first)%progressStep == 0 {
				r.progress(Progress{stage, next - r.first, last - r.first + 1})
			}
		}
	}
}

// findUndone reads to the journal's end, as an undo can come long after the selection.
func (r *reader) findUndone() {
	for data := range r.stored("scanning", r.room.entries) {
		if !journal.MayUndo(data) {
			continue
		}
		entry, err := journal.Decode(data)
		if err != nil {
			r.fail(err)
			return
		}
		for _, number := range entry.Struck {
			r.undone.add(number)
		}
		for _, number := range entry.Restored {
			r.undone.remove(number)
		}
	}
}

func (r *reader) entries(stage string) iter.Seq[*journal.Entry] {
	return func(yield func(*journal.Entry) bool) {
		for data := range r.stored(stage, r.last) {
			entry, err := journal.Decode(data)
			if err != nil {
				r.fail(err)
				return
			}
			entry.Time = entry.Time.In(r.zone)
			r.filters.apply(entry)
			if !yield(entry) {
				return
			}
		}
	}
}

func (r *reader) talk() iter.Seq[journal.Talk] {
	return func(yield func(journal.Talk) bool) {
		for _, scene := range r.scenes() {
			for talk, err := range journal.TalkOf(r.db, r.room.ID, scene) {
				r.fail(err)
				if r.ctx.Err() != nil {
					return
				}
				talk.Person = 0 // It is kept only for forget.
				talk.Time, talk.Nick, talk.Text = talk.Time.In(r.zone), printable(talk.Nick), r.filters.talk(talk.Text)
				if talk.Text != "" && r.holdsTalk(talk) && !yield(talk) {
					return
				}
			}
		}
	}
}

// replay goes through the story's entries and talk, in the order in which they happened.
func (r *reader) replay(onEntry func(*journal.Entry), onTalk func(journal.Talk)) {
	next, stop := iter.Pull(r.talk())
	defer stop()
	talk, more := next()
	for entry := range r.entries("writing") {
		for ; more && talk.After < entry.Number; talk, more = next() {
			onTalk(talk)
			if isInline(entry) && talk.After+1 == entry.Number && talk.Nick == entry.Nick && talk.Time.Equal(entry.Time) {
				entry.Line = "" // The talk has shown its dice.
			}
		}
		if r.concerns(entry) {
			onEntry(entry)
		}
	}
	for ; more; talk, more = next() {
		onTalk(talk)
	}
}

func isInline(entry *journal.Entry) bool {
	return strings.HasPrefix(entry.Line, "[[")
}

// entrySet is a sparse set of bits, which stays small even if all was undone.
type entrySet map[uint64]uint64

func (s entrySet) add(number uint64)      { s[number/64] |= 1 << (number % 64) }
func (s entrySet) remove(number uint64)   { s[number/64] &^= 1 << (number % 64) }
func (s entrySet) has(number uint64) bool { return s[number/64]&(1<<(number%64)) != 0 }
