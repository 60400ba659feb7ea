package godwar

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"rollbot/internal/contract"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
)

const day = 24 * time.Hour

var (
	recruitDice  = rounds.DiceSetting(rounds.Rule{Name: "recruit_dice", Default: "1d10", Summary: "The dice for each statistic of a recruit."})
	maxEinherjar = rounds.IntSetting(rounds.Rule{Name: "max_einherjar", Default: "5", Summary: "How many Einherjar a Valkyrie may recruit up to."}, 0, 100)
	skirmishXP   = rounds.IntSetting(rounds.Rule{Name: "skirmish_xp", Default: "1", Summary: "The xp for winning a skirmish."}, 0, rounds.MaxAmount)
)

var (
	chosenArg  = slow.KindArg("god", false)
	recruitArg = &rounds.Arg{Name: "NAME", Form: rounds.Phrase}
	mineArg    = servingArg("MINE")
	theirsArg  = servingArg("THEIRS")
)

func servingArg(name string) *rounds.Arg {
	return &rounds.Arg{Name: name, Noun: "serving Einherjar", Among: func(c *rounds.Call) []rounds.Record {
		return rounds.Records(slices.DeleteFunc(allEinherjar(c.Table), func(e *einherjar) bool { return e.Disgraced }))
	}}
}

const loyaltyLock = "no Valkyrie's god may change"

var valkyrieCommands = []*rounds.Command{{
	Name: "support", Args: []*rounds.Arg{chosenArg},
	Summary:  "Chooses your god. Not during a war.",
	Examples: []string{"support Thor"},
	Ready: func(c *rounds.Call) error {
		if !c.Any("god") {
			return errNoGods
		}
		return inPeace(loyaltyLock)(c)
	},
	Run: support,
}, {
	Name: "recruit", Args: []*rounds.Arg{recruitArg},
	Summary:  "Gives you an Einherjar with rolled statistics. Once a day, and not during a war.",
	Examples: []string{"recruit Bjorn"},
	Ready:    inPeace("nobody may recruit"), Run: recruit,
}, {
	Name: "skirmish", Args: []*rounds.Arg{mineArg, theirsArg},
	Summary:  "Has one of your Einherjar train against another Valkyrie's, for xp. Once a day, and not during a war.",
	Examples: []string{"skirmish Bjorn Leif"},
	Ready:    inPeace("no skirmish may take place"), Run: skirmish,
}}

// inPeace returns the Ready of a Valkyrie's command that a war forbids. After it, own may be used.
func inPeace(forbidden string) func(*rounds.Call) error {
	return func(c *rounds.Call) error {
		if err := acorns.NeedActor(c); err != nil {
			return err
		}
		return needPeace(c.Table, forbidden)
	}
}

func own(c *rounds.Call) *valkyrie {
	return c.Character().(*valkyrie)
}

// useDaily takes a Valkyrie's one go a day at something.
func useDaily(t *rounds.Table, v *valkyrie, last *time.Time, verb string) error {
	if next, waiting := slow.Wait(t, *last, day); waiting {
		return rounds.Refusef("%s may %s once a day. Try again %s.", v.Name, verb, contract.When(t, next))
	}
	*last = t.Now
	return nil
}

func support(c *rounds.Call) error {
	v, g := own(c), rounds.Given[*god](c, chosenArg)
	verb := "supports"
	if old := v.god(c.Table); old == g {
		verb = "still supports"
	} else if old != nil {
		verb = "leaves " + old.Name + ", and supports"
	}
	v.Supports = g.ID
	modifiers := c.Describe(g)
	if modifiers != "" {
		modifiers = " (" + modifiers + ")"
	}
	c.Narrate(rounds.Event{Kind: supported, Actor: v.Ref(), Targets: []rounds.Ref{g.Ref()}}, "%s %s %s%s.", v, verb, g, modifiers)
	return nil
}

