package arena

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/powers"
	"rollbot/rounds"
)

var (
	effectArg = &rounds.Arg{Name: "EFFECT", Form: rounds.Phrase}
	termsArg  = &rounds.Arg{Name: "TERM=N…", Form: rounds.Assignments, Optional: true}
)

// typedEffect is a sheet that exists only while a CM's terms are read into it.
type typedEffect struct {
	rounds.Sheet
	power  powers.Power
	lifted bool
}

// liftKey is how a form ends an effect.
const liftKey = "off"

func (a *Arena) effectFields() []*rounds.Field {
	fields := powers.EffectFields(func(r rounds.Record) *powers.Power { return &r.(*typedEffect).power })
	for _, kind := range []RollKind{Hit, Dodge, Counter, AC, Initiative} {
		if !slices.Contains(a.rolls, kind) {
			fields = Without(fields, string(kind))
		}
	}
	return append(Without(fields, a.rules.LacksTerms()...), rounds.FlagField(rounds.Field{Name: liftKey}, func(e *typedEffect) *bool { return &e.lifted }))
}

func (a *Arena) effectCommand() *rounds.Command {
	fields := a.effectFields()
	return &rounds.Command{
		Name: "effect", Args: []*rounds.Arg{modifiedArg, effectArg, termsArg}, CMOnly: true,
		Summary:  "Puts a condition, or any of a power's lasting terms, on a fighter, for so many rounds from this one, or for the whole fight. off ends it.",
		Examples: []string{"effect Bob Dazed rounds=2 hit=-2", "effect Bob Burning burn=1d4 type=fire rounds=3", "effect Bob poison 2 for 3 rounds", "effect Bob Dazed off"},
		Ready:    a.NeedOpen,
		Run:      func(c *rounds.Call) error { return a.effect(c, fields) },
	}
}

func (a *Arena) effect(c *rounds.Call, fields []*rounds.Field) error {
	fight := a.For(c)
	fighters, err := a.combatants(c.Table, c.Sheets(modifiedArg))
	if err != nil {
		return err
	}
	added, lifted, err := fight.parseEffect(c, fields)
	if err != nil {
		return err
	}
	// Modifiers are a whole fighter's, but the other terms go on the very body that is named.
	bearers, bodily := rounds.Records(fighters), added.Terms
	bodily.Hit, bodily.Dodge, bodily.Counter, bodily.AC, bodily.Initiative = 0, 0, 0, 0, 0
	if bodily != (powers.Terms{}) {
		bearers = c.Sheets(modifiedArg)
	}
	for _, bearer := range bearers {
		if err := cmp.Or(fight.NeedFreeOfOthers(a.rules.Combatant(c.Table, bearer)), fight.checkEffect(bearer, added, lifted)); err != nil {
			return err
		}
	}
	who, whom := speech.Name(c.Who()), rounds.Named(bearers, "and")
	if lifted {
		c.Sayf("%s lifts %s from %s.", who, added.Name, whom)
	} else {
		c.Sayf("%s puts %s%s on %s.", who, added.Name, Bracketed(describe(&added)), whom)
		noteBareTag(c, fields, added)
	}
	for _, bearer := range bearers {
		fight.putEffect(bearer, added, lifted)
	}
	return nil
}

// replacedBy says which effects give way to a CM's. To lift one by its name, a
// CM's own comes before any power's.
func replacedBy(added powers.Effect, lifted bool, bearer rounds.Record, burden *powers.Burden) func(*powers.Effect) bool {
	name := parser.Fold(added.Name)
	hasOwn := slices.ContainsFunc(burden.Effects, func(e powers.Effect) bool { return e.Source == 0 && parser.Fold(e.Name) == name })
	return func(e *powers.Effect) bool {
		isOnBearer := bearer.Head().Holder == 0 || e.Covers(bearer.Head().ID)
		return parser.Fold(e.Name) == name && (e.Source == 0 || lifted && !hasOwn || !lifted && e.Condition) && isOnBearer
	}
}

