package reading

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/phrasing"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

// ErrNoReading is returned for a line that stands for no command.
var ErrNoReading = errors.New("the line stands for no command")

// Speaker reads the lines of someone who is in a fight.
type Speaker struct {
	Game      *rounds.Game
	Shortcuts contract.Shortcuts
	Find      Finder
}

// Read returns the command that a line stands for: one that starts with a power,
// a yes or a no, or a plain verb. It refuses a yes or a no that is in doubt.
func (s Speaker) Read(line string) (Reading, error) {
	command, _ := s.Find(line)
	word, rest := parser.CutCommand(line)
	// If the line is a command already, only a power's whole name will do.
	if meant, ok := s.byTool(line, command == nil || isNewerWord(s.Game, word)); ok {
		return Reading{Text: meant}, nil
	}
	if kind := s.Game.Kind(word); kind != nil && kind.SharesName {
		if meant, ok := s.byTool(rest, true); ok {
			return Reading{Text: meant}, nil
		}
	}
	for _, shortcut := range s.Shortcuts.Words {
		if shortcut.Remark && shortcut.Name == strings.TrimRight(word, ".!") {
			return Reading{Text: shortcut.Command}, nil
		} else if shortcut.Name == word && (rest == "" || !shortcut.Alone) {
			return Reading{Text: shortcut.Command + " " + rest}, nil
		}
	}
	switch answer := strings.TrimRight(word, ".!"); {
	case s.Shortcuts.Yes != "" && phrasing.IsYes(answer):
		return answering(s.Shortcuts.Yes, word, rest)
	case s.Shortcuts.No != "" && phrasing.IsNo(answer):
		return answering(s.Shortcuts.No, word, rest)
	case command != nil:
		return Reading{}, ErrNoReading
	}
	if meant, ok := s.keywordFirst(line); ok {
		return Reading{Text: meant}, nil
	}
	if meant, ok := s.byVerb(line); ok {
		return Reading{Text: meant}, nil
	}
	return Reading{}, ErrNoReading
}

// byTool returns the command for a line that starts with a power or an item.
func (s Speaker) byTool(line string, byPart bool) (string, bool) {
	// From someone who is not awaited, a part of a name may be another bot's command.
	tool, rest, ok := cutTool(line, s.Shortcuts.Tools, byPart && s.Shortcuts.Awaited)
	target := strings.Fields(rest)
	if tool.OnSelf != "" && slices.ContainsFunc(target[:min(2, len(target))], phrasing.IsSelf) {
		return tool.OnSelf + " " + rest, ok
	}
	return tool.Command + " " + rest, ok
}

// cutTool takes the name of a tool off the start of a line. With byPart, it may be the
// last word of just one's, or its first two.
func cutTool(line string, tools []contract.Shortcut, byPart bool) (tool contract.Shortcut, rest string, ok bool) {
	slices.SortStableFunc(tools, func(a, b contract.Shortcut) int { return len(b.Name) - len(a.Name) })
	for _, tool := range tools {
		if rest, ok := cutName(line, tool.Name); ok {
			return tool, rest, true
		}
	}
	first, afterFirst := parser.CutCommand(line)
	second, afterSecond := parser.CutCommand(afterFirst)
	matches := 0
	for _, t := range tools {
		switch name := parser.Fold(t.Name); {
		case strings.HasPrefix(name, first+" "+second+" "):
			tool, rest, matches = t, afterSecond, matches+1
		case strings.HasSuffix(name, " "+first):
			tool, rest, matches = t, afterFirst, matches+1
		}
	}
	return tool, rest, byPart && matches == 1
}

// cutName takes a whole name off the start of a line. Its words may be run together.
func cutName(line, name string) (rest string, ok bool) {
	name = strings.ReplaceAll(parser.Fold(name), " ", "")
	var typed string
	for rest = line; rest != "" && len(typed) < len(name); {
		var word string
		word, rest = parser.CutCommand(rest)
		typed += strings.TrimRight(word, ".!")
	}
	return rest, typed == name
}

