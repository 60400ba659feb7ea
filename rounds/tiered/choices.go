package tiered

import (
	"cmp"
	"fmt"
	"slices"

	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/offer"
)

// Ask implements arena.Rules. Whoever is on turn is always the one whom their player's commands reach.
func (rules) Ask(fight *arena.Fight, id rounds.ID) rounds.Question {
	ch, turn := characterOf(fight.Table, id), orderOf(fight).Turn
	avatars := freeAvatars(fight, ch)
	var attacks, others, moves []rounds.Choice
	for _, a := range avatars {
		if turn.Left > 0 {
			attacks = append(attacks, a.doing(fight.Table, a.attackChoices(fight, turn.Taken+1)...)...)
			others = append(others, a.doing(fight.Table, slices.Concat(a.useChoices(fight), a.prepareChoices(fight))...)...)
		}
		if left := a.moveLeft(fight); left > 0 {
			moves = append(moves, a.doing(fight.Table, rounds.Choice{Command: "move", Verb: "Move", Hint: fmt.Sprint("free · up to ", left), Blank: "Distance"})...)
		}
	}
	if s, ok := ch.(*soul); ok && turn.Left > 0 && len(avatars) == 0 {
		others = invadeChoices(fight, s)
	}
	choices := fight.Addressed(slices.Concat(attacks, others, moves, []rounds.Choice{{Command: "done", Verb: "End turn"}})...)
	if len(avatars) > 0 {
		choices = append(choices, arena.PlayItself(ch, "tactics")...)
	}
	moved := 0
	for _, distance := range turn.Moved {
		moved += distance
	}
	text := "Your turn: " + rounds.Count(turn.Left, "action") + " left."
	if turn.Left == 0 {
		text = "You have no action left."
	}
	return rounds.Question{Key: offer.Key(turn.Taken, moved), Text: text, Choices: choices}
}

// doing says in each choice that this avatar acts, if its soul has several.
func (a *avatar) doing(t *rounds.Table, choices ...rounds.Choice) []rounds.Choice {
	if len(avatarsOf(t, a.character(t))) < 2 {
		return choices
	}
	for i := range choices {
		// The quotes keep a typed number from being read as part of the name.
		choices[i].Command += ` by "` + a.Name + `"`
		if choices[i].With == "" {
			choices[i].With = a.Name
		} else {
			choices[i].With += " (" + a.Name + ")"
		}
	}
	return choices
}

// nameable returns the oldest of each name among the items that suit, since a command would mean that one.
func nameable(items []*item, suits func(*item) bool) (distinct []*item) {
	seen := map[string]bool{}
	for _, it := range oldestFirst(items) {
		if name := parser.Fold(it.Name); suits(it) && !seen[name] {
			seen[name] = true
			distinct = append(distinct, it)
		}
	}
	return distinct
}

func anyItem(*item) bool {
	return true
}

func (it *item) isWeapon() bool {
	return it.Wielded || cmp.Or(it.Damage, "0") != "0" || cmp.Or(it.Attack, "0") != "0" || onHit(it).Lasts()
}

// attackChoices has the best weapon first. action says which of the turn the attack would be.
func (a *avatar) attackChoices(fight *arena.Fight, action int) (choices []rounds.Choice) {
	t := fight.Table
	weapons := slices.DeleteFunc(nameable(a.items(t), anyItem), func(it *item) bool { return !it.isWeapon() })
	slices.SortStableFunc(weapons, func(a, b *item) int { return cmp.Compare(t.Mean(b.Damage), t.Mean(a.Damage)) })
	if len(weapons) == 0 {
		weapons = []*item{a.wielded(t)}
	}
	for _, weapon := range weapons {
		choice, with := rounds.Choice{Command: "attack", Verb: "Attack", With: "bare hands"}, ""
		if weapon != nil {
			choice.With, with = weapon.Name, " with "+rounds.Typed(weapon.Name)
		}
		for _, attack := range (plannedAttack{attacker: a, weapon: weapon, action: action}).aimed(fight, choice) {
			attack.Command += with
			choices = append(choices, attack)
		}
	}
	return choices
}

// aimed aims a choice at each enemy, with the attack's damage and its chance to hit.
func (planned plannedAttack) aimed(fight *arena.Fight, choice rounds.Choice) (choices []rounds.Choice) {
	choice.Hint = planned.hint(fight)
	forecast, known := planned.forecast(fight)
	chances := map[int]string{}
	for _, target := range avatarsOfAll(fight.Table, fight.Enemies(planned.attacker.character(fight.Table))) {
		ac := target.acToBeat(fight)
		if known && chances[ac] == "" {
			chance, _ := forecast.against(ac)
			chances[ac] = fmt.Sprintf("%.0f%%", 100*chance)
		}
		choice.Odds = chances[ac]
		choices = append(choices, offer.At(choice, target))
	}
	return choices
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
	return offer.Hint(rounds.Plus(damage, fight.TermsOn(planned.attacker).Boost()).String(), share, onHit(planned.weapon).Describe(t))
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

// useChoices aims each consumable at its holder, and then at the rest of their side.
func (a *avatar) useChoices(fight *arena.Fight) (choices []rounds.Choice) {
	t, ch := fight.Table, a.character(fight.Table)
	allies := slices.DeleteFunc(avatarsOfAll(t, fight.Allies(ch)), func(ally *avatar) bool { return ally == a })
	for _, it := range nameable(a.items(t), (*item).consumable) {
		choice := rounds.Choice{Command: "use " + rounds.Typed(it.Name) + " on", Verb: "Use", With: it.Name, Hint: it.onUse().Describe(t)}
		for _, target := range append([]*avatar{a}, allies...) {
			if checkUse(fight, ch, it, target) == nil {
				choices = append(choices, offer.At(choice, target))
			}
		}
	}
	return choices
}

func (a *avatar) prepareChoices(fight *arena.Fight) (choices []rounds.Choice) {
	if preparedBy(fight.Table, a.character(fight.Table)) != nil {
		return nil
	}
	for _, it := range nameable(a.items(fight.Table), func(it *item) bool { return it.Reaction != "" }) {
		choices = append(choices, rounds.Choice{Command: "prepare " + rounds.Typed(it.Name), Verb: "Prepare", With: it.Name, Hint: it.Reaction.hint()})
	}
	return choices
}

func (r reaction) hint() string {
	const mostShown = 40
	return parser.Shorten(string(r), mostShown)
}
