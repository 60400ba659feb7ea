package arena

import (
	"slices"

	"rollbot/powers"
	"rollbot/rounds"
)

// SummonObstacle says why a fighter could not summon an NPC now, or nothing.
func (f *Fight) SummonObstacle(summoner, npc Combatant) string {
	sheet, entered := npc.Head(), f.Entrant(npc.Head().ID)
	switch {
	case f.Entrant(summoner.Head().ID).Summoner != 0:
		return "one who was summoned cannot summon"
	case sheet.Deleted:
		return sheet.Name + " has been deleted"
	case sheet.Player != summoner.Head().Player:
		return sheet.Name + " and " + summoner.Head().Name + " do not have the same player"
	case f.NeedApproved(npc) != nil:
		return sheet.Name + " has not been approved"
	case entered != nil && entered.Summoner != 0:
		return sheet.Name + " comes only once a fight"
	case f.NeedFreeOfOthers(npc) != nil:
		return sheet.Name + " is in another fight"
	case entered != nil && !entered.Left:
		return sheet.Name + " is in the fight already"
	case len(f.Entrants) >= maxEntrants:
		return "the fight is full"
	}
	return ""
}

// Summon enters an NPC with the next round, at full strength and on its
// summoner's side, for so many rounds or with 0 for good. If it cannot, it says why and reports false.
func (f *Fight) Summon(summoner, npc Combatant, length int) bool {
	if obstacle := f.SummonObstacle(summoner, npc); obstacle != "" {
		f.Sayf("Nobody comes: %s.", obstacle)
		return false
	}
	id := npc.Head().ID
	f.rules.Restore(f.Table, npc)
	f.Entrants = slices.DeleteFunc(f.Entrants, func(e *Entrant) bool { return e.ID == id })
	f.Entrants = append(f.Entrants, &Entrant{ID: id, Late: true, Ally: true, Summoner: summoner.Head().ID})
	f.HasSummons = true
	var howLong string
	if length > 0 {
		f.Entrant(id).Through, howLong = f.Round+length, ", for "+rounds.Count(length, "round")
	}
	f.Emit(rounds.Event{Kind: rounds.FightJoined, Actor: npc.Head().Ref()})
	f.Sayf("%s comes to %s's side, from the next round%s.", npc.Head(), summoner.Head(), howLong)
	return true
}

// Dismiss follows a fighter's falling or leaving. It ends what they kept up, and sends away those whom they summoned.
func (f *Fight) Dismiss(summoner rounds.ID) {
	f.Release(func(e *powers.Effect) bool { return e.By == summoner })
	for _, e := range f.Entrants {
		if e.Summoner == summoner && !e.Left {
			f.Remove(e.ID)
			f.Sayf("%s leaves with %s.", f.Sheet(e.ID).Head(), f.Sheet(summoner).Head())
		}
	}
}

// dismissOverdue sends away those whose last round this is.
func (f *Fight) dismissOverdue() {
	for _, e := range f.Entrants {
		if e.Through == f.Round && !e.Left && f.rules.Standing(f.Table, combatant(f.Table, e.ID)) {
			f.Remove(e.ID)
			f.Sayf("%s's time is up, and it leaves.", f.Sheet(e.ID).Head())
		}
	}
}

// summonerOf returns nil for a fighter who was not summoned.
func (f *Fight) summonerOf(c Combatant) Combatant {
	if !f.HasSummons {
		return nil
	}
	if e := f.Entrant(c.Head().ID); e != nil && e.Summoner != 0 {
		return combatant(f.Table, e.Summoner)
	}
	return nil
}
