package system

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/formula"
	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/rulebook"
)

// endTest is a test of [end] that is under way.
type endTest struct {
	RoundEnds bool `json:"round_ends,omitempty"`
	// Key counts those that are done with: out, win and draw.
	Key int `json:"key,omitempty"`
	// Last is the last who has been tested for the next, and Met are those who meet it.
	Last rounds.ID   `json:"last,omitempty"`
	Met  []rounds.ID `json:"met,omitempty"`
}

func (b *battle) needTest() {
	if b.Result == nil {
		b.Test = &endTest{RoundEnds: b.Test != nil && b.Test.RoundEnds}
	}
}

// result is how a fight has ended, while its fighters are paid.
type result struct {
	Winners []rounds.ID `json:"winners,omitempty"`
	// Unpaid are those whose block has yet to run.
	Unpaid []rounds.ID `json:"unpaid,omitempty"`
	Score  string      `json:"score,omitempty"`
	// Leaders are as the fight ended, for each name that those blocks read of another.
	Leaders map[string]leaders `json:"leaders,omitempty"`
}

var moments = map[rounds.Outcome]rulebook.Moment{rounds.Won: rulebook.OnWon, contract.Lost: rulebook.OnLost, rounds.Draw: rulebook.OnDrew}

// Verdict implements arena.Rules.
func (r *rules) Verdict(f *arena.Fight) arena.Verdict {
	if b := battleOf(f); b.Test == nil && b.Result == nil && f.Contested() {
		return arena.Verdict{}
	}
	p := r.at(f)
	if p.Result == nil {
		p.testEnd()
		p.flush()
	}
	if p.Result != nil && p.payAll() {
		winners := lists.Map(p.Result.Winners, p.combatant)
		return arena.Verdict{Over: true, Winners: winners, Score: p.Result.Score, Afterword: p.event()}
	}
	p.flush()
	f.Halted = f.Halted || p.Test != nil || p.Result != nil
	return arena.Verdict{}
}

func (p *play) combatant(id rounds.ID) arena.Combatant {
	return fighterOf(p.Table, id)
}

// testEnd leaves the Test in place if the line's budget runs out first.
func (p *play) testEnd() {
	p.Test = cmp.Or(p.Test, &endTest{})
	t := p.Test
	keys := []*formula.Formula{p.Out, p.Win, p.Draw}
	if !t.RoundEnds {
		if keys[2] = nil; p.FinishRound {
			keys[1] = nil
		}
	}
	for ; t.Key < len(keys) && p.Result == nil; t.Key, t.Last, t.Met = t.Key+1, 0, nil {
		if keys[t.Key] != nil && !p.testEach(keys[t.Key]) {
			return
		}
		met := lists.Map(t.Met, func(id rounds.ID) *fighter { return fighterOf(p.Table, id) })
		switch {
		case t.Key == 0:
			p.fell(met)
		case met == nil:
		case t.Key == 1:
			p.decide(p.bestSide(met))
		default:
			p.decide(nil)
		}
	}
	p.Test = nil
}

// testEach reports whether it got through all who stand.
func (p *play) testEach(test *formula.Formula) bool {
	t, standing := p.Test, fightersOf(p.Fight.Standing())
	next := slices.IndexFunc(standing, func(c *fighter) bool { return c.ID == t.Last }) + 1
	for i, c := range standing[next:] {
		if i > 1 && p.Budget.Spent() {
			return false
		}
		if t.Last = c.ID; p.scopeOf(c).number(test) != 0 {
			t.Met = append(t.Met, c.ID)
		}
	}
	return true
}

func (p *play) fell(fallen []*fighter) {
	p.flush()
	for _, c := range fallen {
		c.FellIn = p.Number
		p.touch(c)
		p.Announce(rounds.Event{Kind: rounds.Fell, Actor: c.Ref()}, ".")
	}
	if !p.Contested() {
		p.decide(fightersOf(p.Fight.Standing()))
	}
}

func (p *play) scoreOf(c *fighter) formula.Number {
	if p.Score == nil {
		return 0
	}
	return c.number(p.Score)
}

// bestSide returns those who stand with the one of some who has the highest score, or nobody if an enemy has as much.
func (p *play) bestSide(met []*fighter) []*fighter {
	best := slices.MaxFunc(met, func(a, b *fighter) int { return cmp.Compare(p.scoreOf(a), p.scoreOf(b)) })
	if slices.ContainsFunc(met, func(c *fighter) bool { return p.Opposed(c, best) && p.scoreOf(c) == p.scoreOf(best) }) {
		return nil
	}
	return fightersOf(p.Allies(best))
}

func (p *play) decide(winners []*fighter) {
	decided, all := &result{Winners: idsOf(winners), Leaders: map[string]leaders{}}, p.fought()
	for _, moment := range moments {
		for _, step := range p.Blocks[moment] {
			refs := lists.Map(step.Words, func(piece rulebook.Piece) formula.Ref { return piece.Ref })
			if step.Formula != nil {
				refs = step.Formula.Reads
			}
			for _, ref := range lists.Filter(refs, func(ref formula.Ref) bool { return ref.Their }) {
				decided.Leaders[ref.Name] = p.leadersIn(ref.Name)
			}
		}
	}
	won := lists.Filter(all, func(c *fighter) bool { return p.OutcomeOf(c, lists.Map(decided.Winners, p.combatant)) == rounds.Won })
	*lastResultOf(p.Table) = lastResult{Winners: idsOf(won), Draw: won == nil}
	decided.Unpaid, decided.Score = idsOf(all), p.announcedScore(slices.Concat(winners, all))
	p.Result, p.Run = decided, nil
}

// announcedScore gives the highest of each of a few sides, that of the first fighter first.
func (p *play) announcedScore(all []*fighter) string {
	const mostSides = 4
	if p.Score == nil || slices.ContainsFunc(all, func(c *fighter) bool { return c.hides(p.Score) }) {
		return ""
	}
	var scores []string
	all = lists.Filter(all, func(c *fighter) bool { return p.Present(c.ID) })
	for len(all) > 0 && len(scores) <= mostSides {
		first := all[0]
		side := lists.Filter(all, func(c *fighter) bool { return !p.Opposed(c, first) })
		scores = append(scores, slices.Max(lists.Map(side, p.scoreOf)).String())
		all = lists.Filter(all, func(c *fighter) bool { return p.Opposed(c, first) })
	}
	if len(scores) < 2 || len(scores) > mostSides {
		return ""
	}
	return p.Score.Name + " " + strings.Join(scores, " to ")
}

// payAll runs won, lost or drew for each fighter. It reports false if the line's budget runs out first.
func (p *play) payAll() bool {
	for r := p.Result; ; {
		for p.Run == nil && len(r.Unpaid) > 0 {
			c := fighterOf(p.Table, r.Unpaid[0])
			moment := moments[p.OutcomeOf(c, lists.Map(r.Winners[:min(1, len(r.Winners))], p.combatant))]
			if r.Unpaid = r.Unpaid[1:]; p.Blocks[moment] != nil && !c.Deleted {
				p.Run = &run{Moment: moment, Me: c.ID}
			}
		}
		if p.Run == nil {
			return true
		}
		if p.resume(); p.Budget.Spent() && (p.Run != nil || len(r.Unpaid) > 0) {
			return false
		}
	}
}
