// Package journal defines what is stored about each command, for the referee
// that writes it and the readers that print it.
package journal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"time"

	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/storage"
)

// Entry is one command, or one deadline that fired. Only forget and prune change it.
type Entry struct {
	Number uint64          `json:"n"`
	Table  storage.TableID `json:"table"`
	Game   string          `json:"game"`
	Time   time.Time       `json:"time"`

	// Person is nobody for a deadline.
	Person    rounds.PersonID `json:"person,omitempty"`
	Nick      string          `json:"nick,omitempty"`
	Character rounds.Ref      `json:"character,omitzero"`
	Override  bool            `json:"override,omitempty"`
	Refused   bool            `json:"refused,omitempty"`

	// Line is what was typed; of talk with inline dice, only the dice. It is Secret if it may give
	// hidden health away. Label is the role-play that was typed beside the command.
	Line   string `json:"line,omitempty"`
	Secret bool   `json:"secret,omitempty"`
	Label  string `json:"label,omitempty"`
	// Tapped is set if the Line is that of a button, and so was typed by nobody.
	Tapped bool `json:"tapped,omitempty"`

	Events  []rounds.Event `json:"events,omitempty"`
	Draws   []Draw         `json:"draws,omitempty"`
	Replies []Reply        `json:"replies,omitempty"`

	// Struck are the entries that this one undid, and Restored those it redid.
	Struck   []uint64 `json:"struck,omitempty"`
	Restored []uint64 `json:"restored,omitempty"`
}

// Source is where a face came from.
type Source string

// The sources.
const (
	// Fair faces are from the table's checkable stream.
	Fair Source = "fair"
	// Void faces are from the stream too, but their command was refused.
	Void Source = "void"
	// Secret faces are from the operating system, since a revealed seed would
	// give away those of the stream.
	Secret Source = "secret"
	// Forced faces were chosen by a CM.
	Forced Source = "forced"
	// Adopted faces were rolled by the chat network itself.
	Adopted Source = "adopted"
	// Scripted faces were queued in a script.
	Scripted Source = "scripted"
)

// Draw is one die.
type Draw struct {
	Sides   int    `json:"sides"`
	Face    int    `json:"face"`
	Purpose string `json:"for"`
	Source  Source `json:"source"`
	// Person is whose roll it was, if anybody's.
	Person rounds.PersonID `json:"person,omitempty"`
	// Private faces are only for the roller and the CMs to see.
	Private bool `json:"private,omitempty"`
	// Seed counts the table's seeds from 1, and Number that seed's draws from 0.
	// Seed is 0 for a face that is not from the stream.
	Seed   int    `json:"seed,omitempty"`
	Number uint64 `json:"n,omitempty"`
}

// Reply is one line from the bot, as plain text.
type Reply struct {
	Audience rounds.Audience `json:"audience"`
	Text     string          `json:"text"`
}

// storedEntry is an entry as the database holds it.
type storedEntry struct {
	Entry
	// Packed stands in for Draws where they are many.
	Packed *packedDraws `json:"packed,omitempty"`
}

// Decode reads a stored entry.
func Decode(data []byte) (*Entry, error) {
	var stored storedEntry
	err := json.Unmarshal(data, &stored)
	if err == nil && stored.Packed != nil {
		stored.Draws, err = stored.Packed.unpack()
	}
	if err != nil {
		return nil, fmt.Errorf("reading a journal entry: %w", err)
	}
	for i := range stored.Events {
		e := &stored.Events[i]
		e.Spoken, e.Text = e.Text, speech.Text(e.Text).Plain()
	}
	return &stored.Entry, nil
}

// Encode returns an entry that Decode has read as it is stored.
func Encode(entry *Entry) ([]byte, error) {
	stored := *entry
	stored.Events = slices.Clone(entry.Events)
	for i, e := range stored.Events {
		stored.Events[i].Text = e.Spoken
	}
	u := &unwritten{entry: storedEntry{Entry: stored}}
	encode([]*unwritten{u})
	return u.data, u.err
}

// Entries yields a table's entries from number first on, and stops after an error.
func Entries(db *storage.DB, table storage.TableID, first uint64) iter.Seq2[*Entry, error] {
	return func(yield func(*Entry, error) bool) {
		for data, err := range db.Journal(table, first) {
			var entry *Entry
			if err == nil {
				entry, err = Decode(data)
			}
			if !yield(entry, err) || err != nil {
				return
			}
		}
	}
}

// Backward yields a table's entries from number last down to first, and stops
// after an error.
func Backward(db *storage.DB, table storage.TableID, first, last uint64) iter.Seq2[*Entry, error] {
	const stride = 32
	return func(yield func(*Entry, error) bool) {
		err := db.View(func(tx *storage.Tx) error {
			kept, err := tx.FirstEntry(table)
			first = max(first, kept)
			return err
		})
		if err != nil {
			yield(nil, err)
			return
		}
		for end := last; end >= first; {
			start := max(first, max(end, stride)-stride+1)
			var stored [][]byte
			for data, err := range db.Journal(table, start) {
				if err != nil {
					yield(nil, err)
					return
				}
				stored = append(stored, data)
				if uint64(len(stored)) > end-start {
					break
				}
			}
			for _, data := range slices.Backward(stored) {
				if entry, err := Decode(data); !yield(entry, err) || err != nil {
					return
				}
			}
			end = start - 1
		}
	}
}

// MayUndo reports whether a stored entry could be an undo or a redo, at a
// small part of the cost of decoding it.
func MayUndo(data []byte) bool {
	return bytes.Contains(data, []byte(`"struck":`)) || bytes.Contains(data, []byte(`"restored":`))
}

// Kinds of event that tell of a table's settings.
const (
	RuleSet    rounds.EventKind = "rule.set"
	GameChosen rounds.EventKind = "game.chosen"
	RoleSet    rounds.EventKind = "role.set"
	DiceForced rounds.EventKind = "dice.forced"
	// Said has what its actor says in What.
	Said rounds.EventKind = "said"
)

// HiddenEdit is what the room may know of a rounds.SheetEdited event that is kept from it.
const HiddenEdit rounds.EventKind = "sheet.edited.hidden"
