package contract

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"rollbot/internal/lists"
	"rollbot/rounds"
)

// League is how a game with turns stands at one table. The room may know all of it.
type League struct {
	// Season is the one of the Ladder, and Seasons are all, from the first. The last is under way.
	Season  Season
	Seasons []Season
	Ladder  []Rung
	Titles  []Title
	// Tourney has no Name unless there is one.
	Tourney Tourney
	Results []Result
	// Profile is set if one was asked for. The Results are then its own.
	Profile *Profile
}

// LeagueQuery chooses a season from 1, and a character. Either may be 0.
type LeagueQuery struct {
	Season    int
	Character rounds.ID
}

// Season is a stretch of play with records of its own.
type Season struct {
	Number int
	Name   string
}

// Rung is a character's record, and its place on a ladder.
type Rung struct {
	rounds.Ref
	Place, Rating, Wins, Losses, Draws, Streak int
	Titles                                     []string
}

// RungColumns head the Cells of a ladder.
var RungColumns = []string{"place", "name", "rating", "wins", "losses", "draws", "streak", "titles"}

// Cells returns the rung as a row of a table.
func (r Rung) Cells() []string {
	numbers := lists.Map([]int{r.Rating, r.Wins, r.Losses, r.Draws, r.Streak}, strconv.Itoa)
	return slices.Concat([]string{strconv.Itoa(r.Place), r.Name}, numbers, []string{rounds.List(r.Titles)})
}

// Title has its reigns from the latest. That has no holder while it is vacant.
type Title struct {
	Name   string
	Reigns []Reign
}

// Reign is one character's time with a title.
type Reign struct {
	Holder   rounds.Ref
	Since    time.Time
	Defences int
}

// Tourney is a tournament.
type Tourney struct {
	Name     string
	Entrants []rounds.Ref
	// Parts are the halves of a bracket, each with its rounds. A round robin has Scores instead.
	Parts    [][]Round
	Scores   []Score
	Champion rounds.Ref
}

// Round is one column of a bracket.
type Round struct {
	Name    string
	Matches []Match
	// Level is set if each winner goes on to a match of their own, and does not meet their neighbour.
	Level bool
}

// Match is one of a bracket's.
type Match struct {
	Sides         [2]Seed
	Due, Walkover bool
}

// Seed is one side of a match. It has no name while it is unknown, or is a bye.
type Seed struct {
	rounds.Ref
	Number   int
	Won, Bye bool
}

// Score is how someone stands in a round robin.
type Score struct {
	rounds.Ref
	Points string
	// Left counts the matches that they have yet to fight.
	Left int
}

// Profile is all about one character.
type Profile struct {
	Rung
	About, Player string
	// Ratings are those that it has had lately, from the earliest.
	Ratings []int
	// Rivals hold its own wins and losses against each.
	Rivals []Rung
}

// Result is how a fight between two sides came out.
type Result struct {
	Fight int
	Time  time.Time
	// Winners are just the first side, in a draw.
	Winners, Losers []rounds.Ref
	Draw            bool
	// Notes say what else there was to it.
	Notes []string
	// Elsewhere is set if it was not fought at the table, and so has no recap.
	Elsewhere bool
}

// Verb is what the winners did to the losers.
func (r Result) Verb() string {
	if r.Draw {
		return "drew with"
	}
	return "beat"
}

// String words the result, with the names as spans.
func (r Result) String() string {
	names := func(side []rounds.Ref) string { return rounds.Some(lists.Map(side, rounds.Ref.String), "and") }
	told := fmt.Sprint(names(r.Winners), " ", r.Verb(), " ", names(r.Losers))
	switch { // In a war of gods, one may stand alone.
	case r.Winners != nil && r.Losers != nil:
	case r.Draw:
		told = names(append(r.Winners, r.Losers...)) + " drew"
	case r.Winners != nil:
		told = names(r.Winners) + " won"
	default:
		told = names(r.Losers) + " lost"
	}
	if r.Notes != nil {
		told += " (" + rounds.List(r.Notes) + ")"
	}
	return told
}

// League has none.
func (Defaults) League(*rounds.Table, LeagueQuery) League { return League{} }

// Results keeps none.
func (Defaults) Results(*rounds.Table, rounds.ID, int) []Result { return nil }

// CheckRule takes any value that the rule itself does.
func (Defaults) CheckRule(*rounds.Table, *rounds.Rule) error { return nil }
