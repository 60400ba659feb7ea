package table

import (
	"cmp"
	"errors"
	"time"

	"rollbot/internal/people"
	"rollbot/storage"
)

// ErrNoSeat is for a token that seats nobody: it is wrong, spent, too old or ended.
var ErrNoSeat = errors.New("there is no such seat")

// BeginAt starts an action at a table whose number came from outside. It reports
// false if there is no such table.
func (tx *Tx) BeginAt(id storage.TableID, now time.Time) (*Action, bool) {
	found, err := tx.Table(id)
	if err != nil || found.Room == "" {
		return nil, false
	}
	return tx.Begin(RoomOf(found), now), true
}

// Pass returns the pass of a kind that a token stands for, if it works at this table now.
func (a *Action) Pass(kind people.PassKind, token people.Token) (people.Pass, error) {
	passes, allowed := a.Room.Passes, a.Settings.IsOn(people.SeatsRule)
	if token.Table() == storage.Everywhere {
		passes, allowed = passes.Host(), a.Room.ID.Hosted()
	}
	pass, found := passes.Find(kind, token)
	if !found || !allowed {
		return pass, cmp.Or(a.Book.Damage(), ErrNoSeat)
	}
	return pass, nil
}

// SpeakFrom makes the holder of a seat the action's speaker.
func (a *Action) SpeakFrom(token people.Token) (people.Pass, error) {
	seat, err := a.Pass(people.Seat, token)
	if err == nil {
		a.Room.Speaker, a.Room.User, a.Room.SeatGranted = seat.Person, a.Room.SeatUser(seat.Person), seat.Granted
	}
	return seat, err
}
