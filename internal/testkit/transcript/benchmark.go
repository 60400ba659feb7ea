package transcript

import (
	"testing"

	"rollbot/internal/play"
	"rollbot/rounds"
)

// Benchmark times one line, from its typing to its last reply, after a set-up.
func Benchmark(b *testing.B, game *rounds.Game, line string, setUp ...string) {
	b.Helper()
	table := Open(b, game)
	say := func(line string) {
		if result, err := table.Do(line); err != nil || result.Status != play.OK {
			b.Fatalf("%s: %v %v", line, result, err)
		}
	}
	for _, line := range setUp {
		say(line)
	}
	for b.Loop() {
		say(line)
	}
}
