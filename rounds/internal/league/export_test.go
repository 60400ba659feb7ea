package league

import (
	"fmt"
	"slices"

	"rollbot/rounds"
)

// Recount reports a standing that differs from what the results add up to.
func Recount(t *rounds.Table) error {
	for _, r := range t.All(character) {
		id := r.Head().ID
		counted, running := make([]Standing, season(t)+1), slices.Repeat([]bool{true}, season(t)+1)
		seen := 0
		for result, own := range resultsOf(t, id) {
			if seen++; result.Void || result.Unranked {
				continue
			}
			sum := &counted[result.Season]
			sum.count(own.Outcome, 1)
			sum.Gained += own.Gained
			if running[result.Season] = running[result.Season] && own.Outcome == rounds.Won; running[result.Season] {
				sum.Streak++
			}
		}
		for key := range t.Records.Scan("~result/") {
			if slices.ContainsFunc(rounds.State[storedResult](t, key).Result.Members, func(m Member) bool { return m.ID == id }) {
				seen--
			}
		}
		for number := 1; number <= season(t); number++ {
			if kept := *standingIn(t, number, id); kept != counted[number] || seen != 0 {
				return fmt.Errorf("in season %d, %s has %+v, and by its results %+v, of which %d are astray", number, r.Head().Name, kept, counted[number], seen)
			}
		}
	}
	return nil
}
