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

	sides                   []*tally
	fights, rounds, unended int
	work                    int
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

	trial, audience := s.setUp(), rounds.ToRoom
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
func (s *simulation) setUp() *Fight {
	fight := s.arena.load(s.sandbox.Table(), s.slot)
	fight.simulated = true
	if s.lineUp != nil {
		fight.rules.Clear(fight)
		*fight.fightState = fightState{Number: 1}
		fight.Entrants = lists.Map(s.lineUp, func(id rounds.ID) *Entrant { return &Entrant{ID: id} })
	}
	return fight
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
		trial := s.setUp()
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

// play runs one trial as playOn does, but with the game's tactic answering for everyone.
// A fight that ctx cuts short does not count.
func (s *simulation) play(ctx context.Context, fight *Fight) {
	if !fight.Begun() || fight.Stalled {
		fight.openRound()
	}
	played := 1
	for undecided := false; !undecided && fight.Contested(); s.work += len(fight.Entrants) {
		if ctx.Err() != nil {
			return
		}
		switch fight.rules.Step(fight) {
		case Moved:
		case Waiting:
			fight.rules.Decide(fight)
		case RoundOver:
			undecided = played == maxTrialRounds
			if !undecided {
				fight.endCMEffects()
				fight.dismissOverdue()
				fight.openRound()
				played++
			}
		}
	}
	s.fights++
	s.rounds += played
	if fight.Contested() {
		s.unended++
	} else if left := fight.Standing(); len(left) > 0 {
		s.tallyOf(fight, left[0]).wins++
	}
}
