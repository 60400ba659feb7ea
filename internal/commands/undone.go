package commands

import (
	"iter"
	"slices"
	"strings"

	"rollbot/internal/notes"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/rounds"
	"rollbot/storage"
)

// mostCompared bounds the sheets of which an undo says what changed.
const mostCompared = 12

// publicSheet is a sheet as the room may see it. It is zero if it is gone or secret.
type publicSheet struct {
	name   string
	fields []fieldValue
	holder rounds.ID
	id     rounds.ID
	hidden bool
}

type fieldValue struct{ field, value string }

// sheetKeys picks the first few keys that are of sheets.
func sheetKeys(keys iter.Seq[string]) (picked []string) {
	for key := range keys {
		if strings.HasPrefix(key, "sheet/") && !slices.Contains(picked, key) {
			if picked = append(picked, key); len(picked) == mostCompared {
				break
			}
		}
	}
	return picked
}

func publicSheets(c *Context, keys []string) []publicSheet {
	sheets := make([]publicSheet, len(keys))
	for i, key := range keys {
		r := c.SheetAt(key)
		if r == nil || r.Head().Deleted || !isKnown(c, r) {
			continue
		}
		sheets[i] = publicSheet{name: r.Head().Name, id: r.Head().ID, holder: r.Head().Holder, hidden: r.Head().Hidden}
		for _, field := range c.Fields(c.KindOf(r)) {
			if field.Set != nil && !field.Prose && !slices.Contains(c.traits().Fields.Order, field.Name) {
				sheets[i].fields = append(sheets[i].fields, fieldValue{field.Name, field.Public(c.Table, r)})
			}
		}
	}
	return sheets
}

// differences tells how some sheets have changed.
func differences(before, after []publicSheet) (told []string) {
	var gone, back []string
	for i, old := range before {
		now := after[i]
		// What comes and goes with its holder needs no mention.
		withHolder := func(sheets, others []publicSheet) bool {
			at := slices.IndexFunc(sheets, func(s publicSheet) bool { return s.id != 0 && s.id == sheets[i].holder })
			return at >= 0 && others[at].id == 0
		}
		switch {
		case old.id != 0 && now.id == 0 && !withHolder(before, after):
			gone = append(gone, old.name)
		case old.id == 0 && now.id != 0 && !withHolder(after, before):
			back = append(back, now.name)
		case old.id != 0 && now.id != 0:
			told = append(told, changes(old, now)...)
		}
	}
	if gone != nil {
		told = append(told, "gone: "+rounds.Some(speech.Folded(gone), "and"))
	}
	if back != nil {
		told = append(told, "back: "+rounds.Some(speech.Folded(back), "and"))
	}
	return told
}

func changes(old, now publicSheet) []string {
	var parts []string
	if old.name != now.name {
		parts = append(parts, "was "+old.name)
	}
	for _, is := range now.fields {
		if now.hidden && !old.hidden && is.field != rounds.HiddenField.Name {
			continue // Hiding a sheet again must not show its numbers one last time.
		}
		if i := slices.IndexFunc(old.fields, func(was fieldValue) bool { return was.field == is.field }); i >= 0 && old.fields[i] != is {
			parts = append(parts, is.field+" "+old.fields[i].value+" → "+is.value)
		}
	}
	if parts == nil {
		return nil
	}
	return []string{speech.Name(now.name) + " " + rounds.List(parts)}
}

func undoStopNote(id storage.TableID, game *rounds.Game) notes.Note[string] {
	return notes.At[string](id, "table", "undo-stop/"+game.Name)
}

// StopUndo makes a deadline that has fired final, with all before it, and notes why.
func StopUndo(a *table.Action) {
	a.Log.History().Clear()
	what := "a deadline"
	if slices.ContainsFunc(a.Log.Entry.Events, func(e rounds.Event) bool { return e.Kind == rounds.WeekEnded }) {
		what = "the week's rollover"
	}
	undoStopNote(a.ID(), a.Table.Game).Write(&a.Book, what+" of "+a.Log.Entry.Time.In(a.Settings.Zone()).Format("Mon 2 Jan 15:04"))
}

// whatStopsUndo says why a history goes no further back, if there is more to it than its start.
func whatStopsUndo(c *Context, history *storage.History) string {
	if history.Full() {
		return " I keep no older steps."
	}
	if stop := undoStopNote(c.Log.Entry.Table, c.Game).Read(c.Notes); stop != "" {
		return " Undo cannot go back past " + stop + "."
	}
	return ""
}
