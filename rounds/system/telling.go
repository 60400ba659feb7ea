package system

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/formula"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/rulebook"
)

// mostTold bounds what one step of play says, so that a long move is cut short in its telling and not in its effect.
const mostTold = 4000

// story gathers what a step of play has to tell, for one event.
type story struct {
	sentences []string
	bytes     int
	// actor is whose doing it is. firstRoll stands for them in a recap's figures.
	actor     *fighter
	with      string
	firstRoll *rounds.Roll
	harms     []rounds.Event
}

func (p *play) isMute() bool {
	return p.Simulated() || p.bytes > mostTold
}

// tellf adds a sentence about what a fighter does.
func (p *play) tellf(by *fighter, format string, args ...any) {
	if p.isMute() {
		return
	}
	sentence := speech.Format(format, args...)
	p.actor, p.sentences = cmp.Or(p.actor, by), append(p.sentences, sentence)
	if p.bytes += len(sentence); p.bytes > mostTold {
		p.sentences = append(p.sentences, speech.Own("(There is more than I can tell. !status has the numbers.)"))
	}
}

// notef adds a sentence about something that went wrong, once.
func (p *play) notef(format string, args ...any) {
	if p.bytes < 2*mostTold {
		sentence := speech.Format(format, args...)
		if !slices.Contains(p.sentences, sentence) {
			p.sentences, p.bytes = append(p.sentences, sentence), p.bytes+len(sentence)
		}
	}
	if p.trial != nil {
		p.trouble = cmp.Or(p.trouble, speech.Format(format, args...))
	}
}

func (p *play) noteRoll(by *fighter, roll rounds.Roll) {
	if p.firstRoll == nil && cmp.Or(p.actor, by) == by {
		p.actor, p.firstRoll = by, &roll
	}
}

// event returns all that has been gathered, as one.
func (p *play) event() rounds.Event {
	e := rounds.Event{Kind: rounds.Used, Fight: p.Number, With: rounds.Ref{Name: p.with}, Roll: p.firstRoll, Text: strings.Join(p.sentences, " ")}
	if p.actor != nil {
		e.Actor = p.actor.Ref()
	}
	return e
}

// flush says and records what has been gathered.
func (p *play) flush() {
	if p.sentences != nil {
		for _, sentence := range p.sentences {
			p.Sayf("%s", sentence)
		}
		p.Emit(p.event())
	}
	for _, harm := range p.harms {
		p.Emit(harm)
	}
	p.story = story{}
}

func (p *play) tellMove(c *fighter, m *rulebook.Move, aim string, paid []string) {
	p.with = m.Name
	p.tellf(c, "%s uses %s%s%s.", c, rounds.Bold(m.Name), aim, arena.Bracketed(rounds.List(paid)))
}

func (p *play) tellAnswer(c *fighter, m *rulebook.Move, paid []string) {
	p.flush()
	p.with = m.Name
	p.tellf(c, "%s answers with %s%s.", c, rounds.Bold(m.Name), arena.Bracketed(rounds.List(paid)))
}

func working(roll *rounds.Roll) string {
	if roll == nil {
		return ""
	}
	return " (" + speech.Dice(roll.Working) + ")"
}

// tellChange gives only the amount of a hidden number's, since what it came to could betray it.
func (p *play) tellChange(by, c *fighter, v *rulebook.Value, before formula.Number, how change, roll *rounds.Roll) {
	if p.Simulated() {
		return
	}
	now, isHealth := c.number(v), v == p.Score && c.Counters[v.Name].hasBar()
	told := fmt.Sprint(v.Name, " ", before, " → ", now)
	switch {
	case c.hides(v) && how.Set != nil:
		told = v.Name + " is set"
	case c.hides(v) && how.Add < 0:
		told = fmt.Sprint(v.Name, " falls by ", -how.Add)
	case c.hides(v):
		told = fmt.Sprint(v.Name, " rises by ", how.Add)
	case now == before && roll == nil:
		return
	case now == before:
		told = fmt.Sprint(v.Name, " stays ", now)
	}
	if isHealth && how.Set == nil && how.Add < 0 {
		told = speech.Harm(told)
		p.noteHarm(by, c, (-how.Add).Floor())
	} else if isHealth && how.Set == nil {
		told = speech.Healing(told)
	}
	if roll != nil && c.hides(v) && how.Set == nil && !strings.Contains(roll.Working, " ") {
		roll = nil
	}
	p.tellf(by, "%s's %s%s.", c, told, working(roll))
}

