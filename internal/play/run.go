package play

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"rollbot/chat"
	"rollbot/internal/textfile"
	"rollbot/parser"
)

// Run plays a script, and prints it with the bot's replies as a chat log.
func (t *Table) Run(script io.Reader, out io.Writer) error {
	return t.run(script, func(line string, result *Result) error {
		var log []string
		line = parser.Clean(line)
		switch {
		case line == "":
		case result == nil || line[0] == ':' || line[0] == '<' || acted.MatchString(line):
			log = append(log, line)
		default:
			log = append(log, "<"+t.speakerName()+"> "+line)
		}
		if result != nil {
			log = append(log, t.Log(*result)...)
		}
		if log == nil {
			return nil
		}
		_, err := io.WriteString(out, strings.Join(log, "\n")+"\n")
		return err
	})
}

// Log returns a result's replies as lines of a chat log.
func (t *Table) Log(result Result) []string {
	lines := make([]string, len(result.Replies))
	for i, reply := range result.Replies {
		lines[i] = "<" + t.voice(reply) + "> " + reply.Text
	}
	return lines
}

// voice names the bot, and says where it speaks if not in the current room.
func (t *Table) voice(reply chat.Reply) string {
	switch {
	case reply.Private:
		return BotNick + " to " + reply.To
	case parser.Fold(reply.To) != t.room.Key:
		return BotNick + " in " + reply.To
	default:
		return BotNick
	}
}

func (t *Table) speakerName() string {
	if t.speaker.Operator {
		return "@" + t.speaker.Nick
	}
	return t.speaker.Nick
}

// jsonResult is the format of --json.
type jsonResult struct {
	Line    int         `json:"line"`
	Status  Status      `json:"status"`
	Dice    []int       `json:"dice"`
	Replies []jsonReply `json:"replies"`
}

type jsonReply struct {
	To   string `json:"to"`
	Text string `json:"text"`
}

// RunJSON plays a script, and prints an object for each chat line and each wait.
func (t *Table) RunJSON(script io.Reader, out io.Writer) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return t.run(script, func(_ string, result *Result) error {
		if result == nil || result.OfDirective {
			return nil
		}
		object := jsonResult{t.line, result.Status, []int{}, []jsonReply{}}
		for _, draw := range result.Draws {
			object.Dice = append(object.Dice, draw.Face)
		}
		for _, reply := range result.Replies {
			object.Replies = append(object.Replies, jsonReply{reply.To, reply.Text})
		}
		return encoder.Encode(object)
	})
}

func (t *Table) run(script io.Reader, report func(line string, result *Result) error) error {
	for line, err := range textfile.Lines(script) {
		if err != nil {
			return fmt.Errorf("line %d: %w", t.line+1, err)
		}
		result, err := t.Do(line)
		if err != nil {
			return err
		}
		if err := report(line, result); err != nil {
			return err
		}
	}
	return nil
}
