package live

import (
	"slices"

	"rollbot/chat"
	"rollbot/internal/commands"
	"rollbot/internal/people"
)

// Seat is a table as one person sees it from their browser.
type Seat struct {
	Table
	Pass people.Pass
	Nick string
	CM   bool
	// Host is set for the host, at a table with no chat network.
	Host bool
	// Online is false while the bot is out of the table's chat room.
	Online bool
	// People are those in the room, and those with a seat.
	People    []Person
	Questions []Question
	// Game is the current one, and Prefix what starts a command.
	Game, Prefix string
	// Commands are those that the viewer may give.
	Commands []*commands.Command

	// The rest is for a CM.

	// History holds the undo and the redo, if there is either.
	History []Question
	Games   []string
	// SceneOpen is set during a scene, paused or not.
	SceneOpen bool
}

// Person is someone at the table.
type Person struct {
	Nick       string
	CM, Seated bool
}

// Seat returns the table as the holder of a pass sees it, who is the action's speaker.
func (l Viewer) Seat(pass people.Pass) (Seat, error) {
	current := l.Settings.Current()
	seat := Seat{
		Table: l.heading(), Pass: pass, Nick: l.Room.User.Nick, CM: l.isCM(), Online: l.Room.Online(),
		Host: l.Room.ID.Hosted() && l.Room.Speaker == l.Room.Host(), Game: current.Name, Prefix: l.Catalog.Prefix(),
	}
	seated := l.Room.Seated()
	for _, user := range l.Room.Everyone() {
		hasSeat := slices.ContainsFunc(seated, func(other chat.User) bool { return other.Nick == user.Nick })
		seat.People = append(seat.People, Person{user.Nick, l.Room.IsCM(user), hasSeat})
	}
	for _, command := range l.Catalog.Of(current) {
		if seat.CM || !command.Syntax().CMOnly {
			seat.Commands = append(seat.Commands, command)
		}
	}
	if seat.CM {
		_, seat.SceneOpen = l.Log.OpenScene()
		for _, game := range l.Settings.Games() {
			seat.Games = append(seat.Games, game.Name)
		}
	}
	err := l.eachGame(func(open []int) {
		seat.Panels = append(seat.Panels, l.panels(open)...)
		seat.Questions = append(seat.Questions, l.questions(mostAsked)...)
		seat.History = append(seat.History, l.history()...)
	})
	return seat, err
}
