package recap

import (
	"cmp"
	"context"
	"iter"

	"rollbot/internal/journal"
)

// progressStep is how many entries go by between two reports.
const progressStep = 2048

// These are how many entries before a selection are read too: enough to know the
// characters of a game with turns, or what they have gathered in one that is played over days.
const (
	leadInWithTurns    = 1000
	leadInWithoutTurns = 20_000
)

// reader makes passes over a selection, and holds one page of it at a time.
// It keeps its first error for close, and after one yields nothing more.
type reader struct {
	Selection
	ctx      context.Context
	cancel   context.CancelCauseFunc
	filters  Filters
	progress func(Progress)
	undone   entrySet
	// leadIn is the entry before the selection from which a replay learns who is who.
	leadIn uint64
}

func (s Selection) newReader(ctx context.Context, filters Filters, progress func(Progress)) *reader {
	s.scene.Title = filters.talk(s.scene.Title)
	r := &reader{Selection: s, filters: filters, progress: progress, undone: entrySet{}}
	reach := uint64(leadInWithTurns)
	if game := cmp.Or(s.fight.Game, s.scene.Game); game == "" || !s.room.library.game(s.room.ID, game).HasTurns {
		reach = leadInWithoutTurns
	}
	r.leadIn = max(s.room.oldest, s.first-min(s.first, reach))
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

// entries yields those from first up to last, before any filter. If wanted is
// set, it is given each as it is stored, and picks those that are worth decoding.
func (r *reader) entries(stage string, first, last uint64, wanted func([]byte) bool) iter.Seq[*journal.Entry] {
	return func(yield func(*journal.Entry) bool) {
		var done uint64
		for data, err := range r.room.library.DB.Journal(r.room.ID, first) {
			r.fail(err)
			if first+done > last || r.ctx.Err() != nil {
				return
			}
			if wanted == nil || wanted(data) {
				entry, err := journal.Decode(data)
				r.fail(err)
				if err != nil {
					return
				}
				entry.Time = entry.Time.In(r.room.zone)
				if !yield(entry) {
					return
				}
			}
			done++
			if r.progress != nil && done%progressStep == 0 {
				r.progress(Progress{stage, done, last - first + 1})
			}
		}
	}
}

// findUndone reads to the journal's end, as an undo can come long after the selection.
func (r *reader) findUndone() {
	for entry := range r.entries("scanning", r.leadIn, r.room.newest, journal.MayUndo) {
		for _, number := range entry.Struck {
			r.undone.add(number)
		}
		for _, number := range entry.Restored {
			r.undone.remove(number)
		}
	}
}

func (r *reader) talk() iter.Seq[journal.Talk] {
	scenes := r.overlappingScenes()
	if r.span != (timeSpan{}) {
		scenes = r.room.scenes // Talk is then selected by its time, and not by its entry.
	}
	return func(yield func(journal.Talk) bool) {
		for _, scene := range scenes {
			for talk, err := range journal.TalkOf(r.room.library.DB, r.room.ID, scene) {
				r.fail(err)
				if r.ctx.Err() != nil {
					return
				}
				talk.Time, talk.Nick = talk.Time.In(r.room.zone), printable(talk.Nick)
				talk.Text = r.filters.talk(talk.Text)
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
