package rounds

import (
	"slices"
	"strings"

	"rollbot/internal/budget"
	"rollbot/internal/phrasing"
	"rollbot/parser"
)

// Command is declared once, and yields its parsing, its usage errors, its help
// and its entry in the command reference.
type Command struct {
	Name string
	// Aliases may be one word or two.
	Aliases []string
	// Verbs are plain words for it, which count only from someone who is in a fight or challenged.
	Verbs   []string
	Args    []*Arg
	Summary string
	// Examples have no prefix. The first goes into usage errors.
	Examples []string

	// CMOnly commands are overrides, and are announced and journaled as such.
	CMOnly bool
	// Lookup commands change nothing, so the game is not settled after them.
	Lookup bool
	// Paced commands set much off without asking anyone, so a player may give
	// them only as often as look-ups.
	Paced bool
	// Tool gives a command a control on the pages, made from its Args. A CMOnly one has that anyway.
	Tool bool

	// Ready, if set, may refuse before the arguments are read, so that "there
	// is no fight" comes before "there is no such fighter".
	Ready func(*Call) error
	Run   func(*Call) error
}

// Usage returns the command with its arguments, as in "attack [TARGET…] [move]".
func (c *Command) Usage() string {
	parts := []string{c.Name}
	for _, arg := range c.Args {
		usage := strings.TrimSpace(arg.After + " " + arg.Name)
		if arg.Many {
			usage += "…"
		}
		if arg.Optional {
			usage = "[" + usage + "]"
		}
		parts = append(parts, usage)
	}
	return strings.Join(parts, " ")
}

// Form is what an argument looks like.
type Form int

// The forms. Names, keywords and numbers may come in any order.
const (
	// Name is a sheet's name, or the start of it.
	Name Form = iota
	// Keyword is the argument's own Name, typed out.
	Keyword
	// Number is a whole number from 1 to MaxAmount.
	Number
	// Word is any one word.
	Word
	// Phrase is the words up to the first assignment.
	Phrase
	// Assignments is key=value up to the end of the line.
	Assignments
	// Amount is a number or dice: the rest of the line, or one word before a name.
	Amount
	// Text is the rest of the line.
	Text
)

// Arg is an argument of a command. A handler reads its value from the Call.
type Arg struct {
	// Name is in capitals, except for a Keyword.
	Name     string
	Form     Form
	Optional bool
	// Units may follow a Number.
	Units []string

	// The rest is for the form Name.

	// Many takes several names. Wild takes one; both take "Goblin*".
	Many, Wild bool
	// After is a word that must come first, such as "by".
	After string
	// Among returns the sheets that may be named. If it is nil, all may.
	Among func(*Call) []Record
	// Noun says what those sheets are, as in "fighter in this fight".
	Noun string
	// Or is a word that may stand in place of a name, such as "all".
	Or string
	// Implied, if set, returns whom "him" or "her" would be, or nil.
	Implied func(*Call) Record
	// Oldest takes the first among sheets of one name, even if their holders differ.
	Oldest bool

	// secrets lets Among return secret sheets, if the table may meet them.
	secrets bool
}

// Call is one use of a command.
type Call struct {
	*Table
	// CM is set if the speaker is one.
	CM bool
	// As is the character for whom a CM acts, if any.
	As Record
	// Args are the arguments as they were typed.
	Args string
	// Override is set once the command has used a CM's rights.
	Override bool

	values values
}

type value struct {
	records     []Record
	text        string
	number      int
	quoted      bool
	assignments []parser.Assignment
}

// Invoke reads a command's arguments from text and runs it.
func (c *Call) Invoke(command *Command, text string) error {
	if err := c.Bind(command, text); err != nil {
		return err
	}
	return command.Run(c)
}

// Bind reads a command's arguments from text, once the command is Ready.
func (c *Call) Bind(command *Command, text string) error {
	c.Args = text
	if command.Ready != nil {
		if err := command.Ready(c); err != nil {
			return err
		}
	}
	c.Budget.Spend(budget.Notation(len(text)))
	var err error
	c.values, err = newBinder(c, command, text).bind()
	return err
}

func (c *Call) value(arg *Arg) value {
	v, _ := c.values.of(arg)
	return v
}

// Has reports whether an optional argument was given.
func (c *Call) Has(arg *Arg) bool {
	_, ok := c.values.of(arg)
	return ok
}

// Sheets returns the sheets that an argument names. They are none for its Or.
func (c *Call) Sheets(arg *Arg) []Record {
	return c.value(arg).records
}

// Given returns the sheet that an argument names, or the zero R.
func Given[R Record](c *Call, arg *Arg) R {
	var record R
	if records := c.Sheets(arg); records != nil {
		record = records[0].(R)
	}
	return record
}

// Text returns an argument as it was typed.
func (c *Call) Text(arg *Arg) string {
	return c.value(arg).text
}

// IsImplied reports whether an argument was given by a pronoun.
func (c *Call) IsImplied(arg *Arg) bool {
	return slices.ContainsFunc(c.values, func(r reading) bool { return r.arg == arg && r.value.text == phrasing.Implied })
}

// Quoted reports whether an argument of the form Phrase was typed in quotes.
func (c *Call) Quoted(arg *Arg) bool {
	return c.value(arg).quoted
}

// Number returns an argument of the form Number, or 0.
func (c *Call) Number(arg *Arg) int {
	return c.value(arg).number
}

// Assignments returns an argument of the form Assignments.
func (c *Call) Assignments(arg *Arg) []parser.Assignment {
	return c.value(arg).assignments
}

// Who returns the speaker's nick.
func (c *Call) Who() string {
	return c.Nick(c.Speaker)
}
