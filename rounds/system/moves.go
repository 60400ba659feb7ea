package system

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/offer"
	"rollbot/rounds/internal/rulebook"
)

// Moves implements arena.Rules.
func (r *rules) Moves(f *arena.Fight, of arena.Combatant, all bool) (list arena.MoveList) {
	p, c := r.at(f), of.(*fighter)
	if all {
		for _, m := range slices.Concat(r.Book.Moves, r.Answers) {
			list.Add(arena.Move{Command: "use " + rounds.Typed(m.Name), Words: m.Words()})
		}
		return list
	}
	list.Auto = "on"
	switch last, chosen := p.choiceOf(c.ID); {
	case p.Run != nil && p.Run.Asked == c.ID:
		p.listAnswers(&list)
	case p.Run == nil && p.Turn == c.ID:
		list.Text, list.Key = "Choose a move.", []any{"move", p.Made, p.Asks}
		p.listMoves(&list, c)
		list.Add(arena.Move{Command: "pass", Verb: "Pass"})
	case p.Phase != choosing:
	case !chosen:
		list.Text, list.Key = "Choose a move.", []any{"choose", p.reveals().Count}
		p.listMoves(&list, c)
	case r.IsSecret():
		list.Unasked, list.Key = "You have chosen, and may still change your mind.", []any{last.After, last.Times}
		for _, at := range p.allowedMoves(c) {
			list.Add(arena.Move{Command: "use", Verb: "Change to", Tool: r.Book.Moves[at].Name, Naming: arena.First, Offer: arena.OutOfTurn})
		}
	}
	return list
}

func (p *play) listAnswers(list *arena.MoveList) {
	asker := p.Sheet(p.Run.Me).Head().Name
	list.Text, list.Key = asker+" uses "+p.Book.Moves[p.Run.Move-1].Name+". Choose an answer.", []any{"answer", p.Asks}
	for _, at := range p.offeredAnswers() {
		list.Add(p.answerScope().listed(p.Answers[at]))
	}
}

func (p *play) listMoves(list *arena.MoveList, c *fighter) {
	var enemies, friends []rounds.Record
	for _, m := range p.Book.Moves {
		move := p.moveScope(c, m).listed(m)
		switch {
		case p.Together:
		case m.Target == rulebook.Enemy:
			if enemies == nil {
				enemies = rounds.Records(p.Enemies(c))
			}
			move.Aim.At = enemies
		case m.Target == rulebook.Friend:
			if friends == nil {
				friends = rounds.Records(p.targets(c, m))
			}
			if len(friends) > 1 {
				move.Aim = arena.Aim{At: friends, Helps: true}
			}
		}
		if m.Amounts {
			move.Blank, move.Usage = "How much", "AMOUNT"
			if len(move.Aim.At) > 1 && !move.Aim.Helps {
				move.Usage = "TARGET AMOUNT"
			}
		}
		list.Add(move)
	}
}

func (s *scope) listed(m *rulebook.Move) arena.Move {
	move := arena.Move{Command: s.commandOf[m], Verb: m.Name, Hint: func() string {
		var costs []string
		for i, amount := range s.price(m) {
			costs = append(costs, amount.String()+" "+m.Cost[i].Of.Name)
		}
		if m.Free {
			costs = append(costs, "free")
		}
		return offer.Hint(rounds.List(costs), parser.Shorten(m.About, 100))
	}}
	if obstacle := s.obstacle(m); obstacle != nil {
		move.Closed = rounds.Refusal(obstacle())
	}
	return move
}

var targetWords = map[rulebook.Target]string{
	rulebook.Friend: "for you or an ally", rulebook.Self: "for yourself",
	rulebook.Enemies: "at all enemies", rulebook.Friends: "for all on your side", "": "an answer",
}

// stepsOf gives a block as it was written, on one line.
func stepsOf(block rulebook.Block) string {
	steps := strings.Join(lists.Map(block, func(step rulebook.Step) string { return step.Text }), "")
	return strings.TrimPrefix(steps, ". ")
}

// terms lists what holds for a move besides its steps.
func terms(m *rulebook.Move) []string {
	var all []string
	add := func(applies bool, term string) {
		if applies && term != "" {
			all = append(all, term)
		}
	}
	add(true, targetWords[m.Target])
	add(m.Variant != "", m.Base+" with "+m.Variant+" = 1")
	add(m.Free, "takes no action")
	add(m.Amounts, "you say how much")
	add(m.NoRepeat && !m.Free, "not twice running")
	for _, needs := range m.Needs {
		add(true, "needs "+needs.Text)
	}
	for _, cost := range m.Cost {
		amounts := make([]string, len(cost.Amounts))
		for i, amount := range cost.Amounts {
			amounts[i] = amount.Text
		}
		add(true, "costs "+strings.Join(amounts, " + ")+" "+cost.Of.Name)
	}
	return all
}

// explain says what a move does. Its steps are left out of a short account that has the file's own words.
func (r *rules) explain(m *rulebook.Move, inFull bool) string {
	var parts []string
	if m.About != "" {
		parts = append(parts, typed(m.About, inFull))
	}
	if all := terms(m); all != nil {
		parts = append(parts, "("+parser.Shorten(strings.Join(all, "; "), 300)+")")
	}
	if m.Does != nil && m.Variant == "" && (inFull || m.About == "") {
		parts = append(parts, typed(stepsOf(m.Does), inFull))
	}
	var beats []string
	for _, other := range r.Book.Moves {
		if cell := r.Grid[[2]string{m.Base, other.Base}]; cell != 0 && other.Variant == "" && m.Variant == "" {
			beats = append(beats, cell.String()+" against "+other.Name)
		}
	}
	if beats != nil && (inFull || m.About == "") {
		parts = append(parts, "Its result is "+rounds.Some(beats, "and")+".")
	}
	return cmp.Or(strings.Join(parts, " "), "It does nothing more.")
}
