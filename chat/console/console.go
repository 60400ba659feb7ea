// Package console is chat at a terminal: a prompt with line editing and
// history, and replies in colour, wrapped to the window.
package console

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"rollbot/internal/speech"

	"golang.org/x/term"
)

type style string

const (
	bold   style = "\x1b[1m"
	faint  style = "\x1b[2m"
	red    style = "\x1b[31m"
	green  style = "\x1b[32m"
	yellow style = "\x1b[33m"
	cyan   style = "\x1b[36m"
	reset  style = "\x1b[0m"
)

var colours = map[speech.Role]style{speech.NameRole: cyan, speech.HarmRole: red, speech.HealingRole: green, speech.CommandRole: yellow}

// Terminal is a terminal in raw mode. Say and Note may be called while another
// goroutine waits in ReadLine.
type Terminal struct {
	in, out *os.File
	before  *term.State
	editor  *term.Terminal
	colour  bool
	offered atomic.Pointer[[]string]
	// stem is what was typed before the first Tab.
	stem string
}

// IsTerminal reports whether a person is at the other end of a file.
func IsTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd()))
}

// Open takes over a terminal until Close. It honours NO_COLOR.
func Open(in, out *os.File) (*Terminal, error) {
	before, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return nil, err
	}
	both := struct {
		io.Reader
		io.Writer
	}{in, out}
	t := &Terminal{
		in: in, out: out, before: before, editor: term.NewTerminal(both, ""),
		colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
	t.editor.AutoCompleteCallback = t.complete
	return t, nil
}

// Close gives the terminal back as it was.
func (t *Terminal) Close() error {
	_, err := t.out.WriteString("\r\n")
	return errors.Join(err, term.Restore(int(t.in.Fd()), t.before))
}

// ReadLine waits for a line from a speaker. Ctrl-C and Ctrl-D give io.EOF.
func (t *Terminal) ReadLine(speaker string) (string, error) {
	if width, height, err := term.GetSize(int(t.out.Fd())); err == nil && width > 0 {
		if err := t.editor.SetSize(width, height); err != nil {
			return "", err
		}
	}
	t.editor.SetPrompt(t.paint(green, "<"+speaker+">") + " ")
	line, err := t.editor.ReadLine()
	if errors.Is(err, term.ErrPasteIndicator) {
		err = nil
	}
	return line, err
}

// Say shows a line of chat.
func (t *Terminal) Say(speaker, text string, alarming bool) {
	tag, colour := "<"+speaker+">", yellow
	if alarming {
		colour = red
	}
	t.print(t.paint(colour, tag) + t.render("", speech.Text(" "+strings.ToValidUTF8(text, "?")), utf8.RuneCountInString(tag)))
}

// Note shows a remark of the program's own.
func (t *Terminal) Note(text string) {
	t.print(t.render(faint, speech.Text(strings.ToValidUTF8(text, "?")), 0))
}

func (t *Terminal) print(text string) {
	// A terminal that is gone shows up in ReadLine.
	_, _ = t.editor.Write([]byte(text + "\n"))
}

func (t *Terminal) width() int {
	if width, _, err := term.GetSize(int(t.out.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

func (t *Terminal) paint(s style, text string) string {
	if !t.colour || s == "" {
		return text
	}
	return string(s) + text + string(reset)
}

// render shows stress in bold and spans in colour, on a base style, and wraps
// the text to the window. The first line starts at a column.
func (t *Terminal) render(base style, text speech.Text, column int) string {
	const indent = "  "
	var out strings.Builder
	plain, width := text.Plain(), t.width()
	for span := range text.Spans() {
		var shown strings.Builder
		for _, r := range span.Text {
			plain = plain[utf8.RuneLen(r):]
			word, _, _ := strings.Cut(plain, " ")
			if r == ' ' && column+1+utf8.RuneCountInString(word) >= width {
				shown.WriteString("\n" + indent)
				column = len(indent)
				continue
			}
			shown.WriteRune(r)
			column++
		}
		look := cmp.Or(colours[span.Role], base)
		if span.Stressed || span.Role == speech.CallRole {
			look += bold
		}
		out.WriteString(t.paint(look, shown.String()))
	}
	return out.String()
}

// Offer lets the Tab key go through some commands, of those that start with what is typed.
func (t *Terminal) Offer(commands []string) {
	t.offered.Store(&commands)
}

func (t *Terminal) complete(line string, _ int, key rune) (string, int, bool) {
	offered := t.offered.Load()
	if key != '\t' || offered == nil {
		return "", 0, false
	}
	next := slices.Index(*offered, line) + 1
	if next == 0 {
		t.stem = strings.ToLower(line)
	}
	for _, command := range slices.Concat((*offered)[next:], (*offered)[:next]) {
		if strings.HasPrefix(strings.ToLower(command), t.stem) {
			return command, len(command), true
		}
	}
	return "", 0, false
}
