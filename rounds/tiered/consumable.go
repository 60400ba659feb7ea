package tiered

import (
	"cmp"

	"rollbot/powers"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

var (
	consumedArg = carriedArg("ITEM", false)
	patientArg  = livingArg(rounds.Arg{Optional: true, Noun: "living avatar"}, func(c *rounds.Call) []arena.Combatant { return arena.Characters(c.Table) })
)

var useCommand = &rounds.Command{
	Name: "use", Aliases: []string{"drink", "quaff"}, Verbs: []string{"cast"}, Args: []*rounds.Arg{consumedArg, patientArg, byArg},
	Summary:  "Uses up one of an item's uses, on its holder or on an avatar that is no enemy. In a fight it costs an action.",
	Examples: []string{"use Potion", "use Potion on Wolf"},
	Ready:    fights.With(needAction), Run: fights.With(use),
}

func use(c *rounds.Call, fight *arena.Fight) error {
	ch := mustActor(c, fight)
	it, err := chooseItem(c, fight, consumedArg, func(it *item) error {
		if !it.consumable() {
			return rounds.Refusef("%s has no uses, so it is no consumable. To hit with it, type !attack AVATAR with %s", it.Name, rounds.Typed(it.Name))
		}
		return nil
	})
	if err != nil {
		return err
	}
	target := it.holder(c.Table)
	if named := rounds.Given[rounds.Record](c, patientArg); named != nil {
		if target, err = livingAvatar(c.Table, named); err != nil {
			return err
		}
	}
	if err := checkUse(fight, ch, it, target); err != nil {
		return err
	}
	spendAction(fight, ch)
	it.consume(fight, target)
	return nil
}

func checkUse(fight *arena.Fight, ch character, it *item, target *avatar) error {
	other := target.character(fight.Table)
	inFight := func(c character) bool { return fight.Holds(c.Head().ID) }
	switch {
	case inFight(ch) && inFight(other) && fight.Opposed(ch, other):
		return rounds.Refusef("%s is an enemy. Use %s on your own side.", target.Name, it.Name)
	case !inFight(other) && it.Does.Heal == "" && it.onUse().Lasts():
		return rounds.Refusef("Effects last only within a fight, and %s is in none. Keep %s for one.", target.Name, it.Name)
	case inFight(other) && !inFight(ch) && !fight.Begun():
		return rounds.Refusef("%s has joined the fight, and %s has not. !join first.", target.Name, ch.Head().Name)
	}
	if other != ch {
		return cmp.Or(checkNotInterfering(fight, ch, target), fight.NeedApproved(ch))
	}
	return nil
}

// onUse returns what a consumable lands. Its ac and initiative are among that,
// unless it is worn and so gives them already.
func (it *item) onUse() *powers.Power {
	does := it.Does
	if !it.Worn {
		does.AC, does.Initiative = it.AC, -it.Initiative
	}
	return &does
}

func (it *item) consume(fight *arena.Fight, target *avatar) {
	user, does := it.holder(fight.Table), it.onUse()
	it.useOnce()
	var onWhom string
	if target != user {
		onWhom = " on " + target.String()
	}
	left := "and that is the last of it"
	if it.consumable() {
		left = "with " + rounds.Count(it.usesLeft(), "use") + " left"
	}
	fight.Narrate(rounds.Event{Kind: consumed, Actor: user.Ref(), Targets: []rounds.Ref{target.Ref()}, With: it.Ref()},
		"%s uses %s%s, %s.", user, it.Name, onWhom, left)
	if does.Heal != "" {
		cause := rounds.Event{Actor: user.Ref(), With: it.Ref()}
		target.Heal(fight.Table, arena.HealthEvent(rounds.Healed, target, cause, fight.Roll(user, "healing", does.Heal.Expr())))
	}
	if does.Cure {
		fight.Cure(target)
	}
	if fight.Holds(fight.Root(target).ID) {
		afflict(fight, it, does, user, target)
	}
	if !it.consumable() {
		it.destroy(fight.Table)
	}
	fight.Recoil(user, it, does.Recoil)
}
