package divine

import (
	"fmt"
	"slices"

	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
)

const summonPrice = 1

var aidCost = rounds.ChoiceSetting(rounds.Rule{
	Name: "aid_cost", Default: "formula",
	Summary: "Whether aid costs 1 more than your combats this week (formula), or that many and at least 1 (example).",
}, "formula", "example")

// pledge is aid that is paid for, and waits for its friend's next combat.
type pledge struct {
	From rounds.ID `json:"from"`
	To   rounds.ID `json:"to"`
	Paid int       `json:"paid"`
}

func pledgeOf(t *rounds.Table, b being) (pledge, bool) {
	p := lists.First(worldOf(t).Pledges, func(p pledge) bool { return p.From == b.Head().ID })
	return p, p.From != 0
}

// takePledges removes the pledges that match, and returns them.
func takePledges(t *rounds.Table, match func(pledge) bool) []pledge {
	w := worldOf(t)
	taken := lists.Filter(w.Pledges, match)
	w.Pledges = slices.DeleteFunc(w.Pledges, match)
	return taken
}

func refund(t *rounds.Table, match func(pledge) bool) {
	for _, p := range takePledges(t, match) {
		p.refund(t)
	}
}

func (p pledge) refund(t *rounds.Table) {
	from, to := beingOf(t, p.From), t.Sheet(p.To).Head()
	godOf(t, from).Purse().Gain(t, p.Paid, "pledge to "+to.Name+" refunded")
	t.Narrate(rounds.Event{Kind: pledged, Actor: from.Head().Ref(), Targets: []rounds.Ref{to.Ref()}, Outcome: "refunded", Amount: p.Paid},
		"%s's pledge to %s is refunded (%d AP).", from.Head(), to, p.Paid)
}

func dropPledge(t *rounds.Table, b being) {
	refund(t, func(p pledge) bool { return p.From == b.Head().ID })
}

// callPledges brings in those who have pledged to a being that has just
// entered, and those who have pledged to them.
func (f *combat) callPledges(t *rounds.Table, friend being) {
	for _, p := range takePledges(t, func(p pledge) bool { return p.To == friend.Head().ID }) {
		aider := beingOf(t, p.From)
		if needFit(t, aider) != nil {
			p.refund(t)
			continue
		}
		slow.Notify(t, []being{aider}, fmt.Sprintf("%s's pledge drew it into the combat of %s.", aider.Head(), f.title(t)))
		f.join(t, aider, friend, fmt.Sprintf("%s joins %s, as pledged.", aider.Head(), friend.Head()))
	}
}

func (f *combat) join(t *rounds.Table, aider, friend being, story string) {
	f.sideOf(friend).enter(aider)
	t.Narrate(rounds.Event{Kind: rounds.FightJoined, Fight: f.Number, Actor: aider.Head().Ref(), Targets: []rounds.Ref{friend.Head().Ref()}}, "%s", story)
	f.callPledges(t, aider)
}

var (
	aidedArg    = beingArg(rounds.Arg{})
	summonedArg = &rounds.Arg{Name: "EXARCH", Many: true, Or: "all", Noun: "exarch of yours", Among: ownExarchs}
	recalledArg = &rounds.Arg{Name: "EXARCH", Many: true, Optional: true, Noun: "exarch of yours", Among: ownExarchs}
)

func ownExarchs(c *rounds.Call) []rounds.Record {
	return rounds.Records(godOf(c.Table, own(c)).exarchs(c.Table))
}

var aidCommands = []*rounds.Command{{
	Name: "aid", Aliases: []string{"pledge"}, Args: []*rounds.Arg{aidedArg},
	Summary:  "Joins someone's side, or pledges to join their next combat. It costs 1 AP more than your combats this week.",
	Examples: []string{"aid Zeus"},
	Ready:    needActorWho(needFit), Run: aid,
}, {
	Name: "summon", Args: []*rounds.Arg{summonedArg},
	Summary:  "Has your exarchs aid you, for 1 AP each. all takes every one that can.",
	Examples: []string{"summon Fenrir", "summon all"},
	Ready:    actionPoints.NeedActor, Run: summon,
}, {
	Name: "withdraw", Args: []*rounds.Arg{recalledArg},
	Summary:  "Takes back your pledge, or else those of your exarchs, with a refund.",
	Examples: []string{"withdraw Fenrir", "withdraw"},
	Ready:    actionPoints.NeedActor, Run: withdraw,
}}

