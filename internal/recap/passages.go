package recap

import (
	"cmp"

	"rollbot/internal/journal"
	"rollbot/rounds"
)

func (n *narrator) entry(rec record) {
	if rec.Refused {
		return
	}
	// A fighter's free roll does not start the story of a fight.
	if cmp.Or(rec.fights...) == nil && n.queue.of(rec.mainFight) == nil {
		rec.mainFight = nil
	}
	t := telling{narrator: n, record: rec, at: n.momentOf(rec.Game, rec.Time)}
	t.next = t.introduce()
	for i, e := range rec.Events {
		if !endsOnTheFallen(rec.Events, i) {
			t.event(e, rec.fights[i])
		}
	}
	t.flush()
	if !t.told {
		if rec.bends {
			t.next.Lines = append(t.next.Lines, tellOverride(rec.Entry)...)
		}
		t.section = n.sectionFor(rec.mainFight, t.at)
		if rec.early && !rec.undone && t.next.Lines != nil {
			t.section.keepPlan(planKey{fighter: rec.Character.ID, answer: true}, t.next, rounds.Event{})
		}
	}
	t.put()
	n.queue.release()
}

// telling cuts one entry into passages.
type telling struct {
	*narrator
	record
	at moment
	// pending are the events of the next passage, which goes into section.
	pending []rounds.Event
	next    *passage
	section *section
	told    bool
}

// introduce starts the entry's first passage, with what was typed.
func (t *telling) introduce() *passage {
	p := &passage{Undone: t.undone}
	if t.bends {
		p.Overriders = []string{t.Nick}
	}
	// A chronicle's sentences say all that its commands do.
	if t.Line != "" && t.Line != withheld && (t.at.week == "" || t.bends) {
		p.Commands = []string{withoutFlavour(t.Line, t.Label)}
	}
	if t.Label == "" {
		return p
	}
	// The label of a CM's own work is narration, even if they have a character.
	name := cmp.Or(t.Character.Name, t.Nick)
	if own := t.who.characterOf(t.Game, t.Person, t.Nick); t.Override && (t.Character.ID == 0 || own != nil && own.id == t.Character.ID) {
		name = t.Nick
	}
	if line := flavourLine(t.Label, name, t.palette); line.Spans != nil {
		p.Lines = []Line{line}
	}
	return p
}

func (t *telling) event(e rounds.Event, f *fight) {
	slow := t.at.week != ""
	switch {
	case e.Kind == journal.GameChosen && slow, e.Kind == rounds.Booked && t.undone:
		return
	case e.Kind == rounds.Booked && slow:
		t.enterWeek(t.at)
		t.noteForWeek(t.Game, e)
		return
	case e.Kind == rounds.WeekEnded && !t.undone:
		t.flush()
		t.rollOver(t.Game, e)
		return
	case slow && !t.undone:
		t.noteForWeek(t.Game, e)
	}
	if !slow || len(t.Events) == 1 {
		f = cmp.Or(f, t.mainFight)
	}
	if (e.Kind == rounds.SceneStarted || e.Kind == rounds.SceneEnded) && !slow && len(t.queue.sections) > 0 {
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
	case slow || s.fight == nil:
		t.pending = append(t.pending, e)
	default:
		t.fightEvent(s, e)
	}
}

func (t *telling) fightEvent(s *section, e rounds.Event) {
	if s.order.note(e) && s.round != nil {
		s.round.Order = t.palette.Places(s.order.places)
	}
	e = s.onceOnly(e)
	switch p := s.plans[planKeyOf(e)]; {
	case e.Kind == declared:
		t.flush()
		s.takePlan(e, t.next)
		t.pending = append(t.pending, e)
		if declaration := t.next; t.flush() {
			s.keepPlan(planKeyOf(e), declaration, e)
		}
	case p != nil && fulfils(e):
		t.flush()
		s.takePlan(e, t.next)
		if manner := p.manner(e); manner != "" {
			t.next.Lines = append(t.next.Lines, Line{Spans: spansOf(manner, t.palette)})
		}
		t.pending = append(t.pending, e)
	case divides(e):
		if e.Text != "" || e.Kind == rounds.FightEnded {
			t.pending = append(t.pending, e)
		}
		t.flush()
		t.divide(s, e)
	default:
		t.pending = append(t.pending, e)
	}
}

func (t *telling) endScene(e rounds.Event) {
	t.pending = append(t.pending, e)
	t.flush()
	if e.View == nil {
		return
	}
	if s := t.queue.of(t.who.open[fightKey{t.Game, e.View.Fight}]); s != nil && s.round != nil {
		s.round.Order = t.palette.Places(s.order.played(e.View))
	}
	t.stand(t.section, standing{Title: "As the scene ends", Cards: t.cards(t.Game, e.View.Members)})
	if t.at.week != "" {
		t.weekOf(t.Game).summed = true
	}
}

// flush makes a passage of the pending events, and reports whether they told anything.
func (t *telling) flush() bool {
	told := lines(t.who.games, t.Game, t.pending, t.palette)
	t.pending = nil
	if told == nil {
		return false
	}
	t.next.Lines = append(t.next.Lines, told...)
	t.put()
	return true
}

func (t *telling) put() {
	p := t.next
	if p.Lines == nil {
		return
	}
	t.next, t.told = &passage{Undone: t.undone}, true
	if t.at.week == "" {
		t.putPassage(t.section, t.at, p)
		return
	}
	t.enterWeek(t.at)
	t.weekOf(t.Game).summed = false
	if t.section.fight != nil {
		t.extendCombat(t.section, t.at, p)
	} else {
		t.putPassage(t.section, t.at, p)
	}
}
