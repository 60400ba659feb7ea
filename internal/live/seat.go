package live

import (
	"slices"

	"rollbot/chat"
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
	// People are those in the room, and those with a seat.
	People []Person
	// Game is the current one, and Prefix what starts a command.
	Game, Prefix string
	// Commands are those that its viewers may give.
	Commands []*rounds.Command

	// The rest is for CMs.

	Games []string
	// SceneOpen is set during a scene, paused or not.
	SceneOpen bool
}

// Person is someone at the table.
type Person struct {
	Nick       string
	CM, Seated bool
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
	seated := v.Room.Seated()
	for _, user := range v.Room.Everyone() {
		hasSeat := slices.ContainsFunc(seated, func(other chat.User) bool { return v.Room.Same(other, user) })
		shared.People = append(shared.People, Person{user.Nick, v.Room.IsCM(user), hasSeat})
	}
	shared.Commands = lists.Filter(v.Catalog.Of(current), func(c *rounds.Command) bool { return cm || !c.CMOnly })
	if cm {
		_, shared.SceneOpen = v.Log.OpenScene()
		shared.Games = v.Settings.GameNames()
	}
	shared.Table, err = v.table()
	return shared, err
}

// Seat is what one person's page has beside what is Shared.
type Seat struct {
	Pass people.Pass
	// Nick is what they go by now, and Player what cards call them. They differ if someone has taken their nick.
	Nick, Player string
	IsCM         bool
	// Host is set for the host, at a table with no chat network.
	Host      bool
	Questions []transport.Question
	// History holds a CM's undo and redo, if there is either.
	History []transport.Question
}

// Seat returns what is only for the holder of a seat, or table.ErrNoSeat.
func (s Snapshot) Seat(token people.Token) (Seat, error) {
	v, err := s.Viewer(token)
	if err != nil {
		return Seat{}, err
	}
	seat := Seat{
		Pass: v.Pass, Nick: v.Room.User.Nick, Player: v.Room.LastNick(v.Pass.Person), IsCM: v.isCM(),
		Host: v.Room.ID.Hosted() && v.Room.Speaker == v.Room.Host(),
	}
	err = v.eachGame(func([]int) {
		seat.Questions = append(seat.Questions, v.Own()...)
		seat.History = append(seat.History, v.History()...)
	})
	return seat, err
}
