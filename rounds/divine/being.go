package divine

import (
	"slices"

	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
)

const exarchPrice = 4

var (
	startAP  = rounds.IntSetting(rounds.Rule{Name: "start_ap", Default: "15", Summary: "The AP of a new god."}, 0, rounds.MaxAmount)
	weeklyAP = rounds.IntSetting(rounds.Rule{Name: "weekly_ap", Default: "4", Summary: "The income of a new god."}, 0, rounds.MaxAmount)
)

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
	AP     int `json:"ap"`
	Income int `json:"income"`
	// Rollovers counts those of the table's that it has had, or was made after.
	Rollovers int `json:"rollovers,omitempty"`
	// Crafts counts this week's, those of its exarchs too.
	Crafts int `json:"crafts,omitempty"`
	// Raw is set from a wound until the next rollover.
	Raw bool `json:"raw,omitempty"`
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
	for _, b := range g.household(t) {
		if combatOf(t, b) != nil {
			return b
		}
	}
	return nil
}

// actor returns the being that a command is for, whatever its state.
func actor(c *rounds.Call) (being, error) {
	switch own := c.Character().(type) {
	case being:
		return own, nil
	case nil:
		return nil, rounds.Refusef("You have no god. !new god NAME makes one.")
	default:
		return nil, rounds.Refusef("%s is no god and no exarch. !list shows those there are.", own.Head().Name)
	}
}

// needActor is the Ready of a command that a being in any state may give.
// After it, own may be used.
func needActor(c *rounds.Call) error {
	_, err := actor(c)
	return err
}

// needPresentActor is needActor for a command that the actor carries out itself.
func needPresentActor(c *rounds.Call) error {
	b, err := actor(c)
	if err != nil {
		return err
	}
	return needPresent(c.Table, b)
}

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

func godArg(optional bool) *rounds.Arg {
	return &rounds.Arg{Name: "GOD", Noun: "god", Optional: optional, Among: func(c *rounds.Call) []rounds.Record { return c.All("god") }}
}

func godKind() *rounds.Kind {
	return &rounds.Kind{
		Name: "god", Aliases: []string{"char"}, Summary: "A player makes one.", Playable: true, Kept: true,
		New: func() rounds.Record { return &god{} },
		Fields: append(slices.Insert(standingFields(wounded), 1,
			rounds.IntField(rounds.Field{Name: "ap", Earned: true, Summary: "Action points; at first the house rule start_ap."},
				0, rounds.MaxAmount, func(g *god) *int { return &g.AP }),
			rounds.IntField(rounds.Field{Name: "income", Earned: true, Summary: "AP gained at each rollover; at first the house rule weekly_ap."},
				0, rounds.MaxAmount, func(g *god) *int { return &g.Income }),
		), rounds.PlayerField),
		Permit: func(c *rounds.Call, _ rounds.Record, edit rounds.Edit) error {
			if edit.Made {
				return slow.OnlyOne(c, "god")
			}
			return nil
		},
		Settle:   settleGod,
		Deleting: vanish,
	}
}

func exarchKind() *rounds.Kind {
	return &rounds.Kind{
		Name: "exarch", Summary: "A god's servant, for whom that god pays. A player's costs 4 AP, and acts after !be.",
		Playable: true, Kept: true, HeldBy: []string{"god"},
		StandIn: func(t *rounds.Table, r rounds.Record) rounds.Record { return t.Sheet(t.Root(r).ID) },
		New:     func() rounds.Record { return &exarch{} },
		Fields:  standingFields(discorporate),
		Charge: func(t *rounds.Table, r rounds.Record) error {
			g := godOf(t, r.(being))
			if err := g.spend(t, exarchPrice, "the exarch "+r.Head().Name); err != nil {
				return err
			}
			t.Narrate(rounds.Event{Kind: transacted, Actor: g.Ref(), Amount: -exarchPrice}, "%s pays for %s %s.", g.Name, r.Head().Name, g.receipt(exarchPrice))
			return nil
		},
		Settle: func(t *rounds.Table, r rounds.Record, _ rounds.Edit) error {
			return settleBeing(t, r.(being))
		},
		Deleting: vanish,
	}
}

// standingFields returns the fields of a being whose state between well and dead is hurt.
func standingFields(hurt state) []*rounds.Field {
	return []*rounds.Field{
		rounds.IntField(rounds.Field{Name: "rank", Default: "1", Earned: true, Summary: "What it adds to its side."},
			0, rounds.MaxAmount, func(b being) *int { return &b.core().Rank }),
		rounds.IntField(rounds.Field{Name: "combats", Default: "0", Earned: true, Quiet: true, Summary: "How many it has been in this week."},
			0, rounds.MaxAmount, func(b being) *int { return &b.core().Combats }),
		rounds.FlagField(rounds.Field{Name: "barred", Default: "no", Earned: true, Summary: "Kept from attacking and aiding until the rollover."},
			func(b being) *bool { return &b.core().Barred }),
		rounds.ValueField(rounds.Field{Name: "state", Default: string(well), Earned: true, Quiet: true, Summary: "well, " + string(hurt) + " or dead."},
			func(text string) (state, error) { return parser.Choice(text, well, hurt, dead) },
			func(s state) string { return string(s) }, func(b being) *state { return &b.core().State }),
	}
}

func settleGod(t *rounds.Table, r rounds.Record, edit rounds.Edit) error {
	g, reason := r.(*god), "set by "+t.Nick(t.Speaker)
	if edit.Made {
		g.Rollovers, reason = worldOf(t).Rollovers, "to start with"
		if !edit.Sets("ap") {
			g.AP = startAP.In(t)
		}
		if !edit.Sets("income") {
			g.Income = weeklyAP.In(t)
		}
	}
	if edit.Sets("state") {
		g.Raw = g.State == wounded
	}
	if edit.Made || edit.Sets("ap") {
		book := g.ledger(t)
		book.enter(t, g.AP-book.balance(), reason)
	}
	syncCalendar(t) // A change of house rules comes this way too.
	return settleBeing(t, g)
}

func settleBeing(t *rounds.Table, b being) error {
	if !b.core().present() {
		return vanish(t, b)
	}
	return nil
}

// vanish ends all that a being has to do with combats, present and pledged.
func vanish(t *rounds.Table, r rounds.Record) error {
	id := r.Head().ID
	refund(t, func(p pledge) bool { return p.From == id || p.To == id })
	if fight := combatOf(t, r.(being)); fight != nil {
		fight.remove(t, r.(being))
	}
	return nil
}
