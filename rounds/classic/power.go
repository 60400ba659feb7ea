package classic

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/cache"
	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/powers"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

var fistsDamage = rounds.DiceSetting(rounds.Rule{
	Name: "fists_damage", Default: "2", Summary: "The damage of everyone's fists.",
})

const fistsName = "fists"

type power struct {
	rounds.Sheet
	Accuracy accuracy `json:"accuracy"`
	Speed    speed    `json:"speed"`
	Cost     int      `json:"cost"`
	// Damage is empty until set, so that it can follow whether the power has terms.
	Damage rounds.Dice `json:"damage,omitempty"`
	powers.Power
}

// fists returns the power that every fighter has. Its id is 0.
func fists(t *rounds.Table) *power {
	damage := rounds.Dice(t.RuleValue(fistsDamage.Rule))
	return knownFists.Of(damage, func() *power { return &power{Sheet: rounds.Sheet{Name: fistsName}, Accuracy: direct, Damage: damage} })
}

// knownFists are shared by all tables, since nothing edits fists.
var knownFists cache.Memo[rounds.Dice, *power]

func powerOf(t *rounds.Table, id rounds.ID) *power {
	if id == 0 {
		return fists(t)
	}
	return rounds.Load[*power](t, id)
}

// powers returns a fighter's powers from the oldest, without fists.
func (f *fighter) powers(t *rounds.Table) []*power {
	return rounds.Only[*power](t.Held(f.ID))
}

func (p *power) damage() rounds.Dice {
	switch {
	case p.Damage != "":
		return p.Damage
	case p.HasTerms():
		return "0"
	default:
		return "1d6"
	}
}

// strength is its mean damage, for each round that it takes.
func (p *power) strength(t *rounds.Table) float64 {
	return t.Mean(p.damage()) * float64(max(1, p.Hits)) / float64(1+p.Charge)
}

// shapesDamage reports whether it has a setting that does nothing without damage.
func (p *power) shapesDamage() bool {
	return p.Pierce || p.Hits > 1 || p.Crit > 0 || p.Finish > 0 || p.Drain > 0
}

// meantDamage is empty unless its author has plainly meant it to hurt.
func (p *power) meantDamage() rounds.Dice {
	if p.shapesDamage() {
		return p.damage()
	}
	return p.Damage
}

func (p *power) harmful(t *rounds.Table) bool {
	if harms := p.Harmful(p.meantDamage()); harms || p.Applies == "" {
		return harms
	}
	applied, _ := p.condition(t)
	return p.Heal == "" && !p.Self && (!applied.Does.Lasts() || applied.Does.Harmful(""))
}

// condition returns the one that it applies. Its own length, save and upkeep go first.
func (p *power) condition(t *rounds.Table) (arena.Condition, bool) {
	if p.Applies == "" {
		return arena.Condition{}, false
	}
	applied, ok := arena.ConditionCalled(t, p.Applies)
	does := &applied.Does
	does.Type, does.Rounds, does.Save, does.Upkeep = cmp.Or(does.Type, p.Type), cmp.Or(p.Rounds, does.Rounds), cmp.Or(p.Save, does.Save), p.Upkeep
	return applied, ok
}

// effects returns its own and its condition, each if it has one.
func (p *power) effects(t *rounds.Table) (effects []powers.Effect) {
	if p.Lasts() {
		effects = append(effects, p.Effect(p.Ref()))
	}
	if applied, ok := p.condition(t); ok {
		e := applied.Does.Effect(rounds.Ref{ID: p.ID, Name: applied.Name})
		e.Condition, e.Tag = true, !applied.Does.Lasts()
		effects = append(effects, e)
	}
	return effects
}

// doesOnly reports whether it has no damage, and no term but those that without takes off.
func (p *power) doesOnly(without func(*powers.Power)) bool {
	rest := p.Power
	without(&rest)
	return p.HasTerms() && !rest.HasTerms() && p.damage() == "0"
}

func (p *power) onlyRevives() bool {
	return p.Revive != "" && p.doesOnly(func(rest *powers.Power) { rest.Revive = "" })
}

// raisesOwner holds for a power that is no move, and works by itself as its owner falls.
func (p *power) raisesOwner() bool {
	return p.Self && p.onlyRevives()
}

func (p *power) refuseAsMove() error {
	return rounds.Refusef("%s is no move. It works by itself, as its owner falls in a fight.", p.Name)
}

func (p *power) finishes(target *fighter) bool {
	return p.Finish > 0 && int64(target.HP)*100 <= int64(target.MaxHP)*int64(p.Finish)
}

// isWeapon reports whether the power is one to attack with.
func (p *power) isWeapon(t *rounds.Table) bool {
	return p.damage() != "0" || p.harmful(t)
}

// canCounter allows a power that only heals too.
func (p *power) canCounter(t *rounds.Table) bool {
	return p.isWeapon(t) || !p.DoesMoreThanHeal()
}

// helpsWhenHeld reports whether the power is released as a use, unless it is aimed at an enemy.
func (p *power) helpsWhenHeld(t *rounds.Table) bool {
	return p.HasTerms() && !p.isWeapon(t)
}

// accuracy is a class, or the number that the power hits on.
type accuracy string

const (
	direct accuracy = "direct"
	area   accuracy = "area"
)

