package arena

import (
	"cmp"
	"slices"

	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
)

// Enemies returns the standing fighters on other sides than c's, in join order.
func (f *Fight) Enemies(c Combatant) []Combatant {
	npcs := f.npcsFight()
	ownSide := f.sideOf(c, npcs)
	return slices.DeleteFunc(f.Standing(), func(other Combatant) bool { return f.sideOf(other, npcs) == ownSide })
}

// Allies returns the standing fighters on c's side, c among them, in join order.
func (f *Fight) Allies(c Combatant) []Combatant {
	return slices.DeleteFunc(f.Standing(), func(other Combatant) bool { return f.Opposed(c, other) })
}

// Opposed reports whether two fighters are on different sides.
func (f *Fight) Opposed(a, b Combatant) bool {
	npcs := f.npcsFight()
	return f.sideOf(a, npcs) != f.sideOf(b, npcs)
}

// Rivals returns those of some characters who would be on other sides than c's
// if they all fought.
func (f *Fight) Rivals(c Combatant, all []Combatant) []Combatant {
	npcs := f.npcsFight() || slices.ContainsFunc(all, func(other Combatant) bool { return f.KindOf(other).NPC && !f.isAlly(other) })
	return slices.DeleteFunc(all, func(other Combatant) bool { return f.sideOf(other, npcs) == f.sideOf(c, npcs) })
}

// side identifies a side of a fight. Allies have equal values.
type side struct {
	team  string
	group string
	loner rounds.ID
}

func (f *Fight) isAlly(c Combatant) bool {
	if c.Head().Player == 0 || !f.KindOf(c).NPC {
		return false
	}
	e := f.Entrant(c.Head().ID)
	return e != nil && e.Ally
}

// leaderOf returns whose side an ally takes: the first fighter of its player's
// that is no ally, or else the first of all.
func (f *Fight) leaderOf(ally Combatant) Combatant {
	isOwn := func(e *Entrant) bool { return f.Sheet(e.ID).Head().Player == ally.Head().Player }
	leader := lists.First(f.Entrants, func(e *Entrant) bool { return isOwn(e) && !e.Ally })
	return combatant(f.Table, cmp.Or(leader, lists.First(f.Entrants, isOwn)).ID)
}

func (f *Fight) sideOf(c Combatant, npcsFight bool) side {
	if summoner := f.summonerOf(c); summoner != nil {
		c = summoner
	}
	if f.Conditions.isBout() {
		return side{loner: c.Head().ID}
	}
	if c.Core().Team == "" && f.isAlly(c) {
		c = f.leaderOf(c)
	}
	switch {
	case c.Core().Team != "":
		return side{team: parser.Fold(c.Core().Team)}
	case f.KindOf(c).NPC && !f.isAlly(c):
		return side{group: "NPCs"}
	case npcsFight:
		return side{group: "players"}
	default:
		return side{loner: c.Head().ID}
	}
}

func (f *Fight) npcsFight() bool {
	if f.Begun() {
		return f.NPCFought
	}
	return f.hasNPCSide()
}

// hasNPCSide reports whether any who has not left sets the players against the NPCs.
func (f *Fight) hasNPCSide() bool {
	return slices.ContainsFunc(f.Entrants, func(e *Entrant) bool { return !e.Left && !e.Ally && f.KindOf(f.Sheet(e.ID)).NPC })
}

// Contested reports whether two sides are standing.
func (f *Fight) Contested() bool {
	var first *side
	npcs := f.npcsFight()
	for _, e := range f.Entrants {
		c := combatant(f.Table, e.ID)
		if e.Late || e.Left || c.Head().Deleted {
			continue
		}
		switch ownSide := f.sideOf(c, npcs); {
		case first != nil && *first == ownSide || !f.rules.Standing(f.Table, c):
		case first != nil:
			return true
		default:
			first = new(ownSide)
		}
	}
	return false
}
