package divine

import (
	"maps"
	"time"

	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
)

const reprieveLength = time.Hour

// reprieves holds the deadlines that an outage has put off. It lies outside
// undo, which would else bring back a deadline that has passed.
type reprieves struct {
	// Until is by the number of the fight.
	Until map[int]time.Time `json:"until,omitempty"`
}

func reprievesOf(t *rounds.Table) *reprieves {
	return rounds.Note[reprieves](t, "reprieves")
}

// clock returns the combat's countdown, as far as an outage has put it off.
func (f *combat) clock(t *rounds.Table) slow.Countdown {
	clock := f.Clock
	if until := reprievesOf(t).Until[f.Number]; clock.Running() && until.After(clock.End) {
		clock.End = until
	}
	return clock
}

// Return implements rounds.Returner.
func (engine) Return(t *rounds.Table) {
	r := reprievesOf(t)
	maps.DeleteFunc(r.Until, func(_ int, until time.Time) bool { return !until.After(t.Now) })
	for _, f := range worldOf(t).Open {
		if clock := f.clock(t); !clock.Running() || clock.End.After(t.Now) {
			continue
		}
		if r.Until == nil {
			r.Until = map[int]time.Time{}
		}
		r.Until[f.Number] = t.Now.Add(reprieveLength)
	}
}

// RefitClocks follows a clock that was set.
func (engine) RefitClocks(t *rounds.Table) {
	calendarOf(t).refit(t)
	for _, f := range worldOf(t).Open {
		f.Clock.Refit(t, defendWithin.In(t))
	}
	r := reprievesOf(t)
	for fight, until := range r.Until {
		if furthest := t.Now.Add(reprieveLength); until.After(furthest) {
			r.Until[fight] = furthest
		}
	}
}
