package recap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"rollbot/internal/contract"
	"rollbot/rounds"
)

// mostNoted bounds the lines that wait for their week's end.
const mostNoted = 2000

// week is what the current week of a game without turns will end with.
type week struct {
	roster *roster
	// name is empty until it has something to tell.
	name string
	// made lists who made what, and ledger each purse's entries.
	made, ledger []ownedList
	noted        int
	// standingsShown is set if its last part shows how everyone stands.
	standingsShown bool
	plot           plot
}

// ownedList is a character's list.
type ownedList struct {
	owner  rounds.Ref
	secret bool
	items  []string
}

func (w *week) note(lists *[]ownedList, e rounds.Event, item string) {
	i := slices.IndexFunc(*lists, func(t ownedList) bool { return t.owner == e.Actor && t.secret == isSecret(e) })
	if i < 0 {
		i, *lists = len(*lists), append(*lists, ownedList{owner: e.Actor, secret: isSecret(e)})
	}
	(*lists)[i].items = append((*lists)[i].items, item)
	w.noted++
}

// weekLabel names a week. One of the calendar's has no number.
type weekLabel struct {
	name   string
	number int
}

// weekAt goes by a game's own weeks, or else by the calendar's.
func (n *narrator) weekAt(who *roster, at time.Time) weekLabel {
	number := who.week
	if who.CountsWeeks {
		number = cmp.Or(number, n.firstWeeks[who.name])
		if n.fromStart {
			number = max(number, 1)
		}
	}
	if number != 0 {
		return weekLabel{fmt.Sprint("Week ", number), number}
	}
	sinceMonday := (int(at.Weekday()) + 6) % 7
	return weekLabel{name: at.AddDate(0, 0, -sinceMonday).Format("The week of 2 January 2006")}
}

func (n *narrator) weekOf(who *roster) *week {
	if n.weeks[who.name] == nil {
		n.weeks[who.name] = &week{roster: who}
	}
	return n.weeks[who.name]
}

// endCalendarWeeks ends each week of the calendar that is over by a time. It must come
// before the rosters follow what happened then.
func (n *narrator) endCalendarWeeks(at time.Time) {
	for _, game := range n.games {
		if w := n.weeks[game]; w != nil && w.name != "" && w.name != n.weekAt(w.roster, at).name {
			n.endWeek(w, "At the week's end", w.roster.standings())
		}
	}
}

// noteForWeek keeps what a week's end will list.
func (n *narrator) noteForWeek(w *week, e rounds.Event) {
	if w.noted >= mostNoted {
		n.putStandings(n.queue.tail(), standings{Title: "The week so far", Lists: n.takeLists(w)})
	}
	switch made := w.roster.Retell(e, contract.MadeItem); {
	case e.Kind == rounds.Booked:
		w.note(&w.ledger, e, w.roster.Retell(e, contract.LedgerItem))
	case e.Kind == rounds.SheetMade && isPossession(e):
		w.note(&w.made, e, "the "+e.What+" "+e.Targets[0].Name)
	case made != "":
		w.note(&w.made, e, made)
	}
}

// takeLists words what was noted for a week, and forgets it.
func (n *narrator) takeLists(w *week) []list {
	var taken []list
	add := func(title, after string, lists []ownedList) {
		if lists == nil {
			return
		}
		l := list{Title: title}
		for _, t := range lists {
			text := t.owner.String() + after + fullStop(strings.Join(t.items, "; "))
			l.Lines = append(l.Lines, Line{Spans: n.palette.LineOf(text).Spans, Secret: t.secret})
		}
		taken = append(taken, l)
	}
	add("Made", ": ", w.made)
	add("The ledger", "'s ledger: ", w.ledger)
	w.made, w.ledger, w.noted = nil, nil, 0
	return taken
}

// endWeek sums a week up. A single fight has only the weeks' headings.
func (n *narrator) endWeek(w *week, title string, members []rounds.Member) {
	name := w.name
	if w.standingsShown {
		members = nil
	}
	if n.fight.Number == 0 {
		n.queue.put(n.queue.tail(), 1, func() { n.headWeek(name) })
		n.putStandings(n.queue.tail(), standings{title, n.cards(w.roster, members), n.takeLists(w)})
	}
	w.name, w.standingsShown = "", false
}

// endGameWeek ends one of a game's own weeks. The standings and the ledger tell what the event's text does.
func (n *narrator) endGameWeek(w *week, e rounds.Event) {
	if e.View == nil {
		return
	}
	w.name, w.standingsShown = fmt.Sprint("Week ", e.Amount), false
	w.plot.add(e.Amount, e.View)
	n.endWeek(w, fmt.Sprint("After week ", e.Amount), e.View.Members)
}

// extendProse adds to the one paragraph of a fight without turns, which stands where
// the fight opened. A fight that is told alone has a paragraph in each of its weeks.
func (n *narrator) extendProse(s *section, at timestamp, p *paragraph) {
	day := at.time.Format("Monday 2 January")
	if s.prose == nil || s.parts == nil || n.fight.Number != 0 && at.week != s.began.week {
		s.prose, s.began, s.day = &paragraph{Prose: true}, at, day
		n.putParagraph(s, at, s.prose)
	}
	if day != s.day {
		s.day = day
		if at.week.number != 0 && at.week != s.began.week {
			day += fmt.Sprint(", in week ", at.week.number)
		}
		s.prose.Lines = append(s.prose.Lines, Line{Spans: []Span{{Text: "On " + day + ":"}}})
	}
	// A paragraph has many commands, so each says for itself what became of it.
	for i := range p.Lines {
		p.Lines[i].Struck = p.Undone
	}
	if p.Overriders != nil {
		p.Lines[len(p.Lines)-1].Overrider = p.Overriders[0]
	}
	s.prose.Lines = append(s.prose.Lines, p.Lines...)
	s.lines, n.queue.held = s.lines+len(p.Lines), n.queue.held+len(p.Lines)
}
