package people

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollbot/dice"
	"rollbot/internal/lists"
	"rollbot/internal/notes"
	"rollbot/parser"
	"rollbot/rounds"
)

// maxRemembered is how many guests a table knows again, the latest.
const maxRemembered = 200

// guestsNote lists those who have sat at a table as guests. Their names stay theirs.
func (r *Room) guestsNote() notes.Note[[]rounds.PersonID] {
	return notes.At[[]rounds.PersonID](r.Passes.table, "table", "guests")
}

// guests includes those who were seated before the table kept its list.
func (r *Room) guests() []rounds.PersonID {
	all := slices.Clone(r.guestsNote().Read(r.book))
	for _, seat := range r.Passes.Seated() {
		if seat.Guest {
			all = lists.AppendNew(all, seat.Person)
		}
	}
	return all
}

// Namesake reports whether a name could pass for that of someone here, and returns who that is if they are a guest.
func (r *Room) Namesake(name string) (guest rounds.PersonID, taken bool) {
	isAlike := func(nick string) bool {
		return parser.Look(strings.TrimSuffix(nick, GuestSuffix)) == parser.Look(parser.Clean(name))
	}
	for _, id := range slices.Backward(r.guests()) {
		if isAlike(r.LastNick(id)) {
			return id, true
		}
	}
	others := append(r.CMNicks(), Nicks(r.Everyone())...)
	if r.ID.Hosted() {
		others = append(others, r.LastNick(r.Host()))
	}
	return 0, slices.ContainsFunc(others, isAlike)
}

// AddGuest makes a person of a guest, unless they could pass for someone else.
func (r *Room) AddGuest(typed string) (rounds.PersonID, error) {
	name, err := CheckName(typed)
	if err != nil {
		return 0, err
	}
	if _, taken := r.Namesake(name); taken {
		return 0, errNameTaken(name)
	}
	id := r.Add(name)
	return id, r.admit(id)
}

// WelcomeGuest admits the holder of a guest's seat at another table, as the same person.
func (r *Room) WelcomeGuest(seat Pass) error {
	name := strings.TrimSuffix(r.LastNick(seat.Person), GuestSuffix)
	namesake, taken := r.Namesake(name)
	switch {
	case !seat.Guest:
		return rounds.Refusef("That seat is no guest's. Choose a name.")
	case slices.Contains(r.roles.Ignored, seat.Person):
		return rounds.Refusef("A CM has shut %s out of this table. Ask them.", name)
	case taken && (namesake != seat.Person || seat.Granted):
		// Otherwise any table's CM could grant themselves a guest's seat, and go on to that guest's other tables.
		return errNameTaken(name)
	}
	return r.admit(seat.Person)
}

func errNameTaken(name string) error {
	return rounds.Refusef("Someone here is called %s already.", name)
}

func (r *Room) admit(guest rounds.PersonID) error {
	others := lists.Filter(r.Passes.Seated(), func(seat Pass) bool { return seat.Guest && seat.Person != guest })
	if len(others) >= MaxGuests {
		return rounds.Refusef("This table has %d guests, which is the most. Ask its CM to make room.", MaxGuests)
	}
	if nick := r.LastNick(guest); !r.ID.Hosted() && !strings.HasSuffix(nick, GuestSuffix) {
		r.SetNick(guest, nick+GuestSuffix)
	}
	all := lists.AppendNew(r.guests(), guest)
	r.guestsNote().Write(r.book, all[max(0, len(all)-maxRemembered):])
	return nil
}

// ClaimSeat asks for the seat of the guest who has a name.
func (r *Room) ClaimSeat(name string) (Token, Pass, error) {
	guest, _ := r.Namesake(name)
	switch {
	case guest == 0:
		return "", Pass{}, rounds.Refusef("No guest here is called %s. Choose a name.", parser.Quote(name))
	case slices.Contains(r.roles.Ignored, guest):
		return "", Pass{}, rounds.Refusef("A CM has shut %s out of this table. Ask them.", name)
	}
	claim := Pass{Kind: Claim, Person: guest, Guest: true, Granted: true}
	for taken := true; taken; {
		claim.Code = strconv.Itoa(1000 + dice.System.Draw(9000) - 1)
		taken = slices.ContainsFunc(r.Passes.Claims(), func(other Pass) bool { return other.Code == claim.Code })
	}
	return r.Passes.Issue(claim, ClaimLife), claim, nil
}

// Claims returns those that wait for a CM's answer.
func (p Passes) Claims() []Pass {
	return lists.Filter(p.All(), func(pass Pass) bool { return pass.Kind == Claim })
}

// Answer ends the claim that has a code, and makes a seat of it if it is granted.
func (p Passes) Answer(code string, granted bool) (Pass, error) {
	ended := p.End(func(pass Pass) bool { return pass.Kind == Claim && pass.Code == code })
	if ended == nil {
		return Pass{}, rounds.Refusef("No request for a seat has the code %s. It may have lapsed.", parser.Quote(code))
	}
	seat := ended[0]
	if granted {
		seat.Kind, seat.Code = Seat, ""
		p.keep(seat, SeatLife)
	}
	return seat, nil
}

// Invitation returns a CM's current one, if they have any. key is the table's.
func (p Passes) Invitation(key []byte, cm rounds.PersonID) (Pass, Token, bool) {
	for _, pass := range slices.Backward(p.All()) {
		if token := p.invitationToken(key, pass.Salt); pass.Person == cm && pass.Hash == Fingerprint(string(token)) {
			return pass, token, true
		}
	}
	return Pass{}, "", false
}

// Invite returns a CM's current invitation with its time renewed, or else a new one.
func (p Passes) Invite(key []byte, fresh Pass) Token {
	pass, token, found := p.Invitation(key, fresh.Person)
	if !found {
		fresh.Salt = rand.Text()
		pass = fresh
		token = p.invitationToken(key, pass.Salt)
	}
	pass.Hash = Fingerprint(string(token))
	p.keep(pass, InvitationLife)
	return token
}

func (p Passes) invitationToken(key []byte, salt string) Token {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte("invitation " + salt))
	return Token(fmt.Sprintf("%d-%.26s", p.table, base32.StdEncoding.EncodeToString(mac.Sum(nil))))
}
