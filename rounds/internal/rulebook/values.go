package rulebook

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/document"
	"rollbot/internal/formula"
	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
)

var (
	// formulaWords cannot name anything. stepWords and sheetWords can still name a roll.
	formulaWords = strings.Fields("their each and or not floor ceil abs min max round actions wins losses rating ranked result me them")
	stepWords    = strings.Fields("roll they let say if else ask again stop amount")
	sheetWords   = strings.Fields("name about team player auto secret approved for")

	oneWord   = regexp.MustCompile(`^\pL[\pL\pM\d_]*$`)
	diceWord  = regexp.MustCompile(`^d($|\d|f$|f\w*\d|ice\d)`)
	plainText = regexp.MustCompile(`^[-+]?[\d.]+$`)
)

// nameFault says why a word cannot be a name in formulas, or nothing.
func nameFault(name string) string {
	switch {
	case !oneWord.MatchString(name) || len(name) > maxName:
		return fmt.Sprintf("%s cannot be a name; use one word of up to %d letters, such as hit_points", parser.Quote(name), maxName)
	case diceWord.MatchString(name):
		return name + " reads as dice; choose another name"
	case slices.Contains(formulaWords, name):
		return name + " has a meaning of its own in formulas; choose another name"
	}
	return ""
}

// claim reports whether a name was free for what it is now given to.
func (r *reader) claim(n *document.Node, name, what string) bool {
	switch {
	case n.Key == name && slices.Contains(plainKeys, name) && !isNumberFor(n):
		r.misplaced(n)
	case nameFault(name) != "":
		r.faultf(n, "%s", nameFault(name))
	case slices.Contains(stepWords, name):
		r.faultf(n, "%s has a meaning of its own in steps; choose another name", name)
	case slices.Contains(sheetWords, name):
		r.faultf(n, "every sheet has %s already; choose another name", name)
	case r.taken[name] != "":
		r.faultf(n, "%s is %s already; choose another name", name, r.taken[name])
	default:
		r.taken[name] = fmt.Sprintf("the %s on line %d", what, n.Line)
		return true
	}
	return false
}

// isNumberFor tells a number called initiative from the plain key that has slipped below a heading.
func isNumberFor(n *document.Node) bool {
	return n.Key != Actions && (n.IsTable || len(n.Values) == 1 && plainText.MatchString(n.Values[0]))
}

func (r *reader) declare(n *document.Node, name string, kind Kind) *Value {
	v := &Value{Name: name, Kind: kind, Max: formula.Most}
	if !r.claim(n, name, string(kind)) {
		return nil
	}
	r.Values, r.byName[name] = append(r.Values, v), v
	if options := len(r.Of(Option)); len(r.Values)-options == maxValues+1 || options == maxValues+1 && kind == Option {
		r.faultf(n, "is past the limit of %d fields, counters and statuses together, and as many options", maxValues)
	}
	return v
}

func (r *reader) readValues() {
	for _, n := range r.section("sheet") {
		r.readDefault(n, r.declare(n, n.Key, Field))
	}
	for _, n := range r.section("options") {
		r.readDefault(n, r.declare(n, n.Key, Option))
	}
	for _, n := range r.section("counters") {
		r.declare(n, n.Key, Counter)
	}
	statuses, locked := child(r.root, "statuses"), child(r.root, "locked")
	for _, name := range r.list(statuses) {
		r.declare(statuses, parser.Fold(name), Status)
	}
	for _, name := range r.list(locked) {
		if v := r.Value(parser.Fold(name)); v != nil && v.Kind == Field {
			v.Locked = true
		} else {
			r.faultf(locked, "%s is not under [sheet]. %s", parser.Quote(name), suggestion(name, namesOf(r.Of(Field))))
		}
	}
}

func namesOf(values []*Value) []string {
	return lists.Map(values, func(v *Value) string { return v.Name })
}

// parts returns a plain value as the main one, or else those of a table such as { default = 1, max = 3 }.
func (r *reader) parts(n *document.Node, main string) (value, least, most *document.Node) {
	if !n.IsTable {
		return n, nil, nil
	}
	r.needKeys(n, []string{main, "min", "max"})
	return child(n, main), child(n, "min"), child(n, "max")
}

func (r *reader) number(n *document.Node, usual formula.Number) formula.Number {
	if n == nil {
		return usual
	}
	text := r.text(n)
	number, err := formula.ParseNumber(text)
	if err != nil {
		r.faultf(n, "%s %v", parser.Quote(text), err)
	}
	return number
}

func (r *reader) readDefault(n *document.Node, v *Value) {
	if v == nil {
		return
	}
	value, least, most := r.parts(n, "default")
	if text := r.text(value); v.Kind == Field && text != "" && !plainText.MatchString(text) {
		var err error
		v.Dice, err = ParseDice(text)
		switch v.Locked = true; {
		case err != nil || !strings.Contains(string(v.Dice), "d"):
			v.Dice = ""
			r.faultf(n, `%s is neither a number nor dice such as "1d6+1". `+
				`Give a class or a rank a number; what is worked out from other numbers goes under [counters]`, parser.Quote(text))
		case least != nil || most != nil:
			r.faultf(n, "holds dice, which have no min or max; take those out")
		}
		return
	}
	v.Min, v.Max = r.number(least, 0), r.number(most, formula.Most)
	switch v.Default = r.number(value, formula.Number(0).Within(v.Min, v.Max)); {
	case v.Default < 0 && least == nil:
		r.faultf(n, "is below 0; to allow that, write %s = { default = %s, min = %[2]s }", v.Name, v.Default)
	case v.Min > v.Max:
		r.faultf(n, "its min is above its max; swap them")
	case v.Default.Within(v.Min, v.Max) != v.Default:
		r.faultf(n, "its default of %s is not from %s to %s", v.Default, v.Min, v.Max)
	}
}

// ParseDice reads what a field of dice may hold.
func ParseDice(text string) (rounds.Dice, error) {
	const mostBytes = 60
	expr, err := parser.ParseDice(text, nil)
	switch {
	case err != nil:
		return "", err
	case expr.Dice() > formula.MaxDice || len(expr.String()) > mostBytes:
		return "", fmt.Errorf("it holds at most %d dice, written in %d letters", formula.MaxDice, mostBytes)
	}
	return rounds.Dice(expr.String()), nil
}

func (r *reader) readCounterFormulas() {
	for _, n := range r.section("counters") {
		if v := r.Value(n.Key); v != nil && v.Kind == Counter {
			start, least, most := r.parts(n, "start")
			here := place{alone: true, counter: v}
			v.Start = r.formula(cmp.Or(start, &document.Node{Values: []string{"0"}}), here)
			v.Least, v.Most = r.formula(least, here), r.formula(most, here)
		}
	}
}

// changeable returns the number of a fighter's that has a name, or notes a fault.
func (r *reader) changeable(n *document.Node, name string) *Value {
	switch v := r.Value(name); {
	case v == nil && slices.Contains(r.made, name):
		r.faultf(n, "%s is the name of a roll or a let, and no counter; to change it, write let %[1]s = %[1]s + 1", name)
	case v == nil:
		known := lists.Filter(r.Values, func(v *Value) bool { return v.Kind != Option && v.Dice == "" })
		r.faultf(n, "%s is no counter, status or number of the sheet. %s", parser.Quote(name), suggestion(name, namesOf(known)))
	case v.Kind == Option:
		r.faultf(n, "%s is an option, which is only read; copy it into a counter", name)
	case v.Dice != "":
		r.faultf(n, "%s holds dice, which only a CM changes", name)
	default:
		return v
	}
	return nil
}
