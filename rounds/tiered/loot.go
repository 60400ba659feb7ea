package tiered

import (
	"cmp"
	"slices"

	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

var (
	lyingArg = &rounds.Arg{
		Name: "ITEM", Many: true, Oldest: true, Or: "all", Noun: "item on the ground",
		Among: func(c *rounds.Call) []rounds.Record {
			return rounds.Records(oldestFirst(inReach(c.Table, actorsFight(c))))
		},
	}
	bodyArg = &rounds.Arg{
		Name: "BODY", Or: "all", Noun: "body",
		Among: func(c *rounds.Call) []rounds.Record { return rounds.Records(bodies(c)) },
	}
)

var lootCommands = []*rounds.Command{{
	Name: "pickup", Aliases: []string{"pick up", "take", "loot"}, Args: []*rounds.Arg{countArg, lyingArg, byArg},
	Summary:  "Takes items from the ground, or N of one's quantity. In a fight each costs an action; outside one, all takes everything.",
	Examples: []string{"pickup Coin", "pickup all by Wolf"},
	Ready:    fights.With(needAction), Run: fights.With(pickUp),
}, {
	Name: "search", Args: []*rounds.Arg{bodyArg, byArg},
	Summary:  "Puts what a body carried on the ground. In a fight it costs an action; outside one, all searches every body.",
	Examples: []string{"search Rat", "search all"},
	Ready:    fights.With(needAction), Run: fights.With(search),
}, {
	Name: "harvest", Args: []*rounds.Arg{bodyArg, byArg},
	Summary:  "Takes what a body yields, and marks it as harvested. In a fight it costs an action; outside one, all harvests every body.",
	Examples: []string{"harvest Rat"},
	Ready:    fights.With(needAction), Run: fights.With(harvest),
}}

// actorsFight returns the number of the fight that the command's actor is in, or 0.
func actorsFight(c *rounds.Call) int {
	if fight := fights.For(c); fight.Holds(mustActor(c, fight).Head().ID) {
		return fight.Number
	}
	return 0
}

// bodies returns those within the actor's reach: none that has fallen in a fight of others.
func bodies(c *rounds.Call) []*avatar {
	own := actorsFight(c)
	return slices.DeleteFunc(allAvatars(c.Table), func(a *avatar) bool {
		return a.State != body && a.State != harvested || !slices.Contains([]int{0, own}, fights.FightOf(c.Table, a))
	})
}

// namedOrAll returns what an argument names, or for "all" everything that is wanted.
func namedOrAll[R rounds.Record](c *rounds.Call, fight *arena.Fight, arg *rounds.Arg, all []R, wanted string) ([]R, error) {
	switch named := c.Sheets(arg); {
	case named != nil:
		return rounds.Only[R](named), nil
	case len(all) == 0:
		return nil, rounds.Refusef("There is no %s. !status shows where things stand.", wanted)
	case isFighting(fight, mustActor(c, fight)):
		return nil, rounds.Refusef("In a fight each costs an action, so all does not work. Name %s.", rounds.Some(rounds.Names(all), "or"))
	}
	return all, nil
}

func pickUp(c *rounds.Call, fight *arena.Fight) error {
	wanted, err := namedOrAll(c, fight, lyingArg, inReach(c.Table, actorsFight(c)), lyingArg.Noun)
	if err != nil {
		return err
	}
	wanted, err = resolveRepeatedNames(c, wanted)
	if err != nil {
		return err
	}
	if err := checkActionsLeft(fight, mustActor(c, fight), len(wanted)); err != nil {
		return err
	}
	taker, err := actingAvatar(c, fight, nil)
	if err != nil {
		return err
	}
	if c.Has(countArg) && len(wanted) > 1 {
		return rounds.Refusef("A number goes with one item, as in !pickup %d %s", c.Number(countArg), rounds.Typed(wanted[0].Name))
	}
	if wanted[0], err = wanted[0].portion(c); err != nil {
		return err
	}
	c.Narrate(rounds.Event{Kind: looted, Actor: taker.Ref(), What: "pickup"}, "%s picks up %s.", taker, listItems(wanted))
	for _, it := range wanted {
		spendAction(fight, mustActor(c, fight))
		it.moveTo(c.Table, taker)
	}
	return nil
}

// resolveRepeatedNames reads a name that was given again as the next oldest item of that name.
func resolveRepeatedNames(c *rounds.Call, named []*item) ([]*item, error) {
	lying := oldestFirst(inReach(c.Table, actorsFight(c)))
	for n, it := range named {
		i := slices.Index(lying, it)
		if i < 0 {
			i = slices.IndexFunc(lying, func(other *item) bool { return parser.Fold(other.Name) == parser.Fold(it.Name) })
		}
		if i < 0 {
			return nil, rounds.Refusef("There is no other %s on the ground. Name it fewer times.", it.Name)
		}
		named[n] = lying[i]
		lying = slices.Delete(lying, i, i+1)
	}
	return named, nil
}

// looter returns who is named as searching or harvesting. It makes no difference
// which avatar does it, so if several could, their character is named.
func looter(c *rounds.Call, fight *arena.Fight) rounds.Ref {
	if avatars := candidateAvatars(c, fight); len(avatars) == 1 {
		return avatars[0].Ref()
	}
	return mustActor(c, fight).Head().Ref()
}

func needFreeLooter(c *rounds.Call, fight *arena.Fight) error {
	if named := rounds.Given[*avatar](c, byArg); named != nil {
		return named.needFree(fight)
	}
	return nil
}

func search(c *rounds.Call, fight *arena.Fight) error {
	searched, err := namedOrAll(c, fight, bodyArg, bodies(c), "body to search")
	if err := cmp.Or(err, needFreeLooter(c, fight)); err != nil {
		return err
	}
	spendAction(fight, mustActor(c, fight))
	carried, found := carriedBy(c.Table, searched...), "finds nothing"
	items := lists.Filter(carried, isLoose)
	if len(items) > 0 {
		found = "puts " + listItems(items) + " on the ground"
	}
	for _, it := range items {
		it.moveTo(c.Table, nil)
	}
	who := looter(c, fight)
	c.Narrate(rounds.Event{Kind: looted, Actor: who, What: "search"}, "%s searches %s, and %s.", who, rounds.Named(searched, "and"), found)
	if len(items) < len(carried) {
		c.Sayf("There is something to !harvest.")
	}
	return nil
}

func harvest(c *rounds.Call, fight *arena.Fight) error {
	isBare := func(a *avatar) bool { return a.State == harvested && !slices.ContainsFunc(a.items(c.Table), isYield) }
	fresh := slices.DeleteFunc(bodies(c), isBare)
	chosen, err := namedOrAll(c, fight, bodyArg, fresh, "body left to harvest")
	if err := cmp.Or(err, needFreeLooter(c, fight)); err != nil {
		return err
	}
	for _, a := range chosen {
		if isBare(a) {
			return rounds.Refusef("%s has been harvested already. Choose another body.", a.Name)
		}
		a.State = harvested
	}
	spendAction(fight, mustActor(c, fight))
	who, gained := looter(c, fight), ""
	yield := lists.Filter(carriedBy(c.Table, chosen...), isYield)
	if len(yield) > 0 {
		taker, err := actingAvatar(c, fight, nil)
		if err != nil {
			return err
		}
		who, gained = taker.Ref(), ", and takes "+listItems(yield)
		for _, it := range yield {
			it.moveTo(c.Table, taker)
		}
	}
	c.Narrate(rounds.Event{Kind: looted, Actor: who, What: "harvest"}, "%s harvests %s%s.", who, rounds.Named(chosen, "and"), gained)
	return nil
}

func isYield(it *item) bool {
	return it.Yield
}

func isLoose(it *item) bool {
	return !it.Yield
}
