package formula

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"rollbot/dice"
)

// Scope gives a formula its names and its dice.
type Scope interface {
	dice.Source
	Value(Ref) Value
}

// Value is what a name holds: Dice if they have a Root, or else a Number.
type Value struct {
	Number Number
	Dice   dice.Expr
	// Hidden keeps the working of a formula that reads it from being shown.
	Hidden bool
}

// Result is what a formula came to.
type Result struct {
	// Value is 0 if there is an Err.
	Value Number
	Err   error
	// Working shows the faces and the names, and ends in the value.
	Working string
	Drawn   int
	// InFractions is set if it took their slower arithmetic.
	InFractions bool
}

// ErrTooManyDice is the Err of a formula that would draw more than it may.
var ErrTooManyDice = fmt.Errorf("that takes over %d dice", MaxDice)

// Value works out a formula that has no dice.
func (f *Formula) Value(scope Scope) (Number, error) {
	result := f.Roll(scope, 0, false)
	return result.Value, result.Err
}

// Roll works out a formula from left to right, with at most so many dice. Only with show has it a Working.
func (f *Formula) Roll(scope Scope, most int, show bool) Result {
	const widest = 160
	b := binder{formula: f, scope: scope, left: most, show: show}
	result := Result{Value: b.value(f.Root), Err: b.err, Drawn: most - b.left}
	if result.InFractions = b.inFractions; b.err != nil {
		result.Value = 0
	}
	if show {
		result.Working = result.Value.String()
		if working := b.working + f.Text[b.copied:]; b.show && b.err == nil && len(working) <= widest && working != result.Working {
			result.Working = working + " = " + result.Working
		}
	}
	return result
}

// binder turns a formula into plain arithmetic.
type binder struct {
	formula *Formula
	scope   Scope
	// left is how many more dice it may draw.
	left int
	err  error
	// fractional is set once the sum that is being bound may not be whole, and inFractions once any has been.
	fractional, inFractions bool
	// edge waits for the next dice.
	edge *dice.Edge
	// kept gathers the dice that count, for a chart that takes each.
	kept *[]int64

	// working is the formula's text up to copied, with its parts filled in.
	show    bool
	working string
	copied  int
}

func (b *binder) value(node dice.Node) Number {
	defer func(outer bool) { b.fractional = outer }(b.fractional)
	b.fractional = false
	root := b.bind(node)
	if whole, ok := root.(dice.Number); ok {
		return Whole(whole.Value)
	}
	if b.fractional {
		b.inFractions = true
		scaled := dice.Binary{Op: '*', Left: root, Right: dice.Number{Value: int64(One)}}
		if roll, err := (dice.Expr{Root: scaled}).Roll(nil, 0); err == nil {
			return Number(roll.Total()).Within(-Most, Most)
		}
	}
	roll, err := dice.Expr{Root: root}.Roll(nil, 0)
	if err != nil {
		b.fail(err)
		return 0
	}
	return Whole(roll.Total())
}

// fail keeps the cause, and not the advice for someone who types dice.
func (b *binder) fail(err error) {
	if cause, _, advises := strings.Cut(err.Error(), ";"); advises {
		err = errors.New(cause)
	}
	b.err = cmp.Or(b.err, err)
}

func (b *binder) constant(n Number) dice.Node {
	if n%One == 0 {
		return dice.Number{Value: int64(n / One)}
	}
	b.fractional = true
	return dice.Decimal{Digits: int64(n), Places: 2}
}

func (b *binder) bind(node dice.Node) dice.Node {
	switch n := node.(type) {
	case *Name:
		return b.name(n)
	case *Dice:
		return b.dice(n)
	case *Lookup:
		return b.constant(b.lookUp(n))
	case *Test:
		var left Number
		if n.Left != nil {
			left = b.value(n.Left)
		}
		return b.constant(Flag(n.Op.holds(left, b.value(n.Right))))
	case dice.Binary:
		return dice.Binary{Op: n.Op, Left: b.bind(n.Left), Right: b.bind(n.Right)}
	case dice.Negation:
		return dice.Negation{Of: b.bind(n.Of)}
	case dice.Group:
		return b.bind(n.Inner)
	case dice.Edge:
		b.edge = &n
		defer func() { b.edge = nil }()
		return b.bind(n.Inner)
	case dice.Call:
		n.Args, b.inFractions = b.bindEach(n.Args), true
		return n
	case dice.Set:
		n.Parts = b.bindEach(n.Parts)
		return n
	case dice.Decimal:
		b.fractional = true
	}
	return node
}

