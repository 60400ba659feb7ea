package classic

import (
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/offer"
)

// Practice offers a spar, unless the visitor would be on the partner's side.
func (rules) Practice(v arena.Visitor) []rounds.Choice {
	var own, partners string
	if v.Own != nil {
		own = parser.Fold(v.Own.Core().Team)
	}
	if id := freePartner(v.Table).ID; id != 0 {
		partners = parser.Fold(fighterOf(v.Table, id).Team)
	}
	if v.Own != nil && v.KindOf(v.Own).NPC || own != "" && own == partners {
		return nil
	}
	return []rounds.Choice{{Command: "spar", Verb: "Spar", Hint: "a practice fight"}}
}

// Stage implements arena.Rules.
func (rules) Stage(fight *arena.Fight) string {
	r := roundOf(fight)
	stage := offer.Key(r.Phase, len(r.undeclared()), r.Done)
	if x := r.Exchange; x != nil {
		stage = offer.Key(stage, len(x.Targets), x.Offer)
	}
	if r.Use != nil {
		stage = offer.Key(stage, "use", len(r.Use.Targets))
	}
	if holder := r.nextHolder(); holder != nil {
		stage = offer.Key(stage, "held", holder.Fighter)
	}
	return stage
}
