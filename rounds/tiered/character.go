package tiered

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollbot/dice"
	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

const (
	topTier       = 5
	maxExhaustion = 100
)

// character is a sheet that takes turns, which is a soul or a creature.
type character interface {
	arena.Combatant
	traits() *characterTraits
}

// characterTraits is the part of a sheet that makes it a character.
type characterTraits struct {
	Tier       int       `json:"tier"`
	Exhaustion int       `json:"exhaustion,omitempty"`
	Prepared   rounds.ID `json:"prepared,omitempty"`
	// PreparedAt is the avatar at whose turn a prepared strike fires by itself.
	PreparedAt rounds.ID `json:"prepared_at,omitempty"`
	// Auto has its turns played by the tactic.
	Auto bool `json:"auto,omitempty"`
	// Tactics has it use consumables too.
	Tactics bool `json:"tactics,omitempty"`
}

func (c *characterTraits) traits() *characterTraits {
	return c
}

// soul is a player's character.
type soul struct {
	arena.Fighter
	characterTraits
}

func characterOf(t *rounds.Table, id rounds.ID) character {
	return rounds.Load[character](t, id)
}

// avatarsOf returns a character's living avatars.
func avatarsOf(t *rounds.Table, ch character) []*avatar {
	return slices.DeleteFunc(allAvatarsOf(t, ch), func(a *avatar) bool { return a.State != alive || a.Deleted })
}

// allAvatarsOf has the dead too. A creature is its own avatar.
func allAvatarsOf(t *rounds.Table, ch character) []*avatar {
	if creature, ok := ch.(*avatar); ok {
		return []*avatar{creature}
	}
	return rounds.Only[*avatar](t.Held(ch.Head().ID))
}

// wornBy adds up a number over all that a character's avatars wear.
func wornBy(t *rounds.Table, ch character, number func(*item) int) int {
	return lists.Sum(avatarsOf(t, ch), func(a *avatar) int { return a.worn(t, number) })
}

func soulKind() *rounds.Kind {
	return &rounds.Kind{
		Name: "char", Aliases: []string{"character", "soul"}, Summary: "A player's character: a soul, which acts through avatars.", Playable: true,
		New:    func() rounds.Record { return &soul{} },
		Fields: append([]*rounds.Field{tierField("1", "From 1 to 5. It gives the tier dice, the actions in a turn and the most avatars."), arena.TeamField, fights.EffectFields()[0]}, characterFields()...),
		Settle: func(t *rounds.Table, r rounds.Record, _ rounds.Edit) error { return needRoom(t, r.(*soul), 0) },
	}
}

func tierField(initial, summary string) *rounds.Field {
	return rounds.IntField(rounds.Field{Name: "tier", Default: initial, Summary: summary}, 1, topTier, func(ch character) *int { return &ch.traits().Tier })
}

func characterFields() []*rounds.Field {
	return []*rounds.Field{
		rounds.IntField(rounds.Field{
			Name: "exhaustion", Default: "0", Quiet: true, Summary: "Each level takes 1 off its d20s.",
		}, 0, maxExhaustion, func(ch character) *int { return &ch.traits().Exhaustion }),
		rounds.PlayerField,
		autoField,
		arena.TargetField,
		rounds.ReadOnly(rounds.Field{Name: "avatars", Quiet: true, Summary: "Its living avatars."}, func(t *rounds.Table, ch character) string {
			return rounds.List(rounds.Names(avatarsOf(t, ch)))
		}),
		rounds.ReadOnly(rounds.Field{Name: "initiative", Summary: "Its initiative in this fight."}, func(t *rounds.Table, ch character) string {
			if p := orderOf(fights.Of(t, ch)).placeOf(ch.Head().ID); p != nil {
				return strconv.Itoa(p.Initiative)
			}
			return ""
		}),
		rounds.ReadOnly(rounds.Field{Name: "actions", Default: "0", Quiet: true, Summary: "The actions left in its turn."}, func(t *rounds.Table, ch character) string {
			if turn := orderOf(fights.Of(t, ch)).Turn; turn.Of == ch.Head().ID {
				return strconv.Itoa(turn.Left)
			}
			return "0"
		}),
		rounds.ReadOnly(rounds.Field{Name: "prepared", Summary: "The item whose reaction is ready."}, func(t *rounds.Table, ch character) string {
			if it := preparedBy(t, ch); it != nil {
				return it.Name
			}
			return ""
		}),
	}
}

// needRoom refuses if a soul's tier does not cover its avatars and some more.
func needRoom(t *rounds.Table, s *soul, more int) error {
	if len(avatarsOf(t, s))+more > s.Tier {
		return rounds.Refusef("At tier %d, %s holds at most %s. Raise the tier, or !delete one.", s.Tier, s.Name, rounds.Count(s.Tier, "living avatar"))
	}
	return nil
}

var tierDice = rounds.NewSetting(rounds.Rule{
	Name: "tier_dice", Default: "1d4, 2d6, 3d8, 4d10, 5d12",
	Summary: "The dice of tiers 1 to 5.",
}, parseTierDice, func(pools []dice.Expr) string {
	return rounds.List(lists.Map(pools, dice.Expr.String))
})

func parseTierDice(text string) ([]dice.Expr, error) {
	parts := strings.Split(text, ",")
	if len(parts) == 1 {
		parts = strings.Fields(text)
	}
	if len(parts) != topTier {
		return nil, fmt.Errorf("give dice for each of the %d tiers, as in 1d4, 2d6, 3d8, 4d10, 5d12", topTier)
	}
	pools := make([]dice.Expr, topTier)
	for i, part := range parts {
		var err error
		pools[i], err = parser.ParseDice(strings.TrimSpace(part), nil)
		if err != nil {
			return nil, err
		}
	}
	return pools, nil
}

func diceOf(t *rounds.Table, ch character) dice.Expr {
	return tierDice.In(t)[ch.traits().Tier-1]
}

// Combatant implements arena.Rules.
func (rules) Combatant(t *rounds.Table, r rounds.Record) arena.Combatant {
	switch r := r.(type) {
	case *soul:
		return r
	case *avatar:
		return r.character(t)
	}
	return nil
}

// Standing implements arena.Rules.
func (rules) Standing(t *rounds.Table, c arena.Combatant) bool {
	return len(avatarsOf(t, c.(character))) > 0
}

// Unfit implements arena.Rules.
func (r rules) Unfit(t *rounds.Table, c arena.Combatant) error {
	if r.Standing(t, c) {
		return nil
	}
	if creature, ok := c.(*avatar); ok {
		return creature.needAlive()
	}
	return rounds.Refusef("%s has no living avatar. !invade one, or make one with !new avatar NAME.", c.Head().Name)
}
