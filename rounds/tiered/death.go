package tiered

import (
	"fmt"
	"slices"
	"strconv"

	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

func (a *avatar) health() rounds.Gauge {
	return rounds.Health(a.HP, a.MaxHP, a.Hidden)
}

func (a *avatar) armour(t *rounds.Table) string {
	return "AC " + strconv.Itoa(a.ac(t))
}

func hurtByCM(t *rounds.Table, a *avatar, amount rounds.Roll) {
	a.hurt(fights.Of(t, a), rounds.Event{}, amount)
}

func healByCM(t *rounds.Table, a *avatar, amount rounds.Roll) {
	arena.Heal(t, a, &a.HP, a.MaxHP, rounds.Event{}, amount)
}

// hurt deals damage. cause holds who did it and with what, if anyone did.
func (a *avatar) hurt(fight *arena.Fight, cause rounds.Event, damage rounds.Roll) {
	taken := arena.Hurt(fight.Table, a, &a.HP, cause, damage)
	if a.HP > 0 {
		fight.Sayf("%s (%s).", taken, a.health())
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
	a.State = body
	if a.possessed() {
		a.State = gone
		fight.Sayf("%s %s, and vanishes in purple light.", a, rounds.Bold("dies"))
	} else {
		fight.Sayf("%s %s.", a, rounds.Bold("dies"))
	}

	var fallen, destroyed []*item
	for _, it := range a.items(fight.Table) {
		switch {
		case a.Tier == topTier:
			it.release(fight.Table)
			it.Destroyed, destroyed = true, append(destroyed, it)
		case a.possessed() || it.Worn || it.Attuned:
			it.moveTo(fight.Table, nil)
			fallen = append(fallen, it)
		default:
			it.release(fight.Table)
		}
	}
	if destroyed != nil {
		fight.Narrate(rounds.Event{Kind: looted, Actor: a.Ref(), What: "destroyed"}, "Destroyed: %s.", rounds.Some(rounds.Names(destroyed), "and"))
	}
	if a.possessed() || a.Tier == topTier {
		fallen = append(fallen, a.leaveCrystal(fight.Table)...)
	}
	if fallen != nil {
		fight.Narrate(rounds.Event{Kind: looted, Actor: a.Ref(), What: "fell"}, "To the ground: %s.", rounds.Some(rounds.Names(fallen), "and"))
	}
}

// leaveCrystal returns none if the game has no room for another sheet.
func (a *avatar) leaveCrystal(t *rounds.Table) []*item {
	crystal, err := t.Make(rounds.Blueprint{Kind: "item", Name: fmt.Sprintf("Tier %d soul crystal", a.Tier), Unannounced: true})
	if err != nil {
		t.Sayf("No soul crystal falls. %s", rounds.Spoken(err))
		return nil
	}
	return []*item{crystal.(*item)}
}
