package play

import (
	"context"
	"errors"
	"io"

	"rollbot/chat"
	"rollbot/internal/referee"
)

// Visit plays what was done from a browser, between the lines of the script. Any goroutine may call it.
func (t *Table) Visit(_ context.Context, v referee.Visit) referee.Answer {
	t.playing.Lock()
	defer t.playing.Unlock()
	in, answered := referee.InputFor(v)
	result, _ := t.handleInputs(in) // The answer has any failure.
	select {
	case t.visited <- result:
	default: // A script does not show them.
	}
	return <-answered
}

// SeatLink returns a link that seats the table's user in the current room, as its operator.
func (t *Table) SeatLink() (string, error) {
	t.playing.Lock()
	defer t.playing.Unlock()
	user := t.user(t.options.User, true)
	t.members[member{place{t.network, t.room}, user.Nick}] = user
	t.follow(t.network, chat.Present{Room: t.room, User: user})
	return t.Referee().SeatLink(t.Now(), t.network, t.room, user)
}

// Attend fires deadlines as they fall due, for those who play on in a browser, until ctx ends.
func (t *Table) Attend(ctx context.Context) error {
	_, err := t.await(ctx, nil, func(Result) {})
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
