package divine

import (
	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
)

const exarchPrice = 4

type state string

const (
	well         state = "well"
	wounded      state = "wounded"
	discorporate state = "discorporate"
	dead         state = "dead"
)

// being is who can be in a combat: a god or an exarch.
type being interface {
	rounds.Record
	core() *standing
}

// standing is what every being has.
type standing struct {
	Rank    int   `json:"rank"`
	Combats int   `json:"combats,omitempty"`
	Barred  bool  `json:"barred,omitempty"`
	State   state `json:"state"`
	// Mod is what a CM has added to its next combat.
	Mod int `json:"mod,omitempty"`
}

func (s *standing) core() *standing {
	return s
}

// present reports whether the being is in the world, to act or be attacked.
func (s *standing) present() bool {
	return s.State == well || s.State == wounded
}

type god struct {
	rounds.Sheet
	standing
	slow.Approval
	AP     int `json:"ap"`
	Income int `json:"income"`
	// Cap is nil where the house rule holds.
	Cap *int `json:"cap,omitempty"`
	// Rollovers counts those of the table's that it has had, or was made after.
	Rollovers int `json:"rollovers,omitempty"`
	// Crafts counts this week's, those of its exarchs too.
	Crafts int `json:"crafts,omitempty"`
	// FreshWound is set from a wound until the next rollover.
	FreshWound bool `json:"raw,omitempty"`
}

// exarch has its god as its Holder.
type exarch struct {
	rounds.Sheet
	standing
}

func beingOf(t *rounds.Table, id rounds.ID) being {
	return rounds.Load[being](t, id)
}

// godOf returns whose AP pays for a being.
func godOf(t *rounds.Table, b being) *god {
	return rounds.Load[*god](t, t.Root(b).ID)
}

func allGods(t *rounds.Table) []*god {
	return rounds.Only[*god](t.All("god"))
}

func (g *god) exarchs(t *rounds.Table) []*exarch {
	return rounds.Only[*exarch](t.Held(g.ID))
}

// household returns the god and its exarchs.
func (g *god) household(t *rounds.Table) []being {
	return append([]being{g}, rounds.Only[being](t.Held(g.ID))...)
}

// engaged returns the first of the household who is in a combat, or nil.
func (g *god) engaged(t *rounds.Table) being {
	return lists.First(g.household(t), func(b being) bool { return combatOf(t, b) != nil })
}

// needActorWho returns the Ready of a command whose actor must meet a need.
func needActorWho(need func(*rounds.Table, being) error) func(*rounds.Call) error {
	return func(c *rounds.Call) error {
		if err := actionPoints.NeedActor(c); err != nil {
			return err
		}
		return need(c.Table, own(c))
	}
}

// own returns the being that a command is for, once NeedActor has passed.
func own(c *rounds.Call) being {
	return c.Character().(being)
}

func needPresent(t *rounds.Table, b being) error {
	name, master := b.Head().Name, godOf(t, b).Name
	switch _, isGod := b.(*god); {
	case b.core().present():
		return nil
	case isGod:
		return rounds.Refusef("%s is dead. Another god can !revive %s for %d AP.", name, rounds.Typed(name), reviveGodPrice)
	case b.core().State == dead:
		return rounds.Refusef("%s is dead. %s can !remake %s for %d AP.", name, master, rounds.Typed(name), exarchPrice)
	default:
		return rounds.Refusef("%s is discorporate. %s can !revive %s for %d AP.", name, master, rounds.Typed(name), reviveExarchPrice)
	}
}

// beingArg returns an argument that names a god or an exarch.
func beingArg(arg rounds.Arg) *rounds.Arg {
	arg.Name, arg.Noun = "NAME", "god or exarch"
	arg.Among = func(c *rounds.Call) []rounds.Record { return append(c.All("god"), c.All("exarch")...) }
	return &arg
}
