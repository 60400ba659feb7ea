package classic

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/budget"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// standingAnswers are what a fighter does without being asked.
type standingAnswers struct {
	Roll    bool `json:"roll,omitempty"`
	Dodge   bool `json:"dodge,omitempty"`
	Counter bool `json:"counter,omitempty"`
	Attack  bool `json:"attack,omitempty"`
	// Tactics is never on together with Attack.
	Tactics bool `json:"tactics,omitempty"`
}

type answer struct {
	name string
	on   *bool
}

func (s *standingAnswers) each() []answer {
	return []answer{{"roll", &s.Roll}, {"dodge", &s.Dodge}, {"counter", &s.Counter}, {"attack", &s.Attack}, {"tactics", &s.Tactics}}
}

func (s *standingAnswers) String() string {
	var names []string
	for _, a := range s.each() {
		if *a.on {
			names = append(names, a.name)
		}
	}
	return cmp.Or(rounds.List(names), rounds.None)
}

// change turns on each answer that text names. "off" turns off the one before
// it, or all if it comes first.
func (s *standingAnswers) change(text string) error {
	var last *bool
	for _, word := range parser.Words(text) {
		name := parser.Fold(word.Text)
		i := slices.IndexFunc(s.each(), func(a answer) bool { return a.name == name })
		switch {
		case i >= 0:
			last = s.each()[i].on
			*last = true
			s.Attack, s.Tactics = s.Attack && name != "tactics", s.Tactics && name != "attack"
		case name == "off" && last != nil:
			*last = false
		case name == "off" || name == rounds.None:
			*s = standingAnswers{}
		case !word.IsFiller() || last == nil:
			return fmt.Errorf("%s is not one of roll, dodge, counter, attack, tactics, off", parser.Quote(word.Text))
		}
	}
	return nil
}

func autoField(initially string) *rounds.Field {
	return &rounds.Field{
		Name: "auto", Default: initially, Summary: "Its standing answers, changed as with !auto.",
		Get: func(_ *rounds.Table, r rounds.Record) string { return r.(*fighter).Auto.String() },
		Export: func(_ *rounds.Table, r rounds.Record) string {
			switch answers := r.(*fighter).Auto.String(); {
			case answers == initially || answers == rounds.None && initially == "off":
				return ""
			case answers == rounds.None || initially == "off" || strings.HasPrefix(answers, initially):
				return answers
			default:
				return "off, " + answers // Setting it adds to those that a new sheet has.
			}
		},
		Set: func(_ *rounds.Table, r rounds.Record, a parser.Assignment) error {
			if a.Sign < 0 {
				a.Value += " off"
			}
			return r.(*fighter).Auto.change(a.Value)
		},
	}
}

var answersArg = &rounds.Arg{Name: "roll|dodge|counter|attack|tactics|off", Form: rounds.Text}

var autoCommand = &rounds.Command{
	Name: "auto", Args: []*rounds.Arg{answersArg}, Tool: true,
	Summary: "Sets standing answers, so that the bot does not stop to ask. With only one of dodge and counter on, the other is declined. " +
		"attack declares your strongest power that is ready; tactics plays your whole sheet.",
	Examples: []string{"auto roll dodge", "auto dodge off", "auto off"},
	Ready:    func(c *rounds.Call) error { _, err := answerer(c, fights.For(c)); return err },
	Run:      fights.With(setAuto),
}

// answerer returns whose standing answers a command is about.
func answerer(c *rounds.Call, fight *arena.Fight) (*fighter, error) {
	f, _ := c.Character().(*fighter)
	if entered, notEntered := fight.Actor(c); notEntered == nil {
		f = entered.(*fighter)
	}
	switch {
	case f == nil && c.Character() == nil:
		return nil, arena.ErrNoCharacter
	case f == nil:
		return nil, rounds.Refusef("%s is no fighter. Name a char or an npc.", c.Character().Head().Name)
	}
	return f, nil
}

