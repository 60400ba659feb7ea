package system

import (
	"cmp"
	"slices"

	"rollbot/internal/formula"
	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/rulebook"
)

// mostAutoMoves ends the turn of one who plays by itself, and whose moves keep giving it actions.
const mostAutoMoves = 100

// rollInitiative rolls for one more fighter, or else settles the order.
func (p *play) rollInitiative() {
	if p.Initiative == nil {
		p.startPlay()
		return
	}
	if at := p.current(); at != nil {
		c := fighterOf(p.Table, at.ID)
		roll, result := p.scopeOf(c).rollDice(c, "initiative", p.Initiative, formula.MaxDice)
		at.Initiative, at.Done = result.Value, true
		p.Emit(rounds.Event{Kind: rounds.Initiative, Actor: c.Ref(), Roll: &roll})
		p.Sayf("%s's initiative: %s.", c, roll)
		return
	}
	p.Order = slices.DeleteFunc(p.Order, func(at *place) bool { return !at.Done })
	for _, tied := range arena.SortedTies(p.Order, func(a, b *place) int { return cmp.Compare(b.Initiative, a.Initiative) }) {
		rivals := lists.Map(tied, func(at *place) *fighter { return fighterOf(p.Table, at.ID) })
		arena.RollOff(p.Table, rivals, 20, arena.HighestFirst)
		for i, c := range rivals {
			tied[i].ID = c.ID
		}
	}
	p.startPlay()
}

func (p *play) playTurn() arena.Progress {
	if p.Turn == 0 {
		return p.beginTurn()
	}
	c := fighterOf(p.Table, p.Turn)
	if !p.stands(c.ID) || p.ActionsLeft < formula.One {
		p.endTurn()
		return arena.Moved
	}
	allowed := p.allowedMoves(c)
	if p.playsItself(c) {
		allowed = slices.DeleteFunc(allowed, func(at int) bool { return p.Book.Moves[at].Free || p.Book.Moves[at].Amounts })
	}
	switch {
	case len(allowed) == 0 || p.playsItself(c) && p.Made >= mostAutoMoves:
		if p.Made == 0 {
			p.tellf(c, "%s has no move, and passes.", c)
		}
		p.endTurn()
		return arena.Moved
	case !p.playsItself(c):
		return arena.Waiting
	}
	chosen, target := pick(p, c, "move", allowed), c
	if p.Book.Moves[chosen].Target == rulebook.Enemy {
		target = pick(p, c, "target", fightersOf(p.Enemies(c)))
	}
	p.makeMove(c, chosen, target, 0)
	return p.resume()
}

// pick draws a die with a side for each choice, unless there is just one.
func pick[T any](p *play, c *fighter, purpose string, choices []T) T {
	if len(choices) == 1 {
		return choices[0]
	}
	return choices[p.Table.Draw(c.Player, purpose, len(choices))-1]
}

func (p *play) beginTurn() arena.Progress {
	at := p.current()
	if at == nil {
		p.enter(upkeep)
		return arena.Moved
	}
	p.Turn, p.ActionsLeft, p.Made, p.Spent = at.ID, formula.One, 0, 0
	if p.Actions != nil {
		p.ActionsLeft = max(0, p.scopeOf(fighterOf(p.Table, at.ID)).number(p.Actions))
	}
	if p.Blocks[rulebook.OnTurn] == nil {
		return arena.Moved
	}
	p.Run = &run{Moment: rulebook.OnTurn, Me: at.ID}
	return p.resume()
}

func (p *play) endTurn() {
	at := p.placeOf(p.Turn)
	if at.Done = true; p.Spent == 0 {
		at.Last = ""
	}
	p.Turn, p.ActionsLeft = 0, 0
}

// makeMove takes a move's action and its cost, and readies its steps.
func (p *play) makeMove(c *fighter, index int, target *fighter, amount formula.Number) {
	m := p.Book.Moves[index]
	p.Run = &run{Move: index + 1, Me: c.ID, Amount: amount}
	switch m.Target {
	case rulebook.Enemies:
		p.Run.Targets = idsOf(fightersOf(p.Enemies(c)))
	case rulebook.Friends:
		p.Run.Targets = idsOf(fightersOf(p.Allies(c)))
	case rulebook.Self:
	default:
		p.Run.Targets = []rounds.ID{target.ID}
	}
	p.Run.Names = p.Run.startingNames(m)
	price := p.moveScope(c, m).price(m)
	if p.Made++; !m.Free {
		p.Spent, p.ActionsLeft, p.placeOf(c.ID).Last = p.Spent+1, p.ActionsLeft-formula.One, m.Base
	}
	var aim string
	if targets := p.Run.Targets; len(targets) > 1 || len(targets) == 1 && targets[0] != c.ID {
		aim = " on " + rounds.Named(lists.Map(targets, p.Sheet), "and")
	}
	p.tellMove(c, m, aim, p.pay(c, m, price))
}

func idsOf(fighters []*fighter) []rounds.ID {
	return lists.Map(fighters, func(c *fighter) rounds.ID { return c.ID })
}
