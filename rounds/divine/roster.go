package divine

import (
	"cmp"
	"fmt"
	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
	"slices"
	"strings"
)

var godsCommand = &rounds.Command{
	Name: "gods", Aliases: []string{"roster", "pantheon"}, Args: []*rounds.Arg{pageArg}, Lookup: true,
	Summary:  "Lists the gods from the highest rank, with their AP, artifacts, exarchs and debts: twelve to a page.",
	Examples: []string{"gods"},
	Run:      listGods,
}

var pageArg = &rounds.Arg{Name: "PAGE", Form: rounds.Number, Optional: true}

func listGods(c *rounds.Call) error {
	const pageLength = 12
	gods, page := allGods(c.Table), max(1, c.Number(pageArg))
	pages := (len(gods) + pageLength - 1) / pageLength
	switch {
	case pages == 0:
		c.Sayf("There is no god yet. !new god NAME makes one.")
		return nil
	case page > pages:
		return rounds.Refusef("The roster has %s. Type !gods %d", rounds.Count(pages, "page"), pages)
	}
	slices.SortStableFunc(gods, func(a, b *god) int { return cmp.Or(cmp.Compare(b.Rank, a.Rank), cmp.Compare(b.AP, a.AP)) })
	for _, g := range gods[(page-1)*pageLength : min(len(gods), page*pageLength)] {
		c.Sayf("%s: %s.", rounds.Bold(g.Name), strings.Join(g.particulars(c.Table), "; "))
	}
	if page < pages {
		c.Sayf("Page %d of %d; for the next, !gods %d", page, pages, page+1)
	}
	return nil
}

func (g *god) particulars(t *rounds.Table) []string {
	told := []string{fmt.Sprintf("rank %d, %d AP", g.Rank, g.AP)}
	if g.State != well {
		told[0] += ", " + string(g.State)
	}
	if t.NeedApproved(g) != nil {
		told[0] += ", awaits approval"
	}
	if artifacts := lists.Filter(g.artifacts(t), func(a *artifact) bool { return !a.Secret }); len(artifacts) > 0 {
		told = append(told, "holds "+rounds.Some(lists.Map(artifacts, (*artifact).label), "and"))
	}
	if exarchs := lists.Filter(g.exarchs(t), func(e *exarch) bool { return !e.Secret }); len(exarchs) > 0 {
		told = append(told, "served by "+rounds.Named(exarchs, "and"))
	}
	if owing := slow.Owing(t, actionPoints.Debts(t, g)); owing != "" {
		told = append(told, owing)
	}
	return told
}
