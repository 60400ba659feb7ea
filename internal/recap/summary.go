package recap

import (
	"cmp"
	"slices"
	"time"

	"rollbot/internal/journal"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

// mostListed bounds each list in a recap's opening.
const mostListed = 12

// summary is what must be known of a whole selection before its story starts.
type summary struct {
	Selection
	from, to time.Time
	games    []string
	// ownSystem is set if a table's own was played.
	ownSystem bool
	cms       []string
	speakers  []string
	cast      cast
	palette   Palette
	// firstPlayed is who a player turns out to be, for talk that comes before their first command.
	firstPlayed map[nickKey]string
	// firstWeeks holds the first week of each game that ended. Where there is none,
	// it is week 1 only if the journal was read fromStart.
	firstWeeks map[string]int
	fromStart  bool

	// results are of the first few fights that ended, and ended counts them all.
	results               []fightResult
	fights, ended, rounds int
	// open are the fights that something happened in, and that have not ended. last is the latest of all.
	open  []*fight
	last  *fight
	rolls int
	// diceNotes are the small print on the dice.
	diceNotes []string
}

// nickKey is a folded nick in one game.
type nickKey struct{ game, nick string }

// fightResult is told with its title if that names the foes, or if there are several.
type fightResult struct {
	title, text string
	namesFoes   bool
}

func summarize(r *reader) *summary {
	s := &summary{
		Selection: r.Selection, palette: Palette{}, cast: cast{known: map[sheetKey]*fighter{}}, cms: r.sceneCMs(),
		firstPlayed: map[nickKey]string{}, firstWeeks: map[string]int{}, fromStart: r.leadIn <= 1,
	}
	var dice diceTally
	cms := r.replay("reading", listener{talk: s.addTalk, entry: func(rec record) {
		dice.add(rec.Entry)
		s.add(rec)
	}})
	s.diceNotes = dice.notes(r)
	for _, f := range s.cast.fighters {
		s.palette.Assign(f.member())
		key := nickKey{f.game, parser.Fold(f.player)}
		if f.holder == nil && !f.npc && !slices.Contains(cms, f.player) {
			s.firstPlayed[key] = cmp.Or(s.firstPlayed[key], f.name)
		}
	}
	return s
}

func (s *summary) addTalk(said remark) {
	s.includeTime(said.Time)
	if !isDialogue(said) {
		return
	}
	s.speakers = appendFewUnique(s.speakers, said.Nick)
	if said.character != nil {
		s.cast.of(said.character)
	}
}

// appendFewUnique appends the items that are new and not blank, as long as the list is short.
func appendFewUnique(list []string, items ...string) []string {
	for _, item := range items {
		if len(list) < 2*mostListed && item != "" && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (s *summary) includeTime(at time.Time) {
	if s.from.IsZero() || at.Before(s.from) {
		s.from = at
	}
	if at.After(s.to) {
		s.to = at
	}
}

func (s *summary) add(rec record) {
	s.includeTime(rec.Time)
	if rec.Override {
		s.cms = appendFewUnique(s.cms, rec.Nick)
	}
	if rec.undone {
		return
	}
	for _, e := range rec.events {
		if e.Kind == journal.GameChosen {
			continue
		}
		s.games, s.ownSystem = appendFewUnique(s.games, rec.Game), s.ownSystem || rec.roster.System != nil
		f := e.fight
		if f != nil || s.fight.Number == 0 {
			s.cast.add(rec.roster, e.Event)
		}
		if f != nil && !slices.Contains(s.open, f) {
			s.open, s.last, s.fights = append(s.open, f), f, s.fights+1
		}
		switch e.Kind {
		case rounds.Rolled:
			s.rolls++
			s.speakers = appendFewUnique(s.speakers, rec.Nick)
		case rounds.RoundBegan:
			s.rounds++
		case rounds.WeekEnded:
			s.firstWeeks[rec.Game] = cmp.Or(s.firstWeeks[rec.Game], e.Amount)
		case rounds.FightEnded:
			s.end(f, e.Event)
		}
	}
	s.open = slices.DeleteFunc(s.open, func(f *fight) bool { return f.over })
	if s.fight.Number == 0 && len(rec.events) > 0 && !rec.Override && rec.Character.ID != 0 {
		s.cast.of(rec.roster.find(rec.Character))
	}
}

func (s *summary) end(f *fight, e rounds.Event) {
	s.cast.countResult(f)
	result, _ := f.roster.Tell(e) // Its own Text would be the whole story.
	told := fightResult{title: f.name(), text: speech.Text(result.Clause).Plain() + "."}
	if f.between != "" && s.fight.Number == 0 {
		told.title, told.namesFoes = f.between, true
	}
	s.ended++
	if len(s.results) < mostListed/2 {
		s.results = append(s.results, told)
	}
}
