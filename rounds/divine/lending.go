package divine

import (
	"cmp"
	"fmt"
	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
	"slices"
)

func init() {
	actionPoints.Things = &slow.Lendable{
		Own:      &rounds.Arg{Name: "ARTIFACT", Optional: true, Noun: "artifact of yours", Among: ownArtifacts},
		Borrowed: &rounds.Arg{Name: "ARTIFACT", Optional: true, Noun: "artifact that you have borrowed", Among: borrowedArtifacts},
		Lent:     &rounds.Arg{Name: "ARTIFACT", Optional: true, Noun: "artifact that you have lent", Among: lentArtifacts},
		Lend:     lendArtifact, Return: returnArtifact, Forgive: forgiveArtifact, Owed: artifactsOwed,
	}
}

var reclaimedArg = &rounds.Arg{Name: "ARTIFACT", Noun: "artifact that you have lent", Among: lentArtifacts}

var reclaimCommand = &rounds.Command{
	Name: "reclaim", Args: []*rounds.Arg{reclaimedArg},
	Summary:  "Takes back an artifact that you have lent, unless either of you is in a combat.",
	Examples: []string{"reclaim Thunderbolt"},
	Ready:    actionPoints.NeedActor, Run: reclaim,
}

// lender returns nil for an artifact that is not on loan.
func (a *artifact) lender(t *rounds.Table) *god {
	if a.Lender == 0 || t.Sheet(a.Lender).Head().Deleted {
		return nil
	}
	return rounds.Load[*god](t, a.Lender)
}

func (g *god) borrowed(t *rounds.Table) []*artifact {
	return lists.Filter(g.artifacts(t), func(a *artifact) bool { return a.lender(t) != nil })
}

func borrowedArtifacts(c *rounds.Call) []rounds.Record {
	return rounds.Records(godOf(c.Table, own(c)).borrowed(c.Table))
}

func lentArtifacts(c *rounds.Call) []rounds.Record {
	return lists.Filter(c.All("artifact"), func(r rounds.Record) bool { return r.(*artifact).Lender == c.Root(own(c)).ID })
}

func artifactsOwed(t *rounds.Table, borrower slow.Payer) []slow.Debt {
	return lists.Map(borrower.(*god).borrowed(t), func(a *artifact) slow.Debt { return slow.Debt{To: a.Lender, What: a.Name} })
}

// needOwnerMayPart refuses to let a borrowed artifact go anywhere but home, or to another of its borrower's household.
func (a *artifact) needOwnerMayPart(t *rounds.Table, to being) error {
	if lender := a.lender(t); lender != nil && !slices.Contains([]rounds.ID{lender.ID, t.Root(a).ID}, t.Root(to).ID) {
		return rounds.Refusef("%s is only lent by %s, so it cannot be handed on. !repay %s gives it back.", a.Name, lender.Name, rounds.Typed(a.Name))
	}
	return nil
}

func lendArtifact(c *rounds.Call, thing rounds.Record, borrower slow.Payer) error {
	a, to := thing.(*artifact), borrower.(*god)
	from := a.holder(c.Table)
	switch {
	case a.Lender == to.ID:
		return returnArtifact(c, a)
	case godOf(c.Table, from) == to:
		return rounds.Refusef("%s is %s's already. Name another god.", a.Name, to.Name)
	}
	if err := needHandover(c.Table, a, to); err != nil {
		return err
	}
	handOver(c.Table, a, to, fmt.Sprintf("%s lends %s to %s.", from.Head(), a.Name, to))
	a.Lender = c.Root(from).ID
	return nil
}

func returnArtifact(c *rounds.Call, thing rounds.Record) error {
	a := thing.(*artifact)
	from, to := a.holder(c.Table), a.lender(c.Table)
	if err := needHandover(c.Table, a, to); err != nil {
		return err
	}
	handOver(c.Table, a, to, fmt.Sprintf("%s gives %s back to %s.", from.Head(), a.Name, to))
	return nil
}

func reclaim(c *rounds.Call) error {
	a := rounds.Given[*artifact](c, reclaimedArg)
	from, to := a.holder(c.Table), a.lender(c.Table)
	if err := cmp.Or(needFree(c.Table, from), needHands(c.Table, to)); err != nil {
		return err
	}
	handOver(c.Table, a, to, fmt.Sprintf("%s takes %s back from %s.", to, a.Name, from.Head()))
	return nil
}

func forgiveArtifact(c *rounds.Call, thing rounds.Record) error {
	a := thing.(*artifact)
	lender, keeper := a.lender(c.Table), c.Root(a)
	a.Lender = 0
	c.Narrate(rounds.Event{Kind: transacted, Actor: lender.Ref(), Targets: []rounds.Ref{keeper.Ref()}}, "%s lets %s keep %s.", lender, keeper, a.Name)
	return nil
}

// returnLoans keeps a lender's artifacts from being deleted with whoever holds them.
func returnLoans(t *rounds.Table, b being) {
	for _, a := range rounds.Only[*artifact](t.Held(b.Head().ID)) {
		if lender := a.lender(t); lender != nil {
			handOver(t, a, lender, fmt.Sprintf("%s goes back to %s.", a.Name, lender))
		}
	}
}
