package rounds

import "rollbot/internal/speech"

// Outcome is what came of a roll or a fight. It is what an Event stores as its Outcome.
type Outcome string

// The outcomes that mean the same in every game. A game may add its own.
const (
	Hit    Outcome = "hit"
	Miss   Outcome = "miss"
	Dodged Outcome = "dodged"
	Failed Outcome = "failed"

	Won  Outcome = "won"
	Draw Outcome = "draw"
	// Ended is the end of a fight that had no result.
	Ended Outcome = "ended"
)

// Dodge is the What of a Reacted event that tries to escape a hit.
const Dodge = "dodge"

// String returns the outcome as a span of speech.
func (o Outcome) String() string {
	return speech.Outcome(string(o))
}

// Result returns the event's Outcome.
func (e Event) Result() Outcome {
	return Outcome(e.Outcome)
}
