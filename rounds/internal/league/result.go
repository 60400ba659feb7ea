package league

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"rollbot/internal/budget"
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
)

// Kinds of event. Each has its words as its Text.
const (
	recorded     rounds.EventKind = "league.result"
	titleChanged rounds.EventKind = "league.title"
	tourneyMoved rounds.EventKind = "league.tourney"
	seasonEnded  rounds.EventKind = "league.season"
)

// Result is how a fight between two sides came out.
type Result struct {
	Fight int `json:"fight"`
	// Members are in join order.
	Members []Member `json:"members"`
	// Unranked is set for a bout that only decided a title, and Elsewhere for one that a CM has entered.
	Unranked  bool    `json:"unranked,omitempty"`
	Elsewhere bool    `json:"elsewhere,omitempty"`
	Title     string  `json:"title,omitempty"`
	Match     MatchID `json:"match,omitzero"`

	Time   time.Time `json:"time"`
	Season int       `json:"season"`
	Void   bool      `json:"void,omitempty"`
}

// Member is one character's part in a Result.
type Member struct {
	ID rounds.ID `json:"id"`
	// Side is 0 or 1.
	Side    int            `json:"side,omitempty"`
	Outcome rounds.Outcome `json:"outcome"`

	Gained  int      `json:"gained,omitempty"`
	Rewards []reward `json:"rewards,omitempty"`
	// Before is the fight of its last result, and Streak what it had then.
	Before int `json:"before,omitempty"`
	Streak int `json:"streak,omitempty"`
}

// The keys that start with ~ grow with every fight, so a rounds.Sandbox leaves them out.

// resultOf returns a zero one for a fight that has none.
func resultOf(t *rounds.Table, fight int) *Result {
	return rounds.State[storedResult](t, resultKey(fight)).Result.orNone()
}

func resultKey(fight int) string {
	return "~result/" + strconv.Itoa(fight)
}

// storedResult is empty for a fight that has none, so that looking stores nothing.
type storedResult struct {
	Result *Result `json:"result,omitempty"`
}

func (r *Result) orNone() *Result {
	return cmp.Or(r, &Result{})
}

// latest starts the chain of a character's results.
type latest struct {
	Fight int `json:"fight,omitempty"`
}

func latestOf(t *rounds.Table, id rounds.ID) *latest {
	return rounds.State[latest](t, "~latest/"+idKey(id))
}

// resultsOf yields a character's results from the latest, each with its own part.
func resultsOf(t *rounds.Table, id rounds.ID) iter.Seq2[*Result, Member] {
	return func(yield func(*Result, Member) bool) {
		for fight := latestOf(t, id).Fight; fight != 0; {
			result := resultOf(t, fight)
			own := lists.First(result.Members, func(m Member) bool { return m.ID == id })
			if !yield(result, own) {
				return
			}
			fight = own.Before
		}
	}
}

func rivalsKey(season int, id rounds.ID) string {
	return "~rivals/" + strconv.Itoa(season) + "/" + idKey(id) + "/"
}

// against returns one character's record in duels with another.
func against(t *rounds.Table, season int, id, rival rounds.ID) *Standing {
	return rounds.State[Standing](t, rivalsKey(season, id)+idKey(rival))
}

func (r *Result) isDuel() bool {
	return len(r.Members) == 2
}

// winner returns the first who won, or nobody in a draw.
func (r *Result) winner() rounds.ID {
	return lists.First(r.Members, func(m Member) bool { return m.Outcome == rounds.Won }).ID
}

// Enter stores a result, with all that follows from it.
func Enter(t *rounds.Table, r *Result) {
	r.Time, r.Season = t.Now, season(t)
	rounds.State[storedResult](t, resultKey(r.Fight)).Result = r
	if r.isDuel() && !r.Unranked {
		first, second := &r.Members[0], &r.Members[1]
		first.Gained = gain(*StandingOf(t, first.ID), *StandingOf(t, second.ID), first.Outcome)
		second.Gained = -first.Gained
	}
	for i := range r.Members {
		member := &r.Members[i]
		member.Before, latestOf(t, member.ID).Fight = latestOf(t, member.ID).Fight, r.Fight
		if !r.Unranked && !t.Sheet(member.ID).Head().Deleted {
			r.credit(t, i)
		}
	}
	if !r.Unranked {
		noteMeetings(t, r.Members)
		r.tell(t)
	}
	if r.Title != "" {
		r.settleTitle(t)
	}
	tourneyOf(t).settle(t, r)
}

// gain is what a duel adds to a rating, by Elo's formula.
func gain(own, theirs Standing, outcome rounds.Outcome) int {
	const most = 32
	score := map[rounds.Outcome]float64{rounds.Won: 1, rounds.Draw: 0.5}[outcome]
	expected := 1 / (1 + math.Pow(10, float64(theirs.Gained-own.Gained)/400))
	return int(math.Round(most * (score - expected)))
}

