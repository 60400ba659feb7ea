package recap

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"rollbot/internal/journal"
	"rollbot/parser"
	"rollbot/rounds"
)

// Brief sums up a scene or a fight for the room, in about width bytes. The link
// comes early, where no line break will fall within it.
func (l Library) Brief(ctx context.Context, page journal.Page, link string, width int) (string, error) {
	selected, err := l.Page(page)
	if err != nil {
		return "", err
	}
	r := selected.newReader(ctx, Filters{}, nil)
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

// ErrTooLarge is returned for a File that would be.
var ErrTooLarge = errors.New("the recap is too large")

// File returns a scene or a fight as a page of HTML, with a name for it.
func (l Library) File(ctx context.Context, page journal.Page, mostBytes int) (name string, data []byte, err error) {
	selected, err := l.Page(page)
	if err != nil {
		return "", nil, err
	}
	out := &boundedBuffer{most: mostBytes}
	if err := selected.Write(ctx, out, Formats[0]); err != nil {
		return "", nil, err
	}
	return selected.FileName(Formats[0]), out.data, nil
}

type boundedBuffer struct {
	data []byte
	most int
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if len(b.data)+len(data) > b.most {
		return 0, ErrTooLarge
	}
	b.data = append(b.data, data...)
	return len(data), nil
}
