package tiered

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/internal/lists"
	"rollbot/powers"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

const maxItemActions = 20

// item is a piece of gear. One with no Holder lies on the ground.
type item struct {
	rounds.Sheet
	Attack     rounds.Dice `json:"attack,omitempty"`
	Damage     rounds.Dice `json:"damage,omitempty"`
	Extra      rounds.Dice `json:"extra,omitempty"`
	AC         int         `json:"ac,omitempty"`
	Initiative int         `json:"initiative,omitempty"`
	Actions    int         `json:"actions,omitempty"`
	Reaction   reaction    `json:"reaction,omitempty"`
	Worn       bool        `json:"worn,omitempty"`
	Attuned    bool        `json:"attuned,omitempty"`
	// Wielded is set for at most one item of an avatar's.
	Wielded bool         `json:"wielded,omitempty"`
	Slot    string       `json:"slot,omitempty"`
	Does    powers.Power `json:"does,omitzero"`
	// Quantity is 0 unless it is a stack. Used counts the uses that the top one of that has lost.
	Quantity int `json:"quantity,omitempty"`
	Used     int `json:"used,omitempty"`
	// Yield keeps it in a creature's body until that is harvested.
	Yield bool `json:"yield,omitempty"`
	// Destroyed items keep their last Holder.
	Destroyed bool `json:"destroyed,omitempty"`
	// FellIn is the fight in which it last fell to the ground, if any.
	FellIn int `json:"fell_in,omitempty"`
	// Unseen is set for what no CM has approved: a starter's gear, and what fell from
	// an unapproved character. Under that rule, nobody else can come by it.
	Unseen bool `json:"unseen,omitempty"`
	// Got orders the items of one avatar.
	Got int `json:"got,omitempty"`
}

func (it *item) awaitsApproval(t *rounds.Table) bool {
	return it.Unseen && rounds.SheetsRule.In(t) == "approved"
}

// needSeen refuses to let an item leave its holder, if another could then have what no CM has seen.
func (it *item) needSeen(t *rounds.Table) error {
	if owner := t.Root(it); it.awaitsApproval(t) {
		return rounds.Refusef("A starter's %s can be handed on only after a CM's !approve %s", it.Name, rounds.Typed(owner.Name))
	}
	return t.NeedApproved(it)
}

// holder returns nil for an item that lies on the ground or is destroyed.
func (it *item) holder(t *rounds.Table) *avatar {
	if it.Holder == 0 || it.Destroyed {
		return nil
	}
	return rounds.Load[*avatar](t, it.Holder)
}

// release ends all that the item does for its holder.
func (it *item) release(t *rounds.Table) {
	it.Worn, it.Attuned, it.Wielded = false, false, false
	if holder := it.holder(t); holder != nil && holder.character(t).traits().Prepared == it.ID {
		holder.character(t).traits().Prepared = 0
	}
}

// moveTo is the one way in which an item changes places. nil is the ground.
func (it *item) moveTo(t *rounds.Table, to *avatar) {
	it.FellIn, it.Yield = 0, false
	if from := it.holder(t); to == nil && from != nil {
		it.FellIn = fights.Of(t, from).Number
		owner := t.Root(from)
		it.Unseen = it.Unseen || owner.Player != 0 && !owner.Approved
	}
	it.release(t)
	var holder rounds.ID
	if to != nil {
		holder = to.ID
	}
	t.Revise(it, func(s *rounds.Sheet) { s.Holder = holder })
	it.arrive(t)
	it.joinStack(t)
}

func (it *item) destroy(t *rounds.Table) {
	it.release(t)
	groundOf(t).remove(it)
	it.Destroyed = true
}

// arrive puts the item last in its place.
func (it *item) arrive(t *rounds.Table) {
	g := groundOf(t)
	g.remove(it)
	it.Got = 0
	if it.Holder == 0 {
		g.Items = append(g.Items, it.ID)
		return
	}
	// A secret item is not among its holder's, who may so have none.
	if items := it.holder(t).items(t); len(items) > 0 {
		it.Got = items[len(items)-1].Got + 1
	}
}

func itemKind() *rounds.Kind {
	return &rounds.Kind{
		Name: "item", Summary: "A weapon, armour or anything else that an avatar carries.",
		HeldBy: []string{possessedKind, unpossessedKind}, SharesName: true,
		StandIn: func(t *rounds.Table, r rounds.Record) rounds.Record {
			if only, err := livingAvatar(t, r); err == nil {
				return only
			}
			return nil
		},
		New:    func() rounds.Record { return &item{} },
		Fields: itemFields(),
		Settle: settleItem,
		Gone:   func(r rounds.Record) bool { return r.(*item).Destroyed },
		Deleting: func(t *rounds.Table, r rounds.Record) error {
			r.(*item).release(t)
			groundOf(t).remove(r.(*item))
			return nil
		},
	}
}

