package referee

import (
	"context"
	"slices"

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
	// Report is what a form did.
	Report []string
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

// TakeSeat trades a link or an invitation for a seat.
type TakeSeat struct {
	Kind  people.PassKind
	Token people.Token
	// Name is a guest's, or the host's the first time.
	Name string
}

func (v TakeSeat) run(b *batch) Answer {
	a, pass, err := findPass(&b.Tx, v.Kind, v.Token, b.now)
	if err != nil {
		return Answer{Err: err}
	}
	if v.Token.Table() == storage.Everywhere {
		return b.seatHost(a, pass, v.Name)
	}
	seat, seated := pass, a.Room.Passes.Seated()
	a.Room.Passes.Use(pass)
	if v.Kind == people.Invitation {
		seat = people.Pass{Guest: true}
		seat.Person, err = a.Room.AddGuest(v.Name)
	}
	isNew := !slices.ContainsFunc(seated, func(other people.Pass) bool { return other.Person == seat.Person })
	if isNew && len(seated) >= people.MaxSeated {
		err = rounds.Refusef("This table has %d people with a seat, which is the most. Ask its CM to make room.", people.MaxSeated)
	}
	if err != nil {
		return Answer{Err: err}
	}
	seat.Kind = people.Seat
	token := a.Room.Passes.Issue(seat, people.SeatLife)
	a.Room.MarkPlaying(seat.Person)
	a.Room.Speaker, a.Room.User = seat.Person, a.Room.SeatUser(seat.Person)
	b.obeySeat(&command{Action: a, exempt: true}, commands.SitDown(a.Settings.Current()))
	return Answer{Seat: token, Table: a.ID()}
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