func aid(c *rounds.Call) error {
	return enlist(c.Table, own(c), rounds.Given[being](c, aidedArg), aidPrice(c.Table, own(c)))
}

func aidPrice(t *rounds.Table, aider being) int {
	if aidCost.In(t) == "example" {
		return max(1, aider.core().Combats)
	}
	return aider.core().Combats + 1
}

// enlist has a being that is fit to do so aid a friend, now or by a pledge.
func enlist(t *rounds.Table, aider, friend being, price int) error {
	name, friendName := aider.Head().Name, friend.Head().Name
	if aider == friend {
		return rounds.Refusef("%s cannot aid itself. Name someone else.", name)
	}
	if err := needPresent(t, friend); err != nil {
		return err
	}
	fight := combatOf(t, friend)
	if earlier, ok := pledgeOf(t, aider); ok && fight == nil {
		return rounds.Refusef("%s is pledged to %s, and makes one pledge at a time. !withdraw takes it back.", name, t.Sheet(earlier.To).Head().Name)
	}
	dropPledge(t, aider)
	g := godOf(t, aider)
	if err := g.spend(t, fight, price, name+" aids "+friendName); err != nil {
		return err
	}

	if fight != nil {
		fight.join(t, aider, friend, fmt.Sprintf("%s comes to %s's aid %s.", aider.Head(), friend.Head(), g.Purse().Receipt(price)))
		return nil
	}
	worldOf(t).Pledges = append(worldOf(t).Pledges, pledge{From: aider.Head().ID, To: friend.Head().ID, Paid: price})
	t.Narrate(rounds.Event{Kind: pledged, Actor: aider.Head().Ref(), Targets: []rounds.Ref{friend.Head().Ref()}, Amount: price},
		"%s pledges to join %s's next combat %s.", aider.Head(), friend.Head(), g.Purse().Receipt(price))
	return nil
}

func summon(c *rounds.Call) error {
	named, friend := rounds.Only[*exarch](c.Sheets(summonedArg)), own(c)
	g := godOf(c.Table, friend)
	if engaged := g.engaged(c.Table); engaged != nil && combatOf(c.Table, friend) == nil {
		friend = engaged
	} else if e, ok := friend.(*exarch); ok && engaged == nil && slices.Contains(named, e) {
		friend = g
	}
	if named == nil {
		named = summonable(c.Table, friend)
		if len(named) == 0 {
			return rounds.Refusef("%s has no exarch that can come. !show %s shows them.", g.Name, rounds.Typed(g.Name))
		}
	}

	for _, e := range named {
		if err := needFit(c.Table, e); err != nil {
			return err
		}
	}
	for _, e := range lists.Distinct(named) {
		// One that was pledged to another of them has come along already.
		if combatOf(c.Table, e) != nil {
			continue
		}
		if err := enlist(c.Table, e, friend, summonPrice); err != nil {
			return err
		}
	}
	return nil
}

func summonable(t *rounds.Table, friend being) []*exarch {
	return slices.DeleteFunc(godOf(t, friend).exarchs(t), func(e *exarch) bool {
		_, bound := pledgeOf(t, e)
		return being(e) == friend || needFit(t, e) != nil || bound && combatOf(t, friend) == nil
	})
}

func withdraw(c *rounds.Call) error {
	b := own(c)
	pledgers := rounds.Only[being](c.Sheets(recalledArg))
	if _, ok := pledgeOf(c.Table, b); pledgers == nil && ok {
		pledgers = []being{b}
	} else if pledgers == nil {
		pledgers = godOf(c.Table, b).household(c.Table)
	}
	isTheirs := func(p pledge) bool { return slices.Contains(pledgers, beingOf(c.Table, p.From)) }
	if !slices.ContainsFunc(worldOf(c.Table).Pledges, isTheirs) {
		return rounds.Refusef("%s has no pledge to take back, and nobody leaves a combat. !status shows the pledges.", pledgers[0].Head().Name)
	}
	refund(c.Table, isTheirs)
	return nil
}
