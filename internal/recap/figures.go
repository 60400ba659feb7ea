package recap

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/contract"
	"rollbot/rounds"
)

// mostFighters bounds the cast of a journal that has seen years of goblins.
const mostFighters = 2000

// fighter is one of the cast, with their figures.
type fighter struct {
	*sheet
	fights, wins, losses int
	attacks, hits        int
	dealt, taken         int
	dodgesTried, dodges  int
	rolls                int
	best, worst          int64
}

func (f *fighter) tradedBlows() bool {
	return f.rolls > 0 || f.taken > 0
}

func (f *fighter) member() rounds.Member {
	return rounds.Member{Ref: rounds.Ref{ID: f.id, Name: f.name}, Player: f.player, NPC: f.npc}
}

// cast is who took part, in order of appearance.
type cast struct {
	fighters []*fighter
	known    map[sheetKey]*fighter
	// overflowed is set if some are left out.
	overflowed bool
}

// of adds a character to the cast, with the one that it belongs to. It returns a
// throw-away fighter for nobody, or for one too many.
func (c *cast) of(s *sheet) *fighter {
	if s.holder != nil {
		c.of(s.holder)
	}
	f := c.known[s.sheetKey]
	switch {
	case f != nil:
	case s.id == 0:
		return &fighter{}
	case len(c.fighters) == mostFighters:
		c.overflowed = true
		return &fighter{}
	default:
		f = &fighter{}
		c.known[s.sheetKey], c.fighters = f, append(c.fighters, f)
	}
	f.sheet = s
	return f
}

// scorer returns whose figures a sheet's deeds go to. In a game with turns that is its holder, if it has one.
func (c *cast) scorer(who *roster, ref rounds.Ref) *fighter {
	s := who.find(ref)
	f := c.of(s)
	if s.holder == nil || !who.HasTurns {
		return f
	}
	return c.of(s.holder)
}

func (c *cast) add(who *roster, e rounds.Event) {
	if e.View != nil {
		for _, m := range e.View.Members {
			c.scorer(who, m.Ref)
		}
	}
	switch {
	case e.Kind == rounds.Damaged:
		for _, target := range e.Targets {
			dealer, victim := c.scorer(who, e.Actor), c.scorer(who, target)
			victim.taken += e.Amount
			if dealer != victim {
				dealer.dealt += e.Amount
			}
		}
	case e.Kind == rounds.FightJoined:
		c.scorer(who, e.Actor)
	case e.Kind == rounds.Attacked, e.Kind == rounds.Reacted, e.Kind == rounds.Used:
		// Other dice are no test of skill, and in some a low roll is the good one.
		c.scorer(who, e.Actor).attempt(e)
	case who.hasRole(e, contract.Introduces):
		for _, ref := range named(e) {
			isThing := e.Kind == rounds.SheetMade && ref != e.Actor && !who.makesCharacter(e)
			if s := who.find(ref); s.root().player != "" && !isThing {
				c.of(s)
			}
		}
	}
}

// countResult counts a fight for each who fought in it. One who fought through several sheets wins if any did.
func (c *cast) countResult(f *fight) {
	outcomes := map[*fighter]rounds.Outcome{}
	for _, side := range f.sides {
		for _, ref := range side.Targets {
			if scorer := c.scorer(f.roster, ref); outcomes[scorer] != rounds.Won {
				outcomes[scorer] = side.Result()
			}
		}
	}
	for scorer, outcome := range outcomes {
		scorer.fights++
		switch outcome {
		case rounds.Won:
			scorer.wins++
		case contract.Lost:
			scorer.losses++
		}
	}
}

func (f *fighter) attempt(e rounds.Event) {
	switch {
	case e.Kind == rounds.Attacked:
		f.attacks++
		if e.Result() == rounds.Hit {
			f.hits++
		}
	case e.Kind == rounds.Reacted && e.What == rounds.Dodge && e.Roll != nil: // With no roll, the hit was taken.
		f.dodgesTried++
		if e.Result() == rounds.Dodged {
			f.dodges++
		}
	}
	if e.Roll == nil {
		return
	}
	f.rolls++
	if f.rolls == 1 {
		f.best, f.worst = e.Roll.Total, e.Roll.Total
	}
	f.best, f.worst = max(f.best, e.Roll.Total), min(f.worst, e.Roll.Total)
}

// closing is how a recap ends.
type closing struct {
	Columns []string
	Rows    []figures
	// Notes are the small print.
	Notes []string
}

type figures struct {
	Name  string
	Hue   int
	Cells []string
}

const noFigure = "–"

func outOf(some, all int) string {
	if all == 0 {
		return noFigure
	}
	return fmt.Sprintf("%d of %d", some, all)
}

// cell is one figure of a fighter's.
type cell struct{ column, text string }

// record is all the figures of a game in which no blows are traded.
func (f *fighter) record() []cell {
	return []cell{{"Fights", strconv.Itoa(f.fights)}, {"Won", strconv.Itoa(f.wins)}, {"Lost", strconv.Itoa(f.losses)}}
}

func (f *fighter) blows() []cell {
	hitRate, best, worst := noFigure, noFigure, noFigure
	if f.attacks > 0 {
		hitRate = fmt.Sprintf("%d%% (%s)", (200*f.hits+f.attacks)/(2*f.attacks), outOf(f.hits, f.attacks))
	}
	if f.rolls > 0 {
		best, worst = fmt.Sprint(f.best), fmt.Sprint(f.worst)
	}
	return []cell{
		{"Hit rate", hitRate}, {"Damage dealt", strconv.Itoa(f.dealt)}, {"Damage taken", strconv.Itoa(f.taken)},
		{"Dodges", outOf(f.dodges, f.dodgesTried)}, {"Best roll", best}, {"Worst roll", worst},
	}
}

func (s *summary) closing() closing {
	hasBlows := s.rounds > 0 || slices.ContainsFunc(s.cast.fighters, (*fighter).tradedBlows)
	hasAttacks := slices.ContainsFunc(s.cast.fighters, func(f *fighter) bool { return f.attacks > 0 || f.dodgesTried > 0 })
	hasHarm := slices.ContainsFunc(s.cast.fighters, func(f *fighter) bool { return f.taken > 0 })
	c := closing{Notes: s.diceNotes}
	for _, f := range s.cast.fighters {
		if f.fights == 0 && !f.tradedBlows() {
			continue
		}
		cells := f.blows()
		if s.ownSystem && !hasAttacks {
			// A table's own system knows no hits and no dodges, and may know no damage.
			cells = slices.DeleteFunc(cells, func(c cell) bool {
				return c.column == "Hit rate" || c.column == "Dodges" || !hasHarm && (c.column == "Damage dealt" || c.column == "Damage taken")
			})
		}
		if !hasBlows {
			cells = f.record()
		} else if s.ended > 1 {
			cells = slices.Insert(cells, 0, cell{"Fights won", outOf(f.wins, f.fights)})
		}
		c.Columns = mapped(cells, func(c cell) string { return c.column })
		texts := mapped(cells, func(c cell) string { return c.text })
		c.Rows = append(c.Rows, figures{f.name, s.palette.Hue(f.name), texts})
	}
	if s.cast.overflowed {
		c.Notes = append(c.Notes, fmt.Sprintf("The figures are of the first %d who took part.", mostFighters))
	}
	return c
}

// summary gives a row in words, for formats that have no tables.
func (c closing) summary(row figures) string {
	var parts []string
	for i, cell := range row.Cells {
		if cell != noFigure {
			parts = append(parts, strings.ToLower(c.Columns[i])+" "+cell)
		}
	}
	return strings.Join(parts, "; ")
}
