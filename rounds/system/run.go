package system

import (
	"errors"
	"slices"
	"strings"

	"rollbot/internal/budget"
	"rollbot/internal/contract"
	"rollbot/internal/formula"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/rulebook"
)

// These bound one run, with its targets, answers and restarts.
const (
	mostSteps    = 1000
	mostDice     = 1000
	mostRestarts = 20
)

// run is a move or a block of [when] that is under way. Moves and answers are places in the book, from 1.
type run struct {
	Moment rulebook.Moment `json:"moment,omitempty"`
	Move   int             `json:"move,omitempty"`
	Me     rounds.ID       `json:"me"`
	// Targets are those who are left, from the present one. There are none where nobody else is meant.
	Targets []rounds.ID    `json:"targets,omitempty"`
	Amount  formula.Number `json:"amount,omitempty"`
	Names   numbers        `json:"names,omitempty"`
	// At is the next step, or the one that asks.
	At int `json:"at,omitempty"`

	// Asked is who is to answer, and Chosen what they have said.
	Asked  rounds.ID `json:"asked,omitempty"`
	Chosen int       `json:"chosen,omitempty"`
	// Answer is the one that Answerer is giving, and AnswerAt its next step.
	Answer   int       `json:"answer,omitempty"`
	Answerer rounds.ID `json:"answerer,omitempty"`
	AnswerAt int       `json:"answer_at,omitempty"`

	Restarts int `json:"restarts,omitempty"`
	Steps    int `json:"steps,omitempty"`
	Dice     int `json:"dice,omitempty"`
}

func (r *run) startingNames(m *rulebook.Move) (names numbers) {
	if m.Amounts {
		names.set(rulebook.Amount, r.Amount)
	}
	if m.Variant != "" {
		names.set(m.Variant, formula.One)
	}
	return names
}

// position returns the steps that are being run, and the place of the next.
func (p *play) position() (rulebook.Block, *int) {
	switch r := p.Run; {
	case r.Answer != 0:
		return p.Answers[r.Answer-1].Does, &r.AnswerAt
	case r.Move != 0:
		return p.Book.Moves[r.Move-1].Does, &r.At
	default:
		return p.Blocks[r.Moment], &r.At
	}
}

func (p *play) runScope() *scope {
	r := p.Run
	s := p.scopeOf(fighterOf(p.Table, r.Me))
	if s.names == nil {
		s.names = &r.Names
	} else if p.Result == nil && (p.Phase == doing || p.Phase == clashing) {
		s.copy = p.sideOf(r.Me)
	}
	if len(r.Targets) > 0 {
		s.other = fighterOf(p.Table, r.Targets[0])
	}
	if r.Answer != 0 && r.Answerer != r.Me {
		s.me, s.other = s.other, s.me
	}
	return s
}

// resume runs steps until the run is over, someone must answer, or the line's budget is spent.
func (p *play) resume() arena.Progress {
	r := p.Run
	// Someone may have left or fallen while it waited.
	if p.Result == nil && !p.stands(r.Me) {
		p.Run = nil
		return arena.Moved
	}
	if len(r.Targets) > 0 && !p.stands(r.Targets[0]) {
		p.nextTarget()
	}
	for p.Run != nil {
		block, at := p.position()
		switch {
		case r.Asked != 0:
			if !p.takeAnswer() {
				return arena.Waiting
			}
		case *at < len(block) && block[*at].Op == rulebook.Jump:
			*at = block[*at].Next
		case *at < len(block) && r.Steps == mostSteps:
			p.stopShort("1,000 steps")
		case *at < len(block):
			r.Steps++
			p.runScope().step(block[*at], at)
		case r.Answer != 0:
			r.Answer, r.At = 0, r.At+1
			continue
		default:
			p.nextTarget()
		}
		if p.Budget.Spend(budget.Key); p.Budget.Spent() {
			break
		}
	}
	return arena.Moved
}

func (p *play) nextTarget() {
	r := p.Run
	r.Targets = slices.DeleteFunc(r.Targets[min(1, len(r.Targets)):], func(id rounds.ID) bool { return !p.stands(id) })
	if len(r.Targets) == 0 {
		p.endRun()
		return
	}
	r.At, r.Asked, r.Chosen, r.Answer, r.Restarts = 0, 0, 0, 0, 0
	r.Names = r.startingNames(p.Book.Moves[r.Move-1])
}

func (p *play) endRun() {
	if !p.Together && p.Run.Moment != rulebook.OnRound {
		p.needTest()
	}
	p.Run = nil
}

func (p *play) stopShort(limit string) {
	p.notef("That stops here, at the limit of %s.", limit)
	p.endRun()
}

// takeAnswer starts the answer that was chosen, or that needs no choosing. It reports false if someone must be asked.
func (p *play) takeAnswer() bool {
	r, s := p.Run, p.answerScope()
	allowed := p.allowedAnswers()
	switch {
	case len(allowed) == 0:
		r.Asked, r.Chosen, r.At = 0, 0, r.At+1
		return true
	case slices.Contains(allowed, r.Chosen-1):
	case len(allowed) > 1 && !p.playsItself(s.me):
		return false
	default:
		slices.Sort(allowed)
		r.Chosen = pick(p, s.me, "answer", allowed) + 1
	}
	m := p.Answers[r.Chosen-1]
	p.tellAnswer(s.me, m, p.pay(s.me, m, s.price(m)))
	r.Answer, r.Answerer, r.AnswerAt, r.Asked, r.Chosen = r.Chosen, r.Asked, 0, 0, 0
	return true
}

