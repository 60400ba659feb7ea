package recap

import (
	"fmt"
	"slices"

	"rollbot/internal/contract"
	"rollbot/rounds"
)

// planKey is whose a plan is. A fighter may have declared an action, and answered an attack early too.
type planKey struct {
	fighter rounds.ID
	answer  bool
}

func planKeyOf(e rounds.Event) planKey {
	return planKey{e.Actor.ID, e.Kind == rounds.Reacted}
}

// plan is a declaration or an early answer. Its paragraph is dropped if what came of it is told later.
type plan struct {
	*paragraph
	event rounds.Event
	// flushes is its section's count when it was queued. If that has moved on, it has been written.
	flushes int
}

// takePlan withdraws the declaration that an event fulfils or replaces. Its override goes to
// the event's paragraph, and so do its flavour and its command if it was carried out.
func (s *section) takePlan(e rounds.Event, to *paragraph) {
	p := s.plans[planKeyOf(e)]
	delete(s.plans, planKeyOf(e))
	if p == nil || p.flushes != s.flushes {
		return
	}
	flavour := slices.DeleteFunc(p.Lines, func(line Line) bool { return !line.Flavour })
	to.Overriders = appendFewUnique(p.Overriders, to.Overriders...)
	fulfilled := s.fight.roster.hasRole(e, contract.Fulfils)
	if fulfilled {
		to.Lines, to.Commands = append(flavour, to.Lines...), append(p.Commands, to.Commands...)
	}
	*p.paragraph = paragraph{}
	if !fulfilled && len(flavour) > 0 {
		p.Lines = flavour // It was still said, but not of the new move.
	}
}

// abandonPlans ends a round. What was declared and never done is told as what was meant.
func (s *section) abandonPlans(palette Palette) {
	for _, p := range s.plans {
		if meant := s.fight.roster.Retell(p.event, contract.Abandoned); meant != "" {
			p.Lines[len(p.Lines)-1].Spans = palette.LineOf(meant + ".").Spans
		}
	}
	clear(s.plans)
}

// shortenRepeat words a later target of one attack, whose dice have been told.
func (s *section) shortenRepeat(e rounds.Event) rounds.Event {
	if e.Kind != rounds.Attacked {
		return e
	}
	first := s.attack
	s.attack = e
	if first.Actor == e.Actor && first.With == e.With && !slices.Equal(first.Targets, e.Targets) && sameRoll(first, e) {
		if clause := s.fight.roster.Retell(e, contract.Repeated); clause != "" {
			e.Text = clause + "."
		}
	}
	return e
}

// storedOrder reads a rounds.Ordered event, whose order is in its view if it has one.
func storedOrder(e rounds.Event) []rounds.Place {
	if e.View != nil {
		return e.View.Order
	}
	return mapped(e.Targets, func(ref rounds.Ref) rounds.Place { return rounds.Place{Ref: ref} })
}

// playedOrder returns a view's order, with each who has dropped out of it after whoever went before them.
func (s *section) playedOrder(view *rounds.View) []rounds.Place {
	order, at := slices.Clone(view.Order), 0
	for _, place := range s.order {
		if i := slices.IndexFunc(order, func(p rounds.Place) bool { return p.ID == place.ID }); i >= 0 {
			at = i + 1
		} else {
			order, at = slices.Insert(order, at, place), at+1
		}
	}
	return order
}

// dividers start or end a part of a fight.
var dividers = []rounds.EventKind{rounds.FightOpened, rounds.RoundBegan, rounds.RoundEnded, rounds.FightEnded}

// putDivider heads a round, or closes one with how everyone stands.
func (n *narrator) putDivider(s *section, e rounds.Event) {
	switch {
	case e.Kind == rounds.RoundBegan:
		round := &heading{Text: fmt.Sprint("Round ", e.Amount)}
		s.round = round
		if e.Amount == 1 {
			s.health.add(0, e.View)
		}
		n.queue.put(s, 1, func() { n.out.heading(*round) })
	case e.View == nil:
	case e.Kind == rounds.RoundEnded:
		n.endRound(s, fmt.Sprint("After round ", e.Amount), e)
	case e.Kind == rounds.FightEnded && e.View.Round > 0:
		n.endRound(s, "At the end", e)
		n.putChart(s, &s.health, "round")
	}
}

func (n *narrator) endRound(s *section, title string, e rounds.Event) {
	if s.round != nil {
		s.round.Order = n.palette.Places(s.playedOrder(e.View))
	}
	s.round, s.order, s.attack = nil, nil, rounds.Event{}
	s.abandonPlans(n.palette)
	s.health.add(e.View.Round, e.View)
	n.putStandings(s, standings{Title: title, Cards: n.cards(s.fight.roster, e.View.Members)})
}

// headFight writes the heading of a fight that is told by the round.
func (n *narrator) headFight(s *section) {
	if s.fight == nil || n.fight.Number != 0 || !s.fight.roster.HasTurns {
		return
	}
	text := "The fight"
	if n.fights > 1 {
		text = s.fight.name() + optional(": ", s.fight.foes())
	}
	if s.flushes > 0 {
		text += ", continued"
	} else {
		n.headDate(s.began)
	}
	n.clock = ""
	n.out.heading(heading{Text: text, Chapter: true})
}
