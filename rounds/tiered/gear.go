package tiered

import (
	"cmp"
	"strings"

	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

var (
	gearArg      = carriedArg("ITEM", false)
	recipientArg = livingArg(rounds.Arg{Noun: "living avatar"}, func(c *rounds.Call) []arena.Combatant { return arena.Characters(c.Table) })
)

// toggle is a command that turns one of an item's flags on or off.
type toggle struct {
	name, alias, summary string
	flag                 func(*item) *bool
	to                   bool
	// does and already complete "Wolf … Shield" and "Shield is …".
	does, already string
}

func gearCommands() []*rounds.Command {
	worn, attuned := func(it *item) *bool { return &it.Worn }, func(it *item) *bool { return &it.Attuned }
	wielded := func(it *item) *bool { return &it.Wielded }
	var commands []*rounds.Command
	for _, g := range []toggle{
		{"wear", "equip", "Puts an item on, so that its ac, initiative, actions and terms count.", worn, true, "puts on", "worn already"},
		{"remove", "unequip", "Takes an item off.", worn, false, "takes off", "not worn"},
		{"attune", "", "Attunes an item, so that its extra and terms count.", attuned, true, "attunes", "attuned already"},
		{"unattune", "", "Ends an attunement.", attuned, false, "unattunes", "not attuned"},
		{"wield", "", "Makes an item the weapon of a bare !attack.", wielded, true, "wields", "wielded already"},
		{"unwield", "", "Makes a bare !attack bare-handed again.", wielded, false, "puts away", "not wielded"},
	} {
		commands = append(commands, &rounds.Command{
			Name: g.name, Aliases: strings.Fields(g.alias), Args: []*rounds.Arg{gearArg, byArg},
			Summary: g.summary + " In a fight it costs an action.", Examples: []string{g.name + " Amulet"},
			Ready: fights.With(needAction), Run: fights.With(g.run),
		})
	}
	return append(commands, &rounds.Command{
		Name: "drop", Args: []*rounds.Arg{countArg, gearArg, byArg},
		Summary:  "Puts an item on the ground, or N of its quantity. In a fight it is done on your turn, at no cost.",
		Examples: []string{"drop Amulet"},
		Ready:    fights.With(needAvatar), Run: fights.With(drop),
	}, &rounds.Command{
		Name: "give", Args: []*rounds.Arg{countArg, gearArg, recipientArg, byArg},
		Summary:  "Hands an item to another avatar, or N of its quantity. In a fight it costs an action.",
		Examples: []string{"give Amulet to Wolf"},
		Ready:    fights.With(needAction), Run: fights.With(give),
	})
}

// chooseItem returns the oldest item that an argument could mean and that suits the
// command. unsuited, if set, says why one does not.
func chooseItem(c *rounds.Call, fight *arena.Fight, arg *rounds.Arg, unsuited func(*item) error) (*item, error) {
	var cause error
	for _, it := range matchingItems(c, arg, carriedBy(c.Table, candidateAvatars(c, fight)...)) {
		err := it.holder(c.Table).needFree(fight)
		if err == nil && unsuited != nil {
			err = unsuited(it)
		}
		if err == nil {
			return it, nil
		}
		cause = cmp.Or(cause, err)
	}
	return nil, cmp.Or(cause, refuseMissingItem(c, candidateAvatars(c, fight)[0], arg))
}

func (g toggle) run(c *rounds.Call, fight *arena.Fight) error {
	it, err := chooseItem(c, fight, gearArg, func(it *item) error {
		if *g.flag(it) == g.to {
			return rounds.Refusef("%s is %s. !loadout shows your gear.", it.Name, g.already)
		}
		return nil
	})
	if err != nil {
		return err
	}
	spendAction(fight, mustActor(c, fight))
	holder := it.holder(c.Table)
	before := holder.ac(c.Table)
	*g.flag(it) = g.to
	if err := it.takePlace(c.Table); err != nil {
		return err
	}
	c.Narrate(rounds.Event{Kind: geared, Actor: holder.Ref(), With: it.Ref(), What: g.name}, "%s %s %s%s.", holder, g.does, it.Name, holder.acSince(c.Table, before))
	return nil
}

// acSince gives the avatar's AC in brackets, if it has changed.
func (a *avatar) acSince(t *rounds.Table, before int) string {
	if a.ac(t) == before {
		return ""
	}
	return " (" + a.armour(t) + ")"
}

func drop(c *rounds.Call, fight *arena.Fight) error {
	it, err := chooseItem(c, fight, gearArg, func(it *item) error { return it.needSeen(c.Table) })
	if err == nil {
		it, err = it.portion(c)
	}
	if err != nil {
		return err
	}
	holder := it.holder(c.Table)
	before := holder.ac(c.Table)
	it.moveTo(c.Table, nil)
	c.Narrate(rounds.Event{Kind: geared, Actor: holder.Ref(), With: it.Ref(), What: "drop"}, "%s drops %s%s.", holder, it.label(), holder.acSince(c.Table, before))
	return nil
}

func give(c *rounds.Call, fight *arena.Fight) error {
	to, err := livingAvatar(c.Table, rounds.Given[rounds.Record](c, recipientArg))
	if err != nil {
		return err
	}
	if err := checkNotInterfering(fight, mustActor(c, fight), to); err != nil {
		return err
	}
	it, err := chooseItem(c, fight, gearArg, func(it *item) error {
		if it.Holder == to.ID {
			return rounds.Refusef("%s has %s already. Name another avatar.", to.Name, it.Name)
		}
		return it.needSeen(c.Table)
	})
	if err == nil {
		it, err = it.portion(c)
	}
	if err != nil {
		return err
	}
	spendAction(fight, mustActor(c, fight))
	from := it.holder(c.Table)
	before := from.ac(c.Table)
	it.moveTo(c.Table, to)
	c.Narrate(rounds.Event{Kind: geared, Actor: from.Ref(), Targets: []rounds.Ref{to.Ref()}, With: it.Ref(), What: "give"},
		"%s%s gives %s to %s.", from, from.acSince(c.Table, before), it.label(), to)
	return nil
}

// checkNotInterfering keeps bystanders, whose actions are free, from tipping a fight.
func checkNotInterfering(fight *arena.Fight, ch character, other *avatar) error {
	if theirs := fights.Of(fight.Table, other); isFighting(theirs, other.character(fight.Table)) && !isFighting(theirs, ch) {
		return rounds.Refusef("%s is in fight %d, and %s is not. Join that first, or wait until it ends.", other.Name, theirs.Number, ch.Head().Name)
	}
	return nil
}