func setAuto(c *rounds.Call, fight *arena.Fight) error {
	f, _ := answerer(c, fight) // The command is Ready.
	if _, err := c.Assign(f, []parser.Assignment{{Key: "auto", Value: c.Text(answersArg)}}); err != nil {
		return err
	}
	c.Sayf("%s's standing answers: %s.", f, &f.Auto)
	return nil
}

// strongest returns the oldest of the powers with the most mean damage that the
// fighter can use now. Fists are the oldest.
func (f *fighter) strongest(fight *arena.Fight) *power {
	best := fists(fight.Table)
	most := fight.Mean(best.damage())
	for _, p := range f.usable(fight) {
		if mean := p.strength(fight.Table); mean > most && !p.Spent {
			best, most = p, mean
		}
	}
	return best
}

// declareForAuto declares for those who attack unasked. A crowd that does the
// same thing shares one sentence. It reports false if the budget ran out first.
func (r *round) declareForAuto(fight *arena.Fight) bool {
	finished := true
	var intents []string
	crowds := map[string][]string{}
	for _, turn := range r.undeclaredOnAuto(fight) {
		f := fighterOf(fight.Table, turn.Fighter)
		if intents != nil && fight.Budget.Spent() {
			finished = false
			break
		}
		r.record(fight, turn, r.autoPlan(fight, f))

		intent := turn.Plan.describe(fight.Table, f)
		if crowds[intent] == nil {
			intents = append(intents, intent)
		}
		crowds[intent] = append(crowds[intent], f.Name)
	}
	for _, intent := range intents {
		names := lists.Map(speech.Folded(crowds[intent]), speech.Name)
		fight.Sayf("%s will %s.", rounds.Some(names, "and"), intent)
	}
	return finished
}

// undeclaredOnAuto puts those with tactics last, so that they can answer the others' plans.
func (r *round) undeclaredOnAuto(fight *arena.Fight) []*turn {
	var attackers, tacticians []*turn
	for _, turn := range r.undeclared() {
		switch auto := fighterOf(fight.Table, turn.Fighter).Auto; {
		case auto.Attack:
			attackers = append(attackers, turn)
		case auto.Tactics:
			tacticians = append(tacticians, turn)
		}
	}
	return append(attackers, tacticians...)
}

func (r *round) autoPlan(fight *arena.Fight, f *fighter) plan {
	foes := fight.Enemies(f)
	target := arena.ChooseTarget(fight, f, fightersOf(openToAttack(fight, foes)), func(enemy *fighter) (attacks int) {
		fight.Budget.Spend(budget.Look * budget.Work(len(r.Turns)))
		for _, turn := range r.Turns {
			if turn.Plan.Action != using && slices.Contains(turn.Plan.Targets, enemy.ID) {
				attacks++
			}
		}
		return attacks
	})
	if f.Auto.Tactics {
		return tacticalPlan(fight, f, target, fightersOf(foes))
	}
	p := f.strongest(fight)
	return plan{Action: attacking, Power: p.ID, Targets: []rounds.ID{target.ID}, Speed: p.Speed}
}

// Tactic implements arena.Rules.
func (rules) Tactic() string {
	return "all dodge and play as on auto attack, or on auto tactics if that is set or their powers call for it"
}

// Decide gives everyone the standing answers of the tactic. A power that was
// being held is dropped.
func (r rules) Decide(fight *arena.Fight) {
	asked := fighterOf(fight.Table, r.Questions(fight)[0].Fighter)
	if asked.Auto == asked.simulated(fight.Table) {
		r.Skip(fight, asked.ID)
	}
	for _, f := range fightersOf(fight.Everyone()) {
		f.Auto = f.simulated(fight.Table)
	}
}

// simulated returns the fighter's standing answers in a simulation.
func (f *fighter) simulated(t *rounds.Table) standingAnswers {
	takesThought := func(p *power) bool { return p.DoesMoreThanHeal() || p.Recoil != "" || p.Spent }
	tactics := f.Auto.Tactics || !f.Auto.Attack && slices.ContainsFunc(f.powers(t), takesThought)
	return standingAnswers{Roll: true, Dodge: true, Attack: !tactics, Tactics: tactics}
}
