package classic

import (
	"cmp"
	"fmt"
	"slices"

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
}

type answer struct {
	name string
	on   *bool
}

func (s *standingAnswers) each() []answer {
	return []answer{{"roll", &s.Roll}, {"dodge", &s.Dodge}, {"counter", &s.Counter}, {"attack", &s.Attack}}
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
		case name == "off" && last != nil:
			*last = false
		case name == "off" || name == rounds.None:
			*s = standingAnswers{}
		case !word.IsFiller() || last == nil:
			return fmt.Errorf("%s is not one of roll, dodge, counter, attack, off", parser.Quote(word.Text))
		}
	}
	return nil
}

func autoField(initially string) *rounds.Field {
	return &rounds.Field{
		Name: "auto", Default: initially, Summary: "Its standing answers, changed as with !auto.",
		Get: func(_ *rounds.Table, r rounds.Record) string { return r.(*fighter).Auto.String() },
		Set: func(_ *rounds.Table, r rounds.Record, a parser.Assignment) error {
			if a.Sign < 0 {
				a.Value += " off"
			}
			return r.(*fighter).Auto.change(a.Value)
		},
	}
}

var answersArg = &rounds.Arg{Name: "roll|dodge|counter|attack|off", Form: rounds.Text}

var autoCommand = &rounds.Command{
	Name: "auto", Args: []*rounds.Arg{answersArg},
	Summary: "Sets standing answers, so that the bot does not stop to ask. With only one of dodge and counter on, the other is declined. " +
		"attack declares your strongest affordable power on the weakest enemy.",
	Examples: []string{"auto roll dodge", "auto dodge off", "auto off"},
	Run:      setAuto,
}

func setAuto(c *rounds.Call) error {
	fight := fights.For(c)
	f, err := activeFighter(c)
	if entered, notEntered := fight.Actor(c); notEntered == nil {
		f, err = entered.(*fighter), nil
	}
	if err != nil {
		return err
	}
	if _, err := c.Assign(f, []parser.Assignment{{Key: "auto", Value: c.Text(answersArg)}}); err != nil {
		return err
	}
	c.Sayf("%s's standing answers: %s.", f, &f.Auto)
	return nil
}

// strongestFirst returns what the fighter can pay for, by mean damage and then
// by age. Fists are the oldest.
func (f *fighter) strongestFirst(t *rounds.Table) []*power {
	powers := append([]*power{fists(t)}, f.affordable(t)...)
	means := make(map[*power]float64, len(powers))
	for _, p := range powers {
		means[p] = t.Mean(p.damage())
	}
	slices.SortStableFunc(powers, func(a, b *power) int { return cmp.Compare(means[b], means[a]) })
	return powers
}

func (f *fighter) affordable(t *rounds.Table) []*power {
	return slices.DeleteFunc(f.powers(t), func(p *power) bool { return !f.canPay(p) })
}

// declareForAuto declares for those who attack unasked. A crowd that does the
// same thing shares one sentence. It reports false if the budget ran out first.
func (r *round) declareForAuto(fight *arena.Fight) bool {
	finished := true
	var intents []string
	crowds := map[string][]string{}
	for _, turn := range r.undeclared() {
		f := fighterOf(fight.Table, turn.Fighter)
		if !f.Auto.Attack {
			continue
		}
		if intents != nil && fight.Budget.Spent() {
			finished = false
			break
		}
		p := f.strongestFirst(fight.Table)[0]
		weakest := arena.Weakest(fight.Enemies(f), func(enemy arena.Combatant) rounds.Gauge { return enemy.(*fighter).health() })
		r.record(fight, turn, plan{Action: attacking, Power: p.ID, Targets: []rounds.ID{weakest.Head().ID}, Speed: p.Speed})

		intent := turn.Plan.describe(fight.Table, f)
		if crowds[intent] == nil {
			intents = append(intents, intent)
		}
		crowds[intent] = append(crowds[intent], f.String())
	}
	for _, intent := range intents {
		fight.Sayf("%s will %s.", rounds.Some(crowds[intent], "and"), intent)
	}
	return finished
}

// Tactic implements arena.Rules.
func (rules) Tactic() string {
	return "all attack the weakest enemy with the strongest power they can pay for, and dodge"
}

// Decide gives everyone the standing answers of the tactic. A power that was
// being held is dropped.
func (r rules) Decide(fight *arena.Fight) {
	tactic := standingAnswers{Roll: true, Dodge: true, Attack: true}
	asked := fighterOf(fight.Table, r.Questions(fight)[0].Fighter)
	if asked.Auto == tactic {
		r.Skip(fight, asked.ID)
	}
	for _, f := range fight.Everyone() {
		f.(*fighter).Auto = tactic
	}
}
