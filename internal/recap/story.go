package recap

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"rollbot/parser"
	"rollbot/rounds"
)

// layout sets the parts of a story in one format.
type layout interface {
	opening(opening)
	heading(heading)
	paragraph(paragraph)
	speech(talkLine)
	standings(standings)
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

// paragraph is one move with what came of it, or a whole fight of a game without turns.
type paragraph struct {
	// Clock is empty if it has not moved.
	Clock string
	Lines []Line
	// Commands are what was typed, and Overriders the CMs who bent the rules.
	Commands, Overriders []string
	Undone               bool
	// Prose is set if the lines run on as one paragraph.
	Prose bool
}

// talkLine is a line of talk.
type talkLine struct {
	Clock, Speaker string
	Hue            int
	Line           Line
	// Action is set for "/me".
	Action bool
}

// standings are how everyone fares at the end of something.
type standings struct {
	Title string
	Cards []Card
	Lists []list
}

type list struct {
	Title string
	Lines []Line
}

// timestamp is when something happened. In a game with turns its week is zero.
type timestamp struct {
	week weekLabel
	time time.Time
}

// narrator divides entries and talk into the parts of a story.
type narrator struct {
	*summary
	out   layout
	queue queue
	// weeks holds the current week of each game without turns.
	weeks map[string]*week
	// latest is the last fight in which something happened. What is of no fight goes with it.
	latest *fight

	// These are as of the last thing written.
	clock, day, week string
}

func narrate(r *reader, out layout) {
	n := &narrator{summary: summarize(r), out: out, weeks: map[string]*week{}}
	if r.ctx.Err() != nil {
		return
	}
	n.queue.head = n.headFight
	out.opening(n.opening())
	r.replay("writing", listener{time: n.endCalendarWeeks, entry: n.entry, talk: n.talk})
	for _, s := range n.queue.sections {
		n.putChart(s, &s.health, "round")
	}
	for _, game := range n.games {
		if w := n.weeks[game]; w != nil {
			if w.name != "" {
				n.endWeek(w, "So far this week", w.roster.standings())
			}
			n.putChart(n.queue.tail(), &w.plot, "week")
		}
	}
	n.queue.writeDownTo(-1)
	out.closing(n.closing())
}

func (n *narrator) timestampOf(who *roster, at time.Time) timestamp {
	if who.HasTurns {
		return timestamp{time: at}
	}
	return timestamp{n.weekAt(who, at), at}
}

// enterWeek notes that a week has something to tell, and so will need an end.
func (n *narrator) enterWeek(who *roster, at timestamp) {
	if !who.HasTurns {
		n.weekOf(who).name = at.week.name
	}
}

func (n *narrator) headWeek(week string) {
	if week != "" && week != n.week {
		n.week, n.day = week, ""
		n.out.heading(heading{Text: week, Chapter: true})
	}
}

// headDate heads a new week or day if there is one, and returns the time if it has changed.
func (n *narrator) headDate(at timestamp) string {
	n.headWeek(at.week.name)
	spansDays := n.week != "" || n.to.Sub(n.from) >= oneSitting
	if day := at.time.Format("Monday 2 January 2006"); day != n.day && spansDays {
		n.day, n.clock = day, ""
		n.out.heading(heading{Text: day})
	}
	if clock := at.time.Format("15:04"); clock != n.clock {
		n.clock = clock
		return clock
	}
	return ""
}

// sectionFor returns where something belongs that is of a fight, or of none.
func (n *narrator) sectionFor(f *fight, at timestamp) *section {
	if f == nil {
		if s := n.queue.of(n.latest); s != nil && at.week.name == "" {
			return s
		}
		return n.queue.tail()
	}
	s := n.queue.open(f)
	if s.began == (timestamp{}) {
		s.began = at
	}
	if at.week.name == "" {
		n.latest = f
	}
	return s
}

func (n *narrator) talk(said remark) {
	if !isDialogue(said) {
		return
	}
	at := n.timestampOf(said.roster, said.Time)
	n.enterWeek(said.roster, at)
	line := talkLine{Speaker: said.Nick, Line: Line{Spans: talkSpans(said.Text)}, Action: said.Action}
	// What is all aside is the player's own.
	if slices.ContainsFunc(line.Line.Spans, func(s Span) bool { return !s.Aside && strings.TrimSpace(s.Text) != "" }) {
		line.Speaker = cmp.Or(n.firstPlayed[nickKey{said.roster.name, parser.Fold(said.Nick)}], said.Nick)
		if said.character != nil {
			line.Speaker = said.character.name
		}
	}
	var own *fight
	if said.character != nil {
		own = said.character.lastFight()
	}
	n.putTalk(line, own, at)
}

// said tells a //say as its character's talk. It has no words if their author has been forgotten.
func (n *narrator) said(rec record) {
	if e, at := rec.events[0], n.timestampOf(rec.roster, rec.Time); e.What != "" {
		n.enterWeek(rec.roster, at)
		n.putTalk(talkLine{Speaker: e.Actor.Name, Line: Line{Spans: talkSpans(e.What)}}, e.fight, at)
	}
}

// putTalk puts a line with its speaker's fight, if there is one.
func (n *narrator) putTalk(line talkLine, own *fight, at timestamp) {
	line.Hue = n.palette.Hue(line.Speaker)
	s := n.sectionFor(nil, at)
	if at.week.name == "" {
		s = cmp.Or(n.queue.of(own), s)
	}
	n.queue.put(s, 1, func() {
		line.Clock = n.headDate(at)
		n.out.speech(line)
	})
	n.queue.release()
}

// putParagraph queues a paragraph, which may be changed or emptied until it is written.
func (n *narrator) putParagraph(s *section, at timestamp, p *paragraph) {
	n.queue.put(s, 1+len(p.Lines), func() {
		if p.Lines != nil {
			p.Clock = n.headDate(at)
			n.out.paragraph(*p)
		}
	})
}

func (n *narrator) putStandings(s *section, st standings) {
	size := len(st.Cards)
	for _, l := range st.Lists {
		size += len(l.Lines)
	}
	if size > 0 {
		n.queue.put(s, size, func() { n.out.standings(st) })
	}
}

// cards prepares the members of a standing. Their notes are those of their stored standings, if any.
func (n *narrator) cards(who *roster, members []rounds.Member) []Card {
	cards := n.palette.Cards(members)
	for i := range cards {
		card, s := &cards[i], who.find(cards[i].Ref)
		card.Notes = slices.Clip(s.standing.Notes)
		if s.holder != nil && !who.HasTurns {
			card.Notes = append(card.Notes, "serves "+s.holder.name)
		}
		// The word for hidden health would only say again that its bearer has fallen.
		if card.Out != "" && len(card.Bars) > 0 && card.Bars[0].Veiled && card.Bars[0].Text == emptyHealth.Word {
			card.Bars[0].Text, card.Out = card.Out, ""
		}
	}
	return cards
}

// putChart charts a plot, and empties it.
func (n *narrator) putChart(s *section, p *plot, step string) {
	if c, ok := p.chart(step, n.palette); ok {
		n.queue.put(s, mostSamples, func() { n.out.chart(c) })
	}
	*p = plot{}
}
