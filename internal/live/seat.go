package live

import (
	"slices"

	"rollbot/chat"
	"rollbot/internal/commands"
	"rollbot/internal/people"
	"rollbot/internal/questions"
	"rollbot/internal/transport"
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
	Commands []*commands.Command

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
	l, err := s.viewer()
	if err != nil {
		return Shared{}, err
	}
	l.anyCM = cm
	current := l.Settings.Current()
	shared := Shared{CM: cm, Online: l.Room.Online(), Game: current.Name, Prefix: l.Catalog.Prefix()}
	seated := l.Room.Seated()
	for _, user := range l.Room.Everyone() {
		hasSeat := slices.ContainsFunc(seated, func(other chat.User) bool { return l.Room.Same(other, user) })
		shared.People = append(shared.People, Person{user.Nick, l.Room.IsCM(user), hasSeat})
	}
	for _, command := range l.Catalog.Of(current) {
		if cm || !command.Syntax().CMOnly {
			shared.Commands = append(shared.Commands, command)
		}
	}
	if cm {
		_, shared.SceneOpen = l.Log.OpenScene()
		for _, game := range l.Settings.Games() {
			shared.Games = append(shared.Games, game.Name)
		}
	}
	shared.Table, err = l.table()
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
	l, err := s.Viewer(token)
	if err != nil {
		return Seat{}, err
	}
	seat := Seat{
		Pass: l.Pass, Nick: l.Room.User.Nick, Player: l.Room.LastNick(l.Pass.Person), IsCM: l.isCM(),
		Host: l.Room.ID.Hosted() && l.Room.Speaker == l.Room.Host(),
	}
	asker := questions.Asker{Action: l.Action, Catalog: l.Catalog}
	err = l.eachGame(func([]int) {
		seat.Questions = append(seat.Questions, asker.Own()...)
		seat.History = append(seat.History, asker.History()...)
	})
	return seat, err
}
