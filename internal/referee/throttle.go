package referee

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"rollbot/rounds"
)

const (
	allowedLookups = 10
	lookupWindow   = 30 * time.Second
)

// allowance limits each person's free rolls and look-ups.
type allowance struct {
	people map[rounds.PersonID]*usage
	swept  time.Time
}

type usage struct {
	times  []time.Time
	warned time.Time
}

// spend reports whether a person may go on, and if not whether to warn them.
func (l *allowance) spend(person rounds.PersonID, now time.Time) (allowed, warn bool) {
	expired := func(at time.Time) bool { return now.Sub(at) >= lookupWindow }
	if l.people == nil {
		l.people = map[rounds.PersonID]*usage{}
	}
	if expired(l.swept) {
		maps.DeleteFunc(l.people, func(_ rounds.PersonID, u *usage) bool { return expired(u.times[len(u.times)-1]) })
		l.swept = now
	}
	u := l.people[person]
	if u == nil {
		u = &usage{}
		l.people[person] = u
	}
	if u.times = slices.DeleteFunc(u.times, expired); len(u.times) < allowedLookups {
		u.times = append(u.times, now)
		return true, false
	}
	if warn = expired(u.warned); warn {
		u.warned = now
	}
	return false, warn
}

// throttled reports whether the action must be dropped unseen. That is decided
// after it has run on its draft, because only the game knows whether a roll is
// a free one. Refusals count too, unless the game is waiting for the speaker.
func (a *action) throttled(refused bool) bool {
	if !a.options.Throttle || !refused && a.effect != looksUp {
		return false
	}
	allowed, warn := a.allowance.spend(a.speaker, a.now)
	if allowed || refused && a.awaited() {
		return false
	}
	if warn {
		text := fmt.Sprintf("Easy: I answer %d free rolls and look-ups in %.0f seconds, so I will let yours pass for a moment. Your moves in a fight always count.",
			allowedLookups, lookupWindow.Seconds())
		a.warn(text)
	}
	return true
}

// turnAway answers someone for whom the network does not vouch. All such share
// one allowance.
func (a *action) turnAway() {
	if allowed, _ := a.allowance.spend(0, a.now); allowed || !a.options.Throttle {
		a.warn("On this network I answer only those who are logged in to an account. Log in, and try again.")
	}
}

// warn is tell for a command that was not run.
func (a *action) warn(text string) {
	a.tell(text)
	a.outcomes[len(a.outcomes)-1].Refused = true
}

func (a *action) awaited() bool {
	fresh := a.begin(a.room, a.tableID, a.now)
	fresh.open(a.game)
	var view rounds.View
	err := fresh.guarded(func() error {
		view = a.game.View(fresh.table)
		return nil
	})
	return err == nil && slices.ContainsFunc(view.Awaited, func(awaited rounds.Awaited) bool { return awaited.Player == a.user.Nick })
}
