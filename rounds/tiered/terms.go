package tiered

import (
	"slices"

	"rollbot/internal/lists"
	"rollbot/powers"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// itemTermFields returns the terms that an item can have. Its ac and initiative are its own.
func itemTermFields() []*rounds.Field {
	fields := arena.Only(powers.PowerFields(func(r rounds.Record) *powers.Power { return &r.(*item).Does }),
		"hit", "boost", "armor", "resist", "weak", "immune", "regen", "poison", "shield", "stun", "heal", "cure", "reflect",
		"type", "rounds", "chance", "pierce", "crit", "drain", "recoil", "uses")
	lists.First(fields, func(f *rounds.Field) bool { return f.Name == "crit" }).Summary = "A hit's damage is doubled when the d20 shows this or more."
	uses := fields[len(fields)-1]
	uses.Summary = "Makes it a consumable, whose terms work only by !use. It is destroyed after the last."
	left := uses.Get
	uses.Get = func(t *rounds.Table, r rounds.Record) string {
		if it := r.(*item); it.Destroyed && !it.consumable() {
			return "0"
		}
		return left(t, r)
	}
	return fields
}

func avatarTermFields() []*rounds.Field {
	terms := powers.SheetFields(func(r rounds.Record) *powers.Terms { return &r.(*avatar).Terms })
	return append(arena.Without(terms, string(arena.Dodge), string(arena.Counter), string(arena.AC), "taunt"), fights.EffectFields()...)
}

func (it *item) consumable() bool {
	return it.Does.Uses > 0
}

// OwnTerms implements arena.Body. Of an item's, poison, shield and stun are never asked for here.
func (a *avatar) OwnTerms(t *rounds.Table) powers.Stack {
	terms := powers.Stack(nil).With(&a.Terms)
	for _, held := range t.Held(a.ID) {
		if it := held.(*item); (it.Worn || it.Attuned) && !it.consumable() {
			terms = terms.With(&it.Does.Terms)
		}
	}
	return terms
}

// onHit returns what lands with a hit by a weapon, which is nil for bare hands.
func onHit(weapon *item) *powers.Power {
	if weapon == nil || weapon.consumable() {
		return &powers.Power{}
	}
	does := &weapon.Does
	return &powers.Power{
		Terms: powers.Terms{Poison: does.Poison, Stun: does.Stun}, Type: does.Type, Rounds: does.Rounds,
		Chance: does.Chance, Pierce: does.Pierce, Crit: does.Crit, Drain: does.Drain, Recoil: does.Recoil,
	}
}

// afflict lands an item's effect. It counts from the next of its bearer's turns to start.
func afflict(fight *arena.Fight, it *item, does *powers.Power, by, on *avatar) {
	if does.Lasts() && on.State == alive && fight.TakesHold(by, it, does.Chance) {
		effect := does.Effect(it.Ref())
		effect.By, effect.On, effect.Waiting = by.ID, on.ID, orderOf(fight).Turn.Of == on.character(fight.Table).Head().ID
		fight.Afflict(effect)
	}
}

// dropEffects silently ends those that items have put on an avatar.
func (a *avatar) dropEffects(fight *arena.Fight) {
	fight.BurdenOf(a).End(fight.Round, func(e *powers.Effect) bool { return e.On == a.ID })
}

// endTurn ends a character's turn, at which the effects of items tick and run down.
func endTurn(fight *arena.Fight, ch character) {
	orderOf(fight).Turn = turn{}
	for _, a := range avatarsOf(fight.Table, ch) {
		fight.Tick(a, func(e *powers.Effect) bool { return e.Source != 0 })
		fight.Regenerate(a)
	}
	fight.EndEffects(ch.Head().ID, (*powers.Effect).RunDown)
}

// tickCMEffects is for the end of a round. It reports false once all have ticked.
func tickCMEffects(fight *arena.Fight) bool {
	return fight.TickNext(func(c arena.Combatant) {
		for _, a := range avatarsOf(fight.Table, c.(character)) {
			fight.Tick(a, func(e *powers.Effect) bool { return e.Source == 0 })
		}
	})
}

// freeAvatars returns a character's living avatars that are not stunned.
func freeAvatars(fight *arena.Fight, ch character) []*avatar {
	return slices.DeleteFunc(avatarsOf(fight.Table, ch), func(a *avatar) bool { return fight.Stunned(a) })
}

func allStunned(fight *arena.Fight, ch character) bool {
	return len(fight.BurdenOf(ch).Effects) > 0 && len(freeAvatars(fight, ch)) == 0 && len(avatarsOf(fight.Table, ch)) > 0
}

func (a *avatar) needFree(fight *arena.Fight) error {
	if fight.Stunned(a) {
		return fight.NotNow(a.Name + " is stunned.")
	}
	return nil
}
