package live

import (
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/people"
	"rollbot/internal/transport"
	"rollbot/rounds"
)

// Shared is what all the players at a table may know, or all its CMs. Nothing in it is one person's.
type Shared struct {
	Table
	// CM is set if only a CM may see it.
	CM bool
	// Online is false while the bot is out of the table's chat room.
	Online bool
	// Nicks are of those in the room, and those with a seat.
	Nicks []string
	// Game is the current one, and Prefix what starts a command.
	Game, Prefix string
	// Commands are those that its viewers may give.
	Commands []*rounds.Command

	// The rest is for CMs.

	// Secrets names the secret characters.
	Secrets []string
	Claims  []Claim
	// Unapproved counts the characters that await approval.
	Unapproved int
}

// Claim is a request for a guest's seat.
type Claim struct {
	Name, Code string
}

// Shared returns what the table's players have in common, or its CMs.
func (s Snapshot) Shared(cm bool) (Shared, error) {
	v, err := s.viewer()
	if err != nil {
		return Shared{}, err
	}
	v.anyCM = cm
	current := v.Settings.Current()
	shared := Shared{CM: cm, Online: v.Room.Online(), Game: current.Name, Prefix: v.Catalog.Prefix}
	shared.Nicks = people.Nicks(v.Room.Everyone())
	shared.Commands = lists.Filter(v.Catalog.Of(current), func(c *rounds.Command) bool { return cm || !c.CMOnly })
	if shared.Table, err = v.table(); err != nil || !cm {
		return shared, err
	}
	for _, claim := range v.Room.Passes.Claims() {
		shared.Claims = append(shared.Claims, Claim{v.Room.LastNick(claim.Person), claim.Code})
	}
	return shared, v.sheets(func(t *rounds.Table) {
		shared.Unapproved = len(unapproved(t))
		shared.Secrets = rounds.Names(lists.Filter(characters(t, mostListed), func(r rounds.Record) bool { return r.Head().Secret }))
	})
}

// characters returns the oldest few of each playable kind.
func characters(t *rounds.Table, most int) (found []rounds.Record) {
	for _, kind := range t.Game.Kinds {
		if kind.Playable {
			first, _ := t.First(kind.Name, most)
			found = append(found, first...)
		}
	}
	return found
}

// unapproved returns the characters that await approval, among the first few hundred.
func unapproved(t *rounds.Table) []rounds.Record {
	const mostRead = 500
	if rounds.SheetsRule.In(t) != "approved" {
		return nil
	}
	return lists.Filter(characters(t, mostRead), func(r rounds.Record) bool { return standsAlone(r) && t.NeedApproved(r) != nil })
}

// Seat is what one person's page has beside what is Shared.
type Seat struct {
	Pass people.Pass
	// Nick is what they go by now, and Player what cards call them. They differ if someone has taken their nick.
	Nick, Player string
	IsCM         bool
	Questions    []Question
	// Character is theirs, and Unready is set if it awaits approval. With none, FirstKind is what they could make.
	Character rounds.Ref
	Unready   bool
	FirstKind Kind
}

// Question is one that a page shows, with the moves that are closed to its fighter.
type Question struct {
	transport.Question
	Closed []contract.Closed
}

// Seat returns what is only for the holder of a seat, or table.ErrNoSeat.
func (s Snapshot) Seat(token people.Token) (Seat, error) {
	v, err := s.Viewer(token)
	if err != nil {
		return Seat{}, err
	}
	seat := Seat{Pass: v.Pass, Nick: v.Room.User.Nick, Player: v.Room.LastNick(v.Pass.Person), IsCM: v.isCM()}
	err = v.eachGame(func([]int) {
		seat.Questions = append(seat.Questions, v.withClosed(v.Own())...)
		if t := v.Table; t.Game == v.Settings.Current() {
			call := &rounds.Call{Table: t}
			if own := call.Character(); own != nil {
				seat.Character, seat.Unready = own.Head().Ref(), t.NeedApproved(own) != nil
			} else if contract.TraitsOf(t.Game).HasTurns && rounds.SheetsRule.In(t) != "locked" {
				seat.FirstKind = kindOf(t.Game.Kinds[0])
			}
		}
	})
	return seat, err
}

func (v Viewer) withClosed(asked []transport.Question) []Question {
	return lists.Map(asked, func(q transport.Question) Question {
		if q.For.ID == 0 {
			return Question{Question: q}
		}
		return Question{q, contract.Of(v.Table.Game).Closed(v.Table, q.For.ID)}
	})
}
