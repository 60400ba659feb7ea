package classic

import (
	"cmp"
	"rollbot/internal/budget"
	"rollbot/parser"
	"rollbot/powers"
	"slices"
)

// harmWorth is that of a power's terms on an enemy.
func (t *tactician) harmWorth(target *fighter, p *power) (worth float64) {
	if !p.DoesMoreThanHeal() {
		return 0
	}
	if !p.Self {
		worth = -t.effectWorth(target, p)
	}
	for _, e := range t.fight.BurdenOf(target).Effects {
		if p.Dispel && t.fight.IsBlessing(target, &e) {
			worth += t.worthOf(target, &e) + float64(e.Soak)
		}
	}
	sap := t.fight.Mean(p.Sap)
	if !target.Hidden {
		sap = min(sap, float64(target.Stamina))
	}
	return worth + staminaWorth*sap + 0.1*float64(min(p.Delay, 5))
}

func (t *tactician) healWorth(f *fighter, p *power) float64 {
	healed := min(t.fight.Mean(p.Heal), float64(f.MaxHP-f.HP))
	if 2*f.HP <= f.MaxHP {
		return healed
	}
	return healed / 2
}

func (t *tactician) summonWorth(p *power) float64 {
	if p.Summon == 0 {
		return 0
	}
	npc := fighterOf(t.fight.Table, p.Summon)
	if t.fight.SummonObstacle(t.self, npc) != "" {
		return 0
	}
	return horizon*t.threat(npc) + float64(npc.MaxHP)/2
}

func (t *tactician) helpWorth(ally *fighter, p *power) float64 {
	t.fight.Budget.Spend(budget.Event)
	if ally.down() {
		return t.fight.Mean(p.Revival(ally.MaxHP)) + horizon*t.threat(ally)
	}
	worth := t.healWorth(ally, p) + staminaWorth*min(-t.fight.Mean(p.Sap), float64(ally.cap(t.fight.Table)-ally.Stamina))
	if !p.Self {
		worth += t.effectWorth(ally, p)
	}
	for _, e := range t.fight.BurdenOf(ally).Effects {
		if p.Cure && t.fight.IsAffliction(ally, &e) {
			worth += 1 + t.fight.Mean(e.Terms.Poison)*float64(min(max(1, e.Left), horizon))
		}
	}
	return worth
}

// effectWorth is what a power's effects are worth to their bearer, and is below 0 for harmful ones.
func (t *tactician) effectWorth(bearer *fighter, p *power) (worth float64) {
	burden := t.fight.BurdenOf(bearer)
	for _, e := range p.effects(t.fight.Table) {
		if e.By, e.On = t.self.ID, bearer.ID; burden.Like(&e) == nil {
			burden.ShrugOff(&e, t.fight.Round)
			worth += t.worthOf(bearer, &e) + t.unlockedWorth(bearer, &e)
		}
	}
	return worth * float64(cmp.Or(p.Chance, 100)) / 100
}

// expectedLength is in rounds, as far as the horizon.
func (t *tactician) expectedLength(e *powers.Effect) float64 {
	length := float64(min(max(1, e.Left), horizon))
	if e.Left == powers.WholeFight {
		length = horizon
	}
	if e.Save != 0 {
		length = min(length, 1/max(0.01, chance(0, e.Save, false, 0)))
	}
	if cost := e.Upkeep.Stamina; cost > 0 && e.By == t.self.ID {
		length = min(length, float64(t.self.Stamina/cost))
	}
	return length
}

// worthOf is what one effect's terms are worth to its bearer.
func (t *tactician) worthOf(bearer *fighter, e *powers.Effect) float64 {
	terms, length := &e.Terms, t.expectedLength(e)
	deals, takes := t.threat(bearer), t.incoming
	if t.fight.Opposed(t.self, bearer) {
		takes = t.threat(t.self)
	}
	poison := powers.Damage{Amount: int(t.fight.Mean(terms.Poison) + 0.5)}
	poison.Typed(e.Type, t.fight.TermsOn(bearer))
	// Points on a roll soon stop helping.
	points := func(n int) float64 { return pointShare * float64(max(-5, min(n, 4))) }
	worth := length * (points(terms.Hit)*deals + points(terms.Dodge)*takes/2 + usualLanding*float64(terms.Boost) + min(takes, usualLanding*float64(terms.Armor)))
	worth += min(t.fight.Mean(terms.Shield), length*takes)
	worth += min(length*t.fight.Mean(terms.Regen), float64(bearer.MaxHP-bearer.HP)+takes)
	worth -= min(length*float64(poison.Amount), float64(bearer.MaxHP))
	worth += length * takes * float64(terms.Reflect) / 100
	worth += min(length, float64(e.ImmunityLeft)) * takes
	worth -= min(length, float64(e.StunLeft)) * deals * stunShare
	if terms.Silence {
		bare := usualLanding * fists(t.fight.Table).strength(t.fight.Table)
		worth -= min(length, float64(e.SilenceLeft)) * (deals - bare) * stunShare
	}
	if terms.Taunt {
		worth += length * t.tauntWorth(bearer)
	}
	return worth
}

// tauntWorth is that of drawing a round's attacks from the frailest ally.
func (t *tactician) tauntWorth(bearer *fighter) float64 {
	frailest := slices.MinFunc(t.allies, func(a, b *fighter) int { return a.HP - b.HP })
	if bearer.taunts(t.fight) || bearer.HP <= 2*frailest.HP {
		return 0
	}
	return t.incoming * float64(len(t.allies)) / 2
}

// unlockedWorth is what the bearer gains by the powers that require an effect.
func (t *tactician) unlockedWorth(bearer *fighter, e *powers.Effect) (worth float64) {
	if bearer != t.self {
		return 0
	}
	for _, p := range t.locked {
		if parser.Fold(p.Requires) == parser.Fold(e.Name) {
			worth = max(worth, t.expectedLength(e)*(usualLanding*p.strength(t.fight.Table)-t.threat(bearer)))
		}
	}
	return worth
}

// backflowWorth is what comes back to the fighter from a hit: what it drains, less what is reflected.
func (t *tactician) backflowWorth(target *fighter, p *power, damage float64) float64 {
	reflected := target.Terms.Reflect
	if target.Hidden {
		reflected = 0 // Or the choice would give it away.
	}
	for _, e := range t.fight.BurdenOf(target).Effects {
		reflected += e.Terms.Reflect
	}
	return min(damage*float64(p.Drain)/100, float64(t.self.MaxHP-t.self.HP)) - damage*float64(min(100, reflected))/100
}

// priceBesides is what a power takes besides its cost: its recoil, its upkeep, and itself if it is spent.
func (t *tactician) priceBesides(p *power) (price float64) {
	if p.Recoil != "" {
		if price = t.fight.Mean(p.Recoil); 1.5*price >= float64(t.self.HP) {
			price += horizon * t.threat(t.self)
		}
	}
	if p.Spent && 2*t.self.HP > t.self.MaxHP {
		price += t.incoming
	}
	return price + staminaWorth*float64(p.Upkeep.Stamina)*horizon/2
}
