package system

import (
	"fmt"
	"slices"

	"rollbot/internal/formula"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/rulebook"
)

// moveScope is that of a move's needs and cost.
func (p *play) moveScope(c *fighter, m *rulebook.Move) *scope {
	s := &scope{play: p, me: c}
	if m.Variant != "" {
		s.names = &numbers{m.Variant: formula.One}
	}
	return s
}

// price returns the amount of each of a move's costs.
func (s *scope) price(m *rulebook.Move) []formula.Number {
	return lists.Map(m.Cost, func(cost rulebook.Cost) (sum formula.Number) {
		for _, amount := range cost.Amounts {
			sum += s.number(amount)
		}
		return sum
	})
}

// obstacle returns nil if a move or an answer is allowed. It words the reason only when that is called.
func (s *scope) obstacle(m *rulebook.Move) func() string {
	if m.NoRepeat && !m.Free && s.placeOf(s.me.ID).Last == m.Base {
		return func() string { return "it cannot come twice running" }
	}
	for _, needs := range m.Needs {
		if s.number(needs) == 0 {
			return func() string { return "it needs " + s.explain(needs) }
		}
	}
	for i, amount := range s.price(m) {
		of := m.Cost[i].Of
		if least, _ := s.me.bounds(of); s.me.number(of)-amount < least && s.me.hides(of) {
			return func() string { return "it costs too much " + of.Name }
		} else if s.me.number(of)-amount < least {
			return func() string {
				return fmt.Sprintf("it costs %s %s, and %s has %s", amount, of.Name, s.me.Name, s.me.number(of))
			}
		}
	}
	if s.trial != nil {
		s.trial[m] = true
	}
	return nil
}

// allowedMoves returns places in the book's Moves.
func (p *play) allowedMoves(c *fighter) (allowed []int) {
	for i, m := range p.Book.Moves {
		if p.moveScope(c, m).obstacle(m) == nil {
			allowed = append(allowed, i)
		}
	}
	return allowed
}

// answerScope is that of the needs and cost of the answers for which a move waits.
func (p *play) answerScope() *scope {
	return &scope{play: p, me: fighterOf(p.Table, p.Run.Asked), names: &p.Run.Names}
}

// offeredAnswers returns places in the book's Answers, in the order of the step that asks.
func (p *play) offeredAnswers() []int {
	return p.Book.Moves[p.Run.Move-1].Does[p.Run.At].Answers
}

func (p *play) allowedAnswers() []int {
	return lists.Filter(p.offeredAnswers(), func(at int) bool { return p.answerScope().obstacle(p.Answers[at]) == nil })
}

// pay takes a price, and returns the words for that.
func (p *play) pay(c *fighter, m *rulebook.Move, price []formula.Number) (paid []string) {
	for i, amount := range price {
		of := m.Cost[i].Of
		before := c.number(of)
		if p.setNumber(c, of, before-amount); c.number(of) != before && !c.hides(of) && !p.Simulated() {
			paid = append(paid, speech.Format("%s %s → %s", of.Name, before, c.number(of)))
		}
	}
	return paid
}

// setNumber changes a sheet, and has the line pay for storing it.
func (p *play) setNumber(c *fighter, v *rulebook.Value, n formula.Number) {
	c.set(v, n)
	p.touch(c)
}

func (p *play) touch(c *fighter) {
	p.leaders = nil
	if !slices.Contains(p.changed, c.ID) {
		p.changed = append(p.changed, c.ID)
		p.Budget.Store(2 * c.storedSize())
	}
}

func refusal(m *rulebook.Move, reason string) error {
	return rounds.Refusef("%s cannot be used now: %s.", m.Name, reason)
}
