package tiered

import (
	"fmt"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"slices"
)

var placedArg = &rounds.Arg{Name: "ITEM", Noun: "item that someone has", Among: func(c *rounds.Call) []rounds.Record {
	return rounds.Records(carriedBy(c.Table, allAvatars(c.Table)...))
}}

var groundCommands = []*rounds.Command{{
	Name: "ground", Lookup: true,
	Summary:  "Lists what lies on the ground.",
	Examples: []string{"ground"},
	Run: func(c *rounds.Call) error {
		lying := labels(inReach(c.Table, fights.For(c).Number))
		switch {
		case len(lying) == 0:
			c.Sayf("Nothing is on the ground.")
			return nil
		case len(lying) > mostListed:
			lying = append(lying[:mostListed], fmt.Sprint(len(lying)-mostListed, " more"))
		}
		c.Sayf("On the ground: %s. To take some, !pickup ITEM", rounds.Series(lying, "and"))
		return nil
	},
}, {
	Name: "place", Args: []*rounds.Arg{countArg, placedArg}, CMOnly: true,
	Summary:  "Takes an item from whoever has it, and puts it on the ground. For a new one, type !new item NAME for=ground.",
	Examples: []string{"place Amulet"},
	Run: func(c *rounds.Call) error {
		it, err := rounds.Given[*item](c, placedArg).portion(c)
		if err != nil {
			return err
		}
		holder := it.holder(c.Table)
		c.Narrate(rounds.Event{Kind: geared, Actor: holder.Ref(), With: it.Ref(), What: "drop"},
			"%s puts %s's %s on the ground.", speech.Name(c.Who()), holder, it.label())
		it.moveTo(c.Table, nil)
		return nil
	},
}}

// ground holds the items that nobody carries. It outlasts fights.
type ground struct {
	// Items are in the order they fell.
	Items []rounds.ID `json:"items,omitempty"`
}

func groundOf(t *rounds.Table) *ground {
	return rounds.State[ground](t, "ground")
}

func onGround(t *rounds.Table) []*item {
	return lists.Map(groundOf(t).Items, func(id rounds.ID) *item { return rounds.Load[*item](t, id) })
}

// inReach returns what lies on the ground for those in a fight, or for 0 in none.
func inReach(t *rounds.Table, fight int) []*item {
	return firstInReach(t, fight, len(groundOf(t).Items))
}

// firstInReach is inReach that stops reading once it has found so many.
func firstInReach(t *rounds.Table, fight, most int) (items []*item) {
	open, _ := fights.Fights(t)
	for _, id := range groundOf(t).Items {
		if len(items) == most {
			break
		}
		if it := rounds.Load[*item](t, id); !it.Secret && !it.awaitsApproval(t) && (it.FellIn == fight || !slices.Contains(open, it.FellIn)) {
			items = append(items, it)
		}
	}
	return items
}

func (g *ground) remove(it *item) {
	g.Items = slices.DeleteFunc(g.Items, func(id rounds.ID) bool { return id == it.ID })
}

// lyingIn says what is on the ground within a fight's reach, if anything is.
func lyingIn(fight *arena.Fight) string {
	const mostRead = 10
	lying := firstInReach(fight.Table, fight.Number, mostRead+1)
	switch {
	case lying == nil:
		return ""
	case len(lying) > mostRead:
		return speech.Format("On the ground: %s, and more that !ground lists.", rounds.List(labels(lying[:mostRead/2])))
	}
	return "On the ground: " + listItems(lying) + "."
}
