package transcript

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rollbot/chat"
	"rollbot/internal/play"
	"rollbot/internal/referee"
	"rollbot/rounds"
	"rollbot/storage"
)

// step plays a line, and reports whether it was accepted.
func (w *walk) step(line string) bool {
	if w.pick(8) == 0 {
		w.failToCommit(line)
	}
	before := w.state()
	result := w.do(line)
	after := w.state()
	if err := w.table.Check(); err != nil {
		w.t.Fatalf("%s: %v", line, err)
	}
	w.needSameAsTwin(line, after)
	if w.Holds != nil {
		look(w.t, w.table, w.Game, "", func(c *rounds.Call) {
			if err := w.Holds(c.Table); err != nil {
				w.t.Fatalf("%s: %v", line, err)
			}
		})
	}
	switch {
	case result.Status == play.Refused:
		if len(result.Replies) != 1 || len(result.Draws) > 0 || !before.equal(after) {
			w.t.Fatalf("%s: the refusal took %d lines, drew %d dice or changed something", line, len(result.Replies), len(result.Draws))
		}
	case strings.HasPrefix(line, ":") || strings.Contains(line, "!rule") || strings.Contains(line, "!undo") || strings.Contains(line, "!redo"):
	case after.undo > before.undo && w.pick(4) == 0:
		w.needAfter("undo", before)
		w.needAfter("redo", after)
	case after.undo == before.undo && !maps.Equal(before.records, after.records):
		w.t.Fatalf("%s: changed the game, but cannot be undone", line)
	}
	if w.pick(10) == 0 {
		w.takeAChoice()
	}
	if w.pick(12) == 0 {
		w.takeAnOffer()
	}
	if w.pick(10) == 0 {
		w.needWayOn()
	}
	return result.Status == play.OK
}

// needSameAsTwin leaves out the notes, which hold each table's own secret seed.
func (w *walk) needSameAsTwin(line string, got state) {
	if want := w.stateOf(w.twin); !maps.Equal(got.records, want.records) || got.undo != want.undo {
		w.t.Fatalf("%s: the state is\n%v\nand at the twin table\n%v", line, got, want)
	}
}

// failToCommit plays a line in a transaction that then fails.
func (w *walk) failToCommit(line string) {
	speaker, text, spoken := strings.Cut(strings.TrimPrefix(line, "<"), "> ")
	if !spoken {
		return
	}
	nick, operator := strings.CutPrefix(speaker, "@")
	message := chat.Message{Room: chat.Room{Name: "#table", Key: "#table"}, From: play.User(nick), Text: text}
	message.From.Operator = operator
	fatal := message
	fatal.From, fatal.Text = play.User("Checker"), fmt.Sprint("!roll 1d", fatalDie)
	before := w.state()
	for _, at := range []*play.Table{w.table, w.twin} {
		_, err := at.Referee().Handle(at.Now(), referee.Input{Network: play.Network, Event: message}, referee.Input{Network: play.Network, Event: fatal})
		if !errors.Is(err, errFatalDie) {
			w.t.Fatalf("%s: the commit gave %v", line, err)
		}
	}
	if !before.equal(w.state()) {
		w.t.Fatalf("%s: a failed commit changed something", line)
	}
}

// needAfter has the CM undo or redo.
func (w *walk) needAfter(command string, want state) {
	w.do("<@Cam> !" + command)
	if got := w.state(); !maps.Equal(got.records, want.records) {
		w.t.Fatalf("%s gave\n%v\nwant\n%v", command, got.records, want.records)
	}
}

func (w *walk) needWayOn() {
	if w.Stuck == "" || slices.Contains(w.Idle, w.get(w.Stuck)) {
		return
	}
	// A CM may be in another fight than the first, which is the one that was asked about.
	var first string
	look(w.t, w.table, w.Game, "", func(c *rounds.Call) {
		if open, _ := w.Game.Fights(c.Table); len(open) > 1 {
			first = fmt.Sprint(" fight", open[0])
		}
	})
	if !slices.ContainsFunc(w.Unstick, func(line string) bool { return w.do(line+first).Status == play.OK }) {
		w.t.Fatalf("stuck: none of %q is accepted", w.Unstick)
	}
}

// state is all that is stored of a game at the first table.
type state struct {
	records, notes map[string]string
	undo, redo     int
}

func (s state) equal(other state) bool {
	return maps.Equal(s.records, other.records) && maps.Equal(s.notes, other.notes) && s.undo == other.undo && s.redo == other.redo
}

func (w *walk) state() state {
	return w.stateOf(w.table)
}

func (w *walk) stateOf(at *play.Table) state {
	s := state{records: map[string]string{}, notes: map[string]string{}}
	err := at.DB().View(func(tx *storage.Tx) error {
		draft := tx.Draft()
		for key, value := range draft.Records(firstTable, w.Game.Name).Scan("") {
			s.records[key] = string(value)
		}
		for _, space := range []string{"table", "game:" + w.Game.Name} {
			for key, value := range draft.Notes(firstTable, space).Scan("") {
				s.notes[fmt.Sprint(space, "/", key)] = string(value)
			}
		}
		s.undo, s.redo = draft.History(firstTable, w.Game.Name).Depth()
		return draft.Err()
	})
	if err != nil {
		w.t.Fatal(err)
	}
	return s
}
