package arena

import (
	"slices"

	"rollbot/parser"
	"rollbot/rounds"
)

// Enemies returns the standing fighters on other sides than c's, in join order.
func (a *Arena) Enemies(t *rounds.Table, c Combatant) []Combatant {
	npcs := npcsFight(t)
	own := sideOf(t, c, npcs)
	return slices.DeleteFunc(a.Standing(t), func(other Combatant) bool { return sideOf(t, other, npcs) == own })
}

// Rivals returns those of some characters who would be on other sides than c's
// if they all fought.
func Rivals(t *rounds.Table, c Combatant, all []Combatant) []Combatant {
	npcs := npcsFight(t) || slices.ContainsFunc(all, func(other Combatant) bool { return t.KindOf(other).NPC })
	return slices.DeleteFunc(all, func(other Combatant) bool { return sideOf(t, other, npcs) == sideOf(t, c, npcs) })
}

// side is equal for allies.
type side struct {
	team  string
	group string
	loner rounds.ID
}

func sideOf(t *rounds.Table, c Combatant, npcsFight bool) side {
	switch {
	case c.Core().Team != "":
		return side{team: parser.Fold(c.Core().Team)}
	case t.KindOf(c).NPC:
		return side{group: "NPCs"}
	case npcsFight:
		return side{group: "players"}
	default:
		return side{loner: c.Head().ID}
	}
}

func npcsFight(t *rounds.Table) bool {
	fight := Current(t)
	if fight.Begun() {
		return fight.NPCFought
	}
	return slices.ContainsFunc(Everyone(t), func(c Combatant) bool { return fight.Present(c.Head().ID) && t.KindOf(c).NPC })
}

// contested reports whether two sides are standing.
func (a *Arena) contested(t *rounds.Table) bool {
	var first *side
	npcs := npcsFight(t)
	for _, e := range Current(t).Entrants {
		c := combatant(t, e.ID)
		if e.Late || e.Left || c.Head().Deleted {
			continue
		}
		switch own := sideOf(t, c, npcs); {
		case first != nil && *first == own || !a.rules.Standing(t, c):
		case first != nil:
			return true
		default:
			first = new(own)
		}
	}
	return false
}

func (a *Arena) standingSides(t *rounds.Table) [][]Combatant {
	var keys []side
	var sides [][]Combatant
	npcs := npcsFight(t)
	for _, c := range a.Standing(t) {
		key := sideOf(t, c, npcs)
		i := slices.Index(keys, key)
		if i < 0 {
			i, keys, sides = len(keys), append(keys, key), append(sides, nil)
		}
		sides[i] = append(sides[i], c)
	}
	return sides
}
