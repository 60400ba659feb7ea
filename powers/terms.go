package powers

import (
	"slices"
	"strings"

	"rollbot/parser"
	"rollbot/rounds"
)

// Terms are the lasting terms: those of an effect, or those that a sheet always has.
type Terms struct {
	Hit        int `json:"hit,omitempty"`
	Dodge      int `json:"dodge,omitempty"`
	Counter    int `json:"counter,omitempty"`
	AC         int `json:"ac,omitempty"`
	Initiative int `json:"initiative,omitempty"`
	Boost      int `json:"boost,omitempty"`
	Armor      int `json:"armor,omitempty"`

	Resist Types `json:"resist,omitempty"`
	Weak   Types `json:"weak,omitempty"`
	Immune Types `json:"immune,omitempty"`

	Regen  rounds.Dice `json:"regen,omitempty"`
	Poison rounds.Dice `json:"poison,omitempty"`
	Shield rounds.Dice `json:"shield,omitempty"`
	Stun   bool        `json:"stun,omitempty"`

	// Reflect is in percent.
	Reflect int  `json:"reflect,omitempty"`
	Taunt   bool `json:"taunt,omitempty"`
	Silence bool `json:"silence,omitempty"`
}

// alwaysOn are the lasting terms that a sheet can have.
var alwaysOn = []term[Terms]{
	number("hit", "Added to its bearer's rolls to hit.", -maxBonus, maxBonus, func(t *Terms) *int { return &t.Hit }),
	number("dodge", "Added to its bearer's dodges.", -maxBonus, maxBonus, func(t *Terms) *int { return &t.Dodge }),
	number("counter", "Added to its bearer's counters.", -maxBonus, maxBonus, func(t *Terms) *int { return &t.Counter }),
	number("ac", "Added to its bearer's AC.", -maxBonus, maxBonus, func(t *Terms) *int { return &t.AC }),
	number("initiative", "Added to its bearer's initiative, so less is faster.", -maxBonus, maxBonus, func(t *Terms) *int { return &t.Initiative }).harmful(),
	number("boost", "Added to the damage of each hit that its bearer lands.", -rounds.MaxAmount, rounds.MaxAmount, func(t *Terms) *int { return &t.Boost }),
	number("armor", "Taken off each hit on its bearer.", -rounds.MaxAmount, rounds.MaxAmount, func(t *Terms) *int { return &t.Armor }).or("armour"),
	types("resist", "Types of damage that are halved for its bearer, or all.", func(t *Terms) *Types { return &t.Resist }),
	types("weak", "Types of damage that are doubled for its bearer, or all.", func(t *Terms) *Types { return &t.Weak }).harmful(),
	types("immune", "Types of damage that do its bearer no harm, or all. A power's all is limited as its stun is.", func(t *Terms) *Types { return &t.Immune }),
	lastingDice("regen", "A number or dice, which heal its bearer as each round ends.", func(t *Terms) *rounds.Dice { return &t.Regen }),
	share("reflect", "A share such as 50%. Whoever hits its bearer takes that much of the health that the hit took.", func(t *Terms) *int { return &t.Reflect }),
	flag("taunt", "Enemies who declare an attack on one target must choose its bearer, or another who taunts.", func(t *Terms) *bool { return &t.Taunt }),
}

// lasting are the terms that an effect can have.
var lasting = append(slices.Clip(alwaysOn),
	lastingDice("poison", "A number or dice, which hurt its bearer as each round ends, past armor and shields.",
		func(t *Terms) *rounds.Dice { return &t.Poison }).or("burn", "bleed").harmful(),
	lastingDice("shield", "A number or dice, rolled as it lands. It soaks hits until it is used up.", func(t *Terms) *rounds.Dice { return &t.Shield }),
	flag("stun", "Its bearer cannot act or react. stun=2 lasts 2 rounds, which is a power's most. No power stuns anyone again before the second round after.", func(t *Terms) *bool { return &t.Stun }).harmful(),
	flag("silence", "Its bearer can use only fists. A power's is limited as its stun is.", func(t *Terms) *bool { return &t.Silence }).harmful(),
)

// landing are the terms that work once, as a power lands.
var landing = []term[Power]{
	amount("heal", "A number or dice. It heals the target of a use, or the attacker if damage is set too.", func(p *Power) *rounds.Dice { return &p.Heal }).loose(),
	amount("sap", "A number or dice of stamina that it takes. Below 0 it gives stamina.", func(p *Power) *rounds.Dice { return &p.Sap }),
	number("delay", "Added to the slot of the target's roll, if that is still to come.", 0, maxBonus, func(p *Power) *int { return &p.Delay }),
	flag("cure", "Ends the target's effects that an enemy put there, or that poison or stun.", func(p *Power) *bool { return &p.Cure }),
	npc(summonName, "An npc of the same player's, which comes once a fight, with the next round.", func(p *Power) *rounds.ID { return &p.Summon }),
	flag("ruling", "Halts play once it has landed, until a CM's !next.", func(p *Power) *bool { return &p.Ruling }),
	health("revive", "A number, dice or a share such as 50%. Used on a fallen ally, it stands them up with that health, once a fight each. "+
		"With self=yes it raises its owner as they fall.", func(p *Power) *rounds.Dice { return &p.Revive }),
	flag("dispel", "Ends the effects that the target's own side has put on it, before any damage.", func(p *Power) *bool { return &p.Dispel }),
	effectName("applies", "One of the table's conditions, which lands as its effect does.", func(p *Power) *string { return &p.Applies }),
}

