package divine

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
)

const reminderLead = time.Hour

var defendWithin = rounds.DurationSetting(rounds.Rule{
	Name: "defend_within", Default: "23h",
	Summary: "How long the defender of a new combat has, before the bot rolls what is missing.",
})

type combat struct {
	// Number is among the table's fights, and Serial among this game's combats.
	Number int `json:"number"`
	Serial int `json:"serial"`
	// Rollovers counts those that came before it.
	Rollovers int `json:"rollovers,omitempty"`

	Attackers side `json:"attackers"`
	// The first of the Defenders is the one who was attacked.
	Defenders side `json:"defenders"`

	Clock slow.Countdown `json:"clock,omitzero"`
	// Brief is set if its time is too short for a reminder.
	Brief bool `json:"brief,omitempty"`
}

type side struct {
	Members []rounds.ID `json:"members"`
	// Die is 0 until it is rolled.
	Die    int  `json:"die,omitempty"`
	Forced bool `json:"forced,omitempty"`
}

func (s *side) beings(t *rounds.Table) []being {
	return lists.Map(s.Members, func(id rounds.ID) being { return beingOf(t, id) })
}

func (s *side) leader(t *rounds.Table) being {
	return beingOf(t, s.Members[0])
}

func (f *combat) defender(t *rounds.Table) being {
	return f.Defenders.leader(t)
}

// sideOf returns nil for a being that is not in the combat.
func (f *combat) sideOf(b being) *side {
	return lists.First([]*side{&f.Attackers, &f.Defenders}, func(s *side) bool { return slices.Contains(s.Members, b.Head().ID) })
}

func (f *combat) holds(b being) bool {
	return f.sideOf(b) != nil
}

func (f *combat) title(t *rounds.Table) string {
	return f.Attackers.leader(t).Head().Name + " against " + f.defender(t).Head().Name
}

// combatOf returns the one combat that a being is in, or nil.
func combatOf(t *rounds.Table, b being) *combat {
	return lists.First(worldOf(t).Open, func(f *combat) bool { return f.holds(b) })
}

func needFree(t *rounds.Table, b being) error {
	if fight := combatOf(t, b); fight != nil {
		return rounds.Refusef("%s is in a combat (%s). Wait until it ends.", b.Head().Name, fight.title(t))
	}
	return nil
}

// needFit refuses a being that may not attack or aid.
func needFit(t *rounds.Table, b being) error {
	if err := cmp.Or(needPresent(t, b), t.NeedApproved(b)); err != nil {
		return err
	}
	if g, ok := b.(*god); ok && g.State == wounded {
		return rounds.Refusef("%s is wounded, and cannot attack or aid. %s", g.Name, g.cure(t))
	}
	if b.core().Barred {
		return rounds.Refusef("%s is barred from attacking and aiding. Wait for the rollover, %s.", b.Head().Name, nextRollover(t))
	}
	return needFree(t, b)
}

var attackedArg = beingArg(rounds.Arg{})

var combatCommands = []*rounds.Command{{
	Name: "attack", Args: []*rounds.Arg{attackedArg},
	Summary:  "Opens a combat. It costs 1 AP for each combat that you have been in this week.",
	Examples: []string{"attack Gaia"},
	Ready:    needActorWho(needFit), Run: attack,
}, {
	Name: "roll combat", Aliases: []string{"r combat"},
	Summary:  "Rolls the attackers' die, once; or, for the defender, ends the combat.",
	Examples: []string{"roll combat"},
	Ready:    actionPoints.NeedActor, Run: rollCombat,
}}

func attack(c *rounds.Call) error {
	attacker, defender := own(c), rounds.Given[being](c, attackedArg)
	g := godOf(c.Table, attacker)
	if attacker == defender {
		return rounds.Refusef("%s cannot attack itself. Name someone else.", defender.Head().Name)
	}
	if rival := godOf(c.Table, defender); rival == g || c.As == nil && g.Player != 0 && rival.Player == g.Player {
		return rounds.Refusef("%s is your own. Name another god, or its exarch.", defender.Head().Name)
	}
	if err := cmp.Or(needPresent(c.Table, defender), needFree(c.Table, defender)); err != nil {
		return err
	}

	say := c.Reserve()
	dropPledge(c.Table, attacker)
	dropPledge(c.Table, defender)
	price := attacker.core().Combats
	if price > 0 {
		if err := g.spend(c.Table, nil, price, attacker.Head().Name+" attacks "+defender.Head().Name); err != nil {
			return err
		}
	}
	fight := openCombat(c.Table)
	fight.Attackers.enter(attacker)
	fight.Defenders.enter(defender)
	told := fmt.Sprintf("%s attacks %s %s.", attacker.Head(), defender.Head(), g.Purse().Receipt(price))
	say("%s", told)
	c.Emit(rounds.Event{Kind: rounds.FightOpened, Fight: fight.Number, Actor: attacker.Head().Ref(), Targets: []rounds.Ref{defender.Head().Ref()}, Text: told})
	slow.Notify(c.Table, []being{defender}, speech.Format("%s attacked %s. !status shows where that stands.", attacker.Head().Name, defender.Head().Name))

	fight.callPledges(c.Table, attacker)
	fight.callPledges(c.Table, defender)
	return nil
}

