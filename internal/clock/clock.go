// Package clock keeps stored deadlines sensible when the machine's clock is set.
package clock

import "time"

// Slack is how far a clock may be set back unheeded.
const Slack = time.Minute

// Refit brings a deadline in to furthest, which is the latest that its rule allows now.
//
// It may be the present clock that is wrong, as on a machine that starts in 1970. So the old
// deadline is kept in displaced, and holds again once its rule allows it. Otherwise all the
// years between would fall due when that clock is put right.
func Refit(due, displaced *time.Time, furthest time.Time) {
	switch {
	case due.After(furthest.Add(Slack)):
		*due, *displaced = furthest, *due
	case !displaced.IsZero() && !displaced.After(furthest):
		if displaced.After(*due) {
			*due = *displaced
		}
		*displaced = time.Time{}
	}
}