func (b *binder) bindEach(nodes []dice.Node) []dice.Node {
	bound := make([]dice.Node, len(nodes))
	for i, node := range nodes {
		bound[i] = b.bind(node)
	}
	return bound
}

func (b *binder) name(n *Name) dice.Node {
	value := b.scope.Value(n.Ref)
	b.show = b.show && !value.Hidden
	if value.Dice.Root != nil {
		return b.roll(value.Dice, n.Span, "")
	}
	if b.show {
		b.fill(n.Span, value.Number.String()+" "+n.Name)
	}
	return b.constant(value.Number)
}

// fill shows a part in the place of its text, and of any parts within it.
func (b *binder) fill(part Span, shown string) {
	b.working += b.formula.Text[b.copied:part.Start] + shown
	b.copied = part.End
}

func (b *binder) dice(n *Dice) dice.Node {
	pool, notation := n.Pool, ""
	if n.Count != nil || n.Sides != nil {
		pool = b.sized(n)
		notation = fmt.Sprintf("%dd%d ", pool.Count, pool.Sides)
	}
	switch {
	case pool.Count < 0:
		b.fail(errors.New("that is fewer than no dice"))
	case pool.Count > 0:
		return b.roll(dice.Expr{Root: pool}, n.Span, notation)
	}
	b.edge = nil
	b.fill(n.Span, "0")
	return dice.Number{}
}

func (b *binder) sized(n *Dice) *dice.Pool {
	pool, edge, kept, working, copied := *n.Pool, b.edge, b.kept, b.working, b.copied
	b.edge, b.kept = nil, nil
	if n.Count != nil {
		pool.Count = b.value(n.Count).Floor()
	}
	if n.Sides != nil {
		pool.Sides = b.value(n.Sides).Floor()
		if pool.Explode != nil && pool.Explode.When.Value == AnySides {
			pool.Explode = &dice.Explosion{When: dice.Condition{Is: dice.Equal, Value: pool.Top()}, Compound: pool.Explode.Compound}
		}
	}
	b.edge, b.kept, b.working, b.copied = edge, kept, working, copied
	return &pool
}

func (b *binder) roll(expr dice.Expr, part Span, notation string) dice.Node {
	if pool, ok := expr.Root.(*dice.Pool); ok && pool.Count > b.left {
		b.fail(ErrTooManyDice)
	} else if err := expr.Check(); err != nil {
		b.fail(err)
	}
	if b.err != nil {
		return dice.Number{}
	}
	if b.edge != nil {
		expr.Root, b.edge = dice.Edge{Inner: expr.Root, Worse: b.edge.Worse}, nil
	}
	source := counted{b.scope, 0}
	roll, err := expr.Roll(&source, b.left)
	if b.left -= source.drawn; err != nil {
		if b.left == 0 || expr.Dice() > b.left+source.drawn {
			err = ErrTooManyDice
		}
		b.fail(err)
		return dice.Number{}
	}
	if b.kept != nil && source.drawn == 0 {
		*b.kept = append(*b.kept, roll.Total()) // A field of dice may hold a plain number.
	} else if b.kept != nil {
		*b.kept = append(*b.kept, roll.Kept()[0]...)
	}
	if b.show {
		const widest = 70
		faces, _, _ := strings.Cut(roll.Show(widest), " = ")
		isAlone := part == Span{0, len(b.formula.Text)} || b.kept != nil
		if notation != "" && faces[0] != '[' || !isAlone && faces[0] != '[' && strings.ContainsAny(faces, "+ ") {
			faces = "[" + faces + "]"
		} else if !isAlone && faces[len(faces)-1] != ']' && strings.Contains(faces, " ") {
			faces = "(" + faces + ")"
		}
		b.fill(part, notation+faces)
	}
	return dice.Number{Value: roll.Total()}
}

// counted counts the dice of a roll, which may fail after some are drawn.
type counted struct {
	dice.Source
	drawn int
}

func (c *counted) Draw(sides int) int {
	c.drawn++
	return c.Source.Draw(sides)
}

func (b *binder) lookUp(n *Lookup) (sum Number) {
	if !n.Each {
		return n.Chart.at(b.value(n.Of).Floor())
	}
	var kept []int64
	b.kept = &kept
	b.value(n.Of)
	b.kept = nil
	for _, face := range kept {
		sum += n.Chart.at(int(face))
	}
	return sum.Within(-Most, Most)
}