func openCombat(t *rounds.Table) *combat {
	w, limit := worldOf(t), defendWithin.In(t)
	w.Combats++
	fight := &combat{Number: t.NextFight(), Serial: w.Combats, Rollovers: w.Rollovers, Clock: slow.Start(t, limit), Brief: limit <= reminderLead}
	w.Open = append(w.Open, fight)
	return fight
}

func (s *side) enter(b being) {
	b.core().Combats++
	s.Members = append(s.Members, b.Head().ID)
}

// remove takes a being out, and ends a combat that cannot go on without it.
func (f *combat) remove(t *rounds.Table, b being) {
	s := f.sideOf(b)
	if len(s.Members) == 1 || b == f.defender(t) {
		f.close(t, rounds.Event{Outcome: string(rounds.Ended)}, fmt.Sprintf("With %s out of it, the combat of %s ends with no result.", b.Head(), f.title(t)))
		return
	}
	s.Members = slices.DeleteFunc(s.Members, func(id rounds.ID) bool { return id == b.Head().ID })
	t.Narrate(rounds.Event{Kind: rounds.FightLeft, Fight: f.Number, Actor: b.Head().Ref()}, "%s is out of the combat.", b.Head())
}

func (f *combat) close(t *rounds.Table, ended rounds.Event, story string) {
	slow.End(t, f.Number, members(t, append(f.Attackers.beings(t), f.Defenders.beings(t)...)), ended, story)
	w := worldOf(t)
	w.Open = slices.DeleteFunc(w.Open, func(other *combat) bool { return other == f })
}

func rollCombat(c *rounds.Call) error {
	b := roller(c)
	fight := combatOf(c.Table, b)
	switch {
	case fight == nil:
		return rounds.Refusef("%s is in no combat. !attack NAME opens one.", b.Head().Name)
	case b == fight.defender(c.Table):
		fight.resolve(c.Table)
	case fight.sideOf(b) == &fight.Defenders:
		defender := fight.defender(c.Table)
		if c.As == nil && c.Controls(defender) {
			return rounds.Refusef("Only the defender ends a combat. Type !be %s first.", defender.Head().Name)
		}
		return rounds.Refusef("Only the defender ends a combat. Wait for %s.", defender.Head().Name)
	case fight.Attackers.Die != 0:
		return rounds.Refusef("The attackers have rolled their %d already. Wait for %s.", fight.Attackers.Die, fight.defender(c.Table).Head().Name)
	default:
		roll := fight.Attackers.roll(c.Table, b)
		c.Narrate(rounds.Event{Kind: threw, Fight: fight.Number, Actor: b.Head().Ref(), Roll: &roll}, "%s rolls %s for the attackers.", b.Head(), roll.Brief())
	}
	return nil
}

// roller returns the actor if it is in a combat, or else one of its household
// that has a roll to make.
func roller(c *rounds.Call) being {
	b := own(c)
	if combatOf(c.Table, b) != nil {
		return b
	}
	for _, other := range godOf(c.Table, b).household(c.Table) {
		fight := combatOf(c.Table, other)
		if fight != nil && (other == fight.defender(c.Table) || fight.sideOf(other) == &fight.Attackers && fight.Attackers.Die == 0) {
			return other
		}
	}
	return b
}

func (f *combat) deadlines(t *rounds.Table) []rounds.Deadline {
	expire := func(t *rounds.Table) {
		t.Sayf("%s's time is up.", f.defender(t).Head())
		f.resolve(t)
	}
	remind := func(t *rounds.Table) {
		t.Sayf("Time runs short.")
		f.sayPrompt(t)
	}
	var leads []time.Duration
	if !f.Brief {
		leads = append(leads, reminderLead)
	}
	clock := f.clock(t)
	deadlines := clock.Deadlines(t, f.Number, expire, remind, leads...)
	// Nobody can aid the defender while the bot is out of the room.
	for i := range deadlines {
		deadlines[i].Attended = !deadlines[i].Soft
	}
	return deadlines
}
