package recap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/speech"
	"rollbot/rounds"
)

// opening is how a recap starts.
type opening struct {
	// Overline stands above the Title, and says what and where it is.
	Overline, Title string
	Facts           []fact
}

type fact struct {
	Name string
	Line
}

func (s *summary) opening() opening {
	plain := func(name, text string) fact { return fact{name, Line{Spans: []Span{{Text: text}}}} }
	o := opening{Overline: s.name() + " · " + s.room.name, Title: s.title()}
	if !s.from.IsZero() {
		o.Facts = append(o.Facts, plain("Date", dates(s.from, s.to)))
	}
	if game := cmp.Or(rounds.Series(s.games, "and"), s.scene.Game, s.fight.Game); game != "" {
		o.Facts = append(o.Facts, plain("Game", game))
	}
	if s.cms != nil {
		o.Facts = append(o.Facts, plain("CM", rounds.Series(s.cms, "and")))
	}
	if cast := s.castLine(); cast.Spans != nil {
		o.Facts = append(o.Facts, fact{"Cast", cast})
	}
	o.Facts = append(o.Facts, plain("Result", s.outcome()))
	return o
}

func (s *summary) title() string {
	var fighters []string
	if s.last != nil {
		fighters = mapped(s.last.entrants, func(entrant *sheet) string { return entrant.name })
	}
	switch {
	case s.scene.Number != 0:
		return cmp.Or(s.scene.Title, s.name())
	case s.fight.Number == 0:
		return "The chronicle of " + s.room.name
	case s.last != nil && s.last.foes() != "":
		return s.last.foes()
	case len(fighters) > 2 && len(fighters) <= 4:
		return rounds.Series(fighters, "and")
	default:
		return s.name()
	}
}

// castLine lists the characters with their players and whom they bring, and then those who only spoke.
func (s *summary) castLine() Line {
	brought := map[sheetKey][]string{}
	separator := ", "
	for _, f := range s.cast.fighters {
		if f.holder != nil {
			brought[f.holder.sheetKey], separator = appendFewUnique(brought[f.holder.sheetKey], f.name), "; "
		}
	}
	var members []string
	var npcs []int
	listed := slices.Clone(s.cms)
	for _, f := range s.cast.fighters {
		listed = append(listed, f.name, f.player)
		if f.holder != nil {
			continue
		}
		with := mapped(brought[f.sheetKey], speech.Name)
		if f.npc && len(with) == 0 {
			npcs = append(npcs, len(members))
		}
		member := speech.Name(f.name) + bracketed(playedBy(f.member()))
		members = append(members, member+optional(", with ", rounds.Some(with, "and")))
	}
	for _, nick := range s.speakers {
		if !slices.Contains(listed, nick) {
			members = append(members, speech.Name(nick))
		}
	}
	// Crowds of NPCs give way, so that all who played are named.
	var others int
	for _, i := range slices.Backward(npcs) {
		if len(members) > 2*mostListed {
			members, others = slices.Delete(members, i, i+1), others+1
		}
	}
	text := strings.Join(members, separator)
	if others > 0 {
		text += " and " + rounds.Count(others, "more NPC")
	}
	return s.palette.LineOf(text)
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

func (s *summary) outcome() string {
	var results []string
	for _, r := range s.results {
		if r.namesFoes || s.ended > 1 {
			r.text = r.title + ": " + r.text
		}
		results = append(results, r.text)
	}
	if more := s.ended - len(results); more > 0 {
		results = append(results, "And "+rounds.Count(more, "more fight")+".")
	}
	for _, f := range s.open[:min(len(s.open), mostListed/2)] {
		results = append(results, s.tellOpen(f))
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

// tellOpen says how far a fight has come that has no result.
func (s *summary) tellOpen(f *fight) string {
	subject, verb := "The fight", "is"
	switch {
	case s.fight.Number != 0:
	case f.between != "":
		subject = f.between
	case s.fights > 1 && f.number != 0:
		subject = f.name()
	case s.fights > 1:
		subject = "The " + f.roster.name + " fight"
	}
	if s.scene.Last != 0 {
		verb = "was"
	}
	if f.round == 0 {
		return fmt.Sprintf("%s %s still open.", subject, verb)
	}
	return fmt.Sprintf("%s %s still going on, in round %d.", subject, verb, f.round)
}
