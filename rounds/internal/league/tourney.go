package league

import (
	"slices"
	"time"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

const maxEntrants = 64

type phase string

const (
	open    phase = "open"
	running phase = "running"
	over    phase = "over"
)

// tourney is a game's one tournament, or its last.
type tourney struct {
	// Number tells it from the earlier ones.
	Number int    `json:"number,omitempty"`
	Phase  phase  `json:"phase,omitempty"`
	Format format `json:"format,omitempty"`
	Title  string `json:"title,omitempty"`
	// Entrants are in order of entry, and once it has started in order of seed.
	Entrants []rounds.ID `json:"entrants,omitempty"`
	Left     []rounds.ID `json:"left,omitempty"`
	Started  time.Time   `json:"started,omitzero"`
	// Verdicts and Clocks go by a match's slot. One of a round robin has a clock only once it needs one.
	Verdicts []verdict      `json:"verdicts,omitempty"`
	Clocks   map[int]*clock `json:"clocks,omitempty"`
	// Champion is the last that there was.
	Champion rounds.ID `json:"champion,omitempty"`
}

// clock is how a match that is due has waited. Its times are in Unix seconds, to keep a round robin's small.
type clock struct {
	Called int64 `json:"called"`
	Begun  bool  `json:"begun,omitempty"`
	// Challenged is when the higher seed and the lower first challenged, or 0.
	Challenged [2]int64 `json:"challenged,omitzero"`
}

// MatchID names a match. The zero one names none.
type MatchID struct {
	Tourney int `json:"tourney"`
	Slot    int `json:"slot"`
}

func tourneyOf(t *rounds.Table) *tourney {
	return rounds.State[tourney](t, "tourney")
}

func (own *tourney) bracket() *bracket {
	return newBracket(own.Format, len(own.Entrants), own.Verdicts)
}

func (own *tourney) due() []match {
	if own.Phase != running {
		return nil
	}
	return own.bracket().due()
}

// pair returns the two of a match that is due, the higher seed first.
func (own *tourney) pair(m match) []rounds.ID {
	return []rounds.ID{own.Entrants[m.higher()-1], own.Entrants[m.lower()-1]}
}

func (own *tourney) name(t *rounds.Table, m match) string {
	return refOf(t, own.pair(m)[0]).String() + " v " + refOf(t, own.pair(m)[1]).String()
}

func (own *tourney) find(id MatchID) (match, bool) {
	if id.Tourney != own.Number || id.Tourney == 0 {
		return match{}, false
	}
	return lists.Find(own.due(), func(m match) bool { return m.slot == id.Slot })
}

func (own *tourney) clockOf(m match) *clock {
	if own.Clocks == nil {
		own.Clocks = map[int]*clock{}
	}
	if own.Clocks[m.slot] == nil {
		own.Clocks[m.slot] = &clock{Called: own.Started.Unix()}
	}
	return own.Clocks[m.slot]
}

func (own *tourney) decide(m match, v verdict) {
	own.Verdicts = append(own.Verdicts, make([]verdict, max(0, m.slot+1-len(own.Verdicts)))...)
	own.Verdicts[m.slot] = v
	delete(own.Clocks, m.slot)
}

// winFor returns the verdict by which one of a match's two wins it.
func (own *tourney) winFor(m match, id rounds.ID) verdict {
	if own.pair(m)[0] == id {
		return higherWon
	}
	return lowerWon
}

// settle follows a result, which may be that of a match.
func (own *tourney) settle(t *rounds.Table, r *Result) {
	m, isMatch := own.find(r.Match)
	switch {
	case !isMatch:
		return
	case r.winner() != 0:
		own.decide(m, own.winFor(m, r.winner()))
	case own.Format == robin:
		own.decide(m, drawn)
	default:
		Postpone(t, r.Match)
	}
	own.goOn(t, r)
}

// goOn gives away the matches of those who have left, and then calls the new ones or names the champion.
// last is the result that has led to this, if any.
func (own *tourney) goOn(t *rounds.Table, last *Result) {
	for given := own.Left != nil; given; {
		given = false
		for _, m := range own.due() {
			if pair := own.pair(m); slices.Contains(own.Left, pair[1]) {
				own.decide(m, higherWon|walkover)
			} else if slices.Contains(own.Left, pair[0]) {
				own.decide(m, lowerWon|walkover)
			} else {
				continue
			}
			given = true
		}
	}
	if champion := own.bracket().champion; champion != unknown {
		own.finish(t, own.Entrants[champion-1], last)
	} else if own.Format != robin {
		own.call(t, lists.Filter(own.due(), func(m match) bool { return own.Clocks[m.slot] == nil }))
	}
}

func (own *tourney) call(t *rounds.Table, matches []match) {
	var players []rounds.ID
	for _, m := range matches {
		own.clockOf(m).Called, players = t.Now.Unix(), append(players, own.pair(m)...)
	}
	if matches != nil {
		names := lists.Map(matches, func(m match) string { return own.name(t, m) })
		t.Narrate(rounds.Event{Kind: tourneyMoved}, "Next in the tournament: %s.", rounds.List(names))
		callPlayers(t, players, "!fight starts your match")
	}
}

func callPlayers(t *rounds.Table, characters []rounds.ID, advice string) {
	var people []string
	for _, id := range characters {
		if player := t.Sheet(id).Head().Player; player != 0 {
			people = append(people, speech.Person(player, t.Nick(player)))
			contract.HostOf(t).Call(player)
		}
	}
	if within := matchWithin.In(t); within > 0 {
		advice += ", by " + speech.Time(t.Now.Add(within), t.Clock(t.Now.Add(within)))
	}
	if people != nil {
		t.Sayf("%s", speech.Alert(speech.Call(people...)+": "+speech.Own(advice)))
	}
}

func (own *tourney) finish(t *rounds.Table, champion rounds.ID, last *Result) {
	own.Phase, own.Champion, own.Clocks = over, champion, nil
	t.Narrate(rounds.Event{Kind: tourneyMoved}, "%s", rounds.Bold(refOf(t, champion).String()+" is the champion")+".")
	if !slices.Contains(Titles(t), own.Title) || Holder(t, own.Title) == champion || t.Sheet(champion).Head().Deleted {
		return
	}
	fight := 0
	if last != nil && last.winner() == champion && last.Title == "" {
		fight, last.Title = last.Fight, own.Title // So that voiding the final takes the title back.
	}
	crown(t, own.Title, champion, fight)
	t.Narrate(rounds.Event{Kind: titleChanged, What: own.Title}, "%s now holds %s.", refOf(t, champion), rounds.Bold(own.Title))
}

// withdraw takes a character out, if it is in.
func (own *tourney) withdraw(t *rounds.Table, id rounds.ID) {
	switch {
	case own.Phase == open:
		own.Entrants = slices.DeleteFunc(own.Entrants, func(other rounds.ID) bool { return other == id })
	case own.Phase == running && slices.Contains(own.Entrants, id):
		own.Left = lists.AppendNew(own.Left, id)
		own.goOn(t, nil)
	}
}
