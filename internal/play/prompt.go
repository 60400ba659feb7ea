package play

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"rollbot/chat/console"
	"rollbot/internal/speech"
	"rollbot/internal/transport"
)

var welcome = []string{
	"Type !spar to fight the sparring partner, then do as the prompts say. Tab goes through your choices.",
	"!roll 2d6+3 rolls dice, and !help lists the commands.",
	"Start a line with <Bob> to speak as someone else. Ctrl-D leaves.",
}

// Prompt plays at a terminal until its user leaves or ctx ends. Reminders and
// deadlines appear when they fall due.
func (t *Table) Prompt(ctx context.Context, terminal *console.Terminal, greeting Result, notes ...string) error {
	for _, line := range welcome {
		terminal.Note(speech.Own(line))
	}
	for _, line := range notes {
		terminal.Note(line)
	}
	t.show(terminal, greeting)

	for {
		line, err := t.await(ctx, t.read(terminal), func(result Result) { t.show(terminal, result) })
		if errors.Is(err, io.EOF) || slices.Contains([]string{":quit", ":q", "quit", "exit", "/quit"}, line) {
			return nil
		}
		if err != nil {
			return err
		}
		t.line++
		switch result, err := t.do(line); {
		case err != nil:
			terminal.Note(err.Error())
		case result == nil:
		case result.Status == Chat && !strings.HasPrefix(line, ":"):
			terminal.Note(speech.Own("(That was talk. Commands start with !, as in !status or !help.)"))
		default:
			t.show(terminal, *result)
		}
	}
}

type typed struct {
	line string
	err  error
}

func (t *Table) read(terminal *console.Terminal) <-chan typed {
	read, prompt := make(chan typed, 1), t.speakerName()
	go func() {
		line, err := terminal.ReadLine(prompt)
		read <- typed{strings.TrimSpace(line), err}
	}()
	return read
}

// await returns the next typed line. While it waits it fires deadlines, and shows
// what comes of them and of play in a browser.
func (t *Table) await(ctx context.Context, read <-chan typed, show func(Result)) (string, error) {
	for {
		var due <-chan time.Time
		if at, ok := t.Referee().NextDeadline(); ok && t.options.At.IsZero() {
			due = time.After(at.Sub(t.Now()))
		}
		select {
		case in := <-read:
			return in.line, in.err
		case <-ctx.Done():
			return "", io.EOF
		case result := <-t.visited:
			show(result)
		case <-due:
			t.playing.Lock()
			result, err := t.handle()
			t.playing.Unlock()
			if err != nil {
				return "", err
			}
			show(result)
		}
	}
}

func (t *Table) show(terminal *console.Terminal, result Result) {
	for _, reply := range result.Spoken {
		for _, line := range reply.Speech.Lines(speech.LineWidth, false) {
			terminal.Say(t.voice(reply.Reply), string(line), result.Status == Refused)
		}
		if reply.Questions != nil {
			terminal.Offer(t.lines(reply.Questions))
		}
	}
}

// lines returns the choices that need no more typed, as they are given at the prompt, where one user plays everyone.
func (t *Table) lines(questions []transport.Question) (lines []string) {
	for _, q := range questions {
		var speaker string
		if !q.NPC && q.Player.Nick != t.speaker.Nick {
			speaker = "<" + q.Player.Nick + "> "
		}
		for _, choice := range q.Choices {
			if choice.Blank == "" {
				lines = append(lines, speaker+choice.Command)
			}
		}
	}
	return lines
}
