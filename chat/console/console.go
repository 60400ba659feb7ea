// Package console is chat at a terminal: a prompt with line editing and
// history, and replies in colour, wrapped to the window.
package console

import (
	"errors"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/term"

	"rollbot/chat"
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

// Terminal is a terminal in raw mode. Say and Note may be called while another
// goroutine waits in ReadLine.
type Terminal struct {
	in, out *os.File
	before  *term.State
	editor  *term.Terminal
	colour  bool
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
	return &Terminal{
		in: in, out: out, before: before, editor: term.NewTerminal(both, ""),
		colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}, nil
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
	t.print(t.paint(colour, tag) + strings.TrimPrefix(t.decorate(wrap(tag+" "+text, t.width())), tag))
}

// Note shows a remark of the program's own.
func (t *Terminal) Note(text string) {
	t.print(t.decorateWithin(faint, wrap(text, t.width())))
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
	if !t.colour {
		return text
	}
	return string(s) + text + string(reset)
}

var marked = regexp.MustCompile(chat.Bold + `[^` + chat.Bold + `]*` + chat.Bold + `?|\B![a-z][a-z-]*`)

func (t *Terminal) decorate(text string) string {
	return t.decorateWithin(reset, text)
}

// decorateWithin shows stress in bold and commands in colour, on a base style.
func (t *Terminal) decorateWithin(base style, text string) string {
	if !t.colour {
		return strings.ReplaceAll(text, chat.Bold, "")
	}
	text = marked.ReplaceAllStringFunc(text, func(match string) string {
		if strings.HasPrefix(match, chat.Bold) {
			return t.paint(reset+bold, strings.Trim(match, chat.Bold)) + string(base)
		}
		return t.paint(reset+cyan, match) + string(base)
	})
	if base == reset {
		return text
	}
	return t.paint(base, text)
}

// wrap breaks text between words, and indents all lines but the first.
func wrap(text string, width int) string {
	const indent = "  "
	var wrapped strings.Builder
	column := 0
	for i, word := range strings.Split(text, " ") {
		length := len([]rune(strings.ReplaceAll(word, chat.Bold, "")))
		switch {
		case i == 0:
		case column+1+length >= width:
			wrapped.WriteString("\n" + indent)
			column = len(indent)
		default:
			wrapped.WriteByte(' ')
			column++
		}
		wrapped.WriteString(word)
		column += length
	}
	return wrapped.String()
}
