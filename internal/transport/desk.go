package transport

import "rollbot/chat"

// Desk answers what a transport must know at once, from what was last saved. Any goroutine may ask.
type Desk interface {
	// Menu returns the commonest commands.
	Menu() []Command
	// Complete returns what a user might give for an argument of one of those, or with no command for a whole line.
	Complete(in Message, command, argument string) []Completion
	// Tables returns the keys of the network's rooms that have one.
	Tables() []string
	// TableOf returns the key of the room that a user's private messages would reach, if any.
	TableOf(chat.User) string
}

// DeskUser is a Transport that is given its network's Desk before it runs.
type DeskUser interface {
	UseDesk(Desk)
}

// Command is one for a network's own menu. Its line is its name, and then each argument that is given.
type Command struct {
	Name, Summary string
	Arguments     []Argument
}

// Argument is one of a Command's.
type Argument struct {
	// Name is one word in lower case, and Usage says what to give.
	Name, Usage string
	Required    bool
	// Keyword is set if it is only its Name, given or not.
	Keyword bool
}

// Completion is a Value that can be given as it stands.
type Completion struct {
	Label, Value string
}
