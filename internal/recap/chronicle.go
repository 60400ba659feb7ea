package recap

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"rollbot/rounds"
)

// mostNoted bounds the lines that wait for their week's end.
const mostNoted = 2000

var spentOn = regexp.MustCompile(`^(on|for) `)

// week is what a slow game's current week will end with.
type week struct {
	name string
	// made lists who made what, and ledger each purse's entries.
	made, ledger []tab
	noted        int
	// summed is set if its last part shows how everyone stands.
	summed bool
	plot   plot
}

// tab is a character's list.
type tab struct {
	owner  rounds.Ref
	secret bool
	items  []string
}

func (w *week) note(tabs *[]tab, e rounds.Event, item string) {
	i := slices.IndexFunc(*tabs, func(t tab) bool { return t.owner == e.Actor && t.secret == isSecret(e) })
	if i < 0 {
		i, *tabs = len(*tabs), append(*tabs, tab{owner: e.Actor, secret: isSecret(e)})
	}
	(*tabs)[i].items = append((*tabs)[i].items, item)
	w.noted++
}

// weekName goes by a game's own weeks, or else by the calendar's.
func (n *narrator) weekName(game string, at time.Time) string {
	number := n.who.weeks[game]
	if countsWeeks(gameNamed(n.who.games, game)) {
		number = cmp.Or(number, n.firstWeeks[game])
		if n.fromStart {
			number = max(number, 1)
		}
	}
	if number != 0 {
		return fmt.Sprint("Week ", number)
	}
	sinceMonday := (int(at.Weekday()) + 6) % 7
	return at.AddDate(0, 0, -sinceMonday).Format("The week of 2 January 2006")
}

// weekOf returns the current week of a slow game.
func (n *narrator) weekOf(game string) *week {
	if n.weeks[game] == nil {
		n.weeks[game] = &week{}
	}
	return n.weeks[game]
}

// turnWeeks ends each week of the calendar that is over by a time. It must come
// before the roster follows what happened then.
func (n *narrator) turnWeeks(at time.Time) {
	for _, game := range n.games {
		if w := n.weeks[game]; w != nil && w.name != "" && w.name != n.weekName(game, at) {
			n.endWeek(game, "At the week's end", n.who.estates(game))
		}
	}
}

// noteForWeek keeps what a week's end will list.
func (n *narrator) noteForWeek(game string, e rounds.Event) {
	w := n.weekOf(game)
	if w.noted >= mostNoted {
		n.stand(n.queue.tail(), standing{Title: "The week so far", Lists: n.takeLists(w)})
	}
	switch {
	case e.Kind == rounds.Booked:
		teller, _ := gameNamed(n.who.games, game).Engine.(rounds.Teller)
		_, entry, _ := strings.Cut(strings.TrimPrefix(tell(teller, e).Clause, e.Actor.String()), ": ")
		w.note(&w.ledger, e, strings.TrimSuffix(entry, "."))
	case e.Kind == artifactEvent && e.What == crafted:
		w.note(&w.made, e, "the artifact "+e.With.Name)
	case e.Kind == rounds.SheetMade && isHeld(e):
		w.note(&w.made, e, "the "+e.What+" "+e.Targets[0].Name)
	case e.Kind == recruited && isHeld(e):
		w.note(&w.made, e, "the Einherjar "+e.Targets[0].Name)
	case e.Kind == pointsSpent && e.What != "":
		w.note(&w.made, e, spentOn.ReplaceAllString(e.What, ""))
	}
}

// takeLists words what was noted for a week, and forgets it.
func (n *narrator) takeLists(w *week) []list {
	var lists []list
	add := func(title, after string, tabs []tab) {
		if tabs == nil {
			return
		}
		l := list{Title: title}
		for _, t := range tabs {
			l.Lines = append(l.Lines, Line{Spans: spansOf(t.owner.String()+after+fullStop(strings.Join(t.items, "; ")), n.palette), Secret: t.secret})
		}
		lists = append(lists, l)
	}
	add("Made", ": ", w.made)
	add("The ledger", "'s ledger: ", w.ledger)
	w.made, w.ledger, w.noted = nil, nil, 0
	return lists
}

// endWeek sums a week up. A single fight has only the weeks' headings.
func (n *narrator) endWeek(game, title string, members []rounds.Member) {
	w := n.weekOf(game)
	name := w.name
	if w.summed {
		members = nil
	}
	if n.fight.Number == 0 {
		n.queue.put(n.queue.tail(), 1, func() { n.headWeek(name) })
		n.stand(n.queue.tail(), standing{Title: title, Cards: n.cards(game, members), Lists: n.takeLists(w)})
	}
	w.name, w.summed = "", false
}

// rollOver ends one of a game's own weeks. The standings and the ledger tell what the event's text does.
func (n *narrator) rollOver(game string, e rounds.Event) {
	if e.View == nil {
		return
	}
	w := n.weekOf(game)
	w.name, w.summed = fmt.Sprint("Week ", e.Amount), false
	w.plot.add(e.Amount, e.View)
	n.endWeek(game, fmt.Sprint("After week ", e.Amount), e.View.Members)
}

// extendCombat adds a passage to the one paragraph of its combat, which stands where
// the combat opened. A combat that is told alone has a paragraph in each of its weeks.
func (n *narrator) extendCombat(s *section, at moment, p *passage) {
	day := at.time.Format("Monday 2 January")
	if s.paragraph == nil || s.parts == nil || n.fight.Number != 0 && at.week != s.began.week {
		s.paragraph, s.began, s.day = &passage{Prose: true}, at, day
		n.putPassage(s, at, s.paragraph)
	}
	if day != s.day {
		s.day = day
		if number, counted := strings.CutPrefix(at.week, "Week "); counted && at.week != s.began.week {
			day += ", in week " + number
		}
		s.paragraph.Lines = append(s.paragraph.Lines, Line{Spans: []Span{{Text: "On " + day + ":"}}})
	}
	// A paragraph has many commands, so each says for itself what became of it.
	for i := range p.Lines {
		p.Lines[i].Struck = p.Undone
	}
	if p.Overriders != nil {
		p.Lines[len(p.Lines)-1].Overrider = p.Overriders[0]
	}
	s.paragraph.Lines = append(s.paragraph.Lines, p.Lines...)
	s.lines, n.queue.held = s.lines+len(p.Lines), n.queue.held+len(p.Lines)
}
