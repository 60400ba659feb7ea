package storage_test

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rollbot/chat"
	"rollbot/internal/play"
	"rollbot/internal/referee"
	"rollbot/rounds"
	"rollbot/rounds/classic"
	"rollbot/rounds/divine"
	"rollbot/storage"
)

func need(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rig is a referee on a copy of a database.
type rig struct {
	t    *testing.T
	path string
	db   *storage.DB
	*referee.Referee
}

func newRig(t *testing.T, path string, content []byte) *rig {
	t.Helper()
	if content != nil {
		need(t, os.WriteFile(path, content, 0o600))
	}
	db, err := storage.Open(path, storage.Scratch)
	need(t, err)
	return &rig{t, path, db, referee.New(db, referee.Options{
		Games: []*rounds.Game{classic.Game(), divine.Game()}, Prefixes: []string{"!"},
		Script: func(sides int) (int, error) { return min(4, sides), nil }, Log: slog.New(slog.DiscardHandler),
	})}
}

func (r *rig) say(line string) string {
	nick, text, _ := strings.Cut(line, " ")
	user := play.User(nick)
	user.Operator = nick == "Cam"
	message := chat.Message{Room: chat.Room{Name: "#a", Key: "#a"}, From: user, Text: text}
	outcomes, _ := r.Handle(time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC), referee.Input{Network: "net", Event: message})
	var said []string
	for _, outcome := range outcomes {
		for _, reply := range outcome.Replies {
			said = append(said, reply.Speech.Plain())
		}
	}
	return strings.Join(said, "\n")
}

// games returns all that play depends on. A command that fails may still leave
// a line in the journal and a needless wake, and spend its dice.
func (r *rig) games() string {
	var state strings.Builder
	need(r.t, r.db.View(func(tx *storage.Tx) error {
		d := tx.Draft()
		for _, game := range []string{"classic", "divine"} {
			for _, space := range []*storage.Space{d.Records(1, game), d.Notes(1, "game:"+game)} {
				for key, value := range space.Scan("") {
					fmt.Fprintf(&state, "%s %s\n", key, value)
				}
			}
			undo, redo := d.History(1, game).Depth()
			fmt.Fprintln(&state, undo, redo)
		}
		fmt.Fprintln(&state, string(d.Notes(1, "table").Get("settings")))
		return d.Err()
	}))
	return state.String()
}

func (r *rig) close() []byte {
	_, err := r.db.Check()
	need(r.t, errors.Join(err, r.Check(time.Time{}), r.db.Close()))
	content, err := os.ReadFile(r.path)
	need(r.t, err)
	return content
}

func TestEachOperationFailsInTurn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "test.db")
	before := newRig(t, path, nil).close()
	for _, line := range []string{
		"Ann !fight Bob", "Cam !mod Ann initiative=-1", "Bob !join", "Ann !attack with Blast", "Bob !defend", "Ann !roll", "Cam !undo",
		"Cam !rule remind_after 1m", "Bob !roll 3d6", "Cam !divine new god Ra player=Ann", "Bob !divine new god Set", "Bob !divine attack Ra",
	} {
		r := newRig(t, path, before)
		stateBefore, reply := r.games(), r.say(line)
		due, _ := r.NextDeadline()
		stateAfter, after := r.games(), r.close()

		for failing, reached := 1, true; reached; failing++ {
			r, count := newRig(t, path, before), 0
			r.db.FailWith(func() error {
				count++
				if count == failing {
					return errors.New("input/output error")
				}
				return nil
			})
			got := r.say(line)
			r.db.FailWith(nil)
			reached = count >= failing
			if got != reply {
				if !strings.Contains(got, "not saved") && !strings.Contains(got, "nothing was changed") || r.games() != stateBefore {
					t.Fatalf("%s, operation %d: said %q, and left\n%s\nwant\n%s", line, failing, got, r.games(), stateBefore)
				}
				got = r.say(line)
			}
			if next, _ := r.NextDeadline(); got != reply || r.games() != stateAfter || !next.Equal(due) {
				t.Fatalf("%s, operation %d: said %q, and left\n%s\nwant %q and\n%s", line, failing, got, r.games(), reply, stateAfter)
			}
			r.close()
		}
		before = after
	}
}
