package referee

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"rollbot/chat"
	"rollbot/internal/journal"
	"rollbot/internal/recap"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

const linksReset rounds.EventKind = "links.reset"

var resetArg = &rounds.Arg{Name: "reset", Form: rounds.Keyword, Optional: true}

func boardCommands() []*rounds.Command {
	return []*rounds.Command{{
		Name: "board", Args: []*rounds.Arg{resetArg},
		Summary:  "Gives the link to this table's live board. With reset, a CM voids all the links so far, those to recaps too.",
		Examples: []string{"board reset", "board"},
		Run:      general((*action).board),
	}}
}

func (a *action) board(c *rounds.Call) error {
	a.effect = looksUp
	switch {
	case c.Has(resetArg):
		if err := override(c, "reset the board's link"); err != nil {
			return err
		}
		a.effect = arranges
		a.index().ResetLinks()
		c.Narrate(rounds.Event{Kind: linksReset}, "%s voids the old links to the board and the recaps.", c.Who())
	case a.options.WebURL != "":
	case a.options.Local:
		return rounds.Refusef("The board is off. Start with rollbot play --web to see it; !status says where things stand.")
	default:
		return rounds.Refusef("The board is off, until whoever runs the bot turns its web server on. !status says where things stand.")
	}
	if link := a.link(journal.Page{Kind: journal.BoardPage}); link != "" {
		c.Sayf("The live board: %s", link)
	}
	return nil
}

// link returns the address of one of the table's pages, if they are served.
func (a *action) link(page journal.Page) string {
	if a.options.WebURL == "" {
		return ""
	}
	if len(a.index().LinkKey()) == 0 {
		a.index().ResetLinks()
	}
	page.Table = a.tableID
	return a.options.WebURL + "/" + a.index().LinkKey().Path(page)
}

// BoardLink returns the link to a room's board, before anyone has asked there.
func (r *Referee) BoardLink(network string, room chat.Room) (link string, err error) {
	err = r.db.Update(func(tx *storage.Tx) error {
		b := &batch{Referee: r, tx: tx}
		a := b.at(network, room, chat.User{})
		if a.tableID == storage.Everywhere {
			if a.tableID, err = tx.AddTable(network, room.Key); err != nil {
				return err
			}
			a.index().SetRoom(room.Name)
		}
		link = a.link(journal.Page{Kind: journal.BoardPage})
		return cmp.Or(b.err, a.book.draft.Merge())
	})
	return link, err
}

// peek runs look on a table as it was last saved. It leaves alone all that the
// writer changes in memory, so any goroutine may call it.
func (r *Referee) peek(table storage.TableID, now time.Time, look func(*action) error) error {
	reader := &Referee{options: r.options, db: r.db, commands: r.commands, rules: r.rules}
	return r.db.View(func(tx *storage.Tx) error {
		b := &batch{Referee: reader, tx: tx, now: now}
		a := b.begin(b.roomOf(table), table, now)
		a.allot(true)
		a.budget.Finalize()
		a.open(a.current())
		return cmp.Or(a.guarded(func() error { return look(a) }), b.err)
	})
}

// Zone returns a table's time zone. Any goroutine may call it.
func (r *Referee) Zone(table storage.TableID) (zone *time.Location, err error) {
	err = r.peek(table, time.Time{}, func(a *action) error {
		zone = a.zone()
		return nil
	})
	return zone, err
}

func (a *action) zone() *time.Location {
	i := slices.IndexFunc(rounds.CommonRules, func(rule *rounds.Rule) bool { return rule.Name == "timezone" })
	if zone, err := parser.Zone(a.RuleValue(rounds.CommonRules[i])); err == nil {
		return zone
	}
	return time.UTC
}

// Look returns what the room may know of a table now. Any goroutine may call it.
func (r *Referee) Look(table storage.TableID, now time.Time) (live recap.Live, err error) {
	err = r.peek(table, now, func(a *action) error {
		live = recap.Live{
			Room: a.roomName(), Zone: a.zone(), Recording: a.settings.Recording,
			Fights: a.settings.Fights, Scenes: a.settings.Scenes, Games: []recap.LiveGame{a.liveGame()},
		}
		for _, game := range r.options.Games {
			a.open(game)
			if open, _ := game.Fights(a.table); len(open) > 0 && game != a.current() {
				live.Games = append(live.Games, a.liveGame())
			}
		}
		live.Entries, err = a.tx.LastEntry(table)
		return err
	})
	return live, err
}

// liveGame spells the view's commands as they must be typed.
func (a *action) liveGame() recap.LiveGame {
	spell := func(text string) string { return a.respell(strings.ReplaceAll(text, rounds.BoldMark, "")) }
	view := a.game.View(a.table).Public()
	view.Summary, view.Next, view.Awaited = spell(view.Summary), spell(view.Next), slices.Clone(view.Awaited)
	for i, awaited := range view.Awaited {
		prefix := "!"
		if awaited.Player == "" {
			prefix = "!as " + rounds.Typed(awaited.Name) + " "
		}
		view.Awaited[i].Options = nil
		for _, option := range awaited.Options {
			view.Awaited[i].Options = append(view.Awaited[i].Options, rounds.Option{Command: spell(prefix + option.Command), Hint: option.Hint})
		}
	}
	return recap.LiveGame{Name: a.game.Name, View: view}
}
