package classic

import (
	"rollbot/powers"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// landing is a power on its way to one target.
type landing struct {
	user, target *fighter
	power        *power
	// rollWasToCome is set if the power has just disrupted the target's action.
	rollWasToCome bool
}

func (l landing) cause() rounds.Event {
	return rounds.Event{Actor: l.user.Ref(), With: l.power.Ref()}
}

// hit lands an attack or a counter. The attacker's heal comes only with the first of a roll.
func (l landing) hit(fight *arena.Fight, first bool) {
	p := l.power
	if p.damage() != "0" || !p.DoesMoreThanHeal() {
		event := arena.HealthEvent(rounds.Damaged, l.target, l.cause(), fight.Roll(l.user, "damage", p.damage().Expr()))
		damage := powers.Damage{Amount: event.Roll.Value()}
		if p.damage() == "0" {
			l.target.Hurt(fight, event)
		} else {
			damage.Boost(fight.TermsOn(l.user))
			fight.Strike(l.target, event, damage, p.Type)
		}
	}
	if first && p.Heal != "" && p.Damage != "" && targetable(fight, l.user.ID) {
		l.heal(fight, l.user)
	}
	l.applyTerms(fight)
}

func (l landing) heal(fight *arena.Fight, whom *fighter) {
	whom.Heal(fight.Table, arena.HealthEvent(rounds.Healed, whom, l.cause(), fight.Roll(l.user, "healing", l.power.Heal.Expr())))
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
	if p.Lasts() && targetable(fight, bearer.ID) {
		effect := p.Effect(p.Ref())
		effect.By, effect.On, effect.AwaitsInitiative = l.user.ID, bearer.ID, p.Initiative != 0
		effect.Waiting = !roundOf(fight).turnOf(bearer.ID).rollToCome() && (bearer != l.target || !l.rollWasToCome)
		fight.Afflict(effect)
	}
	roundOf(fight).noteStuns(fight)
}

// afterLanding does what comes once for a roll, after its last target.
func afterLanding(fight *arena.Fight, user *fighter, p *power) {
	if p.Summon != 0 && targetable(fight, user.ID) {
		if npc := fighterOf(fight.Table, p.Summon); fight.Summon(user, npc, int(p.Rounds)) {
			npc.Auto.Attack = !npc.Auto.Tactics
		}
	}
	if p.Ruling {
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

// stepEnding ends the round: ticks, then rests, and then the effects run down.
func (r *round) stepEnding(fight *arena.Fight) arena.Progress {
	ticked := fight.TickNext(func(c arena.Combatant) {
		fight.Tick(c.(*fighter), func(*powers.Effect) bool { return true })
		fight.Regenerate(c.(*fighter))
	})
	if ticked {
		return arena.Moved
	}
	for _, turn := range r.Turns {
		if turn.Plan.Action == resting && !turn.Out {
			fighterOf(fight.Table, turn.Fighter).rest(fight)
		}
	}
	fight.RunDownEffects()
	return arena.RoundOver
}
