// Package people knows who is who, what they may do, and how much.
package people

import (
	"maps"
	"slices"
	"time"

	"rollbot/rounds"
)

// What one person may ask for. Each is above what real play needs.
const (
	// Lookups is how many free rolls, look-ups and refusals are answered in LookupWindow.
	Lookups      = 10
	LookupWindow = 30 * time.Second
	// Changes is how many sheet edits and other unasked changes are taken in ChangeWindow.
	Changes      = 150
	ChangeWindow = time.Minute
	// FreeDice is how many dice may be rolled in an hour, outside a game.
	FreeDice = 50_000
	// Sheets is how many sheets someone may have made in one game at a table.
	Sheets = 400
)

// Rate names a kind of command that is counted.
type Rate int

// The rates.
const (
	Lookup Rate = iota
	// Paced commands set play going without asking anyone. They are limited as look-ups are.
	Paced
	Change
	// Talk is what is said from a browser. It is limited as look-ups are.
	Talk
	rateCount
)

func (r Rate) limit() (count int, window time.Duration) {
	if r == Change {
		return Changes, ChangeWindow
	}
	return Lookups, LookupWindow
}

// Quotas counts what each person has asked for of late. The zero value is ready
// for use, and a restart forgets it all.
type Quotas struct {
	usage map[rounds.PersonID]*usage
	swept time.Time
}

type usage struct {
	times  [rateCount][]time.Time
	warned time.Time
	// diceClearAt is when all the free dice so far will have ceased to count.
	diceClearAt time.Time
	seen        time.Time
}

func (q *Quotas) of(person rounds.PersonID, now time.Time) *usage {
	if q.usage == nil {
		q.usage = map[rounds.PersonID]*usage{}
	}
	if now.Sub(q.swept) >= ChangeWindow {
		maps.DeleteFunc(q.usage, func(_ rounds.PersonID, u *usage) bool {
			return now.Sub(u.seen) >= ChangeWindow && u.diceClearAt.Before(now)
		})
		q.swept = now
	}
	u := q.usage[person]
	if u == nil {
		u = &usage{}
		q.usage[person] = u
	}
	u.seen = now
	return u
}

// Allows reports whether a person has room for one more command at a rate.
func (q *Quotas) Allows(person rounds.PersonID, kind Rate, now time.Time) bool {
	u := q.of(person, now)
	count, window := kind.limit()
	u.times[kind] = slices.DeleteFunc(u.times[kind], func(at time.Time) bool { return now.Sub(at) >= window })
	return len(u.times[kind]) < count
}

// Count counts a command, and reports whether there was room for it.
func (q *Quotas) Count(person rounds.PersonID, kind Rate, now time.Time) bool {
	if !q.Allows(person, kind, now) {
		return false
	}
	u := q.of(person, now)
	u.times[kind] = append(u.times[kind], now)
	return true
}

// Warn reports whether someone who is over a rate should be told so, which is
// once in a LookupWindow.
func (q *Quotas) Warn(person rounds.PersonID, now time.Time) bool {
	u := q.of(person, now)
	if now.Sub(u.warned) < LookupWindow {
		return false
	}
	u.warned = now
	return true
}

const timePerDie = time.Hour / FreeDice

// WaitForDice returns how long it is until a person may roll so many free dice.
func (q *Quotas) WaitForDice(person rounds.PersonID, dice int, now time.Time) time.Duration {
	owed := max(0, q.of(person, now).diceClearAt.Sub(now))
	return max(0, owed+time.Duration(dice)*timePerDie-time.Hour)
}

// CountDice counts free dice that were drawn.
func (q *Quotas) CountDice(person rounds.PersonID, dice int, now time.Time) {
	u := q.of(person, now)
	u.diceClearAt = now.Add(max(0, u.diceClearAt.Sub(now)) + time.Duration(dice)*timePerDie)
}
