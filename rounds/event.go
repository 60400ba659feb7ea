package rounds

import (
	"rollbot/internal/budget"
	"rollbot/internal/speech"
)

// EventKind names a kind of fact. The names are stored, so they never change,
// and a reader passes over those it does not know. A game may add its own.
type EventKind string

// Kinds that mean the same in every game. docs/storage.md lists their fields.
const (
	SheetMade    EventKind = "sheet.made"
	SheetEdited  EventKind = "sheet.edited"
	SheetDeleted EventKind = "sheet.deleted"

	FightOpened  EventKind = "fight.opened"
	FightJoined  EventKind = "fight.joined"
	FightLeft    EventKind = "fight.left"
	FightEnded   EventKind = "fight.ended"
	FightPaused  EventKind = "fight.paused"
	FightResumed EventKind = "fight.resumed"
	RoundBegan   EventKind = "round.began"
	RoundEnded   EventKind = "round.ended"
	WeekEnded    EventKind = "week.ended"

	SceneStarted  EventKind = "scene.started"
	ScenePaused   EventKind = "scene.paused"
	SceneResumed  EventKind = "scene.resumed"
	SceneEnded    EventKind = "scene.ended"
	SceneDeleted  EventKind = "scene.deleted"
	SeedAnnounced EventKind = "seed.announced"
	SeedRevealed  EventKind = "seed.revealed"

	Rolled         EventKind = "rolled"
	RolledInSecret EventKind = "rolled.secret"
	Initiative     EventKind = "initiative"
	Ordered        EventKind = "ordered"
	Used           EventKind = "used"
	Attacked       EventKind = "attacked"
	Reacted        EventKind = "reacted"
	Damaged        EventKind = "damaged"
	Healed         EventKind = "healed"
	Fell           EventKind = "fell"

	// Booked is a line of a ledger. Another event tells what it was for.
	Booked EventKind = "ledger"
)

// Event is a fact for the journal. Recaps are made from events alone.
type Event struct {
	Kind     EventKind `json:"kind"`
	Audience Audience  `json:"audience"`
	// Fight says which one the event is of, in a game that can have several at once.
	Fight int `json:"fight,omitempty"`
	// Actor is whom the event is about, and Targets are what they acted on.
	Actor   Ref   `json:"actor,omitzero"`
	Targets []Ref `json:"targets,omitempty"`
	// With is the power or item used.
	With Ref `json:"with,omitzero"`
	// What narrows the kind: the reaction, the field, the effect.
	What string `json:"what,omitempty"`
	Roll *Roll  `json:"roll,omitempty"`
	// Needed is the lowest total with which Roll succeeds.
	Needed  int    `json:"needed,omitempty"`
	Outcome string `json:"outcome,omitempty"`
	Amount  int    `json:"amount,omitempty"`
	// Old and New are values as a person would type them.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
	// Detail is a few words that the game's sentence for the event has besides.
	Detail string `json:"detail,omitempty"`
	// Text tells the event in a sentence or two, with no prompt, so that a
	// reader can print a kind that it does not know.
	Text string `json:"text,omitempty"`
	// Spoken is Text with its spans marked, in an event that was read from the journal.
	Spoken string `json:"-"`
	View   *View  `json:"view,omitempty"`
}

// Ref names a sheet by its id, and by its name at the time.
type Ref struct {
	ID   ID     `json:"id,omitempty"`
	Name string `json:"name"`
}

// String returns the name as a span of speech.
func (r Ref) String() string {
	return speech.Name(r.Name)
}

// Teller is an Engine that words those of its events which have no Text. The
// room and every reader get their words from it.
type Teller interface {
	// Tell reports false for a kind of event that it leaves to the reader.
	Tell(Event) (Telling, bool)
}

// Telling is an event in words.
type Telling struct {
	// Clause has no full stop, so that more can be added. It is empty if the event tells nothing.
	Clause string
	// Minor events are bookkeeping.
	Minor bool
}

// Emit records a fact that the room may know.
func (t *Table) Emit(e Event) {
	t.EmitTo(ToRoom, e)
}

// Narrate says a sentence, and records the event with that as its Text.
func (t *Table) Narrate(e Event, format string, args ...any) {
	if t.mute {
		return
	}
	e.Text = speech.Format(format, args...)
	t.Sayf("%s", e.Text)
	t.Emit(e)
}

// Announce records an event that the game's Teller words, and says it. The
// format ends the sentence, after the Teller's clause.
func (t *Table) Announce(e Event, format string, args ...any) {
	if !t.mute {
		t.Emit(e)
		t.Sayf("%s%s", t.Clause(e), speech.Format(format, args...))
	}
}

// Clause returns an event as the game's Teller words it.
func (t *Table) Clause(e Event) string {
	if t.mute {
		return ""
	}
	telling, _ := t.Game.Engine.(Teller).Tell(e)
	return telling.Clause
}

// EmitTo records a fact for any audience. A view that goes to the room is
// censored, and if that hid anything the CMs get the event in full as well.
// One who joins a fight stops being secret.
func (t *Table) EmitTo(audience Audience, e Event) {
	if t.mute {
		return
	}
	if e.Kind == FightJoined || e.Kind == FightOpened {
		t.revealEntrant(&e)
	}
	if audience == ToRoom {
		t.noteUse(e)
	}
	e.Audience, e.Fight = audience, t.fightOf(e)
	t.Budget.Spend(budget.Event + budget.Key*budget.Work(len(e.Targets)))
	// Twice, since what an event tells is mostly on a sheet too.
	t.Budget.Store(2*(len(e.Old)+len(e.New)) + len(e.Text)/2)
	if e.View != nil {
		e.View.Summary, e.View.Next = speech.Text(e.View.Summary).Plain(), speech.Text(e.View.Next).Plain()
		t.Budget.Spend(budget.Event * budget.Work(len(e.View.Members)))
	}
	if audience != ToRoom || e.View == nil || !e.View.hides() {
		t.events = append(t.events, e)
		return
	}
	public := e
	public.View, e.Audience = new(e.View.Public()), ToCMs
	t.events = append(t.events, public, e)
}

// SpokenEvents returns what has been emitted so far, with the spans of each Text marked.
func (t *Table) SpokenEvents() []Event {
	return t.events
}
