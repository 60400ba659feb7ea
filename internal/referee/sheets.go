package referee

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"rollbot/chat"
	"rollbot/internal/commands"
	"rollbot/internal/journal"
	"rollbot/internal/lists"
	"rollbot/internal/people"
	"rollbot/internal/sheetfile"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

// importer is the user in whose name files are imported.
var importer = chat.User{Nick: "import", Identity: "operator:import", Operator: true}

// Place is a game at a table, as whoever runs the bot names it.
type Place struct {
	// Room may have its network and a slash before it. Game is empty for the table's current one.
	Room, Game string
}

// find returns the room of a place, and reports whether it has a table. One that has
// none is on the database's only network, or else on fallback.
func find(tx *table.Tx, typed, fallback string) (room chat.Room, network string, exists bool, err error) {
	tables, err := tx.Tables()
	if err != nil {
		return room, "", false, err
	}
	var networks, numbered, matches []string
	wanted, name := "", typed
	if before, after, cut := strings.Cut(typed, "/"); cut && !strings.HasPrefix(typed, "#") {
		wanted, name = before, after
	}
	bare := func(name string) string { return strings.TrimPrefix(parser.Fold(name), "#") }
	for _, t := range tables {
		networks = lists.AppendNew(networks, t.Network)
		known := journal.IndexOf(tx.Draft(), t.ID).Room()
		unique := known
		if table.RoomOf(t).Numbered() {
			unique, numbered = t.Room, append(numbered, t.Network)
		}
		if t.Room != "" && (bare(known) == bare(name) || unique == name) && (wanted == "" || strings.EqualFold(wanted, t.Network)) {
			room, network = chat.Room{Name: known, Key: t.Room}, t.Network
			matches = append(matches, t.Network+"/"+unique)
		}
	}
	switch {
	case len(matches) == 1:
		return room, network, true, nil
	case len(matches) > 1:
		return room, "", false, fmt.Errorf("%s could be %s; say which", typed, rounds.Series(matches, "or"))
	case bare(name) == "":
		return room, "", false, errors.New("say which room, as in #arena")
	case wanted == "" && len(networks) > 1:
		return room, "", false, fmt.Errorf("no table is called %s; to make one, put its network first, as in %s/%[1]s", typed, networks[0])
	}
	network = cmp.Or(wanted, cmp.Or(networks...), fallback)
	if slices.Contains(numbered, network) && !(people.RoomID{Key: name}).Numbered() {
		return room, "", false, fmt.Errorf("no table is called %s; give a command in that channel first, or name it by its id", typed)
	}
	return chat.Room{Name: name, Key: parser.Fold(name)}, network, false, nil
}

// FindRoom returns the room that has a table and is called ROOM or NETWORK/ROOM.
func (r *Referee) FindRoom(typed string) (network string, room chat.Room, err error) {
	err = r.read(func(tx *table.Tx) (err error) {
		var exists bool
		room, network, exists, err = find(tx, typed, "")
		if err == nil && !exists {
			err = fmt.Errorf("no table is called %s; rollbot export --list shows those there are", typed)
		}
		return err
	})
	return network, room, err
}

func (r *Referee) gameOf(a *table.Action, name string) (*rounds.Game, error) {
	if name == "" {
		return a.Settings.Current(), nil
	}
	if game := a.Settings.GameCalled(parser.Fold(name)); game != nil {
		return game, nil
	}
	return nil, fmt.Errorf("there is no game %s", parser.Quote(name))
}

// Sheets returns all the sheets of a place, the secret ones too. Any goroutine may call it.
func (r *Referee) Sheets(place Place) (pack sheetfile.Pack, err error) {
	network, room, err := r.FindRoom(place.Room)
	if err != nil {
		return pack, err
	}
	err = r.read(func(tx *table.Tx) error {
		a := tx.Begin(people.RoomID{Network: network, Key: room.Key}, time.Now())
		game, err := r.gameOf(a, place.Game)
		if err != nil {
			return err
		}
		a.Open(game)
		return a.Guarded(func() error {
			pack = commands.Export(a.Table)
			return nil
		})
	})
	return pack, err
}

