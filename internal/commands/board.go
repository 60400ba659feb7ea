package commands

import (
	"rollbot/internal/journal"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/rounds"
)

const linksReset rounds.EventKind = "links.reset"

var resetArg = &rounds.Arg{Name: "reset", Form: rounds.Keyword, Optional: true}

var boardCommands = []*Command{{
	Name: "board", Args: []*rounds.Arg{resetArg},
	Summary:  "Gives the link to this table's live board. With reset, a CM voids all the links so far, those to recaps too, and ends every seat.",
	Examples: []string{"board reset", "board"}, Controls: boardControls,
	Uses: []Use{
		{When: startsWith("reset"), Right: onlyCMMay("reset the board's link"), Reach: table.Arrangement, Run: resetLinks},
		{Reach: table.Lookup, Run: showBoard},
	},
}}

func resetLinks(c *Context) error {
	c.Log.Index().ResetLinks()
	c.Narrate(rounds.Event{Kind: linksReset}, "%s voids the old links to the board and the recaps.", speech.Name(c.Who()))
	endAllPasses(c)
	if c.Site.WebURL == "" {
		return nil
	}
	return showBoard(c)
}

func showBoard(c *Context) error {
	if c.Site.WebURL == "" {
		return rounds.Refusal(speech.Own(c.Room.Capabilities.NoBoard))
	}
	c.Sayf("The live board: %s", speech.Link(c.Log.Link(journal.Page{Kind: journal.BoardPage})))
	return nil
}
