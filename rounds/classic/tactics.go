package classic

import (
	"math"
	"slices"

	"rollbot/internal/budget"
	"rollbot/internal/lists"
	"rollbot/powers"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// The tactics put a worth, in health, on each thing that a fighter could declare,
// and take the best. The figures below are rough, and assume the usual 2d6.
const (
	// horizon is how many rounds ahead they look.
	horizon = 4
	// usualLanding is the share of attacks that hit and are not dodged.
	usualLanding = 0.5
	// pointShare is the share of an attack's worth that 1 on its roll makes.
	pointShare = 0.2
	// stunShare is how much of an action a stun takes, since its stamina is kept.
	stunShare = 0.7
	// staminaWorth is what a point is worth when it is given or taken.
	staminaWorth = 0.6
)

// tactician weighs the moves of one fighter.
type tactician struct {
	fight           *arena.Fight
	self, target    *fighter
	enemies, allies []*fighter
	// locked are the powers that require an effect.
	usable, locked []*power
	// incoming is the damage that each ally can expect in a round.
	incoming float64
}

// tacticalPlan returns what a sensible player would declare. target is whom they would attack.
func tacticalPlan(fight *arena.Fight, f, target *fighter, enemies []*fighter) plan {
	t := tactician{fight: fight, self: f, target: target, enemies: enemies, allies: fightersOf(fight.Allies(f))}
	own := f.powers(fight.Table)
	t.locked = lists.Filter(own, func(p *power) bool { return p.Requires != "" })
	t.usable = f.usableOf(fight, own)
	t.incoming = t.threat(target) * float64(len(enemies)) / float64(len(t.allies))

	price := t.staminaPrice()
	var best plan
	bestWorth := math.Inf(-1)
	consider := func(p plan, worth float64) {
		if worth > bestWorth {
			best, bestWorth = p, worth
		}
	}
	for _, p := range append([]*power{fists(fight.Table)}, t.usable...) {
		if p.ID != 0 && fight.Budget.Spent() {
			break
		}
		planned, worth := t.weighUse(p)
		if p.isWeapon(t.fight.Table) {
			planned, worth = t.weighAttack(p)
		}
		consider(planned, (worth-price*float64(p.Cost)-t.priceBesides(p))/float64(1+p.Charge))
	}
	consider(plan{Action: resting}, t.restWorth())
	consider(plan{Action: defending}, t.defenceWorth())
	return best
}

// threat is the damage that a fighter can be expected to deal in a round.
func (t *tactician) threat(f *fighter) float64 {
	most := t.fight.Mean(fists(t.fight.Table).damage())
	for _, p := range f.usable(t.fight) {
		most = max(most, p.strength(t.fight.Table)+t.fight.Mean(p.Poison))
	}
	return most * usualLanding
}

// staminaPrice is what a point of stamina would buy later: the most that any weapon
// makes of one, beyond fists, if the fight will outlast the stamina.
func (t *tactician) staminaPrice() (price float64) {
	if t.nearDefeat() {
		return 0
	}
	_, free := t.weighAttack(fists(t.fight.Table))
	for _, p := range t.usable {
		if p.Cost == 0 || p.Uses > 0 || p.Charge > 0 || !p.isWeapon(t.fight.Table) || t.fight.Budget.Spent() {
			continue
		}
		_, worth := t.weighAttack(p)
		// Wounds take about a third of the stamina before it can be spent.
		length := t.healthOf(t.target) * float64(len(t.enemies)) / float64(len(t.allies)) / max(1, worth)
		scarcity := min(1, 1.5*length*float64(p.Cost)/float64(t.self.Stamina))
		price = max(price, 0.8*scarcity*scarcity*(worth-free)/float64(p.Cost))
	}
	if t.self.Stamina+restGain > t.self.cap(t.fight.Table) {
		return price / 2 // The next wound would take some of it anyway.
	}
	return price
}

func (t *tactician) nearDefeat() bool {
	return float64(t.self.HP) < 2*t.incoming
}

// chance returns that of 2d6 and a bonus reaching a number, and of a dodge then failing.
func chance(bonus, needed int, mayDodge bool, dodgeBonus int) (total float64) {
	ways := func(sum int) float64 { return float64(6-max(sum-7, 7-sum)) / 36 }
	for sum := max(2, needed-bonus); sum <= 12; sum++ {
		lands := 1.0
		for dodge := max(2, sum+bonus-dodgeBonus+1); mayDodge && dodge <= 12; dodge++ {
			lands -= ways(dodge)
		}
		total += ways(sum) * lands
	}
	return total
}

func (t *tactician) weighAttack(p *power) (plan, float64) {
	targets := []*fighter{t.target}
	if p.Accuracy == area {
		targets = t.enemies
	}
	planned, r := plan{Action: attacking, Power: p.ID, Speed: p.Speed}, roundOf(t.fight)
	var worth, likeliest, dealt float64
	for _, target := range targets {
		t.fight.Budget.Spend(budget.Event)
		odds := chance(t.fight.Bonus(t.self, arena.Hit, t.self), r.difficulty(p, target.ID), !t.fight.Stunned(target), t.fight.Bonus(target, arena.Dodge, target))
		damage := t.damageTo(t.self, target, p)
		dealt, likeliest = dealt+damage, max(likeliest, odds)
		worth += odds * t.backflowWorth(target, p, damage)
		if damage < t.healthOf(target) {
			worth += odds * (damage + t.harmWorth(target, p))
		} else {
			worth += odds * (damage + 2*t.threat(target))
		}
		planned.Targets = append(planned.Targets, target.ID)
	}
	if p.Uses > 0 && dealt < 0.6*t.fight.Mean(p.damage()) && len(t.enemies) > len(targets) && !t.nearDefeat() {
		return planned, 0 // An ultimate is kept for an enemy that is worth it.
	}
	own := t.summonWorth(p)
	if p.Damage != "" {
		own += t.healWorth(t.self, p)
	}
	if p.Self {
		own += t.effectWorth(t.self, p)
	}
	return planned, worth + likeliest*own
}

// damageTo returns the mean damage that a hit would do.
func (t *tactician) damageTo(attacker, target *fighter, p *power) float64 {
	if p.damage() == "0" {
		return 0
	}
	const scale = 10 // Damage is summed in whole numbers.
	terms := t.fight.TermsOn(target)
	rolled := t.fight.Mean(p.damage())
	if p.Crit > 0 {
		rolled *= 1 + min(1, chance(0, p.Crit, false, 0)/usualLanding)
	}
	damage := powers.Damage{Amount: int(scale*rolled) + scale*t.fight.TermsOn(attacker).Boost()}
	damage.Typed(p.Type, terms)
	mean := float64(damage.Amount) / scale
	if !p.Pierce {
		mean = max(0, mean-float64(terms.Sum(func(t *powers.Terms) int { return t.Armor })))
	}
	return min(mean*float64(max(1, p.Hits)), t.healthOf(target))
}

// healthOf takes hidden health to be ample, so that no choice gives it away.
func (t *tactician) healthOf(f *fighter) float64 {
	const ample = 50
	if f.Hidden && f != t.self {
		return ample
	}
	return float64(f.HP)
}

// weighUse aims a power that is no weapon at whoever gains most by it.
func (t *tactician) weighUse(p *power) (plan, float64) {
	planned, worth := plan{Action: using, Power: p.ID, Speed: p.Speed, Targets: []rounds.ID{t.self.ID}}, 0.0
	if p.isWeapon(t.fight.Table) {
		return planned, 0
	}
	allies := t.allies
	if p.Revive != "" {
		allies = fightersOf(p.helped(t.fight, t.self))
	}
	if len(allies) == 0 {
		return planned, math.Inf(-1)
	}
	if planned.Targets[0] = allies[0].ID; p.Accuracy == area {
		planned.Targets = nil
	}
	for _, ally := range allies {
		switch gain := t.helpWorth(ally, p); {
		case p.Accuracy == area:
			planned.Targets, worth = append(planned.Targets, ally.ID), worth+gain
		case gain > worth || gain == worth && ally == t.self:
			planned.Targets[0], worth = ally.ID, gain
		}
	}
	worth += t.summonWorth(p)
	if p.Self {
		worth += t.effectWorth(t.self, p)
	}
	return planned, worth * chance(t.fight.Bonus(t.self, arena.Hit, t.self), p.Accuracy.hitsOn(), false, 0)
}

// restWorth is that of the stamina that a rest brings, less the dodge that it gives up.
func (t *tactician) restWorth() float64 {
	room := t.self.cap(t.fight.Table) - t.self.Stamina
	var best float64
	for _, p := range t.self.powers(t.fight.Table) {
		if p.Cost > t.self.Stamina && p.Cost <= t.self.Stamina+room && t.self.limit(t.fight, p) == noLimit && p.isWeapon(t.fight.Table) && !t.fight.Budget.Spent() {
			_, worth := t.weighAttack(p)
			best = max(best, worth/(1+float64(p.Cost)/restGain))
		}
	}
	return best - 0.4*t.incoming
}

// defenceWorth is what all-out defence would waste of the heavy, costly attacks
// that have been declared on the fighter. Against others it only puts things off.
func (t *tactician) defenceWorth() (worth float64) {
	for _, turn := range roundOf(t.fight).Turns {
		if turn.Plan.Action != attacking || turn.charging() || !slices.Contains(turn.Plan.Targets, t.self.ID) {
			continue
		}
		attacker, p := fighterOf(t.fight.Table, turn.Fighter), powerOf(t.fight.Table, turn.Plan.Power)
		if damage := t.damageTo(attacker, t.self, p); 4*damage >= float64(t.self.HP) && (p.Cost > restGain || p.Uses > 0) {
			odds := func(needed int) float64 {
				return chance(t.fight.Bonus(attacker, arena.Hit, attacker), needed, true, t.fight.Bonus(t.self, arena.Dodge, t.self))
			}
			// A wound costs stamina too, and their power is spent either way.
			worth += 1.5 * damage * (odds(p.Accuracy.hitsOn()) - odds(p.Accuracy.hitsOn()+defenceBonus))
		}
	}
	return worth
}
