package classic

import (
	"slices"

	"rollbot/parser"
	"rollbot/powers"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// payments records what one fight has used up: when the powers that have limits were paid for.
type payments struct {
	Powers map[rounds.ID]payment `json:"powers,omitempty"`
	// Revived are the fighters whom a power has raised.
	Revived []rounds.ID `json:"revived,omitempty"`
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
	return p.Uses > 0 && !p.Spent || p.Cooldown > 0
}

func (p *power) countPayment(fight *arena.Fight) {
	if !p.counted() || !fight.Open() {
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
	silenced
	lacksEffect
)

// fizzles reports whether it also stops a power that was ready when it was declared.
func (l limit) fizzles() bool {
	return l != noLimit && l != tooHealthy
}

// limit returns the one that holds for a power of the fighter's now.
func (f *fighter) limit(fight *arena.Fight, p *power) limit {
	if p.counted() {
		switch paid := paymentsOf(fight).Powers[p.ID]; {
		case p.Uses > 0 && !p.Spent && paid.Times >= p.Uses:
			return outOfUses
		case p.Cooldown > 0 && paid.Times > 0 && fight.Round <= paid.Round+p.Cooldown:
			return coolingDown
		}
	}
	switch {
	case p.ID == 0:
	case f.isUnder(fight, func(e *powers.Effect) bool { return e.Terms.Silence }):
		return silenced
	case p.Requires != "" && !f.isUnder(fight, func(e *powers.Effect) bool { return parser.Fold(e.Name) == parser.Fold(p.Requires) }):
		return lacksEffect
	case p.Below > 0 && int64(f.HP)*100 > int64(f.MaxHP)*int64(p.Below):
		return tooHealthy
	}
	return noLimit
}

func (f *fighter) isUnder(fight *arena.Fight, matches func(*powers.Effect) bool) bool {
	if entrant := fight.Entrant(f.ID); entrant != nil {
		for i := range entrant.Effects {
			if matches(&entrant.Effects[i]) {
				return true
			}
		}
	}
	return false
}

// needUsable refuses a power that its limits forbid, or that the fighter cannot pay for.
func (f *fighter) needUsable(fight *arena.Fight, p *power) error {
	switch f.limit(fight, p) {
	case outOfUses:
		return rounds.Refusef("%s has had its %s for this fight. Choose another power.", p.Name, rounds.Count(p.Uses, "use"))
	case coolingDown:
		return rounds.Refusef("%s is cooling down until round %d. Choose another power.", p.Name, paymentsOf(fight).Powers[p.ID].Round+p.Cooldown+1)
	case silenced:
		return rounds.Refusef("%s is silenced, and has only fists. Type just !attack", f.Name)
	case lacksEffect:
		return rounds.Refusef("%s needs %s to be under %s. Choose another power.", p.Name, f.Name, p.Requires)
	case tooHealthy:
		return rounds.Refusef("%s needs %s to be at or below %d%% of full health. Choose another power.", p.Name, f.Name, p.Below)
	}
	return f.needStamina(fight.Table, p)
}

// usable returns the powers that are ready, and that the fighter can pay for.
func (f *fighter) usable(fight *arena.Fight) []*power {
	return f.usableOf(fight, f.powers(fight.Table))
}

func (f *fighter) usableOf(fight *arena.Fight, own []*power) []*power {
	return slices.DeleteFunc(own, func(p *power) bool { return !f.canPay(p) || f.limit(fight, p) != noLimit })
}

var readyField = rounds.ReadOnly(rounds.Field{Name: "ready", Default: "yes", Quiet: true, Summary: "Whether its limits allow it now."},
	func(t *rounds.Table, p *power) string {
		if owner := fighterOf(t, p.Holder); owner.limit(fights.Of(t, owner), p) != noLimit {
			return "no"
		}
		return "yes"
	})

// summonsInVain reports whether all that a power does is a summon to which nobody would come.
func (p *power) summonsInVain(fight *arena.Fight, f *fighter) bool {
	return p.Summon != 0 && p.doesOnly(func(rest *powers.Power) { rest.Summon = 0 }) && fight.SummonObstacle(f, fighterOf(fight.Table, p.Summon)) != ""
}