func (f *Fight) checkEffect(bearer rounds.Record, added powers.Effect, lifted bool) error {
	fighter := f.rules.Combatant(f.Table, bearer)
	e := f.Entrant(fighter.Head().ID)
	if e == nil || e.Left {
		return f.NeedPresent(fighter)
	}
	replaces := replacedBy(added, lifted, bearer, &e.Burden)
	had := slices.ContainsFunc(e.Effects, func(e powers.Effect) bool { return replaces(&e) })
	switch {
	case lifted && !had:
		return rounds.Refusef("%s is not under %s. !status shows the effects.", fighter.Head().Name, added.Name)
	case !had && len(e.Effects) >= maxEffects:
		return rounds.Refusef("%s has %d effects, which is the most. End one with !effect NAME EFFECT off.", fighter.Head().Name, maxEffects)
	}
	return nil
}

// read takes in some terms, over those that it has.
func (e *typedEffect) read(t *rounds.Table, fields []*rounds.Field, values []parser.Assignment) error {
	var given []string
	for _, a := range values {
		field, err := rounds.FindField(fields, a.Key, "effect")
		if err != nil {
			return err
		}
		_, notNumber := parser.Int(a.Value, -maxBonus, maxBonus)
		switch {
		case field.Name == "rounds" && a.Value == "0":
			e.lifted = true
			continue
		case field.Name == "rounds" && a.Sign > 0:
			a.Sign = 0
		case a.Sign == 0 && notNumber == nil && slices.Contains(given, field.Name) && RollKind(field.Name).of(&e.power.Terms) != 0:
			a.Sign = 1 // A roll that is named twice adds up.
		}
		if err := field.Set(t, e, a); err != nil {
			return rounds.KeyError{Key: a.Key, Err: err}
		}
		given = append(given, field.Name)
	}
	e.power.Type = typeFromLabel(t, e.power.Type, e.power.Poison)
	return nil
}

func (f *Fight) parseEffect(c *rounds.Call, fields []*rounds.Field) (e powers.Effect, lifted bool, err error) {
	name, values := spellEffect(c, fields)
	if values == nil && !c.Quoted(effectArg) && liftedAlone.MatchString(name) {
		return e, false, rounds.Refusef("Say which effect ends, as in !effect %s Burning off", rounds.Typed(c.Text(modifiedArg)))
	}
	kept, isKept := ConditionCalled(c.Table, name)
	typed := &typedEffect{power: kept.Does}
	if err := cmp.Or(rounds.CheckSpelling(name), typed.read(c.Table, fields, values)); err != nil {
		return e, false, err
	}
	e = powers.Effect{Name: cmp.Or(kept.Name, name), Terms: typed.power.Terms, Type: typed.power.Type, Save: typed.power.Save, Condition: isKept}
	if length := int(typed.power.Rounds); length > 0 {
		// Between rounds, "this round" is the coming one.
		e.Through = f.Round + length - 1
		if !f.Begun() || f.Stalled {
			e.Through++
		}
	}
	return e, typed.lifted, nil
}

func (f *Fight) putEffect(bearer rounds.Record, added powers.Effect, lifted bool) {
	burden := f.BurdenOf(bearer)
	if bearer.Head().Holder != 0 {
		added.On = bearer.Head().ID
	}
	burden.End(f.Round, replacedBy(added, lifted, bearer, burden))
	if lifted {
		f.Emit(rounds.Event{Kind: effectEnded, Actor: bearer.Head().Ref(), What: added.Name})
		return
	}
	f.Budget.NextStep()
	shield := f.rollShield(&added, nil)
	if shield != nil && strings.Contains(shield.Dice, "d") {
		f.Sayf("%s's shield: %s.", bearer.Head(), shield)
	}
	if shield == nil || !added.Empty() {
		burden.Effects = append(burden.Effects, added)
		f.Emit(rounds.Event{Kind: effectBegan, Actor: bearer.Head().Ref(), What: added.Name, New: added.Does(), Amount: added.Through, Roll: shield})
	}
}
