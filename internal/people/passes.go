package people

import (
	"crypto/rand"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"rollbot/internal/clock"
	"rollbot/internal/lists"
	"rollbot/internal/notes"
	"rollbot/rounds"
	"rollbot/storage"
)

// PassKind is what a pass lets its holder do.
type PassKind string

// The kinds of pass. Those that are given out as links are named as their routes are.
const (
	// SeatLink is traded for a Seat, once.
	SeatLink PassKind = "seat"
	// Invitation gives a Seat to each guest who brings it.
	Invitation PassKind = "invite"
	// Seat is what a browser holds.
	Seat PassKind = "seated"
	// Claim asks for a guest's seat, and becomes one if a CM grants it.
	Claim PassKind = "claim"
)

// How long passes last, and how many there may be.
const (
	LinkLife       = 15 * time.Minute
	ClaimLife      = time.Hour
	HostLinkLife   = 24 * time.Hour
	InvitationLife = 7 * 24 * time.Hour
	SeatLife       = 30 * 24 * time.Hour

	// MaxEach is how many passes of one kind a person has at a table. One more ends their oldest.
	MaxEach = 5
	// MaxSeated is how many people may have seats at a table, and MaxGuests how many of them as guests.
	MaxSeated = 60
	MaxGuests = 30
)

// Pass is a way into a table from a browser. Only the hash of its token is stored.
type Pass struct {
	Kind PassKind `json:"kind"`
	Hash string   `json:"hash"`
	// Person is whom it seats, or who made the invitation.
	Person rounds.PersonID `json:"person,omitempty"`
	// Identity is who they were on the network, so that a ban can find them. A guest has none.
	Identity string `json:"identity,omitempty"`
	Guest    bool   `json:"guest,omitempty"`
	// Granted is set for a seat that a CM gave on a claim, and for those that come of it. Only that CM vouches for its holder.
	Granted bool `json:"granted,omitempty"`
	// Code tells one claim from another.
	Code string `json:"code,omitempty"`
	// Salt gives an invitation's token again, with the key of its table.
	Salt string `json:"salt,omitempty"`
	// Used counts the guests that an invitation has seated.
	Used  int       `json:"used,omitempty"`
	Since time.Time `json:"since"`
	Until time.Time `json:"until"`
	// Displaced is for clock.Refit.
	Displaced time.Time `json:"displaced,omitzero"`
}

// Token is the secret of a pass: the number of its table, and 128 random bits.
// The host's passes, which reach all hosted tables, have the number 0.
type Token string

// Table returns the table that a token claims to be for.
func (t Token) Table() storage.TableID {
	number, _, _ := strings.Cut(string(t), "-")
	table, _ := strconv.ParseUint(number, 10, 32) // What is no number finds no pass.
	return storage.TableID(table)
}

// Path returns the place on the web server of a link or an invitation.
func (t Token) Path(kind PassKind) string {
	return string(kind) + "/" + string(t)
}

var tokenText = regexp.MustCompile(`(?i)(seat|invite)/\d{1,9}-[A-Z2-7]{26}`)

// WithoutTokens returns text in which no link seats anybody.
func WithoutTokens(text string) string {
	if !strings.Contains(text, "seat/") && !strings.Contains(text, "invite/") {
		return text
	}
	return tokenText.ReplaceAllString(text, "$1/(withheld)")
}

// Passes are those of one table, or the host's, as they stand at one time.
type Passes struct {
	book  *notes.Book
	table storage.TableID
	name  string
	now   time.Time
}

// PassesAt returns a table's passes.
func PassesAt(book *notes.Book, table storage.TableID, now time.Time) Passes {
	return Passes{book, table, "passes", now}
}

// Host returns the host's passes.
func (p Passes) Host() Passes {
	return Passes{p.book, storage.Everywhere, "host passes", p.now}
}

func (p Passes) note() notes.Note[[]Pass] {
	return notes.At[[]Pass](p.table, "table", p.name)
}

// All returns the passes that have not run out, from the oldest.
func (p Passes) All() []Pass {
	return lists.Filter(p.note().Read(p.book), func(pass Pass) bool { return p.now.Before(pass.Until) })
}

// Refit follows a clock that was set, so that no pass has longer to run than it was given.
func (p Passes) Refit() {
	stored := p.note().Read(p.book)
	all := slices.Clone(stored)
	for i := range all {
		pass := &all[i]
		life := pass.Until.Sub(pass.Since)
		clock.Refit(&pass.Until, &pass.Displaced, p.now.Add(life))
		pass.Since = pass.Until.Add(-life)
	}
	if !slices.EqualFunc(all, stored, func(a, b Pass) bool { return a.Until.Equal(b.Until) }) {
		p.note().Write(p.book, all)
	}
}

// Seated returns the first seat of each person who has one.
func (p Passes) Seated() (seats []Pass) {
	for _, pass := range p.All() {
		samePerson := func(other Pass) bool { return other.Person == pass.Person }
		if pass.Kind == Seat && !slices.ContainsFunc(seats, samePerson) {
			seats = append(seats, pass)
		}
	}
	return seats
}

// Find returns the pass of a kind that a token stands for.
func (p Passes) Find(kind PassKind, token Token) (Pass, bool) {
	hash := Fingerprint(string(token))
	return lists.Find(p.All(), func(pass Pass) bool { return pass.Kind == kind && pass.Hash == hash })
}

// Issue stores a pass that lasts so long, and returns its token.
func (p Passes) Issue(pass Pass, life time.Duration) Token {
	token := Token(fmt.Sprintf("%d-%s", p.table, rand.Text()))
	pass.Hash = Fingerprint(string(token))
	p.keep(pass, life)
	return token
}

// keep stores a pass from now on, in place of any with its hash.
func (p Passes) keep(pass Pass, life time.Duration) {
	pass.Since, pass.Until = p.now, p.now.Add(life)
	all := append(slices.DeleteFunc(p.All(), func(old Pass) bool { return old.Hash == pass.Hash }), pass)
	isAlike := func(other Pass) bool { return other.Kind == pass.Kind && other.Person == pass.Person }
	if len(lists.Filter(all, isAlike)) > MaxEach {
		oldest := slices.IndexFunc(all, isAlike)
		all = slices.Delete(all, oldest, oldest+1)
	}
	p.note().Write(p.book, all)
}

// Use counts a use of a pass, and ends it if that was its last. An invitation seats
// no more guests in all than a table holds, so that nobody can come again and again.
func (p Passes) Use(used Pass) {
	all := p.All()
	i := slices.IndexFunc(all, func(pass Pass) bool { return pass.Hash == used.Hash })
	all[i].Used++
	if used.Kind != Invitation || all[i].Used >= MaxGuests {
		all = slices.Delete(all, i, i+1)
	}
	p.note().Write(p.book, all)
}

// End ends some passes, and returns them.
func (p Passes) End(which func(Pass) bool) []Pass {
	ended := lists.Filter(p.All(), which)
	if ended != nil {
		p.note().Write(p.book, slices.DeleteFunc(p.All(), which))
	}
	return ended
}
