package godwar

import (
	"slices"
	"strconv"
	"time"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
)

type god struct {
	rounds.Sheet
	Modifiers stats `json:"modifiers,omitempty"`
}

type valkyrie struct {
	rounds.Sheet
	slow.Approval
	Supports rounds.ID `json:"supports,omitempty"`
	Acorns   int       `json:"acorns,omitempty"`
	XP       int       `json:"xp,omitempty"`
	// Recruited and Skirmished are when she last did so.
	Recruited  time.Time `json:"recruited,omitzero"`
	Skirmished time.Time `json:"skirmished,omitzero"`
}

// einherjar has its Valkyrie as its Holder, or none once it is disgraced.
type einherjar struct {
	rounds.Sheet
	Stats     stats `json:"stats,omitempty"`
	Disgraced bool  `json:"disgraced,omitempty"`
	// Former is whose it was when it was disgraced.
	Former rounds.ID `json:"former,omitempty"`
}

var acorns = &slow.Currency{
	One: "acorn", Many: "acorns", Key: "acorns", Event: transacted, Payer: "Valkyrie",
	More: func(*rounds.Table) string {
		return speech.Own("Another Valkyrie can !lend some, and a won war brings more.")
	},
}

// Purse implements slow.Payer.
func (v *valkyrie) Purse() slow.Purse {
	return slow.Purse{Currency: acorns, Owner: v.Head(), Amount: &v.Acorns}
}

func allGods(t *rounds.Table) []*god {
	return rounds.Only[*god](t.All("god"))
}

func allValkyries(t *rounds.Table) []*valkyrie {
	return rounds.Only[*valkyrie](t.All("valkyrie"))
}

func allEinherjar(t *rounds.Table) []*einherjar {
	return rounds.Only[*einherjar](t.All("einherjar"))
}

// supporters returns the Valkyries who count for some gods in a war.
func supporters(t *rounds.Table, gods ...rounds.ID) []*valkyrie {
	return lists.Filter(allValkyries(t), func(v *valkyrie) bool {
		return slices.Contains(gods, v.Supports) && (!slices.Contains(warOf(t).Unapproved, v.ID) || t.NeedApproved(v) == nil)
	})
}

// nameOf returns a sheet's name, or nothing for no sheet.
func nameOf(t *rounds.Table, id rounds.ID) string {
	if id == 0 {
		return ""
	}
	return t.Sheet(id).Head().Name
}

// god returns nil if she supports none.
func (v *valkyrie) god(t *rounds.Table) *god {
	if v.Supports == 0 {
		return nil
	}
	return rounds.Load[*god](t, v.Supports)
}

func (v *valkyrie) warriors(t *rounds.Table) []*einherjar {
	return rounds.Only[*einherjar](t.Held(v.ID))
}

func (e *einherjar) disgrace(t *rounds.Table) {
	e.Disgraced, e.Former = true, e.Holder
	t.Revise(e, func(s *rounds.Sheet) { s.Holder = 0 })
}

func (e *einherjar) serve(t *rounds.Table, v rounds.ID) {
	e.Disgraced, e.Former = false, 0
	t.Revise(e, func(s *rounds.Sheet) { s.Holder = v })
}

func godKind() *rounds.Kind {
	return &rounds.Kind{
		Name: "god", Summary: "It has a modifier for each statistic, such as combat=2 wit=-1.", CMOnly: true,
		New:        func() rounds.Record { return &god{} },
		MoreFields: statFields(func(g *god) *stats { return &g.Modifiers }),
		Deleting: func(t *rounds.Table, r rounds.Record) error {
			g := r.(*god)
			if slices.Contains(warOf(t).gods(t), g) {
				return rounds.Refusef("%s is at war. !end the war first.", g.Name)
			}
			orphans := slices.DeleteFunc(allValkyries(t), func(v *valkyrie) bool { return v.Supports != g.ID })
			for _, v := range orphans {
				v.Supports = 0
			}
			if len(orphans) > 0 {
				t.Narrate(rounds.Event{Kind: supported, Targets: rounds.Refs(orphans)}, "%s no god now.", rounds.Agreeing(orphans, "supports", "support"))
			}
			return nil
		},
	}
}

