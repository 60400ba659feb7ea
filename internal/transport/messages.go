package transport

import (
	"hash/fnv"
	"strconv"
	"strings"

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
	// Unseen is set if the room did not see it, as with a press. A private answer then shows where it was given.
	Unseen bool
	// Mentioned are those whose mentions the Text holds.
	Mentioned []chat.User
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
	message.Unseen = message.Unseen || message.Press != nil
	return message, ok
}

// Reply is all that one action says to a room or a person. Only its transport splits it.
type Reply struct {
	chat.Reply
	// RoomKey and Thread say where it goes, or for a private one what it is about.
	RoomKey, Thread string
	// Answers is the id of the message that caused it, unless it is private to someone else.
	Answers string
	// Refused is set if that came to nothing.
	Refused bool
	// Entry is the journal's entry whose words for the room it has, or 0. It is the same if those are sent again.
	Entry uint64
	// ForOperator is set for a secret that its reader gets only as an operator of the room.
	ForOperator bool
	// File may be nil.
	File *File
	// Called are the people of its speech.CallRole spans. They are given where there are mentions or buttons.
	Called []Person
	// Questions are those that stand after it. They are given where there are buttons.
	Questions []Question
}

// File goes with a reply.
type File struct {
	Name string
	Data []byte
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

// Label words a choice, with or without its target.
func Label(choice rounds.Choice, aimed bool) string {
	label := strings.TrimSuffix(choice.Verb+" · "+choice.With, " · ")
	if aimed && choice.Target.Name != "" {
		label += " → " + choice.Target.Name
	}
	return label
}

// Digest stands for any text in at most 13 letters and digits.
func Digest(text string) string {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return strconv.FormatUint(hash.Sum64(), 36)
}
