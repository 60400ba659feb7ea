package recap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/journal"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

// Line is a sentence of the story.
type Line struct {
	Spans []Span
	// Minor lines are bookkeeping, and Major ones turn the story.
	Minor, Major bool
	// Secret lines were not for the room.
	Secret bool
	// Flavour lines are what a player typed beside a move.
	Flavour bool
	// Struck and Overrider are for a line whose paragraph holds other commands too.
	Struck    bool
	Overrider string
	declares  bool
}

// Span is a stretch of a line. At most one of its marks is set.
type Span struct {
	Text                string
	Name, Dice, Outcome bool
	// Italic is for what a character does, and Aside for what is said out of character.
	Italic, Aside bool
	// Hue is a name's colour.
	Hue int
}

// String returns the line as plain text.
func (l Line) String() string {
	var text strings.Builder
	for _, span := range l.Spans {
		text.WriteString(span.Text)
	}
	return text.String()
}

var (
	minorKinds = []rounds.EventKind{
		rounds.Initiative, rounds.FightJoined, journal.RoleSet, rounds.SheetMade, rounds.SheetDeleted,
		rounds.SceneStarted, rounds.ScenePaused, rounds.SceneResumed, rounds.SceneEnded,
	}
	majorKinds = []rounds.EventKind{rounds.Fell, rounds.FightEnded}
)

// lines tells some events, leaving out what would only clutter the story.
func (g game) lines(events []rounds.Event, palette Palette) []Line {
	var told []Line
	var worthTelling []rounds.Event
	for i, e := range events {
		if !isMetadata(e) && !g.isIncidental(e, events) && !g.expiresOnFallen(events, i) {
			worthTelling = append(worthTelling, e)
		}
	}
	events = g.mergeAlike(worthTelling)
	for i, e := range events {
		telling := g.tell(e)
		if telling.Clause == "" {
			continue
		}
		// Rolls for the order of play go on one line.
		if telling.Minor && e.Roll != nil && i > 0 && events[i-1].Kind == e.Kind && told != nil {
			last := &told[len(told)-1]
			last.Spans[len(last.Spans)-1].Text = strings.TrimSuffix(last.Spans[len(last.Spans)-1].Text, ".") + ", "
			last.Spans = append(last.Spans, palette.LineOf(fmt.Sprintf("%s %s.", e.Actor, e.Roll)).Spans...)
			continue
		}
		line := palette.LineOf(telling.Clause)
		line.Minor, line.Secret, line.declares = telling.Minor, isSecret(e), g.hasRole(e, contract.Declares)
		line.Major = slices.Contains(majorKinds, e.Kind) && e.Text == ""
		told = append(told, line)
	}
	return told
}

// mergeAlike makes one event of each run that only says the same of several sheets,
// with all of them as its Targets.
func (g game) mergeAlike(events []rounds.Event) (folded []rounds.Event) {
	alike := func(a, b rounds.Event) bool {
		same := a.Kind == b.Kind && a.What == b.What && a.Audience == b.Audience && a.Text+b.Text == ""
		if a.Kind == rounds.SheetMade {
			return same && !isPossession(a) && !isPossession(b)
		}
		return same && g.hasRole(a, contract.Shared) && a.Outcome+b.Outcome == "" && a.New == b.New && sameRoll(a, b)
	}
	for len(events) > 0 {
		crowd, run := events[0], 1
		for run < len(events) && alike(crowd, events[run]) {
			run++
		}
		if run > 1 {
			crowd.Targets = mapped(events[:run], func(e rounds.Event) rounds.Ref { return e.Actor })
		}
		folded, events = append(folded, crowd), events[run:]
	}
	return folded
}

func sameRoll(a, b rounds.Event) bool {
	return rollOf(a).String() == rollOf(b).String()
}

// tell puts an event into a whole sentence: its own, its game's or a general one.
func (g game) tell(e rounds.Event) rounds.Telling {
	if e.Text != "" {
		return rounds.Telling{Clause: cmp.Or(e.Spoken, e.Text)}
	}
	if isEdit := e.Kind == rounds.SheetEdited || e.Kind == journal.HiddenEdit; isEdit && e.What == g.Fields.Auto {
		return rounds.Telling{}
	}
	if telling, ok := g.Tell(e); ok {
		if telling.Clause != "" {
			telling.Clause += "."
		}
		return telling
	}
	return rounds.Telling{Clause: tellCommon(e), Minor: slices.Contains(minorKinds, e.Kind)}
}

// LineOf returns a sentence with speech's marks, ready to show.
func (p Palette) LineOf(marked string) Line {
	var spans []Span
	isPlain := func(s Span) bool { return s == Span{Text: s.Text} }
	for span := range speech.Text(marked).Spans() {
		shown := Span{Text: span.Text, Name: span.Role == speech.NameRole}
		shown.Dice, shown.Outcome = span.Role == speech.DiceRole, span.Role == speech.OutcomeRole
		if shown.Name {
			shown.Hue = p.Hue(span.Text)
		}
		if last := len(spans) - 1; last >= 0 && isPlain(shown) && isPlain(spans[last]) {
			spans[last].Text += shown.Text
		} else {
			spans = append(spans, shown)
		}
	}
	return Line{Spans: spans}
}

// isSecret is false for an event of which only the view was kept from the room.
func isSecret(e rounds.Event) bool {
	return e.Audience != rounds.ToRoom && e.View == nil
}

// isIncidental reports whether a sheet was made, deleted or restored only in the course
// of something else, as a newcomer's starting things are.
func (g game) isIncidental(e rounds.Event, all []rounds.Event) bool {
	if e.Text != "" || !g.hasRole(e, contract.Routine) {
		return false
	}
	return slices.ContainsFunc(all, func(other rounds.Event) bool {
		withHolder := other.Kind == e.Kind && isPossession(e) && !isPossession(other)
		return other.Actor.ID == e.Actor.ID && (other.Kind == rounds.FightJoined || withHolder)
	})
}

// expiresOnFallen reports whether one of an entry's events is the end of an effect whose bearer has fallen.
func (g game) expiresOnFallen(events []rounds.Event, i int) bool {
	if !g.hasRole(events[i], contract.Expires) {
		return false
	}
	bearer := events[i].Actor.ID
	falls := func(e rounds.Event) bool { return e.Kind == rounds.Fell && e.Actor.ID == bearer }
	// Effects run out as a round ends, and its view then shows who fell in earlier entries.
	for _, later := range events[i+1:] {
		if falls(later) {
			return false
		}
		if later.View != nil && later.Fight == events[i].Fight {
			return slices.ContainsFunc(later.View.Members, func(m rounds.Member) bool {
				return m.ID == bearer && slices.Contains(g.Events.Fallen, m.Out)
			})
		}
	}
	return slices.ContainsFunc(events[:i], falls)
}
