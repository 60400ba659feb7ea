package system

import (
	"cmp"
	"fmt"
	"slices"

	"rollbot/internal/formula"
	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/rulebook"
)

// battle is the state of one fight. Any work that a line's budget may halt keeps its place here.
type battle struct {
	Phase stage `json:"stage,omitempty"`
	// Order is that of play. A stage marks each place as Done.
	Order []*place `json:"order,omitempty"`
	// Turn is whose it is, once it has begun. Made counts its moves, and Spent those that took an action.
	Turn        rounds.ID      `json:"turn,omitempty"`
	ActionsLeft formula.Number `json:"actions,omitempty"`
	Made        int            `json:"made,omitempty"`
	Spent       int            `json:"spent,omitempty"`
	// Asks counts the questions that moves have put.
	Asks int  `json:"asks,omitempty"`
	Run  *run `json:"run,omitempty"`

	// Choices and Sides are for together: the first until the moves are revealed, and the others from then on.
	Choices []choice `json:"choices,omitempty"`
	Sides   []*side  `json:"sides,omitempty"`

	// Test is set while the end is to be tested, and Result once it has come.
	Test   *endTest `json:"test,omitempty"`
	Result *result  `json:"result,omitempty"`

	// trial is set where nobody is asked anything. It gathers the moves that were allowed.
	trial map[*rulebook.Move]bool
	// trouble is the first thing in a trial that could not be worked out.
	trouble string
}

type stage string

const (
	opening  stage = "opening"
	turns    stage = "turns"
	choosing stage = "choosing"
	doing    stage = "doing"
	clashing stage = "clashing"
	upkeep   stage = "upkeep"
	over     stage = "over"
)

type place struct {
	ID         rounds.ID      `json:"id"`
	Initiative formula.Number `json:"initiative,omitempty"`
	Done       bool           `json:"done,omitempty"`
	// Last is the move that cannot be repeated, if it is such a one.
	Last string `json:"last,omitempty"`
}

func battleOf(f *arena.Fight) *battle {
	return arena.State[battle](f, "battle")
}

// play is a fight for the length of one step.
type play struct {
	*rules
	*arena.Fight
	*battle
	story
	// leaders spares "their" from looking at everyone again, until something changes.
	leaders map[string]leaders
	// changed are the fighters whose sheets have been paid for.
	changed []rounds.ID
}

func (r *rules) at(f *arena.Fight) *play {
	return &play{rules: r, Fight: f, battle: battleOf(f)}
}

func (b *battle) placeOf(id rounds.ID) *place {
	return cmp.Or(lists.First(b.Order, func(at *place) bool { return at.ID == id }), &place{})
}

func (p *play) stands(id rounds.ID) bool {
	return p.Present(id) && fighterOf(p.Table, id).FellIn != p.Number
}

func (b *battle) enter(next stage) {
	b.Phase = next
	for _, at := range b.Order {
		at.Done = false
	}
}

// current returns the first who stands and is not done with the stage, or nil.
func (p *play) current() *place {
	return lists.First(p.Order, func(at *place) bool { return !at.Done && p.stands(at.ID) })
}

func (p *play) playsItself(c *fighter) bool {
	return c.Auto || p.trial != nil
}

// StartRound implements arena.Rules.
func (r *rules) StartRound(f *arena.Fight) {
	p := r.at(f)
	for _, c := range fightersOf(f.Standing()) {
		if p.placeOf(c.ID).ID == 0 {
			p.Order = append(p.Order, &place{ID: c.ID})
		}
	}
	if f.Round > 1 {
		p.startPlay()
		return
	}
	p.enter(opening)
	p.needTest()
	for _, c := range fightersOf(f.Standing()) {
		if c.noteRecord(f.Table); r.countsRanked() {
			p.startCounters(c)
		}
	}
}

// countsRanked reports whether a counter goes by what is known only as the fight begins.
func (r *rules) countsRanked() bool {
	reads := func(f *formula.Formula) bool {
		return f != nil && slices.Contains(f.Reads, formula.Ref{Name: rulebook.Ranked})
	}
	return slices.ContainsFunc(r.Values, func(v *rulebook.Value) bool { return reads(v.Start) || reads(v.Least) || reads(v.Most) })
}

func (p *play) startPlay() {
	p.Sides = nil
	p.Sayf("%s", rounds.Bold(fmt.Sprint("Round ", p.Round, ".")))
	if !p.Together {
		p.enter(turns)
		return
	}
	p.enter(choosing)
	if p.Round == 1 && p.IsSecret() && !slices.ContainsFunc(fightersOf(p.Fight.Standing()), p.playsItself) {
		p.Sayf("Moves are secret. In chat, the first to choose sends me theirs in private.")
	}
}

// Step implements arena.Rules.
func (r *rules) Step(f *arena.Fight) arena.Progress {
	p := r.at(f)
	defer p.flush()
	if p.Run != nil {
		return p.resume()
	}
	switch p.Phase {
	case opening:
		p.rollInitiative()
	case turns:
		return p.playTurn()
	case choosing:
		return p.awaitChoices()
	case doing, clashing:
		p.playStage()
	case upkeep:
		if at := p.current(); at != nil && p.Blocks[rulebook.OnRound] != nil {
			at.Done, p.Run = true, &run{Moment: rulebook.OnRound, Me: at.ID}
			return p.resume()
		}
		p.Phase, p.Test = over, &endTest{RoundEnds: true}
	default:
		return arena.RoundOver
	}
	return arena.Moved
}

// Questions implements arena.Rules.
func (r *rules) Questions(f *arena.Fight) (questions []arena.Question) {
	switch p := r.at(f); {
	case p.Run != nil && p.Run.Asked != 0:
		return []arena.Question{{Fighter: p.Run.Asked, Topic: fmt.Sprint("answer ", p.Asks)}}
	case p.Run == nil && p.Turn != 0:
		// A free move is no new question, or it would be a way to stall.
		return []arena.Question{{Fighter: p.Turn, Topic: fmt.Sprint("move ", p.Round, " ", p.Spent, " ", p.Asks)}}
	case p.Phase == choosing:
		return lists.Map(p.undecided(), func(c *fighter) arena.Question {
			return arena.Question{Fighter: c.ID, Topic: fmt.Sprint("choose ", p.Round)}
		})
	}
	return nil
}

// Skip implements arena.Rules.
func (r *rules) Skip(f *arena.Fight, id rounds.ID) {
	switch p := r.at(f); {
	case p.Together:
		p.choose(id, byDie)
	case p.Run != nil && p.Run.Asked == id:
		allowed := p.allowedAnswers()
		p.Run.Chosen = allowed[len(allowed)-1] + 1
	case p.Turn == id:
		p.endTurn()
	}
}

// Decide implements arena.Rules. It forgets a secret choice, which the chances would give away.
func (r *rules) Decide(f *arena.Fight) {
	b := battleOf(f)
	b.Choices, b.trial = nil, map[*rulebook.Move]bool{}
}

// Withdraw implements arena.Rules.
func (*rules) Withdraw(f *arena.Fight, id rounds.ID) {
	b := battleOf(f)
	b.Order = slices.DeleteFunc(b.Order, func(at *place) bool { return at.ID == id })
	if b.needTest(); b.Turn == id {
		b.Turn = 0
	}
}

// Clear implements arena.Rules.
func (*rules) Clear(f *arena.Fight) {
	b := battleOf(f)
	if b.Phase != "" && b.Result == nil {
		*lastResultOf(f.Table) = lastResult{}
	}
	*b = battle{}
}
