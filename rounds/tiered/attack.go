package tiered

import (
	"fmt"
	"strconv"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/powers"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

var (
	targetArg = livingArg(rounds.Arg{Optional: true, Noun: "living avatar in this fight", Implied: impliedTarget}, standingInFight)
	weaponArg = carriedArg("WEAPON", true)
)

var attackCommand = &rounds.Command{
	Name: "attack", Aliases: []string{"a", "hit"}, Verbs: []string{"punch", "strike", "shoot", "slash", "stab", "smash", "throw", "finish", "swing", "bite"}, Args: []*rounds.Arg{targetArg, weaponArg, byArg},
	Summary:  "Spends an action on an attack, which is rolled at once. With no weapon named it is made with the one that you !wield, or bare-handed.",
	Examples: []string{"attack Orc with Sword", "attack Orc by Wolf"},
	Ready: fights.With(func(c *rounds.Call, fight *arena.Fight) error {
		if _, err := fight.Fighting(c); err != nil {
			return err
		}
		if ch, err := findActor(c, fight); err == nil && !isFighting(fight, ch) {
			return fight.NotNow(ch.Head().Name + " is not in this round.")
		}
		return needAction(c, fight)
	}),
	Run: fights.With(runAttack),
}

// plannedAttack is an attack that has not been rolled yet.
type plannedAttack struct {
	attacker, target *avatar
	// weapon is nil for bare hands.
	weapon *item
	// action says which of the turn it is, and so what share of the damage it deals.
	action int
}

func runAttack(c *rounds.Call, fight *arena.Fight) error {
	target, err := targetOf(c, fight, mustActor(c, fight))
	if err != nil {
		return err
	}
	attacker, err := actingAvatar(c, fight, func(a *avatar) error {
		if c.Has(weaponArg) && len(matchingItems(c, weaponArg, a.items(c.Table))) == 0 {
			return refuseMissingItem(c, a, weaponArg)
		}
		return needOther(a, target)
	})
	if err != nil {
		return err
	}
	planned := plannedAttack{attacker: attacker, target: target, weapon: attacker.wielded(c.Table), action: spendAction(fight, mustActor(c, fight))}
	if c.Has(weaponArg) {
		planned.weapon = matchingItems(c, weaponArg, attacker.items(c.Table))[0]
	}
	orderOf(fight).Turn.Target = target.ID
	planned.resolve(fight)
	return nil
}

func needOther(attacker, target *avatar) error {
	if attacker == target {
		return rounds.Refusef("%s cannot attack itself. Name another avatar.", attacker.Name)
	}
	return nil
}

// targetOf returns the avatar that was named, or else the only enemy.
func targetOf(c *rounds.Call, fight *arena.Fight, ch character) (*avatar, error) {
	if named := rounds.Given[rounds.Record](c, targetArg); named != nil {
		return livingAvatar(c.Table, named)
	}
	enemies := avatarsOfAll(c.Table, fight.Enemies(ch))
	if len(enemies) != 1 {
		return nil, rounds.Refusef("Say whom to attack: %s.", rounds.Some(rounds.Names(enemies), "or"))
	}
	return enemies[0], nil
}

func avatarsOfAll(t *rounds.Table, characters []arena.Combatant) []*avatar {
	return lists.FlatMap(characters, func(ch arena.Combatant) []*avatar { return avatarsOf(t, ch.(character)) })
}

// resolve rolls the attack, and deals its damage if it hits.
func (planned plannedAttack) resolve(fight *arena.Fight) {
	ch := planned.attacker.character(fight.Table)
	cause := rounds.Event{Actor: planned.attacker.Ref(), Targets: []rounds.Ref{planned.target.Ref()}}
	check, tier := rollCheck(fight.Table, ch, string(arena.Hit))
	if planned.weapon != nil {
		cause.With = planned.weapon.Ref()
		check.addAmount(fight.Table, ch, "attack", planned.weapon, planned.weapon.Attack)
	}
	check.addNumber("mod", fight.SpendBonus(ch, arena.Hit, planned.attacker))

	ac, defence := planned.target.defend(fight, check.total)
	attack := cause
	attack.Kind, attack.Roll, attack.Needed, attack.Detail = rounds.Attacked, new(check.roll()), ac+1, defence
	attack.Outcome = string(rounds.Miss)
	if check.total > ac {
		attack.Outcome = string(rounds.Hit)
	}
	fight.Emit(attack)
	switch {
	case !ch.traits().Auto || !fight.KindOf(ch).NPC:
		fight.Sayf("%s.", fight.Clause(attack))
	case attack.Result() == rounds.Hit:
		fight.Sayf("%s.", arena.Briefly(fight.Table, attack))
	default:
		fight.Sayf("%s misses %s (%s against %s).", planned.attacker, planned.target, attack.Roll.Brief(), defence)
	}
	orderOf(fight).countAttack(planned.target)
	does := onHit(planned.weapon)
	if check.total > ac {
		critical := does.Crit > 0 && check.terms[0].roll.Value() >= does.Crit
		fight.Strike(planned.attacker, planned.target, does, func() (rounds.Event, powers.Damage) {
			hit := arena.HealthEvent(rounds.Damaged, planned.target, cause, planned.rollDamage(fight, tier, critical))
			return hit, powers.Damage{Amount: hit.Amount}
		})
		afflict(fight, planned.weapon, does, planned.attacker, planned.target)
	}
	fight.Recoil(planned.attacker, planned.weapon, does.Recoil)
}

// defend returns the AC that an attack must beat, and how it is made up. It
// spends a guard if the attack would hit without it.
func (a *avatar) defend(fight *arena.Fight, attack int) (ac int, shown string) {
	ch := a.character(fight.Table)
	ac = a.ac(fight.Table)
	shown = "AC " + strconv.Itoa(ac)
	if bonus := fight.SpendBonus(ch, arena.AC, a); bonus != 0 {
		ac += bonus
		shown += fmt.Sprintf("%+d", bonus)
	}
	if it := preparedBy(fight.Table, ch); attack > ac && it != nil && it.Holder == a.ID && !fight.Stunned(a) {
		if bonus, ok := it.Reaction.guard(); ok {
			ch.traits().Prepared = 0
			fight.Emit(rounds.Event{Kind: rounds.Reacted, Actor: a.Ref(), With: it.Ref(), What: "guard", Amount: bonus,
				Text: speech.Format("%s guards with %s, for %d more AC.", a, it.Name, bonus)})
			return ac + bonus, fmt.Sprintf("%s + %s's guard %d", shown, it.Name, bonus)
		}
	}
	return ac, shown
}

func (planned plannedAttack) rollDamage(fight *arena.Fight, tier rounds.Roll, critical bool) rounds.Roll {
	t := fight.Table
	ch, damage := planned.attacker.character(t), &sum{}
	tier.Working = tier.Brief() // Its faces have just been shown.
	damage.add("tier", tier)
	if planned.weapon != nil {
		damage.addAmount(t, ch, "damage", planned.weapon, planned.weapon.Damage)
	}
	for _, it := range planned.attacker.items(t) {
		if it.Attuned {
			damage.addAmount(t, ch, "damage", it, it.Extra)
		}
	}
	if critical {
		damage.addNumber("critical", max(0, damage.total))
	}
	damage.addNumber("boost", fight.TermsOn(planned.attacker).Boost())
	return damage.share(planned.action, max(1, damage.total/planned.action))
}

// impliedTarget returns the only avatar of the actor's enemies, or else the one that they last attacked.
func impliedTarget(c *rounds.Call) rounds.Record {
	fight := fights.For(c)
	ch, err := fight.Actor(c)
	if err != nil {
		return nil
	}
	enemies, turn := avatarsOfAll(c.Table, fight.Enemies(ch)), orderOf(fight).Turn
	return lists.First(rounds.Records(enemies), func(enemy rounds.Record) bool {
		return len(enemies) == 1 || turn.Of == ch.Head().ID && turn.Target == enemy.Head().ID
	})
}
