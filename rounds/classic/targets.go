package classic

import (
	"rollbot/internal/lists"
	"rollbot/powers"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"slices"
	"strings"
)

// chosenTargets returns whom an argument names, or else the only enemy.
func chosenTargets(c *rounds.Call, fight *arena.Fight, arg *rounds.Arg, f *fighter, p *power, command string) ([]rounds.ID, error) {
	targets := rounds.Only[arena.Combatant](c.Sheets(arg))
	if targets == nil {
		targets = fight.Enemies(f)
		if !c.Has(arg) {
			targets = openToAttack(fight, targets)
		}
		if len(targets) > 1 && !c.Has(arg) {
			example := command + " " + targets[0].Head().Name
			if p.Accuracy == area && arg.Or != "" {
				example = command + " " + arg.Or
			}
			if c.Has(anyPowerArg) {
				example += " with " + p.Name
			}
			return nil, rounds.Refusef("Say whom: %s, as in !%s", rounds.Some(rounds.Names(targets), "or"), example)
		}
	}
	targets = thoseLeft(c, arg, targets, func(target *fighter) bool { return targetable(fight, target.ID) && target != f })
	if slices.Contains(targets, arena.Combatant(f)) {
		return nil, rounds.Refusef("%s cannot be their own target. Name someone else.", f.Name)
	}
	return checkTargets(targets, p.Accuracy == area && arg.Many, p, func(target *fighter) error {
		if err := needTarget(fight, target); err != nil || len(targets) > 1 {
			return err
		}
		return needHeedsTaunts(fight, f, p, target)
	})
}

// thoseLeft reads "Goblin*" as those that can still be targets.
func thoseLeft(c *rounds.Call, arg *rounds.Arg, named []arena.Combatant, suits func(*fighter) bool) []arena.Combatant {
	left := lists.Filter(named, func(target arena.Combatant) bool { return suits(target.(*fighter)) })
	if len(left) > 0 && strings.HasSuffix(c.Text(arg), "*") {
		return left
	}
	return named
}

func checkTargets(targets []arena.Combatant, several bool, p *power, need func(*fighter) error) ([]rounds.ID, error) {
	var ids []rounds.ID
	for _, target := range targets {
		if err := need(target.(*fighter)); err != nil {
			return nil, err
		}
		if slices.Contains(ids, target.Head().ID) {
			return nil, rounds.Refusef("%s is named twice. Name each target once.", target.Head().Name)
		}
		ids = append(ids, target.Head().ID)
	}
	if len(ids) > 1 && !several {
		return nil, rounds.Refusef("Several targets need an area power, and no first-strike. Name one for %s.", p.Name)
	}
	return ids, nil
}

func needTarget(fight *arena.Fight, target *fighter) error {
	if err := fight.NeedPresent(target); err != nil {
		return err
	}
	if target.down() {
		return rounds.Refusef("%s is down. Name someone who is standing.", target.Name)
	}
	return nil
}

// impliedTarget returns the actor's only enemy, or else the one whom they have declared on.
func impliedTarget(c *rounds.Call) rounds.Record {
	fight := fights.For(c)
	f := userOf(c, fight)
	enemies := fight.Enemies(f)
	if turn := roundOf(fight).turnOf(f.ID); len(enemies) > 1 && turn != nil {
		enemies = slices.DeleteFunc(enemies, func(enemy arena.Combatant) bool { return !slices.Contains(turn.Plan.Targets, enemy.Head().ID) })
	}
	if len(enemies) != 1 {
		return nil
	}
	return enemies[0]
}

func (f *fighter) taunts(fight *arena.Fight) bool {
	return f.Terms.Taunt || f.isUnder(fight, func(e *powers.Effect) bool { return e.Terms.Taunt })
}

// openToAttack returns those of some enemies who taunt, or all if none does.
func openToAttack(fight *arena.Fight, enemies []arena.Combatant) []arena.Combatant {
	taunts := func(enemy arena.Combatant) bool { return enemy.(*fighter).taunts(fight) }
	if slices.ContainsFunc(enemies, taunts) {
		return lists.Filter(enemies, taunts)
	}
	return enemies
}

// needHeedsTaunts refuses an attack on one target that passes a taunter by, or that would only make the target one.
func needHeedsTaunts(fight *arena.Fight, f *fighter, p *power, target *fighter) error {
	if p.Taunt && !p.Self && !p.isWeapon(fight.Table) {
		return rounds.Refusef("%s goes on whoever is to draw the attacks. Type just !use %s", p.Name, rounds.Typed(p.Name))
	}
	if !slices.ContainsFunc(fight.Entrants, func(e *arena.Entrant) bool { return fighterOf(fight.Table, e.ID).taunts(fight) }) {
		return nil
	}
	open := openToAttack(fight, fight.Enemies(f))
	if len(open) > 0 && open[0].(*fighter).taunts(fight) && !slices.Contains(open, arena.Combatant(target)) {
		return rounds.Refusef("%s is taunted, so an attack on one target must be on %s.", f.Name, rounds.Some(rounds.Names(open), "or"))
	}
	return nil
}

// reaches reports whether a use of a power could do anything for a fighter.
func (p *power) reaches(fight *arena.Fight, user *fighter, id rounds.ID) bool {
	if targetable(fight, id) {
		return !p.onlyRevives()
	}
	return p.Revive != "" && !p.raisesOwner() && fight.Present(id) && !fight.Opposed(user, fighterOf(fight.Table, id)) && !slices.Contains(paymentsOf(fight).Revived, id)
}

func (p *power) needReaches(fight *arena.Fight, user, target *fighter) error {
	switch {
	case p.reaches(fight, user, target.ID):
		return nil
	case p.Revive == "" || !fight.Present(target.ID):
		return needTarget(fight, target)
	case !target.down():
		return rounds.Refusef("%s is standing, and %s only raises a fallen ally.", target.Name, p.Name)
	case fight.Opposed(user, target):
		return rounds.Refusef("%s is an enemy, and %s raises only allies.", target.Name, p.Name)
	}
	return rounds.Refusef("%s has been revived in this fight, and nobody is twice.", target.Name)
}

// helped returns those of a user's side whom a power reaches, in join order.
func (p *power) helped(fight *arena.Fight, user *fighter) []arena.Combatant {
	if p.Revive == "" {
		return fight.Allies(user)
	}
	return lists.Filter(fight.Everyone(), func(c arena.Combatant) bool { return !fight.Opposed(user, c) && p.reaches(fight, user, c.Head().ID) })
}

func (turn *turn) hasTargetLeft(fight *arena.Fight) bool {
	return slices.ContainsFunc(turn.Plan.Targets, func(id rounds.ID) bool {
		if turn.Plan.isUse() {
			return powerOf(fight.Table, turn.Plan.Power).reaches(fight, fighterOf(fight.Table, turn.Fighter), id)
		}
		return targetable(fight, id)
	})
}
