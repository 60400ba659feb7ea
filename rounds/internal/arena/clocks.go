package arena

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"rollbot/parser"
	"rollbot/rounds"
)

var (
	remindAfter = rounds.DurationSetting(rounds.Rule{
		Name: "remind_after", Default: "3m",
		Summary: "How long before an awaited player is reminded. From then on any fighter may !skip them.",
	})
	skipAfter = rounds.DurationSetting(rounds.Rule{
		Name: "skip_after", Default: "off",
		Summary: "How long before an awaited player is skipped unasked, counted from when they were asked.",
	})

	// HouseRules are the rules of every game that has an arena.
	HouseRules = []*rounds.Rule{remindAfter.Rule, skipAfter.Rule}
)

// skipsUntilAway is how many skips in a row mark a player as away.
const skipsUntilAway = 2

const skipped rounds.EventKind = "skipped"

// clocks lie outside undo, as time does.
type clocks struct {
	// LastMove is when a command last changed the fight.
	LastMove time.Time `json:"last_move,omitzero"`
	Waits    []*wait   `json:"waits,omitempty"`
}

type wait struct {
	Question
	Since    time.Time `json:"since"`
	Reminded bool      `json:"reminded,omitempty"`
}

func clocksOf(t *rounds.Table) *clocks {
	return rounds.Note[clocks](t, "clocks")
}

// absence is kept for each player. That of nobody stands for the CMs, who
// answer for sheets with no player.
type absence struct {
	Said  bool `json:"said,omitempty"`
	Skips int  `json:"skips,omitempty"`
}

func absenceOf(t *rounds.Table, player rounds.PersonID) *absence {
	return rounds.Note[absence](t, "absence/"+strconv.FormatUint(uint64(player), 10))
}

func (a *absence) away() bool {
	return a.Said || a.Skips >= skipsUntilAway
}

func (a *Arena) questions(t *rounds.Table) []Question {
	if fight := Current(t); !fight.Begun() || fight.AwaitsNext() {
		return nil
	}
	return a.rules.Questions(t)
}

// updateClocks starts a clock for each new question, and leaves the others running.
func (a *Arena) updateClocks(t *rounds.Table) {
	c := clocksOf(t)
	var waits []*wait
	for _, q := range a.questions(t) {
		if i := slices.IndexFunc(c.Waits, func(w *wait) bool { return w.Question == q }); i >= 0 {
			waits = append(waits, c.Waits[i])
		} else {
			waits = append(waits, &wait{Question: q, Since: t.Now})
		}
	}
	c.Waits = waits
}

// RestartClocks implements rounds.Engine.
func (a *Arena) RestartClocks(t *rounds.Table) {
	c := clocksOf(t)
	c.Waits = nil
	a.updateClocks(t)
	if t.Speaker == 0 {
		return
	}
	c.LastMove = t.Now
	for _, w := range c.Waits {
		// The skips may be what was undone.
		absenceOf(t, combatant(t, w.Fighter).Head().Player).Skips = 0
	}
}

// Heard implements rounds.Engine.
func (a *Arena) Heard(c *rounds.Call) {
	*absenceOf(c.Table, c.Speaker) = absence{}
	if c.CM {
		*absenceOf(c.Table, 0) = absence{}
	}
}

// Deadlines implements rounds.Engine.
func (a *Arena) Deadlines(t *rounds.Table) []rounds.Deadline {
	waits := clocksOf(t).Waits
	if len(waits) == 0 || Current(t).Paused {
		return nil
	}
	var deadlines []rounds.Deadline
	remind, skip := remindAfter.In(t), skipAfter.In(t)
	for _, w := range waits {
		if skip > 0 {
			deadlines = append(deadlines, rounds.Deadline{At: w.Since.Add(skip), Soft: true, Fire: a.skipOverdue})
		}
		if remind > 0 && !w.Reminded && (skip == 0 || remind < skip) {
			deadlines = append(deadlines, rounds.Deadline{At: w.Since.Add(remind), Soft: true, Fire: a.remind})
		}
	}
	return deadlines
}

func (a *Arena) remind(t *rounds.Table) {
	var due []Question
	for _, w := range clocksOf(t).Waits {
		if !w.Reminded && t.Now.Sub(w.Since) >= remindAfter.In(t) {
			w.Reminded = true
			due = append(due, w.Question)
		}
	}
	t.Sayf("Still waiting; any fighter may now !skip. %s", rounds.View{Awaited: a.awaited(t, due)}.Prompt())
}

func (a *Arena) skipOverdue(t *rounds.Table) {
	var overdue []Combatant
	for _, w := range clocksOf(t).Waits {
		if t.Now.Sub(w.Since) >= skipAfter.In(t) {
			overdue = append(overdue, combatant(t, w.Fighter))
		}
	}
	t.Sayf("No answer in %s.", parser.FormatDuration(skipAfter.In(t)))
	a.skipCounted(t, overdue)
}

// skipCounted skips fighters, and counts it once against each of their players.
func (a *Arena) skipCounted(t *rounds.Table, fighters []Combatant) {
	var counted []rounds.PersonID
	for _, fighter := range fighters {
		if player := fighter.Head().Player; !slices.Contains(counted, player) {
			counted = append(counted, player)
			absenceOf(t, player).Skips++
		}
		a.skipOne(t, fighter)
	}
}

func (a *Arena) skipOne(t *rounds.Table, fighter Combatant) {
	t.Emit(rounds.Event{Kind: skipped, Actor: fighter.Head().Ref()})
	a.rules.Skip(t, fighter.Head().ID)
}

// skipAbsent skips the first awaited fighter whose player is away, if there is one.
func (a *Arena) skipAbsent(t *rounds.Table) bool {
	for _, q := range a.questions(t) {
		fighter := combatant(t, q.Fighter)
		if !absenceOf(t, fighter.Head().Player).away() {
			continue
		}
		notice := fighter.Head().Name + " is away"
		if !slices.ContainsFunc(t.Speech(), func(s rounds.Speech) bool { return strings.HasPrefix(s.Text, notice) }) {
			t.Sayf("%s.", notice)
		}
		a.skipOne(t, fighter)
		return true
	}
	return false
}
