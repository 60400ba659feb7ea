package tiered

import (
	"cmp"
	"fmt"

	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/offer"
)

// aimed aims a move at each enemy, with the attack's damage and its chance to hit.
func (planned plannedAttack) aimed(fight *arena.Fight, move arena.Move) arena.Move {
	enemies := fight.Enemies(planned.attacker.character(fight.Table))
	move.Aim.At = rounds.Records(avatarsOfAll(fight.Table, enemies))
	move.Hint = func() string { return planned.hint(fight) }
	var chances map[int]string
	move.Aim.Odds = func(target rounds.Record) string {
		ac := target.(*avatar).acToBeat(fight)
		if chances == nil {
			chances = map[int]string{}
		}
		if _, tried := chances[ac]; !tried {
			chances[ac] = ""
			if forecast, known := planned.forecast(fight); known {
				chance, _ := forecast.against(ac)
				chances[ac] = fmt.Sprintf("%.0f%%", 100*chance)
			}
		}
		return chances[ac]
	}
	return move
}

// hint gives the dice of the attack's damage, and what else a hit does.
func (planned plannedAttack) hint(fight *arena.Fight) string {
	t := fight.Table
	damage := diceOf(t, planned.attacker.character(t))
	add := func(amount rounds.Dice) {
		if cmp.Or(amount, "0") != "0" {
			damage = rounds.Combine(damage, '+', amount.Expr())
		}
	}
	if planned.weapon != nil {
		add(planned.weapon.Damage)
	}
	for _, it := range planned.attacker.items(t) {
		if it.Attuned {
			add(it.Extra)
		}
	}
	var share string
	if planned.action > 1 {
		share = fmt.Sprintf("1/%d damage", planned.action)
	}
	damage = rounds.Plus(damage, fight.TermsOn(planned.attacker).Boost())
	return offer.Hint(damage.String(), share, onHit(planned.weapon).Describe(t))
}

// acToBeat counts the avatar's modifiers, and a guard that is ready.
func (a *avatar) acToBeat(fight *arena.Fight) int {
	ch := a.character(fight.Table)
	ac := a.ac(fight.Table) + fight.Bonus(ch, arena.AC, a)
	if it := preparedBy(fight.Table, ch); it != nil && it.Holder == a.ID && !fight.Stunned(a) {
		if bonus, guards := it.Reaction.guard(); guards {
			ac += bonus
		}
	}
	return ac
}

func (r reaction) hint() string {
	const mostShown = 40
	return parser.Shorten(string(r), mostShown)
}
