package league

import (
	"cmp"
	"slices"

	"rollbot/internal/lists"
)

// format is how a tournament pairs its entrants.
type format string

const (
	knockout format = "knockout"
	double   format = "double"
	robin    format = "robin"
)

// verdict is what came of a match.
type verdict byte

const (
	undecided verdict = iota
	higherWon
	lowerWon
	drawn
	neitherWon
	// walkover is added to the verdict of a match that was not fought.
	walkover verdict = 8
)

// Seeds count from 1. These stand in place of one.
const (
	unknown = 0
	bye     = -1
)

// match is one place in a bracket, and who has come to it.
type match struct {
	slot int
	// part is 1 for the losers' half, and 2 for the final that follows both.
	part, round int
	// seeds are in the order in which they are drawn.
	seeds   [2]int
	verdict verdict
}

func (m match) higher() int { return min(m.seeds[0], m.seeds[1]) }
func (m match) lower() int  { return max(m.seeds[0], m.seeds[1]) }

func (m match) isDue() bool {
	return m.higher() > 0 && m.verdict == undecided
}

// outcome returns who goes on from a match, and who does not.
func (m match) outcome() (winner, loser int) {
	switch {
	case m.higher() == bye:
		return m.lower(), bye
	case m.verdict&^walkover == higherWon:
		return m.higher(), m.lower()
	case m.verdict&^walkover == lowerWon:
		return m.lower(), m.higher()
	}
	return unknown, unknown
}

// bracket is a tournament's matches. It follows from the verdicts alone, so none of it is stored.
type bracket struct {
	verdicts []verdict
	matches  []match
	champion int
}

func newBracket(f format, entrants int, verdicts []verdict) *bracket {
	b := &bracket{verdicts: verdicts}
	if f == robin {
		b.playRobin(entrants)
		return b
	}
	alive, fallen := seeding(entrants), []int(nil)
	for round := 1; len(alive) > 1; round++ {
		var losers []int
		if alive, losers = b.playRound(0, alive); f == double {
			fallen = b.playLosers(round, fallen, losers)
		}
	}
	b.champion = alive[0]
	if f == double {
		b.champion, _ = b.play(2, 1, alive[0], fallen[0])
		if b.champion != alive[0] && b.champion != unknown {
			b.champion, _ = b.play(2, 2, alive[0], fallen[0])
		}
	}
	return b
}

// seeding returns the first round, in which the seeds of each pair add up alike.
func seeding(entrants int) []int {
	seeds := []int{1}
	for len(seeds) < entrants {
		sum := 2*len(seeds) + 1
		seeds = lists.FlatMap(seeds, func(seed int) []int { return []int{seed, sum - seed} })
	}
	for i, seed := range seeds {
		if seed > entrants {
			seeds[i] = bye
		}
	}
	return seeds
}

func (b *bracket) play(part, round, first, second int) (winner, loser int) {
	m := match{slot: len(b.matches), part: part, round: round, seeds: [2]int{first, second}}
	if m.slot < len(b.verdicts) {
		m.verdict = b.verdicts[m.slot]
	}
	b.matches = append(b.matches, m)
	return m.outcome()
}

// playRound pairs neighbours, in the next round of a part.
func (b *bracket) playRound(part int, seeds []int) (winners, losers []int) {
	round := 1
	for _, m := range b.matches {
		if m.part == part {
			round = m.round + 1
		}
	}
	for pair := range slices.Chunk(seeds, 2) {
		winner, loser := b.play(part, round, pair[0], pair[1])
		winners, losers = append(winners, winner), append(losers, loser)
	}
	return winners, losers
}

// playLosers brings a round's losers into the losers' half, and returns who is left there.
func (b *bracket) playLosers(round int, fallen, losers []int) []int {
	if fallen != nil {
		if round%2 == 0 {
			slices.Reverse(losers) // That puts off a meeting with the same rival.
		}
		var pairs []int
		for i := range losers {
			pairs = append(pairs, losers[i], fallen[i])
		}
		losers, _ = b.playRound(1, pairs)
	}
	if len(losers) > 1 {
		losers, _ = b.playRound(1, losers)
	}
	return losers
}

func (b *bracket) playRobin(entrants int) {
	b.matches = make([]match, 0, entrants*(entrants-1)/2)
	for higher := 1; higher < entrants; higher++ {
		for lower := higher + 1; lower <= entrants; lower++ {
			b.play(0, 1, higher, lower)
		}
	}
	if !slices.ContainsFunc(b.matches, match.isDue) {
		ranked, _ := b.ranking(entrants)
		b.champion = ranked[0]
	}
}

// halfPoints returns those of each seed, from the matches that count.
func (b *bracket) halfPoints(entrants int, counts func(match) bool) []int {
	halves := make([]int, entrants+1)
	for _, m := range b.matches {
		switch winner, _ := m.outcome(); {
		case !counts(m):
		case winner != unknown:
			halves[winner] += 2
		case m.verdict == drawn:
			halves[m.higher()]++
			halves[m.lower()]++
		}
	}
	return halves
}

// ranking puts the seeds of a round robin in order. Ties go by the results among those tied, and then by seed.
func (b *bracket) ranking(entrants int) (seeds, halves []int) {
	halves = b.halfPoints(entrants, func(match) bool { return true })
	amongTied := b.halfPoints(entrants, func(m match) bool { return halves[m.higher()] == halves[m.lower()] })
	for seed := 1; seed <= entrants; seed++ {
		seeds = append(seeds, seed)
	}
	slices.SortFunc(seeds, func(x, y int) int { return cmp.Or(halves[y]-halves[x], amongTied[y]-amongTied[x], x-y) })
	return seeds, halves
}

// due returns the matches that can be fought now, in order of the higher seed and then the other.
func (b *bracket) due() []match {
	due := lists.Filter(b.matches, match.isDue)
	slices.SortFunc(due, func(x, y match) int { return cmp.Or(x.higher()-y.higher(), x.lower()-y.lower()) })
	return due
}
