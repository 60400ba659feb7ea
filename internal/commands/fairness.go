package commands

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"rollbot/internal/journal"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

var (
	revealArg = &rounds.Arg{Name: "reveal", Form: rounds.Keyword, Optional: true}
	luckArg   = &rounds.Arg{Name: "NICK", Form: rounds.Phrase, Optional: true}
)

var fairnessCommands = []*Command{{
	Name: "fair", Args: []*rounds.Arg{revealArg},
	Summary:     "Shows the SHA-256 of the seed that this table's dice follow from. With reveal, a CM publishes the seed and starts a new one.",
	Examples:    []string{"fair reveal", "fair"},
	RefusedInAs: true, Controls: fairnessControls,
	Uses: []Use{
		{When: startsWith("reveal"), Right: onlyCMMay("reveal the seed"), Reach: table.Arrangement, Run: revealSeed},
		{Reach: table.Lookup, Run: showSeed},
	},
}, {
	Name: "luck", Args: []*rounds.Arg{luckArg},
	Summary:  "Sets the faces that someone has rolled here, or with no nick that everyone has, against those expected.",
	Examples: []string{"luck Ann", "luck"},
	Uses:     []Use{{Reach: table.Lookup, Run: luck}},
}}

func showSeed(c *Context) error {
	announceSeed(c)
	c.Sayf("%s so far. Ending a scene, or a CM's !fair reveal, publishes the seed, so that anyone can check each die.",
		rounds.Count(int(c.Dice.Seed().Draws), "draw"))
	return nil
}

// announceSeed commits the bot to the dice that are to come.
func announceSeed(c *Context) {
	seed := c.Dice.Seed()
	c.Emit(rounds.Event{Kind: rounds.SeedAnnounced, Amount: seed.Number, New: seed.Seed.Commitment()})
	c.Sayf("The dice follow from a secret seed with the SHA-256 %s.", seed.Seed.Commitment())
}

func revealSeed(c *Context) error {
	c.Dice.Reveal(c.Table)
	return nil
}

// luckEntries is how far back in the journal luck is counted.
const luckEntries = 20_000

func luck(c *Context) error {
	whose, person := "This table", rounds.PersonID(0)
	if nick := c.Text(luckArg); parser.Fold(nick) == "me" {
		whose, person = c.Who(), c.Speaker
	} else if nick != "" && parser.Fold(nick) != "all" {
		var err error
		if person, err = c.Person(nick); err != nil {
			return err
		}
		whose = c.Nick(person)
	}

	db, id, first := c.Site.DB, c.Log.Entry.Table, max(c.Log.Entry.Number, luckEntries)-luckEntries
	return c.Background(rounds.ToRoom, func(ctx context.Context) (string, error) {
		seen := tally{}
		for entry, err := range journal.Entries(db, id, first) {
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return "", journal.Fault(err)
			}
			for _, draw := range entry.Draws {
				// A secret die would show in the counts.
				if !entry.Refused && !draw.Private && draw.Source != journal.Forced && (person == 0 || draw.Person == person) {
					seen.add(draw.Sides, draw.Face)
				}
			}
		}
		return seen.describe(whose), nil
	})
}

// tally holds the faces seen, by the sides of their dice.
type tally map[int]*faces

type faces struct {
	dice, sum int
	// counts is by face, and nil for a die too big to list.
	counts []int
}

func (t tally) add(sides, face int) {
	const mostListed = 20
	if sides < 2 {
		return
	}
	if t[sides] == nil {
		t[sides] = &faces{}
		if sides <= mostListed {
			t[sides].counts = make([]int, sides)
		}
	}
	t[sides].dice++
	t[sides].sum += face
	if sides <= mostListed {
		t[sides].counts[face-1]++
	}
}

func (t tally) describe(whose string) string {
	const mostShown = 3
	if len(t) == 0 {
		return speech.Format("%s has rolled no dice yet. !roll makes a start.", whose)
	}
	var parts []string
	dice, excess := 0, 0.0
	for _, sides := range slices.SortedFunc(maps.Keys(t), func(a, b int) int { return cmp.Or(t[b].dice-t[a].dice, a-b) }) {
		f, s := t[sides], float64(sides)
		dice += f.dice
		// In standard deviations, so that a d6 weighs as much as a d100.
		excess += (float64(f.sum) - float64(f.dice)*(s+1)/2) / math.Sqrt((s*s-1)/12)
		if len(parts) < mostShown {
			parts = append(parts, f.describe(sides, parts == nil))
		}
	}
	return fmt.Sprintf("%s: %s. %s.", whose, verdict(dice, excess), strings.Join(parts, "; "))
}

func (f *faces) describe(sides int, listed bool) string {
	text := fmt.Sprintf("%dd%d averaged %s against %s expected",
		f.dice, sides, decimal(float64(f.sum)/float64(f.dice)), decimal(float64(sides+1)/2))
	if !listed || f.counts == nil {
		return text
	}
	return fmt.Sprintf("%s (faces 1 to %d came up %s times, against %s each)",
		text, sides, joinInts(f.counts, ", "), decimal(float64(f.dice)/float64(sides)))
}

// verdict judges dice whose faces sum to excess standard deviations above their mean.
func verdict(dice int, excess float64) string {
	const enough = 10
	if dice < enough {
		return "too few dice to tell"
	}
	z := excess / math.Sqrt(float64(dice))
	word, way := "lucky", "high"
	if z < 0 {
		word, way = "unlucky", "low"
	}
	switch rarity := 2 / math.Erfc(math.Abs(z)/math.Sqrt2); {
	case rarity < 10:
		return "ordinary luck"
	case rarity > 1e6:
		return fmt.Sprintf("very %s, as fair dice run this %s less than once in a million", word, way)
	default:
		return fmt.Sprintf("%s, as fair dice run this %s about 1 time in %.0f", word, way, rarity)
	}
}