// settings are no terms. They say how the terms land, and limit a power.
// The first three are for a CM's effect too.
var settings = []term[Power]{
	value("type", "The type of its damage and poison: any word, for resist, weak and immune.", ParseWord, func(word string) string { return word }, func(p *Power) *string { return &p.Type }),
	value("rounds", "How long its effect lasts: so many of its bearer's actions, or fight. Also how long a summon stays.", parseLength, Length.String, func(p *Power) *Length { return &p.Rounds }).loose(),
	count("save", "Its bearer throws the effect off with a normal roll of this or more, as each round ends.", maxBonus, func(p *Power) *int { return &p.Save }),
	value("upkeep", "Its effect lasts while its user stands, and pays this stamina as each round ends. !drop ends it.", parseUpkeep, upkeep.String, func(p *Power) *upkeep { return &p.Upkeep }),
	share("chance", "A share such as 30%. Its effect lands only if 1d100 is at most that.", func(p *Power) *int { return &p.Chance }),
	flag("pierce", "Its damage ignores armor and shields.", func(p *Power) *bool { return &p.Pierce }),
	count("hits", "How many times its damage lands, on one roll. At most 10.", maxHits, func(p *Power) *int { return &p.Hits }),
	count("crit", "Its damage roll is doubled when the dice of its roll to hit come to this or more.", maxBonus, func(p *Power) *int { return &p.Crit }),
	share("finish", "A share such as 25%. Its damage roll is doubled against a target whose hp is at or below that.", func(p *Power) *int { return &p.Finish }),
	share("drain", "A share such as 50%. It heals its user by that much of the health that it took.", func(p *Power) *int { return &p.Drain }),
	lastingDice("recoil", "A number or dice, which hurt its user whenever it is paid for, past armor and shields.", func(p *Power) *rounds.Dice { return &p.Recoil }),
	count("charge", "For how many rounds its user only charges it, before the one in which it is rolled.", maxCharge, func(p *Power) *int { return &p.Charge }),
	effectName("requires", "The name of an effect. It is ready only while its user is under that.", func(p *Power) *string { return &p.Requires }),
	flag("spent", "Its uses never refill, and it is gone after the last: a potion.", func(p *Power) *bool { return &p.Spent }),
	flag("self", "Its effect goes to its user, and not the target.", func(p *Power) *bool { return &p.Self }).loose(),
	value("uses", "How many times it can be used: for a power, in each fight.", parseUses, formatCount, func(p *Power) *int { return &p.Uses }).loose(),
	number("cooldown", "For how many rounds after the one in which it is paid for it cannot be used.", 0, maxRounds, func(p *Power) *int { return &p.Cooldown }).loose(),
	share("below", "A share such as 50%. It can be used only while its owner's hp is at or below that.", func(p *Power) *int { return &p.Below }).loose(),
}

const summonName = "summon"

// Words lists the terms that are set.
func (t *Terms) Words() string {
	return strings.Join(wordsOf(lasting, t), ", ")
}

// SheetFields returns the fields of the terms that a sheet always has.
func SheetFields(at func(rounds.Record) *Terms) []*rounds.Field {
	fields := fieldsOf(alwaysOn, at)
	for _, field := range fields {
		field.Veil = rounds.Withheld
	}
	// A fighter's "initiative" is what it has rolled.
	fields[slices.IndexFunc(fields, func(f *rounds.Field) bool { return f.Name == "initiative" })].Name += "_mod"
	return fields
}

// PowerFields returns the fields of a Power. A game leaves out those that it has no rule for.
func PowerFields(at func(rounds.Record) *Power) []*rounds.Field {
	terms := fieldsOf(lasting, func(r rounds.Record) *Terms { return &at(r).Terms })
	for _, field := range terms {
		if setFlag := field.Set; field.Options != nil { // stun=2 is short for stun=yes rounds=2.
			field.Set = func(t *rounds.Table, r rounds.Record, a parser.Assignment) error {
				if length, err := parser.Int(a.Value, 1, maxRounds); err == nil && a.Sign == 0 {
					a.Value, at(r).Rounds = "yes", Length(length)
				}
				return setFlag(t, r, a)
			}
		}
	}
	return slices.Concat(terms, fieldsOf(landing, at), fieldsOf(settings, at))
}

// EffectFields returns those that a CM's effect has: the lasting terms, type, rounds and save.
func EffectFields(at func(rounds.Record) *Power) []*rounds.Field {
	return append(PowerFields(at)[:len(lasting)], fieldsOf(settings[:3], at)...)
}
