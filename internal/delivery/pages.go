package delivery

import (
	"time"

	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/storage"
)

// Line is something said at a table, for the pages of those who have a seat there.
type Line struct {
	Time time.Time
	// Reader is the only one who may see it, or nobody if all may.
	Reader rounds.PersonID
	// Nick is who said it, or empty if the bot did. Action is set for "/me".
	Nick    string
	Action  bool
	Refused bool
	// Typed is set for the answer to a line that its reader typed, who is therefore told what else to type.
	Typed bool
	Text  speech.Text
}

// News is what a commit has for a table's pages.
type News struct {
	Table storage.TableID
	// Changed is set if there is more to it than the Lines, so that the pages are out of date.
	Changed bool
	// Afresh voids the lines so far.
	Afresh bool
	// Before is the last entry from before the Lines.
	Before uint64
	// Lines are kept only for a table at which somebody has a seat.
	Lines []Line
}
