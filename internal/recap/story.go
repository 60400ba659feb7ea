package recap

import (
	"cmp"
	"fmt"
	"time"

	"rollbot/internal/journal"
	"rollbot/rounds"
)

// layout sets the parts of a story in one format.
type layout interface {
	opening(opening)
	heading(heading)
	passage(passage)
	speech(talkLine)
	standing(standing)
	chart(chart)
	closing(closing)
}

// heading starts a chapter, which is a fight or a week, or a part of one.
type heading struct {
	Text    string
	Chapter bool
	// Order is a round's.
	Order []Place
}

// passage is what came of one command, as far as it lies within one round.
type passage struct {
	// Clock is empty if it has not moved.
	Clock string
	Lines []Line
	// Only a command's first passage has its Nick, Command, Label and Override.
	Nick, Command, Label string
	Override, Undone     bool
}

// talkLine is a line of talk.
type talkLine struct {
	journal.Talk
	Clock string
	Hue   int
}

// standing is how everyone fares at the end of something.
type standing struct {
	Title string
	Cards []Card
}

// mostHeld bounds the parts that wait for their round's order to be known.
const mostHeld = 500

// narrator divides entries and talk into the parts of a story.
type narrator struct {
	*survey
	out     layout
	undone  entrySet
	tellers []*rounds.Game

	// These are as of the last thing told.
	game, clock, day, week string
	opened                 int
	// weeks holds the current week of each game that counts them.
	weeks          map[string]int
	health, weekly *plot

	// A round's order is stored at its end but told at its start, so its parts are held.
	round *heading
	held  []func()
	// order is that of the fight's last view.
	order []rounds.Place
}

func narrate(r *reader, out layout) {
	n := &narrator{survey: takeSurvey(r), out: out, undone: r.undone, tellers: r.games, weeks: map[string]int{}, health: &plot{}, weekly: &plot{}}
	if r.ctx.Err() != nil {
		return
	}
	if len(n.games) > 0 {
		n.game = n.games[0].name
	}
	out.opening(n.opening())
	r.replay(n.entry, n.talk)
	n.release()
	n.draw(n.health, "round")
	n.draw(n.weekly, "week")
	out.closing(n.closing())
}

func (n *narrator) put(part func()) {
	if n.round == nil {
		part()
		return
	}
	n.held = append(n.held, part)
	if len(n.held) == mostHeld {
		n.release()
	}
}

func (n *narrator) release() {
	if n.round != nil {
		n.out.heading(*n.round)
	}
	for _, part := range n.held {
		part()
	}
	n.round, n.held = nil, nil
}

func (n *narrator) head(text string, chapter bool) {
	n.put(func() { n.out.heading(heading{Text: text, Chapter: chapter}) })
}

// date heads a new week or day if there is one, and returns the time if it has changed.
func (n *narrator) date(game string, at time.Time) string {
	n.game = game
	if week := n.weekName(game, at); week != "" && week != n.week {
		n.week, n.day = week, ""
		n.head(week, true)
	}
	if day := at.Format("Monday 2 January 2006"); day != n.day && (n.week != "" || n.to.Sub(n.from) >= oneSitting) {
		n.day, n.clock = day, ""
		n.head(day, false)
	}
	if clock := at.Format("15:04"); clock != n.clock {
		n.clock = clock
		return clock
	}
	return ""
}

// weekName is empty for a game that is told by the round.
func (n *narrator) weekName(name string, at time.Time) string {
	game := n.chronicled(name)
	switch {
	case game == nil:
		return ""
	case game.firstWeek != 0:
		return fmt.Sprint("Week ", cmp.Or(n.weeks[name], game.firstWeek))
	default:
		sinceMonday := (int(at.Weekday()) + 6) % 7
		return at.AddDate(0, 0, -sinceMonday).Format("The week of 2 January 2006")
	}
}

func (n *narrator) talk(talk journal.Talk) {
	said := talkLine{talk, n.date(n.game, talk.Time), n.palette.Hue(talk.Nick)}
	n.put(func() { n.out.speech(said) })
}

