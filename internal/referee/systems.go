package referee

import (
	"context"
	"errors"
	"fmt"
	"time"

	"rollbot/chat"
	"rollbot/internal/commands"
	"rollbot/internal/table"
	"rollbot/rounds"
)

// ReadSystem makes a game of a file's text. Any goroutine may call it.
func (r *Referee) ReadSystem(file, text string) (*rounds.Game, error) {
	return r.site.Systems.Read(file, text)
}

// LoadSystem has a room's table keep a game that ReadSystem made, and run it. A room that has no table gets
// one, on fallback if there is no network. Only the goroutine that writes may call it.
func (r *Referee) LoadSystem(now time.Time, typedRoom, fallback string, game *rounds.Game) (report string, said []Outcome, err error) {
	b, _, err := r.update(now, func(b *batch) {
		room, network, exists, err := find(&b.Tx, typedRoom, fallback)
		if err == nil {
			err = b.loadSystem(network, room, game)
		}
		if report = fmt.Sprintf("%s/%s now runs %s.", network, room.Name, game.Name); !exists {
			report += " It is a new table."
		}
		b.Fail(err)
	})
	if err != nil {
		return "", nil, err
	}
	return report, b.outcomes, nil
}

// LoadSystemBeside is LoadSystem for a goroutine other than Serve's, while that runs.
func (r *Referee) LoadSystemBeside(ctx context.Context, typedRoom, fallback string, game *rounds.Game) (report string, err error) {
	err = r.runErrand(ctx, func() (said []Outcome, err error) {
		report, said, err = r.LoadSystem(time.Now(), typedRoom, fallback, game)
		return said, err
	})
	return report, err
}

func (b *batch) loadSystem(network string, room chat.Room, game *rounds.Game) error {
	c := &command{Action: b.begin(network, room, importer)}
	c.Log.Entry.Line, c.Log.Entry.Tapped = "system load "+game.Name, true
	b.identify(c, room, c.Settings.Current())
	c.plan = commands.LoadSystem(c.Settings.Current(), game).Plan(c.context)
	if err := c.Play(c.run); err != nil {
		return errors.New(rounds.Sentence(err))
	}
	b.conclude(c.Action, false, c.Table.Spoken())
	return nil
}

// SendSystem is a CM's loading of a game that ReadSystem made.
type SendSystem struct {
	From
	Game *rounds.Game
}

func (v SendSystem) run(b *batch) Answer {
	return v.act(b, func(a *table.Action) Answer {
		a.Log.Entry.Line, a.Log.Entry.Tapped = "system load "+v.Game.Name, true
		return b.obeySeat(&command{Action: a}, commands.LoadSystem(a.Settings.Current(), v.Game))
	})
}
