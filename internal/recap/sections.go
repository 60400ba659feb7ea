package recap

import (
	"slices"

	"rollbot/rounds"
)

// mostHeld bounds what waits to be written, in lines.
const mostHeld = 20_000

// section is a stretch of the story that is told in one piece: a fight, or what lies between fights.
type section struct {
	// fight is nil between fights.
	fight *fight
	// parts write it out. They may be changed until then.
	parts []func()
	lines int
	// flushes counts how often some of it has been written.
	flushes int

	// The rest is kept of a fight while it is told.

	// began is when its first part happened.
	began timestamp
	// round is the heading of the round being told. Its order is known only later.
	round *heading
	// order is the round's, as it was last stored.
	order  []rounds.Place
	plans  map[planKey]*plan
	health plot
	// attack is the round's last, whose roll may serve for more targets.
	attack rounds.Event
	// prose is all of a fight without turns, and day the last one that it names.
	prose *paragraph
	day   string
}

func (s *section) isOpen() bool {
	return s.fight != nil && !s.fight.over
}

// queue holds the story back while a fight is open, so that fights which overlap
// are told one after the other. If it must let go early, a fight is told in pieces.
type queue struct {
	sections []*section
	held     int
	// written is the last section that was written to.
	written *section
	// head writes the heading of a section, each time that the story turns to it.
	head func(*section)
}

// of returns the section of a fight, or nil if it has none in the queue.
func (q *queue) of(f *fight) *section {
	for _, s := range slices.Backward(q.sections) {
		if s.fight == f && f != nil {
			return s
		}
	}
	return nil
}

// open returns the section of a fight, which is added if need be.
func (q *queue) open(f *fight) *section {
	if s := q.of(f); s != nil {
		return s
	}
	q.sections = append(q.sections, &section{fight: f, plans: map[planKey]*plan{}})
	return q.sections[len(q.sections)-1]
}

// tail returns a section that follows all the fights so far.
func (q *queue) tail() *section {
	if last := len(q.sections) - 1; last >= 0 && q.sections[last].fight == nil {
		return q.sections[last]
	}
	return q.open(nil)
}

func (q *queue) put(s *section, lines int, part func()) {
	s.parts, s.lines, q.held = append(s.parts, part), s.lines+lines, q.held+lines
}

// release writes what need not wait any longer, or cannot.
func (q *queue) release() {
	if !slices.ContainsFunc(q.sections, (*section).isOpen) {
		q.writeDownTo(-1)
	} else if q.held > mostHeld {
		q.writeDownTo(mostHeld / 2)
	}
}

// writeDownTo writes sections, from the first, until no more than so many lines are held.
func (q *queue) writeDownTo(lines int) {
	reached := 0
	for ; reached < len(q.sections) && q.held > lines; reached++ {
		s := q.sections[reached]
		if s.parts == nil {
			continue
		}
		if s != q.written {
			q.head(s)
		}
		for _, part := range s.parts {
			part()
		}
		q.written, q.held = s, q.held-s.lines
		s.parts, s.lines = nil, 0
		s.flushes++
	}
	stillOpen := slices.DeleteFunc(slices.Clone(q.sections[:reached]), func(s *section) bool { return !s.isOpen() })
	q.sections = append(stillOpen, q.sections[reached:]...)
}
