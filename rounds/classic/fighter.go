package classic

import (
	"slices"
	"strconv"

	"rollbot/internal/lists"
	"rollbot/powers"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// fighter is a char or an npc.
type fighter struct {
	arena.Fighter
	HP         int             `json:"hp"`
	MaxHP      int             `json:"maxhp"`
	Stamina    int             `json:"stamina"`
	MaxStamina int             `json:"maxstamina"`
	Auto       standingAnswers `json:"auto,omitzero"`
	// Errands counts its uses and gifts between fights, so that a button for one works once.
	Errands int `json:"errands,omitempty"`
	// Terms are always on.
	Terms powers.Terms `json:"terms,omitzero"`
}

func fightersOf(combatants []arena.Combatant) []*fighter {
	return lists.Map(combatants, func(c arena.Combatant) *fighter { return c.(*fighter) })
}

func fighterOf(t *rounds.Table, id rounds.ID) *fighter {
	return rounds.Load[*fighter](t, id)
}

func (f *fighter) down() bool {
	return f.HP == 0
}

// toldBriefly reports whether the room gets only the totals of the rolls that the bot makes for a fighter.
func (f *fighter) toldBriefly(fight *arena.Fight) bool {
	return fight.Crowded() || fight.KindOf(f).NPC
}

func charKind() *rounds.Kind {
	return &rounds.Kind{
		Name: "char", Aliases: []string{"character"}, Summary: "A player's character.", Playable: true,
		New:    func() rounds.Record { return &fighter{} },
		Fields: fighterFields("off"),
		Settle: settleFighter,
	}
}

func npcKind() *rounds.Kind {
	kind := charKind()
	kind.Name, kind.Aliases, kind.Summary, kind.NPC = "npc", nil, "Someone whom the CM runs, or whom a player's power summons.", true
	kind.Fields = append(arena.Veiled(fighterFields("roll, dodge"), "maxstamina", "auto"), rounds.HiddenField)
	return kind
}

func fighterFields(auto string) []*rounds.Field {
	fields := append(
		arena.HealthFields("20", "Full health.", func(f *fighter) (hp, maxHP *int) { return &f.HP, &f.MaxHP }),
		rounds.IntField(rounds.Field{
			Name: "stamina", Aliases: []string{"stam"}, Default: "10", Max: "maxstamina", Veil: rounds.Withheld,
			Summary: "What powers are paid with. On a new sheet it also sets maxstamina.",
		}, 0, rounds.MaxAmount, func(f *fighter) *int { return &f.Stamina }),
		rounds.IntField(rounds.Field{
			Name: "maxstamina", Default: "10", Summary: "Full stamina.",
		}, 0, rounds.MaxAmount, func(f *fighter) *int { return &f.MaxStamina }),
		rounds.ReadOnly(rounds.Field{
			Name: "cap", Summary: "The most stamina that its health allows.", Veil: rounds.Withheld,
		}, func(t *rounds.Table, f *fighter) string { return strconv.Itoa(f.cap(t)) }),
		arena.TeamField,
		rounds.PlayerField,
		autoField(auto),
		arena.TargetField,
		rounds.ReadOnly(rounds.Field{Name: "state", Default: "up", Quiet: true, Summary: "up or down."}, stateOf),
	)
	terms := powers.SheetFields(func(r rounds.Record) *powers.Terms { return &r.(*fighter).Terms })
	return slices.Concat(fields, arena.Without(terms, string(arena.AC)), orderFields(), fights.EffectFields())
}

func stateOf(_ *rounds.Table, f *fighter) string {
	if f.down() {
		return "down"
	}
	return "up"
}

func settleFighter(t *rounds.Table, r rounds.Record, edit rounds.Edit) error {
	f := r.(*fighter)
	if edit.Made {
		arena.MatchPair(edit, "hp", &f.HP, &f.MaxHP)
		arena.MatchPair(edit, "stamina", &f.Stamina, &f.MaxStamina)
		if f.MaxHP == 0 {
			return rounds.Refusef("A fighter needs some health. Give hp=1 or more.")
		}
	}
	arena.NoteImmunity(t, f.Terms, edit)
	f.HP = min(f.HP, f.MaxHP)
	f.Stamina = min(f.Stamina, f.cap(t))
	return nil
}

// Combatant implements arena.Rules.
func (rules) Combatant(_ *rounds.Table, r rounds.Record) arena.Combatant {
	if f, ok := r.(*fighter); ok {
		return f
	}
	return nil
}

// Standing implements arena.Rules.
func (rules) Standing(_ *rounds.Table, c arena.Combatant) bool {
	return !c.(*fighter).down()
}

// Unfit implements arena.Rules.
func (rules) Unfit(_ *rounds.Table, c arena.Combatant) error {
	switch f := c.(*fighter); {
	case !f.down():
		return nil
	case f.Player == 0:
		return rounds.Refusef("%s is down. Type !as %s recover first.", f.Name, rounds.Typed(f.Name))
	default:
		return rounds.Refusef("%s is down. Type !recover first.", f.Name)
	}
}

// targetable reports whether a fighter is there to be hit or healed.
func targetable(fight *arena.Fight, id rounds.ID) bool {
	return fight.Present(id) && !fighterOf(fight.Table, id).down()
}