func recruit(c *rounds.Call) error {
	v, name := own(c), c.Text(recruitArg)
	owned, most := len(v.warriors(c.Table)), maxEinherjar.In(c.Table)
	if owned >= most {
		return rounds.Refusef("%s has %d Einherjar, and may recruit up to %d. Train them with !skirmish.", v.Name, owned, most)
	}
	err := cmp.Or(slow.CheckNoPrice(c.Table, "recruit", name), c.CheckName(c.Game.Kind("einherjar"), name))
	if err != nil {
		return err
	}
	if err := useDaily(c.Table, v, &v.Recruited, "recruit"); err != nil {
		return err
	}
	made, err := c.Make(rounds.Blueprint{Kind: "einherjar", Name: name, Holder: v.ID, Unannounced: true})
	if err != nil {
		return err
	}

	e, dice := made.(*einherjar), recruitDice.In(c.Table)
	var rolls []string
	for _, stat := range statNames.In(c.Table) {
		roll := c.Roll(v, stat, dice)
		e.Stats.set(stat, max(-rounds.MaxAmount, min(roll.Value(), rounds.MaxAmount)))
		rolls = append(rolls, stat+" "+roll.Working)
	}
	c.Narrate(rounds.Event{Kind: recruited, Actor: v.Ref(), Targets: []rounds.Ref{e.Ref()}},
		"%s recruits %s, on %s each: %s. She has %d of %d Einherjar.", v, rounds.Bold(name), dice, strings.Join(rolls, ", "), owned+1, most)
	return nil
}

func skirmish(c *rounds.Call) error {
	v, mine, theirs := own(c), rounds.Given[*einherjar](c, mineArg), rounds.Given[*einherjar](c, theirsArg)
	switch {
	case mine.Holder != v.ID:
		return rounds.Refusef("%s is not %s's. Name one of yours first, and then another Valkyrie's.", mine.Name, v.Name)
	case theirs.Holder == v.ID:
		return rounds.Refusef("%s is %s's too. Name another Valkyrie's second.", theirs.Name, v.Name)
	}
	// A win over a stranger's warrior would be xp that no CM has seen the source of.
	if err := cmp.Or(c.NeedApproved(mine), c.NeedApproved(theirs)); err != nil {
		return err
	}
	if err := useDaily(c.Table, v, &v.Skirmished, "start a skirmish"); err != nil {
		return err
	}
	stat, roll, err := challenge(c.Table, v, "skirmish")
	if err != nil {
		return err
	}

	ours, ourWorking := mine.prowess(c.Table, stat)
	others, theirWorking := theirs.prowess(c.Table, stat)
	event := rounds.Event{Kind: skirmished, Actor: mine.Ref(), Targets: []rounds.Ref{theirs.Ref()}, What: stat, Roll: &roll, Outcome: string(rounds.Draw)}
	result := "A tie, which earns nothing"
	if ours != others {
		winner := mine
		event.Outcome = "won"
		if others > ours {
			winner, event.Outcome = theirs, "lost"
		}
		trainer := rounds.Load[*valkyrie](c.Table, winner.Holder)
		event.Amount = skirmishXP.In(c.Table)
		trainer.XP += event.Amount
		result = fmt.Sprintf("%s, and %s gains %d xp (now %d)", rounds.Bold(winner.String()+" wins"), trainer, event.Amount, trainer.XP)
	}
	c.Narrate(event, "A skirmish in %s (%s: %s): %s, against %s. %s.", stat, roll.Dice, roll, ourWorking, theirWorking, result)
	return nil
}

// prowess returns a statistic with the modifier of the warrior's god, and the working.
func (e *einherjar) prowess(t *rounds.Table, stat string) (int, string) {
	value := e.Stats[stat]
	working := e.Name + " " + strconv.Itoa(value)
	if g := rounds.Load[*valkyrie](t, e.Holder).god(t); g != nil && g.Modifiers[stat] != 0 {
		value += g.Modifiers[stat]
		working += fmt.Sprintf("%+d = %d", g.Modifiers[stat], value)
	}
	return value, working
}
