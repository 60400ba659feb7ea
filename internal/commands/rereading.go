package commands

import (
	"errors"
	"slices"
	"strings"

	"rollbot/internal/phrasing"
	"rollbot/internal/reading"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

// MayBeShortcut reports whether a request starts with a word that the speaker's game may read otherwise.
func (r Request) MayBeShortcut() bool {
	if r.Command == nil {
		return r.Body != ""
	}
	word, _ := parser.CutCommand(r.Body)
	return reading.IsSharedWord(r.Game, word) || word == "back" || r.Command.Name == "new" && r.namesKindFirst
}

// MayBeForAnotherBot reports whether a request is as common as "order pizza" or "edit".
func (r Request) MayBeForAnotherBot() bool {
	if r.Command == nil || !r.MayBeShortcut() {
		return false
	}
	return r.Command.Name == "set" || r.Args != "" && (r.Command.IsQuestion || r.Command.IsCommon || r.Command.Name == "show")
}

// NeedsNoMoreWords reports whether a request is a move in a fight that leaves nothing to choose.
func (r Request) NeedsNoMoreWords() bool {
	return r.Command.Name == "roll" || r.Command.syntax.Verbs != nil && r.Command.Args == nil
}

// AsShortcut reads a request from someone in a fight as one of their powers, an answer, or a plain verb.
func (c *Context) AsShortcut(r Request) (Request, bool) {
	c.Args = r.Body
	shortcuts := c.engine().Shortcuts(c.Call)
	if asked, err := agreedBy(c, r.Body, shortcuts.Yes); err != nil {
		return c.request(reading.Reading{}, err)
	} else if asked != "" {
		shortcuts.Engaged, shortcuts.Yes = true, asked
	}
	if r.Body == "back" && isPausedByPlayers(c) {
		return c.catalog.find("resume", c.Game)
	}
	if !shortcuts.Engaged {
		return r, false
	}
	if meant, ok := askedOfOwn(c, r.Body); ok {
		return meant, true
	}
	find := func(line string) (*rounds.Command, string) {
		if found, ok := c.catalog.find(line, c.Game); ok {
			return found.Command.syntax, found.Args
		}
		return nil, ""
	}
	meant, ok := c.request(reading.Speaker{Game: c.Game, Shortcuts: shortcuts, Find: find}.Read(r.Body))
	if !ok && r.Command == nil {
		return c.catalog.question(r.Body, c.Game)
	}
	return meant, ok
}

// request returns the request for a reading, or for its refusal.
func (c *Context) request(meant reading.Reading, err error) (Request, bool) {
	if err != nil {
		return Request{Game: c.Game, Refusal: err}, !errors.Is(err, reading.ErrNoReading)
	}
	r, ok := c.catalog.find(strings.TrimSpace(meant.Text), c.Game)
	r.rewritten, r.flavour = true, meant.Flavour
	return r, ok
}

// instead returns what a game's refused command may have meant: a shorter command, a new
// sheet, a challenge, or a power that is called as an alias or a CM's command is.
func (p Plan) instead(c *Context) (Request, bool) {
	word, rest := parser.CutCommand(p.Body)
	// With no combat, "roll combat (practice)" is a roll.
	shorter := c.catalog.spelled(c.Game, word)
	if p.Command.Args == nil && p.Args != "" && shorter != nil && shorter.Args != nil {
		return Request{Game: p.Game, Command: shorter, Args: rest, Body: p.Body}, !c.AfterProse
	}
	if c.Private || c.Room.ID.Private() {
		return Request{}, false
	}
	switch making, idle := reading.AddHeld(c.Table, p.Body), c.traits().Words.BetweenFights[p.Command.Name]; {
	case making != "":
		return c.catalog.find(making, c.Game)
	case idle != "" && p.Args == "" && !c.AfterProse && !c.engine().Shortcuts(c.Call).Engaged && c.Character() != nil:
		return c.catalog.find(idle, c.Game)
	case p.Command.Name == "away" && p.Args != "" && !c.AfterProse:
		// Who stops to give a reason hopes to be waited for.
		if c.Room.CMNicks() == nil && c.engine().Duel(c.Call).Fight != 0 && c.engine().Shortcuts(c.Call).Engaged {
			return c.catalog.find("pause", c.Game)
		}
		return c.catalog.find("away", c.Game)
	case p.Command.Name == c.traits().Words.Hostile && !c.engine().Shortcuts(c.Call).Engaged:
		return c.request(reading.Challenge(c.Call, p.Args))
	case p.Command.syntax.CMOnly || slices.Contains(p.Command.Aliases, word):
		return c.AsShortcut(p.Request)
	}
	return Request{}, false
}

// MayFollowProse reports whether a plan is a move that may end a line of role-play. A
// command that would take any words must have few, or talk about it would be obeyed.
func (p Plan) MayFollowProse() bool {
	if p.Command == nil {
		return false
	}
	isPlayersMove := p.Reach == table.Move && !p.Command.syntax.CMOnly
	if p.Command.Name != "as" && (!isPlayersMove || !p.Command.belongsToGame && p.Command.Name != "roll") {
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
