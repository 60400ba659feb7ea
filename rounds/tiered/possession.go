package tiered

import (
	"cmp"
	"slices"

	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

var invadedArg = &rounds.Arg{
	Name: "AVATAR", Noun: "living avatar",
	Among: func(c *rounds.Call) []rounds.Record {
		return rounds.Records(slices.DeleteFunc(allAvatars(c.Table), func(a *avatar) bool { return a.State != alive }))
	},
}

var invadeCommand = &rounds.Command{
	Name: "invade", Aliases: []string{"possess"}, Args: []*rounds.Arg{invadedArg},
	Summary:  "Has your soul take a living creature that a CM has marked vacant. In a fight it costs an action.",
	Examples: []string{"invade Deer"},
	Ready: fights.With(func(c *rounds.Call, fight *arena.Fight) error {
		ch, err := actorOnTurn(c, fight)
		if err != nil {
			return err
		}
		if _, ok := ch.(*soul); !ok {
			return rounds.Refusef("%s is a creature, and has no soul to invade with. Only a char can.", ch.Head().Name)
		}
		return checkActionsLeft(fight, ch, 1)
	}),
	Run: fights.With(invade),
}

func invade(c *rounds.Call, fight *arena.Fight) error {
	s, a := mustActor(c, fight).(*soul), rounds.Given[*avatar](c, invadedArg)
	switch {
	case a.possessed():
		return rounds.Refusef("%s is possessed by %s. Choose a vacant creature.", a.Name, a.character(c.Table).Head().Name)
	case !a.Vacant && c.As == nil:
		return rounds.Refusef("%s is not vacant. A CM can allow it with !set %s vacant=yes", a.Name, rounds.Typed(a.Name))
	}
	if theirs := fights.Of(c.Table, a); theirs.Holds(a.ID) && !theirs.Holds(s.ID) && (theirs.Locked || fights.FightOf(c.Table, s) != 0) {
		return rounds.Refusef("%s is in fight %d, and %s is not. Wait until it ends.", a.Name, theirs.Number, s.Name)
	}
	if err := cmp.Or(checkNotInterfering(fight, s, a), needRoom(c.Table, s, 1)); err != nil {
		return err
	}
	spendAction(fight, s)
	a.setSoul(c.Table, s)
	c.Narrate(rounds.Event{Kind: invaded, Actor: s.Ref(), Targets: []rounds.Ref{a.Ref()}}, "%s invades %s (%s).", s, a, a.brief(c.Table))
	return nil
}

// setSoul gives the avatar to a soul, or with nil to none. What it had as a
// character of its own does not carry over.
func (a *avatar) setSoul(t *rounds.Table, s *soul) {
	if ready := preparedBy(t, a.character(t)); ready != nil && ready.Holder == a.ID {
		a.character(t).traits().Prepared = 0
	}
	fight := fights.Of(t, a)
	a.dropEffects(fight)
	fight.Erase(a.ID)
	a.characterTraits, a.Team, a.Mods, a.Vacant = characterTraits{Tier: a.Tier}, "", nil, false
	t.Revise(a, func(sheet *rounds.Sheet) {
		sheet.Kind, sheet.Holder, sheet.Player, sheet.Hidden = unpossessedKind, 0, 0, false
		if s != nil {
			sheet.Kind, sheet.Holder = possessedKind, s.ID
		}
	})
}

func soulField() *rounds.Field {
	field := rounds.ReadOnly(rounds.Field{Name: "soul", Earned: true, Summary: "The char that possesses it. With none it is a creature."},
		func(t *rounds.Table, a *avatar) string {
			if !a.possessed() {
				return ""
			}
			return a.character(t).Head().Name
		})
	field.Set = func(t *rounds.Table, r rounds.Record, value parser.Assignment) error {
		a := r.(*avatar)
		if parser.Fold(value.Value) == rounds.None {
			if a.possessed() {
				a.setSoul(t, nil)
			}
			return nil
		}
		s, err := rounds.FindOne[*soul](t, value.Value, "char")
		if err == nil && a.Holder != s.ID {
			a.setSoul(t, s)
		}
		return err
	}
	return field
}
