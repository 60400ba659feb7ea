package play

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rollbot/chat"
	"rollbot/dice"
	"rollbot/internal/commands"
	"rollbot/parser"
)

var (
	spoken     = regexp.MustCompile(`^< ?([@+]?) ?([^<>@ ][^<>]*?) ?>(.*)$`)
	acted      = regexp.MustCompile(`^\* ([@+]?)([^<>@ ]+) (.+)$`)
	addressed  = regexp.MustCompile(`(?i)^(.+) to ` + BotNick + `$`)
	directives = []string{"dice", "wait", "room", "restart", "system"}
)

// Do plays the script's next line. Only a chat line and a wait have a result.
// An error names the line.
func (t *Table) Do(line string) (*Result, error) {
	t.line++
	result, err := t.do(line)
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", t.line, err)
	}
	return result, nil
}

func (t *Table) do(line string) (*Result, error) {
	t.playing.Lock()
	defer t.playing.Unlock()
	switch clean := parser.Clean(line); {
	case clean == "" || clean[0] == '#':
		return nil, nil
	case clean[0] == ':':
		return t.direct(clean[1:])
	case clean[0] == '<':
		match := spoken.FindStringSubmatch(clean)
		if match == nil {
			return nil, errors.New("a speaker is written <Ann> or, for an operator, <@Cam>")
		}
		if nick, _, _ := strings.Cut(match[2], " to "); strings.EqualFold(nick, BotNick) {
			return &Result{Status: Chat}, nil // The bot never obeys its own echo.
		}
		_, line, _ = strings.Cut(line, ">")
		if private := addressed.FindStringSubmatch(match[2]); private != nil {
			return t.whisper(private[1], match[1] == "@", line)
		}
		t.speaker = t.user(match[2], match[1] == "@")
	case acted.MatchString(clean):
		match := acted.FindStringSubmatch(clean)
		if strings.EqualFold(match[2], BotNick) {
			return &Result{Status: Chat}, nil
		}
		// Logs leave the @ out of an action, so its absence demotes nobody.
		t.speaker = t.user(match[2], match[1] == "@" || t.members[member{place{t.network, t.room}, match[2]}].Operator)
		line = "/me " + match[3]
	}
	return t.say(line)
}

func (t *Table) say(text string) (*Result, error) {
	message := chat.Message{Room: t.room, From: t.speaker, Text: text, BotNick: BotNick}
	if verb, rest, _ := strings.Cut(parser.Clean(text), " "); strings.EqualFold(verb, "/me") {
		message.Text, message.Action = rest, true
	}
	t.members[member{place{t.network, t.room}, t.speaker.Nick}] = t.speaker
	result, err := t.handle(message)
	return &result, err
}

func (t *Table) whisper(nick string, operator bool, text string) (*Result, error) {
	result, err := t.handle(chat.Message{From: t.user(nick, operator), Text: text, BotNick: BotNick})
	return &result, err
}

func (t *Table) direct(line string) (*Result, error) {
	line, _, _ = strings.Cut(line, " # ")
	name, args, _ := strings.Cut(strings.TrimSpace(line), " ")
	switch parser.Fold(name) {
	case "dice":
		return nil, t.queue(args)
	case "wait":
		length, err := parser.Duration(args)
		if err != nil {
			return nil, err
		}
		if t.waited.Load()+int64(length) < t.waited.Load() {
			return nil, errors.New("the clock cannot go that far")
		}
		t.waited.Add(int64(length))
		result, err := t.handle()
		return &result, err
	case "room":
		if args == "" || args == "#" {
			return nil, errors.New("say which room, as in :room #b")
		}
		return nil, t.enterRoom(args)
	case "system":
		return t.loadSystem(parser.Unquote(args))
	case "restart":
		if args != "" {
			return nil, errors.New(":restart takes nothing after it")
		}
		return nil, t.restart()
	}
	if nearest, typos := parser.Nearest(name, directives); typos <= 2 {
		return nil, fmt.Errorf("there is no directive %s; did you mean :%s?", parser.Quote(":"+name), nearest)
	}
	return nil, fmt.Errorf("there is no directive %s; they are :%s", parser.Quote(":"+name), strings.Join(directives, ", :"))
}

func (t *Table) queue(faces string) error {
	queued := slices.Clone(t.queued)
	for _, word := range parser.Words(faces) {
		face, err := parser.Int(word.Text, 1, dice.MaxSides)
		if err != nil {
			return fmt.Errorf("bad face: %w", err)
		}
		queued = append(queued, queuedFace{face, t.line})
	}
	if len(queued) == len(t.queued) {
		return errors.New("give the faces, as in :dice 4 3")
	}
	t.queued = queued
	return nil
}

func (t *Table) loadSystem(path string) (*Result, error) {
	if path == "" {
		return nil, errors.New("say which file, as in :system brawl.toml")
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(t.options.Folder, path)
	}
	text, err := ReadSystemFile(path)
	if err != nil {
		return nil, err
	}
	game, err := t.Referee().ReadSystem(path, text)
	if err != nil {
		return nil, err
	}
	// As a speaker's first line does, this tells the referee that it is in the room.
	t.follow(t.network, chat.Entered{Room: t.room})
	_, said, err := t.Referee().LoadSystem(t.Now(), t.network+"/"+t.room.Name, t.network, game)
	result := gather(said)
	result.OfDirective = true
	return &result, err
}

// ReadSystemFile returns the text of the file at a path.
func ReadSystemFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := commands.ReadSystemFile(file)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}
