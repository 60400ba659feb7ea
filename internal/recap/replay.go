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
	undone bool
	// bends is set for an override that bends the rules.
	bends bool
	// early is set for a move that left no event, as an answer given before its turn does.
	early bool
	// fights holds the fight of each event, and mainFight that of the entry as a whole. Any may be nil.
	fights    []*fight
	mainFight *fight
}

// remark is a line of talk, with the character whom the speaker played then, or nil.
type remark struct {
	journal.Talk
	character *sheet
}

// listener is told of a selection. Only entry is required.
type listener struct {
	// time comes before each entry and line of talk, while the roster is still as it was.
	time  func(time.Time)
	entry func(record)
	talk  func(remark)
}

// replay goes through the selection's entries and talk, in the order in which
// they happened. It keeps a roster up with them, from somewhat earlier on.
func (r *reader) replay(stage string, who *roster, to listener) {
	pass := func(at time.Time) {
		if to.time != nil {
			to.time(at)
		}
	}
	for _, scene := range r.overlapped() {
		who.cms = addFew(who.cms, scene.CMs...)
	}
	next, stop := iter.Pull(r.talk())
	defer stop()
	talk, more := next()
	tellTalk := func() {
		said := remark{talk, who.speakerOf(talk)}
		if to.talk != nil && !r.isElsewhere(said.character) {
			pass(talk.Time)
			to.talk(said)
		}
	}
	for entry := range r.decoded(stage, r.background) {
		shown := false
		for ; more && talk.After < entry.Number; talk, more = next() {
			tellTalk()
			shown = shown || isInline(entry) && talk.After+1 == entry.Number && talk.Nick == entry.Nick && talk.Time.Equal(entry.Time)
		}
		if shown {
			entry.Line = "" // The talk has shown its dice.
		}
		pass(entry.Time)
		rec := r.record(who, entry)
		if entry.Number >= r.first && r.narrow(who, &rec) {
			to.entry(rec)
		}
	}
	for ; more; talk, more = next() {
		tellTalk()
	}
}

func isInline(entry *journal.Entry) bool {
	return strings.HasPrefix(entry.Line, "[[")
}

// record filters an entry, and has the roster follow it.
func (r *reader) record(who *roster, entry *journal.Entry) record {
	rec := record{Entry: entry, undone: r.undone.has(entry.Number), bends: who.bendsRules(entry)}
	rec.early = entry.Events == nil && (rec.bends || entry.Label != "") && who.makesMove(entry)
	if !r.filters.Secrets {
		who.announceHiddenEdits(entry)
	}
	r.filters.apply(entry)
	if who.game == "" || entry.Person != 0 && len(entry.Events) > 0 {
		who.game = cmp.Or(r.fight.Game, entry.Game)
	}
	if rec.undone {
		for _, e := range entry.Events {
			rec.fights = append(rec.fights, who.fightOf(entry.Game, e))
		}
	} else {
		rec.fights = who.follow(entry)
	}
	if entry.Number == r.fight.First {
		if unnumbered := who.open[fightKey{entry.Game, 0}]; unnumbered != nil && unnumbered.number == 0 {
			unnumbered.number = r.fight.Number
		}
	}
	rec.mainFight = cmp.Or(rec.fights...)
	return rec
}

// narrow settles which fight an entry is of, and drops the events of fights
// that are not selected. It reports whether the entry belongs in the story.
func (r *reader) narrow(who *roster, rec *record) bool {
	selected := r.fight.Number != 0
	if selected && rec.Game != r.fight.Game {
		return false
	}
	var number int
	if selected || len(who.open) > 0 {
		number = r.fightMeant(rec.Entry)
	}
	// A free roll, a look-up or a refusal is of the fight that its player is in.
	var player *sheet
	if number == 0 && !slices.ContainsFunc(rec.Events, func(e rounds.Event) bool { return e.Fight != 0 || !isFreeRoll(e) }) {
		player = who.characterOf(rec.Game, rec.Person, rec.Nick)
		if rec.Character.ID != 0 {
			player = who.find(rec.Game, rec.Character)
		}
	}
	switch {
	case number != 0:
		rec.mainFight = who.open[fightKey{rec.Game, number}]
		clear(rec.fights)
	case player != nil && player.isFighting() && !isSlow(gameNamed(r.games, rec.Game)):
		rec.mainFight = player.lastFight()
	}
	switch {
	case !selected:
		return true
	case number != 0:
		return number == r.fight.Number
	}

	ours := slices.ContainsFunc(rec.Events, func(e rounds.Event) bool { return e.Fight == r.fight.Number })
	var events []rounds.Event
	var fights []*fight
	for i, e := range rec.Events {
		if e.Fight == r.fight.Number || e.Fight == 0 && r.sitting {
			events, fights = append(events, e), append(fights, rec.fights[i])
		}
	}
	shared := r.sitting && len(events) == len(rec.Events) && !r.isElsewhere(player)
	rec.Events, rec.fights = events, fights
	if ours {
		rec.mainFight = cmp.Or(fights...)
	}
	return ours || shared
}

func isFreeRoll(e rounds.Event) bool {
	return e.Kind == rounds.Rolled || e.Kind == rounds.RolledInSecret
}

// isElsewhere reports whether a character is, or was, in a fight that overlaps the one that is selected.
func (s selection) isElsewhere(character *sheet) bool {
	if s.fight.Number == 0 || character == nil {
		return false
	}
	f := character.lastFight()
	return f != nil && f.number != s.fight.Number && (!f.over || f.last > s.first)
}

// fightMeant returns the fight that an undo or a redo reached into, or that the
// dice which an entry forced fell in. It returns 0 for any other entry.
func (r *reader) fightMeant(entry *journal.Entry) int {
	const mostAhead = 50
	from, isIt := entry.Number+1, func(later *journal.Entry) bool {
		return slices.ContainsFunc(later.Draws, func(d journal.Draw) bool { return d.Source == journal.Forced })
	}
	if reached := slices.Concat(entry.Struck, entry.Restored); len(reached) > 0 {
		from, isIt = reached[0], func(*journal.Entry) bool { return true }
	} else if len(entry.Events) == 0 || entry.Events[0].Kind != journal.DiceForced {
		return 0
	}
	if from < r.room.first {
		return 0
	}
	for other, err := range journal.Entries(r.db, r.room.ID, from) {
		r.fail(err)
		if err != nil || other.Number > from+mostAhead {
			break
		}
		if isIt(other) {
			var number int
			for _, e := range other.Events {
				number = cmp.Or(number, e.Fight)
			}
			return number
		}
	}
	return 0
}
