package classic

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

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
	return &power{Sheet: rounds.Sheet{Name: fistsName}, Accuracy: direct, Damage: rounds.Dice(t.RuleValue(fistsDamage.Rule))}
}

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

func (p *power) harmful() bool {
	return p.Harmful(p.Damage)
}

// isWeapon reports whether the power is one to attack with.
func (p *power) isWeapon() bool {
	return p.damage() != "0" || p.harmful()
}

// canCounter allows a power that only heals too.
func (p *power) canCounter() bool {
	return p.isWeapon() || !p.DoesMoreThanHeal()
}

// helpsWhenHeld reports whether the power is released as a use, unless it is aimed at an enemy.
func (p *power) helpsWhenHeld() bool {
	return p.HasTerms() && !p.isWeapon()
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
	return &rounds.Kind{
		Name: "power", Summary: "Something that a fighter can do.",
		HeldBy: []string{"char", "npc"}, SharesName: true, OnePerHolder: true,
		New:    func() rounds.Record { return &power{} },
		Settle: settlePower,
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

// settlePower keeps each of a fighter's powers nameable in a command.
func settlePower(t *rounds.Table, r rounds.Record, edit rounds.Edit) error {
	p := r.(*power)
	name := parser.Fold(p.Name)
	if name == fistsName {
		return rounds.Refusef("Everyone has fists already. Choose another name, or see !rule fists_damage.")
	}
	owner := fighterOf(t, p.Holder)
	if slices.ContainsFunc(rounds.Only[*power](t.Holdings(owner)), func(other *power) bool { return other != p && parser.Fold(other.Name) == name }) {
		return rounds.Refusef("%s already has %s. !set %s changes it.", owner.Name, p.Name, rounds.Typed(owner.Name+"."+p.Name))
	}
	if err := arena.SettleTerms(t, &p.Power, edit, p.Damage); err != nil {
		return err
	}
	if note := p.surprise(t, edit); note != "" && !owner.Hidden {
		t.Sayf("%s", note)
	}
	return nil
}

// surprise says how a power that has just been edited would not do what it seems to, if so.
func (p *power) surprise(t *rounds.Table, edit rounds.Edit) string {
	switch helpful := arena.HelpfulTerm(p.Terms); {
	case helpful != "" && p.harmful() && !p.Self && slices.ContainsFunc([]string{helpful, "damage", "poison", "stun"}, edit.Sets):
		return p.Name + " is an attack, so its " + helpful + " goes to whoever it hits. " +
			"Add self=yes to keep that for yourself, or damage=0 to make it no attack."
	case edit.Sets("rounds") && !p.Lasts() && p.Summon == 0:
		return p.Name + " has nothing that lasts, so its rounds do nothing. Add a term, such as poison=2."
	case edit.Sets("self") && p.Self && !p.Lasts() && p.Damage != "" && p.Heal == "":
		return "self=yes moves only lasting terms, so " + p.Name + "'s damage still goes to its target."
	case edit.Sets("damage") && t.Mean(p.Damage) < 0:
		return "Damage below 0 counts as none. To heal, use heal= in its place."
	}
	return ""
}

// fieldOfWord returns the field that a bare word after the name of a new sheet is a value of, or nothing.
func fieldOfWord(kind, word string) string {
	switch {
	case kind != "power":
		return ""
	case word == instant.String():
		return "speed"
	case classes[accuracy(joinWords.Replace(word))] != 0:
		return "accuracy"
	}
	return ""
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
