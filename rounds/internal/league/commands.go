package league

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

var (
	recordArg = &rounds.Arg{Name: "NAME [vs RIVAL]", Form: rounds.Text, Optional: true}
	resultArg = &rounds.Arg{Name: "NAME beats|draws NAME", Form: rounds.Text}
	voidedArg = &rounds.Arg{Name: "fightN", Form: rounds.Text}
	seasonArg = &rounds.Arg{Name: "NAME", Form: rounds.Text, Optional: true}
)

// Words are the first words of the league's commands. Other bots have some too, and a power of such a name goes first.
var Words = strings.Fields("ladder top leaderboard standings record result void season seasons title titles tourney tournament")

// Commands returns the league's. ownCharacter returns the speaker's, and makes one if they have none.
func Commands(ownCharacter func(*rounds.Call) (rounds.Record, error)) []*rounds.Command {
	return slices.Concat(Ladder{character, "rating"}.Commands("standings"), []*rounds.Command{{
		Name: "record", Args: []*rounds.Arg{recordArg}, Lookup: true,
		Summary:  "Gives your record, place and titles, or another's, or how two have done against each other.",
		Examples: []string{"record Ann vs Bob", "record"},
		Run:      func(c *rounds.Call) error { return contract.IdleForStrangers(c, showRecord(c)) },
	}, {
		Name: "result", Args: []*rounds.Arg{resultArg}, CMOnly: true,
		Summary:  "Enters a duel that was fought elsewhere. It is ranked, and settles their match if they have one.",
		Examples: []string{"result Ann beats Bob", "result Ann draws Bob"},
		Run:      enterResult,
	}, {
		Name: "void", Args: []*rounds.Arg{voidedArg}, CMOnly: true,
		Summary:  "Takes back the counts, rating, rewards and title that a fight gave. Later results stand.",
		Examples: []string{"void fight12"},
		Run:      voidResult,
	}, {
		Name: "season", Aliases: []string{"seasons"}, Lookup: true,
		Summary:  "Lists the past seasons, each with who topped its ladder.",
		Examples: []string{"season"},
		Ready:    needPastSeasons, Run: showSeasons,
	}, {
		Name: "season end", Args: []*rounds.Arg{seasonArg}, CMOnly: true,
		Summary:  "Keeps the ladder under a name, and starts the records afresh. Titles and other fields stay.",
		Examples: []string{"season end Spring", "season end"},
		Run:      endSeason,
	}}, titleCommands, tourneyCommands(ownCharacter))
}

func showRecord(c *rounds.Call) (err error) {
	t, text := c.Table, c.Text(recordArg)
	if _, versus, _ := Cut(text, Versus...); versus != "" {
		return showRivalry(c, text)
	}
	subject := c.Character()
	if text != "" || subject != nil && c.Root(subject).Kind != character {
		if subject, err = Character(c, cmp.Or(text, c.Who())); err != nil {
			return err
		}
	} else if subject == nil {
		return rounds.Refusef("You have no character yet. Name someone, as in !record Ann")
	}
	sheet := c.Root(subject)
	parts := []string{"no ranked fight yet"}
	rungs := ladderOf(t, season(t), byRating())
	if i := indexOf(rungs, sheet.ID); i >= 0 {
		parts = []string{rungs[i].tally(), fmt.Sprintf("rating %d, place %d of %d", rungs[i].Rating(), placeAt(rungs, i), len(rungs))}
		if rungs[i].Streak > 1 {
			parts = append(parts, fmt.Sprint(rungs[i].Streak, " wins running"))
		}
	}
	if titles := titlesOf(t, sheet.ID); titles != nil {
		parts = append(parts, "holds "+rounds.Series(titles, "and"))
	}
	c.Sayf("%s: %s.", sheet, strings.Join(parts, "; "))
	return nil
}

func showRivalry(c *rounds.Call, text string) error {
	a, b, err := Pair(c, text)
	if err == nil {
		c.Sayf("%s in duels with %s: %s.", a.Head(), b.Head(), against(c.Table, season(c.Table), a.Head().ID, b.Head().ID).tally())
	}
	return err
}

