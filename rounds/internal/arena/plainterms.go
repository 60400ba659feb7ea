package arena

import (
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/powers"
	"rollbot/rounds"
)

// plainTerm is how a page asks for one of a power's fields, and how a sentence tells it.
type plainTerm struct {
	field, label string
	// phrase takes the value as %s, or with its sign as %+s.
	phrase string
}

// The phrases of the first list follow the effect's bearer, and the others the power.
var (
	plainLasting = []plainTerm{
		{"poison", "Damage each round", "takes %s damage each round"},
		{"stun", "Stuns", "cannot act or react"},
		{"shield", "A shield that soaks", "has a shield that soaks %s damage"},
		{"regen", "Healing each round", "heals %s each round"},
		{"boost", "Added to damage dealt", "gets %+s to damage"},
		{"hit", "Added to rolls to hit", "gets %+s to hit"},
		{"dodge", "Added to dodges", "gets %+s to dodge"},
		{"counter", "Added to counters", "gets %+s to counter"},
		{"ac", "Added to AC", "gets %+s to AC"},
		{"initiative", "", "gets %+s to initiative"},
		{"armor", "Armour, taken off each hit", "has armour %s"},
		{"resist", "Types of damage that are halved", "takes half of %s damage"},
		{"weak", "Types of damage that are doubled", "takes double %s damage"},
		{"immune", "Types of damage that do nothing", "is immune to %s damage"},
		{"reflect", "Damage thrown back, as in 50%", "is still hurt by each hit, but deals %s of that to the attacker"},
		{"taunt", "Enemies must attack its bearer", "is the one whom enemies must choose when they next declare an attack"},
		{"silence", "Allows only fists", "can use only fists"},
	}
	plainLanding = []plainTerm{
		{"pierce", "Ignores armour and shields", "ignores armour and shields"},
		{"hits", "Number of hits", "lands %s times"},
		{"crit", "Double damage on a roll of", "does double on dice of %s or more"},
		{"finish", "Double damage at or below this much of their health, as in 25%", "does double to a target at or below %s of full health"},
		{"drain", "Damage that heals its user, as in 50%", "heals its user by %s of the damage"},
		{"heal", "Healing", "heals %s"},
		{"revive", "Raises a fallen ally, with health", "raises a fallen ally with %s health"},
		{"dispel", "Strips their helpful effects", "ends the effects that their side has put on them"},
		{"applies", "A condition of the table's that it applies", "applies %s"},
		{"sap", "Stamina that it takes", "takes %s stamina"},
		{"delay", "Slots by which it delays", "delays their roll by %s"},
		{"cure", "Cures", "cures poison, stun, silence and what enemies have put on them"},
		{"summon", "Whom it summons", "summons %s, once in a fight"},
		{"ruling", "Halts for the CM's ruling", "halts play for the CM's ruling"},
	}
	plainLimits = []plainTerm{
		{"recoil", "Damage to its user", "hurts its user by %s"},
		{"upkeep", "Stamina each round to keep it up", "takes %s stamina each round to keep up"},
		{"charge", "Rounds to charge up", "is rolled only after %s of its user's rounds have gone to charging it"},
		{"requires", "Only while under this effect", "works only under %s"},
		{"uses", "Number of uses", "can be used %s×"},
		{"spent", "Gone after its last use, as a potion", "is then gone"},
		{"cooldown", "Rounds to cool down", "has a cooldown of %s"},
		{"below", "Only at or below this much health, as in 50%", "works only at or below %s of full health"},
	}
	plainSettings = []plainTerm{
		{"type", "Type of damage, such as fire", ""},
		{"rounds", "For how many rounds, or “fight”", ""},
		{"self", "The effect goes to its user", ""},
		{"save", "Roll that throws the effect off", ""},
		{"chance", "Chance of the effect, as in 30%", ""},
		{liftKey, "End that effect instead", ""},
	}
)

// sharedInputs are those of the fields that every game with an arena has.
func sharedInputs() []contract.Input {
	inputs := []contract.Input{
		{Field: "hp", Label: "Health"}, {Field: "maxhp", Label: "Full health"},
		{Field: "damage", Label: "Damage, such as 2d6"}, {Field: "team", Label: "Team, if any"},
		{Field: "target", Label: "Whom it attacks by itself"}, {Field: "summon", Label: "Whom it summons", Kind: "npc"},
	}
	for _, term := range slices.Concat(plainLasting, plainLanding, plainLimits, plainSettings) {
		inputs = append(inputs, contract.Input{Field: term.field, Label: term.label})
	}
	return inputs
}

var plainFields = powers.PowerFields(func(r rounds.Record) *powers.Power { return &r.(*typedEffect).power })

// phrasesOf words those of some terms that a power has.
func phrasesOf(t *rounds.Table, p *powers.Power, terms []plainTerm) (phrases []string) {
	sheet := &typedEffect{power: *p}
	for _, term := range terms {
		field := lists.First(plainFields, func(f *rounds.Field) bool { return f.Name == term.field })
		if field.Unset(sheet) {
			continue
		}
		value := field.Get(t, sheet)
		signed := strings.Replace("+"+value, "+-", "-", 1)
		phrases = append(phrases, strings.NewReplacer("%+s", signed, "%s", value).Replace(term.phrase))
	}
	return phrases
}

// Sentence joins what a subject does. It is empty if that is nothing.
func Sentence(subject string, phrases ...string) string {
	if len(phrases) == 0 {
		return ""
	}
	return subject + " " + rounds.Series(phrases, "and") + ". "
}

// Landing words what a power does once, as it lands.
func Landing(t *rounds.Table, p *powers.Power) []string {
	return phrasesOf(t, p, plainLanding)
}

// Lasting words what some terms do to their bearer.
func Lasting(t *rounds.Table, terms powers.Terms) []string {
	return phrasesOf(t, &powers.Power{Terms: terms}, plainLasting)
}

// Limits words what keeps a power from being used at will.
func Limits(t *rounds.Table, p *powers.Power) []string {
	return phrasesOf(t, p, plainLimits)
}

// ExplainEffect says what a power's effect does to its bearer, and for how long.
func ExplainEffect(t *rounds.Table, p *powers.Power, bearer string) string {
	e := p.Effect(rounds.Ref{})
	length := "For " + rounds.Count(int(e.Left), "round")
	switch {
	case e.Left == powers.WholeFight && e.Upkeep.Needed:
		length = "While it is kept up"
	case e.Left == powers.WholeFight:
		length = "For the rest of the fight"
	}
	told := Sentence(length+", "+bearer, Lasting(t, p.Terms)...)
	if limited := max(e.StunLeft, e.SilenceLeft, e.ImmunityLeft); limited > 0 && (e.Left == powers.WholeFight || int(e.Left) > limited) {
		told += fmt.Sprintf("A stun, a silence or an immunity to all ends after %d rounds. ", limited)
	}
	if p.Chance > 0 {
		told += fmt.Sprintf("The effect lands %d%% of the time. ", p.Chance)
	}
	if p.Save > 0 {
		told += fmt.Sprintf("A roll of %d or more, as a round ends, throws it off. ", p.Save)
	}
	return told
}

// Damage words an amount of damage of a type, which may be empty.
func Damage(amount rounds.Dice, kind string) string {
	return "deals " + strings.TrimSpace(string(amount)+" "+kind) + " damage"
}
