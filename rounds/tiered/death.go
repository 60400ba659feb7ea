package tiered

import (
	"fmt"
	"slices"
	"strconv"

	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// Health implements arena.Body.
func (a *avatar) Health() rounds.Gauge {
	return rounds.Health(a.HP, a.MaxHP, a.Hidden)
}

func (a *avatar) armour(t *rounds.Table) string {
	return "AC " + strconv.Itoa(a.ac(t))
}

func healthOwner(t *rounds.Table, r rounds.Record) (arena.Body, error) {
	return livingAvatar(t, r)
}

// Heal implements arena.Body.
func (a *avatar) Heal(t *rounds.Table, healed rounds.Event) {
	a.HP = min(a.MaxHP, a.HP+healed.Amount)
	t.Announce(healed, " (%s).", a.Health())
}

// Hurt implements arena.Body.
func (a *avatar) Hurt(fight *arena.Fight, damaged rounds.Event) {
	a.HP = max(0, a.HP-damaged.Amount)
	fight.Emit(damaged)
	taken := arena.Briefly(fight.Table, damaged)
	if a.HP > 0 {
		fight.Sayf("%s (%s).", taken, a.Health())
		return
	}
	fight.Sayf("%s.", taken)
	a.die(fight)
}

func (a *avatar) die(fight *arena.Fight) {
	ch := a.character(fight.Table)
	if o := orderOf(fight); fight.Entrant(ch.Head().ID) != nil && !slices.Contains(o.Fallen, a.ID) {
		o.Fallen = append(o.Fallen, a.ID)
	}
	fight.Emit(rounds.Event{Kind: rounds.Fell, Actor: a.Ref()})
	a.dropEffects(fight)
	a.State = body
	if a.possessed() {
		a.State = gone
		fight.Sayf("%s %s, and vanishes in purple light.", a, rounds.Bold(speech.Harm("dies")))
	} else {
		fight.Sayf("%s %s.", a, rounds.Bold(speech.Harm("dies")))
	}

	var fallen, destroyed []*item
	for _, it := range a.items(fight.Table) {
		switch {
		case a.Tier == topTier || it.needSeen(fight.Table) != nil:
			it.destroy(fight.Table)
			destroyed = append(destroyed, it)
		case a.possessed() || (it.Worn || it.Attuned) && !it.Yield:
			fallen = append(fallen, new(*it)) // It is told as it was, before it joined any stack.
			it.moveTo(fight.Table, nil)
		default:
			it.release(fight.Table)
		}
	}
	if destroyed != nil {
		fight.Narrate(rounds.Event{Kind: looted, Actor: a.Ref(), What: "destroyed"}, "Destroyed: %s.", listItems(destroyed))
	}
	if (a.possessed() || a.Tier == topTier) && fight.NeedApproved(a) == nil {
		fallen = append(fallen, a.leaveCrystal(fight)...)
	}
	if fallen != nil {
		fight.Narrate(rounds.Event{Kind: looted, Actor: a.Ref(), What: "fell"}, "To the ground: %s.", listItems(fallen))
	}
}

// leaveCrystal returns none if the game has no room for another sheet.
func (a *avatar) leaveCrystal(fight *arena.Fight) []*item {
	t := fight.Table
	crystal, err := t.Make(rounds.Blueprint{Kind: "item", Name: fmt.Sprintf("Tier %d soul crystal", a.Tier), Unannounced: true})
	if err != nil {
		t.Sayf("No soul crystal falls. %s", rounds.Spoken(err))
		return nil
	}
	crystal.(*item).FellIn = fight.Number
	return []*item{crystal.(*item)}
}

// Wounded implements arena.Rules.
func (rules) Wounded(t *rounds.Table, c arena.Combatant) bool {
	return slices.ContainsFunc(avatarsOf(t, c.(character)), func(a *avatar) bool { return a.Hidden || a.HP < a.MaxHP })
}

// Restore implements arena.Rules. It raises nobody from the dead.
func (rules) Restore(t *rounds.Table, c arena.Combatant) {
	for _, a := range avatarsOf(t, c.(character)) {
		a.HP = a.MaxHP
		t.Emit(rounds.Event{Kind: arena.Recovered, Actor: a.Ref()})
	}
}

// Strength implements arena.Rules.
func (rules) Strength(t *rounds.Table, c arena.Combatant) string {
	var healths []string
	for _, a := range avatarsOf(t, c.(character)) {
		health := a.Health().String()
		if a.possessed() {
			health += " in " + a.Name
		}
		healths = append(healths, health)
	}
	return rounds.List(healths)
}
