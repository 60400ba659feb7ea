package classic

import (
	"cmp"
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/powers"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/offer"
)

// maxPowers is the most that a gift may bring a fighter to, and maxUses the most that one of them holds.
const maxPowers, maxUses = 100, 1000

// idleCharacter returns whom a command is for, if that is someone who has joined no fight. Otherwise it is nil.
func idleCharacter(c *rounds.Call, fight *arena.Fight) *fighter {
	own, _ := c.Character().(*fighter)
	if own == nil || fight.Entrant(own.ID) != nil || c.InFight(own) {
		return nil
	}
	if _, err := fight.Actor(c); err == nil {
		return nil // Another of theirs is fighting.
	}
	return own
}

// userOf is mustActor for a command that also works between fights.
func userOf(c *rounds.Call, fight *arena.Fight) *fighter {
	if idle := idleCharacter(c, fight); idle != nil {
		return idle
	}
	return mustActor(c, fight)
}

// inReach returns those in the command's fight, or between fights everyone.
func inReach(c *rounds.Call) []rounds.Record {
	if fight := fights.For(c); idleCharacter(c, fight) == nil {
		return rounds.Records(fight.Everyone())
	}
	return rounds.Records(arena.Characters(c.Table))
}

func (p *power) onlyRestores() bool {
	return p.doesOnly(func(rest *powers.Power) { rest.Heal, rest.Cure, rest.Revive = "", false, "" })
}

func needIdle(t *rounds.Table, f *fighter) error {
	if t.InFight(f) {
		return rounds.Refusef("%s has joined a fight. Wait until it ends.", f.Name)
	}
	return nil
}

// isCompanion keeps a player from arming, disarming or raising an NPC of the CM's, or of another player's.
func isCompanion(t *rounds.Table, user, other *fighter) bool {
	return !t.KindOf(other).NPC || user.Player == 0 || user.Player == other.Player
}

func refuseStranger(npc *fighter) error {
	return rounds.Refusef("%s is not yours, so that is for a CM to settle.", npc.Name)
}

// needRestorable refuses what a power cannot do for someone between fights.
func (p *power) needRestorable(t *rounds.Table, user, target *fighter) error {
	switch {
	case p.raisesOwner():
		return p.refuseAsMove()
	case user.down():
		return rules{}.Unfit(t, user)
	case target.down() && p.Revive == "":
		return rounds.Refusef("%s is down, and %s does not revive.", target.Name, p.Name)
	case !target.down() && p.onlyRevives():
		return rounds.Refusef("%s is standing, and %s only raises the fallen.", target.Name, p.Name)
	case target != user && !isCompanion(t, user, target):
		return refuseStranger(target)
	case target != user:
		return cmp.Or(needIdle(t, target), t.NeedApproved(user))
	}
	return nil
}

func useBetweenFights(c *rounds.Call, routed *arena.Fight, f *fighter) error {
	p, none := chosenPower(c, usedPowerArg), fights.Of(c.Table, f)
	if !p.onlyRestores() {
		_, cause := routed.Fighting(c)
		return rounds.Refusef("%s Between fights, a power works only if it just heals, cures or revives.", rounds.Spoken(cause))
	}
	targets := rounds.Only[arena.Combatant](c.Sheets(targetsArg))
	if targets == nil && c.Has(targetsArg) {
		return rounds.Refusef("Between fights there are no sides. Name each one, as in !use %s on %s", rounds.Typed(p.Name), rounds.Typed(f.Name))
	} else if targets == nil {
		targets = []arena.Combatant{f}
	}
	_, err := checkTargets(targets, p.Accuracy == area, p, func(target *fighter) error { return p.needRestorable(c.Table, f, target) })
	if err := cmp.Or(err, f.needUsable(none, p)); err != nil {
		return err
	}
	f.Errands++
	c.Narrate(rounds.Event{Kind: usedIdly, Actor: f.Ref(), With: p.Ref(), Targets: rounds.Refs(targets)},
		"%s uses %s on %s%s.", f, p.Name, rounds.Named(targets, "and"), arena.Bracketed(f.price(p)))
	f.pay(none, p)
	for _, target := range fightersOf(targets) {
		if !target.down() || target != f { // Its recoil may have felled its user.
			landing{user: f, target: target, power: p}.restore(none)
		}
	}
	if p.Cure && p.Heal == "" && p.Revive == "" {
		c.Sayf("Effects end with their fight, so there is nothing to cure.")
	}
	return nil
}

// useUp takes one of a spent power's uses, and the power itself with the last.
func (p *power) useUp(t *rounds.Table, owner *fighter) {
	if p.Uses--; p.Uses == 0 {
		t.Narrate(rounds.Event{Kind: usedUp, Actor: owner.Ref(), With: p.Ref()}, "That is the last of %s's %s.", owner, p.Name)
		_ = t.Delete(p) // A power holds nothing, and its kind refuses no deletion.
	}
}

