package classic

import (
	"cmp"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"slices"
)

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
	if p.Spent {
		p.Uses = max(1, p.Uses)
	}
	if applied, ok := p.condition(t); ok {
		p.Applies = applied.Name
	} else if p.Applies != "" && edit.Sets("applies") {
		return rounds.KeyError{Key: "applies", Err: rounds.Refusef(
			"This table keeps no condition %s. !conditions lists them, and a CM adds one with !condition.", parser.Quote(p.Applies))}
	}
	if note := cmp.Or(p.surprise(t, edit), p.idleSetting(t, edit), p.briefHelp(t, edit)); note != "" && !owner.Hidden {
		t.Sayf("%s", note)
	}
	return nil
}

// surprise says how a power that has just been edited would not do what it seems to, if so.
func (p *power) surprise(t *rounds.Table, edit rounds.Edit) string {
	switch helpful := arena.HelpfulTerm(p.Terms); {
	case helpful != "" && p.harmful(t) && !p.Self && slices.ContainsFunc([]string{helpful, "damage", "poison", "stun", "silence", "dispel"}, edit.Sets):
		return p.Name + " is an attack, so its " + helpful + " goes to whoever it hits. " +
			"Add self=yes to keep that for yourself, or damage=0 to make it no attack."
	case edit.Sets("rounds") && p.effects(t) == nil && p.Summon == 0:
		return p.Name + " has nothing that lasts, so its rounds do nothing. Add a term, such as poison=2."
	case edit.Sets("self") && p.Self && p.effects(t) == nil && p.Damage != "" && p.Heal == "":
		return "self=yes moves only lasting terms, so " + p.Name + "'s damage still goes to its target."
	case edit.Sets("damage") && t.Mean(p.Damage) < 0:
		return "Damage below 0 counts as none. To heal, use heal= in its place."
	}
	return ""
}

// idleSetting tells of a setting that has just been given, and has nothing to work on.
func (p *power) idleSetting(t *rounds.Table, edit rounds.Edit) string {
	ofEffect := lists.First([]string{"chance", "save", "upkeep"}, edit.Sets)
	ofDamage := lists.First([]string{"pierce", "hits", "crit", "finish", "drain"}, edit.Sets)
	isRequired := func(other *power) bool {
		return parser.Fold(other.Name) == parser.Fold(p.Requires) && other.Lasts()
	}
	switch _, isCondition := arena.ConditionCalled(t, p.Requires); {
	case ofEffect != "" && p.effects(t) == nil && (p.Chance > 0 || p.Save > 0 || p.Upkeep.Needed):
		return p.Name + " has nothing that lasts, so its " + ofEffect + " does nothing. Add a term, such as poison=2."
	case ofDamage != "" && p.damage() == "0" && p.shapesDamage():
		return p.Name + " has no damage, so its " + ofDamage + " does nothing. Add some, such as damage=1d6."
	case p.Reflect > 0 && p.Immune.Has("") && (edit.Sets("reflect") || edit.Sets("immune")):
		return "reflect returns a share of the health that was lost, so with immune=all " + p.Name + " returns nothing."
	case p.raisesOwner() && !edit.Made && (edit.Sets("revive") || edit.Sets("self")):
		return rounds.Spoken(p.refuseAsMove())
	case edit.Sets("summon") && p.Summon == p.Holder:
		return speech.Format("%s is the summoned one's own power, so it calls nobody. !delete it, and make it with for=CHARACTER.", p.Name)
	case edit.Sets("below") && p.Below > 0 && p.damage() != "0" && p.Finish == 0:
		return "below goes by its user's health. For a blow that is doubled against the wounded, give finish in its place."
	case edit.Sets("requires") && p.Requires != "" && !isCondition && !slices.ContainsFunc(fighterOf(t, p.Holder).powers(t), isRequired):
		return p.Name + " needs its user to be under " + p.Requires + ", and they have no power of that name with a term that lasts."
	}
	return ""
}

// briefHelp tells whoever makes a power that helps, and gives it no length, how to have it last.
func (p *power) briefHelp(t *rounds.Table, edit rounds.Edit) string {
	if !edit.Made || !p.Lasts() || p.Effect(p.Ref()).Left != 1 || edit.Sets("rounds") || p.harmful(t) || p.Stun || p.Silence {
		return ""
	}
	return speech.Own("To have it last, give rounds=3 or rounds=fight, or see !help passive.")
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
