package league

import (
	"math/rand/v2"
	"slices"
	"testing"

	"rollbot/internal/lists"
)

func TestEveryTournamentEndsWithOneChampion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for f, lives := range map[format]int{knockout: 1, double: 2, robin: 0} {
		for size := 2; size <= maxEntrants; size++ {
			champion, losses, played := playOut(t, random, f, size)
			if f == robin && played != size*(size-1)/2 {
				t.Errorf("a robin of %d had %d matches", size, played)
			}
			for seed := 1; seed <= size && f != robin; seed++ {
				if (losses[seed] == lives) == (seed == champion) || losses[seed] > lives {
					t.Errorf("in a %s of %d that %d won, %d lost %d times", f, size, champion, seed, losses[seed])
				}
			}
		}
	}
}

func playOut(t *testing.T, random *rand.Rand, f format, size int) (champion int, losses []int, played int) {
	t.Helper()
	verdicts, losses := make([]verdict, size*size), make([]int, size+1)
	b := newBracket(f, size, verdicts)
	for ; b.champion == unknown; b = newBracket(f, size, verdicts) {
		due := lists.Filter(b.matches, match.isDue)
		if due == nil {
			t.Fatalf("a %s of %d has no champion, and no match", f, size)
		}
		if f != robin {
			due = due[random.IntN(len(due)):][:1]
		}
		for _, m := range due {
			m.verdict = higherWon + verdict(random.IntN(2))
			_, loser := m.outcome()
			verdicts[m.slot], played = m.verdict, played+1
			losses[loser]++
		}
	}
	return b.champion, losses, played
}

func TestByesGoToTheTopSeeds(t *testing.T) {
	if got, want := seeding(6), []int{1, bye, 4, 5, 2, bye, 3, 6}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestATieInARobinGoesByTheResultsAmongTheTied(t *testing.T) {
	// 1 and 2 each win two, and 2 beats 1. So do 3 and 4 with one, and 4 beats 3.
	b := newBracket(robin, 4, []verdict{lowerWon, higherWon, higherWon, lowerWon, higherWon, lowerWon})
	if seeds, _ := b.ranking(4); !slices.Equal(seeds, []int{2, 1, 4, 3}) || b.champion != 2 {
		t.Errorf("the order is %v, and the champion %d", seeds, b.champion)
	}
}