// step runs one, and moves its place on.
func (s *scope) step(step rulebook.Step, at *int) {
	r := s.Run
	switch *at++; step.Op {
	case rulebook.Roll, rulebook.Change:
		s.rollStep(step)
	case rulebook.Let:
		s.names.set(step.Name, s.number(step.Formula))
	case rulebook.Say:
		s.say(step.Words)
	case rulebook.Test:
		if s.number(step.Formula) == 0 {
			*at = step.Next
		}
	case rulebook.Ask:
		r.At, r.Asked, s.Asks = r.At-1, s.me.ID, s.Asks+1
		if step.Their {
			r.Asked = s.other.ID
		}
	case rulebook.Again:
		if r.Restarts < mostRestarts {
			r.At, r.Answer, r.Restarts = 0, 0, r.Restarts+1
		}
	default:
		s.nextTarget()
	}
}

// them returns the other, or where nobody else is meant the first enemy.
func (s *scope) them() *fighter {
	if s.other != nil {
		return s.other
	}
	enemies := slices.Concat(fightersOf(s.Enemies(s.me)), s.fought())
	if at := slices.IndexFunc(enemies, func(c *fighter) bool { return s.Opposed(s.me, c) }); at >= 0 {
		return enemies[at]
	}
	return s.me
}

// rollDice rolls a formula as a fighter's dice.
func (s *scope) rollDice(by *fighter, purpose string, f *formula.Formula, most int) (rounds.Roll, formula.Result) {
	host := contract.HostOf(s.Table)
	forced := host.ForcedFaces()
	s.roller, s.purpose = by, purpose
	result := s.roll(f, most, true)
	roll := rounds.Roll{Dice: parser.Shorten(f.Text, 80), Working: result.Working, Total: int64(result.Value.Floor())}
	if roll.Forced = host.ForcedFaces() > forced; roll.Forced {
		roll.Working += " (forced)"
	}
	return roll, result
}

func (s *scope) rollStep(step rulebook.Step) {
	who, roller, left := s.me, s.me, mostDice-s.Run.Dice
	if step.Their {
		who = s.them()
	}
	if step.Op == rulebook.Roll {
		roller = who
	}
	roll, result := s.rollDice(roller, step.Name, step.Formula, min(formula.MaxDice, left))
	if s.Run.Dice += result.Drawn; left < formula.MaxDice && errors.Is(result.Err, formula.ErrTooManyDice) {
		s.stopShort("1,000 dice")
		return
	}
	shown := &roll
	if result.Drawn > 0 {
		s.noteRoll(roller, roll)
	} else {
		shown = nil
	}
	switch v := s.Book.Value(step.Name); {
	case step.Op == rulebook.Roll:
		s.names.set(step.Name, result.Value)
		s.tellf(s.me, "%s rolls %s: %s.", who, strings.ReplaceAll(step.Name, "_", " "), speech.Dice(roll.Working))
	case v == nil:
		s.changeActions(change{}.with(step.Sign, result.Value), shown)
	case s.copy != nil:
		s.copy.note(who.ID, v.Name, step.Sign, result.Value)
		if shown != nil && who == s.me {
			s.tellf(s.me, "%s rolls for %s: %s.", s.me, v.Name, speech.Dice(roll.Working))
		} else if shown != nil {
			s.tellf(s.me, "%s rolls for %s's %s: %s.", s.me, who, v.Name, speech.Dice(roll.Working))
		}
	case v.Kind == rulebook.Field || s.fights.Of(s.Table, who).Number == s.Number: // One who has left may be in another fight by now.
		s.change(s.me, who, v, change{}.with(step.Sign, result.Value), shown)
	}
}

// changeActions does nothing outside one's own turn.
func (s *scope) changeActions(by change, roll *rounds.Roll) {
	before := s.ActionsLeft
	if s.me.ID != s.Turn {
		return
	}
	switch s.ActionsLeft = by.applied(before).Within(0, formula.Most); {
	case s.ActionsLeft == before:
	case s.ActionsLeft < formula.One:
		s.tellf(s.me, "%s has no action left%s.", s.me, working(roll))
	default:
		s.tellf(s.me, "%s has %s left%s.", s.me, rounds.Count(s.ActionsLeft.Floor(), "action"), working(roll))
	}
}

func (p *play) change(by, c *fighter, v *rulebook.Value, how change, roll *rounds.Roll) {
	before := c.number(v)
	p.setNumber(c, v, how.applied(before))
	p.tellChange(by, c, v, before, how, roll)
}

func (s *scope) say(words []rulebook.Piece) {
	if s.Budget.Spend(budget.Key * budget.Work(len(words))); s.isMute() {
		return
	}
	var text strings.Builder
	for _, piece := range words {
		switch piece.Name {
		case "":
			text.WriteString(piece.Text)
		case rulebook.Me:
			text.WriteString(s.me.Name)
		case rulebook.Them:
			text.WriteString(s.them().Name)
		default:
			text.WriteString(wordFor(s.Value(piece.Ref)))
		}
	}
	s.tellf(s.me, "%s", speech.Typed(parser.Shorten(text.String(), 2*speech.LineWidth)))
}

func wordFor(value formula.Value) string {
	switch {
	case value.Hidden:
		return "?"
	case value.Dice.Root != nil:
		return value.Dice.String()
	}
	return value.Number.String()
}
