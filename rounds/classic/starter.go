package classic

import (
	"fmt"
	"strings"

	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// starterPowers let the whole game be played with no set-up.
var starterPowers = []arena.Kit{
	{Name: "Jab", Values: "speed=1 cost=1 damage=1d6"},
	{Name: "Blast", Values: "speed=4 cost=3 damage=3d6"},
	{Name: "Wave", Values: "accuracy=area speed=6 cost=4 damage=2d6"},
}

// Newcomer implements arena.Rules.
func (rules) Newcomer(t *rounds.Table, player rounds.PersonID) (arena.Combatant, error) {
	return makeStarter(t, "char", t.Nick(player), player)
}

func makeStarter(t *rounds.Table, kind, name string, player rounds.PersonID) (*fighter, error) {
	made, err := t.Make(rounds.Blueprint{Kind: kind, Name: t.FreeName(t.Game.Kind(kind), name), Player: player})
	if err != nil {
		return nil, err
	}
	return made.(*fighter), arena.Equip(t, made, "power", starterPowers...)
}

// Introduce implements arena.Rules.
func (rules) Introduce(t *rounds.Table, c arena.Combatant) string {
	const mostShown = 6
	f := c.(*fighter)
	powers, strength := f.powers(t), strings.TrimSuffix(f.gauges()+", "+f.Terms.Words(), ", ")
	if f.Hidden {
		return f.gauges()
	}
	if powers == nil {
		return strength + "; fists only"
	}
	shown := lists.Map(powers[:min(len(powers), mostShown)], func(p *power) string { return p.brief(t) })
	if len(powers) > mostShown {
		shown = append(shown, "and more")
	}
	return strength + "; " + strings.Join(shown, ", ")
}

// partner is one of the table's sparring partners, once it has been made.
type partner struct {
	ID rounds.ID `json:"id,omitempty"`
}

// freePartner returns the first that is in no fight, which may be yet to be made.
func freePartner(t *rounds.Table) *partner {
	for key, n := "partner", 2; ; key, n = fmt.Sprint("partner/", n), n+1 {
		if known := rounds.State[partner](t, key); known.ID == 0 || !t.InFight(t.Sheet(known.ID)) {
			return known
		}
	}
}

var sparCommand = &rounds.Command{
	Name:     "spar",
	Summary:  "Starts a practice fight against Rusty, who plays by itself.",
	Examples: []string{"spar"},
	Run:      spar,
}

func spar(c *rounds.Call) error {
	fight, err := fights.Open(c)
	if err != nil {
		return err
	}
	character, err := fight.EnterOwn(c, nil)
	if err != nil {
		return err
	}
	known := freePartner(c.Table)
	if known.ID == 0 || known.ID == character.Head().ID || c.Sheet(known.ID).Head().Deleted || c.Sheet(known.ID).Head().Player != 0 {
		made, err := makeStarter(c.Table, "npc", "Rusty", 0)
		if err != nil {
			return err
		}
		made.Auto.Attack, known.ID = true, made.ID
		c.Activate(c.Speaker, character) // New powers are still for the player.
	}
	rusty := fighterOf(c.Table, known.ID)
	rules{}.Restore(c.Table, rusty)
	if err := fight.Enter(rusty); err != nil {
		return err
	}
	c.Sayf("%s steps up: %s.", rusty, rusty.gauges())
	return fight.Begin()
}
