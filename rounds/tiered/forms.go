package tiered

import (
	"cmp"
	"fmt"
	"slices"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/powers"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/offer"
)

var forms = contract.Forms{
	Inputs: []contract.Input{
		{Field: "attack", Label: "Added to attacks with it"}, {Field: "extra", Label: "Damage on every hit while attuned"},
		{Field: "slot", Label: "Where it is worn, such as body"}, {Field: "actions", Label: "Actions added while worn"},
		{Field: "worn", Label: "Worn"}, {Field: "wielded", Label: "Wielded"}, {Field: "attuned", Label: "Attuned"},
		{Field: "quantity", Label: "How many"}, {Field: "yield", Label: "Got only by harvesting the body"},
		{Field: "auto", Label: "The bot plays its turns", Value: "tactics"},
	},
	Presets: []contract.Preset{
		{Kind: "item", Name: "Weapon", About: "To attack with", Values: "damage=1d8 attack=1 wielded=yes"},
		{Kind: "item", Name: "Armour", About: "Makes its wearer harder to hit", Values: "ac=2 slot=body worn=yes"},
		{Kind: "item", Name: "Consumable", About: "Such as a potion", Values: "heal=2d4 uses=1"},
		{Kind: "item", Name: "Treasure", About: "Such as gold, of which there are many", Values: "quantity=10"},
		{Kind: "item", Name: "Other", About: "Anything else", Values: "about=none"},
	},
}

// Explain implements contract.Engine.
func (engine) Explain(t *rounds.Table, r rounds.Record) (told string) {
	it, ok := r.(*item)
	if !ok {
		return ""
	}
	isSet := func(amount rounds.Dice) bool { return cmp.Or(amount, "0") != "0" }
	if it.consumable() {
		told = "Its holder uses it on themselves or an ally. " +
			arena.Sentence("It", append(arena.Landing(t, &it.Does), arena.Limits(t, &it.Does)...)...)
		return told + arena.ExplainEffect(t, it.onUse(), "the target")
	}
	var strikes []string
	if isSet(it.Attack) {
		strikes = append(strikes, "adds "+string(it.Attack)+" to the roll")
	}
	if isSet(it.Damage) {
		strikes = append(strikes, arena.Damage(it.Damage, it.Does.Type)+" on top of the tier dice")
	}
	strikes = slices.Concat(strikes, arena.Landing(t, onHit(it)), arena.Limits(t, onHit(it)))
	told = arena.Sentence("In an attack on an enemy, it", strikes...) + arena.ExplainEffect(t, onHit(it), "whoever it hits")
	borne := it.Does.Terms
	borne.Poison, borne.Shield, borne.Stun = "", "", false
	worn := arena.Lasting(t, powers.Terms{AC: it.AC, Initiative: -it.Initiative})
	if it.Actions != 0 {
		worn = append(worn, fmt.Sprintf("gets %+d to each turn's actions", it.Actions))
	}
	told += arena.Sentence("Its wearer", worn...) + arena.Sentence("Whoever wears or attunes it", arena.Lasting(t, borne)...)
	if isSet(it.Extra) {
		told += "While it is attuned, every hit deals " + string(it.Extra) + " more. "
	}
	if it.Reaction != "" {
		told += "It can be prepared as a reaction. "
	}
	return cmp.Or(told, "It does nothing by the rules. ")
}

// gearMoves are the changes of gear that would do anything, each aimed at the avatar's items.
func (a *avatar) gearMoves(t *rounds.Table, move arena.Move) (moves []arena.Move) {
	add := func(command, verb string, suits func(*item) bool) {
		if items := nameable(a.items(t), suits); items != nil {
			move.Command, move.Verb, move.Aim = command, verb, arena.Aim{At: rounds.Records(offer.Few(items))}
			moves = append(moves, move)
		}
	}
	move.Offer = arena.ButtonsOnly
	add("wield", "Wield", func(it *item) bool { return it.isWeapon() && !it.Wielded })
	add("wear", "Wear", func(it *item) bool { return it.isWearable() && !it.Worn && a.wornIn(t, it.Slot) == nil })
	add("remove", "Take off", func(it *item) bool { return it.Worn })
	add("attune", "Attune", func(it *item) bool { return cmp.Or(it.Extra, "0") != "0" && !it.Attuned })
	return moves
}

func (it *item) isWearable() bool {
	helps := it.AC != 0 || it.Initiative != 0 || it.Actions != 0 || it.Does.Lasts() && !onHit(it).Lasts()
	return !it.consumable() && (it.Slot != "" || helps)
}

// wornIn returns what an avatar wears in a slot, or nil.
func (a *avatar) wornIn(t *rounds.Table, slot string) *item {
	return lists.First(a.items(t), func(it *item) bool { return it.Worn && slot != "" && it.Slot == slot })
}

// gearOffers are for an avatar that is in no fight.
func (a *avatar) gearOffers(fight *arena.Fight) []rounds.Question {
	t, ch := fight.Table, a.character(fight.Table)
	move := arena.Move{By: a.namedAsActor(t)}
	moves := a.gearMoves(t, move)
	helpsNow := func(it *item) bool { return it.consumable() && it.Does.Heal != "" && checkUse(fight, ch, it, a) == nil }
	if items := nameable(a.items(t), helpsNow); items != nil {
		move.Command, move.Verb, move.Aim = "use", "Use", arena.Aim{At: rounds.Records(offer.Few(items))}
		moves = append(moves, move)
	}
	state := lists.Map(a.items(t), func(it *item) string { return offer.Key(it.ID, it.Worn, it.Wielded, it.Attuned, it.usesLeft()) })
	choices := lists.FlatMap(moves, func(m arena.Move) []rounds.Choice { return m.Buttons() })
	return offer.Question(offer.Key("gear", a.ID, state), a.Name+"'s gear.", choices...)
}
