package commands

import (
	"slices"
	"strings"

	"rollbot/internal/phrasing"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

// phrasebook is an Engine that understands more than its commands.
type phrasebook interface {
	// Engaged reports whether the speaker is in a fight, or challenged to one.
	Engaged(*rounds.Call) bool
	// Reword returns the command that a line of theirs stands for, such as one that starts with a power.
	Reword(c *rounds.Call, line string) (string, bool)
	// Challenge returns the command that an attack stands for, from someone who is not Engaged.
	Challenge(c *rounds.Call, args string) (string, bool)
}

// modestWords are the commands to which the bot lays the least claim, since other bots in a
// room may have ones like them. A typo of one gets silence, and a power of that name goes first.
var modestWords = strings.Fields(`abilities acorns approve bring char character clone copy drink field fields health hp init initiative
	invite kind kinds last library lock me moves order powers quaff save seat skills spawn spells stamina stats table turn
	unlock unsave unwield who whoami wield`)

// MayBeReworded reports whether a request starts with a word that the speaker's game may read otherwise.
func (r Request) MayBeReworded() bool {
	if r.Command == nil {
		return r.Body != ""
	}
	word, _ := parser.CutCommand(r.Body)
	return slices.Contains(modestWords, word)
}

// Reword reads a request from someone in a fight as one of their powers, or else as a plain verb.
func (c *Context) Reword(r Request) (Request, bool) {
	book, ok := c.Game.Engine.(phrasebook)
	c.Args = r.Body
	if !ok || !book.Engaged(c.Call) {
		return r, false
	}
	if line, ok := book.Reword(c.Call, r.Body); ok {
		return c.catalog.find(strings.TrimSpace(line), c.Game)
	}
	word, rest := parser.CutCommand(r.Body)
	i := slices.IndexFunc(c.Game.Commands, func(command *rounds.Command) bool { return slices.Contains(command.Verbs, word) })
	if i < 0 || r.Command != nil {
		return r, false
	}
	line := c.Game.Commands[i].Name + " " + rest
	if article, power := parser.CutCommand(rest); phrasing.IsArticle(article) {
		rest = power
	}
	if byPower, ok := book.Reword(c.Call, rest); ok && c.Game.Commands[i].Args != nil {
		line = byPower // After "cast", the power says whether it is an attack.
	}
	return c.catalog.find(strings.TrimSpace(line), c.Game)
}

// instead returns what a refused plan may have meant: a power that is called as a CM's
// command is, or a challenge.
func (p Plan) instead(c *Context) (Request, bool) {
	book, ok := c.Game.Engine.(phrasebook)
	switch {
	case !ok || p.Command == nil || !p.Command.isGames || c.Private || c.Room.ID.Private():
	case p.Command.syntax.CMOnly:
		return c.Reword(p.Request)
	case p.Command.Name == "attack" && !book.Engaged(c.Call):
		if line, ok := book.Challenge(c.Call, p.Args); ok {
			for _, flavour := range phrasing.Flavours(p.Args) {
				c.Flavour = flavour
			}
			return c.catalog.find(line, c.Game)
		}
	}
	return Request{}, false
}

// MayFollowProse reports whether a plan is a move that may end a line of role-play. A
// command that would take any words must have few, or talk about it would be obeyed.
func (p Plan) MayFollowProse() bool {
	if p.Command == nil || p.Reach != table.Inherited && (p.Reach != table.Move || p.Command.syntax.CMOnly || !p.Command.isGames && p.Command.Name != "roll") {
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