var (
	giftArg = &rounds.Arg{Name: "POTION", Noun: "thing of yours", Among: func(c *rounds.Call) []rounds.Record {
		return c.Holdings(c.Character())
	}}
	recipientArg = &rounds.Arg{Name: "NAME", Noun: "character", Among: func(c *rounds.Call) []rounds.Record {
		return rounds.Records(arena.Characters(c.Table))
	}}
)

var giveCommand = &rounds.Command{
	Name: "give", Args: []*rounds.Arg{giftArg, recipientArg},
	Summary:  "Hands over a power that has spent=yes, or a thing of the table's own kind, outside a fight.",
	Examples: []string{"give Potion to Bob"},
	Ready: func(c *rounds.Call) error {
		if own, ok := c.Character().(*fighter); ok {
			return cmp.Or(needIdle(c.Table, own), c.NeedApproved(own))
		}
		return contract.IdleForStrangers(c, arena.ErrNoCharacter)
	},
	Run: give,
}

// namesake returns what a fighter holds under the name of a gift, or nil.
func (f *fighter) namesake(t *rounds.Table, gift rounds.Record) rounds.Record {
	return lists.First(append(t.Held(f.ID), t.Holdings(f)...), func(r rounds.Record) bool { return parser.Fold(r.Head().Name) == parser.Fold(gift.Head().Name) })
}

// addsUpWith reports whether two potions differ only in their uses.
func (p *power) addsUpWith(other *power) bool {
	same := *other
	same.Sheet, same.Uses = p.Sheet, p.Uses
	return same == *p && p.Uses+other.Uses <= maxUses
}

func needGivable(t *rounds.Table, gift rounds.Record, to *fighter) error {
	potion, isPower := gift.(*power)
	held := to.namesake(t, gift)
	other, _ := held.(*power)
	switch name := gift.Head().Name; {
	case !isCompanion(t, fighterOf(t, gift.Head().Holder), to):
		return refuseStranger(to)
	case isPower && !potion.Spent:
		return rounds.Refusef("%s is its owner's for good. Only a power with spent=yes can be handed over.", name)
	case gift.Head().Holder == to.ID:
		return rounds.Refusef("%s has %s already. Name someone else.", to.Name, name)
	case held != nil && (!isPower || other == nil || !potion.addsUpWith(other)):
		return rounds.Refusef("%s has a different %s. !rename one of the two first.", to.Name, name)
	case held == nil && len(t.Holdings(to)) >= maxPowers:
		return rounds.Refusef("%s holds %d things, which is the most.", to.Name, maxPowers)
	}
	return needIdle(t, to)
}

func give(c *rounds.Call) error {
	from, to, gift := c.Character().(*fighter), rounds.Given[*fighter](c, recipientArg), rounds.Given[rounds.Record](c, giftArg)
	if err := needGivable(c.Table, gift, to); err != nil {
		return err
	}
	from.Errands++
	// If approval is asked for later, what no CM has seen must not have a clean owner.
	to.Approved = to.Approved && (from.Approved || from.Player == 0)
	c.Narrate(rounds.Event{Kind: gave, Actor: from.Ref(), Targets: []rounds.Ref{to.Ref()}, With: gift.Head().Ref()},
		"%s gives %s to %s.", from, gift.Head().Name, to)
	if held, ok := to.namesake(c.Table, gift).(*power); ok {
		held.Uses, gift.(*power).Uses = held.Uses+gift.(*power).Uses, 0
		return c.Delete(gift)
	}
	c.Revise(gift, func(s *rounds.Sheet) { s.Holder, s.Secret = to.ID, to.Secret })
	return nil
}

// OffersAtRest are healing those who need it, and handing potions over.
func (rules) OffersAtRest(v arena.Visitor) []rounds.Question {
	f, _ := v.Own.(*fighter)
	if f == nil || v.InFight(f) {
		return nil
	}
	t := v.Table
	useful := offer.Few(lists.Filter(f.powers(t), func(p *power) bool { return p.Spent || p.onlyRestores() }))
	if len(useful) == 0 {
		return nil
	}
	people := offer.Few(lists.Filter(offer.Sheets[*fighter](t, "char"), func(other *fighter) bool { return other != f && !other.Secret }))
	var uses, gifts []rounds.Choice
	for _, p := range useful {
		works := p.onlyRestores() && f.needUsable(fights.Of(t, f), p) == nil
		for _, other := range append([]*fighter{f}, people...) {
			if works && other.HP < other.MaxHP && (other.down() || p.Heal != "") && p.needRestorable(t, f, other) == nil {
				uses = append(uses, offer.At(rounds.Choice{Command: `use "` + p.Name + `" on`, Verb: "Use", With: p.Name, Hint: p.hint(t, "")}, other))
			}
			if t.NeedApproved(f) == nil && needGivable(t, p, other) == nil {
				gifts = append(gifts, offer.At(rounds.Choice{Command: `give "` + p.Name + `" to`, Verb: "Give", With: p.Name}, other))
			}
		}
	}
	return offer.Question(offer.Key("between", f.ID, f.Errands), "Between fights.", append(uses, gifts...)...)
}
