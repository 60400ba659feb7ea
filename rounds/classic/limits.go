package classic

import (
	"slices"

	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// payments records, for one fight, when the powers that have limits were paid for.
type payments struct {
	Powers map[rounds.ID]payment `json:"powers,omitempty"`
}

type payment struct {
	Times int `json:"times"`
	// Round is that of the last time.
	Round int `json:"round"`
}

func paymentsOf(fight *arena.Fight) *payments {
	return arena.State[payments](fight, "payments")
}

func (p *power) counted() bool {
	return p.Uses > 0 || p.Cooldown > 0
}

func (p *power) countPayment(fight *arena.Fight) {
	if !p.counted() {
		return
	}
	all := paymentsOf(fight)
	if all.Powers == nil {
		all.Powers = map[rounds.ID]payment{}
	}
	all.Powers[p.ID] = payment{all.Powers[p.ID].Times + 1, fight.Round}
}

// limit is what keeps a power from being ready.
type limit int

const (
	noLimit limit = iota
	outOfUses
	coolingDown
	tooHealthy
)

// limit returns the one that holds for a power of the fighter's now.
func (f *fighter) limit(fight *arena.Fight, p *power) limit {
	if p.counted() {
		switch paid := paymentsOf(fight).Powers[p.ID]; {
		case p.Uses > 0 && paid.Times >= p.Uses:
			return outOfUses
		case p.Cooldown > 0 && paid.Times > 0 && fight.Round <= paid.Round+p.Cooldown:
			return coolingDown
		}
	}
	if p.Below > 0 && int64(f.HP)*100 > int64(f.MaxHP)*int64(p.Below) {
		return tooHealthy
	}
	return noLimit
}

// needUsable refuses a power that its limits forbid, or that the fighter cannot pay for.
func (f *fighter) needUsable(fight *arena.Fight, p *power) error {
	switch f.limit(fight, p) {
	case outOfUses:
		return rounds.Refusef("%s has had its %s for this fight. Choose another power.", p.Name, rounds.Count(p.Uses, "use"))
	case coolingDown:
		return rounds.Refusef("%s is cooling down until round %d. Choose another power.", p.Name, paymentsOf(fight).Powers[p.ID].Round+p.Cooldown+1)
	case tooHealthy:
		return rounds.Refusef("%s needs %s to be at or below %d%% of full health. Choose another power.", p.Name, f.Name, p.Below)
	}
	return f.needStamina(fight.Table, p)
}

// usable returns the powers that are ready, and that the fighter can pay for.
func (f *fighter) usable(fight *arena.Fight) []*power {
	return slices.DeleteFunc(f.powers(fight.Table), func(p *power) bool { return !f.canPay(p) || f.limit(fight, p) != noLimit })
}

var readyField = rounds.ReadOnly(rounds.Field{Name: "ready", Default: "yes", Quiet: true, Summary: "Whether its uses, cooldown and below allow it now."},
	func(t *rounds.Table, p *power) string {
		if owner := fighterOf(t, p.Holder); owner.limit(fights.Of(t, owner), p) != noLimit {
			return "no"
		}
		return "yes"
	})

// summonsInVain reports whether all that a power does is a summon to which nobody would come.
func (p *power) summonsInVain(fight *arena.Fight, f *fighter) bool {
	rest := p.Power
	rest.Summon = 0
	return p.Summon != 0 && !rest.HasTerms() && p.damage() == "0" && fight.SummonObstacle(f, fighterOf(fight.Table, p.Summon)) != ""
}
