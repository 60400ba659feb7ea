package system

import (
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/formula"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/rulebook"
)

// typed quotes some of the file, so that it cannot pass for the bot's own words.
func typed(text string, inFull bool) string {
	if inFull {
		return speech.Typed(parser.Shorten(text, 900))
	}
	return speech.Typed(parser.Shorten(text, 160))
}

// manual explains the system from its file.
func (r *rules) manual() []rounds.Definition {
	parts := []rounds.Definition{
		{Words: []string{"A round"}, Meaning: r.aboutRounds(true)},
		{Words: []string{"The end"}, Meaning: r.aboutEnd(true)},
		{Words: []string{"The numbers"}, Meaning: r.aboutNumbers()},
	}
	for _, m := range slices.Concat(r.Book.Moves, r.Answers) {
		parts = append(parts, rounds.Definition{Words: m.Words(), Meaning: r.explain(m, true)})
	}
	return parts
}

// glossary has the moves for !help, and all of it in short for !rules.
func (r *rules) glossary(manual []rounds.Definition) []rounds.Definition {
	const mostBytes = 2400
	short := []string{r.aboutRounds(false), r.aboutEnd(false)}
	moves := slices.Concat(r.Book.Moves, r.Answers)
	for i, m := range moves {
		if len(strings.Join(short, " ")) > mostBytes {
			short = append(short, "Also "+rounds.Some(lists.Map(moves[i:], func(m *rulebook.Move) string { return m.Name }), "and")+".")
			break
		}
		short = append(short, rounds.Bold(m.Name)+": "+r.explain(m, false))
	}
	glossary := []rounds.Definition{
		{Words: []string{contract.PlayTopic}, Meaning: string(speech.Join(append(short, "To learn more, type !help MOVE.")...))},
		{Words: []string{contract.MakingTopic}, Meaning: r.aboutNumbers() + " !new char NAME FIELD=N makes a character."},
	}
	for _, part := range manual[len(manual)-len(moves):] {
		glossary = append(glossary, rounds.Definition{Words: lists.Map(part.Words, parser.Fold), Meaning: part.Meaning})
	}
	return glossary
}

// sentences gathers those whose part of the file is there.
type sentences struct {
	all    []string
	inFull bool
}

func (s *sentences) formula(format string, f *formula.Formula) {
	if f != nil {
		s.all = append(s.all, fmt.Sprintf(format, typed(f.Text, s.inFull)))
	}
}

func (s *sentences) block(lead string, block rulebook.Block) {
	if block != nil {
		s.all = append(s.all, lead+": "+typed(stepsOf(block), s.inFull)+".")
	}
}

func (r *rules) aboutRounds(inFull bool) string {
	s := sentences{[]string{"Fighters take turns."}, inFull}
	if r.IsSecret() {
		s.all[0] = "Two choose their moves in secret, and make them at once."
	} else if r.Together {
		s.all[0] = "Two move at once."
	}
	s.formula("The highest %s goes first.", r.Initiative)
	s.formula("A turn has %s moves.", r.Actions)
	s.block("As a turn begins", r.Blocks[rulebook.OnTurn])
	s.block("After both moves", r.Blocks[rulebook.OnClash])
	s.block("As a round ends", r.Blocks[rulebook.OnRound])
	return strings.Join(s.all, " ")
}

func (r *rules) aboutEnd(inFull bool) string {
	s := sentences{inFull: inFull}
	s.formula("You are out at %s.", r.Out)
	if r.FinishRound {
		s.formula("You win with %s as a round ends.", r.Win)
	} else {
		s.formula("You win with %s.", r.Win)
	}
	s.formula("It is a draw if a round ends with %s.", r.Draw)
	if inFull {
		s.block("A winner gets", r.Blocks[rulebook.OnWon])
		s.block("A loser gets", r.Blocks[rulebook.OnLost])
		s.block("In a draw each gets", r.Blocks[rulebook.OnDrew])
	}
	return strings.Join(s.all, " ")
}

func (r *rules) aboutNumbers() string {
	s := sentences{inFull: true}
	list := func(lead string, kind rulebook.Kind, word func(*rulebook.Value) string) {
		if values := r.Of(kind); len(values) > 0 {
			s.all = append(s.all, lead+" "+parser.Shorten(rounds.Series(lists.Map(values, word), "and"), 900)+".")
		}
	}
	withDefault := func(v *rulebook.Value) string {
		if v.Dice != "" {
			return v.Name + "=" + string(v.Dice)
		}
		return v.Name + "=" + v.Default.String()
	}
	list("A sheet starts with", rulebook.Field, withDefault)
	s.formula("To fight, a player's needs %s.", r.Fit)
	list("Each fight starts", rulebook.Counter, func(v *rulebook.Value) string { return v.Name + " at " + v.Start.Text })
	list("The statuses are", rulebook.Status, func(v *rulebook.Value) string { return v.Name })
	list("Whoever opens a fight may change", rulebook.Option, withDefault)
	if s.all == nil {
		return "A sheet has no numbers."
	}
	return strings.Join(s.all, " ")
}
