package recap

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"rollbot/internal/journal"
	"rollbot/rounds"
)

// record is an entry, with what the entries before it say about it.
type record struct {
	*journal.Entry
	// roster is that of its game, and has followed it.
	roster *roster
	// events are those of the entry's that are to be told.
	events []event
	// fight is the one that the entry as a whole is of, or nil.
	fight  *fight
	undone bool
	// bendsRules is set for an override that the story marks.
	bendsRules bool
	// earlyAnswer is set for an answer that was given before it was due, and so left no event.
	earlyAnswer bool
}

// event is an event with its fight, which may be nil.
type event struct {
	rounds.Event
	fight *fight
}

func firstFight(events []event) (f *fight) {
	for _, e := range events {
		f = cmp.Or(f, e.fight)
	}
	return f
}

// remark is a line of talk, with the character whom the speaker played then, or nil.
type remark struct {
	journal.Talk
	// roster is that of the game that was last played.
	roster    *roster
	character *sheet
}

// listener is told of a selection. Only entry is required.
type listener struct {
	// time comes before each entry and line of talk, while the rosters are still as they were.
	time  func(time.Time)
	entry func(record)
	talk  func(remark)
}

// replayer is one pass over a selection.
type replayer struct {
	*reader
	rosters map[string]*roster
	// current names the game that was last played, in which talk is spoken.
	current string
	// cms are the first few nicks that were seen to be a CM's.
	cms []string
}

// replay goes through the selection's entries and talk, in the order in which they happened. It
// keeps a roster for each game up with them, from somewhat earlier on, and returns who were CMs.
func (r *reader) replay(stage string, to listener) (cms []string) {
	p := &replayer{reader: r, rosters: map[string]*roster{}, cms: r.sceneCMs()}
	pass := func(at time.Time) {
		if to.time != nil {
			to.time(at)
		}
	}
	next, stop := iter.Pull(r.talk())
	defer stop()
	talk, more := next()
	tellTalk := func() {
		if said := p.remark(talk); to.talk != nil && !r.inOtherFight(said.character) {
			pass(talk.Time)
			to.talk(said)
		}
	}
	for entry := range r.entries(stage, r.leadIn, r.last, nil) {
		for ; more && talk.After < entry.Number; talk, more = next() {
			tellTalk()
			if showsDiceOf(talk, entry) {
				entry.Line = ""
			}
		}
		pass(entry.Time)
		if rec := p.record(entry); entry.Number >= r.first && r.assignFight(&rec) {
			to.entry(rec)
		}
	}
	for ; more; talk, more = next() {
		tellTalk()
	}
	return p.cms
}

// showsDiceOf reports whether an entry is the inline dice of a line of talk.
func showsDiceOf(talk journal.Talk, entry *journal.Entry) bool {
	together := talk.After+1 == entry.Number && talk.Nick == entry.Nick && talk.Time.Equal(entry.Time)
	return together && strings.HasPrefix(entry.Line, "[[")
}

func (p *replayer) roster(game string) *roster {
	if p.rosters[game] == nil {
		p.rosters[game] = newRoster(p.room.library.game(p.room.ID, game))
	}
	return p.rosters[game]
}

// remark finds who speaks a line of talk. A CM is the player of each character that
// they make, but speaks as themselves until they have acted as one.
func (p *replayer) remark(talk journal.Talk) remark {
	who := p.roster(p.current)
	s := who.characterOf(talk.Person, talk.Nick)
	if s != nil && !s.acted && slices.Contains(p.cms, talk.Nick) {
		s = nil
	}
	return remark{talk, who, s}
}

