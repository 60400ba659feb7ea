package system

import (
	"cmp"
	"maps"
	"slices"

	"rollbot/internal/formula"
	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/rulebook"
)

// choice is a fighter's, until both have chosen.
type choice struct {
	Fighter rounds.ID `json:"fighter"`
	// Move is a place in the book, or byDie.
	Move int `json:"move"`
	// After is the count of reveals at the time.
	After int `json:"after,omitempty"`
	// Times counts the fighter's choices in this round, so that no button works twice.
	Times int `json:"times,omitempty"`
}

// byDie leaves the move to a die, which is drawn last so that nobody can see it.
const byDie = -1

// reveals lies outside undo. A choice that an undo brings back has been seen, and is void.
type reveals struct {
	Count int `json:"count,omitempty"`
}

func (p *play) reveals() *reveals {
	return arena.Note[reveals](p.Fight, "reveals")
}

func (p *play) choiceOf(id rounds.ID) (choice, bool) {
	return lists.Find(p.Choices, func(c choice) bool { return c.Fighter == id && c.After == p.reveals().Count })
}

func (p *play) choose(id rounds.ID, move int) {
	last, _ := p.choiceOf(id)
	p.Choices = slices.DeleteFunc(p.Choices, func(c choice) bool { return c.Fighter == id })
	p.Choices = append(p.Choices, choice{id, move, p.reveals().Count, last.Times + 1})
}

// undecided returns those whose choice is awaited.
func (p *play) undecided() []*fighter {
	return lists.Filter(fightersOf(p.Fight.Standing()), func(c *fighter) bool {
		_, chosen := p.choiceOf(c.ID)
		return !chosen && !p.playsItself(c) && p.allowedMoves(c) != nil
	})
}

// side is one fighter's part in a round whose moves are revealed.
type side struct {
	Fighter rounds.ID `json:"fighter"`
	// Move is a place in the book from 1, or 0 for none.
	Move int `json:"move,omitempty"`
	// Names are its rolls and lets, and Shown those that its rival reads: as they stood when the stage began.
	Names   numbers  `json:"names,omitempty"`
	Shown   numbers  `json:"shown,omitempty"`
	Changes []change `json:"changes,omitempty"`
}

// change is what some steps do to one number: the last =, if any, and then the += and -= after it.
type change struct {
	Of   rounds.ID       `json:"of"`
	Name string          `json:"name"`
	Set  *formula.Number `json:"set,omitempty"`
	Add  formula.Number  `json:"add,omitempty"`
}

func (c change) with(sign int, amount formula.Number) change {
	if sign == 0 {
		c.Set, c.Add = &amount, 0
	}
	c.Add += formula.Number(sign) * amount
	return c
}

func (c change) applied(n formula.Number) formula.Number {
	return *cmp.Or(c.Set, &n) + c.Add
}

func (s *side) changeOf(id rounds.ID, name string) change {
	return lists.First(s.Changes, func(c change) bool { return c.Of == id && c.Name == name })
}

func (s *side) note(id rounds.ID, name string, sign int, amount formula.Number) {
	at := slices.IndexFunc(s.Changes, func(c change) bool { return c.Of == id && c.Name == name })
	if at < 0 {
		at, s.Changes = len(s.Changes), append(s.Changes, change{Of: id, Name: name})
	}
	s.Changes[at] = s.Changes[at].with(sign, amount)
}

func (b *battle) sideOf(id rounds.ID) *side {
	return lists.First(b.Sides, func(s *side) bool { return s.Fighter == id })
}

func (b *battle) rivalSide(id rounds.ID) *side {
	return lists.First(b.Sides, func(s *side) bool { return s.Fighter != id })
}

func (p *play) awaitChoices() arena.Progress {
	if p.undecided() != nil {
		return arena.Waiting
	}
	both := fightersOf(p.Fight.Standing())
	p.Sides = lists.Map(both, func(c *fighter) *side { return &side{Fighter: c.ID, Move: p.moveOf(c) + 1} })
	p.Choices = nil
	p.reveals().Count++
	// Neither price may go by what the other has paid.
	prices := make([][]formula.Number, len(both))
	for i, own := range p.Sides {
		if m := p.moveIn(own); m != nil {
			prices[i] = p.moveScope(both[i], m).price(m)
		}
	}
	for i, own := range p.Sides {
		c, m := both[i], p.moveIn(own)
		if p.placeOf(c.ID).Last = ""; m == nil {
			p.tellf(c, "%s has no move.", c)
			continue
		}
		own.Names, p.placeOf(c.ID).Last = new(run).startingNames(m), m.Base
		p.tellMove(c, m, "", p.pay(c, m, prices[i]))
	}
	p.beginStage(doing)
	return arena.Moved
}

// moveOf returns a place in the book, or -1. A choice that a CM's edit has since ruled out is no
// move: to ask again would tell the CM what it was.
func (p *play) moveOf(c *fighter) int {
	allowed := p.allowedMoves(c)
	switch chosen, has := p.choiceOf(c.ID); {
	case allowed == nil:
	case !has || chosen.Move == byDie:
		return pick(p, c, "move", allowed)
	case slices.Contains(allowed, chosen.Move):
		return chosen.Move
	}
	return -1
}

func (p *play) moveIn(s *side) *rulebook.Move {
	if s.Move == 0 {
		return nil
	}
	return p.Book.Moves[s.Move-1]
}

func (p *play) beginStage(next stage) {
	p.enter(next)
	for _, s := range p.Sides {
		if own, theirs := p.moveIn(s), p.moveIn(p.rivalSide(s.Fighter)); next == clashing && own != nil && theirs != nil {
			s.Names.set(rulebook.Result, p.Grid[[2]string{own.Base, theirs.Base}])
		}
		s.Shown, s.Changes = maps.Clone(s.Names), nil
	}
}

// playStage runs the next side's steps, or else merges what both have done.
func (p *play) playStage() {
	at := p.current()
	if at == nil {
		if p.merge(); p.Phase == doing {
			p.beginStage(clashing)
		} else {
			p.beginStage(upkeep)
			p.needTest()
		}
		return
	}
	own, rival := p.sideOf(at.ID), []rounds.ID{p.rivalSide(at.ID).Fighter}
	switch m := p.moveIn(own); {
	case p.Phase == clashing:
		p.Run = &run{Moment: rulebook.OnClash, Me: at.ID, Targets: rival}
	case m == nil:
	case m.Target == rulebook.Enemy || m.Target == rulebook.Enemies:
		p.Run = &run{Move: own.Move, Me: at.ID, Targets: rival}
	case m.Target == rulebook.Self:
		p.Run = &run{Move: own.Move, Me: at.ID}
	default:
		p.Run = &run{Move: own.Move, Me: at.ID, Targets: []rounds.ID{at.ID}}
	}
	if at.Done = true; p.Run != nil {
		p.resume()
	}
}

func (p *play) merge() {
	var merged side
	for _, s := range p.Sides {
		for _, c := range s.Changes {
			merged.note(c.Of, c.Name, 1, c.Add)
			all := &merged.Changes[slices.IndexFunc(merged.Changes, func(other change) bool { return other.Of == c.Of && other.Name == c.Name })]
			if c.Set != nil && (all.Set == nil || *c.Set > *all.Set) {
				all.Set = c.Set
			}
		}
	}
	for _, c := range merged.Changes {
		p.change(fighterOf(p.Table, p.rivalSide(c.Of).Fighter), fighterOf(p.Table, c.Of), p.Value(c.Name), c, nil)
	}
}
