package godwar

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
)

const (
	warLength = 72 * time.Hour
	// The battle is fought in the last windowLength of a war, and lastCall is a reminder.
	windowLength = 36 * time.Hour
	lastCall     = 6 * time.Hour
)

var warDays = rounds.IntSetting(rounds.Rule{Name: "war_days", Default: "7", Summary: "The days from one declaration of war until the next may come."}, 0, 365)

var errNoGods = rounds.Refusef("This table has no gods yet. The Allfather brings them with !load aesir, or !new god NAME.")

// war is the one that is open. It is zero when there is none.
type war struct {
	// Number is among the table's fights.
	Number int            `json:"number,omitempty"`
	Gods   []rounds.ID    `json:"gods,omitempty"`
	Clock  slow.Countdown `json:"clock,omitzero"`
	// Unapproved are the Valkyries who have awaited approval ever since the declaration.
	// One who edits her sheet later still counts, or she could slip out of a losing war.
	Unapproved []rounds.ID `json:"unapproved,omitempty"`
}

// annals are what outlasts a war.
type annals struct {
	// First and Last are declarations, and Wars counts them.
	First time.Time `json:"first,omitzero"`
	Last  time.Time `json:"last,omitzero"`
	Wars  int       `json:"wars,omitempty"`
	// Stat and Winner are of the last war to end.
	Stat   string    `json:"stat,omitempty"`
	Winner rounds.ID `json:"winner,omitempty"`
}

func warOf(t *rounds.Table) *war {
	return rounds.State[war](t, "war")
}

func annalsOf(t *rounds.Table) *annals {
	return rounds.State[annals](t, "annals")
}

// truce returns when the next war may be declared, and whether that is still to come.
func (a *annals) truce(t *rounds.Table) (until time.Time, holds bool) {
	return slow.Wait(t, a.Last, time.Duration(warDays.In(t))*day)
}

func (w *war) open() bool {
	return w.Number != 0
}

func (w *war) gods(t *rounds.Table) []*god {
	return lists.Map(w.Gods, func(id rounds.ID) *god { return rounds.Load[*god](t, id) })
}

func (w *war) foes(t *rounds.Table) string {
	return rounds.Series(rounds.Names(w.gods(t)), "and")
}

// early reports whether the window for the battle has yet to open.
func (w *war) early(t *rounds.Table) bool {
	return w.Clock.Left(t) > windowLength
}

func (w *war) opening() time.Time {
	return w.Clock.End.Add(-windowLength)
}

func needPeace(t *rounds.Table, forbidden string) error {
	if w := warOf(t); w.open() {
		return rounds.Refusef("While %s are at war, %s. Wait until it ends; !war says when.", w.foes(t), forbidden)
	}
	return nil
}

func needWar(c *rounds.Call) error {
	if !warOf(c.Table).open() {
		return rounds.Refusef("No war is declared. %s", nextWar(c.Table))
	}
	return nil
}

// nextWar says when there can be one.
func nextWar(t *rounds.Table) string {
	if next, holds := annalsOf(t).truce(t); holds {
		return speech.Format("The Allfather may declare a war %s: !war declare", t.When(next))
	}
	return speech.Own("The Allfather may declare a war: !war declare")
}

var warCommands = []*rounds.Command{{
	Name: "war declare", Aliases: []string{"declare war"}, Args: []*rounds.Arg{storyArg}, CMOnly: true,
	Summary:  "Rolls for two gods, and declares their war. Once in 7 days, or as war_days says. Your own STORY may have {A} and {B} for them.",
	Examples: []string{"war declare", "war declare {A} has stolen the apples of {B}."},
	Ready:    needDeclarable, Run: declare,
}, {
	Name: "war check", Args: []*rounds.Arg{storyArg}, CMOnly: true,
	Summary:  "Rolls for the Challenged statistic, and ends the war. From 36 hours after the declaration until 72. Your own STORY may have {winner}, {loser} and {stat}.",
	Examples: []string{"war check", "war check {winner} drives {loser} into the sea."},
	Ready:    needWindow, Run: check,
}, {
	Name: "end", Aliases: []string{"war end"}, CMOnly: true,
	Summary:  "Ends the war with no result.",
	Examples: []string{"end"},
	Ready:    needWar,
	Run: func(c *rounds.Call) error {
		w := warOf(c.Table)
		w.close(c.Table, rounds.Event{Outcome: string(rounds.Ended)}, fmt.Sprintf("%s ends the war of %s with no result.", speech.Name(c.Who()), w.foes(c.Table)))
		return nil
	},
}, {
	Name: "pause", CMOnly: true,
	Summary:  "Stops the war's clock, so that its window neither opens nor closes.",
	Examples: []string{"pause"},
	Ready:    needClock(true),
	Run:      func(c *rounds.Call) error { return warOf(c.Table).Clock.Pause(c, warOf(c.Table).Number, "the war") },
}, {
	Name: "resume", Aliases: []string{"unpause"}, CMOnly: true,
	Summary:  "Starts it again, with the time that was left.",
	Examples: []string{"resume"},
	Ready:    needClock(false),
	Run: func(c *rounds.Call) error {
		w := warOf(c.Table)
		err := w.Clock.Resume(c, w.Number, "the war")
		c.Sayf("%s", w.window(c.Table))
		return err
	},
}}

