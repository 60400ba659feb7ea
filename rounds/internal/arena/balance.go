package arena

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/lists"
	"rollbot/rounds"
)

const (
	trials = 1000
	// maxTrialRounds ends a fight between those who cannot hurt each other.
	maxTrialRounds = 100
	// maxTrialWork bounds a simulation of any size to a few seconds. A step
	// costs one for each fighter.
	maxTrialWork = 10_000_000
)

var balancedArg = &rounds.Arg{Name: "NAME", Many: true, Optional: true, Noun: "character"}

func (a *Arena) balanceCommand() *rounds.Command {
	return &rounds.Command{
		Name: "balance", Args: []*rounds.Arg{balancedArg}, CMOnly: true, Lookup: true,
		Summary: "Gives each side's chance to win, from a thousand fights by the real rules: " +
			"among those named, or else the open fight from where it stands, or else everyone.",
		Examples: []string{"balance Ann Bob Goblin*", "balance"},
		Run:      a.With(a.balance),
	}
}

// simulation is many fights from one state.
type simulation struct {
	arena   *Arena
	sandbox *rounds.Sandbox
	slot    int
	// lineUp is nil to play on the fight that has begun.
	lineUp []rounds.ID

	sides                          []*tally
	fights, rounds, drawn, unended int
	work                           int
}

type tally struct {
	side  side
	names []string
	wins  int
}

func (a *Arena) balance(c *rounds.Call, fight *Fight) error {
	s := &simulation{arena: a, sandbox: c.Sandbox(), slot: fight.slot}
	if c.Has(balancedArg) || !fight.Begun() {
		var err error
		s.lineUp, err = fight.lineUp(c)
		if err != nil {
			return err
		}
	}

	trial, err := s.setUp()
	if err != nil {
		return err
	}
	audience := rounds.ToRoom
	for _, fighter := range trial.Everyone() {
		if trial.Entrant(fighter.Head().ID).Left || !a.rules.Standing(trial.Table, fighter) {
			continue
		}
		side := s.tallyOf(trial, fighter)
		side.names = append(side.names, fighter.Head().Name)
		if fighter.Head().Hidden {
			audience = rounds.ToSpeaker // The chances would give its health away.
		}
	}
	if len(s.sides) < 2 {
		return rounds.Refusef("A fight needs two sides that can stand. Name them, as in !balance Ann Goblin*")
	}
	return c.Background(audience, s.run)
}

func (f *Fight) lineUp(c *rounds.Call) ([]rounds.ID, error) {
	candidates := c.Sheets(balancedArg)
	switch {
	case candidates != nil:
	case len(f.Standing()) > 1 && !f.Begun():
		candidates = rounds.Records(f.Standing())
	default:
		candidates = rounds.Records(Characters(c.Table))
	}

	fighters, err := f.arena.combatants(c.Table, candidates)
	fighters = slices.DeleteFunc(fighters, func(fighter Combatant) bool { return !f.rules.Standing(c.Table, fighter) })
	if len(fighters) > maxEntrants {
		return nil, rounds.Refusef("A fight holds at most %d fighters. Name some, as in !balance Ann Goblin*", maxEntrants)
	}
	return append([]rounds.ID{}, lists.Map(fighters, func(f Combatant) rounds.ID { return f.Head().ID })...), err
}

// setUp returns the fight that one trial starts from, on a table of its own.
func (s *simulation) setUp() (*Fight, error) {
	if s.lineUp != nil {
		return s.arena.load(s.sandbox.Table(), s.slot).withLineUp(s.lineUp, true)
	}
	fight := s.arena.load(s.sandbox.Table(), s.slot)
	fight.simulated = true
	return fight, nil
}

// Trial returns a fight among some fighters, at a table that will be thrown away. Only one that is heard says anything.
func (a *Arena) Trial(t *rounds.Table, lineUp []rounds.ID, heard bool) (*Fight, error) {
	return a.none(t).withLineUp(lineUp, !heard)
}

