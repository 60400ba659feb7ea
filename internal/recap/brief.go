package recap

import (
	"cmp"
	"context"
	"fmt"
	"iter"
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

// Brief sums up a scene or a fight for the room, in about width bytes. The link
// comes early, where no line break will fall within it.
func (l Library) Brief(ctx context.Context, page journal.Page, zone *time.Location, link string, width int) (string, error) {
	selected, err := selectPage(l.DB, page)
	if err != nil {
		return "", err
	}
	r := l.newReader(ctx, selected, Filters{}, zone, nil)
	r.findUndone()
	s := summarize(r)

	facts := []string{s.from.Format("2 Jan 2006")}
	if s.rounds > 0 {
		facts = append(facts, rounds.Count(s.rounds, "round"))
	}
	if s.rolls > 0 {
		facts = append(facts, rounds.Count(s.rolls, "free roll"))
	}
	if s.scene.Lines > 0 {
		facts = append(facts, rounds.Count(s.scene.Lines, "line")+" of talk")
	}
	text := s.name()
	if title := s.title(); title != text {
		text += ", " + title
	}
	text += " (" + strings.Join(facts, ", ") + "): " + strings.TrimSpace(link+" "+s.outcome())

	for _, f := range s.cast.fighters {
		if f.attacks == 0 && f.taken == 0 {
			continue
		}
		told := fmt.Sprintf(" %s hit %d of %d, dealt %d and took %d.", f.name, f.hits, f.attacks, f.dealt, f.taken)
		if f.attacks == 0 {
			told = fmt.Sprintf(" %s took %d.", f.name, f.taken)
		}
		if len(text)+len(told) > width {
			break
		}
		text += told
	}
	return parser.Shorten(text, width), r.close()
}

// recentEntries yields what the room saw of the last entries, latest first, without those undone.
func recentEntries(db *storage.DB, table storage.TableID, last uint64) iter.Seq2[*journal.Entry, error] {
	return func(yield func(*journal.Entry, error) bool) {
		// The latest word on an entry is the one that stands.
		undone := map[uint64]bool{}
		for entry, err := range journal.Backward(db, table, max(last, lookBack)-lookBack+1, last) {
			if err != nil {
				yield(nil, err)
				return
			}
			for _, number := range slices.Concat(entry.Struck, entry.Restored) {
				if _, settled := undone[number]; !settled {
					undone[number] = entry.Struck != nil
				}
			}
			(Filters{}).apply(entry)
			if !undone[entry.Number] && !yield(entry, nil) {
				return
			}
		}
	}
}

// Missed tells what happened since a person last acted, in about width bytes.
// If not all fits, it keeps the latest.
func (l Library) Missed(ctx context.Context, table storage.TableID, last uint64, person rounds.PersonID, width int) (string, error) {
	var told []string
	since, left, palette := "lately", 0, Palette{}
	for entry, err := range recentEntries(l.DB, table, last) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return "", err
		}
		if entry.Person == person && len(entry.Events) > 0 {
			since = "since you last acted"
			break
		}
		news := slices.DeleteFunc(slices.Clone(entry.Events), func(e rounds.Event) bool {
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
				left++
			} else {
				told = append(told, text)
			}
		}
	}
	if told == nil {
		return "nothing has happened " + since + ".", nil
	}
	if left > 0 {
		since += " (leaving out " + rounds.Count(left, "earlier event") + ")"
	}
	slices.Reverse(told)
	return since + ": " + strings.Join(told, " "), nil
}
