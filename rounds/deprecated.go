package rounds

import (
	"slices"

	"rollbot/dice"
	"rollbot/internal/phrasing"
	"rollbot/internal/speech"
)

// Speech returns what has been said so far, with only its stress marked.
//
// Deprecated: Spoken keeps the spans.
func (t *Table) Speech() []Speech {
	said := slices.Clone(t.speech)
	for i := range said {
		said[i].Text = speech.Text(said[i].Text).Bold()
	}
	return said
}

// Events returns what has been emitted so far, with each Text plain.
//
// Deprecated: SpokenEvents keeps the spans.
func (t *Table) Events() []Event {
	events := slices.Clone(t.events)
	for i := range events {
		events[i].Text = speech.Text(events[i].Text).Plain()
	}
	return events
}

// Prompt says who acts next and what they can type, with only its stress marked.
//
// Deprecated: SpokenPrompt keeps the spans.
func (v View) Prompt() string {
	return speech.Text(v.SpokenPrompt()).Bold()
}

// Subject is Agreeing in plain text.
//
// Deprecated: Agreeing keeps the spans.
func Subject[R Record](records []R, one, several string) string {
	return speech.Text(Agreeing(records, one, several)).Plain()
}

// Chance is Table.Chance with no budget.
//
// Deprecated: Table.Chance keeps to the command's budget.
func Chance(expr dice.Expr, needed int) string {
	return new(Table).Chance(expr, needed)
}

// Mean is Table.Mean with no budget.
//
// Deprecated: Table.Mean keeps to the command's budget.
func (d Dice) Mean() float64 {
	return new(Table).Mean(d)
}

// Rebind reads a command's arguments again without the marked role-play that follows
// them, and returns that. It fails with the refusal if that does not help.
//
// Deprecated: the referee rewrites a loose line before it calls Bind.
func (c *Call) Rebind(command *Command, refusal error, licence phrasing.Licence) (flavour string, err error) {
	for move, flavour := range phrasing.Flavours(c.Args) {
		if licence > 0 && c.Bind(command, move) == nil {
			return flavour, nil
		}
	}
	return "", refusal
}
