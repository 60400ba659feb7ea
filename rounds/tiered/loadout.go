package tiered

import (
	"fmt"
	"slices"
	"strings"

	"rollbot/dice"
	"rollbot/internal/budget"
	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// Chat lines are scarce, so a loadout tells of only so many avatars , with the chances of
// only the first few, and of so many different ACs against each.
const (
	maxParty    = 24
	maxLoadouts = 6
	maxMatchups = 4
)

var inspectedArg = &rounds.Arg{Name: "NAME", Optional: true, Wild: true, Or: "party", Noun: "character or avatar"}

var loadoutCommand = &rounds.Command{
	Name: "loadout", Aliases: []string{"gear", "inventory", "inv"}, Args: []*rounds.Arg{inspectedArg}, Lookup: true,
	Summary:  "Shows what avatars wear, attune and carry, and their chances against each enemy: yours, or for a CM everyone's. party shows your side, or all the players.",
	Examples: []string{"loadout Kai", "loadout party", "loadout"},
	Run:      fights.With(loadout),
}

func loadout(c *rounds.Call, fight *arena.Fight) error {
	avatars, err := inspected(c, fight)
	if err != nil {
		return err
	}
	if len(avatars) == 0 {
		return rounds.Refusef("There is no living avatar to show. !new avatar NAME makes one.")
	}
	for i, a := range avatars {
		if i == maxParty || i >= maxLoadouts && c.Budget.Spent() {
			c.Sayf("For %s, type !loadout NAME.", rounds.Named(avatars[i:], "or"))
			break
		}
		var chances string
		if i < maxLoadouts {
			chances = a.describeChances(fight)
		}
		c.Sayf("%s%s", a.describeGear(c.Table), chances)
	}
	return nil
}

func inspected(c *rounds.Call, fight *arena.Fight) ([]*avatar, error) {
	named := c.Sheets(inspectedArg)
	switch {
	case named != nil:
	case c.Has(inspectedArg):
		return avatarsOfAll(c.Table, party(c, fight)), nil
	case c.CM && c.As == nil:
		return avatarsOfAll(c.Table, comparedCharacters(fight)), nil
	default:
		ch, err := findActor(c, fight)
		if err != nil {
			return nil, err
		}
		named = []rounds.Record{ch}
	}

	var avatars []*avatar
	for _, r := range named {
		ch, ok := r.(character)
		if !ok {
			return nil, rounds.Refusef("%s is an item. !show %s shows it.", r.Head().Name, rounds.Typed(c.FullName(r)))
		}
		avatars = append(avatars, avatarsOf(c.Table, ch)...)
	}
	return lists.Distinct(avatars), nil
}

// party returns the speaker's side in their fight, or else every soul.
func party(c *rounds.Call, fight *arena.Fight) []arena.Combatant {
	if ch, err := findActor(c, fight); err == nil && fight.Holds(ch.Head().ID) {
		return fight.Allies(ch)
	}
	return rounds.Only[arena.Combatant](c.All("char"))
}

// comparedCharacters returns the characters whom a loadout weighs against each
// other: those standing in the fight, or everyone if fewer than two are.
func comparedCharacters(fight *arena.Fight) []arena.Combatant {
	if standing := fight.Standing(); len(standing) > 1 {
		return standing
	}
	return slices.DeleteFunc(arena.Characters(fight.Table), func(c arena.Combatant) bool { return !rules{}.Standing(fight.Table, c) })
}

// gearGroup is one way of having an item, with its verb for a sentence and its label for a page.
type gearGroup struct {
	verb, label string
	has         func(*item) bool
}

var gearGroups = []gearGroup{
	{"wears", "Worn", func(it *item) bool { return it.Worn }},
	{"has attuned", "Attuned", func(it *item) bool { return it.Attuned }},
	{"wields", "Wielded", func(it *item) bool { return it.Wielded }},
	{"carries", "Carried", func(it *item) bool { return !it.Worn && !it.Attuned && !it.Wielded }},
}

func (g gearGroup) of(t *rounds.Table, a *avatar) []*item {
	return slices.DeleteFunc(a.knownItems(t), func(it *item) bool { return !g.has(it) })
}

func (a *avatar) describeGear(t *rounds.Table) string {
	ch := a.character(t)
	about := []string{tierOf(ch), a.Health().String(), a.armour(t), rounds.Count(actionsOf(t, ch), "action")}
	if a.possessed() {
		whose := ch.Head().Name + "'s"
		if a.Tier != ch.traits().Tier {
			about[0] = fmt.Sprintf("own tier %d, fights at %s %s", a.Tier, whose, about[0])
		}
		about[0] = whose + ", " + about[0]
	}
	nothing := "has nothing"
	if a.Hidden && !t.Unveiled {
		about, nothing = []string{a.Health().String()}, "has used nothing yet"
	}
	var groups []string
	for _, group := range gearGroups {
		if items := group.of(t, a); len(items) > 0 {
			groups = append(groups, group.verb+" "+listItems(items))
		}
	}
	if groups == nil {
		groups = []string{nothing}
	}
	return fmt.Sprintf("%s (%s) %s.", rounds.Bold(a.Name), strings.Join(about, ", "), strings.Join(groups, "; "))
}

// describeChances tells how the first attack of a turn would fare against each enemy.
func (a *avatar) describeChances(fight *arena.Fight) string {
	t := fight.Table
	planned, how := plannedAttack{attacker: a, weapon: a.bestWeapon(t)}, "Bare-handed"
	if planned.weapon != nil {
		how = "With " + planned.weapon.Name
	}
	enemies := avatarsOfAll(t, fight.Rivals(a.character(t), comparedCharacters(fight)))
	enemies = slices.DeleteFunc(enemies, func(enemy *avatar) bool { return (a.Hidden || enemy.Hidden) && !t.Unveiled })
	acOf := func(enemy *avatar) int { return enemy.ac(t) + fight.Bonus(enemy.character(t), arena.AC, enemy) }
	byAC := lists.Group(enemies, acOf)
	forecast, ok := planned.forecast(fight)
	if !ok || byAC == nil {
		return ""
	}
	var matchups []string
	for _, alike := range byAC[:min(len(byAC), maxMatchups)] {
		who, ac := rounds.Some(rounds.Names(alike), "and"), acOf(alike[0])
		chance, damage := forecast.against(ac)
		matchups = append(matchups, fmt.Sprintf("%s (AC %d) %.0f%% to hit, mean damage %.1f", who, ac, 100*chance, damage))
	}
	if len(byAC) > maxMatchups {
		matchups = append(matchups, "and more")
	}
	return " " + how + ": " + strings.Join(matchups, "; ") + "."
}

// forecast keeps the tier dice apart from the rest of an attack roll, since
// they decide the damage too.
type forecast struct {
	tier, rest dice.Odds
	bonus      float64
}

// forecast works out the odds of the attack. It reports false if the dice can
// fail to roll, or if the budget is spent.
func (planned plannedAttack) forecast(fight *arena.Fight) (forecast, bool) {
	ch := planned.attacker.character(fight.Table)
	roll := rounds.Plus(rounds.Pool(1, d20), fight.Bonus(ch, arena.Hit, planned.attacker)-ch.traits().Exhaustion)
	if planned.weapon != nil {
		roll = rounds.Combine(roll, '+', planned.weapon.Attack.Expr())
	}
	tier, tierKnown := fight.Odds(diceOf(fight.Table, ch))
	rest, restKnown := fight.Odds(roll)
	fight.Budget.Spend(budget.Work(rest.Spent))
	return forecast{tier, rest, planned.meanBonus(fight.Table) + float64(fight.TermsOn(planned.attacker).Boost())}, tierKnown && restKnown && !fight.Budget.Spent()
}

// against returns the chance to hit an AC, and the mean damage with misses as 0.
func (f forecast) against(ac int) (chance, damage float64) {
	const mostSteps = 100 // Wider tier dice are taken in bands.
	low, high := f.tier.Range()
	width := int64(uint64(high-low)/mostSteps + 1)
	for i, share := range f.tier.Histogram(low, high, mostSteps) {
		tier := low + int64(i)*width + width/2
		enough, _ := f.rest.Chance(dice.Condition{Is: dice.AtLeast, Value: int64(ac) + 1 - tier}).Float64()
		hits := share * enough
		chance += hits
		damage += hits * max(1, float64(tier)+f.bonus)
	}
	return chance, damage
}
