package tiered

import (
	"strings"

	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// starterGear lets a fight be had with no set-up.
var starterGear = []arena.Kit{
	{Name: "Sword", Values: "attack=2 damage=4"},
	{Name: "Armour", Values: "ac=12 slot=body worn=yes"},
}

// Newcomer implements arena.Rules.
func (rules) Newcomer(t *rounds.Table, player rounds.PersonID) (arena.Combatant, error) {
	made, err := t.Make(rounds.Blueprint{Kind: "char", Name: t.FreeName(t.Game.Kind("char"), t.Nick(player)), Player: player})
	if err != nil {
		return nil, err
	}
	s := made.(*soul)
	made, err = t.Make(rounds.Blueprint{Kind: possessedKind, Name: t.FreeName(t.Game.Kind(possessedKind), s.Name+"'s Avatar"), Holder: s.ID})
	if err != nil {
		return nil, err
	}
	err = arena.Equip(t, made, "item", starterGear...)
	for _, it := range made.(*avatar).items(t) {
		it.Unseen = true // Or a player could make one starter after another, and keep the gear of all.
	}
	return s, err
}

// Introduce implements arena.Rules.
func (rules) Introduce(t *rounds.Table, c arena.Combatant) string {
	ch := c.(character)
	avatars := lists.Map(avatarsOf(t, ch), func(a *avatar) string { return a.Name + " (" + a.brief(t) + ")" })
	return tierOf(ch) + ", in " + strings.Join(avatars, " and ")
}

func (a *avatar) brief(t *rounds.Table) string {
	if a.Hidden {
		return a.Health().String()
	}
	parts := []string{a.Health().String(), a.armour(t)}
	if weapon := a.bestWeapon(t); weapon != nil {
		parts = append(parts, weapon.Name)
	}
	return strings.Join(parts, ", ")
}