func (p *play) noteHarm(by, c *fighter, amount int) {
	at := slices.IndexFunc(p.harms, func(e rounds.Event) bool { return e.Actor.ID == by.ID && e.Targets[0].ID == c.ID })
	if at < 0 {
		at, p.harms = len(p.harms), append(p.harms, rounds.Event{Kind: rounds.Damaged, Actor: by.Ref(), Targets: []rounds.Ref{c.Ref()}})
	}
	p.harms[at].Amount += amount
}

// gauge is a number as a view has it.
func (c *fighter) gauge(v *rulebook.Value) rounds.Gauge {
	own, value := c.Counters[v.Name], c.number(v)
	g := rounds.Gauge{Name: v.Name, Value: value.Floor(), Hidden: c.hides(v)}
	exact := value.String()
	if own.hasBar() {
		g.Max, exact = max(1, own.Max.Floor()), exact+"/"+own.Max.String()
	}
	if g.Hidden && own.hasBar() {
		g.Word = rounds.Health(int(value), int(*own.Max), true).Word
	} else if !g.Hidden && strings.Contains(exact, ".") {
		g.Word = exact
	}
	return g
}

// Describe implements arena.Rules. In a crowd each shows less, since every round stores a view.
func (r *rules) Describe(f *arena.Fight, view *rounds.View) {
	const mostInAll = 240
	p, most := r.at(f), max(2, mostInAll/max(1, len(view.Members)))
	for i := range view.Members {
		m := &view.Members[i]
		c := fighterOf(f.Table, m.ID)
		if r.Score != nil && (r.Score.Kind != rulebook.Counter || c.Counters != nil) {
			m.Gauges = []rounds.Gauge{c.gauge(r.Score)}
		}
		for _, v := range r.Values {
			_, isCounted := c.Counters[v.Name]
			switch {
			case v == r.Score || len(m.Gauges)+len(m.Effects) >= most:
			case v.Kind == rulebook.Counter && isCounted:
				g := c.gauge(v)
				if g.Hidden {
					g.Word = "" // "Bloodied" is no word for mana.
				}
				m.Gauges = append(m.Gauges, g)
			case v.Kind == rulebook.Status && c.number(v) != 0 && f.Open():
				m.Effects = append(m.Effects, strings.TrimSuffix(v.Name+" "+c.number(v).String(), " 1"))
			}
		}
		if _, chosen := p.choiceOf(m.ID); chosen {
			m.Notes = append(m.Notes, "has chosen")
		} else if m.ID == p.Turn && (r.Actions != nil || p.ActionsLeft > formula.One) {
			m.Notes = append(m.Notes, rounds.Count(p.ActionsLeft.Floor(), "action")+" left")
		}
	}
	if !f.Begun() {
		return
	}
	view.Phase, view.Summary = "playing", fmt.Sprintf("Round %d.", f.Round)
	for i, at := range lists.Filter(p.Order, func(at *place) bool { return !r.Together && p.stands(at.ID) }) {
		done := at.Done && p.Phase == turns
		view.Order = append(view.Order, rounds.Place{Ref: f.Sheet(at.ID).Head().Ref(), Slot: fmt.Sprintf("(%d)", i+1), Done: done})
	}
}

// Playing implements arena.Rules.
func (r *rules) Playing(f *arena.Fight) (phase string, current rounds.ID) {
	if r.Together {
		return "choosing", 0
	}
	return "taking turns", battleOf(f).Turn
}

// Gear implements arena.Rules.
func (r *rules) Gear(t *rounds.Table, id rounds.ID) []string {
	const most = 12
	c, fields := fighterOf(t, id), r.Of(rulebook.Field)
	if len(fields) == 0 || c.Hidden && !t.Unveiled {
		return nil
	}
	return []string{strings.Join(lists.Map(fields[:min(most, len(fields))], func(v *rulebook.Value) string {
		return v.Name + " " + cmp.Or(string(c.dice(v)), c.number(v).String())
	}), " · ")}
}
