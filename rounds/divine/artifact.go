package divine

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
)

const maxHouseNumber = 1000

var (
	artifactAP = rounds.IntSetting(rounds.Rule{
		Name: "artifact_ap", Default: "2", Summary: "The AP that an artifact costs for each +1, or for a utility one.",
	}, 0, maxHouseNumber)
	artifactMax = rounds.IntSetting(rounds.Rule{
		Name: "artifact_max", Default: "2", Summary: "The highest bonus that can be crafted.",
	}, 0, maxHouseNumber)
	craftsPerWeek = rounds.IntSetting(rounds.Rule{
		Name: "crafts_per_week", Default: "1", Summary: "How many artifacts a god and its exarchs may craft between rollovers.",
	}, 0, maxHouseNumber)
)

type artifact struct {
	rounds.Sheet
	// Combat is its bonus, or 0 for a utility artifact.
	Combat int `json:"combat,omitempty"`
	// Combats counts those that had begun when its holder got it. It is of no
	// use in any of them.
	Combats int `json:"combats,omitempty"`
	// Lender is the god whose it is, while another has it on loan.
	Lender rounds.ID `json:"lender,omitempty"`
}

func (a *artifact) holder(t *rounds.Table) being {
	return beingOf(t, a.Holder)
}

func (a *artifact) label() string {
	if a.Combat > 0 {
		return fmt.Sprintf("%s %+d", a.Name, a.Combat)
	}
	return a.Name
}

func artifactKind() *rounds.Kind {
	return &rounds.Kind{
		Name: "artifact", Aliases: []string{"artefact"}, Summary: "A player gets one only by !craft or as a gift.",
		HeldBy: []string{"god", "exarch"}, HolderField: "holder", Kept: true,
		New: func() rounds.Record { return &artifact{} },
		Fields: []*rounds.Field{
			rounds.IntField(rounds.Field{Name: "combat", Default: "0", Earned: true, Summary: "Its bonus. With 0 it is a utility artifact."},
				0, rounds.MaxAmount, func(a *artifact) *int { return &a.Combat }),
			rounds.ReadOnly(rounds.Field{Name: "holder", Summary: "Who has it."},
				func(t *rounds.Table, a *artifact) string { return a.holder(t).Head().Name }),
			rounds.ReadOnly(rounds.Field{Name: "lender", Optional: true, Summary: "Whose it is, while it is on loan."},
				func(t *rounds.Table, a *artifact) string {
					if lender := a.lender(t); lender != nil && !lender.Secret {
						return lender.Name
					}
					return ""
				}),
		},
		Permit: func(_ *rounds.Call, _ rounds.Record, edit rounds.Edit) error {
			if edit.Made {
				return rounds.Refusef("Players get artifacts by crafting. Type !craft NAME, or !craft NAME combat=1")
			}
			return nil
		},
		Settle: func(t *rounds.Table, r rounds.Record, edit rounds.Edit) error {
			if edit.Made {
				r.(*artifact).Combats = worldOf(t).Combats
			}
			return nil
		},
	}
}

var (
	craftedArg   = &rounds.Arg{Name: "NAME", Form: rounds.Phrase}
	bonusArg     = &rounds.Arg{Name: "combat=N", Form: rounds.Assignments, Optional: true}
	recipientArg = beingArg(rounds.Arg{})
	artifactArg  = &rounds.Arg{Name: "ARTIFACT", Noun: "artifact of yours", Among: ownArtifacts}
	giftArg      = &rounds.Arg{Name: "THING", Noun: "thing of yours", Among: gifts}
	occasionArg  = &rounds.Arg{Name: "TEXT", Form: rounds.Text, Optional: true}
)

func ownArtifacts(c *rounds.Call) []rounds.Record {
	return rounds.Records(godOf(c.Table, own(c)).artifacts(c.Table))
}

