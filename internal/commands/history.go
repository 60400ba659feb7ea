package commands

import (
	"rollbot/internal/contract"
	"rollbot/internal/journal"
	"rollbot/internal/people"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

var (
	historyArg = &rounds.Arg{Name: "NAME", Optional: true, Noun: "character"}
	notifyArg  = &rounds.Arg{Name: "on|off", Form: rounds.Text, Optional: true}
)

var leagueCommands = []*Command{{
	Name: "history", Args: []*rounds.Arg{historyArg}, RewriteArgs: characterOfNick,
	Summary:  "Gives the latest results, or those of one character, with links to their recaps.",
	Examples: []string{"history Ann", "history"}, IsCommon: true,
	Uses: []Use{{Reach: table.Lookup, Run: showHistory}},
}, {
	Name: "notify", Args: []*rounds.Arg{notifyArg}, Scope: AnyTable, RefusedInAs: true,
	Summary:  "Chooses whether you are told in private when you are wanted, and are out of the room. You are told as you return in any case.",
	Examples: []string{"notify off", "notify"},
	Uses:     []Use{{Reach: table.Arrangement, Paced: true, Run: notify}},
}}

const historyShown = 5

func showHistory(c *Context) error {
	var who rounds.ID
	if named := rounds.Given[rounds.Record](c.Call, historyArg); named != nil {
		who = c.Root(named).ID
	}
	results := c.engine().Results(c.Table, who, historyShown)
	if !c.traits().HasTurns {
		results = journaledResults(c, who)
	}
	if results == nil {
		return contract.Idlef("There is no such result yet.")
	}
	for _, result := range results {
		told := speech.Format("Fight %d, %s: %s.", result.Fight, c.Day(result.Time), result.String())
		// A fight that has been pruned has no recap.
		if c.Site.WebURL != "" && c.Log.Fight(result.Fight).Number != 0 {
			told += " " + speech.Link(c.Log.Link(journal.Page{Kind: journal.FightPage, Number: result.Fight}))
		}
		c.Sayf("%s", told)
	}
	if c.Site.WebURL == "" {
		c.Sayf("!recap fight %d sums one up.", results[0].Fight)
	} else if c.traits().HasTurns {
		c.Sayf("The league: %s", speech.Link(c.Log.Link(journal.Page{Kind: journal.LeaguePage})))
	}
	return nil
}

// journaledResults are for a game that keeps none of its own.
func journaledResults(c *Context, who rounds.ID) (found []contract.Result) {
	const mostRead = 500
	for number := c.Settings.Fights; number > max(0, c.Settings.Fights-mostRead) && len(found) < historyShown; number-- {
		fight := c.Log.Fight(number)
		if fight.Game != c.Game.Name || fight.Last == 0 || fight.Undone || fight.Result == nil {
			continue
		}
		result, tookPart := contract.Result{Fight: number, Time: fight.Opened, Draw: fight.Result.Outcome == rounds.Draw}, who == 0
		for _, fighter := range fight.Result.Fighters {
			side := &result.Losers
			if fighter.Outcome == rounds.Won || result.Draw && fighter.Side == 1 {
				side = &result.Winners
			}
			if sheet := c.Sheet(fighter.ID); !sheet.Head().Secret {
				*side, tookPart = append(*side, sheet.Head().Ref()), tookPart || c.Root(sheet).ID == who
			}
		}
		if tookPart && (result.Winners != nil || result.Losers != nil) {
			found = append(found, result)
		}
	}
	return found
}

func notify(c *Context) error {
	if c.Has(notifyArg) {
		on, err := parser.Flag(c.Text(notifyArg))
		if err != nil {
			return contract.Idlef("Type !notify off or !notify on")
		}
		people.QuietNote(c.Speaker).Write(c.Notes, !on)
	}
	if people.QuietNote(c.Speaker).Read(c.Notes) {
		c.Sayf("%s is told of a turn or a challenge only on coming back to the room. !notify on changes that.", speech.Name(c.Who()))
	} else {
		c.Sayf("%s is told in private of a turn or a challenge while out of the room, if I can reach them. !notify off stops that.", speech.Name(c.Who()))
	}
	return nil
}
