package recap

import (
	"cmp"
	"context"
	"iter"
	"time"

	"rollbot/internal/journal"
)

// progressStep is how many entries go by between two reports.
const progressStep = 2048

// These are how many entries before a selection are read too: enough to know the
// characters of a sitting, or what a slow game's have gathered.
const (
	sittingBackground = 1000
	slowBackground    = 20_000
)

// reader makes passes over a selection, and holds one page of it at a time.
// Nothing leaves it unfiltered. It keeps its first error for close, and after
// one yields nothing more.
type reader struct {
	selection
	ctx      context.Context
	cancel   context.CancelCauseFunc
	library  Library
	filters  Filters
	zone     *time.Location
	progress func(Progress)
	undone   entrySet
	// background is the first entry that is read to learn who is who.
	background uint64
}

func (l Library) newReader(ctx context.Context, s selection, filters Filters, zone *time.Location, progress func(Progress)) *reader {
	s.scene.Title = filters.talk(s.scene.Title)
	r := &reader{selection: s, library: l, filters: filters, zone: zone, progress: progress, undone: entrySet{}}
	reach := uint64(sittingBackground)
	if game := cmp.Or(s.fight.Game, s.scene.Game); game == "" || !l.game(s.room.ID, game).HasTurns {
		reach = slowBackground
	}
	r.background = max(s.room.first, s.first-min(s.first, reach))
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

// stored yields entries from first up to last, as they are kept.
func (r *reader) stored(stage string, first, last uint64) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		next := first
		for data, err := range r.library.DB.Journal(r.room.ID, first) {
			r.fail(err)
			if next > last || r.ctx.Err() != nil || !yield(data) {
				return
			}
			next++
			if r.progress != nil && (next-first)%progressStep == 0 {
				r.progress(Progress{stage, next - first, last - first + 1})
			}
		}
	}
}

// findUndone reads to the journal's end, as an undo can come long after the selection.
func (r *reader) findUndone() {
	for data := range r.stored("scanning", r.background, r.room.entries) {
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
		for entry := range r.decoded(stage, r.first) {
			r.filters.apply(entry)
			if !yield(entry) {
				return
			}
		}
	}
}

// decoded yields entries from first to the selection's last. They are not yet filtered.
func (r *reader) decoded(stage string, first uint64) iter.Seq[*journal.Entry] {
	return func(yield func(*journal.Entry) bool) {
		for data := range r.stored(stage, first, r.last) {
			entry, err := journal.Decode(data)
			if err != nil {
				r.fail(err)
				return
			}
			entry.Time = entry.Time.In(r.zone)
			if !yield(entry) {
				return
			}
		}
	}
}

func (r *reader) talk() iter.Seq[journal.Talk] {
	return func(yield func(journal.Talk) bool) {
		for _, scene := range r.scenes() {
			for talk, err := range journal.TalkOf(r.library.DB, r.room.ID, scene) {
				r.fail(err)
				if r.ctx.Err() != nil {
					return
				}
				talk.Time, talk.Nick, talk.Text = talk.Time.In(r.zone), printable(talk.Nick), r.filters.talk(talk.Text)
				if talk.Text != "" && r.holdsTalk(talk) && !yield(talk) {
					return
				}
			}
		}
	}
}

// entrySet is a sparse set of bits, which stays small even if all was undone.
type entrySet map[uint64]uint64

func (s entrySet) add(number uint64)      { s[number/64] |= 1 << (number % 64) }
func (s entrySet) remove(number uint64)   { s[number/64] &^= 1 << (number % 64) }
func (s entrySet) has(number uint64) bool { return s[number/64]&(1<<(number%64)) != 0 }
