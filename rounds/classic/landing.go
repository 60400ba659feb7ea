package classic

import (
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/powers"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"slices"
)

// landing is a power on its way to one target.
type landing struct {
	user, target *fighter
	power        *power
	// rollWasToCome is set if the power has just disrupted the target's action.
	rollWasToCome bool
	critical      bool
}

func (l landing) cause() rounds.Event {
	return rounds.Event{Actor: l.user.Ref(), With: l.power.Ref()}
}

// hit lands an attack or a counter. The attacker's heal comes only with the first of a roll.
func (l landing) hit(fight *arena.Fight, first bool) {
	p := l.power
	rollDamage := func() rounds.Event {
		return arena.HealthEvent(rounds.Damaged, l.target, l.cause(), fight.Roll(l.user, "damage", p.damage().Expr()))
	}
	l.dispel(fight)
	if p.damage() != "0" {
		finishes := p.finishes(l.target)
		fight.Strike(l.user, l.target, &p.Power, func() (rounds.Event, powers.Damage) {
			event := rollDamage()
			damage := powers.Damage{Amount: event.Roll.Value()}
			if l.critical {
				damage.Critical("a critical")
			} else if finishes {
				damage.Critical("a finishing blow")
			}
			damage.Boost(fight.TermsOn(l.user))
			return event, damage
		})
	} else if !p.DoesMoreThanHeal() {
		l.target.Hurt(fight, rollDamage())
	}
	if first && p.Heal != "" && p.Damage != "" && targetable(fight, l.user.ID) {
		l.heal(fight, l.user)
	}
	l.applyTerms(fight)
}

func (l landing) heal(fight *arena.Fight, whom *fighter) {
	whom.Heal(fight.Table, arena.HealthEvent(rounds.Healed, whom, l.cause(), fight.Roll(l.user, "healing", l.power.Heal.Expr())))
}

func (l landing) dispel(fight *arena.Fight) {
	if l.power.Dispel && targetable(fight, l.target.ID) {
		fight.Dispel(l.target)
	}
}

// restore has a use raise a target who is down, or heal one who stands.
func (l landing) restore(fight *arena.Fight) {
	switch {
	case l.target.down():
		l.revive(fight)
	case l.power.Heal != "":
		l.heal(fight, l.target)
	}
}

func (l landing) revive(fight *arena.Fight) {
	if fight.Open() {
		paymentsOf(fight).Revived = append(paymentsOf(fight).Revived, l.target.ID)
	}
	event := arena.HealthEvent(rounds.Healed, l.target, l.cause(), fight.Roll(l.user, "healing", l.power.Revival(l.target.MaxHP).Expr()))
	event.What, event.Amount = revival, max(1, event.Amount)
	if l.target.Hidden { // The amount would be all of its health.
		l.target.HP, event.Amount, event.Roll = min(l.target.MaxHP, event.Amount), 0, nil
	}
	l.target.Heal(fight.Table, event)
}

// secondLife returns the power that raises a fighter who has just been felled, or nil.
func (f *fighter) secondLife(fight *arena.Fight) *power {
	if !fight.Begun() || !fight.Present(f.ID) || slices.Contains(paymentsOf(fight).Revived, f.ID) {
		return nil
	}
	return lists.First(f.powers(fight.Table), func(p *power) bool { return p.raisesOwner() && f.canPay(p) && f.limit(fight, p) == noLimit })
}

// applyTerms lands those that an attack and a use have alike.
func (l landing) applyTerms(fight *arena.Fight) {
	p := l.power
	if !p.DoesMoreThanHeal() {
		return
	}
	if targetable(fight, l.target.ID) {
		if p.Sap != "" {
			l.target.sap(fight, l.cause(), fight.Roll(l.user, "sap", p.Sap.Expr()))
		}
		if p.Delay > 0 {
			roundOf(fight).delay(fight, l.target, p.Delay)
		}
		if p.Cure {
			fight.Cure(l.target)
		}
	}
	bearer := l.target
	if p.Self {
		bearer = l.user
	}
	effects := p.effects(fight.Table)
	if p.Applies != "" && !slices.ContainsFunc(effects, func(e powers.Effect) bool { return e.Condition }) {
		fight.Sayf("This table no longer keeps %s.", p.Applies)
	}
	canLast := targetable(fight, bearer.ID) && (!p.Upkeep.Needed || targetable(fight, l.user.ID))
	if effects != nil && canLast && fight.TakesHold(l.user, p, p.Chance) {
		for _, effect := range effects {
			effect.By, effect.On, effect.AwaitsInitiative = l.user.ID, bearer.ID, effect.Terms.Initiative != 0
			effect.Waiting = !roundOf(fight).turnOf(bearer.ID).rollToCome() && (bearer != l.target || !l.rollWasToCome)
			if effect.Waiting && effect.ImmunityLeft > 1 && roundOf(fight).threatens(bearer) {
				effect.ImmunityLeft-- // It is of use in this round already.
			}
			fight.Afflict(effect)
		}
	}
	roundOf(fight).noteStuns(fight)
}

