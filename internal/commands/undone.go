package commands

import (
	"iter"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/notes"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// mostCompared bounds the sheets of which an undo says what changed.
const mostCompared = 12

// publicSheet is a copy of a sheet as the room may see it.
type publicSheet struct {
	rounds.Sheet
	fields []parser.Assignment
}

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

// publicSheets returns those of some keys that the room may know of.
func publicSheets(c *Context, keys []string) (sheets []publicSheet) {
	for _, key := range keys {
		r := c.SheetAt(key)
		if r == nil || r.Head().Deleted || !isKnown(c, r) {
			continue
		}
		sheet := publicSheet{Sheet: *r.Head()}
		for _, field := range c.Fields(c.KindOf(r)) {
			roles := c.traits().Fields
			if field.Set != nil && !field.Prose && !slices.Contains(roles.Order, field.Name) && !slices.Contains(roles.Record, field) {
				sheet.fields = append(sheet.fields, parser.Assignment{Key: field.Name, Value: field.Public(c.Table, r)})
			}
		}
		sheets = append(sheets, sheet)
	}
	return sheets
}

func withID(sheets []publicSheet, id rounds.ID) (publicSheet, bool) {
	return lists.Find(sheets, func(s publicSheet) bool { return s.ID == id })
}

// differences tells how some sheets have changed.
func differences(before, after []publicSheet) (told []string) {
	for _, old := range before {
		if now, stays := withID(after, old.ID); stays && fieldChanges(old, now) != nil {
			told = append(told, speech.Name(now.Name)+" "+rounds.List(fieldChanges(old, now)))
		}
	}
	return slices.Concat(told, onlyIn(before, after, "gone: "), onlyIn(after, before, "back: "))
}

// onlyIn names those of some sheets that others lack, if any. What comes and goes with its holder needs no mention.
func onlyIn(sheets, others []publicSheet, title string) []string {
	lacking := lists.Filter(sheets, func(s publicSheet) bool {
		return !slices.ContainsFunc(others, func(other publicSheet) bool { return other.ID == s.ID })
	})
	var names []string
	for _, sheet := range lacking {
		if _, withHolder := withID(lacking, sheet.Holder); !withHolder {
			names = append(names, sheet.Name)
		}
	}
	if names == nil {
		return nil
	}
	return []string{title + someNames(names)}
}

func fieldChanges(old, now publicSheet) (parts []string) {
	if old.Name != now.Name {
		parts = append(parts, "was "+old.Name)
	}
	for _, is := range now.fields {
		if now.Hidden && !old.Hidden && is.Key != rounds.HiddenField.Name {
			continue // Hiding a sheet again must not show its numbers one last time.
		}
		was, had := lists.Find(old.fields, func(was parser.Assignment) bool { return was.Key == is.Key })
		if had && was != is {
			parts = append(parts, is.Key+" "+was.Value+" → "+is.Value)
		}
	}
	return parts
}

func undoStopNote(id storage.TableID, game *rounds.Game) notes.Note[string] {
	return notes.At[string](id, "table", "undo-stop/"+game.Name)
}

// StopUndo makes a deadline that has fired final, with all before it.
func StopUndo(a *table.Action) {
	if contract.HasKind(a.Log.Entry.Events, rounds.WeekEnded) {
		stopUndo(a, "the week's rollover")
	} else {
		stopUndo(a, "a deadline")
	}
}

// stopUndo empties the open game's history, and notes why.
func stopUndo(a *table.Action, cause string) {
	a.Log.History().Clear()
	when := a.Log.Entry.Time.In(a.Settings.Zone()).Format("Mon 2 Jan 15:04")
	undoStopNote(a.ID(), a.Table.Game).Write(&a.Book, cause+" of "+when)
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
