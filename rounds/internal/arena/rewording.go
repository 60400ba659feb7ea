package arena

import (
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/phrasing"
	"rollbot/parser"
	"rollbot/rounds"
)

// Tool is a power or an item, with the command that puts it to use now.
type Tool struct {
	Name, Command string
	// OnSelf, if set, is the command for when it is aimed at its user.
	OnSelf string
}

// Engaged reports whether the speaker is in a fight, or challenged to one.
func (a *Arena) Engaged(c *rounds.Call) bool {
	if c.As != nil {
		return a.Of(c.Table, c.As).Holds(c.Root(c.As).ID)
	}
	return len(a.challenging(c)) > 0 || a.ofActiveNPC(c) != nil || slices.ContainsFunc(a.All(c.Table), func(f *Fight) bool { return f.hasFighterOfSpeaker(c) })
}

// Reword returns the command that a line stands for, if it starts with one of
// the speaker's tools, or with a word for dodging or for taking a challenge back.
func (a *Arena) Reword(c *rounds.Call, line string, isCommand bool) (string, bool) {
	fight := a.For(c)
	actor := fight.Answering(c)
	byPart := actor != nil && !isCommand // From someone who is not awaited, it may be another bot's.
	if actor == nil {
		actor, _ = fight.Actor(c)
	}
	if actor != nil {
		if tool, rest, ok := cutTool(line, a.rules.Tools(fight, actor), byPart); ok {
			if target := strings.Fields(rest); tool.OnSelf != "" && slices.ContainsFunc(target[:min(2, len(target))], phrasing.IsSelf) {
				return tool.OnSelf + " " + rest, true
			}
			return tool.Command + " " + rest, true
		}
	}
	word, rest := parser.CutCommand(line)
	if (word == "cancel" || word == "withdraw") && rest == "" && fight.Number != 0 && !fight.Begun() && fight.hasFighterOfSpeaker(c) {
		return "leave", true
	}
	if slices.Contains([]string{"quit", "forfeit", "concede"}, word) {
		return "leave " + rest, true // They are no aliases, since other bots have a quit.
	}
	parries := slices.Contains([]string{"block", "guard", "parry"}, word) && a.Answer(c, "yes") == rounds.Dodge
	return rounds.Dodge + " " + rest, parries
}

// cutTool takes the name of a tool off the start of a line. With byPart, it may be the
// last word of just one's, or its first two.
func cutTool(line string, tools []Tool, byPart bool) (tool Tool, rest string, ok bool) {
	slices.SortStableFunc(tools, func(a, b Tool) int { return len(b.Name) - len(a.Name) })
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

// Answer returns the command that a word such as yes or no amounts to, or nothing.
func (a *Arena) Answer(c *rounds.Call, word string) string {
	var yes, no string
	fight := a.For(c)
	actor := fight.Answering(c)
	if actor == nil {
		actor, _ = fight.Actor(c)
	}
	if actor != nil && fight.questions() != nil {
		yes, no = a.rules.YesAndNo(fight, actor.Head().ID)
	} else if len(a.challenging(c)) > 0 {
		yes, no = "join", "decline"
	}
	switch word {
	case "yes", "y", "yeah", "yep", "sure", "ok", "okay":
		return yes
	case "no", "n", "nope", "nah":
		return no
	}
	return ""
}

// Challenge returns the challenge that an attack amounts to, if it is on a person
// who is in no fight. The speaker must not be Engaged.
func (a *Arena) Challenge(c *rounds.Call, args string) (string, bool) {
	var typed string
	for i, word := range parser.Words(args) {
		if i == 0 && word.IsFiller() && !phrasing.IsWith(word.Text) {
			continue
		}
		typed = strings.TrimSpace(typed + " " + word.Text)
		name, _ := phrasing.Unmark(typed)
		if phrasing.IsWith(word.Text) || phrasing.IsEnemy(name) || phrasing.IsSelf(name) || phrasing.IsAll(name) || parser.Fold(name) == "all" || i > 3 {
			break
		}
		if rival := personCalled(c, name); rival != 0 {
			free := !slices.ContainsFunc(a.All(c.Table), func(f *Fight) bool { return f.hasFighterOf(rival) })
			return `fight "` + contract.Handle(c.Table, rival) + `"`, free && c.As == nil && rival != c.Speaker
		}
	}
	return "", false
}

// personCalled goes by a nick, or by a character's name. It is nobody for an NPC's.
func personCalled(c *rounds.Call, name string) rounds.PersonID {
	for _, r := range c.Called(name) {
		if c.KindOf(r).NPC || c.KindOf(r).SharesName {
			return 0
		}
		name = contract.Handle(c.Table, c.Root(r).Player)
	}
	person, _ := c.Person(name) // A refusal leaves nobody.
	return person
}
