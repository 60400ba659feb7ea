package referee

import (
	"context"

	"rollbot/chat"
	"rollbot/internal/commands"
	"rollbot/internal/people"
	"rollbot/internal/table"
	"rollbot/rounds"
	"rollbot/storage"
)

// Visit is something that is done from a browser. It waits its turn with the
// events of chat, and is answered once it is saved.
type Visit interface {
	run(*batch) Answer
}

// Answer is what came of a Visit. What the bot says of it comes as news, too.
type Answer struct {
	// Err is table.ErrNoSeat, a rounds.Refusal, or a failure to save.
	Err error
	// Told is set if the refusal is in the speaker's story too.
	Told bool
	// Seat is the token of a seat that was taken, and Table the one that was made.
	Seat  people.Token
	Table storage.TableID
	// Report is what a form did, and Made the sheet that it made.
	Report []string
	Made   rounds.Ref
	// Taken is the name that a guest could not have, and Claimable is set if it is another guest's.
	Taken     string
	Claimable bool
}

// visit is a Visit on its way through the queue.
type visit struct {
	Visit
	answer   Answer
	answered chan Answer
}

// InputFor returns a visit as an input for Handle, which answers it on the channel.
func InputFor(v Visit) (Input, <-chan Answer) {
	answered := make(chan Answer, 1)
	return Input{visit: &visit{Visit: v, answered: answered}}, answered
}

// Visit has Serve handle a visit, and waits for the answer. Any other goroutine may call it.
func (r *Referee) Visit(ctx context.Context, v Visit) Answer {
	in, answered := InputFor(v)
	select {
	case r.visits <- in:
	case <-ctx.Done():
	}
	select {
	case answer := <-answered:
		return answer
	case <-ctx.Done():
		return Answer{Err: ctx.Err()}
	}
}

// answerVisits follows the commit of some inputs, or its failure.
func answerVisits(inputs []Input, failure error) {
	for _, in := range inputs {
		switch {
		case in.visit == nil:
		case failure != nil:
			in.visit.answered <- Answer{Err: failure}
		default:
			in.visit.answered <- in.visit.answer
		}
	}
}

// obeySeat is obey for a command from a browser.
func (b *batch) obeySeat(c *command, request commands.Request) Answer {
	c.prefixed = true
	b.obey(c, roomOf(c.Action), request)
	return c.answer
}

func roomOf(a *table.Action) chat.Room {
	return chat.Room{Name: a.Log.RoomName(), Key: a.Room.ID.Key}
}
