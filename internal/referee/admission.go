package referee

import (
	"context"
	"log/slog"

	"rollbot/internal/commands"
	"rollbot/internal/lists"
	"rollbot/internal/people"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/rounds"
)

// admit finds what a command would do, and decides whether it runs. It does so
// beforehand, so a command that is turned down has drawn no die.
func (b *batch) admit(c *command, request commands.Request) bool {
	err := c.Guarded(func() error {
		c.plan = request.Plan(c.context)
		return nil
	})
	if err != nil {
		c.plan = commands.Request{Refusal: err}.Plan(c.context)
	}
	if c.tentative && !c.plan.MayFollowProse() {
		return false
	}
	if b.Memory.Quotas == nil || c.exempt || b.hasRoomFor(c) {
		return true
	}
	if !c.tentative {
		b.warnOfThrottle(c.Action)
	}
	return false
}

func (b *batch) hasRoomFor(c *command) bool {
	quotas, speaker := b.Memory.Quotas, c.Room.Speaker
	switch {
	case c.plan.Reach == table.Lookup:
		return quotas.Allows(speaker, people.Lookup, b.now) || c.plan.Refusal != nil && isAwaited(c.Action)
	case c.context.CM:
		return true
	case c.plan.Paced:
		return quotas.Count(speaker, people.Paced, b.now)
	}
	return quotas.Count(speaker, people.Change, b.now) || isAwaited(c.Action)
}

// count counts something against a person's rate, and reports whether there was room for it.
func (b *batch) count(person rounds.PersonID, rate people.Rate) bool {
	return b.Memory.Quotas == nil || b.Memory.Quotas.Count(person, rate, b.now)
}

var errThrottled = rounds.Refusef("Easy: I answer %d free rolls and look-ups in %.0f seconds, and take %d edits in a minute, so I will let yours pass for a moment. Your moves in a fight always count.",
	people.Lookups, people.LookupWindow.Seconds(), people.Changes)

func (b *batch) warnOfThrottle(a *table.Action) {
	if b.Memory.Quotas.Warn(a.Room.Speaker, b.now) {
		b.tell(a, true, errThrottled.Error())
	}
}

// answersRefusal reports whether a refusal is said, with any words to add. One
// that has drawn dice always is, since they must be journaled.
func (b *batch) answersRefusal(c *command) (answered bool, addition string) {
	patient, last := true, false
	if !c.prefixed {
		patient, last = b.referee.patience.Refuse(speakerOf(c.Action))
	}
	hadRoom := b.count(c.Room.Speaker, people.Lookup)
	switch {
	case last:
		return true, speech.Own(" I will be quiet now until you give a command that works, such as !help.")
	case len(c.Dice.Draws) > 0:
		return true, ""
	case !patient:
		return false, ""
	case hadRoom || isAwaited(c.Action):
		return true, ""
	}
	b.warnOfThrottle(c.Action)
	return false, ""
}

// turnAway answers someone for whom the network does not vouch. All such share one quota.
func (b *batch) turnAway(a *table.Action) {
	if patient, _ := b.referee.patience.Refuse(speakerOf(a)); patient && b.count(0, people.Lookup) {
		b.tell(a, true, "On this network I answer only those who are logged in to an account. Log in, and try again.")
	}
}

func speakerOf(a *table.Action) people.Speaker {
	return people.Speaker{Network: a.Room.ID.Network, Handle: a.Room.Handle(a.Room.User)}
}

// isAwaited asks the game whether it waits for the speaker, in any fight.
func isAwaited(a *table.Action) (awaited bool) {
	err := a.Look(func() { awaited = awaitedOfSpeaker(a) != nil })
	return err == nil && awaited
}

// awaitedOfSpeaker returns those of the speaker's characters for whom any fight waits.
func awaitedOfSpeaker(a *table.Action) []rounds.Awaited {
	defer func(focus int) { a.Table.Focus = focus }(a.Table.Focus)
	a.Table.Focus = 0
	return lists.Filter(a.Table.Game.View(a.Table).Awaited, func(who rounds.Awaited) bool {
		return who.Player != "" && a.Table.Root(a.Table.Sheet(who.ID)).Player == a.Room.Speaker
	})
}

func (b *batch) logAt(a *table.Action) *slog.Logger {
	return b.Site.Log.With("network", a.Room.ID.Network, "room", a.Room.ID.Key)
}

// explainSilence tells the log why a line gets no answer, and never what the line was.
func (b *batch) explainSilence(a *table.Action, why string) {
	if b.Site.Log.Enabled(context.Background(), slog.LevelDebug) {
		b.logAt(a).Debug("passed over a line", "nick", a.Room.User.Nick, "why", why)
	}
}
