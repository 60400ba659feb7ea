// Package delivery decides who hears what the bot says, and keeps track of what
// each room and each absent person has yet to hear.
package delivery

import (
	"slices"
	"strings"

	"rollbot/chat"
	"rollbot/internal/journal"
	"rollbot/internal/people"
	"rollbot/internal/speech"
	"rollbot/internal/transport"
	"rollbot/rounds"
)

// Post addresses what one action has to say.
type Post struct {
	Room *people.Room
	// RoomName is known even while the bot is out of the room.
	RoomName string
	// Cause is the message that is answered, which may be a zero one, and Thread where in the room the replies go.
	Cause  *transport.Message
	Thread string
	// Aside is set if no fight waits on the replies.
	Aside bool
	// Spell makes the commands in a text ones that work as they are shown.
	Spell func(speech.Text) speech.Text
	// Show, if set, is given what the pages of those with a seat are to show.
	Show func(reader rounds.PersonID, text speech.Text)
}

var audiences = [...]rounds.Audience{rounds.ToRoom, rounds.ToSpeaker, rounds.ToCMs}

// Compose gathers sentences by their audience, records them in their entry, and
// addresses them. heading goes before the first.
func (p Post) Compose(entry *journal.Entry, heading string, said []rounds.Speech) []transport.Reply {
	var replies []transport.Reply
	for _, audience := range audiences {
		text := gather(said, audience, heading)
		if text == "" {
			continue
		}
		text, heading = p.Spell(text), ""
		if p.Room.ID.Private() {
			audience = rounds.ToSpeaker
		}
		kept := speech.Text(people.WithoutTokens(string(text))).WithoutAlert()
		for _, line := range kept.Lines(speech.LineWidth, audience == rounds.ToRoom) {
			entry.Replies = append(entry.Replies, journal.Reply{Audience: audience, Text: line.Plain()})
		}
		replies = p.address(replies, audience, text)
		if audience == rounds.ToRoom && replies != nil {
			replies[0].Entry, replies[0].Receipt = entry.Number, p.Receipt(entry.Number)
		}
	}
	return replies
}

func gather(said []rounds.Speech, audience rounds.Audience, heading string) speech.Text {
	sentences := make([]string, 0, 8)
	for _, s := range said {
		if s.Audience == audience {
			sentences = append(sentences, heading+strings.TrimSpace(s.Text))
			heading = ""
		}
	}
	return speech.Join(sentences...)
}

// Receipt stands for the room's having had its replies up to an entry.
func (p Post) Receipt(entry uint64) chat.Delivered {
	return chat.Delivered{Room: chat.Room{Name: p.RoomName, Key: p.Room.ID.Key}, Entry: entry}
}

// To addresses some sentences that are no part of the journal.
func (p Post) To(audience rounds.Audience, sentences ...string) []transport.Reply {
	return p.address(nil, audience, p.Spell(speech.Join(sentences...)))
}

func (p Post) address(replies []transport.Reply, audience rounds.Audience, text speech.Text) []transport.Reply {
	speaker := p.Room.User
	if audience == rounds.ToRoom {
		if p.Show != nil {
			p.Show(0, text)
		}
		return p.inRoom(replies, p.signed(text))
	}
	var readers []chat.User
	if speaker.Nick != "" {
		readers = append(readers, speaker)
	}
	if audience == rounds.ToCMs {
		isSpeaker := func(cm chat.User) bool { return p.Room.Same(cm, speaker) }
		readers = append(readers, slices.DeleteFunc(p.Room.CMs(), isSpeaker)...)
	}
	for _, reader := range readers {
		if p.Show != nil && p.Room.Known(reader) != 0 {
			p.Show(p.Room.Known(reader), text)
		}
		switch {
		case people.AtSeat(reader):
		case p.Room.Relayed(reader) && !p.Room.ID.Private():
			call := speech.Call(speech.Person(p.Room.Known(reader), reader.Nick))
			replies = p.inRoom(replies, speech.Text(call+": I have a private answer for you, which cannot pass through a relay."))
		default:
			reply := p.reply(reader.Nick, reader, text)
			reply.Private = true
			if reader == speaker {
				reply.Thread, reply.Answers = p.Cause.Thread, p.Cause.ID
			} else {
				reply.Thread, reply.ForOperator = p.Thread, !p.Room.IsNamedCM(reader)
			}
			replies = append(replies, reply)
		}
	}
	return replies
}

func (p Post) inRoom(replies []transport.Reply, text speech.Text) []transport.Reply {
	if !p.Room.Online() {
		return replies // A reply is in the journal, and will be said on our return.
	}
	reply := p.reply(p.RoomName, p.Room.User, text)
	reply.Thread, reply.Answers = p.Thread, p.Cause.ID
	return append(replies, reply)
}

func (p Post) reply(to string, user chat.User, text speech.Text) transport.Reply {
	reply := transport.Reply{Reply: chat.Reply{To: to, Speech: text, For: user.Identity, Aside: p.Aside}, RoomKey: p.Room.ID.Key}
	if can := p.Room.Capabilities; can.Mention == nil && !can.Buttons {
		return reply
	}
	for span := range text.Spans() {
		for _, id := range span.People() {
			if person := p.Room.PersonOf(rounds.PersonID(id)); !slices.Contains(reply.Called, person) {
				reply.Called = append(reply.Called, person)
			}
		}
	}
	return reply
}

// signed says whose doing a reply is, where the room did not see the command.
func (p Post) signed(text speech.Text) speech.Text {
	unseen := people.AtSeat(p.Room.User) || p.Cause.Unseen
	if nick := p.Room.User.Nick; unseen && !opensWith(text, nick) {
		return text.Signed(nick)
	}
	return text
}

func opensWith(text speech.Text, name string) bool {
	rest, ok := strings.CutPrefix(text.Plain(), name)
	return ok && (strings.HasPrefix(rest, " ") || strings.HasPrefix(rest, "'s "))
}

// Relay says in the room what the speaker has said from their seat.
func (p Post) Relay(talk string, isAction bool) []transport.Reply {
	if isAction {
		talk = "* " + p.Room.User.Nick + " " + talk
	}
	p.Aside = true
	return p.inRoom(nil, speech.Text(speech.Tag(p.Room.User.Nick)+speech.Typed(talk)))
}
