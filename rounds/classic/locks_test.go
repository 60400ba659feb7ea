package classic_test

import (
	"math/rand/v2"
	"rollbot/internal/testkit/transcript"
	"rollbot/rounds/classic"
	"strings"
	"testing"
)

// Ann is always first, and never misses. However her power is made, Bob must be free of each lock in one round of any three.
func TestNoPowerKeepsALockUp(t *testing.T) {
	locks := []struct{ term, move, bearer, shown string }{
		{"stun=yes", "attack", "Bob", "stun"}, {"silence=yes", "attack", "Bob", "silence"}, {"immune=all", "use", "Ann", "immune all"},
	}
	extras := []string{"", "", "rounds=2", "rounds=9", "rounds=fight", "upkeep=0", "save=99", "chance=100%", "hits=3", "initiative=-1", "speed=instant"}
	longest := map[string]int{}
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // The test must repeat.
		lock, table := locks[seed%3], transcript.Open(t, classic.Game())
		var script []string
		do := func(line string) string {
			script = append(script, line)
			result, err := table.Do(line)
			if err != nil {
				t.Fatal(err)
			}
			var said string
			for _, reply := range result.Replies {
				said += reply.Text
			}
			return said
		}
		extra := func() string { return extras[random.IntN(len(extras))] }
		do("<Ann> !new char Ann hp=999 auto=roll,dodge initiative_mod=-20")
		do("<Bob> !new char Bob hp=999 auto=roll,dodge dodge=-20 counter=-20")
		do("<@Cam> !condition Bound rounds=fight " + lock.term)
		for _, name := range []string{"One", "Two"} {
			term := []string{lock.term, "applies=Bound"}[random.IntN(2)]
			do(strings.Join([]string{"<Ann> !new power", name, "accuracy=auto", term, extra(), extra()}, " "))
		}
		do("<Ann> !fight Bob")
		do("<Bob> !join")
		locked := 0
		for range 12 {
			do("<Ann> !" + lock.move + " " + []string{"One", "Two"}[random.IntN(2)])
			do("<Bob> !" + []string{"attack", "defend"}[random.IntN(2)])
			for strings.HasSuffix(do("<Ann> !get fight phase"), "resolve") {
				do("<@Cam> !skip")
			}
			locked++
			if !strings.Contains(do("<@Cam> !status"), lock.shown) {
				locked = 0
			}
			if longest[lock.term] = max(longest[lock.term], locked); locked > 2 {
				t.Fatalf("%s has begun three rounds running under %s:\n%s", lock.bearer, lock.term, strings.Join(script, "\n"))
			}
		}
	}
	for _, lock := range locks {
		if longest[lock.term] != 2 {
			t.Errorf("%s lasted %d rounds at most, want 2", lock.term, longest[lock.term])
		}
	}
}
