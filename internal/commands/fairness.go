package commands

import (
	"rollbot/internal/table"
	"rollbot/rounds"
)

var (
	revealArg = &rounds.Arg{Name: "reveal", Form: rounds.Keyword, Optional: true}
	luckArg   = &rounds.Arg{Name: "NICK", Form: rounds.Phrase, Optional: true}
)

func fairnessCommands() []*Command {
	return []*Command{{
		Name: "fair", Args: []*rounds.Arg{revealArg},
		Summary:   "Shows the SHA-256 of the seed that this table's dice follow from. With reveal, a CM publishes the seed and starts a new one.",
		Examples:  []string{"fair reveal", "fair"},
		ForNobody: true,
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
}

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