func (r *Result) credit(t *rounds.Table, i int) {
	member := &r.Members[i]
	standing := StandingOf(t, member.ID)
	r.count(t, i, 1)
	member.Streak, standing.Streak = standing.Streak, 0
	if member.Outcome == rounds.Won {
		standing.Streak = member.Streak + 1
	}
	for _, change := range rewards[member.Outcome].In(t) {
		if paid := pay(t, member.ID, change); paid.Amount != 0 {
			member.Rewards = append(member.Rewards, paid)
		}
	}
}

// count adds a member's part to its record, or with a change of -1 takes it away.
func (r *Result) count(t *rounds.Table, i, change int) {
	member := r.Members[i]
	standing := standingIn(t, r.Season, member.ID)
	standing.count(member.Outcome, change)
	standing.Gained += change * member.Gained
	if r.isDuel() {
		against(t, r.Season, member.ID, r.Members[1-i].ID).count(member.Outcome, change)
	}
}

// tell gives the new records where the table looks at them, and otherwise only the rewards.
func (r *Result) tell(t *rounds.Table) {
	var told []string
	for _, member := range r.Members {
		var parts []string
		sheet, standing := t.Sheet(member.ID).Head(), StandingOf(t, member.ID)
		if IsOn(t) || r.Elsewhere {
			parts = append(parts, standing.tally())
			if r.isDuel() {
				parts = append(parts, fmt.Sprintf("rating %d (%+d)", standing.Rating(), member.Gained))
			}
		}
		for _, paid := range member.Rewards {
			parts = append(parts, fmt.Sprintf("%s %+d", paid.Field, paid.Amount))
		}
		if parts != nil && !sheet.Deleted {
			told = append(told, sheet.String()+": "+rounds.List(parts))
		}
	}
	const most = 8
	if len(told) > most {
		told = append(told[:most], fmt.Sprint("and ", len(told)-most, " more"))
	}
	if told != nil {
		t.Narrate(rounds.Event{Kind: recorded, Fight: r.Fight}, "%s.", strings.Join(told, "; "))
	}
}

// void takes back what the result gave, by the same amounts.
func (r *Result) void(t *rounds.Table) {
	streaks := lists.Map(r.Members, func(m Member) int { return r.streakByResults(t, m.ID) })
	r.Void = true
	for i, member := range r.Members {
		if r.Unranked || t.Sheet(member.ID).Head().Deleted {
			continue
		}
		r.count(t, i, -1)
		standing := standingIn(t, r.Season, member.ID)
		standing.Streak = max(0, standing.Streak+r.streakByResults(t, member.ID)-streaks[i])
		for _, paid := range member.Rewards {
			pay(t, member.ID, parser.Assignment{Key: paid.Field, Sign: -1, Value: strconv.Itoa(paid.Amount)})
		}
	}
}

// streakByResults counts a character's wins running in the result's season, on top of any that it was brought in with.
func (r *Result) streakByResults(t *rounds.Table, id rounds.ID) (streak int) {
	brought := 0
	for result, own := range resultsOf(t, id) {
		switch {
		case result.Season < r.Season:
			return streak + brought
		case result.Season > r.Season || result.Unranked:
			continue
		case result.Void:
		case own.Outcome != rounds.Won:
			return streak
		default:
			streak++
		}
		brought = own.Streak
	}
	return streak + brought
}

// public returns the result as the room may know it.
func (r *Result) public(t *rounds.Table) contract.Result {
	shown := contract.Result{Fight: r.Fight, Time: r.Time, Draw: r.winner() == 0, Elsewhere: r.Elsewhere}
	winning := lists.First(r.Members, func(m Member) bool { return m.Outcome == rounds.Won }).Side
	for _, member := range r.Members {
		if member.Side == winning {
			shown.Winners = append(shown.Winners, refOf(t, member.ID))
		} else {
			shown.Losers = append(shown.Losers, refOf(t, member.ID))
		}
	}
	note := func(applies bool, words string) {
		if applies {
			shown.Notes = append(shown.Notes, words)
		}
	}
	note(r.Title != "", "for "+r.Title)
	note(r.Match != MatchID{}, "tournament")
	note(r.Elsewhere, "fought elsewhere")
	note(r.Unranked, "not ranked")
	note(r.Void, "void")
	return shown
}

// Results returns the latest few of a character's, or with 0 of everyone's.
func Results(t *rounds.Table, id rounds.ID, most int) (found []contract.Result) {
	if id != 0 {
		for result := range resultsOf(t, id) {
			if found = append(found, result.public(t)); len(found) == most {
				break
			}
		}
		return found
	}
	const mostTried = 2000
	last := contract.HostOf(t).LastFight()
	for fight := last; fight > max(0, last-mostTried) && len(found) < most; fight-- {
		if t.Budget.Spend(budget.Key); t.Records.Get(resultKey(fight)) != nil {
			found = append(found, resultOf(t, fight).public(t))
		}
	}
	slices.SortStableFunc(found, func(a, b contract.Result) int { return b.Time.Compare(a.Time) })
	return found
}
