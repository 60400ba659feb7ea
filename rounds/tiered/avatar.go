package tiered

import (
	"cmp"
	"slices"
	"strconv"

	"rollbot/parser"
	"rollbot/powers"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

const healthPerTier = 20

// The two kinds of one type. A sheet changes between them as souls come and go.
const (
	possessedKind   = "avatar"
	unpossessedKind = "creature"
)

type state string

const (
	alive     state = "alive"
	body      state = "body"
	harvested state = "harvested"
	gone      state = "gone"
)

// avatar is a body. Its Holder is its soul; with none it is a creature, and
// only then do its team and its traits, other than the tier, mean anything.
type avatar struct {
	arena.Fighter
	characterTraits
	HP     int   `json:"hp"`
	MaxHP  int   `json:"maxhp"`
	Move   int   `json:"move"`
	Vacant bool  `json:"vacant,omitempty"`
	State  state `json:"state"`
	// Terms are always on.
	Terms powers.Terms `json:"terms,omitzero"`
}

func (a *avatar) possessed() bool {
	return a.Holder != 0
}

// character returns who acts through the avatar.
func (a *avatar) character(t *rounds.Table) character {
	if a.possessed() {
		return characterOf(t, a.Holder)
	}
	return a
}

// items returns what the avatar has, in the order it got them.
func (a *avatar) items(t *rounds.Table) []*item {
	items := slices.DeleteFunc(rounds.Only[*item](t.Held(a.ID)), func(it *item) bool { return it.Destroyed })
	slices.SortFunc(items, func(a, b *item) int { return cmp.Compare(a.Got, b.Got) })
	return items
}

// knownItems returns those of its items that the speaker may know of.
func (a *avatar) knownItems(t *rounds.Table) []*item {
	known := t.Holdings(a)
	return slices.DeleteFunc(a.items(t), func(it *item) bool { return !slices.Contains(known, rounds.Record(it)) })
}

func (a *avatar) worn(t *rounds.Table, number func(*item) int) int {
	total := 0
	for _, held := range t.Held(a.ID) {
		if it := held.(*item); it.Worn {
			total += number(it)
		}
	}
	return total
}

func (a *avatar) ac(t *rounds.Table) int {
	return a.worn(t, func(it *item) int { return it.AC })
}

func (a *avatar) needAlive() error {
	if a.State != alive {
		return rounds.Refusef("%s is dead. Only a CM raises the dead, with !set %s hp=N", a.Name, rounds.Typed(a.Name))
	}
	return nil
}

// livingAvatar returns the avatar that a name stands for: itself, or a soul's only one.
func livingAvatar(t *rounds.Table, r rounds.Record) (*avatar, error) {
	switch r := r.(type) {
	case *avatar:
		return r, r.needAlive()
	case *soul:
		avatars := avatarsOf(t, r)
		if len(avatars) == 1 {
			return avatars[0], nil
		}
		return nil, cmp.Or(rules{}.Unfit(t, r), rounds.Refusef("%s has several avatars. Name %s.", r.Name, rounds.Series(rounds.Names(avatars), "or")))
	}
	return nil, arena.NoHealth(r)
}

func allAvatars(t *rounds.Table) []*avatar {
	return rounds.Only[*avatar](append(t.All(possessedKind), t.All(unpossessedKind)...))
}

func avatarKind() *rounds.Kind {
	return &rounds.Kind{
		Name: possessedKind, Summary: "A body that a soul possesses.", HeldBy: []string{"char"}, HolderField: "soul",
		New:    func() rounds.Record { return &avatar{} },
		Fields: avatarFields(),
		Settle: settleAvatar,
		Gone:   func(r rounds.Record) bool { return r.(*avatar).State == gone },
		Permit: func(_ *rounds.Call, r rounds.Record, edit rounds.Edit) error {
			if !edit.Made && edit.Sets("hp") {
				return r.(*avatar).needAlive()
			}
			return nil
		},
	}
}

func creatureKind() *rounds.Kind {
	return &rounds.Kind{
		Name: unpossessedKind, Aliases: []string{"npc"}, Summary: "A body with no soul. It is a character of its own, which the CM runs.",
		Playable: true, NPC: true, CMOnly: true,
		New: func() rounds.Record { return &avatar{} },
		Fields: append(
			arena.Veiled(slices.Concat(avatarFields(), characterFields()), "tier", "ac", "move", "items", "exhaustion", "auto"),
			rounds.HiddenField),
		Settle:   settleAvatar,
		Deleting: fights.RemoveDeleted,
	}
}

// soulTierField keeps an avatar's own tier from being taken for the one at which it fights.
func soulTierField() *rounds.Field {
	field := rounds.Field{
		Name: "soul_tier", Optional: true, Summary: "Its soul's tier, at which it fights, if that is not its own.",
	}
	return rounds.ReadOnly(field, func(t *rounds.Table, a *avatar) string {
		if tier := a.character(t).traits().Tier; tier != a.Tier {
			return strconv.Itoa(tier)
		}
		return ""
	})
}

func avatarFields() []*rounds.Field {
	return slices.Concat(
		[]*rounds.Field{tierField("", "From 1 to 5; at first its soul's, or 1."), soulTierField()},
		arena.HealthFields("", "Full health; at first 20 for each tier.", func(a *avatar) (hp, maxHP *int) { return &a.HP, &a.MaxHP }),
		[]*rounds.Field{
			rounds.ReadOnly(rounds.Field{Name: "ac", Summary: "The sum over what it wears."},
				func(t *rounds.Table, a *avatar) string { return strconv.Itoa(a.ac(t)) }),
			rounds.IntField(rounds.Field{Name: "move", Default: "30", Summary: "How far it moves in a turn."},
				0, rounds.MaxAmount, func(a *avatar) *int { return &a.Move }),
			rounds.ReadOnly(rounds.Field{Name: "moved", Default: "0", Quiet: true, Summary: "How far it has moved in this turn."},
				func(t *rounds.Table, a *avatar) string {
					return strconv.Itoa(orderOf(fights.Of(t, a)).Turn.Moved[a.ID])
				}),
			soulField(),
			avatarTeamField(),
			rounds.FlagField(rounds.Field{Name: "vacant", Default: "no", Earned: true, Summary: "Whether a soul may !invade it."},
				func(a *avatar) *bool { return &a.Vacant }),
			rounds.ReadOnly(rounds.Field{Name: "items", Summary: "What it has, in the order it got them."},
				func(t *rounds.Table, a *avatar) string { return rounds.List(rounds.Names(a.items(t))) }),
			rounds.ReadOnly(rounds.Field{Name: "state", Default: string(alive), Quiet: true, Summary: "alive, body, harvested or gone."},
				func(_ *rounds.Table, a *avatar) string { return string(a.State) }),
		}, avatarTermFields())
}

// avatarTeamField is its character's team, since a soul's avatars are one side.
func avatarTeamField() *rounds.Field {
	field := *arena.TeamField
	field.Get = func(t *rounds.Table, r rounds.Record) string { return arena.TeamField.Get(t, r.(*avatar).character(t)) }
	field.Export = func(_ *rounds.Table, r rounds.Record) string { return r.(*avatar).Team }
	field.Set = func(t *rounds.Table, r rounds.Record, a parser.Assignment) error {
		return arena.TeamField.Set(t, r.(*avatar).character(t), a)
	}
	return &field
}

func settleAvatar(t *rounds.Table, r rounds.Record, edit rounds.Edit) error {
	a := r.(*avatar)
	if edit.Made {
		a.Tier = cmp.Or(a.Tier, a.character(t).traits().Tier, 1)
		if !edit.Sets("hp") && !edit.Sets("maxhp") {
			a.HP = healthPerTier * a.Tier
		}
		arena.MatchPair(edit, "hp", &a.HP, &a.MaxHP)
		// Only a copy of a body gives both, and is made dead.
		if a.HP == 0 && a.MaxHP > 0 && !a.possessed() {
			a.State = body
		} else if a.HP == 0 {
			return rounds.Refusef("An avatar needs some health. Give hp=1 or more.")
		}
	}
	arena.NoteImmunity(t, a.Terms, edit)
	a.HP = min(a.HP, a.MaxHP)
	if a.HP > 0 {
		a.State = alive
	} else if a.State == alive {
		a.die(fights.Of(t, a))
	}
	if s, ok := a.character(t).(*soul); ok {
		return needRoom(t, s, 0)
	}
	return nil
}
