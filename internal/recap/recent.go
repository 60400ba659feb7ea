package recap

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"rollbot/internal/journal"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// lookBack is how many entries are read for what happened lately.
const lookBack = 500

// eachRecent visits what the room saw of the entries up to last, latest first and
// without those undone, until visit returns false.
func (l Library) eachRecent(
	ctx context.Context, id storage.TableID, last uint64, visit func(*journal.Entry) bool,
) error {
	// Of several undos and redos of one entry, the latest counts.
	undone := map[uint64]bool{}
	for entry, err := range journal.Backward(l.DB, id, max(last, lookBack)-lookBack+1, last) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for _, number := range slices.Concat(entry.Struck, entry.Restored) {
			if _, settled := undone[number]; !settled {
				undone[number] = entry.Struck != nil
			}
		}
		(Filters{}).apply(entry)
		if !undone[entry.Number] && !visit(entry) {
			break
		}
	}
	return nil
}

// Missed tells what happened since a person last acted, in about width bytes.
// If not all fits, it keeps the latest.
func (l Library) Missed(
	ctx context.Context, table storage.TableID, last uint64, person rounds.PersonID, width int,
) (string, error) {
	var told []string
	since, omitted, palette := "lately", 0, Palette{}
	err := l.eachRecent(ctx, table, last, func(entry *journal.Entry) bool {
		if entry.Person == person && len(entry.Events) > 0 {
			since = "since you last acted"
			return false
		}
		news := slices.DeleteFunc(entry.Events, func(e rounds.Event) bool {
			return e.Kind == rounds.Booked || e.Kind == journal.HiddenEdit
		})
		happened := l.game(table, entry.Game).lines(news, palette)
		if entry.Struck != nil || entry.Restored != nil {
			happened = tellOverride(entry)
		}
		for _, line := range slices.Backward(happened) {
			text := parser.Shorten(line.String(), 300)
			width -= len(text) + 1
			if width < 0 {
				omitted++
			} else {
				told = append(told, text)
			}
		}
		return true
	})
	if told == nil {
		return "nothing has happened " + since + ".", err
	}
	if omitted > 0 {
		since += " (leaving out " + rounds.Count(omitted, "earlier event") + ")"
	}
	slices.Reverse(told)
	return since + ": " + strings.Join(told, " "), err
}

// LastMove tells the latest entry in which a game rolled dice, with every face, in
// about width bytes. If fight is not 0, it is the latest of that fight.
func (l Library) LastMove(ctx context.Context, table storage.TableID, last uint64, fight, width int) (string, error) {
	told := "No move has rolled dice lately."
	err := l.eachRecent(ctx, table, last, func(entry *journal.Entry) bool {
		found := slices.ContainsFunc(entry.Events, func(e rounds.Event) bool {
			return e.Roll != nil && e.Kind != rounds.Rolled && (fight == 0 || e.Fight == fight)
		})
		if found {
			lines := l.game(table, entry.Game).lines(entry.Events, Palette{})
			told = parser.Shorten("In full: "+strings.Join(mapped(lines, Line.String), "\n"), width)
		}
		return !found
	})
	return told, err
}

// Moment is what came of one command or deadline.
type Moment struct {
	Entry uint64
	Time  time.Time
	// Fight is the one that it was of, or 0.
	Fight int
	Lines []Line
}

// Latest returns the last few rolls, declarations and outcomes in so many lines, latest first.
func (l Library) Latest(table storage.TableID, live Live, palette Palette, most int) (moments []Moment, err error) {
	err = l.eachRecent(context.Background(), table, live.Entries, func(entry *journal.Entry) bool {
		told := slices.DeleteFunc(l.game(table, entry.Game).lines(entry.Events, palette), func(line Line) bool {
			return line.Minor && !line.declares && !slices.ContainsFunc(line.Spans, func(s Span) bool { return s.Dice })
		})
		if len(told) > 0 {
			last := told[max(0, len(told)-most):]
			moments = append(moments, Moment{entry.Number, entry.Time.In(live.Zone), entry.Events[0].Fight, last})
		}
		most -= len(told)
		return most > 0
	})
	return moments, err
}
