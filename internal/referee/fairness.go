package referee

import (
	"encoding/hex"

	"rollbot/dice"
	"rollbot/internal/journal"
	"rollbot/rounds"
)

var (
	revealArg = &rounds.Arg{Name: "reveal", Form: rounds.Keyword, Optional: true}
	luckArg   = &rounds.Arg{Name: "NICK", Form: rounds.Phrase, Optional: true}
)

func fairnessCommands() []*rounds.Command {
	return []*rounds.Command{{
		Name: "fair", Args: []*rounds.Arg{revealArg},
		Summary:  "Shows the SHA-256 of the seed that this table's dice follow from. With reveal, a CM publishes the seed and starts a new one.",
		Examples: []string{"fair reveal", "fair"},
		Run:      general((*action).fair),
	}, {
		Name: "luck", Args: []*rounds.Arg{luckArg}, Lookup: true,
		Summary:  "Sets the faces that someone has rolled here, or with no nick that everyone has, against those expected.",
		Examples: []string{"luck Ann", "luck"},
		Run:      general((*action).luck),
	}}
}

func (a *action) fair(c *rounds.Call) error {
	if !c.Has(revealArg) {
		a.effect = looksUp
		a.announceSeed(c)
		c.Sayf("%s so far. Ending a scene, or a CM's !fair reveal, publishes the seed, so that anyone can check each die.",
			rounds.Count(int(a.diceState().Next), "draw"))
		return nil
	}
	if err := override(c, "reveal the seed"); err != nil {
		return err
	}
	a.effect = arranges
	a.revealSeed(c)
	return nil
}

// announceSeed commits the bot to the dice that are to come.
func (a *action) announceSeed(c *rounds.Call) {
	state := a.diceState()
	c.Emit(rounds.Event{Kind: rounds.SeedAnnounced, Amount: state.SeedNumber, New: state.Seed.Commitment()})
	c.Sayf("The dice follow from a secret seed with the SHA-256 %s.", state.Seed.Commitment())
}

func (a *action) revealSeed(c *rounds.Call) {
	state := a.diceState()
	seed := hex.EncodeToString(state.Seed[:])
	a.book.fail("seed", a.index().AddSeed(journal.Seed{Number: state.SeedNumber, Seed: state.Seed, Draws: state.Next, Revealed: a.entry.Number}))
	c.Emit(rounds.Event{Kind: rounds.SeedRevealed, Amount: state.SeedNumber, New: seed})
	c.Sayf("The seed was %s, for %s.", seed, rounds.Count(int(state.Next), "draw"))

	state.Seed, state.SeedNumber, state.Next = dice.NewSeed(), state.SeedNumber+1, 0
	a.dice.stream = dice.NewStream(state.Seed, 0)
	c.Emit(rounds.Event{Kind: rounds.SeedAnnounced, Amount: state.SeedNumber, New: state.Seed.Commitment()})
	c.Sayf("The next has the SHA-256 %s.", state.Seed.Commitment())
}
