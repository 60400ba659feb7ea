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
	npcs := npcsFight(t) || slices.ContainsFunc(all, func(other Combatant) bool { return t.KindOf(other).NPC && !isAlly(t, other) })
	return slices.DeleteFunc(all, func(other Combatant) bool { return sideOf(t, other, npcs) == sideOf(t, c, npcs) })
}

// side is equal for allies.
type side struct {
	team  string
	group string
	loner rounds.ID
}

// formsNPCSide reports whether the entrant sets the players against the NPCs.
func (e *Entrant) formsNPCSide(t *rounds.Table) bool {
	return !e.Ally && t.KindOf(t.Sheet(e.ID)).NPC
}

func isAlly(t *rounds.Table, c Combatant) bool {
	if c.Head().Player == 0 || !t.KindOf(c).NPC {
		return false
	}
	e := Current(t).Entrant(c.Head().ID)
	return e != nil && e.Ally
}

// leaderOf returns whose side an ally takes: the first fighter of its player's
// that is no ally, or else the first of all.
func leaderOf(t *rounds.Table, ally Combatant) Combatant {
	var first Combatant
	for _, e := range Current(t).Entrants {
		c := combatant(t, e.ID)
		if c.Head().Player != ally.Head().Player {
			continue
		}
		if !e.Ally {
			return c
		}
		if first == nil {
			first = c
		}
	}
	return first
}

func sideOf(t *rounds.Table, c Combatant, npcsFight bool) side {
	if c.Core().Team == "" && isAlly(t, c) {
		c = leaderOf(t, c)
	}
	switch {
	case c.Core().Team != "":
		return side{team: parser.Fold(c.Core().Team)}
	case t.KindOf(c).NPC && !isAlly(t, c):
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
	return slices.ContainsFunc(fight.Entrants, func(e *Entrant) bool { return !e.Left && e.formsNPCSide(t) })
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

// Weakest returns the first of those with the least health. Hidden health counts
// only by its word, so that the choice tells the room nothing more.
func Weakest[R rounds.Record](targets []R, health func(R) rounds.Gauge) R {
	words := []string{"down", "critical", "bloodied", "hurt", "unhurt"}
	rank := func(r R) int {
		gauge := health(r)
		return slices.Index(words, rounds.Health(gauge.Value, gauge.Max, true).Word)
	}
	shown := -1
	for i, r := range targets {
		if !health(r).Hidden && (shown < 0 || health(r).Value < health(targets[shown]).Value) {
			shown = i
		}
	}
	weakest := -1
	for i, r := range targets {
		if (i == shown || health(r).Hidden) && (weakest < 0 || rank(r) < rank(targets[weakest])) {
			weakest = i
		}
	}
	return targets[weakest]
}
