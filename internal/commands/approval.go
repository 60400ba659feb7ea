package commands

import (
	"fmt"
	"slices"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/people"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

const (
	sheetApproved rounds.EventKind = "sheet.approved"
	// approvalKey tells a kind's Settle that a sheet has gained or lost approval.
	approvalKey = "approved"
	// awaitsApproval marks a character in a list or on a card.
	awaitsApproval = "awaits approval"
)

var (
	approvedArg = &rounds.Arg{Name: "NAME", Many: true, Noun: "character"}
	versionArg  = &rounds.Arg{Name: "version=…", Form: rounds.Assignments, Optional: true}
)

var approveCommand = &Command{
	Name: "approve", Args: []*rounds.Arg{approvedArg, versionArg}, Scope: Sheets, RefusedInAs: true, Controls: noControls,
	Summary: "Lets a player's character fight, where the house rule sheets is approved, until they next edit it. " +
		"If it has changed since you looked, you are shown that instead. A page's button adds the version that it shows.",
	Examples:     []string{"approve Volt", "approve all char"},
	Uses:         []Use{{Right: onlyCM, Reach: table.Move, Run: approve}},
	AfterRefusal: func(c *Context, _ string) { c.shownInRefusal.save(c) },
}

func approve(c *Context) error {
	var roots []rounds.Record
	for _, record := range c.Sheets(approvedArg) {
		root := c.Sheet(c.Root(record).ID)
		if kind := c.KindOf(root); !kind.Playable && kind.HeldBy == nil {
			return noCharacter(root)
		}
		roots = lists.AppendNew(roots, root)
	}
	for _, root := range roots {
		if err := needUnchanged(c, root); err != nil {
			return err
		}
	}
	told := speech.Format("%s approves %s.", speech.Name(c.Who()), rounds.Named(roots, "and"))
	c.Narrate(rounds.Event{Kind: sheetApproved, Actor: roots[0].Head().Ref(), Targets: rounds.Refs(roots)}, "%s", told)
	for _, root := range roots {
		root.Head().Approved = true
		for _, record := range withHoldings(c.Table, root) {
			settleApproval(c, record)
		}
		forgetLook(c, root)
	}
	sayApproved(c, roots)
	return nil
}

// sayApproved gives all that was approved. What the room may not see, or has no room for, goes to the CM alone.
func sayApproved(c *Context, roots []rounds.Record) {
	const mostLines = 30
	c.Unveiled = true
	var items []string
	audience := rounds.ToRoom
	for _, root := range roots {
		for _, record := range withHoldings(c.Table, root) {
			items = append(items, withFields(c.Table, record))
			if record.Head().Hidden || record.Head().Secret {
				audience = rounds.ToSpeaker
			}
		}
	}
	told := fitted(items, "; ", mostLines*c.lineWidth())
	if len(told) > listWidth {
		audience = rounds.ToSpeaker
	}
	c.Tellf(audience, "Approved: %s.", told)
}

// withHoldings returns a sheet and all that it holds, at every depth.
func withHoldings(t *rounds.Table, r rounds.Record) []rounds.Record {
	all := []rounds.Record{r}
	for _, held := range Present(t, t.Holdings(r)) {
		all = append(all, withHoldings(t, held)...)
	}
	return all
}

// InFull describes a sheet and all that it holds, a line for each.
func InFull(t *rounds.Table, r rounds.Record) []string {
	return lists.Map(withHoldings(t, r), func(r rounds.Record) string { return withFields(t, r) })
}

// version differs once anything on a sheet, or on what it holds, has changed.
func version(t *rounds.Table, r rounds.Record) string {
	return people.Fingerprint(fmt.Sprint(r.Head().ID, capture(t, r)))[:12]
}

// withdrawApproval follows a player's making or editing a sheet.
func withdrawApproval(c *Context, edited rounds.Record) {
	root := c.Sheet(c.Root(edited).ID)
	mayFight := c.NeedApproved(root) == nil
	root.Head().Approved = false
	if !c.CM {
		settleApproval(c, root)
		noteChange(c, edited)
	}
	madeIt := func(e rounds.Event) bool { return e.Kind == rounds.SheetMade && e.Targets[0].ID == root.Head().ID }
	if mayFight && c.NeedApproved(root) != nil && !slices.ContainsFunc(c.SpokenEvents(), madeIt) {
		c.Sayf("%s needs a CM's approval again.", root.Head())
	}
}

func settleApproval(c *Context, r rounds.Record) {
	if settle := c.KindOf(r).Settle; settle != nil {
		_ = settle(c.Table, r, rounds.Edit{Keys: []string{approvalKey}}) // It changes nothing that the rules could refuse.
	}
}

// changesOnlyText reports whether an edit is of nothing but text that no rule reads.
func changesOnlyText(c *Context, e edit) bool {
	isRead := func(value parser.Assignment) bool {
		field, err := c.Field(e.kind, value.Key)
		return err != nil || !field.Prose || field.Name == contract.HealthDice || slices.Contains(e.kind.Fields, field)
	}
	return e.record != nil && !e.deletes && !slices.ContainsFunc(e.values, isRead)
}

// WithApprovals returns some members, each with a note if it awaits approval.
func WithApprovals(t *rounds.Table, members []rounds.Member) []rounds.Member {
	members = slices.Clone(members)
	for i, m := range members {
		if m.ID != 0 && t.NeedApproved(t.Sheet(m.ID)) != nil {
			members[i].Effects = append(slices.Clip(m.Effects), awaitsApproval)
		}
	}
	return members
}