func needClock(running bool) func(*rounds.Call) error {
	return func(c *rounds.Call) error { return cmp.Or(needWar(c), warOf(c.Table).Clock.Need(running, "the war")) }
}

func needWindow(c *rounds.Call) error {
	if w := warOf(c.Table); w.open() && w.early(c.Table) {
		return rounds.Refusef("It is too soon. %s", w.window(c.Table))
	}
	return needWar(c)
}

func needDeclarable(c *rounds.Call) error {
	w, a, gods := warOf(c.Table), annalsOf(c.Table), allGods(c.Table)
	switch _, truce := a.truce(c.Table); {
	case w.open():
		return rounds.Refusef("%s are at war already. %s", w.foes(c.Table), w.window(c.Table))
	case len(gods) == 0:
		return errNoGods
	case len(gods) == 1:
		return rounds.Refusef("A war needs two gods, and there is only %s. !new god NAME makes another.", gods[0].Name)
	case truce:
		return rounds.Refusef("Wars are declared %s apart. %s", rounds.Count(warDays.In(c.Table), "day"), nextWar(c.Table))
	}
	return nil
}

func declare(c *rounds.Call) error {
	w, a, gods := warOf(c.Table), annalsOf(c.Table), allGods(c.Table)
	story, err := ownStory(c, "A", "B")
	if err != nil {
		return err
	}
	var throws []string
	var first, second int
	for die := rounds.Pool(1, len(gods)); first == second; {
		one, other := c.Roll(nil, "gods", die), c.Roll(nil, "gods", die)
		first, second = one.Value(), other.Value()
		throws = append(throws, one.Brief()+" and "+other.Brief())
	}
	a.Wars++
	if a.First.IsZero() {
		a.First = c.Now
	}
	a.Last = c.Now
	*w = war{Number: c.NextFight(), Gods: []rounds.ID{gods[first-1].ID, gods[second-1].ID}, Clock: slow.Start(c.Table, warLength)}
	waiting := lists.Filter(supporters(c.Table, w.Gods...), func(v *valkyrie) bool { return c.NeedApproved(v) != nil })
	w.Unapproved = lists.Map(waiting, func(v *valkyrie) rounds.ID { return v.ID })

	told := w.teller(c.Table)
	story = cmp.Or(outcome{gods: w.gods(c.Table)}.fill(story), told.tell(grievances)+" "+told.tell(omens))
	c.Narrate(rounds.Event{Kind: rounds.FightOpened, Fight: w.Number, Targets: rounds.Refs(w.gods(c.Table))},
		"%s (2d%d: %s). %s", rounds.Bold("Declaration of War"), len(gods), strings.Join(throws, ", then "), story)
	c.Narrate(rounds.Event{Kind: chronicled, Fight: w.Number}, "%s", w.muster(c.Table))
	if waiting != nil {
		c.Sayf("%s only after a CM's !approve.", rounds.Agreeing(waiting, "counts", "count"))
	}
	c.Sayf("%s Until it ends nobody may change god, recruit or skirmish.", w.window(c.Table))
	slow.Notify(c.Table, supporters(c.Table, w.Gods...), speech.Format("%s went to war, and your Einherjar with them. !war says where that stands.", w.foes(c.Table)))
	return nil
}

// muster says who stands with each god.
func (w *war) muster(t *rounds.Table) string {
	return strings.Join(lists.Map(w.gods(t), func(g *god) string {
		switch riders := rounds.Names(supporters(t, g.ID)); len(riders) {
		case 0:
			return g.Name + " stands alone."
		case 1:
			return fmt.Sprintf("For %s rides %s, with %d Einherjar.", g, riders[0], len(g.host(t)))
		default:
			return fmt.Sprintf("For %s ride %s, with %d Einherjar.", g, rounds.Some(riders, "and"), len(g.host(t)))
		}
	}), " ")
}

// window says when the battle can be fought.
func (w *war) window(t *rounds.Table) string {
	switch {
	case w.Clock.Paused() && w.early(t):
		return speech.Format("The clock is paused, %s before the window for the battle opens. !resume starts it.", parser.FormatDuration(w.Clock.Left(t)-windowLength))
	case w.Clock.Paused():
		return speech.Own("The clock is paused with the window open. Allfather: !war check")
	case w.early(t):
		return speech.Format("The window for the Allfather's !war check opens %s, and closes on %s.", t.When(w.opening()), t.Clock(w.Clock.End))
	default:
		return speech.Format("The window closes %s. %s: !war check", t.When(w.Clock.End), rounds.Bold("Allfather"))
	}
}

func (w *war) remind(t *rounds.Table) {
	news := windowOpens
	if w.Clock.Left(t) <= lastCall {
		news = lastCalls
	}
	t.Sayf("%s %s", w.teller(t).tell(news), w.window(t))
}

func (w *war) settlePeacefully(t *rounds.Table) {
	w.close(t, rounds.Event{Outcome: "peace"}, fmt.Sprintf("%s. %s Nobody falls, and nobody gains.", rounds.Bold("Peace"), w.teller(t).tell(truces)))
}

// close ends the war. ended.What is the statistic, and its first target the winner, if there are any.
func (w *war) close(t *rounds.Table, ended rounds.Event, story string) {
	a := annalsOf(t)
	a.Stat, a.Winner = ended.What, cmp.Or(ended.Targets...).ID
	slow.End(t, w.Number, members(t, supporters(t, w.Gods...)), ended, story)
	*w = war{}
}
