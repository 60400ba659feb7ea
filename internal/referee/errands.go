package referee

import (
	"cmp"
	"context"
	"time"

	"rollbot/chat"
	"rollbot/internal/commands"
	"rollbot/internal/delivery"
	"rollbot/internal/people"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/storage"
)

// errand is work for Serve's goroutine, from another.
type errand struct {
	run  func() ([]Outcome, error)
	done chan<- error
}

func (r *Referee) runErrand(ctx context.Context, run func() ([]Outcome, error)) error {
	done := make(chan error, 1)
	select {
	case r.errands <- errand{run, done}:
		return <-done
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Alone has Serve stand still for work that changes the database behind its back.
// The open pages then lose their stories, which may hold what is gone.
func (r *Referee) Alone(ctx context.Context, work func() error) error {
	return r.runErrand(ctx, func() ([]Outcome, error) {
		var tables []storage.Table
		err := r.read(func(tx *table.Tx) error {
			tables = tx.AllTables()
			return nil
		})
		if err == nil {
			err = work()
		}
		r.memory.DropCaches()
		if r.options.Publish == nil {
			return nil, err
		}
		for _, t := range tables {
			r.options.Publish(delivery.News{Table: t.ID, Changed: true, Afresh: true})
		}
		hosted, readErr := r.Rooms(people.HostedNetwork)
		for _, known := range hosted {
			r.Follow(time.Now(), Input{Network: people.HostedNetwork, Event: chat.Entered{Room: known.Room}})
		}
		return nil, cmp.Or(err, readErr)
	})
}

// SetRules changes the house rules of the tables that set none, while Serve runs.
func (r *Referee) SetRules(ctx context.Context, rules map[string]string) error {
	return r.runErrand(ctx, func() ([]Outcome, error) {
		r.site.Rules.Store(&rules)
		_, _, err := r.update(time.Now(), func(b *batch) {
			for _, t := range b.AllTables() {
				a := b.Begin(table.RoomOf(t), b.now)
				a.Open(a.Settings.Current())
				if err := a.Guarded(func() error { return a.EachGame(commands.SettleSheets) }); err != nil {
					b.logAt(a).Error("could not apply the new rules", "error", err)
					continue
				}
				a.SaveState()
				b.touch(t.ID)
			}
		})
		return nil, err
	})
}

// IsLookup reports whether a line of a game's journal was a command that, as a rule, only asks.
func (r *Referee) IsLookup(game, line string) bool {
	parsed := parser.ParseLine(line, r.options.Prefixes, "")
	request, _ := r.catalog.Resolve(parsed, cmp.Or(table.GameCalled(r.site.Games, game), r.site.Games[0]), r.site.Games)
	return request.Command != nil && request.Command.Uses[len(request.Command.Uses)-1].Reach == table.Lookup
}

// RoomKey folds a room's name as its network does. Any goroutine may call it.
func (r *Referee) RoomKey(network, name string) string {
	return r.memory.Presence.KeyOf(network, name)
}
