package transcript

import (
	"errors"
	"strings"
	"testing"

	"rollbot/internal/play"
	"rollbot/internal/table"
	"rollbot/rounds"
	"rollbot/storage"
)

const firstTable = 1

// look shows a game at the first table as a page would see it, and fails the test if
// that changes the game. speaker is a nick, behind an @ for a CM.
func look(t testing.TB, at *play.Table, game *rounds.Game, speaker string, read func(*rounds.Call)) {
	t.Helper()
	err := at.DB().View(func(stored *storage.Tx) error {
		tx := &table.Tx{Tx: stored, Site: &table.Site{Games: []*rounds.Game{game}}, Memory: &table.Memory{}}
		tx.Site.Rules.Store(&map[string]string{})
		a := tx.Begin(tx.RoomOf(firstTable), at.Now())
		nick, cm := strings.CutPrefix(speaker, "@")
		a.Room.User = play.User(nick)
		a.Room.Speaker = a.Room.Known(a.Room.User)
		a.Open(game)
		read(&rounds.Call{Table: a.Table, CM: cm})
		if err := a.Table.Save(); err != nil {
			return err
		}
		if a.Changed() || len(a.Dice.Draws) > 0 {
			return errors.New("a look has changed the game, or drawn a die")
		}
		return tx.Err
	})
	if err != nil {
		t.Fatal(err)
	}
}
