package system

import (
	"cmp"
	"errors"
	"slices"

	"rollbot/internal/budget"
	"rollbot/internal/formula"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/rulebook"
)

// These are the cost of one number or name of a formula.
const wholeWork, fractionWork budget.Work = 6, 22

// scope is a formula.Scope: the fight as one fighter's formulas read it.
type scope struct {
	*play
	me *fighter
	// other is nil where nobody else is meant.
	other *fighter
	// names are the rolls and lets that it can read, if any.
	names *numbers
	// copy is set during a stage of together, whose changes only their own side sees.
	copy *side

	// roller and purpose are those of the dice that are being drawn.
	roller  *fighter
	purpose string
}

// scopeOf returns one in which nobody else is meant.
func (p *play) scopeOf(c *fighter) *scope {
	s := &scope{play: p, me: c}
	if own := p.sideOf(c.ID); own != nil {
		s.names = &own.Names
	}
	return s
}

// Draw implements dice.Source.
func (s *scope) Draw(sides int) int {
	return s.Table.Draw(s.roller.Player, s.purpose, sides)
}

// Value implements formula.Scope.
func (s *scope) Value(ref formula.Ref) formula.Value {
	v, who := s.Book.Value(ref.Name), s.me
	switch {
	case ref.Name == rulebook.Round && s.Phase == opening:
		return formula.Value{}
	case ref.Name == rulebook.Round:
		return formula.Value{Number: formula.Whole(s.Round)}
	case ref.Name == rulebook.Ranked:
		return formula.Value{Number: formula.Flag(s.Ranked())}
	case v != nil && v.Kind == rulebook.Option:
		n, _ := formula.ParseNumber(s.Option(s.options[v.Name])) // It was checked as the fight opened.
		return formula.Value{Number: n}
	case v == nil && !isOfFighter(ref.Name):
		return formula.Value{Number: s.made(ref)}
	case ref.Their && s.other != nil:
		who = s.other
	case ref.Their:
		return s.highest(ref.Name)
	}
	value := s.valueOf(who, ref.Name)
	if s.copy != nil && v != nil && v.Dice == "" {
		value.Number = s.copy.changeOf(who.ID, v.Name).applied(value.Number).Within(who.bounds(v))
	}
	return value
}

func isOfFighter(name string) bool {
	return name == rulebook.Actions || name == rulebook.Wins || name == rulebook.Losses || name == rulebook.Rating
}

// made returns a roll, a let, an amount, a result or a variant's name.
func (s *scope) made(ref formula.Ref) formula.Number {
	if rival := s.rivalSide(s.me.ID); ref.Their && rival != nil && s.other != s.me {
		return rival.Shown[ref.Name]
	}
	if s.names == nil {
		return 0
	}
	return (*s.names)[ref.Name]
}

func (p *play) valueOf(c *fighter, name string) formula.Value {
	switch v := p.Value(name); {
	case v != nil && v.Dice != "":
		p.Budget.Spend(budget.Notation(len(c.dice(v))))
		return formula.Value{Dice: c.dice(v).Expr(), Hidden: c.Hidden}
	case v != nil:
		return formula.Value{Number: c.number(v), Hidden: c.hides(v)}
	case name == rulebook.Wins:
		return formula.Value{Number: formula.Whole(c.Record.Wins)}
	case name == rulebook.Losses:
		return formula.Value{Number: formula.Whole(c.Record.Losses)}
	case name == rulebook.Rating:
		return formula.Value{Number: formula.Whole(c.Record.Rating)}
	case c.ID == p.Turn:
		return formula.Value{Number: p.ActionsLeft}
	}
	return formula.Value{}
}

// leaders holds, for one name, enough to give anyone the highest among their enemies: the two
// highest who are on different sides, first of those who stand and then of all.
type leaders [2][]leader

type leader struct {
	ID    rounds.ID      `json:"id"`
	Value formula.Number `json:"value,omitempty"`
}

func (p *play) leadersIn(name string) leaders {
	if known, ok := p.leaders[name]; ok {
		return known
	}
	var found leaders
	for i, among := range [][]*fighter{fightersOf(p.Fight.Standing()), p.fought()} {
		p.Budget.Spend(4 * budget.Look * budget.Work(len(among)))
		for range 2 {
			if len(among) > 0 {
				best := slices.MaxFunc(among, func(a, b *fighter) int { return cmp.Compare(p.valueOf(a, name).Number, p.valueOf(b, name).Number) })
				found[i] = append(found[i], leader{best.ID, p.valueOf(best, name).Number})
				among = lists.Filter(among, func(c *fighter) bool { return p.Opposed(c, best) })
			}
		}
	}
	if p.leaders == nil {
		p.leaders = map[string]leaders{}
	}
	p.leaders[name] = found
	return found
}

// fought returns all who have been in a round, in join order.
func (p *play) fought() []*fighter {
	return lists.Filter(fightersOf(p.Everyone()), func(c *fighter) bool { return !p.Entrant(c.ID).Late })
}

func (s *scope) highest(name string) formula.Value {
	found := s.leadersIn(name)
	if s.Result != nil {
		found = s.Result.Leaders[name]
	}
	for _, best := range slices.Concat(found[0], found[1]) {
		if enemy := fighterOf(s.Table, best.ID); s.Opposed(s.me, enemy) {
			value := s.valueOf(enemy, name)
			value.Number = best.Value
			return value
		}
	}
	return formula.Value{}
}

// number works out a formula that has no dice.
func (s *scope) number(f *formula.Formula) formula.Number {
	return s.roll(f, 0, false).Value
}

// roll works out a formula, and says so if it cannot be.
func (s *scope) roll(f *formula.Formula, mostDice int, show bool) formula.Result {
	result, work := f.Roll(s, mostDice, show && !s.Simulated()), wholeWork
	if result.InFractions {
		work = fractionWork
	}
	s.Budget.Spend(work * budget.Work(f.Parts))
	if result.Err != nil && (mostDice == 0 && !errors.Is(result.Err, formula.ErrTooManyDice) || mostDice == formula.MaxDice) {
		s.notef("%s counts as 0: %s.", speech.Typed(parser.Shorten(f.Text, 80)), result.Err)
	}
	return result
}

// explain gives a test with its numbers.
func (s *scope) explain(f *formula.Formula) string {
	var values []string
	for _, ref := range f.Reads {
		if value := s.Value(ref); !value.Hidden {
			values = append(values, nameOf(ref)+" is "+value.Number.String())
		}
	}
	explained := speech.Typed(parser.Shorten(f.Text, 150))
	if _, err := f.Value(s); err != nil {
		values = append(values, err.Error())
	}
	if values != nil {
		explained += " (" + rounds.Some(values, "and") + ")"
	}
	return explained
}

func nameOf(ref formula.Ref) string {
	if ref.Their {
		return "their " + ref.Name
	}
	return ref.Name
}