func (n *narrator) entry(entry *journal.Entry) {
	next := passage{Nick: entry.Nick, Command: entry.Line, Label: entry.Label, Override: entry.Override, Undone: n.undone.has(entry.Number)}
	told := false
	tell := func(lines []Line) {
		if lines != nil {
			p := next
			p.Clock, p.Lines = n.date(entry.Game, entry.Time), lines
			n.put(func() { n.out.passage(p) })
			next, told = passage{}, true
		}
	}

	var pending []rounds.Event
	for _, e := range entry.Events {
		if n.foreign(e) {
			continue
		}
		if next.Undone || !n.divides(entry.Game, e) {
			pending = append(pending, e)
			continue
		}
		if e.Text != "" || e.Kind == rounds.FightEnded || e.Kind == rounds.SceneEnded {
			pending = append(pending, e)
		}
		tell(lines(n.tellers, entry.Game, pending, n.palette))
		pending = nil
		n.divide(entry, e)
	}
	tell(lines(n.tellers, entry.Game, pending, n.palette))
	if !told && entry.Override {
		tell(tellOverride(entry))
	}
}

// divides reports whether an event starts or ends a part of the story. It
// notes what the others have to say about the round.
func (n *narrator) divides(game string, e rounds.Event) bool {
	switch e.Kind {
	case rounds.RoundBegan, rounds.RoundEnded, rounds.WeekEnded, rounds.FightEnded, rounds.SceneEnded:
		return true
	case rounds.FightOpened:
		return n.chronicled(game) == nil
	case rounds.Ordered:
		if n.round != nil {
			n.round.Order = nil
			for _, ref := range e.Targets {
				n.round.Order = append(n.round.Order, n.palette.place(rounds.Place{Ref: ref}))
			}
		}
	}
	return false
}

func (n *narrator) divide(entry *journal.Entry, e rounds.Event) {
	switch e.Kind {
	case rounds.FightOpened:
		n.release()
		n.draw(n.health, "round")
		n.order = nil
		n.opened++
		if n.fight.Number == 0 {
			n.date(entry.Game, entry.Time)
			n.clock = ""
			n.head(n.fightName(), true)
		}
	case rounds.RoundBegan:
		n.release()
		n.round = &heading{Text: fmt.Sprint("Round ", e.Amount)}
		n.health.begin(e)
		if e.View != nil {
			n.order = e.View.Order
		}
	case rounds.RoundEnded:
		n.stand(fmt.Sprint("After round ", e.Amount), e.View)
		n.health.add(e.Amount, e.View)
	case rounds.FightEnded:
		if e.View != nil && e.View.Round > 0 {
			n.stand("At the end", e.View)
			n.health.add(e.View.Round, e.View)
			n.draw(n.health, "round")
		} else if game := n.chronicled(entry.Game); game != nil && game.firstWeek == 0 && e.Targets != nil {
			n.stand("Afterwards", e.View)
		}
	case rounds.WeekEnded:
		n.date(entry.Game, entry.Time)
		n.stand(fmt.Sprint("After week ", e.Amount), e.View)
		n.weekly.add(e.Amount, e.View)
		n.weeks[entry.Game] = e.Amount + 1
	default:
		n.stand("As the scene ends", e.View)
	}
}

func (n *narrator) fightName() string {
	if n.openings == 1 && n.ended <= 1 {
		return "The fight"
	}
	suffix := "th"
	if last := n.opened % 10; last >= 1 && last <= 3 && n.opened%100/10 != 1 {
		suffix = []string{"st", "nd", "rd"}[last-1]
	}
	return fmt.Sprintf("The %d%s fight", n.opened, suffix)
}

func (n *narrator) stand(title string, view *rounds.View) {
	if view == nil {
		return
	}
	if n.round != nil && view.Order != nil {
		// An order that lasts from round to round has lost those who fell in this one.
		if n.round.Order != nil || len(n.order) <= len(view.Order) {
			n.order = view.Order
		}
		n.round.Order = n.palette.Places(n.order)
	}
	n.order = view.Order
	n.release()
	if len(view.Members) > 0 {
		n.out.standing(standing{title, n.palette.Cards(view.Members)})
	}
}

// draw charts a plot, and empties it.
func (n *narrator) draw(p *plot, step string) {
	if c, ok := p.chart(step, n.palette); ok {
		n.out.chart(c)
	}
	*p = plot{}
}

// tellOverride words an override that left no event.
func tellOverride(entry *journal.Entry) []Line {
	var text string
	switch {
	case entry.Struck != nil:
		text = fmt.Sprintf("%s takes back %s.", entry.Nick, rounds.Count(len(entry.Struck), "command"))
	case entry.Restored != nil:
		text = fmt.Sprintf("%s puts back %s.", entry.Nick, rounds.Count(len(entry.Restored), "command"))
	case len(entry.Replies) > 0 && entry.Replies[0].Audience == rounds.ToRoom:
		text = entry.Replies[0].Text
	default:
		return nil
	}
	return []Line{{Spans: []Span{{Text: text}}, Minor: true}}
}
