package classic

import (
	"cmp"
	"slices"

	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

var usedPowerArg = powerArg(false, userOf)

var useCommand = &rounds.Command{
	Name: "use", Verbs: []string{"cast"}, Args: []*rounds.Arg{usedPowerArg, targetsArg, moveArg},
	Summary: "Declares a power on yourself, or on those you name; an area power takes all, for your side. " +
		"Aimed at an enemy, one that does harm is an attack. Between fights, one that only heals, cures or revives works at once.",
	Examples: []string{"use Mend on Bob", "use Mend"},
	Ready: fights.With(func(c *rounds.Call, fight *arena.Fight) error {
		if idleCharacter(c, fight) != nil {
			return nil
		}
		return needDeclaring(c, fight)
	}),
	Run: fights.With(declareUse),
}

// use is a power that has worked, and lands on each of its targets in turn.
type use struct {
	User    rounds.ID   `json:"user"`
	Power   rounds.ID   `json:"power"`
	Targets []rounds.ID `json:"targets"`
}

func declareUse(c *rounds.Call, fight *arena.Fight) error {
	if idle := idleCharacter(c, fight); idle != nil {
		return useBetweenFights(c, fight, idle)
	}
	f, p := mustActor(c, fight), chosenPower(c, usedPowerArg)
	if p.ID == 0 {
		return rounds.Refusef("Fists are for hitting. Type !attack")
	}
	if c.IsImplied(targetsArg) && !p.isWeapon(c.Table) {
		return rounds.Refusef("%s does no harm, so say whom by name, as in !use %s on %s", p.Name, rounds.Typed(p.Name), rounds.Typed(f.Name))
	}
	planned := plan{Action: using, Power: p.ID, Moving: c.Has(moveArg), Speed: p.Speed}
	var err error
	if c.Sheets(targetsArg) == nil && p.harmful(c.Table) || aimsAtEnemy(c, fight, f) && p.Attacks(p.meantDamage()) && !p.onlyRevives() {
		planned.Action = attacking
		planned.Targets, err = chosenTargets(c, fight, targetsArg, f, p, "attack")
	} else {
		planned.Targets, err = targetsOfUse(c, fight, f, p)
	}
	if err := cmp.Or(err, f.needUsable(fight, p)); err != nil {
		return err
	}
	r := roundOf(fight)
	r.declare(fight, r.turnOf(f.ID), planned)
	if planned.Action == using && aimsAtEnemy(c, fight, f) && p.damage() != "0" {
		c.Sayf("A use deals no damage; !attack would hurt.")
	}
	return nil
}

func aimsAtEnemy(c *rounds.Call, fight *arena.Fight, f *fighter) bool {
	return slices.ContainsFunc(c.Sheets(targetsArg), func(r rounds.Record) bool { return fight.Opposed(f, r.(*fighter)) })
}

// targetsOfUse returns those who are named, the user's side for "all", or else the user.
func targetsOfUse(c *rounds.Call, fight *arena.Fight, f *fighter, p *power) ([]rounds.ID, error) {
	targets := rounds.Only[arena.Combatant](c.Sheets(targetsArg))
	switch {
	case p.raisesOwner():
		return nil, p.refuseAsMove()
	case targets != nil:
	case c.Has(targetsArg):
		targets = p.helped(fight, f)
	case p.onlyRevives():
		if targets = p.helped(fight, f); len(targets) > 1 {
			return nil, rounds.Refusef("Say whom: %s, as in !use %s on %s", rounds.Some(rounds.Names(targets), "or"), rounds.Typed(p.Name), targets[0].Head().Name)
		}
	default:
		targets = []arena.Combatant{f}
	}
	if len(targets) == 0 {
		return nil, errNoneFallen
	}
	targets = thoseLeft(c, targetsArg, targets, func(target *fighter) bool { return p.reaches(fight, f, target.ID) })
	return checkTargets(targets, p.Accuracy == area, p, func(target *fighter) error { return p.needReaches(fight, f, target) })
}

// rollUse judges the roll for a power that is not an attack. Defence does not
// count against it, and nobody reacts to it.
func (r *round) rollUse(fight *arena.Fight, f *fighter, p *power, targets []rounds.ID, roll rounds.Roll) {
	// Its recoil may have felled a target, who is then still named.
	if left := lists.Filter(targets, func(id rounds.ID) bool { return p.reaches(fight, f, id) }); len(left) > 0 {
		targets = left
	}
	event := rounds.Event{Kind: rounds.Used, Actor: f.Ref(), With: p.Ref(), Roll: &roll, Needed: p.Accuracy.hitsOn(), Outcome: string(fails)}
	if roll.Value() >= event.Needed {
		event.Outcome = string(works)
	}
	event.Targets = refsOf(fight.Table, targets)
	fight.Announce(event, ".")
	switch {
	case event.Result() == fails:
	case p.HasTerms():
		r.Use = &use{User: f.ID, Power: p.ID, Targets: targets}
	case p.damage() != "0" && fight.Opposed(f, fighterOf(fight.Table, targets[0])):
		fight.Sayf("Its effect is the CM's to apply; !attack would hurt.")
	default:
		fight.Sayf("Its effect is the CM's to apply.")
	}
}

func (r *round) stepUse(fight *arena.Fight) {
	u := r.Use
	l := landing{user: fighterOf(fight.Table, u.User), target: fighterOf(fight.Table, u.Targets[0]), power: powerOf(fight.Table, u.Power)}
	if l.power.reaches(fight, l.user, l.target.ID) {
		l.dispel(fight)
		l.restore(fight)
	}
	l.applyTerms(fight)
	u.Targets = u.Targets[1:]
	if len(u.Targets) == 0 {
		r.Use = nil
		afterLanding(fight, l.user, l.power)
	}
}
