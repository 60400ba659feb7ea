package classic

import (
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/powers"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"strings"
)

var droppedArg = &rounds.Arg{Name: "NAME", Form: rounds.Phrase, Optional: true}

var dropCommand = &rounds.Command{
	Name: "drop", Args: []*rounds.Arg{droppedArg},
	Summary:  "Ends an effect that you keep up, at any time and at no cost.",
	Examples: []string{"drop Wolf Form"},
	Ready: fights.With(func(c *rounds.Call, fight *arena.Fight) error {
		_, err := fight.Fighting(c)
		return contract.IdleForStrangers(c, err)
	}),
	Run: fights.With(drop),
}

func drop(c *rounds.Call, fight *arena.Fight) error {
	f, typed := mustActor(c, fight), parser.Fold(c.Text(droppedArg))
	kept := fight.KeptUpBy(f.ID)
	// A condition goes by its own name, and by its power's.
	calledBy := func(matches func(name, typed string) bool) []powers.Effect {
		return lists.Filter(kept, func(e powers.Effect) bool {
			return matches(parser.Fold(e.Name), typed) || matches(parser.Fold(c.Sheet(e.Source).Head().Name), typed)
		})
	}
	meant := calledBy(func(name, typed string) bool { return name == typed })
	if len(meant) == 0 {
		meant = calledBy(strings.HasPrefix)
	}
	switch {
	case kept == nil:
		return rounds.Refusef("%s keeps nothing up. Only a power with upkeep can be dropped.", f.Name)
	case len(meant) != 1:
		names := lists.Map(kept, func(e powers.Effect) string { return c.Sheet(e.Source).Head().Name })
		return rounds.Refusef("Say which to drop: %s.", rounds.Some(names, "or"))
	}
	fight.Release(func(e *powers.Effect) bool { return e.By == f.ID && e.Source == meant[0].Source })
	return nil
}

// payUpkeep pays for each effect that the fighter keeps up, from the oldest, and lets the rest go.
func (f *fighter) payUpkeep(fight *arena.Fight) {
	for _, kept := range fight.KeptUpBy(f.ID) {
		isKept := func(e *powers.Effect) bool { return e.Source == kept.Source }
		switch cost := kept.Upkeep.Stamina; {
		case cost > f.Stamina:
			fight.Release(isKept)
		case cost > 0:
			f.Stamina -= cost
			fight.Emit(rounds.Event{Kind: paid, Actor: f.Ref(), With: rounds.Ref{ID: kept.Source, Name: kept.Name}, Amount: cost})
			if !f.Hidden {
				fight.Sayf("%s keeps up %s (%s).", f, kept.Name, f.stamina())
			}
		}
	}
}
