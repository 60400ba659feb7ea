package recap

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rollbot/rounds"
)

// Line is a sentence of the story.
type Line struct {
	Spans []Span
	// Minor lines are bookkeeping, and Major ones turn the story.
	Minor, Major bool
	// Secret lines were not for the room.
	Secret bool
}

// Span is a stretch of a line. At most one of its marks is set.
type Span struct {
	Text                string
	Name, Dice, Outcome bool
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
		declared, turnEnded, rolledOff, rounds.Initiative, rounds.FightJoined, teamChosen, roleSet,
		rounds.SheetMade, rounds.SheetDeleted, rounds.SceneStarted, rounds.ScenePaused, rounds.SceneResumed, rounds.SceneEnded,
	}
	majorKinds = []rounds.EventKind{rounds.Fell, rounds.FightEnded}
)

// lines tells events, leaving out what would only clutter the story.
func lines(events []rounds.Event, palette Palette) []Line {
	var told []Line
	for i, e := range events {
		text := tell(e)
		if text == "" || isIncidental(e, events) {
			continue
		}
		line := Line{Minor: slices.Contains(minorKinds, e.Kind) && e.Text == "", Major: slices.Contains(majorKinds, e.Kind) && e.Text == "", Secret: isSecret(e)}
		// Everyone's initiative goes on one line.
		if listed := e.Kind == rounds.Initiative || e.Kind == rolledOff; listed && e.Text == "" && i > 0 && events[i-1].Kind == e.Kind {
			last := &told[len(told)-1]
			last.Spans[len(last.Spans)-1].Text = ", "
			last.Spans = append(last.Spans, highlight(e.Actor.Name+" "+rollOf(e).Working+".", e, palette)...)
			continue
		}
		line.Spans = highlight(text, e, palette)
		told = append(told, line)
	}
	return told
}

// isSecret is false for an event of which only the view was kept from the room.
func isSecret(e rounds.Event) bool {
	return e.Audience != rounds.ToRoom && e.View == nil
}

// isIncidental reports whether a sheet was made or deleted only in the course of
// something else, as a newcomer's starting powers are.
func isIncidental(e rounds.Event, all []rounds.Event) bool {
	if e.Text != "" || e.Kind != rounds.SheetMade && e.Kind != rounds.SheetDeleted {
		return false
	}
	return slices.ContainsFunc(all, func(other rounds.Event) bool {
		return other.Actor.ID == e.Actor.ID && (other.Kind == rounds.FightJoined || other.Kind == e.Kind && isHeld(e) && !isHeld(other))
	})
}

// highlight marks an event's names, dice and outcome wherever its sentence has them.
func highlight(text string, e rounds.Event, palette Palette) []Span {
	spans := []Span{{Text: text}}
	for _, name := range namesIn(e, palette) {
		mark := Span{Text: name, Name: true, Hue: palette.Hue(name)}
		for i := 0; i < len(spans); i++ {
			if at := indexWord(spans[i].Text, name); at >= 0 && !spans[i].Name {
				spans = split(spans, i, at, mark)
			}
		}
	}
	if hasDice(e) {
		spans = markDice(spans, e)
	}
	if e.Roll != nil || e.Kind == actionLost {
		spans = markFirst(spans, Span{Text: e.Outcome, Outcome: true})
	}
	return spans
}

// namesIn returns the names to look for in an event's sentence, longest first.
// One that a game wrote itself may speak of anyone in a small cast.
func namesIn(e rounds.Event, palette Palette) []string {
	const smallCast = 100
	names := []string{e.Actor.Name}
	if !strings.HasPrefix(string(e.Kind), "sheet.") {
		for _, target := range e.Targets {
			names = append(names, target.Name)
		}
	}
	if e.Text != "" && len(palette) <= smallCast {
		names = slices.AppendSeq(names, maps.Keys(palette))
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(names)
}

// markDice prefers the number after a colon, since a lone face may also be the damage.
func markDice(spans []Span, e rounds.Event) []Span {
	mark := Span{Text: e.Roll.Working, Dice: true}
	for i, span := range spans {
		if at := indexWord(span.Text, ": "+mark.Text); at >= 0 && !span.Name {
			return split(spans, i, at+len(": "), mark)
		}
	}
	return markFirst(spans, mark)
}

func markFirst(spans []Span, mark Span) []Span {
	for i, span := range spans {
		if at := indexWord(span.Text, mark.Text); at >= 0 && !span.Name && !span.Dice {
			return split(spans, i, at, mark)
		}
	}
	return spans
}

func split(spans []Span, i, at int, mark Span) []Span {
	text := spans[i].Text
	parts := []Span{{Text: text[:at]}, mark, {Text: text[at+len(mark.Text):]}}
	return slices.Replace(spans, i, i+1, slices.DeleteFunc(parts, func(s Span) bool { return s.Text == "" })...)
}

// indexWord finds word where it is not part of a longer one.
func indexWord(text, word string) int {
	joins := func(left, right string) bool {
		before, _ := utf8.DecodeLastRuneInString(left)
		after, _ := utf8.DecodeRuneInString(right)
		return unicode.In(before, unicode.Letter, unicode.Digit) && unicode.In(after, unicode.Letter, unicode.Digit)
	}
	for at := 0; word != ""; at++ {
		next := strings.Index(text[at:], word)
		if next < 0 {
			break
		}
		if at += next; !joins(text[:at], word) && !joins(word, text[at+len(word):]) {
			return at
		}
	}
	return -1
}
