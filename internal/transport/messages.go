package transport

import (
	"hash/fnv"
	"strconv"

	"rollbot/chat"
	"rollbot/rounds"
)

// Message is a line that someone said, or a button that they pressed. It is a chat.Event.
type Message struct {
	chat.Message
	// ID is the network's own, and comes back in Reply.Answers.
	ID string
	// Thread is empty for the room itself.
	Thread string
	// Press is set for a button. Text is then what was typed into its choice's Blank.
	Press *Press
}

// Press is a choice that was taken. Its two parts have at most 60 characters together, none
// of them a space, and hold across restarts. The zero Press asks for one's own questions, in private.
type Press struct {
	// Key is the question's, and Choice what ChoiceID gives.
	Key, Choice string
}

// MessageOf returns an event as a Message, if it is one of either kind.
func MessageOf(event chat.Event) (Message, bool) {
	if plain, ok := event.(chat.Message); ok {
		return Message{Message: plain}, true
	}
	message, ok := event.(Message)
	return message, ok
}

// Reply is all that one action says to a room or a person. Only its transport splits it.
type Reply struct {
	chat.Reply
	// Thread is where in the room it goes.
	Thread string
	// Answers is the id of the message that caused it, if its reader saw that in the same place.
	Answers string
	// Called are the people of its speech.CallRole spans. They are given where there are mentions or buttons.
	Called []Person
	// Questions are those that stand after it. They are given where there are buttons.
	Questions []Question
}

// Person is a user, with the number by which a span knows them.
type Person struct {
	ID rounds.PersonID
	chat.User
}

// Question is a game's question, with a key for the whole table, and its commands spelled as they must be typed.
type Question struct {
	rounds.Question
	// For is the fighter whose answer the game waits for. It is zero for an offer.
	For rounds.Ref
	// Player is who may answer. It is zero if NPC is set, and any CM may.
	Player Person
	NPC    bool
	// Secret is set if only those who may answer may see its choices.
	Secret bool
	// Urgent is set for an offer that someone is waiting on.
	Urgent bool
}

// ChoiceID names a choice by its command, since its place in the question can change as others move.
func ChoiceID(choice rounds.Choice) string {
	return Digest(choice.Command)
}

// Digest stands for any text in at most 13 letters and digits.
func Digest(text string) string {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return strconv.FormatUint(hash.Sum64(), 36)
}
