package recap

import (
	"cmp"
	"slices"

	"rollbot/internal/contract"
	"rollbot/internal/journal"
	"rollbot/rounds"
)

func (n *narrator) entry(rec record) {
	if rec.Refused {
		return
	}
	if len(rec.events) == 1 && rec.events[0].Kind == journal.Said {
		n.said(rec)
		return
	}
	// A fighter's free roll does not start the story of a fight.
	if firstFight(rec.events) == nil && n.queue.of(rec.fight) == nil {
		rec.fight = nil
	}
	t := entryTeller{narrator: n, record: rec, at: n.timestampOf(rec.roster, rec.Time)}
	t.next = t.introduce()
	all := mapped(rec.events, func(e event) rounds.Event { return e.Event })
	for i, e := range rec.events {
		if !rec.roster.expiresOnFallen(all, i) {
			t.event(e.Event, e.fight)
		}
	}
	t.flush()
	if !t.told {
		if rec.bendsRules {
			t.next.Lines = append(t.next.Lines, tellOverride(rec.Entry)...)
		}
		t.section = n.sectionFor(rec.fight, t.at)
		if rec.earlyAnswer && !rec.undone && t.next.Lines != nil {
			answer := planKey{fighter: rec.Character.ID, answer: true}
			t.section.plans[answer] = &plan{paragraph: t.next, flushes: t.section.flushes}
		}
	}
	t.put()
	n.queue.release()
}

// entryTeller cuts one entry into paragraphs.
type entryTeller struct {
	*narrator
	record
	at timestamp
	// pending are the events of the next paragraph, which goes into section.
	pending []rounds.Event
	next    *paragraph
	section *section
	told    bool
}

// introduce starts the entry's first paragraph, with what was typed.
func (t *entryTeller) introduce() *paragraph {
	p := &paragraph{Undone: t.undone}
	if t.bendsRules {
		p.Overriders = []string{t.Nick}
	}
	// In a game without turns, the sentences say all that the commands do.
	if t.Line != "" && t.Line != withheld && (t.roster.HasTurns && !t.Tapped || t.bendsRules) {
		p.Commands = []string{withoutFlavour(t.Line, t.Label)}
	}
	if t.Label == "" {
		return p
	}
	// The label of a CM's own work is narration, even if they have a character.
	name := cmp.Or(t.Character.Name, t.Nick)
	own := t.roster.characterOf(t.Person, t.Nick)
	if t.Override && (t.Character.ID == 0 || own != nil && own.id == t.Character.ID) {
		name = t.Nick
	}
	if line := flavourLine(t.Label, name, t.palette); line.Spans != nil {
		p.Lines = []Line{line}
	}
	return p
}

func (t *entryTeller) event(e rounds.Event, f *fight) {
	noTurns := !t.roster.HasTurns
	switch {
	case e.Kind == journal.GameChosen && noTurns, e.Kind == rounds.Booked && t.undone:
		return
	case e.Kind == rounds.Booked && noTurns:
		t.enterWeek(t.roster, t.at)
		t.noteForWeek(t.weekOf(t.roster), e)
		return
	case e.Kind == rounds.WeekEnded && !t.undone:
		t.flush()
		t.endGameWeek(t.weekOf(t.roster), e)
		return
	case noTurns && !t.undone:
		t.noteForWeek(t.weekOf(t.roster), e)
	}
	if !noTurns || len(t.events) == 1 {
		f = cmp.Or(f, t.fight)
	}
	if (e.Kind == rounds.SceneStarted || e.Kind == rounds.SceneEnded) && !noTurns && len(t.queue.sections) > 0 {
		// A scene ends after all of its fights.
		f, t.latest = nil, t.queue.sections[len(t.queue.sections)-1].fight
	}
	s := t.sectionFor(f, t.at)
	if s != t.section {
		t.flush()
		t.section = s
	}
	switch {
	case t.undone:
		t.pending = append(t.pending, e)
	case e.Kind == rounds.SceneEnded:
		t.endScene(e)
	case noTurns || s.fight == nil:
		t.pending = append(t.pending, e)
	default:
		t.fightEvent(s, e)
	}
}

func (t *entryTeller) fightEvent(s *section, e rounds.Event) {
	if e.Kind == rounds.Ordered {
		s.order = storedOrder(e)
		if s.round != nil {
			s.round.Order = t.palette.Places(s.order)
		}
	}
	e = s.shortenRepeat(e)
	switch p := s.plans[planKeyOf(e)]; {
	case t.roster.hasRole(e, contract.Declares):
		t.flush()
		s.takePlan(e, t.next)
		t.pending = append(t.pending, e)
		if declaration := t.next; t.flush() {
			s.plans[planKeyOf(e)] = &plan{declaration, e, s.flushes}
		}
	case p != nil && t.roster.hasRole(e, contract.Fulfils):
		t.flush()
		s.takePlan(e, t.next)
		// The declaration may say something that this event does not.
		form := contract.Rolled
		if e.Roll == nil {
			form = contract.Unrolled
		}
		if clause := t.roster.Retell(p.event, form); clause != "" {
			t.next.Lines = append(t.next.Lines, t.palette.LineOf(clause+"."))
		}
		t.pending = append(t.pending, e)
	case slices.Contains(dividers, e.Kind):
		if e.Text != "" || e.Kind == rounds.FightEnded {
			t.pending = append(t.pending, e)
		}
		t.flush()
		t.putDivider(s, e)
	default:
		t.pending = append(t.pending, e)
	}
}

func (t *entryTeller) endScene(e rounds.Event) {
	t.pending = append(t.pending, e)
	t.flush()
	if e.View == nil {
		return
	}
	if s := t.queue.of(t.roster.open[e.View.Fight]); s != nil && s.round != nil {
		s.round.Order = t.palette.Places(s.playedOrder(e.View))
	}
	t.putStandings(t.section, standings{Title: "As the scene ends", Cards: t.cards(t.roster, e.View.Members)})
	if !t.roster.HasTurns {
		t.weekOf(t.roster).standingsShown = true
	}
}

// flush makes a paragraph of the pending events, and reports whether they told anything.
func (t *entryTeller) flush() bool {
	told := t.roster.lines(t.pending, t.palette)
	t.pending = nil
	if told == nil {
		return false
	}
	t.next.Lines = append(t.next.Lines, told...)
	t.put()
	return true
}

func (t *entryTeller) put() {
	p := t.next
	if p.Lines == nil {
		return
	}
	t.next, t.told = &paragraph{Undone: t.undone}, true
	if t.roster.HasTurns {
		t.putParagraph(t.section, t.at, p)
		return
	}
	t.enterWeek(t.roster, t.at)
	t.weekOf(t.roster).standingsShown = false
	if t.section.fight != nil {
		t.extendProse(t.section, t.at, p)
	} else {
		t.putParagraph(t.section, t.at, p)
	}
}
