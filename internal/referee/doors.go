package referee

import (
	"slices"
	"strings"
	"time"

	"rollbot/internal/commands"
	"rollbot/internal/people"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// Door is what a link or an invitation leads to.
type Door struct {
	// Room is empty for the host's link.
	Room string
	// Nick is whom it seats, or empty if they are to choose a name, which gets Suffix.
	Nick, Suffix string
	// Guests are those that the browser is at other tables.
	Guests []Guest
}

// Guest is one whose seat a browser holds.
type Guest struct {
	Name string
	Seat people.Token
}

// Door returns what a link or an invitation leads to, for a browser that holds some seats, without using it.
func (r *Referee) Door(kind people.PassKind, token people.Token, held []people.Token, now time.Time) (door Door, err error) {
	err = r.read(func(tx *table.Tx) error {
		a, pass, err := findPass(tx, kind, token, now)
		switch {
		case err != nil:
			return err
		case token.Table() == storage.Everywhere:
			door.Nick = a.Room.LastNick(a.Room.Host())
			return nil
		case kind == people.SeatLink:
			door.Nick = a.Room.LastNick(pass.Person)
		case !a.Room.ID.Hosted():
			door.Suffix = people.GuestSuffix
		}
		door.Room = a.Log.RoomName()
		met := map[rounds.PersonID]bool{}
		for _, other := range held {
			if _, seat, err := findPass(tx, people.Seat, other, now); err == nil && seat.Guest && !met[seat.Person] {
				met[seat.Person] = true
				door.Guests = append(door.Guests, Guest{guestName(a, seat.Person), other})
			}
		}
		return nil
	})
	return door, err
}

func guestName(a *table.Action, guest rounds.PersonID) string {
	return strings.TrimSuffix(a.Room.LastNick(guest), people.GuestSuffix)
}

// Claim is a request for a guest's seat, which waits for a CM.
type Claim struct {
	Room, Name, Code string
}

// Claim returns the one that a token stands for, or table.ErrNoSeat.
func (r *Referee) Claim(token people.Token, now time.Time) (claim Claim, err error) {
	err = r.read(func(tx *table.Tx) error {
		a, pass, err := findPass(tx, people.Claim, token, now)
		if err == nil {
			claim = Claim{a.Log.RoomName(), guestName(a, pass.Person), pass.Code}
		}
		return err
	})
	return claim, err
}

// TakeSeat trades a link or an invitation for a seat.
type TakeSeat struct {
	Kind  people.PassKind
	Token people.Token
	// Name is a guest's, or the host's the first time.
	Name string
	// Elsewhere, if set, is a guest's seat at another table. They come as the same person, and need no Name.
	Elsewhere people.Token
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
		var refused Answer
		if seat, refused = v.admitGuest(b, a); refused.Err != nil {
			return refused
		}
	}
	isNew := !slices.ContainsFunc(seated, func(other people.Pass) bool { return other.Person == seat.Person })
	if isNew && len(seated) >= people.MaxSeated {
		return Answer{Err: rounds.Refusef("This table has %d people with a seat, which is the most. Ask its CM to make room.", people.MaxSeated)}
	}
	seat.Kind = people.Seat
	token := a.Room.Passes.Issue(seat, people.SeatLife)
	a.Room.MarkPlaying(seat.Person)
	a.Room.Speaker, a.Room.User = seat.Person, a.Room.SeatUser(seat.Person)
	b.obeySeat(&command{Action: a, exempt: true}, commands.SitDown(a.Settings.Current()))
	return Answer{Seat: token, Table: a.ID()}
}

func (v TakeSeat) admitGuest(b *batch, a *table.Action) (seat people.Pass, refused Answer) {
	seat.Guest = true
	if v.Elsewhere == "" {
		seat.Person, refused.Err = a.Room.AddGuest(v.Name)
	} else if _, seat, refused.Err = findPass(&b.Tx, people.Seat, v.Elsewhere, b.now); refused.Err == nil {
		v.Name, refused.Err = guestName(a, seat.Person), a.Room.WelcomeGuest(seat)
	}
	if refused.Err != nil {
		if namesake, taken := a.Room.Namesake(v.Name); taken {
			refused.Taken, refused.Claimable = parser.Clean(v.Name), namesake != 0
		}
	}
	return seat, refused
}

// ClaimSeat asks the CMs for the seat of a guest, on the strength of an invitation. Its Seat works once one grants it.
type ClaimSeat struct {
	Invitation people.Token
	Name       string
}

func (v ClaimSeat) run(b *batch) Answer {
	a, _, err := findPass(&b.Tx, people.Invitation, v.Invitation, b.now)
	if err != nil {
		return Answer{Err: err}
	}
	if !b.count(0, people.Paced) {
		return Answer{Err: rounds.Refusef("Too many have just asked for seats. Try again in a minute.")}
	}
	token, claim, err := a.Room.ClaimSeat(v.Name)
	if err != nil {
		return Answer{Err: err}
	}
	b.Save(&a.Book)
	b.touch(a.ID())
	b.wrote = true
	told := speech.Format("Someone says that they are %s, and asks for that seat with the code %s. A CM allows it with !seat grant %[2]s",
		speech.Name(a.Room.LastNick(claim.Person)), claim.Code)
	b.send(a, false, b.post(a, a.Settings.Current()).To(rounds.ToRoom, told))
	return Answer{Seat: token, Table: a.ID()}
}

// findPass begins an action at a token's table, or at none for the host's, and returns its pass.
func findPass(
	tx *table.Tx, kind people.PassKind, token people.Token, now time.Time,
) (*table.Action, people.Pass, error) {
	a, ok := tx.BeginAt(token.Table(), now)
	if token.Table() == storage.Everywhere {
		a, ok = tx.Begin(people.RoomID{Network: people.HostedNetwork}, now), true
	}
	if !ok {
		return nil, people.Pass{}, table.ErrNoSeat
	}
	pass, err := a.Pass(kind, token)
	return a, pass, err
}
