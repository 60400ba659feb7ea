package recap

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/rounds"
)

// opening is how a recap starts.
type opening struct {
	// Kicker says what and where it is.
	Kicker, Title string
	Facts         []fact
}

type fact struct {
	Name string
	Line
}

func (s *survey) opening() opening {
	plain := func(name, text string) fact { return fact{name, Line{Spans: []Span{{Text: text}}}} }
	o := opening{Kicker: s.name() + " · " + s.room.name, Title: s.title()}
	if !s.from.IsZero() {
		o.Facts = append(o.Facts, plain("Date", dates(s.from, s.to)))
	}
	var games []string
	for _, game := range s.games {
		games = append(games, game.name)
	}
	if game := cmp.Or(rounds.Series(games, "and"), s.scene.Game, s.fight.Game); game != "" {
		o.Facts = append(o.Facts, plain("Game", game))
	}
	o.Facts = append(o.Facts, plain("CM", cmp.Or(rounds.Series(s.cms, "and"), "none")))
	if cast := s.castLine(); cast.Spans != nil {
		o.Facts = append(o.Facts, fact{"Cast", cast})
	}
	o.Facts = append(o.Facts, plain("Result", s.outcome()))
	return o
}

func (s *survey) title() string {
	var fighters []string
	for _, f := range s.cast.fighters {
		if f.fought() {
			fighters = append(fighters, f.Name)
		}
	}
	switch {
	case s.scene.Number != 0:
		return cmp.Or(s.scene.Title, s.name())
	case s.fight.Number == 0:
		return "The chronicle of " + s.room.name
	case s.between != "":
		return s.between
	case len(fighters) == 2:
		return fighters[0] + " against " + fighters[1]
	case len(fighters) > 2 && len(fighters) <= 4:
		return rounds.Series(fighters, "and")
	default:
		return s.name()
	}
}

// castLine lists the characters with their players, and then those who only spoke.
func (s *survey) castLine() Line {
	var line Line
	named, count := slices.Clone(s.cms), 0
	add := func(name, aside string) {
		count++
		if count > 2*mostListed {
			return
		}
		if count > 1 {
			line.Spans = append(line.Spans, Span{Text: ", "})
		}
		line.Spans = append(line.Spans, Span{Text: name, Name: true, Hue: s.palette.Hue(name)}, Span{Text: bracketed(aside)})
	}
	for _, f := range s.cast.fighters {
		add(f.Name, playedBy(f.Member))
		named = append(named, f.Name, f.Player)
	}
	for _, nick := range s.speakers {
		if !slices.Contains(named, nick) {
			add(nick, "")
		}
	}
	if count > 2*mostListed {
		line.Spans = append(line.Spans, Span{Text: " and others"})
	}
	return line
}

func playedBy(m rounds.Member) string {
	switch {
	case m.NPC:
		return "NPC"
	case strings.EqualFold(m.Player, m.Name):
		return ""
	default:
		return m.Player
	}
}

func (s *survey) outcome() string {
	var results []string
	for _, r := range s.results {
		if r.titled || s.ended > 1 {
			r.text = r.title + ": " + r.text
		}
		results = append(results, r.text)
	}
	if more := s.ended - len(results); more > 0 {
		results = append(results, "And "+rounds.Count(more, "more fight")+".")
	}
	if len(s.open) > 0 || s.latest != nil {
		results = append(results, "A fight is not yet decided.")
	}
	switch {
	case results != nil:
		return strings.Join(results, " ")
	case s.fight.Number != 0:
		return "The fight was undone."
	default:
		return "No fight was decided."
	}
}
