package web

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"rollbot/internal/journal"
	"rollbot/internal/live"
	"rollbot/internal/recap"
	"rollbot/rounds"
)

const (
	mostRecaps = 6
	// crowd is how many cards there are at most before they are made smaller.
	crowd = 6
	// mostBadges is how many effects a card names before it counts the rest.
	mostBadges = 3
	// longestUnchanged is how long a page with no deadline is left alone. Its times of day become dates.
	longestUnchanged = time.Hour
)

// stage is the fights of a table, as the board and the seats both show them.
type stage struct {
	live.Table
	Endings []ending
	Panels  []panel
	Recaps  []recap.Listing
	// lasts is how long it stays true if the table does not change.
	lasts time.Duration
}

// panel is one game, or one of its fights.
type panel struct {
	live.Panel
	// Phase is the display's, and not the view's.
	Phase, Title string
	Turns        []turn
	Places       []place
	Cards        deck
	Due          []due
}

type ending struct {
	recap.Ending
	Link string
}

type turn struct {
	rounds.Awaited
	Hue int
	// For is who must type it, if the name does not say.
	For string
}

type place struct {
	recap.Place
	Current bool
}

// deck is some cards. Scope sets their ids apart from those of the page's other decks.
type deck struct {
	Scope string
	// Compact is set for a fight of more than two, whose cards keep their gear folded.
	Crowded, Compact bool
	Cards            []card
}

type card struct {
	recap.Card
	Awaited, Hidden bool
	// Badges name the first few effects, and More counts the rest.
	Badges []string
	More   int
	// Gear is in sight, and Folded behind a button: the effects in full, and gear for which there is no room.
	Gear, Folded []string
}

type due struct {
	What, Left, At string
}

// stageOf lays out what a viewer may know, who may have buttons in place of commands.
func (s *Server) stageOf(t live.Table, palette recap.Palette, hasButtons bool) (stage, error) {
	st, now := stage{Table: t, lasts: longestUnchanged}, s.Desk.Now().In(t.Zone)
	for _, shown := range t.Panels {
		if hasButtons {
			shown.Summary, shown.Next = shown.PlainSummary, shown.Outlook
		}
		palette.Assign(slices.Concat(shown.Members, shown.Cast)...)
		st.Panels = append(st.Panels, newPanel(shown, palette, now))
		if shown.Due != nil {
			st.lasts = time.Minute
		}
	}
	endings, err := s.Library.Endings(t.ID, t.Live, palette)
	for _, ended := range endings {
		if ended.Game == t.Panels[0].Game {
			st.Endings = append(st.Endings, ending{ended, st.Link(journal.FightPage, ended.Number)})
		}
	}
	return st, err
}

// Link leads from one of the table's pages to another.
func (st stage) Link(kind journal.PageKind, number int) string {
	return "../" + st.Key.Path(journal.Page{Table: st.ID, Kind: kind, Number: number})
}

// Running reports whether the panel is of a fight in rounds that is open.
func (p panel) Running() bool {
	return p.HasTurns && p.Fight != 0
}

// Resting reports whether the panel is of a game that is between fights in rounds.
func (p panel) Resting() bool {
	return p.HasTurns && p.Fight == 0
}

func newPanel(shown live.Panel, palette recap.Palette, now time.Time) panel {
	p := panel{Panel: shown, Phase: shown.Display.Phase}
	if shown.Round > 0 {
		p.Title = fmt.Sprint("Round ", shown.Round)
		p.Summary = strings.TrimSpace(strings.TrimPrefix(p.Summary, p.Title+"."))
	}
	for i, shownPlace := range palette.Places(shown.Order) {
		shownPlace.Done = shownPlace.Done && i != shown.Current
		p.Places = append(p.Places, place{shownPlace, i == shown.Current})
	}
	for _, awaited := range shown.Awaited {
		next := turn{Awaited: awaited, Hue: palette.Hue(awaited.Name)}
		if awaited.Player == "" {
			next.For = "a CM"
		} else if !strings.EqualFold(awaited.Player, awaited.Name) {
			next.For = awaited.Player
		}
		p.Turns = append(p.Turns, next)
	}
	members := shown.Members
	if len(members) == 0 && shown.Fight == 0 {
		members = shown.Cast
	}
	p.Cards = newDeck(fmt.Sprint(shown.Game, shown.Fight), members, shown, palette)
	for _, d := range shown.Due {
		at := d.At.In(now.Location()).Format("Mon 2 Jan, 15:04 MST")
		p.Due = append(p.Due, due{d.What, timeLeft(d.At.Sub(now)), at})
	}
	return p
}

func newDeck(scope string, members []rounds.Member, shown live.Panel, palette recap.Palette) deck {
	d := deck{Scope: scope, Crowded: len(members) > crowd || shown.Several}
	d.Compact = shown.HasTurns && shown.Fight != 0 && (len(members) > 2 || shown.Several)
	for _, member := range palette.Cards(members) {
		c := card{Card: member, Awaited: isAwaited(member.Member, shown.View), Gear: shown.Gear[member.ID]}
		c.Hidden = slices.ContainsFunc(c.Gauges, func(g rounds.Gauge) bool { return g.Hidden && g.Max > 0 })
		c.More = max(0, len(c.Effects)-mostBadges)
		for _, effect := range c.Effects[:len(c.Effects)-c.More] {
			name, _, _ := strings.Cut(effect, " (")
			c.Badges = append(c.Badges, name)
		}
		if !slices.Equal(c.Badges, c.Effects) {
			c.Folded = c.Effects
		}
		if d.Compact {
			c.Gear, c.Folded = nil, slices.Concat(c.Folded, c.Gear)
		}
		d.Cards = append(d.Cards, c)
	}
	return d
}

// isAwaited includes those through whom an awaited player acts, such as avatars.
func isAwaited(m rounds.Member, view rounds.View) bool {
	return slices.ContainsFunc(view.Awaited, func(a rounds.Awaited) bool {
		shown := slices.ContainsFunc(view.Members, func(other rounds.Member) bool { return other.ID == a.ID })
		return a.ID == m.ID || !shown && a.Player != "" && a.Player == m.Player && m.Out == ""
	})
}

// clock gives a time with as much of its date as is not today's.
func clock(at, now time.Time) string {
	if at.Format(time.DateOnly) == now.Format(time.DateOnly) {
		return at.Format("15:04")
	}
	return at.Format("2 Jan")
}

func timeLeft(left time.Duration) string {
	switch minutes := int(left.Round(time.Minute) / time.Minute); {
	case left < time.Minute:
		return "under a minute"
	case minutes < 60:
		return fmt.Sprintf("%d min", minutes)
	case minutes < 24*60:
		return strings.TrimSuffix(fmt.Sprintf("%d h %d min", minutes/60, minutes%60), " 0 min")
	default:
		return strings.TrimSuffix(fmt.Sprintf("%s %d h", rounds.Count(minutes/(24*60), "day"), minutes/60%24), " 0 h")
	}
}
