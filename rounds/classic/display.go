package classic

import (
	"cmp"
	"fmt"

	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/offer"
)

// Playing implements arena.Rules. An action is played until all have answered it.
func (rules) Playing(fight *arena.Fight) (phase string, current rounds.ID) {
	switch r := roundOf(fight); {
	case r.Phase == declaring:
		return "declaring moves", 0
	case r.Exchange != nil:
		current = r.Exchange.Attacker
	case r.Use != nil:
		current = r.Use.User
	case r.Done < len(r.Order):
		current = r.Order[r.Done]
	}
	return "playing the moves", current
}

// Gear names a fighter's powers.
func (rules) Gear(t *rounds.Table, id rounds.ID) []string {
	return offer.GearLine("Powers", rounds.Names(rounds.Only[*power](t.Holdings(t.Sheet(id)))))
}

// Idle implements arena.Rules.
func (rules) Idle() string {
	return "!fight NICK challenges someone, !fight opens one for all, and !spar is a practice bout."
}

// Aftermath implements arena.Rules.
func (rules) Aftermath(*arena.Fight) string {
	return speech.Own("Wounds last until you !recover, or call a !rematch.")
}

// Describe implements arena.Rules.
func (rules) Describe(fight *arena.Fight, view *rounds.View) {
	r, contested := roundOf(fight), fight.Contested()
	for i := range view.Members {
		member := &view.Members[i]
		f := fighterOf(fight.Table, member.ID)
		member.Gauges = []rounds.Gauge{f.Health(), f.stamina()}
		turn := r.turnOf(f.ID)
		if member.Out != "" || r.Phase == "" {
			continue
		}
		switch {
		case turn == nil || turn.Out:
			member.Out = "acts next round"
		case !contested:
		case turn.Plan.Action == "":
			member.Notes = append(member.Notes, fmt.Sprint("initiative ", turn.Initiative))
		case !turn.Spent:
			member.Notes = append(member.Notes, "will "+speech.Text(turn.Plan.describe(fight.Table, f)).Plain())
		}
	}
	view.Phase = cmp.Or(string(r.Phase), view.Phase)
	view.Order = r.places(fight.Table)
	if r.Phase != "" {
		view.Summary = fmt.Sprintf("Round %d.", view.Round)
	}
	if x := r.Exchange; x != nil && x.Offer != "" {
		verb := map[question]string{askDodge: "hit", askCounter: "missed"}[x.Offer]
		view.Summary += fmt.Sprintf(" %s has %s %s with %s.",
			fight.Sheet(x.Attacker).Head().Name, verb, fight.Sheet(x.Targets[0]).Head().Name, powerOf(fight.Table, x.Power).Name)
	}
}
