// Package recap reads the journal back: as a story, a log or data. It prints
// what was stored and never runs a game's rules. All that it knows of a game is
// in that game's contract.Traits and contract.Narrator.
package recap

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rollbot/internal/journal"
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
	{"markdown", "Markdown", []string{".md"}, "text/markdown", writeMarkdown},
	{"bbcode", "BBCode", []string{".bbcode", ".bb"}, "text/plain", writeBBCode},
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
	rooms, err := readRooms(l.DB)
	if err != nil {
		return "", err
	}
	if !request.List || request.Room != "" {
		found, err := findRoom(rooms, request.Room)
		if err != nil {
			return "", err
		}
		rooms = []room{found}
	}
	if request.List {
		return "contents.txt", l.list(out, rooms, request)
	}

	zone, err := l.zone(rooms[0], request)
	if err != nil {
		return "", err
	}
	selected, err := l.choose(ctx, rooms[0], request, zone, progress)
	if err != nil {
		return "", err
	}
	r := l.newReader(ctx, selected, request.Filters, zone, progress)
	return selected.fileName(format.Extensions[0]), format.stream(out, r)
}

func (l Library) zone(r room, request Request) (*time.Location, error) {
	if request.Zone == "" {
		return l.Zone(r.ID)
	}
	zone, err := parser.Zone(request.Zone)
	if err != nil {
		return nil, fmt.Errorf("--tz: %w", err)
	}
	return zone, nil
}

func (l Library) list(out io.Writer, rooms []room, request Request) error {
	for _, r := range rooms {
		zone, err := l.zone(r, request)
		if err != nil {
			return err
		}
		contents, err := r.contents(l.DB, zone)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(out, contents); err != nil {
			return err
		}
	}
	return nil
}

func (l Library) choose(ctx context.Context, r room, request Request, zone *time.Location, progress func(Progress)) (selection, error) {
	switch timed := request.Since != "" || request.Until != ""; {
	case request.Scene != nil && request.Fight != nil, timed && (request.Scene != nil || request.Fight != nil):
		return selection{}, errors.New("choose by one of --scene, --fight, and --since with --until")
	case request.Scene != nil:
		return r.selectScene(*request.Scene)
	case request.Fight != nil:
		return r.selectFight(l.DB, *request.Fight)
	case timed:
		span, err := parseSpan(request.Since, request.Until, zone)
		if err != nil {
			return selection{}, err
		}
		return r.selectSpan(ctx, l.DB, span, progress)
	default:
		return r.all(), nil
	}
}

// Page is a recap for the web. It never holds a secret.
type Page struct {
	library  Library
	selected selection
	zone     *time.Location
}

// Page finds a recap, or returns ErrNoPage.
func (l Library) Page(page journal.Page) (Page, error) {
	selected, err := selectPage(l.DB, page)
	if err != nil {
		return Page{}, err
	}
	zone, err := l.Zone(page.Table)
	return Page{l, selected, zone}, err
}

// FileName names the page as a download.
func (p Page) FileName(format Format) string {
	return p.selected.fileName(format.Extensions[0])
}

// Write streams the page as a file.
func (p Page) Write(ctx context.Context, out io.Writer, format Format) error {
	return format.stream(out, p.library.newReader(ctx, p.selected, Filters{}, p.zone, nil))
}

// Show streams the page as HTML, with a link "?format=NAME" to each format, and
// a button that checks the dice in "?format=json". Serve it under Policy.
func (p Page) Show(ctx context.Context, out io.Writer) error {
	return p.Write(ctx, out, Format{write: writeServedHTML})
}

// stream spares the writers from checking each write: a failed one stops the reader.
func (f Format) stream(out io.Writer, r *reader) error {
	w := bufio.NewWriterSize(watchedWriter{out, r.fail}, 64<<10)
	r.findUndone()
	f.write(w, r)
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
