package league

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/rounds"
)

const (
	resultsShown = 20
	// ratingsShown and rivalsShown are for a profile.
	ratingsShown, rivalsShown = 200, 12
)

// Page returns all that the league's page shows.
func Page(t *rounds.Table, query contract.LeagueQuery) (page contract.League) {
	for i, name := range append(slices.Clone(seasonsOf(t).Ended), "This season") {
		page.Seasons = append(page.Seasons, contract.Season{Number: i + 1, Name: name})
	}
	page.Season = page.Seasons[len(page.Seasons)-1]
	if query.Season > 0 && query.Season < page.Season.Number {
		page.Season = page.Seasons[query.Season-1]
	}
	rungs := ladderOf(t, page.Season.Number, byRating())
	publish := func(i int) contract.Rung {
		shown := publicRung(t, rungs[i])
		if shown.Place = placeAt(rungs, i); page.Season.Number == season(t) {
			shown.Titles = titlesOf(t, shown.ID)
		}
		return shown
	}
	sheet := t.SheetAt(fmt.Sprintf("sheet/%08x", uint32(query.Character)))
	if sheet != nil && sheet.Head().Kind == character && !sheet.Head().Secret {
		page.Profile, page.Results = profile(t, sheet, page.Season.Number), Results(t, query.Character, resultsShown)
		if i := indexOf(rungs, query.Character); i >= 0 {
			page.Profile.Rung = publish(i)
		}
		return page
	}
	for i := range rungs {
		page.Ladder = append(page.Ladder, publish(i))
	}
	page.Titles = lists.Map(Titles(t), func(name string) contract.Title { return publicTitle(t, name) })
	page.Tourney, page.Results = tourneyOf(t).public(t), Results(t, 0, resultsShown)
	return page
}

func publicRung(t *rounds.Table, r rung) contract.Rung {
	return contract.Rung{Ref: refOf(t, r.id), Rating: r.Rating(), Wins: r.Wins, Losses: r.Losses, Draws: r.Draws, Streak: r.Streak}
}

func profile(t *rounds.Table, sheet rounds.Record, season int) *contract.Profile {
	id := sheet.Head().ID
	shown := &contract.Profile{Rung: publicRung(t, rung{id: id}), Player: t.PlayerNick(sheet)}
	shown.Titles = titlesOf(t, id)
	if about, err := t.Field(t.KindOf(sheet), "about"); err == nil && !about.Veiled(sheet) && !sheet.Head().Deleted {
		if shown.About = about.Get(t, sheet); shown.About == rounds.None {
			shown.About = ""
		}
	}
	// The ratings are worked back from today's, so that a void leaves no step.
	rating := standingIn(t, season, id).Rating()
	shown.Ratings = []int{rating}
	for result, own := range resultsOf(t, id) {
		if result.Season < season || len(shown.Ratings) == ratingsShown {
			break
		}
		if result.Season == season && result.isDuel() && !result.Void && !result.Unranked {
			rating -= own.Gained
			shown.Ratings = append(shown.Ratings, rating)
		}
	}
	slices.Reverse(shown.Ratings)
	rivals := standingsUnder(t, rivalsKey(season, id))
	for i, r := range rivals {
		rivals[i].value = float64(r.Wins + r.Losses + r.Draws)
	}
	for _, r := range sorted(rivals)[:min(len(rivals), rivalsShown)] {
		shown.Rivals = append(shown.Rivals, publicRung(t, r))
	}
	return shown
}

func (own *tourney) public(t *rounds.Table) contract.Tourney {
	if own.Phase == "" {
		return contract.Tourney{}
	}
	shown := contract.Tourney{Name: own.String(), Scores: own.scores(t)}
	switch own.Phase {
	case open:
		shown.Entrants = lists.Map(own.Entrants, func(id rounds.ID) rounds.Ref { return refOf(t, id) })
		return shown
	case over:
		shown.Champion = refOf(t, own.Champion)
	}
	if own.Format == robin {
		return shown
	}
	for _, part := range lists.Group(own.bracket().matches, func(m match) int { return m.part }) {
		columns := lists.Group(part, func(m match) int { return m.round })
		shown.Parts = append(shown.Parts, lists.Map(columns, func(column []match) contract.Round {
			matches := lists.Map(column, func(m match) contract.Match { return own.publicMatch(t, m) })
			isLevel := column[0].round < len(columns) && len(columns[column[0].round]) == len(column)
			return contract.Round{Name: own.roundName(column[0], len(columns)), Matches: matches, Level: isLevel}
		}))
	}
	return shown
}

func (own *tourney) roundName(m match, last int) string {
	switch {
	case m.part == 2:
		return []string{"Final", "Final, again"}[m.round-1]
	case m.part == 1:
		return fmt.Sprint("Losers' round ", m.round)
	case own.Format == knockout && last-m.round < 3:
		return []string{"Final", "Semi-finals", "Quarter-finals"}[last-m.round]
	}
	return fmt.Sprint("Round ", m.round)
}

func (own *tourney) publicMatch(t *rounds.Table, m match) contract.Match {
	shown := contract.Match{Due: m.isDue(), Walkover: m.verdict&walkover != 0}
	winner, _ := m.outcome()
	for i, seed := range m.seeds {
		if shown.Sides[i].Bye = seed == bye; seed > 0 {
			shown.Sides[i] = contract.Seed{Ref: refOf(t, own.Entrants[seed-1]), Number: seed, Won: seed == winner}
		}
	}
	return shown
}

// scores returns those of a round robin that has started, from the best.
func (own *tourney) scores(t *rounds.Table) []contract.Score {
	if own.Format != robin || own.Phase == open {
		return nil
	}
	b, left := own.bracket(), map[int]int{}
	for _, m := range b.due() {
		left[m.higher()]++
		left[m.lower()]++
	}
	seeds, halves := b.ranking(len(own.Entrants))
	return lists.Map(seeds, func(seed int) contract.Score {
		points := strconv.Itoa(halves[seed]/2) + strings.Repeat("½", halves[seed]%2)
		return contract.Score{Ref: refOf(t, own.Entrants[seed-1]), Points: strings.TrimPrefix(points, strings.Repeat("0", halves[seed]%2)), Left: left[seed]}
	})
}