func (f *Fight) withLineUp(lineUp []rounds.ID, simulated bool) (*Fight, error) {
	f.simulated = simulated
	f.rules.Clear(f)
	*f.fightState = fightState{Number: 1, Conditions: conditions{Options: f.Conditions.Options}}
	for _, id := range lineUp {
		f.Entrants = append(f.Entrants, &Entrant{ID: id})
		if err := f.rules.Admit(f, combatant(f.Table, id)); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// PlayOut runs a trial as playOn does, but with the game's tactic answering for everyone. It stops after
// so many rounds, or when ctx ends. It also returns the rounds that it played, and its steps.
func (f *Fight) PlayOut(ctx context.Context, mostRounds int) (verdict Verdict, played, steps int) {
	if !f.Begun() || f.Stalled {
		f.openRound()
	}
	for played = 1; ctx.Err() == nil; steps++ {
		if verdict = f.rules.Verdict(f); verdict.Over {
			break
		}
		switch f.rules.Step(f) {
		case Moved:
		case Waiting:
			f.rules.Decide(f)
		case RoundOver:
			if played == mostRounds {
				return verdict, played, steps
			}
			f.endCMEffects()
			f.dismissOverdue()
			f.openRound()
			played++
		}
	}
	return verdict, played, steps
}

// tallyOf finds a fighter's side as it will be once latecomers are in.
func (s *simulation) tallyOf(fight *Fight, fighter Combatant) *tally {
	key := fight.sideOf(fighter, fight.npcsFight() || fight.hasNPCSide())
	i := slices.IndexFunc(s.sides, func(known *tally) bool { return known.side == key })
	if i < 0 {
		i, s.sides = len(s.sides), append(s.sides, &tally{side: key})
	}
	return s.sides[i]
}

func (s *simulation) run(ctx context.Context) (string, error) {
	for s.fights < trials && s.work < maxTrialWork && ctx.Err() == nil {
		trial, _ := s.setUp() // It has worked once.
		s.play(ctx, trial)
		if err := trial.Err(); err != nil {
			return "", err
		}
	}
	var early string
	switch {
	case s.fights == 0:
		return "", ctx.Err()
	case ctx.Err() != nil:
		early = " I stopped there, as my time was up."
	}

	chances := lists.Map(s.sides, func(t *tally) string { return rounds.Some(t.names, "and") + " " + rounds.Bold(s.share(t.wins)) })
	const mostShown = 12
	if len(chances) > mostShown {
		chances = append(chances[:mostShown], "and more")
	}
	if s.drawn > 0 {
		chances = append(chances, "a draw "+s.share(s.drawn))
	}
	if s.unended > 0 {
		chances = append(chances, fmt.Sprintf("undecided after %d rounds %s", maxTrialRounds, s.share(s.unended)))
	}
	return fmt.Sprintf("Chance to win: %s. Expect %.1f rounds. From %s in which %s.%s",
		strings.Join(chances, "; "), float64(s.rounds)/float64(s.fights), rounds.Count(s.fights, "simulated fight"), s.arena.rules.Tactic(), early), nil
}

func (s *simulation) share(fights int) string {
	percent := 100 * float64(fights) / float64(s.fights)
	if fights > 0 && percent < 1 || percent > 99 && percent < 100 {
		return fmt.Sprintf("%.1f%%", percent)
	}
	return fmt.Sprintf("%.0f%%", percent)
}

// play runs one trial. A fight that ctx cuts short does not count.
func (s *simulation) play(ctx context.Context, fight *Fight) {
	verdict, played, steps := fight.PlayOut(ctx, maxTrialRounds)
	if ctx.Err() != nil {
		return
	}
	s.fights, s.rounds, s.work = s.fights+1, s.rounds+played, s.work+steps*len(fight.Entrants)
	switch {
	case !verdict.Over:
		s.unended++
	case len(verdict.Winners) == 0:
		s.drawn++
	default:
		s.tallyOf(fight, verdict.Winners[0]).wins++
	}
}