// answering reads a yes or a no, unless the rest could make it something else, as in "no you don't".
func answering(command, word, rest string) (Reading, error) {
	isAction := phrasing.IsInCharacter(rest) || strings.HasPrefix(rest, "(")
	switch {
	case rest == "" || phrasing.IsPolite(strings.Trim(rest, ",.! ")):
		return Reading{Text: command}, nil
	case phrasing.IsFlavour(rest) && isAction && !strings.Contains(rest, " !"):
		return Reading{command, rest}, nil
	}
	return Reading{}, rounds.Refusef("I am not sure of %s. If you mean %s, type just that.",
		parser.Quote(word+" "+rest), speech.Command(command))
}

var wordThenMove = regexp.MustCompile(`(?i)^(\pL+)(?: in| up| closer)?(?:,? (?:and|then|&|to)|,)? (.+)`)

// keywordFirst reads "move and punch Bob" as an attack that has the keyword move.
func (s Speaker) keywordFirst(line string) (string, bool) {
	parts := wordThenMove.FindStringSubmatch(line)
	if parts == nil {
		return "", false
	}
	keyword, move := parser.Fold(parts[1]), parts[2]
	takesIt := func(command *rounds.Command) bool {
		return hasArg(command, func(arg *rounds.Arg) bool { return arg.Form == rounds.Keyword && arg.Name == keyword })
	}
	if !slices.ContainsFunc(s.Game.Commands, takesIt) {
		return "", false
	}
	command, args := s.Find(move)
	if command == nil && !strings.HasPrefix(parser.Fold(move), keyword) {
		meant, _ := s.Read(move) // With no reading, no command is found.
		command, args = s.Find(meant.Text)
	}
	if command == nil || !takesIt(command) {
		return "", false
	}
	return command.Name + " " + keyword + " " + args, true
}

// byVerb returns the command for a line that starts with a plain verb, or with words such as "I try to" and a move.
func (s Speaker) byVerb(line string) (string, bool) {
	if move, ok := phrasing.CutLeadIn(line); ok {
		if command, _ := s.Find(move); command != nil {
			return move, slices.Contains(s.Game.Commands, command)
		}
		line = move
	}
	for _, command := range s.Game.Commands {
		for _, verb := range command.Verbs {
			if len(line) < len(verb) || !strings.EqualFold((line + " ")[:len(verb)+1], verb+" ") {
				continue
			}
			args := strings.TrimSpace(line[len(verb):])
			tool := args
			if article, rest := parser.CutCommand(args); phrasing.IsArticle(article) {
				tool = rest
			}
			if meant, ok := s.byTool(tool, true); ok && phrasing.LeavesMoveToTool(verb) {
				return meant, true
			}
			return command.Name + " " + args, true
		}
	}
	return "", false
}

// Challenge reads a hostile command from someone who is in no fight, if it is aimed at a person who is free.
func Challenge(c *rounds.Call, args string) (Reading, error) {
	const mostWords = 4
	var typed string
	for i, word := range parser.Words(args) {
		if i == 0 && word.IsFiller() && !phrasing.IsWith(word.Text) {
			continue
		}
		typed = strings.TrimSpace(typed + " " + word.Text)
		name, _ := phrasing.Unmark(typed)
		isPronoun := phrasing.IsEnemy(name) || phrasing.IsSelf(name) || phrasing.IsAll(name)
		if i == mostWords || isPronoun || parser.Fold(name) == "all" || phrasing.IsWith(word.Text) {
			break
		}
		meant := Reading{Text: contract.Of(c.Game).Challenge(c, name)}
		if meant.Text == "" {
			continue
		}
		for _, flavour := range phrasing.Flavours(args) {
			meant.Flavour = flavour
		}
		return meant, nil
	}
	return Reading{}, ErrNoReading
}
