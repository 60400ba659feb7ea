package recap

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"rollbot/internal/journal"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

// mostListed bounds each list in a recap's opening.
const mostListed = 12

// survey is what must be known of a whole selection before its story starts.
type survey struct {
	selection
	from, to time.Time
	games    []*gameSurvey
	cms      []string
	speakers []string
	cast     cast
	palette  Palette
	// results are of the first few fights that ended, and ended counts them all.
	results                 []fightResult
	openings, ended, rounds int
	// open holds the fights not yet ended, with who they are between if the game says so.
	open map[fightKey]string
	// between is that of the last fight opened.
	between string
	// latest is the last view of a fight that is still open.
	latest *rounds.View
	rolls  int
	// diceNotes are the small print on the dice.
	diceNotes []string
}

// fightKey has no number in a game that has one fight at a time.
// fightResult needs its title if that names the foes, or if there are several.
type fightResult struct {
	title, text string
	titled      bool
}

type fightKey struct {
	game   string
	number int
}

// gameSurvey tells from a game's events how its story is to be divided.
type gameSurvey struct {
	name      string
	hasRounds bool
	// narrates is set if the game words its own fights, as those without rounds do.
	narrates bool
	// firstWeek is the number of the first week that ended, if the game counts them.
	firstWeek int
}

func takeSurvey(r *reader) *survey {
	s := &survey{selection: r.selection, palette: Palette{}, open: map[fightKey]string{}}
	for _, scene := range r.overlapped() {
		s.cms = addFew(s.cms, scene.CMs...)
	}
	var dice diceSurvey
	for entry := range r.entries("reading") {
		dice.add(entry)
		if r.concerns(entry) {
			s.add(entry, r.undone.has(entry.Number))
		}
	}
	s.diceNotes = dice.notes(r)
	for talk := range r.talk() {
		s.see(talk.Time)
		s.speakers = addFew(s.speakers, talk.Nick)
	}
	for _, f := range s.cast.fighters {
		s.palette.Seat(f.Member)
	}
	return s
}

func addFew(list []string, items ...string) []string {
	for _, item := range items {
		if len(list) < 2*mostListed && item != "" && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (s *survey) see(at time.Time) {
	if s.from.IsZero() || at.Before(s.from) {
		s.from = at
	}
	if at.After(s.to) {
		s.to = at
	}
}

func (s *survey) game(name string) *gameSurvey {
	for _, game := range s.games {
		if game.name == name {
			return game
		}
	}
	s.games = append(s.games, &gameSurvey{name: name})
	return s.games[len(s.games)-1]
}

func (s *survey) add(entry *journal.Entry, undone bool) {
	s.see(entry.Time)
	if entry.Override {
		s.cms = addFew(s.cms, entry.Nick)
	}
	if undone {
		return
	}
	for _, e := range entry.Events {
		if s.foreign(e) || e.Kind == journal.GameChosen {
			continue
		}
		game := s.game(entry.Game)
		s.cast.add(entry, e)
		switch e.Kind {
		case rounds.Rolled:
			s.rolls++
			s.speakers = addFew(s.speakers, entry.Nick)
		case rounds.RoundBegan:
			game.hasRounds = true
			s.rounds++
		case rounds.RoundEnded:
			game.hasRounds, s.latest = true, e.View
		case rounds.WeekEnded:
			game.firstWeek = cmp.Or(game.firstWeek, e.Amount)
		case rounds.FightOpened:
			game.narrates = game.narrates || e.Text != ""
			s.openings++
			s.between = foes(e)
			s.open[fightKey{entry.Game, e.Fight}] = s.between
		case rounds.FightEnded:
			game.narrates = game.narrates || e.Text != "" && (e.View == nil || e.View.Round == 0)
			s.end(fightKey{entry.Game, e.Fight}, e)
		}
	}
}

func (s *survey) end(fight fightKey, e rounds.Event) {
	told := fightResult{title: "A fight", text: speech.Text(result(e)).Plain()}
	if e.View != nil {
		told.title = fmt.Sprint("Fight ", e.View.Fight)
	}
	if between := s.open[fight]; between != "" && s.fight.Number == 0 {
		told.title, told.titled = between, true
	}
	delete(s.open, fight)
	s.ended, s.latest = s.ended+1, nil
	if len(s.results) < mostListed/2 {
		s.results = append(s.results, told)
	}
}

// foes is empty unless a fight's opening names two.
func foes(opened rounds.Event) string {
	refs := slices.DeleteFunc(append([]rounds.Ref{opened.Actor}, opened.Targets...), func(ref rounds.Ref) bool { return ref.Name == "" })
	if len(refs) != 2 {
		return ""
	}
	return refs[0].Name + " against " + refs[1].Name
}

// chronicled returns a game if its story is told by the week.
func (s *survey) chronicled(name string) *gameSurvey {
	for _, game := range s.games {
		if game.name == name && !game.hasRounds && (game.narrates || game.firstWeek != 0 || s.to.Sub(s.from) > 7*24*time.Hour) {
			return game
		}
	}
	return nil
}
