package recap

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"rollbot/internal/speech"
	"rollbot/rounds"
)

// mostArtifacts bounds what is remembered of one character's.
const mostArtifacts = 100

// estate is what a character of a slow game has, as the events have told it. A
// week's end needs it, since no view holds artifacts, and some games store none then.
type estate struct {
	// rank is empty in a game that has none.
	rank      string
	artifacts []rounds.Ref
	// scores are a Valkyrie's xp and acorns, and supports is her god.
	scores   []rounds.Gauge
	supports string
}

const (
	xpScore    = "xp"
	acornScore = "acorns"
)

func (s *estate) score(name string) *int {
	for i := range s.scores {
		if s.scores[i].Name == name {
			return &s.scores[i].Value
		}
	}
	return new(int)
}

// set takes in the value of a field, if it is one of the estate's.
func (s *estate) set(field, value string) {
	switch field {
	case "rank":
		s.rank = value
	case "supports":
		s.supports = value
	case xpScore, acornScore:
		number, err := strconv.Atoi(value)
		if err != nil {
			return
		}
		if s.scores == nil {
			s.scores = []rounds.Gauge{{Name: xpScore}, {Name: acornScore}}
		}
		*s.score(field) = number
	}
}

func (s *estate) gain(artifact rounds.Ref) {
	if len(s.artifacts) < mostArtifacts {
		s.artifacts = append(s.artifacts, artifact)
	}
}

func (s *estate) lose(artifact rounds.Ref) {
	s.artifacts = slices.DeleteFunc(s.artifacts, func(held rounds.Ref) bool { return held.ID == artifact.ID })
}

// followEstates credits the artifacts of an exarch to its god.
func (r *roster) followEstates(game string, e rounds.Event) {
	if !isSlow(gameNamed(r.games, game)) {
		return
	}
	if e.View != nil {
		for _, m := range e.View.Members {
			s := r.find(game, m.Ref)
			for _, note := range m.Notes {
				s.rank = cmp.Or(described(note, "rank"), s.rank)
			}
			for _, gauge := range m.Gauges {
				s.set(gauge.Name, strconv.Itoa(gauge.Value))
			}
		}
	}
	var target rounds.Ref
	if len(e.Targets) > 0 {
		target = e.Targets[0]
	}
	switch actor := r.find(game, e.Actor).root(); {
	case e.Kind == rounds.SheetMade && e.What == artifactKind:
		actor.gain(target)
	case e.Kind == rounds.SheetMade:
		for _, field := range []string{"rank", "supports", xpScore, acornScore} {
			r.find(game, target).set(field, described(e.New, field))
		}
	case e.Kind == rounds.SheetEdited:
		r.find(game, target).set(e.What, e.New)
		if i := slices.IndexFunc(actor.artifacts, func(held rounds.Ref) bool { return held.ID == target.ID }); i >= 0 {
			actor.artifacts[i] = target
		}
	case e.Kind == rounds.SheetDeleted:
		actor.lose(target)
	case e.Kind == artifactEvent && e.What == crafted:
		r.meet(game, e.Actor).root().gain(e.With)
	case e.Kind == artifactEvent && e.What == given:
		actor.lose(e.With)
		r.meet(game, target).root().gain(e.With)
	case e.Kind == supported && e.Actor.ID != 0:
		r.meet(game, e.Actor).supports = target.Name
	case e.Kind == rounds.Booked && actor.scores != nil:
		actor.set(acornScore, e.New)
	case e.Kind == skirmished && e.Result() == rounds.Won:
		*actor.score(xpScore) += e.Amount
	case e.Kind == skirmished:
		*r.find(game, target).root().score(xpScore) += e.Amount
	}
}

// estates returns a member for each character of a game that has a rank or scores, highest score first.
func (r *roster) estates(game string) []rounds.Member {
	sheets := slices.DeleteFunc(slices.Collect(maps.Values(r.sheets)), func(s *sheet) bool {
		return s.game != game || s.holder != nil || s.rank == "" && s.scores == nil
	})
	slices.SortFunc(sheets, func(a, b *sheet) int {
		return cmp.Or(cmp.Compare(*b.score(xpScore), *a.score(xpScore)), cmp.Compare(*b.score(acornScore), *a.score(acornScore)), cmp.Compare(a.id, b.id))
	})
	members := make([]rounds.Member, len(sheets))
	for i, s := range sheets {
		members[i] = rounds.Member{Ref: rounds.Ref{ID: s.id, Name: s.name}, Gauges: slices.Clone(s.scores)}
	}
	return members
}

// notes words an estate for a card.
func (s *estate) notes() []string {
	var notes, artifacts []string
	if s.rank != "" {
		notes = append(notes, "rank "+s.rank)
	}
	if s.supports != "" && s.supports != rounds.None {
		notes = append(notes, "supports "+s.supports)
	}
	for _, artifact := range s.artifacts {
		artifacts = append(artifacts, artifact.Name)
	}
	if artifacts != nil {
		notes = append(notes, "holds "+rounds.Series(speech.Tallied(artifacts), "and"))
	}
	return notes
}