// gifts are artifacts, and then sheets of the table's own kinds.
func gifts(c *rounds.Call) []rounds.Record {
	if overrules(c) {
		things := lists.FlatMap(c.Schema().Kinds, func(own rounds.OwnKind) []rounds.Record { return c.All(own.Name) })
		return append(c.All("artifact"), lists.Filter(things, func(r rounds.Record) bool { return r.Head().Holder != 0 })...)
	}
	held := lists.FlatMap(godOf(c.Table, own(c)).household(c.Table), func(b being) []rounds.Record { return c.Holdings(b) })
	return append(ownArtifacts(c), lists.Filter(held, func(r rounds.Record) bool { return c.KindOf(r).Loose })...)
}

// artifacts returns those of the god and of its exarchs.
func (g *god) artifacts(t *rounds.Table) []*artifact {
	return lists.FlatMap(g.household(t), func(b being) []*artifact { return rounds.Only[*artifact](t.Held(b.Head().ID)) })
}

// overrules reports whether a CM speaks as such. With //as, the character's rules hold.
func overrules(c *rounds.Call) bool {
	return c.CM && c.As == nil
}

var artifactCommands = []*rounds.Command{{
	Name: "craft", Args: []*rounds.Arg{craftedArg, bonusArg},
	Summary:  "Makes an artifact: one that adds to your side in combat, or with no bonus a utility one.",
	Examples: []string{"craft Thunderbolt combat=1", "craft Seeing Pool"},
	Ready:    needActorWho(needPresent), Run: craft,
}, {
	Name: "give", Args: []*rounds.Arg{giftArg, recipientArg},
	Summary:  "Hands over an artifact, which counts only in combats that begin later, or a thing of the table's own kind. A CM can move any.",
	Examples: []string{"give Thunderbolt to Thor"},
	Ready: func(c *rounds.Call) error {
		if overrules(c) {
			return nil
		}
		return actionPoints.NeedActor(c)
	},
	Run: give,
}, reclaimCommand, {
	Name: "use", Args: []*rounds.Arg{artifactArg, occasionArg},
	Summary:  "Announces the use of a utility artifact.",
	Examples: []string{"use Seeing Pool to find Loki"},
	Ready:    actionPoints.NeedActor, Run: use,
}}

// bonusAfterName reads "Sword +1", which would else be a costly name for a utility artifact.
var bonusAfterName = regexp.MustCompile(`^(.+?) +\+(\d+)$`)

func craftOrder(c *rounds.Call) (name string, bonus int, err error) {
	name, typed := c.Text(craftedArg), "0"
	if match := bonusAfterName.FindStringSubmatch(name); match != nil && !c.Has(bonusArg) {
		name, typed = match[1], match[2]
	}
	for _, a := range c.Assignments(bonusArg) {
		if a.Key != "combat" || a.Sign < 0 {
			return "", 0, rounds.Refusef("An artifact takes only a bonus, as in !craft %s combat=1", name)
		}
		typed = a.Value
	}
	bonus, err = parser.Int(typed, 0, artifactMax.In(c.Table))
	if err != nil {
		return "", 0, fmt.Errorf("bad combat: %w", err)
	}
	return name, bonus, cmp.Or(slow.CheckNoPrice(c.Table, "craft", name), c.CheckName(c.Game.Kind("artifact"), name))
}

func craft(c *rounds.Call) error {
	name, bonus, err := craftOrder(c)
	if err != nil {
		return err
	}
	b := own(c)
	g, price := godOf(c.Table, b), artifactAP.In(c.Table)*max(1, bonus)
	if most := craftsPerWeek.In(c.Table); g.Crafts >= most {
		return rounds.Refusef("%s and its exarchs may craft %s a week. Wait for the rollover, %s.", g.Name, rounds.Count(most, "artifact"), nextRollover(c.Table))
	}
	if err := g.spend(c.Table, nil, price, "crafting "+name); err != nil {
		return err
	}
	g.Crafts++
	made, err := c.Make(rounds.Blueprint{
		Kind: "artifact", Name: name, Holder: b.Head().ID, Values: []parser.Assignment{{Key: "combat", Value: strconv.Itoa(bonus)}}, Unannounced: true,
	})
	if err != nil {
		return err
	}
	power := "a utility artifact"
	if bonus > 0 {
		power = fmt.Sprintf("%+d in combat", bonus)
	}
	c.Narrate(rounds.Event{Kind: wielded, Actor: b.Head().Ref(), With: made.Head().Ref(), What: crafted, Amount: price},
		"%s crafts %s, %s %s.", b.Head(), rounds.Bold(name), power, g.Purse().Receipt(price))
	return nil
}