// threatens reports whether an attack on a fighter is under way, or still to come in this round.
func (r *round) threatens(f *fighter) bool {
	return r.Exchange != nil && slices.Contains(r.Exchange.Targets, f.ID) || slices.ContainsFunc(r.Turns, func(turn *turn) bool {
		return turn.rollToCome() && !turn.Plan.isUse() && slices.Contains(turn.Plan.Targets, f.ID)
	})
}

// afterLanding does what comes once for a roll, after its last target.
func afterLanding(fight *arena.Fight, user *fighter, p *power) {
	if p.Summon != 0 && targetable(fight, user.ID) {
		if npc := fighterOf(fight.Table, p.Summon); fight.Summon(user, npc, int(p.Rounds)) {
			npc.Auto.Attack = !npc.Auto.Tactics
		}
	}
	if p.Ruling {
		if about, err := fight.Field(fight.KindOf(p), "about"); err == nil && about.Public(fight.Table, p) != rounds.None && !user.Hidden {
			fight.Sayf("%s: %s", p.Name, speech.Typed(parser.Shorten(about.Get(fight.Table, p), speech.LineWidth/2)))
		}
		fight.AwaitRuling(p.Name)
	}
}

// noteStuns marks the turns of those who are stunned, and takes their rolls away.
func (r *round) noteStuns(fight *arena.Fight) {
	for _, turn := range r.Turns {
		turn.Stunned = false
	}
	for _, e := range fight.Entrants {
		if !e.Stunned(e.ID) {
			continue
		}
		turn := r.turnOf(e.ID)
		if turn == nil {
			continue
		}
		turn.Stunned = true
		if !turn.rollToCome() {
			continue
		}
		fight.Announce(rounds.Event{
			Kind: lost, Actor: fight.Sheet(e.ID).Head().Ref(), With: powerOf(fight.Table, turn.Plan.Power).Ref(), What: byStun, Outcome: string(dropped),
		}, ".")
		if r.Phase == declaring {
			turn.Plan = plan{}
		} else {
			turn.Spent, turn.HoldsOn = true, false
		}
	}
}

// stepEnding ends the round: ticks, saves and rests; then the effects run down, and those that are left are paid for.
func (r *round) stepEnding(fight *arena.Fight) arena.Progress {
	ticked := fight.TickNext(func(c arena.Combatant) {
		fight.Tick(c.(*fighter), func(*powers.Effect) bool { return true })
		fight.Regenerate(c.(*fighter))
	})
	if ticked || r.saveNext(fight) {
		return arena.Moved
	}
	for _, turn := range r.Turns {
		if turn.Plan.Action == resting && !turn.Out {
			fighterOf(fight.Table, turn.Fighter).rest(fight)
		}
	}
	fight.RunDownEffects()
	fight.Release(func(e *powers.Effect) bool { return !targetable(fight, e.On) })
	for _, id := range fight.Keepers() {
		fighterOf(fight.Table, id).payUpkeep(fight)
	}
	return arena.RoundOver
}

// saveNext rolls the saves of the next fighter who has any. It reports false once none is left.
func (r *round) saveNext(fight *arena.Fight) bool {
	for r.Saved < len(fight.Entrants) {
		entrant := fight.Entrants[r.Saved]
		r.Saved++
		if slices.ContainsFunc(entrant.Effects, func(e powers.Effect) bool { return e.Save != 0 }) && targetable(fight, entrant.ID) {
			fight.RollSaves(fighterOf(fight.Table, entrant.ID))
			return true
		}
	}
	return false
}