var classes = map[accuracy]int{direct: 6, "indirect": 6, "nonbeam": 5, area: 4, "auto": 2}

// joinWords also reads what players of other games call an area attack.
var joinWords = strings.NewReplacer("-", "", " ", "", "aoe", string(area))

func parseAccuracy(text string) (accuracy, error) {
	if class := accuracy(joinWords.Replace(parser.Fold(text))); classes[class] != 0 {
		return class, nil
	}
	if strings.HasPrefix(text, "+") {
		return "", errors.New("it is the number to hit on, as in accuracy=5, and no bonus")
	}
	n, err := parser.Int(strings.TrimSuffix(text, "+"), 0, rounds.MaxAmount)
	if err != nil {
		return "", fmt.Errorf("%s is not direct, indirect, nonbeam, area, auto or the number to hit on", parser.Quote(text))
	}
	return accuracy(strconv.Itoa(n)), nil
}

func (a accuracy) hitsOn() int {
	if n, err := strconv.Atoi(string(a)); err == nil {
		return n
	}
	return classes[a]
}

// speed is what a power adds to its slot, so a lower one is faster.
type speed int

const instant speed = -1

func parseSpeed(text string) (speed, error) {
	if parser.Fold(text) == "instant" {
		return instant, nil
	}
	n, err := parser.Int(text, 0, rounds.MaxAmount)
	if err != nil {
		return 0, fmt.Errorf("%s is not instant or a whole number from 0", parser.Quote(text))
	}
	return speed(n), nil
}

func (s speed) String() string {
	if s == instant {
		return "instant"
	}
	return strconv.Itoa(int(s))
}

func powerKind() *rounds.Kind {
	terms := powers.PowerFields(func(r rounds.Record) *powers.Power { return &r.(*power).Power })
	applies := lists.First(terms, func(f *rounds.Field) bool { return f.Name == "applies" })
	applies.Export = func(t *rounds.Table, r rounds.Record) string {
		kept, _ := r.(*power).condition(t) // One that the table has forgotten would be refused.
		return kept.Name
	}
	return &rounds.Kind{
		Name:    "power",
		Summary: "Something that a fighter can do. !help explains each field, as in !help drain; ruling=yes leaves the rest to the CM.",
		HeldBy:  []string{"char", "npc"}, SharesName: true, OnePerHolder: true,
		New:    func() rounds.Record { return &power{} },
		Settle: settlePower,
		Gone:   func(r rounds.Record) bool { return r.(*power).Spent && r.(*power).Uses == 0 },
		Fields: slices.Concat([]*rounds.Field{
			rounds.ValueField(rounds.Field{
				Name: "accuracy", Aliases: []string{"acc"}, Default: string(direct), Quiet: true,
				Summary: "direct or indirect (hits on 6), nonbeam (5), area (4), auto (2), or a number.",
			}, parseAccuracy, func(a accuracy) string { return string(a) }, func(p *power) *accuracy { return &p.Accuracy }),
			rounds.ValueField(rounds.Field{
				Name: "speed", Aliases: []string{"spd"}, Default: "0", Summary: "Added to its slot, so lower is faster; or instant.",
			}, parseSpeed, speed.String, func(p *power) *speed { return &p.Speed }),
			rounds.IntField(rounds.Field{
				Name: "cost", Default: "0", Summary: "In stamina.",
			}, 0, rounds.MaxAmount, func(p *power) *int { return &p.Cost }),
			rounds.DiceField(rounds.Field{
				Name: "damage", Aliases: []string{"dmg"}, Summary: "A number or dice. Unless set it is 1d6, or 0 if the power has any term.",
				Export: func(_ *rounds.Table, r rounds.Record) string { return string(r.(*power).Damage) },
			}, func(p *power) *rounds.Dice { return &p.Damage }, (*power).damage),
		}, arena.Without(terms, string(arena.AC)), []*rounds.Field{readyField}),
	}
}

// brief describes a power in the few words that a choice needs.
func (p *power) brief(t *rounds.Table) string {
	var parts []string
	if p.Accuracy != direct {
		parts = append(parts, string(p.Accuracy))
		if classes[p.Accuracy] == 0 {
			parts[0] = "hits on " + parts[0]
		}
	}
	if p.Speed == instant {
		parts = append(parts, "instant")
	} else {
		parts = append(parts, "speed "+p.Speed.String())
	}
	parts = append(parts, "cost "+strconv.Itoa(p.Cost))
	if p.damage() != "0" {
		parts = append(parts, "damage "+string(p.damage()))
	}
	if terms := p.Describe(t); terms != "" {
		parts = append(parts, terms)
	}
	return p.Name + " (" + strings.Join(parts, ", ") + ")"
}

// powerArg returns an argument that names one of the powers of the fighter
// whom owner returns.
func powerArg(optional bool, owner func(*rounds.Call, *arena.Fight) *fighter) *rounds.Arg {
	return &rounds.Arg{Name: "POWER", Optional: optional, Noun: "power of yours", Among: func(c *rounds.Call) []rounds.Record {
		return rounds.Records(append(owner(c, fights.For(c)).powers(c.Table), fists(c.Table)))
	}}
}

// chosenPower returns the power that an argument names, or else fists.
func chosenPower(c *rounds.Call, arg *rounds.Arg) *power {
	if p := rounds.Given[*power](c, arg); p != nil {
		return p
	}
	return fists(c.Table)
}
