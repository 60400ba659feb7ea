// Package slow holds what the games that are played over days have in common:
// countdowns that a CM can pause, their reminders, purses with their ledgers,
// and one character a player.
package slow

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"rollbot/internal/clock"
	"rollbot/internal/lists"
	"rollbot/rounds"
)

// Countdown is the time left in one fight.
type Countdown struct {
	// End is zero if there is no limit.
	End time.Time `json:"end,omitzero"`
	// Stopped is when a CM paused it.
	Stopped time.Time `json:"stopped,omitzero"`
	// Length is how long it had to run when it was last started, and Displaced is for clock.Refit.
	Length    time.Duration `json:"length,omitempty"`
	Displaced time.Time     `json:"displaced,omitzero"`
}

// Start returns a countdown of some length, or with 0 an endless one.
func Start(t *rounds.Table, length time.Duration) Countdown {
	if length == 0 {
		return Countdown{}
	}
	return Countdown{End: t.Now.Add(length), Length: length}
}

// Refit follows a clock that was set. usual stands in for the Length of a countdown that was stored without one.
func (c *Countdown) Refit(t *rounds.Table, usual time.Duration) {
	if length := cmp.Or(c.Length, usual); c.Running() && length > 0 {
		clock.Refit(&c.End, &c.Displaced, t.Now.Add(length))
	}
}

// Wait returns when something that was last done at one time may be done again, after a rest of
// some length. A time that has yet to come was read from a wrong clock, and holds nothing up.
func Wait(t *rounds.Table, last time.Time, rest time.Duration) (until time.Time, waiting bool) {
	until = last.Add(rest)
	return until, t.Now.Before(until) && !last.After(t.Now.Add(clock.Slack))
}

// Paused reports whether a CM has stopped the countdown.
func (c *Countdown) Paused() bool {
	return !c.Stopped.IsZero()
}

// Running reports whether the countdown will end by itself.
func (c *Countdown) Running() bool {
	return !c.End.IsZero() && !c.Paused()
}

// Left returns the time that remains.
func (c *Countdown) Left(t *rounds.Table) time.Duration {
	if c.Paused() {
		return c.End.Sub(c.Stopped)
	}
	return c.End.Sub(t.Now)
}

// Need refuses unless the countdown is running, or else unless it is paused.
func (c *Countdown) Need(running bool, what string) error {
	switch {
	case c.Paused() != running:
		return nil
	case running:
		return rounds.Refusef("The clock of %s is paused already. !resume starts it.", what)
	}
	return rounds.Refusef("The clock of %s is running. !pause stops it.", what)
}

// Pause carries out a CM's //pause. what names the fight, as in "the war".
func (c *Countdown) Pause(call *rounds.Call, fight int, what string) error {
	if err := c.Need(true, what); err != nil {
		return err
	}
	c.Stopped = call.Now
	call.Narrate(rounds.Event{Kind: rounds.FightPaused, Fight: fight}, "%s pauses the clock of %s.", call.Who(), what)
	return nil
}

// Resume starts a paused countdown again, with the time that was left.
func (c *Countdown) Resume(call *rounds.Call, fight int, what string) error {
	if err := c.Need(false, what); err != nil {
		return err
	}
	if !c.End.IsZero() {
		left := c.Left(call.Table)
		*c = Countdown{End: call.Now.Add(left), Length: left}
	}
	c.Stopped = time.Time{}
	call.Narrate(rounds.Event{Kind: rounds.FightResumed, Fight: fight}, "%s starts the clock of %s again.", call.Who(), what)
	return nil
}

// reminders holds, for each open fight, how long before its end the latest
// reminder was due. It lies outside undo.
type reminders map[int]time.Duration

// MarshalJSON encodes a nil map like an empty one, so that neither is stored.
func (r reminders) MarshalJSON() ([]byte, error) {
	if len(r) == 0 {
		return []byte("{}"), nil
	}
	return json.Marshal(map[int]time.Duration(r))
}

func (r *reminders) set(fight int, lead time.Duration) {
	if *r == nil {
		*r = reminders{}
	}
	(*r)[fight] = lead
}

// Deadlines returns the end of a fight's countdown, and its next reminder.
// leads say how long before the end reminders are due, longest first. Those
// that an outage has made late are given as one.
func (c *Countdown) Deadlines(t *rounds.Table, fight int, expire, remind func(*rounds.Table), leads ...time.Duration) []rounds.Deadline {
	if !c.Running() {
		return nil
	}
	deadlines := []rounds.Deadline{{At: c.End, Fire: expire}}
	last, reminded := (*given(t))[fight]
	if next := slices.IndexFunc(leads, func(lead time.Duration) bool { return !reminded || lead < last }); next >= 0 {
		deadlines = append(deadlines, rounds.Deadline{At: c.End.Add(-leads[next]), Soft: true, Fire: func(t *rounds.Table) {
			open, _ := t.Game.Fights(t)
			maps.DeleteFunc(*given(t), func(number int, _ time.Duration) bool { return !slices.Contains(open, number) })
			for _, lead := range leads {
				if lead >= c.Left(t) {
					given(t).set(fight, lead)
				}
			}
			remind(t)
		}})
	}
	return deadlines
}

func given(t *rounds.Table) *reminders {
	return rounds.Note[reminders](t, "reminders")
}

// OnlyOne refuses a player who has a sheet of a kind already.
func OnlyOne(c *rounds.Call, kind string) error {
	own := lists.First(c.Owned(c.Speaker), func(r rounds.Record) bool { return r.Head().Kind == kind })
	if own != nil {
		return rounds.Refusef("A player makes one %s, and you have %s. Ask a CM for another.", kind, own.Head().Name)
	}
	return nil
}

// Notify tells the players of some sheets, once each, if they are not in the room.
func Notify[R rounds.Record](t *rounds.Table, sheets []R, text string) {
	for _, player := range lists.Distinct(lists.Map(sheets, func(r R) rounds.PersonID { return t.Root(r).Player })) {
		t.Notify(player, text)
	}
}
