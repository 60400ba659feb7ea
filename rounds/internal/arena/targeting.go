package arena

import (
	"math"
	"slices"

	"rollbot/parser"
	"rollbot/rounds"
)

// targeting is how a fighter that plays by itself chooses among its enemies.
type targeting string

const (
	weakest   targeting = "weakest"
	strongest targeting = "strongest"
	atRandom  targeting = "random"
	spread    targeting = "spread"
)

var targetings = []targeting{weakest, strongest, atRandom, spread}

const aimed rounds.EventKind = "aimed"

var usualTargeting = rounds.ChoiceSetting(rounds.Rule{
	Name: "targeting", Default: string(weakest),
	Summary: "Whom those on !auto attack: weakest, strongest, random, or spread (whoever has the fewest attacks on them this round).",
}, targetings...)

// TargetField is the field "target" of any Combatant.
var TargetField = &rounds.Field{
	Name: "target", Quiet: true, Optional: true, Summary: "Whom it attacks on !auto: weakest, strongest, random or spread. With none, the house rule targeting says.",
	Veil:    rounds.Withheld,
	Options: []string{rounds.None, string(weakest), string(strongest), string(atRandom), string(spread)},
	Get:     func(t *rounds.Table, r rounds.Record) string { return string(targetingOf(t, r.(Combatant))) },
	Unset:   func(r rounds.Record) bool { return r.(Combatant).Core().Targeting == "" },
	Set: func(_ *rounds.Table, r rounds.Record, a parser.Assignment) (err error) {
		var chosen targeting
		if parser.Fold(a.Value) != rounds.None {
			chosen, err = parser.Choice(a.Value, targetings...)
		}
		r.(Combatant).Core().Targeting = chosen
		return err
	},
}

func targetingOf(t *rounds.Table, c Combatant) targeting {
	if own := c.Core().Targeting; own != "" {
		return own
	}
	return usualTargeting.In(t)
}

// ChooseTarget returns whom a fighter attacks unasked. enemies are in join order,
// and attacksOn counts those on one of them in this round.
func ChooseTarget[B Body](f *Fight, c Combatant, enemies []B, attacksOn func(B) int) B {
	switch targetingOf(f.Table, c) {
	case strongest:
		return extreme(enemies, -1)
	case atRandom:
		roll := f.Roll(c, "target", rounds.Pool(1, len(enemies)))
		chosen := enemies[max(1, roll.Value())-1]
		f.Emit(rounds.Event{Kind: aimed, Actor: c.Head().Ref(), Targets: []rounds.Ref{chosen.Head().Ref()}, Roll: &roll})
		return chosen
	case spread:
		var leastAttacked []B
		fewest := math.MaxInt
		for _, enemy := range enemies {
			switch attacks := attacksOn(enemy); {
			case attacks < fewest:
				fewest, leastAttacked = attacks, []B{enemy}
			case attacks == fewest:
				leastAttacked = append(leastAttacked, enemy)
			}
		}
		return extreme(leastAttacked, 1)
	}
	return extreme(enemies, 1)
}

var healthWords = []string{"down", "critical", "bloodied", "hurt", "unhurt"}

// extreme returns the first of those with the least health, or for a sign of -1
// the most. Hidden health counts only by its word, so that the choice tells the
// room nothing more.
func extreme[B Body](bodies []B, sign int) B {
	rank := func(b B) int {
		gauge := b.Health()
		return sign * slices.Index(healthWords, rounds.Health(gauge.Value, gauge.Max, true).Word)
	}
	shown := -1
	for i, b := range bodies {
		if !b.Head().Hidden && (shown < 0 || sign*b.Health().Value < sign*bodies[shown].Health().Value) {
			shown = i
		}
	}
	chosen := -1
	for i, b := range bodies {
		if (i == shown || b.Head().Hidden) && (chosen < 0 || rank(b) < rank(bodies[chosen])) {
			chosen = i
		}
	}
	return bodies[chosen]
}
