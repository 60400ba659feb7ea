package referee

import (
	"fmt"
	"slices"

	"rollbot/internal/budget"
	"rollbot/internal/people"
	"rollbot/rounds"
)

// admit decides whether a command runs. It does so beforehand, so a command
// that is turned down has drawn no die and cost next to nothing.
func (a *action) admit(request request) bool {
	if !a.options.Throttle || a.hasRoomFor(request) {
		return true
	}
	a.warnOfThrottle()
	return false
}

func (a *action) hasRoomFor(request request) bool {
	command := request.command
	mayLookUp := a.quotas.Allows(a.speaker, people.Lookup, a.now)
	switch {
	case command == nil:
		return mayLookUp || a.awaited()
	case command.Lookup || request.args == "" && a.commands.bareLookups[command]:
		return mayLookUp
	case command == a.commands.roll:
		return mayLookUp || a.awaitsRoll(request.args)
	case a.isCM(a.user):
		return true
	case command.Paced:
		return a.quotas.Count(a.speaker, people.Paced, a.now)
	}
	return a.quotas.Count(a.speaker, people.Change, a.now) || a.awaited()
}

func (a *action) warnOfThrottle() {
	if a.quotas.Warn(a.speaker, a.now) {
		a.warn(fmt.Sprintf("Easy: I answer %d free rolls and look-ups in %.0f seconds, and take %d edits in a minute, so I will let yours pass for a moment. Your moves in a fight always count.",
			people.Lookups, people.LookupWindow.Seconds(), people.Changes))
	}
}

// countLookup counts a command that has changed nothing, and reports whether there was room for it.
func (a *action) countLookup() bool {
	return !a.options.Throttle || a.quotas.Count(a.speaker, people.Lookup, a.now)
}

// answersRefusal reports whether a refusal is said, with any words to add. One
// that has drawn dice always is, since they must be journaled.
func (a *action) answersRefusal() (answered bool, addition string) {
	patient, last := true, false
	if a.fromAnyone {
		patient, last = a.patience.Refuse(people.Speaker{Network: a.room.network, Nick: a.user.Nick})
	}
	hadRoom := a.countLookup()
	switch {
	case last:
		return true, " I will be quiet now until you give a command that works, such as !help."
	case len(a.dice.draws) > 0:
		return true, ""
	case !patient:
		return false, ""
	case hadRoom || a.awaited():
		return true, ""
	}
	a.warnOfThrottle()
	return false, ""
}

// turnAway answers someone for whom the network does not vouch. All such share
// one quota.
func (a *action) turnAway() {
	if answer, _ := a.patience.Refuse(people.Speaker{Network: a.room.network, Nick: a.user.Nick}); answer && a.countLookup() {
		a.warn("On this network I answer only those who are logged in to an account. Log in, and try again.")
	}
}

// warn is tell for a command that was not run.
func (a *action) warn(text string) {
	a.tell(text)
	a.outcomes[len(a.outcomes)-1].Refused = true
}

// inspect asks the game a question about its state before the action.
func (a *action) inspect(ask func(*action) bool) bool {
	fresh := a.begin(a.room, a.tableID, a.now)
	fresh.user, fresh.speaker, fresh.budget = a.user, a.speaker, budget.For(false)
	fresh.open(a.game)
	answer := false
	err := fresh.guarded(func() error {
		answer = ask(fresh)
		return nil
	})
	return err == nil && answer
}

func (a *action) awaited() bool {
	return a.inspect(func(fresh *action) bool {
		fresh.budget.Finalize()
		return slices.ContainsFunc(a.game.View(fresh.table).Awaited, func(awaited rounds.Awaited) bool { return awaited.Player == a.user.Nick })
	})
}

func (a *action) awaitsRoll(text string) bool {
	awaiter, ok := a.game.Engine.(rounds.RollAwaiter)
	return ok && a.inspect(func(fresh *action) bool {
		rolls, err := fresh.diceReader().Rolls(text)
		return err == nil && len(rolls) == 1 && awaiter.AwaitsRoll(&rounds.Call{Table: fresh.table, CM: a.isCM(a.user)}, rolls[0])
	})
}
