// Package powers says what a power is and does, as data: its terms, how their
// effects stack and run down, and the sum of a hit's damage. It draws no dice
// and says nothing; the games do.
package powers

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rollbot/rounds"
)

// Power is what a power or an item does, apart from its roll and its damage.
type Power struct {
	Terms
	Heal   rounds.Dice `json:"heal,omitempty"`
	Sap    rounds.Dice `json:"sap,omitempty"`
	Delay  int         `json:"delay,omitempty"`
	Cure   bool        `json:"cure,omitempty"`
	Summon rounds.ID   `json:"summon,omitempty"`
	Ruling bool        `json:"ruling,omitempty"`
	Revive rounds.Dice `json:"revive,omitempty"`
	Dispel bool        `json:"dispel,omitempty"`
	// Applies names one of the table's conditions.
	Applies string `json:"applies,omitempty"`

	Pierce bool `json:"pierce,omitempty"`
	Hits   int  `json:"hits,omitempty"`
	Crit   int  `json:"crit,omitempty"`
	// Finish, Drain and Chance are in percent.
	Finish int `json:"finish,omitempty"`
	Drain  int `json:"drain,omitempty"`
	Chance int `json:"chance,omitempty"`

	Type   string `json:"type,omitempty"`
	Rounds Length `json:"rounds,omitempty"`
	Self   bool   `json:"self,omitempty"`
	Save   int    `json:"save,omitempty"`
	Upkeep upkeep `json:"upkeep,omitzero"`

	Recoil rounds.Dice `json:"recoil,omitempty"`
	Charge int         `json:"charge,omitempty"`
	// Requires names an effect.
	Requires string `json:"requires,omitempty"`
	// Spent has Uses count those that are left for good.
	Spent bool `json:"spent,omitempty"`

	Uses     int `json:"uses,omitempty"`
	Cooldown int `json:"cooldown,omitempty"`
	// Below is in percent.
	Below int `json:"below,omitempty"`
}

// Lasts reports whether it has a lasting term.
func (p *Power) Lasts() bool {
	return p.Terms != Terms{}
}

// Revival returns the dice of its revive, for someone of some full health.
func (p *Power) Revival(full int) rounds.Dice {
	if percent, err := parseShare("", string(p.Revive)); err == nil && percent > 0 {
		return rounds.Dice(strconv.Itoa(max(1, full*percent/100)))
	}
	return p.Revive
}

// DoesMoreThanHeal reports whether it has a term other than heal.
func (p *Power) DoesMoreThanHeal() bool {
	return p.Lasts() || p.Sap != "" || p.Delay != 0 || p.Cure || p.Summon != 0 || p.Ruling ||
		p.Revive != "" || p.Dispel || p.Applies != ""
}

// HasTerms reports whether it has any term.
func (p *Power) HasTerms() bool {
	return p.Heal != "" || p.DoesMoreThanHeal()
}

// Harmful reports whether it is meant for enemies. damage is empty unless it was set.
func (p *Power) Harmful(damage rounds.Dice) bool {
	switch {
	case p.Heal != "":
		return false
	case signOf(damage) > 0 || signOf(p.Sap) > 0 || p.Delay > 0 || p.Dispel:
		return true
	case p.Self || !p.Lasts():
		return false
	}
	return p.Stun || p.Silence || p.Poison != "" || !slices.ContainsFunc(lasting, func(t term[Terms]) bool { return t.sign(&p.Terms) > 0 })
}

// Attacks reports whether it is an attack when it is aimed at an enemy.
func (p *Power) Attacks(damage rounds.Dice) bool {
	return signOf(damage) > 0 || p.DoesMoreThanHeal()
}

// Describe lists the terms and settings that are set.
func (p *Power) Describe(t *rounds.Table) string {
	words := slices.Concat(wordsOf(lasting, &p.Terms), wordsOf(landing, p), wordsOf(settings, p))
	if i := slices.Index(words, summonName); i >= 0 && !t.Sheet(p.Summon).Head().Secret {
		words[i] += " " + t.Sheet(p.Summon).Head().Name
	}
	return strings.Join(words, ", ")
}

// Effect returns the effect that it makes, with its shield not yet rolled.
func (p *Power) Effect(source rounds.Ref) Effect {
	e := Effect{Name: source.Name, Source: source.ID, Terms: p.Terms, Type: p.Type, Left: cmp.Or(p.Rounds, 1), Save: p.Save, Upkeep: p.Upkeep}
	if p.Rounds == 0 && (p.Save != 0 || p.Upkeep.Needed) {
		e.Left = WholeFight
	}
	for _, l := range locks {
		if l.isIn(&p.Terms) {
			*l.left(&e) = maxLock
		}
	}
	return e
}