func itemFields() []*rounds.Field {
	amount := func(name, summary string, at func(*item) *rounds.Dice) *rounds.Field {
		return rounds.DiceField(rounds.Field{Name: name, Default: "0", Quiet: true, Summary: summary},
			at, func(it *item) rounds.Dice { return cmp.Or(*at(it), "0") })
	}
	whileWorn := func(name, summary string, most int, at func(*item) *int) *rounds.Field {
		return rounds.IntField(rounds.Field{Name: name, Default: "0", Quiet: true, Summary: summary}, -most, most, at)
	}
	damage := amount("damage", "A weapon's base damage.", func(it *item) *rounds.Dice { return &it.Damage })
	damage.Aliases = []string{"dmg"}
	return append([]*rounds.Field{
		amount("attack", "A number or dice, added to attacks made with it.", func(it *item) *rounds.Dice { return &it.Attack }),
		damage,
		amount("extra", "Damage added to every hit while it is attuned.", func(it *item) *rounds.Dice { return &it.Extra }),
		whileWorn("ac", "Added to AC while worn.", rounds.MaxAmount, func(it *item) *int { return &it.AC }),
		whileWorn("initiative", "Taken off initiative while worn.", rounds.MaxAmount, func(it *item) *int { return &it.Initiative }),
		whileWorn("actions", "Added to each turn's actions while worn.", maxItemActions, func(it *item) *int { return &it.Actions }),
		rounds.ValueField(rounds.Field{Name: "reaction", Prose: true, Summary: "guard N, strike, or any note, with dice in [[ ]]."},
			parseReaction, func(r reaction) string { return string(r) }, func(it *item) *reaction { return &it.Reaction }),
		rounds.FlagField(rounds.Field{Name: "worn", Default: "no", Summary: "Changed in a fight by !wear and !remove."},
			func(it *item) *bool { return &it.Worn }),
		rounds.FlagField(rounds.Field{Name: "attuned", Default: "no", Summary: "Changed in a fight by !attune and !unattune."},
			func(it *item) *bool { return &it.Attuned }),
		rounds.FlagField(rounds.Field{Name: "wielded", Optional: true, Summary: "Whether a bare !attack is made with it. Changed in a fight by !wield."},
			func(it *item) *bool { return &it.Wielded }),
		rounds.ValueField(rounds.Field{Name: "slot", Strict: true, Optional: true, Summary: "Any word, such as body. An avatar wears one item in each slot."},
			powers.ParseWord, func(slot string) string { return slot }, func(it *item) *string { return &it.Slot }),
		quantityField(),
		rounds.FlagField(rounds.Field{
			Name: "yield", Aliases: []string{"harvest"}, Quiet: true, Strict: true, Optional: true,
			Summary: "It stays in a creature's body, and goes to whoever harvests that.",
		}, func(it *item) *bool { return &it.Yield }),
		rounds.ReadOnly(rounds.Field{Name: "where", Summary: "An avatar, ground or destroyed."}, whereIs),
	}, itemTermFields()...)
}

func whereIs(t *rounds.Table, it *item) string {
	switch {
	case it.Destroyed:
		return "destroyed"
	case it.Holder == 0:
		return "ground"
	default:
		return it.holder(t).Name
	}
}

// onlyByUse are the terms that neither wearing an item nor hitting with it sets off.
var onlyByUse = []string{"heal", "shield", "cure"}

func settleItem(t *rounds.Table, r rounds.Record, edit rounds.Edit) error {
	it := r.(*item)
	holder := it.holder(t)
	it.Unseen = it.Unseen && !edit.Sets("approved")
	switch {
	case holder == nil && (it.Worn || it.Attuned || it.Wielded):
		return rounds.Refusef("Nobody has %s, so it cannot be worn, attuned or wielded. Give it to an avatar first.", it.Name)
	case edit.Made && holder != nil && holder.State == gone:
		return rounds.Refusef("%s is gone, and can carry nothing. Give another for=.", holder.Name)
	case edit.Made:
		it.arrive(t)
	}
	if err := arena.SettleTerms(t, &it.Does, edit, it.Damage); err != nil {
		return err
	}
	if i := slices.IndexFunc(onlyByUse, edit.Sets); i >= 0 && !it.consumable() && (it.Does.Heal != "" || it.Does.Shield != "" || it.Does.Cure) {
		t.Sayf("%s's %s works only by !use, and so only if it has uses. Add uses=1.", it.Name, onlyByUse[i])
	}
	if edit.Sets("extra") && strings.Contains(string(it.Extra), "[") {
		t.Sayf("A label on extra is no type of damage: a hit has its weapon's type.")
	}
	if edit.Sets("crit") && it.Does.Crit > d20 {
		t.Sayf("A crit goes by the d20 alone, so %s's never comes.", it.Name)
	}
	if edit.Sets("chance") && it.Does.Chance > 0 && !it.consumable() && !onHit(it).Lasts() {
		t.Sayf("%s has no poison or stun, so its chance does nothing.", it.Name)
	}
	if err := it.settleQuantity(t, edit); err != nil {
		return err
	}
	return it.takePlace(t)
}

// takePlace follows a change in how the item is borne. It takes the place of
// another that was wielded, and refuses if another is worn in its slot.
func (it *item) takePlace(t *rounds.Table) error {
	if !it.Wielded && (!it.Worn || it.Slot == "") {
		return nil
	}
	holder := it.holder(t)
	for _, other := range slices.DeleteFunc(holder.items(t), func(other *item) bool { return other == it }) {
		if it.Worn && other.Worn && it.Slot != "" && other.Slot == it.Slot {
			return rounds.Refusef("%s wears %s in the slot %s. !remove %s first.", holder.Name, other.Name, it.Slot, rounds.Typed(other.Name))
		}
		other.Wielded = other.Wielded && !it.Wielded
	}
	return nil
}

// wielded returns nil if a bare attack is bare-handed.
func (a *avatar) wielded(t *rounds.Table) *item {
	return lists.First(a.items(t), func(it *item) bool { return it.Wielded })
}
