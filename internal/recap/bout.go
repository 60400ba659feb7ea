package recap

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/speech"
	"rollbot/rounds"
)

// bout is what is kept of a fight while it is told.
type bout struct {
	// began is when its first part happened.
	began moment
	// round is the heading of the round being told. Its order is known only later.
	round  *heading
	order  playOrder
	plans  map[planKey]*plan
	health plot
	// attack is the round's last, whose roll may serve for more targets.
	attack rounds.Event
	// paragraph is all of a slow game's combat, and day the last one that it names.
	paragraph *passage
	day       string
}

// planKey is whose a plan is. A fighter may have declared an action, and answered an attack early too.
type planKey struct {
	fighter rounds.ID
	answer  bool
}

func planKeyOf(e rounds.Event) planKey {
	return planKey{e.Actor.ID, e.Kind == rounds.Reacted}
}

func (s *section) keepPlan(key planKey, p *passage, e rounds.Event) {
	if s.plans == nil {
		s.plans = map[planKey]*plan{}
	}
	s.plans[key] = &plan{p, e, s.writings}
}

// plan is a declaration or an early answer. Its passage is dropped if what came of it is told later.
type plan struct {
	*passage
	event rounds.Event
	// writings is that of its section, when it was put there.
	writings int
}

// fulfils reports whether an event tells what came of its actor's plan.
func fulfils(e rounds.Event) bool {
	return slices.Contains([]rounds.EventKind{rounds.Attacked, rounds.Used, rounds.Reacted, actionLost, rested}, e.Kind)
}

// takePlan withdraws the declaration that an event fulfils or replaces. Its override goes to
// the event's passage, and so do its flavour and its command if it was carried out.
func (s *section) takePlan(e rounds.Event, to *passage) {
	p := s.plans[planKeyOf(e)]
	delete(s.plans, planKeyOf(e))
	if p == nil || p.writings != s.writings {
		return
	}
	flavour := slices.DeleteFunc(p.Lines, func(line Line) bool { return !line.Flavour })
	to.Overriders = addFew(p.Overriders, to.Overriders...)
	if fulfils(e) {
		to.Lines, to.Commands = append(flavour, to.Lines...), append(p.Commands, to.Commands...)
	}
	*p.passage = passage{}
	if !fulfils(e) && len(flavour) > 0 {
		p.Lines = flavour // It was still said, but not of the new move.
	}
}

// manner words what a declaration says that the roll for it does not.
func (p *plan) manner(roll rounds.Event) string {
	var deeds []string
	if p.event.Result() == moving {
		deeds = append(deeds, "moves")
	}
	if p.event.What == firstStrike && roll.Kind == rounds.Attacked {
		deeds = append(deeds, "strikes first")
	}
	if deeds == nil {
		return ""
	}
	return p.event.Actor.String() + " " + rounds.Series(deeds, "and") + "."
}

// dropPlans ends a round. An action that was never rolled is told as what was meant.
func (b *bout) dropPlans() {
	for _, p := range b.plans {
		if !slices.Contains(rolledActions, p.event.What) {
			continue
		}
		spans := p.Lines[len(p.Lines)-1].Spans
		if i := slices.IndexFunc(spans, func(s Span) bool { return !s.Name && strings.HasPrefix(s.Text, " will ") }); i >= 0 {
			spans[i].Text = " means to " + strings.TrimPrefix(spans[i].Text, " will ")
		}
	}
	b.plans = nil
}

// onceOnly words a later target of an area attack, whose dice have been told.
func (b *bout) onceOnly(e rounds.Event) rounds.Event {
	if e.Kind != rounds.Attacked || b.order.lasting {
		return e
	}
	first := b.attack
	b.attack = e
	if first.Actor == e.Actor && first.With == e.With && first.Targets[0] != e.Targets[0] && rollOf(first).String() == rollOf(e).String() {
		e.Text = speech.Format("%s reaches %s: %s, needs %d%s: %s.", e.With.Name, e.Targets[0], rollOf(e).Brief(), e.Needed, e.Detail, e.Result())
	}
	return e
}

