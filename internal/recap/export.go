// Package recap reads the journal back: as a story, a log or data. It prints
// what was stored and never runs a game's rules. All that it knows of a game is
// in that game's contract.Traits and contract.Narrator.
//
// An export is of a Selection of one room's entries, over which a reader makes passes.
// JSON prints the entries themselves. The other formats go through replay, which adds
// the talk and keeps a roster of who plays whom and who is in which fight. A story takes
// two replays: a summary finds its cast and figures, and then a narrator cuts it into
// paragraphs, queues those by fight, and hands them to a format's layout.
//
// "Format 1" and "format 2" in comments are older versions of the database.
package recap

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// Format is a form of export.
type Format struct {
	Name, Label string
	// Extensions start with the one that files are given.
	Extensions []string
	MediaType  string
	write      func(*bufio.Writer, *reader)
}

// Formats are all that there are.
var Formats = []Format{
	{"html", "HTML", []string{".html", ".htm"}, "text/html", writeHTML},
	{"markdown", "Markdown", []string{".md"}, "text/markdown", markdown.write},
	{"bbcode", "BBCode", []string{".bbcode", ".bb"}, "text/plain", bbcode.write},
	{"discord", "Discord", []string{".discord"}, "text/plain", writeDiscord},
	{"text", "Text", []string{".txt", ".log"}, "text/plain", writeText},
	{"json", "JSON", []string{".json"}, "application/json", writeJSON},
	{"csv", "CSV", []string{".csv"}, "text/csv", writeCSV},
}

// FindFormat returns the format with a name or an extension.
func FindFormat(name string) (Format, error) {
	var names []string
	for _, format := range Formats {
		if typed := strings.ToLower(name); typed == format.Name || slices.Contains(format.Extensions, "."+typed) {
			return format, nil
		}
		names = append(names, format.Name)
	}
	return Format{}, fmt.Errorf("there is no format %s; it must be one of %s", parser.Quote(name), rounds.Series(names, "or"))
}

// FormatFor returns the name of the format that a file's name asks for, or text.
func FormatFor(path string) string {
	if format, err := FindFormat(strings.TrimPrefix(filepath.Ext(path), ".")); err == nil {
		return format.Name
	}
	return "text"
}

// Request is what to export, as it was typed.
type Request struct {
	// List asks for what there is, instead.
	List         bool
	Room         string
	Scene, Fight *int
	Since, Until string
	Format       string
	// Zone is the table's own if it is empty.
	Zone string
	Filters
}

// Progress says how far a stage of an export has come, in entries.
type Progress struct {
	Stage       string
	Done, Total uint64
}

// Library exports from a database, in transactions so short that it holds up
// no table.
type Library struct {
	DB *storage.DB
	// Games returns a table's games, which word their own events.
	Games func(storage.TableID) []*rounds.Game
	// Zone returns a table's time zone.
	Zone func(storage.TableID) (*time.Location, error)
}

// Export streams what was asked for, and returns a name for it as a file.
// progress may be nil.
func (l Library) Export(ctx context.Context, out io.Writer, request Request, progress func(Progress)) (string, error) {
	format, err := FindFormat(request.Format)
	if err != nil {
		return "", err
	}
	rooms, err := l.chooseRooms(request)
	if err != nil {
		return "", err
	}
	if request.List {
		return "contents.txt", listContents(out, rooms)
	}
	selected, err := rooms[0].choose(ctx, request, progress)
	if err != nil {
		return "", err
	}
	return selected.FileName(format), selected.newReader(ctx, request.Filters, progress).export(out, format)
}

// Write streams what the room saw of the selection. It never holds a secret.
func (s Selection) Write(ctx context.Context, out io.Writer, format Format) error {
	return s.newReader(ctx, Filters{}, nil).export(out, format)
}

// export spares the formats from checking each write: a failed one stops the reader.
func (r *reader) export(out io.Writer, format Format) error {
	w := bufio.NewWriterSize(watchedWriter{out, r.fail}, 64<<10)
	r.findUndone()
	format.write(w, r)
	if r.ctx.Err() == nil {
		r.fail(w.Flush())
	}
	return r.close()
}

type watchedWriter struct {
	out  io.Writer
	fail func(error)
}

func (w watchedWriter) Write(data []byte) (int, error) {
	n, err := w.out.Write(data)
	w.fail(err)
	return n, err
}
