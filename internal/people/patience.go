package people

// Patience ends an exchange with another bot, which would answer each refusal
// with one of its own. It counts lines and not time, so no lag defeats it.
// The zero value is ready for use.
type Patience struct {
	refused map[Speaker]int
}

// Speaker is someone on a network, who need not be a person yet.
type Speaker struct {
	Network, Handle string
}

const (
	// mostRefusals is how many in a row are answered.
	mostRefusals = 4
	// mostSpeakers bounds the memory that changes of nick can take.
	mostSpeakers = 10_000
)

// Refuse counts a refusal of a line that a bot might have said. It reports
// whether to answer, and whether that answer is the last.
func (p *Patience) Refuse(who Speaker) (answer, last bool) {
	if p.refused == nil || len(p.refused) >= mostSpeakers {
		p.refused = map[Speaker]int{}
	}
	p.refused[who] = min(p.refused[who]+1, mostRefusals+1)
	return p.refused[who] <= mostRefusals, p.refused[who] == mostRefusals
}

// Understood starts the count again.
func (p *Patience) Understood(who Speaker) {
	delete(p.refused, who)
}