// record filters an entry, and has its game's roster follow it.
func (p *replayer) record(entry *journal.Entry) record {
	who := p.roster(entry.Game)
	rec := record{Entry: entry, roster: who, undone: p.undone.has(entry.Number), bendsRules: who.bendsRules(entry)}
	rec.earlyAnswer = entry.Events == nil && (rec.bendsRules || entry.Label != "") && who.makesMove(entry)
	p.filters.apply(entry)
	if p.current == "" || entry.Person != 0 && len(entry.Events) > 0 {
		p.current = cmp.Or(p.fight.Game, entry.Game)
	}
	if rec.undone {
		for _, e := range slices.DeleteFunc(slices.Clone(entry.Events), isMetadata) {
			rec.events = append(rec.events, event{e, who.fightOf(e)})
		}
	} else {
		rec.events = who.follow(entry)
	}
	if entry.Override && !rec.undone {
		p.cms = appendFewUnique(p.cms, entry.Nick)
	}
	if unnumbered := who.open[0]; entry.Number == p.fight.First && unnumbered != nil {
		unnumbered.number = cmp.Or(unnumbered.number, p.fight.Number)
	}
	rec.fight = firstFight(rec.events)
	return rec
}

// assignFight settles which fight an entry is of, and drops the events of fights
// that are not selected. It reports whether the entry belongs in the story.
func (r *reader) assignFight(rec *record) bool {
	who, selected := rec.roster, r.fight.Number
	if selected != 0 && rec.Game != r.fight.Game {
		return false
	}
	if selected != 0 || len(who.open) > 0 {
		if number := r.affectedFight(rec); number != 0 {
			rec.fight = who.open[number]
			for i := range rec.events {
				rec.events[i].fight = nil
			}
			return selected == 0 || number == selected
		}
	}
	// A free roll, a look-up or a refusal is of the fight that its player is in.
	var player *sheet
	if !slices.ContainsFunc(rec.events, func(e event) bool { return e.Fight != 0 || !isFreeRoll(e.Event) }) {
		player = who.characterOf(rec.Person, rec.Nick)
		if rec.Character.ID != 0 {
			player = who.find(rec.Character)
		}
	}
	if player != nil && player.isFighting() && who.HasTurns {
		rec.fight = player.lastFight()
	}
	if selected == 0 {
		return true
	}

	// What is of no fight is part of the story of one that is over in a sitting.
	all := len(rec.events)
	isOutside := func(e event) bool { return e.Fight != selected && (e.Fight != 0 || !who.HasTurns) }
	rec.events = slices.DeleteFunc(rec.events, isOutside)
	if slices.ContainsFunc(rec.events, func(e event) bool { return e.Fight == selected }) {
		rec.fight = firstFight(rec.events)
		return true
	}
	return who.HasTurns && len(rec.events) == all && !r.inOtherFight(player)
}

func isFreeRoll(e rounds.Event) bool {
	return e.Kind == rounds.Rolled || e.Kind == rounds.RolledInSecret
}

// inOtherFight reports whether a character is, or was, in a fight that overlaps the one that is selected.
func (s Selection) inOtherFight(character *sheet) bool {
	if s.fight.Number == 0 || character == nil {
		return false
	}
	f := character.lastFight()
	return f != nil && f.number != s.fight.Number && (!f.over || f.last > s.first)
}

// affectedFight returns the fight that an undo or a redo reached into, or that the
// dice which an entry forced fell in. It returns 0 for any other entry.
func (r *reader) affectedFight(rec *record) (number int) {
	const mostAhead = 50
	from, reached := rec.Number+1, slices.Concat(rec.Struck, rec.Restored)
	if len(reached) > 0 {
		from = reached[0]
	} else if len(rec.events) == 0 || rec.events[0].Kind != journal.DiceForced {
		return 0
	}
	if from < r.room.oldest {
		return 0
	}
	isForced := func(d journal.Draw) bool { return d.Source == journal.Forced }
	for other, err := range journal.Entries(r.room.library.DB, r.room.ID, from) {
		r.fail(err)
		if err != nil || other.Number > from+mostAhead {
			break
		}
		if len(reached) > 0 || slices.ContainsFunc(other.Draws, isForced) {
			for _, e := range other.Events {
				number = cmp.Or(number, e.Fight)
			}
			break
		}
	}
	return number
}