// playOrder works out a round's order as it was played. The view at the round's
// end has lost some of those who fell or left in it.
type playOrder struct {
	places []rounds.Place
	// lasting is set if initiative alone gives the order, which then lasts from round to round.
	lasting bool
	// rolls are each fighter's initiative and roll-offs.
	rolls map[rounds.ID][]int
}

// note takes in an event, and reports whether it changed the order.
func (o *playOrder) note(e rounds.Event) bool {
	switch {
	case e.Kind == rounds.Ordered:
		o.places = nil
		for _, ref := range e.Targets {
			o.places = append(o.places, rounds.Place{Ref: ref})
		}
		return true
	case !o.lasting || e.Roll == nil || e.Kind != rounds.Initiative && e.Kind != rolledOff:
		return false
	case e.Kind == rounds.Initiative:
		o.places = append(o.places, rounds.Place{Ref: e.Actor, Slot: strconv.Itoa(e.Roll.Value())})
	}
	if o.rolls == nil {
		o.rolls = map[rounds.ID][]int{}
	}
	o.rolls[e.Actor.ID] = append(o.rolls[e.Actor.ID], e.Roll.Value())
	slices.SortStableFunc(o.places, func(a, b rounds.Place) int {
		first, _ := strconv.Atoi(a.Slot)
		second, _ := strconv.Atoi(b.Slot)
		return cmp.Or(cmp.Compare(first, second), slices.Compare(o.rolls[a.ID], o.rolls[b.ID]))
	})
	return true
}

// played returns a view's order, with each who is missing from it after whoever went before them.
func (o *playOrder) played(view *rounds.View) []rounds.Place {
	order, at := slices.Clone(view.Order), 0
	for _, place := range o.places {
		if i := slices.IndexFunc(order, func(p rounds.Place) bool { return p.ID == place.ID }); i >= 0 {
			at = i + 1
		} else {
			order, at = slices.Insert(order, at, place), at+1
		}
	}
	return order
}

// restart sets the order for the round after a view.
func (o *playOrder) restart(view *rounds.View) {
	*o = playOrder{lasting: o.lasting || view.Phase == turnsPhase}
	if o.lasting {
		o.places = slices.Clone(view.Order)
	}
}

// divides reports whether an event starts or ends a part of a fight.
func divides(e rounds.Event) bool {
	return e.Kind == rounds.FightOpened || e.Kind == rounds.RoundBegan || e.Kind == rounds.RoundEnded || e.Kind == rounds.FightEnded
}

// divide heads a round, or closes one with how everyone stands.
func (n *narrator) divide(s *section, e rounds.Event) {
	switch {
	case e.Kind == rounds.RoundBegan:
		if e.View != nil {
			s.order.restart(e.View)
		}
		round := &heading{Text: fmt.Sprint("Round ", e.Amount), Order: n.palette.Places(s.order.places)}
		s.round = round
		s.health.begin(e)
		n.queue.put(s, 1, func() { n.out.heading(*round) })
	case e.View == nil:
	case e.Kind == rounds.RoundEnded:
		n.endRound(s, fmt.Sprint("After round ", e.Amount), e)
	case e.Kind == rounds.FightEnded && e.View.Round > 0:
		n.endRound(s, "At the end", e)
		n.draw(s, &s.health, "round")
	}
}

func (n *narrator) endRound(s *section, title string, e rounds.Event) {
	if s.round != nil {
		s.round.Order = n.palette.Places(s.order.played(e.View))
	}
	s.round, s.attack = nil, rounds.Event{}
	s.order.restart(e.View)
	s.dropPlans()
	s.health.add(e.View.Round, e.View)
	n.stand(s, standing{Title: title, Cards: n.cards(s.fight.game, e.View.Members)})
}

// headFight writes the heading of a fight that is told by the round.
func (n *narrator) headFight(s *section) {
	if s.fight == nil || n.fight.Number != 0 || n.isSlow(s.fight.game) {
		return
	}
	text := "The fight"
	if n.fights > 1 {
		text = s.fight.name() + optional(": ", s.fight.foes())
	}
	if s.writings > 0 {
		text += ", continued"
	} else {
		n.date(s.began)
	}
	n.clock = ""
	n.out.heading(heading{Text: text, Chapter: true})
}