// needHands refuses a being that cannot give, receive or use an artifact now.
func needHands(t *rounds.Table, b being) error {
	if combatOf(t, b) != nil {
		return rounds.Refusef("%s is in a combat, and cannot give, receive or use an artifact. Wait until it ends.", b.Head().Name)
	}
	return needPresent(t, b)
}

func needHandover(t *rounds.Table, gift rounds.Record, to being) error {
	from := beingOf(t, gift.Head().Holder)
	err := cmp.Or(needHands(t, from), needHands(t, to), t.NeedApproved(from))
	if a, ok := gift.(*artifact); ok {
		return cmp.Or(a.needOwnerMayPart(t, to), err)
	}
	return err
}

// handOver is the one way in which a thing changes hands. A loan ends as it leaves its borrower's household.
func handOver(t *rounds.Table, gift rounds.Record, to being, story string) {
	from := beingOf(t, gift.Head().Holder)
	event := rounds.Event{Kind: transacted, Actor: from.Head().Ref(), Targets: []rounds.Ref{to.Head().Ref()}, With: gift.Head().Ref()}
	if a, ok := gift.(*artifact); ok {
		a.Combats, event.Kind, event.What = worldOf(t).Combats, wielded, given
		if t.Root(from) != t.Root(to) {
			a.Lender = 0
		}
	}
	t.Revise(gift, func(s *rounds.Sheet) { s.Holder = to.Head().ID })
	t.Narrate(event, "%s", story)
}

func give(c *rounds.Call) error {
	gift, to := rounds.Given[rounds.Record](c, giftArg), rounds.Given[being](c, recipientArg)
	name := gift.Head().Name
	from, held := c.Sheet(gift.Head().Holder).(being)
	switch {
	case !held:
		return rounds.Refusef("No god or exarch has %s. Type !set %s holder=%s", name, rounds.Typed(c.FullName(gift)), rounds.Typed(to.Head().Name))
	case slices.ContainsFunc(c.Called(name), func(r rounds.Record) bool { return r.Head().Holder == to.Head().ID }):
		return rounds.Refusef("%s has %s already. Name someone else.", to.Head().Name, name)
	}
	told := fmt.Sprintf("%s gives %s to %s.", from.Head(), name, to.Head())
	switch hindrance := needHandover(c.Table, gift, to); {
	case overrules(c) && (hindrance != nil || c.Root(gift).Player != c.Speaker):
		c.Override = true
		told = fmt.Sprintf("%s moves %s from %s to %s.", speech.Name(c.Who()), name, from.Head(), to.Head())
	case hindrance != nil:
		return hindrance
	}
	handOver(c.Table, gift, to, told)
	return nil
}

func use(c *rounds.Call) error {
	a := rounds.Given[*artifact](c, artifactArg)
	b := a.holder(c.Table)
	if err := needHands(c.Table, b); err != nil {
		return err
	}
	if g, ok := b.(*god); ok && g.State == wounded {
		return rounds.Refusef("%s is wounded, and cannot use artifacts. %s", g.Name, g.cure(c.Table))
	}
	if a.Combat > 0 {
		return rounds.Refusef("%s is a combat artifact, and counts by itself when %s fights. Name a utility one.", a.Name, b.Head().Name)
	}
	var occasion string
	if c.Has(occasionArg) {
		occasion = slow.Purpose(c.Text(occasionArg))
	}
	c.Narrate(rounds.Event{Kind: wielded, Actor: b.Head().Ref(), With: a.Ref(), What: "use"}, "%s uses %s%s.", b.Head(), a.Name, occasion)
	return nil
}
