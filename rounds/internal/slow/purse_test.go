package slow_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"rollbot/internal/testkit/transcript"
	"rollbot/rounds"
	"rollbot/rounds/divine"
	"rollbot/rounds/godwar"
)

type charger interface {
	Currency() string
	Charge(t *rounds.Table, bought rounds.Record, price int) error
}

// withLand gives a game a kind of sheet that costs 3.
func withLand(game *rounds.Game, holders ...string) *rounds.Game {
	game.Kinds = append(game.Kinds, &rounds.Kind{
		Name: "land", HeldBy: holders, New: func() rounds.Record { return &rounds.Sheet{} },
		Charge: func(t *rounds.Table, r rounds.Record) error { return game.Engine.(charger).Charge(t, r, 3) },
	})
	return game
}

func TestChargesInAP(t *testing.T) {
	transcript.Run(t, "testdata/ap.play", withLand(divine.Game(), "god", "exarch"))
}

func TestChargesInAcorns(t *testing.T) {
	transcript.Run(t, "testdata/acorns.play", withLand(godwar.Game(), "valkyrie"))
}

// withStored gives a game //store, which puts JSON into the speaker's sheet behind its ledger's back.
func withStored(game *rounds.Game, sheet, ledger string) *rounds.Game {
	game.Commands = append(game.Commands, &rounds.Command{Name: "store", Examples: []string{"store"}, Run: func(c *rounds.Call) error {
		own := c.Character()
		if err := json.Unmarshal([]byte(sheet), own); err != nil {
			return err
		}
		if err := c.Save(); err != nil {
			return err
		}
		c.Records.Put(fmt.Sprint("ledger/", own.Head().ID), []byte(ledger))
		c.Forget()
		return nil
	}})
	return game
}

func TestAcornsThatHaveNoLedgerAreCarriedIntoIt(t *testing.T) {
	transcript.Run(t, "testdata/carried.play", withStored(godwar.Game(), `{"acorns":50}`, ""))
}

func TestALedgerThatLacksItsOldestEntriesGoesOn(t *testing.T) {
	entries := strings.Repeat(`,{"at":"2027-01-01T12:00:00Z","amount":-1,"reason":"on omens"}`, 10)[1:]
	transcript.Run(t, "testdata/shortened.play", withStored(divine.Game(), `{"ap":20}`, `{"carried":30,"entries":[`+entries+`]}`))
}