func enterResult(c *rounds.Call) error {
	first, verb, second := Cut(c.Text(resultArg), "beats", "beat", "defeats", "defeated", "draws", "drew", "ties", "tied")
	if verb == "" {
		return rounds.Refusef("Say how it ended, as in !result Ann beats Bob or !result Ann draws Bob")
	}
	a, b, err := twoCharacters(c, first, strings.TrimPrefix(second, "with "))
	if err != nil {
		return err
	}
	members := []Member{{ID: a.Head().ID, Outcome: rounds.Draw}, {ID: b.Head().ID, Side: 1, Outcome: rounds.Draw}}
	if strings.HasPrefix(verb, "beat") || strings.HasPrefix(verb, "defeat") {
		members[0].Outcome, members[1].Outcome = rounds.Won, contract.Lost
	}
	result := &Result{Fight: c.NextFight(), Members: members, Elsewhere: true, Match: MatchOf(c.Table, a.Head().ID, b.Head().ID)}
	c.Narrate(rounds.Event{Kind: recorded}, "%s enters fight %d: %s.", who(c), result.Fight, result.public(c.Table).String())
	Enter(c.Table, result)
	return nil
}

var fightNumber = regexp.MustCompile(`^(?:fight)? ?#?(\d{1,9})$`)

func voidResult(c *rounds.Call) error {
	typed := fightNumber.FindStringSubmatch(parser.Fold(c.Text(voidedArg)))
	if typed == nil {
		return rounds.Refusef("Say which by its number, as in !void fight12. !history lists them.")
	}
	fight, _ := strconv.Atoi(typed[1]) // It is all digits, and few.
	result := resultOf(c.Table, fight)
	switch {
	case result.Members == nil:
		return rounds.Refusef("Fight %d has no result that counts in this game. !history lists those that do.", fight)
	case result.Void:
		return rounds.Refusef("Fight %d is void already.", fight)
	}
	c.Narrate(rounds.Event{Kind: recorded}, "%s voids fight %d, in which %s.", who(c), fight, result.public(c.Table).String())
	if result.void(c.Table); result.Title != "" {
		result.voidTitle(c.Table)
	}
	if result.Match != (MatchID{}) {
		c.Sayf("The tournament stays as it is.")
	}
	return nil
}

func needPastSeasons(c *rounds.Call) error {
	if season(c.Table) == 1 {
		return contract.Idlef("This is the first season. A CM closes it with !season end NAME")
	}
	return nil
}

func showSeasons(c *rounds.Call) error {
	const most = 10
	var items []string
	for i, name := range slices.Backward(seasonsOf(c.Table).Ended) {
		if c.Budget.Finalize(); len(items) == most || items != nil && c.Budget.Spent() {
			break
		}
		items = append(items, rounds.Bold(name)+": "+topOf(c.Table, i+1))
	}
	c.Sayf("From the latest: %s.", strings.Join(items, "; "))
	return nil
}

func topOf(t *rounds.Table, season int) string {
	if rungs := ladderOf(t, season, byRating()); rungs != nil {
		return speech.Format("%s, with %d", refOf(t, rungs[0].id), rungs[0].Rating())
	}
	return "nobody"
}

func endSeason(c *rounds.Call) error {
	const most = 500
	all, ended := seasonsOf(c.Table), season(c.Table)
	name := cmp.Or(parser.Unquote(c.Text(seasonArg)), fmt.Sprint("Season ", ended))
	switch {
	case rounds.CheckSpelling("S"+name) != nil:
		return rounds.CheckSpelling("S" + name)
	case slices.ContainsFunc(all.Ended, func(other string) bool { return parser.Fold(other) == parser.Fold(name) }):
		return rounds.Refusef("There has been a season called %s. Choose another name.", name)
	case ended > most:
		return rounds.Refusef("A game has at most %d seasons.", most)
	}
	all.Ended = append(all.Ended, name)
	c.Narrate(rounds.Event{Kind: seasonEnded, What: name}, "%s ends %s. On top: %s. The records start afresh.", who(c), rounds.Bold(name), topOf(c.Table, ended))
	return nil
}
