package referee

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"rollbot/chat"
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/people"
	"rollbot/internal/table"
	"rollbot/internal/transport"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

const (
	// MaxHosted is how many tables the host may make.
	MaxHosted = 100
	// MaxTableName is in characters.
	MaxTableName = 40
)

// Hosting returns the transport of the tables that have no chat network. The bot
// is always in their rooms, and all that it says there goes to their pages.
func (r *Referee) Hosting() (transport.Transport, error) {
	rooms, err := r.Rooms(people.HostedNetwork)
	return transport.Adapter{Transport: hosting(rooms)}, err
}

type hosting []chat.Delivered

func (hosting) Network() string     { return people.HostedNetwork }
func (hosting) Send(chat.Reply)     {}
func (hosting) Status() chat.Status { return chat.Status{Connected: true} }

func (h hosting) Run(ctx context.Context, post func(chat.Event)) {
	for _, known := range h {
		post(chat.Entered{Room: known.Room})
	}
	<-ctx.Done()
}

func hostedTables(tx *table.Tx) []storage.Table {
	return lists.Filter(tx.AllTables(), func(t storage.Table) bool { return t.Network == people.HostedNetwork })
}

// HostLink returns a new link for the host, and voids those that were not used.
// Only the goroutine that writes may call it.
func (r *Referee) HostLink(now time.Time) (link string, err error) {
	_, _, err = r.update(now, func(b *batch) {
		book := b.Book()
		passes := people.PassesAt(&book, storage.Everywhere, b.now).Host()
		passes.End(func(pass people.Pass) bool { return pass.Kind == people.SeatLink })
		token := passes.Issue(people.Pass{Kind: people.SeatLink}, people.HostLinkLife)
		link = r.site.WebURL + "/" + token.Path(people.SeatLink)
		b.Fail(book.Save())
	})
	return link, err
}

// SeatLink returns a link that seats a user at a room's table, as !seat would.
// Only the goroutine that writes may call it.
func (r *Referee) SeatLink(now time.Time, network string, room chat.Room, user chat.User) (link string, err error) {
	_, _, err = r.update(now, func(b *batch) {
		a := b.begin(network, room, user)
		a.Register(room.Name)
		pass := people.Pass{Kind: people.SeatLink, Person: a.Room.Speaker, Identity: user.Identity}
		token := a.Room.Passes.Issue(pass, people.LinkLife)
		link = r.site.WebURL + "/" + token.Path(people.SeatLink)
		b.Fail(a.Book.Save())
	})
	return link, err
}

func (b *batch) seatHost(a *table.Action, link people.Pass, typed string) Answer {
	if a.Room.Host() == 0 {
		name, err := people.CheckName(typed)
		if err != nil {
			return Answer{Err: err}
		}
		a.Room.SetHost(a.Room.Add(name))
	}
	passes := a.Room.Passes.Host()
	passes.Use(link)
	token := passes.Issue(people.Pass{Kind: people.Seat, Person: a.Room.Host()}, people.SeatLife)
	b.Save(&a.Book)
	b.touchHosted()
	return Answer{Seat: token}
}

// touchHosted follows a change to the host's seats, which may have ended one whose page is open.
func (b *batch) touchHosted() {
	b.wrote = true
	for _, t := range hostedTables(&b.Tx) {
		b.touch(t.ID)
	}
}

func beginAsHost(tx *table.Tx, seat people.Token, now time.Time) (*table.Action, error) {
	if seat.Table() != storage.Everywhere {
		return nil, table.ErrNoSeat
	}
	a := tx.Begin(people.RoomID{Network: people.HostedNetwork}, now)
	_, err := a.SpeakFrom(seat)
	return a, err
}

// SignOut ends all the host's seats.
type SignOut struct {
	Seat people.Token
}

func (v SignOut) run(b *batch) Answer {
	a, err := beginAsHost(&b.Tx, v.Seat, b.now)
	if err == nil {
		a.Room.Passes.Host().End(func(people.Pass) bool { return true })
		b.Save(&a.Book)
		b.touchHosted()
	}
	return Answer{Err: err}
}

// MakeTable makes a table for the host, with an invitation to it.
type MakeTable struct {
	Seat       people.Token
	Name, Game string
}

func (v MakeTable) run(b *batch) Answer {
	host, err := beginAsHost(&b.Tx, v.Seat, b.now)
	if err != nil {
		return Answer{Err: err}
	}
	room, err := b.hostedRoom(v.Name, storage.Everywhere)
	game := table.GameCalled(slices.Concat(b.Site.Games, b.Site.BuiltInSystems()), v.Game)
	switch {
	case err != nil:
		return Answer{Err: err}
	case game == nil:
		return Answer{Err: rounds.Refusef("Choose one of the games.")}
	case len(hostedTables(&b.Tx)) >= MaxHosted:
		return Answer{Err: rounds.Refusef("There are %d tables, which is the most.", MaxHosted)}
	}
	b.referee.Follow(b.now, Input{Network: people.HostedNetwork, Event: chat.Entered{Room: room}})
	a := b.begin(people.HostedNetwork, room, host.Room.User)
	a.EnsureTable(room.Name)
	if contract.TraitsOf(game).System != nil {
		game = a.Settings.Keep(game)
	}
	a.Settings.Change(func(s *table.Stored) { s.Game = game.Name })
	a.Log.Entry.Line = b.referee.catalog.Prefix + "invite"
	request, _ := b.referee.catalog.Resolve(parser.Line{Body: "invite"}, game, nil)
	b.obeySeat(&command{Action: a, exempt: true}, request)
	return Answer{Table: a.ID()}
}

// hostedRoom returns the room for a name that the host has given a table, which may be a new one.
func (b *batch) hostedRoom(typed string, own storage.TableID) (chat.Room, error) {
	name := parser.Clean(typed)
	room := chat.Room{Name: name, Key: parser.Fold(name)}
	if parser.Look(name) == "" || utf8.RuneCountInString(name) > MaxTableName || strings.Contains(name, "/") {
		return room, rounds.Refusef("Give the table a name of up to %d letters, with no slash.", MaxTableName)
	}
	if other := b.TableOf(people.RoomID{Network: people.HostedNetwork, Key: room.Key}); other != storage.Everywhere && other != own {
		return room, rounds.Refusef("You have a table called %s already. Open it, or choose another name.", name)
	}
	return room, nil
}

// RenameTable gives one of the host's tables another name. Its seats and links stay.
type RenameTable struct {
	Seat  people.Token
	Table storage.TableID
	Name  string
}

func (v RenameTable) run(b *batch) Answer {
	if _, err := beginAsHost(&b.Tx, v.Seat, b.now); err != nil {
		return Answer{Err: err}
	}
	a, ok := b.BeginAt(v.Table, b.now)
	if !ok || !a.Room.ID.Hosted() {
		return Answer{Err: rounds.Refusef("That table is gone.")}
	}
	room, err := b.hostedRoom(v.Name, v.Table)
	if err != nil {
		return Answer{Err: err}
	}
	a.Log.Index().SetRoom(room.Name)
	b.Save(&a.Book)
	b.Fail(b.MoveTable(v.Table, people.HostedNetwork, room.Key))
	b.Memory.DropCaches()
	b.referee.Follow(b.now, Input{Network: people.HostedNetwork, Event: chat.Exited{Room: roomOf(a)}})
	b.referee.Follow(b.now, Input{Network: people.HostedNetwork, Event: chat.Entered{Room: room}})
	b.touchHosted()
	return Answer{}
}
