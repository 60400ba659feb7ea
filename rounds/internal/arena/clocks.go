package arena

import (
	"slices"
	"strconv"
	"time"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/league"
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
	HouseRules = append([]*rounds.Rule{remindAfter.Rule, skipAfter.Rule, usualTargeting.Rule}, league.HouseRules...)
)

// skipsUntilAway is how many skips in a row mark a player as away.
const skipsUntilAway = 2

const skipped rounds.EventKind = "skipped"

// clocks record how long a fight has waited. Undo does not restore them, since
// it does not turn back time.
type clocks struct {
	// LastMove is when someone last moved the fight on.
	LastMove time.Time `json:"last_move,omitzero"`
	Waits    []*wait   `json:"waits,omitempty"`
	Ruling   *wait     `json:"ruling,omitempty"`
}

type wait struct {
	Question
	Since    time.Time `json:"since"`
	Reminded bool      `json:"reminded,omitempty"`
}

func (f *Fight) clocks() *clocks {
	return rounds.Note[clocks](f.Table, f.key("clocks"))
}

// absence records whether a player is away. The record for player 0 stands for
// the CMs, who answer for sheets with no player.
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

func (f *Fight) questions() []Question {
	if !f.Begun() || f.AwaitsNext() {
		return nil
	}
	return f.rules.Questions(f)
}

// updateClocks starts a clock for each new question, and leaves the others running.
// It reports whether there was a new one.
func (f *Fight) updateClocks() (started bool) {
	c := f.clocks()
	var waits []*wait
	for _, q := range f.questions() {
		if running := lists.First(c.Waits, func(w *wait) bool { return w.Question == q }); running != nil {
			waits = append(waits, running)
		} else {
			waits, started = append(waits, &wait{Question: q, Since: f.Now}), true
			contract.HostOf(f.Table).Call(f.Sheet(q.Fighter).Head().Player)
		}
	}
	c.Waits = waits
	f.updateRulingClock()
	return started
}

// RestartClocks implements rounds.Engine.
func (a *Arena) RestartClocks(t *rounds.Table) {
	// An undo may have taken a fight away, and left its clocks running.
	for _, fight := range a.slots(t) {
		if t.Focus == 0 || t.Focus == fight.Number || !fight.Open() {
			fight.restartClocks()
		}
	}
}

func (f *Fight) restartClocks() {
	c := f.clocks()
	c.Waits, c.Ruling = nil, nil
	f.updateClocks()
	if f.Speaker == 0 {
		return
	}
	c.LastMove = f.Now
	for _, w := range c.Waits {
		// The skips may be what was undone.
		absenceOf(f.Table, f.waitedFor(w).Head().Player).Skips = 0
	}
}

// RefitClocks follows a clock that was set: no wait has begun later than now.
func (a *Arena) RefitClocks(t *rounds.Table) {
	for _, fight := range a.All(t) {
		c := fight.clocks()
		if c.LastMove.After(t.Now) {
			c.LastMove = t.Now
		}
		for _, w := range append(slices.Clip(c.Waits), c.Ruling) {
			if w != nil && w.Since.After(t.Now) {
				w.Since = t.Now
			}
		}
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
	return append(lists.FlatMap(a.All(t), (*Fight).deadlines), league.Deadlines(t)...)
}

// deadlines returns the reminders and skips that are to come. They must be fired
// on the table that the fight came from.
func (f *Fight) deadlines() (deadlines []rounds.Deadline) {
	c := f.clocks()
	if f.Paused || len(c.Waits) == 0 && c.Ruling == nil && !f.isChallenge() {
		return nil
	}
	add := func(w *wait, after time.Duration, fire func(*Fight)) {
		deadlines = append(deadlines, rounds.Deadline{At: w.Since.Add(after), Soft: true, Fire: func(t *rounds.Table) {
			t.Focus = f.Number
			fire(f)
		}})
	}
	if f.isChallenge() {
		add(&wait{Since: c.LastMove}, challengeLasts, (*Fight).lapse)
	}
	remind, skip := f.patience(), f.timeToSkip()
	if c.Ruling != nil && remind > 0 && !c.Ruling.Reminded {
		add(c.Ruling, remind, (*Fight).remindOfRuling)
	}
	for _, w := range c.Waits {
		if skip > 0 {
			add(w, skip, (*Fight).skipOverdue)
		}
		if remind > 0 && !w.Reminded && (skip == 0 || remind < skip) {
			add(w, remind, (*Fight).remind)
		}
	}
	return deadlines
}

func (f *Fight) remind() {
	var due []Question
	for _, w := range f.clocks().Waits {
		if !w.Reminded && f.Now.Sub(w.Since) >= f.patience() {
			w.Reminded = true
			due = append(due, w.Question)
		}
	}
	f.Sayf("Still waiting; any fighter may now !skip.")
	f.SayPrompt(rounds.View{Awaited: f.awaited(due)})
}

func (f *Fight) skipOverdue() {
	overdue := lists.Filter(f.clocks().Waits, func(w *wait) bool { return f.Now.Sub(w.Since) >= f.timeToSkip() })
	f.Sayf("No answer in %s.", parser.FormatDuration(f.timeToSkip()))
	f.skipCounted(lists.Map(overdue, f.waitedFor))
}

// skipCounted skips fighters, and counts it once against each of their players.
func (f *Fight) skipCounted(fighters []Combatant) {
	for _, player := range lists.Distinct(lists.Map(fighters, func(c Combatant) rounds.PersonID { return c.Head().Player })) {
		absenceOf(f.Table, player).Skips++
	}
	for _, fighter := range fighters {
		f.skipOne(fighter, "")
	}
}

func (f *Fight) skipOne(fighter Combatant, why string) {
	f.Emit(rounds.Event{Kind: skipped, Actor: fighter.Head().Ref(), What: why})
	f.rules.Skip(f, fighter.Head().ID)
}

func (f *Fight) waitedFor(w *wait) Combatant {
	return combatant(f.Table, w.Fighter)
}

// skipAbsent skips the first awaited fighter whose player is away, if there is one.
func (f *Fight) skipAbsent() bool {
	for _, q := range f.questions() {
		fighter := combatant(f.Table, q.Fighter)
		if f.Slow() || !absenceOf(f.Table, fighter.Head().Player).away() {
			continue
		}
		if !f.knownAway(fighter) {
			f.Sayf("%s is away.", fighter.Head())
		}
		f.skipOne(fighter, forAbsence)
		return true
	}
	return false
}

// forAbsence is the What of a skip that nobody had to ask for.
const forAbsence = "away"

// knownAway reports whether this line has told the room that a fighter is away.
func (f *Fight) knownAway(fighter Combatant) bool {
	sheet := fighter.Head()
	// Any command but //away would have ended the speaker's absence.
	if f.Speaker != 0 && sheet.Player == f.Speaker && sheet.Name == f.Nick(f.Speaker) {
		return true
	}
	return slices.ContainsFunc(f.SpokenEvents(), func(e rounds.Event) bool { return e.Kind == skipped && e.What == forAbsence && e.Actor.ID == sheet.ID })
}