func valkyrieKind() *rounds.Kind {
	return &rounds.Kind{
		Name: "valkyrie", Aliases: []string{"char"}, Summary: "A player makes one.", Playable: true, Kept: true,
		New: func() rounds.Record { return &valkyrie{} },
		Fields: []*rounds.Field{
			supportsField(),
			slow.Field(rounds.Field{Name: acorns.Key, Default: "0", Earned: true, Summary: "The spoils of war."}),
			rounds.IntField(rounds.Field{Name: "xp", Default: "0", Earned: true, Summary: "Won in wars and skirmishes."},
				0, rounds.MaxAmount, func(v *valkyrie) *int { return &v.XP }),
			rounds.ReadOnly(rounds.Field{Name: "einherjar", Summary: "How many she owns."},
				func(t *rounds.Table, v *valkyrie) string { return strconv.Itoa(len(v.warriors(t))) }),
			rounds.PlayerField,
		},
		Permit: func(c *rounds.Call, _ rounds.Record, edit rounds.Edit) error {
			if edit.Made {
				if err := slow.OnlyOne(c, "valkyrie"); err != nil {
					return err
				}
			}
			if edit.Sets("supports") {
				return needPeace(c.Table, loyaltyLock)
			}
			return nil
		},
		Settle: func(t *rounds.Table, r rounds.Record, edit rounds.Edit) error {
			v := r.(*valkyrie)
			v.Purse().Settle(t, edit)
			v.SettleApproval(t, &v.Sheet, edit)
			if w := warOf(t); v.Approved {
				w.Unapproved = slices.DeleteFunc(w.Unapproved, func(id rounds.ID) bool { return id == v.ID })
			}
			return nil
		},
	}
}

func supportsField() *rounds.Field {
	field := rounds.ReadOnly(rounds.Field{Name: "supports", Summary: "Her god. During a war only a CM changes it."},
		func(t *rounds.Table, v *valkyrie) string { return nameOf(t, v.Supports) })
	field.Set = func(t *rounds.Table, r rounds.Record, a parser.Assignment) error {
		if parser.Fold(a.Value) == rounds.None {
			r.(*valkyrie).Supports = 0
			return nil
		}
		g, err := rounds.FindOne[*god](t, a.Value, "god")
		if err == nil {
			r.(*valkyrie).Supports = g.ID
		}
		return err
	}
	return field
}

func einherjarKind() *rounds.Kind {
	return &rounds.Kind{
		Name: "einherjar", Aliases: []string{"einherji", "warrior"}, Summary: "A Valkyrie's warrior, with a value for each statistic.",
		CMOnly: true, HeldBy: []string{"valkyrie"}, HolderField: "valkyrie",
		New:        func() rounds.Record { return &einherjar{} },
		MoreFields: statFields(func(e *einherjar) *stats { return &e.Stats }),
		Fields: []*rounds.Field{
			rounds.FlagField(rounds.Field{Name: "disgraced", Default: "no", Earned: true, Summary: "It then belongs to nobody. With no it goes back to its Valkyrie."},
				func(e *einherjar) *bool { return &e.Disgraced }),
			ownerField(),
		},
		Settle: func(t *rounds.Table, r rounds.Record, _ rounds.Edit) error {
			switch e := r.(*einherjar); {
			case e.Disgraced == (e.Holder == 0):
			case e.Disgraced:
				e.disgrace(t)
			case t.Sheet(e.Former).Head().Deleted:
				return rounds.Refusef("%s's Valkyrie is gone. Give it to another with !set %s valkyrie=NAME", e.Name, rounds.Typed(e.Name))
			default:
				e.serve(t, e.Former)
			}
			return nil
		},
	}
}

func ownerField() *rounds.Field {
	field := rounds.ReadOnly(rounds.Field{Name: "valkyrie", Earned: true, Summary: "Whose it is. Setting that ends a disgrace."},
		func(t *rounds.Table, e *einherjar) string { return nameOf(t, e.Holder) })
	field.Set = func(t *rounds.Table, r rounds.Record, a parser.Assignment) error {
		v, err := rounds.FindOne[*valkyrie](t, a.Value, "valkyrie")
		if err == nil {
			r.(*einherjar).serve(t, v.ID)
		}
		return err
	}
	return field
}
