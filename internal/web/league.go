package web

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"rollbot/internal/contract"
	"rollbot/internal/journal"
	"rollbot/internal/live"
	"rollbot/internal/recap"
	"rollbot/rounds"
	"rollbot/storage"
)

// rungsShown is how many of a ladder's places one page has.
const rungsShown = 100

// leaguePage is a game's league, or the profile of one of its characters.
type leaguePage struct {
	live.League
	// Next is the place from which the rest of the ladder goes on, or 0.
	Next int
}

func (s *Server) sendLeague(w *sender, r *http.Request, id storage.TableID) error {
	query := r.URL.Query()
	number := func(key string) int {
		n, _ := strconv.ParseUint(query.Get(key), 10, 31) // What is no number chooses nothing.
		return int(n)
	}
	var page leaguePage
	s.recapMu.Lock()
	err := s.Desk.Referee().View(id, s.Desk.Now(), func(table live.Snapshot) (err error) {
		page.League, err = table.League(query.Get("game"), contract.LeagueQuery{Season: number("season"), Character: rounds.ID(number("char"))})
		return err
	})
	s.recapMu.Unlock()
	if err != nil {
		return err
	}
	if query.Has("format") {
		var file bytes.Buffer
		format, noFormat := recap.FindFormat(query.Get("format"))
		if noFormat != nil {
			return rounds.Refusal(rounds.Spoken(noFormat))
		}
		name, err := recap.WriteLadder(&file, format, page.Room, page.League.League)
		if err != nil {
			return rounds.Refusal(rounds.Spoken(err))
		}
		w.Header().Set("Content-Type", format.MediaType+"; charset=utf-8")
		w.Header().Set("Content-Disposition", "attachment; filename="+name)
		_, err = file.WriteTo(w)
		return err
	}
	from := min(number("from"), len(page.Ladder))
	if page.Ladder = page.Ladder[from:]; len(page.Ladder) > rungsShown {
		page.Ladder, page.Next = page.Ladder[:rungsShown], from+rungsShown
	}
	return send(w, http.StatusOK, leagueTemplates, "league", page)
}

// Recap leads to a fight's.
func (p leaguePage) Recap(fight int) string {
	return stage{Table: p.Table}.Link(journal.FightPage, fight)
}

// linkedName is a name that leads to its profile, if it has one.
type linkedName struct {
	Name, Link string
}

// Who returns a character's name with its link.
func (p leaguePage) Who(ref rounds.Ref) linkedName {
	if ref.ID == 0 {
		return linkedName{Name: ref.Name}
	}
	return linkedName{ref.Name, fmt.Sprintf("%s&char=%d", p.Home(), ref.ID)}
}

// Home leads to the league in the season that is shown.
func (p leaguePage) Home() string {
	home := "?game=" + url.QueryEscape(p.Game)
	if p.Season.Number < len(p.Seasons) {
		home += fmt.Sprint("&season=", p.Season.Number)
	}
	return home
}

// curve is a profile's ratings, drawn in a box of 100 by 40.
type curve struct {
	Points    string
	Low, High int
}

// Curve returns nil for fewer than two ratings.
func (p leaguePage) Curve() *curve {
	ratings := p.Profile.Ratings
	if len(ratings) < 2 {
		return nil
	}
	c := &curve{Low: slices.Min(ratings), High: slices.Max(ratings)}
	for i, rating := range ratings {
		height := float64(rating-c.Low) / float64(max(1, c.High-c.Low))
		c.Points += fmt.Sprintf("%.1f,%.1f ", 100*float64(i)/float64(len(ratings)-1), 38-36*height)
	}
	return c
}