// Delivery is a file of sheets for a place.
type Delivery struct {
	Place
	commands.Import
	// DryRun says what would happen, and changes nothing.
	DryRun bool
	// Network is that of a new table in a database that has none.
	Network string
}

var errDryRun = errors.New("a dry run is not saved")

// Import makes or updates sheets, all or none, as one step of undo. It returns a report, which has
// the faults of a file that is refused, and what the room is to hear. Only the goroutine that writes may call it.
func (r *Referee) Import(now time.Time, d Delivery) (commands.ImportReport, []Outcome, error) {
	deliver := func(dryRun bool) (*batch, error) {
		b, _, err := r.update(now, func(b *batch) {
			err := b.deliver(&d)
			if err == nil && dryRun {
				err = errDryRun
			}
			b.Fail(err)
		})
		return b, err
	}
	if d.SkipFaulty {
		_, _ = deliver(true) // Whatever is left of its error is met again.
		d.DropFaulty()
	}
	b, err := deliver(d.DryRun)
	switch {
	case errors.Is(err, errDryRun):
		d.Report.Summary += " Nothing was saved."
		return d.Report, nil, nil
	case err != nil:
		return d.Report, nil, err
	}
	return d.Report, b.outcomes, nil
}

func (b *batch) deliver(d *Delivery) error {
	room, network, exists, err := find(&b.Tx, d.Room, d.Network)
	if err != nil {
		return err
	}
	a := b.begin(network, room, importer)
	a.Private, a.Room.KnowsAbsent = true, true
	game, err := b.referee.gameOf(a, cmp.Or(d.Game, d.Pack.Game))
	if err != nil {
		return err
	}
	if d.Pack.Game != "" && d.Pack.Game != game.Name {
		return fmt.Errorf("%s is for the %s game, and not for %s", d.File, d.Pack.Game, game.Name)
	}
	a.Log.Entry.Line = "import " + d.File
	c := &command{Action: a}
	b.identify(c, room, game)
	// Whoever runs the bot may take the time that a big file needs.
	c.Budget, c.Table.Budget = nil, nil
	c.plan = d.Request(game).Plan(c.context)
	if err := cmp.Or(c.Play(c.run), c.Remember("the import")); err != nil && d.Report.Faults != nil {
		return errors.New(rounds.Sentence(err))
	} else if err != nil {
		return errors.New(rounds.Sentence(err) + "\nNothing was imported.")
	}
	private := func(s rounds.Speech) bool { return s.Audience != rounds.ToRoom }
	b.conclude(a, false, slices.DeleteFunc(a.Table.Spoken(), private))
	if !exists {
		d.Report.Summary += fmt.Sprintf(" %s/%s is a new table.", network, room.Name)
	}
	return nil
}

// ImportBeside is Import for a goroutine other than Serve's, while that runs.
func (r *Referee) ImportBeside(ctx context.Context, d Delivery) (report commands.ImportReport, err error) {
	err = r.runErrand(ctx, func() (outcomes []Outcome, err error) {
		report, outcomes, err = r.Import(time.Now(), d)
		return outcomes, err
	})
	return report, err
}

// Rehearse has a table that a daemon wrote draw from a fresh seed. The stored one
// is dropped unrevealed, since the daemon still draws from it.
func (r *Referee) Rehearse(now time.Time, network string, room chat.Room) error {
	_, _, err := r.update(now, func(b *batch) {
		a := b.Begin(people.RoomID{Network: network, Key: room.Key}, now)
		if a.Dice.HasSeed() {
			a.Dice.DropSeed()
			a.SaveState()
		}
	})
	return err
}

// UserCalled returns who last had a nick on a network, if just one person did.
func (r *Referee) UserCalled(network, nick string) (user chat.User, found bool) {
	_ = r.read(func(tx *table.Tx) error { // Damage is reported by the command that meets it.
		book := tx.Book()
		user, found = tx.Memory.Presence.Directory(network, &book).LastCalled(nick)
		return nil
	})
	return user, found
}
