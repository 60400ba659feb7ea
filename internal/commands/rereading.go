package commands

import (
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/phrasing"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

// phrasebook is an Engine that understands more than its commands.
type phrasebook interface {
	// Engaged reports whether the speaker is in a fight, or challenged to one.
	Engaged(*rounds.Call) bool
	// Reword returns the command that a line of theirs stands for, such as one that starts with a power.
	// If the line is a command already, only a power's whole name will do.
	Reword(c *rounds.Call, line string, isCommand bool) (string, bool)
	// Answer returns the command that a yes or a no of theirs amounts to, or nothing.
	Answer(c *rounds.Call, word string) string
	// Challenge returns the command that an attack stands for, from someone who is not Engaged.
	Challenge(c *rounds.Call, args string) (string, bool)
}

// modestWords are the commands to which the bot lays the least claim, since other bots in a
// room may have ones like them. A typo of one gets silence, and a power of that name goes first.
var modestWords = strings.Fields(`abilities acorns approve bring char character clone copy drink edit field fields health hp init initiative
	invite kind kinds last library lock me moves order powers quaff rename save seat skills spawn spells stamina stats table turn
	unlock unsave unwield who whoami wield`)

// MayBeReworded reports whether a request starts with a word that the speaker's game may read otherwise.
func (r Request) MayBeReworded() bool {
	if r.Command == nil {
		return r.Body != ""
	}
	word, _ := parser.CutCommand(r.Body)
	return slices.Contains(modestWords, word)
}

// MayBeAnothers reports whether a request is as common as "order pizza" or "edit",
// and so may be for another bot.
func (r Request) MayBeAnothers() bool {
	if r.Command == nil || !r.MayBeReworded() {
		return false
	}
	return r.Command.Name == "set" || r.Args != "" && (r.Command.IsQuestion || r.Command.Name == "show")
}

// NeedsNoMoreWords reports whether a request is a move in a fight that leaves nothing to choose, as a dodge does.
func (r Request) NeedsNoMoreWords() bool {
	return r.Command.Name == "roll" || r.Command.syntax.Verbs != nil && r.Command.Args == nil
}

// Reword reads a request from someone in a fight as one of their powers, or else as a plain verb.
func (c *Context) Reword(r Request) (Request, bool) {
	book, ok := c.Game.Engine.(phrasebook)
	c.Args = r.Body
	if !ok || !book.Engaged(c.Call) {
		return r, false
	}
	if meant, ok := askedOfOwn(c, r.Body); ok {
		return meant, true
	}
	line, ok := book.Reword(c.Call, r.Body, r.Command != nil)
	if word, rest := parser.CutCommand(r.Body); !ok {
		if answer := book.Answer(c.Call, strings.TrimRight(word, ".!")); answer != "" {
			return c.answering(answer, word, rest), true
		}
	}
	if !ok && r.Command == nil {
		if meant, ok := c.keywordFirst(r.Body); ok {
			return meant, true
		}
		line, ok = c.byVerb(book, r.Body)
	}
	if !ok {
		return r, false
	}
	meant, ok := c.catalog.find(strings.TrimSpace(line), c.Game)
	meant.reworded = true
	return meant, ok
}

var wordThenMove = regexp.MustCompile(`(?i)^(\pL+)(?: in| up| closer)?(?:,? (?:and|then|&|to)|,)? (.+)`)

// keywordFirst reads "move and punch Bob" as an attack that has the keyword move.
func (c *Context) keywordFirst(body string) (Request, bool) {
	parts := wordThenMove.FindStringSubmatch(body)
	takesIt := func(command *rounds.Command) bool {
		return slices.ContainsFunc(command.Args, func(arg *rounds.Arg) bool { return arg.Form == rounds.Keyword && arg.Name == parser.Fold(parts[1]) })
	}
	if parts == nil || !slices.ContainsFunc(c.Game.Commands, takesIt) {
		return Request{}, false
	}
	meant, found := c.catalog.find(parts[2], c.Game)
	if !found && !strings.HasPrefix(parser.Fold(parts[2]), parser.Fold(parts[1])) {
		meant, found = c.Reword(meant)
	}
	if !found || meant.Command == nil || !takesIt(meant.Command.syntax) {
		return Request{}, false
	}
	meant.Args, meant.reworded = strings.TrimSpace(parts[1]+" "+meant.Args), true
	return meant, true
}

// answering returns the command for a yes or a no, unless the rest could make it something else, as in "no you don't".
func (c *Context) answering(command, word, rest string) Request {
	meant, _ := c.catalog.find(command, c.Game)
	switch {
	case rest == "" || phrasing.IsPolite(strings.Trim(rest, ",.! ")):
	case phrasing.IsFlavour(rest) && (phrasing.IsInCharacter(rest) || strings.HasPrefix(rest, "(")) && !strings.Contains(rest, " !"):
		meant.flavour = rest
	default:
		typed := parser.Quote(word + " " + rest)
		return Request{Game: c.Game, Refusal: rounds.Refusef("I am not sure of %s. If you mean %s, type just that.", typed, speech.Command(command))}
	}
	return meant
}

// byVerb returns the command for a line that starts with a plain verb, or with words such as "I try to" and a move.
func (c *Context) byVerb(book phrasebook, body string) (string, bool) {
	if move, ok := phrasing.CutLeadIn(body); ok {
		if found, ok := c.catalog.find(move, c.Game); ok {
			return move, found.Command.isGames
		}
		body = move
	}
	for _, command := range c.Game.Commands {
		for _, verb := range command.Verbs {
			if len(body) < len(verb) || !strings.EqualFold(body[:len(verb)], verb) || len(body) > len(verb) && body[len(verb)] != ' ' {
				continue
			}
			args := strings.TrimSpace(body[len(verb):])
			power := args
			if article, rest := parser.CutCommand(args); phrasing.IsArticle(article) {
				power = rest
			}
			if line, ok := book.Reword(c.Call, power, false); ok && verb == "cast" {
				return line, true // The power says whether it is an attack.
			}
			return command.Name + " " + args, true
		}
	}
	return "", false
}

// instead returns what a refused plan may have meant: a challenge, or the game's own reading
// of an alias or of a CM's command, such as a power called Heal.
func (p Plan) instead(c *Context) (Request, bool) {
	book, ok := c.Game.Engine.(phrasebook)
	word, rest := parser.CutCommand(p.Body)
	switch shorter := c.catalog.spelled(c.Game, word); {
	case p.Command == nil || !p.Command.isGames:
	case p.Command.Args == nil && p.Args != "" && shorter != nil && shorter.syntax != p.Command.syntax && shorter.Args != nil:
		return Request{Game: p.Game, Command: shorter, Args: rest, Body: p.Body}, !c.AfterProse // With no combat, "roll combat (practice)" is a roll.
	case !ok || c.Private || c.Room.ID.Private():
	case p.Command.Name == "add" && startsWithHeldKind(c, rest):
		return c.catalog.find("new "+rest, c.Game)
	case p.Command.Name == "attack" && !book.Engaged(c.Call):
		if line, ok := book.Challenge(c.Call, p.Args); ok {
			meant, ok := c.catalog.find(line, c.Game)
			for _, flavour := range phrasing.Flavours(p.Args) {
				meant.flavour = flavour
			}
			return meant, ok
		}
	case p.Command.syntax.CMOnly || slices.Contains(p.Command.Aliases, word):
		return c.Reword(p.Request)
	}
	return Request{}, false
}

// startsWithHeldKind reports whether a text is like "power Blizzard", which no fight could take.
func startsWithHeldKind(c *Context, text string) bool {
	word, name := parser.CutCommand(text)
	kind := c.KindCalled(word)
	return kind != nil && kind.SharesName && name != ""
}

// isTaunt reports whether the words after //join are role-play, and no team: they follow
// a dash, or are a sentence that answers a challenge.
func (p Plan) isTaunt(c *Context, args string) bool {
	book, ok := c.Game.Engine.(phrasebook)
	if !ok || p.Command.Name != "join" || args == "" || c.IsName(parser.Unquote(args)) {
		return false
	}
	return strings.HasPrefix(args, "- ") || phrasing.IsSentence(args) && book.Answer(c.Call, "yes") == "join"
}

// MayFollowProse reports whether a plan is a move that may end a line of role-play. A
// command that would take any words must have few, or talk about it would be obeyed.
func (p Plan) MayFollowProse() bool {
	if p.Command == nil || p.Command.Name != "as" && (p.Reach != table.Move || p.Command.syntax.CMOnly || !p.Command.isGames && p.Command.Name != "roll") {
		return false
	}
	move := p.Args
	for shorter := range phrasing.Flavours(p.Args) {
		move = shorter
	}
	takesAny := slices.ContainsFunc(p.Command.Args, func(arg *rounds.Arg) bool {
		return arg.Optional && (arg.Form == rounds.Text || arg.Form == rounds.Phrase)
	})
	return !takesAny || len(parser.Words(move)) <= 1
}

// playersOwn holds what a player most likely wants who types a CM's command.
var playersOwn = map[string]string{"kick": "attack", "damage": "attack", "heal": "recover"}

// whatPlayersHave returns a sentence that points from a CM's command to a player's, or nothing.
func whatPlayersHave(c *Context, command *Command) string {
	if own := c.catalog.spelled(c.Game, playersOwn[command.Name]); own != nil {
		return " A player has " + speech.Command(own.Name) + "."
	}
	return ""
}
