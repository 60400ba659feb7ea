// Package live gathers what a page shows of a table now: for the room, or for one
// person at their seat. What a viewer may not know is left out here, so that no
// page has to hide it. Nothing in it changes a table.
package live

import (
	"slices"
	"time"

	"rollbot/internal/budget"
	"rollbot/internal/commands"
	"rollbot/internal/contract"
	"rollbot/internal/journal"
	"rollbot/internal/lists"
	"rollbot/internal/people"
	"rollbot/internal/questions"
	"rollbot/internal/recap"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/rounds"
	"rollbot/storage"
)

// Table is what a viewer may know of a table.
type Table struct {
	recap.Live
	ID storage.TableID
	// Key is that of the table's links.
	Key journal.LinkKey
	// HasLeague is set if the current game has one.
	HasLeague bool
	// System names the current game, if that is the table's own.
	System string
	// Panels are the current game, or each of its several fights, and then the other games' fights.
	Panels []Panel
}

// Panel is one fight, or a game that has no more than one.
type Panel struct {
	Game string
	// Several is set if the game has other fights open beside this one.
	Several bool
	// HasTurns is set if the game's fights are played in rounds, at one sitting.
	HasTurns bool
	rounds.View
	rounds.Display
	// PlainSummary and Outlook are Summary and Next for a reader who has buttons.
	PlainSummary, Outlook string
}

// Snapshot is a table as one read transaction has it. Its viewers share what has been decoded.
type Snapshot struct {
	Tx      *table.Tx
	Catalog *commands.Catalog
	ID      storage.TableID
	Now     time.Time
}

// Viewer looks at one table, through an action that will not be saved, and whose
// entry has the number of the table's last.
type Viewer struct {
	questions.Asker
	// Pass is the seat of the action's speaker, if it has one.
	Pass people.Pass
	// anyCM gives a viewer who is nobody the rights of a CM.
	anyCM bool
}

func (s Snapshot) viewer() (v Viewer, err error) {
	a, ok := s.Tx.BeginAt(s.ID, s.Now)
	if !ok {
		return v, table.ErrNoSeat
	}
	a.Log.Entry.Number, err = s.Tx.LastEntry(s.ID)
	return Viewer{Asker: questions.Asker{Action: a, Catalog: s.Catalog}}, err
}

// Board returns what anyone may know of the table.
func (s Snapshot) Board() (Table, error) {
	v, err := s.viewer()
	if err != nil {
		return Table{}, err
	}
	return v.table()
}

// Viewer returns the holder of a seat with the rights that they have now, or table.ErrNoSeat.
func (s Snapshot) Viewer(seat people.Token) (Viewer, error) {
	v, err := s.viewer()
	if err == nil {
		v.Pass, err = v.SpeakFrom(seat)
	}
	return v, err
}

func (v Viewer) isCM() bool {
	return v.anyCM || v.Room.Speaker != 0 && v.Room.IsCM(v.Room.User)
}

// open turns to a game, and runs look on it. The view of a table is never refused as too much.
func (v Viewer) open(game *rounds.Game, look func()) error {
	v.Budget = budget.Final(true)
	v.Open(game)
	v.Table.Unveiled = v.isCM()
	err := v.Guarded(func() error {
		look()
		return nil
	})
	if err == nil {
		v.KeepDecoded()
	}
	return err
}

// eachGame runs look on the current game, and then on each other that has a fight open.
func (v Viewer) eachGame(look func(open []int)) error {
	current := v.Settings.Current()
	others := lists.Filter(v.Settings.Games(), func(g *rounds.Game) bool { return g != current })
	for _, game := range slices.Insert(others, 0, current) {
		err := v.open(game, func() {
			if open, _ := game.Fights(v.Table); game == current || len(open) > 0 {
				look(open)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// spell gives the commands in a text of the open game's as they must be typed.
func (v Viewer) spell(text string) string {
	return v.Catalog.Spell(speech.Text(text), v.Table.Game, v.Settings.Current()).Plain()
}

// outline is the table without its panels.
func (v Viewer) outline() Table {
	game, system := v.Settings.Current(), ""
	if contract.TraitsOf(game).System != nil {
		system = game.Name
	}
	return Table{ID: v.ID(), Key: v.Log.Index().LinkKey(), HasLeague: contract.TraitsOf(game).HasTurns, System: system, Live: recap.Live{
		Entries: v.Log.Entry.Number, Room: v.Log.RoomName(), Zone: v.Settings.Zone(),
		Recording: v.Settings.Recording, Fights: v.Settings.Fights, Scenes: v.Settings.Scenes,
	}}
}

func (v Viewer) table() (Table, error) {
	shown := v.outline()
	err := v.eachGame(func(open []int) { shown.Panels = append(shown.Panels, v.panels(open)...) })
	return shown, err
}

func (v Viewer) panels(open []int) (panels []Panel) {
	hasTurns := contract.TraitsOf(v.Table.Game).HasTurns
	if !hasTurns || len(open) < 2 {
		open = []int{0}
	}
	for _, v.Table.Focus = range open {
		panel := v.panel()
		panel.HasTurns, panel.Several = hasTurns, len(open) > 1
		panels = append(panels, panel)
	}
	v.Table.Focus = 0
	return panels
}

func (v Viewer) panel() Panel {
	t := v.Table
	p := Panel{Game: t.Game.Name, View: t.Game.View(t), Display: contract.Of(t.Game).Present(t)}
	p.Members, p.Cast = v.members(p.Members), v.members(p.Cast)
	p.PlainSummary, p.Outlook = speech.Text(p.Summary).WithoutAdvice().Plain(), commands.PlainWords(p.Next)
	p.Summary, p.Next, p.Awaited = v.spell(p.Summary), v.spell(speech.Own(p.Next)), slices.Clone(p.Awaited)
	for i, awaited := range p.Awaited {
		p.Awaited[i].Options = nil
		for _, option := range awaited.Options {
			option.Command = v.spell(speech.Command(actingFor(awaited) + option.Command))
			p.Awaited[i].Options = append(p.Awaited[i].Options, option)
		}
	}
	return p
}

func (v Viewer) members(members []rounds.Member) []rounds.Member {
	if !v.isCM() {
		members = rounds.View{Members: members}.Public().Members
	}
	members = commands.WithApprovals(v.Table, members)
	for i, member := range members {
		if member.ID != 0 {
			members[i].Notes = slices.Concat(member.Notes, v.Table.Possessions(v.Table.Sheet(member.ID)))
		}
	}
	return members
}

// actingFor returns what a CM types before the command of a sheet that has no player.
func actingFor(who rounds.Awaited) string {
	if who.Player != "" {
		return ""
	}
	return "as " + rounds.Typed(who.Name) + " "
}
