package live

import (
	"slices"
	"time"

	"rollbot/chat"
	"rollbot/internal/commands"
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/people"
	"rollbot/rounds"
)

// These are the panes that a page fetches while they are in sight.

// Screen is the CM's.
type Screen struct {
	// Fights are those to choose among, if several are open. All else is for the Chosen one, or for the table if that is 0.
	Fights  []int
	Chosen  int
	History []Question
	Queue   []Approval
	// QueueLeft counts those that wait behind the Queue.
	QueueLeft                                int
	Playing, Preparing, League, Rules, Setup []commands.Control
	// Kinds are those that a file's rows can be, the likeliest first.
	Kinds []Kind
}

// Approval is a character that awaits it, with all that it holds.
type Approval struct {
	rounds.Ref
	Player  string
	Lines   []string
	Control commands.Control
}

// controls returns those of the open game, as they must be sent.
func (v Viewer) controls(fight int) []commands.Control {
	return v.spelled(v.Catalog.Context(v.Action).AllControls(fight))
}

func (v Viewer) spelled(controls []commands.Control) []commands.Control {
	for i := range controls {
		controls[i].Line = v.Catalog.Prefix + controls[i].Line
	}
	return controls
}

func inPlace(controls []commands.Control, place commands.Place) []commands.Control {
	return lists.Filter(controls, func(c commands.Control) bool { return c.Place == place })
}

// Screen returns the CM's, for one of the open fights. With a number below 0 that is the first.
func (v Viewer) Screen(fight int) (screen Screen, err error) {
	if !v.isCM() {
		return screen, rounds.Refusef("Only a CM has that screen.")
	}
	err = v.open(v.Settings.Current(), func() {
		t := v.Table
		if open, _ := t.Game.Fights(t); len(open) > 1 && contract.TraitsOf(t.Game).HasTurns {
			screen.Fights, screen.Chosen = open, fight
			if fight != 0 && !slices.Contains(open, fight) {
				screen.Chosen = open[0]
			}
		}
		screen.History = v.withClosed(v.History(screen.Chosen))
		all := v.controls(screen.Chosen)
		screen.Playing, screen.Preparing = inPlace(all, commands.Playing), inPlace(all, commands.Preparing)
		screen.League = inPlace(all, commands.League)
		screen.Rules, screen.Setup = inPlace(all, commands.HouseRules), inPlace(all, commands.Setup)

		isNPC := func(kind *rounds.Kind) bool { return kind.NPC }
		screen.Kinds = lists.Map(lists.Distinct(append(lists.Filter(t.Kinds(), isNPC), t.Kinds()...)), kindOf)

		const mostQueued = 10
		t.Secrets = true
		waiting := unapproved(t)
		screen.QueueLeft = max(0, len(waiting)-mostQueued)
		for _, r := range waiting[:len(waiting)-screen.QueueLeft] {
			control := v.spelled([]commands.Control{v.Catalog.Context(v.Action).ApprovalControl(r)})[0]
			screen.Queue = append(screen.Queue, Approval{r.Head().Ref(), t.PlayerNick(r), commands.InFull(t, r), control})
		}
	})
	return screen, err
}

// Company is who is at a table, and what anyone can do there beside playing.
type Company struct {
	// Table has no panels.
	Table
	Prefix string
	CM     bool
	// Host is set for the host, at a table with no chat network.
	Host, Guest bool
	// Invitation is the path of a CM's current one, if they have any.
	Invitation string
	Until      time.Time
	People     []Person
	// LeftOut counts the people for whom the list has no room.
	LeftOut  int
	Controls []commands.Control
}

// Person is someone at the table.
type Person struct {
	// Handle names them and nobody else.
	Nick, Handle              string
	CM, Seated, Ignored, Self bool
	Characters                []string
	// Controls and Questions are for a CM who has chosen them.
	Controls  []commands.Control
	Questions []Question
}

// Company returns who is here, those with a seat first.
func (v Viewer) Company() (Company, error) {
	const mostPeople = 100
	c := Company{Table: v.outline(), Prefix: v.Catalog.Prefix, CM: v.isCM(), Guest: v.Pass.Guest}
	c.Host = v.Room.ID.Hosted() && v.Room.Speaker == v.Room.Host()
	if pass, token, found := v.Room.Passes.Invitation(c.Key, v.Room.Speaker); found && c.CM {
		c.Invitation, c.Until = token.Path(people.Invitation), pass.Until.In(c.Zone)
	}
	err := v.open(v.Settings.Current(), func() {
		everyone := v.Room.Everyone()
		seated, others := lists.Filter(everyone, v.hasSeat), slices.DeleteFunc(everyone, v.hasSeat)
		everyone = slices.Concat(seated, others, v.ignoredElsewhere())
		c.LeftOut = max(0, len(everyone)-mostPeople)
		c.People = lists.Map(everyone[:len(everyone)-c.LeftOut], v.person)
		c.Controls = lists.Filter(v.controls(0), func(control commands.Control) bool { return !c.CM || control.Place == commands.Dice })
	})
	return c, err
}

func (v Viewer) hasSeat(user chat.User) bool {
	id := v.Room.Known(user)
	return slices.ContainsFunc(v.Room.Seats(), func(seat people.Pass) bool { return seat.Person == id })
}

// ignoredElsewhere returns, to a CM, the ignored who are not here, so that they can be heard again.
func (v Viewer) ignoredElsewhere() (users []chat.User) {
	for _, id := range v.Settings.Ignored {
		if v.isCM() && !v.Room.Holds(id) {
			users = append(users, v.Room.SeatUser(id))
		}
	}
	return users
}

func (v Viewer) person(user chat.User) Person {
	id := v.Room.Known(user)
	p := Person{Nick: user.Nick, Handle: v.Room.Handle(user), CM: v.Room.IsCM(user), Seated: v.hasSeat(user), Self: id == v.Room.Speaker}
	p.Ignored = v.isCM() && v.Room.Ignores(user)
	if id != 0 {
		p.Characters = rounds.Names(offerable(v.Table.Owned(id)))
	}
	return p
}

// offerable returns the first few of some sheets that stand alone.
func offerable(records []rounds.Record) []rounds.Record {
	records = lists.Filter(records, standsAlone)
	return records[:min(len(records), 5)]
}

// Person returns what a CM can do about someone, and for them.
func (v Viewer) Person(handle string) (p Person, err error) {
	user, found := lists.Find(append(v.Room.Everyone(), v.ignoredElsewhere()...), func(u chat.User) bool { return v.Room.Handle(u) == handle })
	if !found || !v.isCM() {
		return p, ErrGone
	}
	err = v.open(v.Settings.Current(), func() {
		p = v.person(user)
		p.Controls = v.spelled(v.Catalog.Context(v.Action).PersonControls(user))
		p.Questions = v.withClosed(v.OnBehalfOf(v.Room.Known(user)))
	})
	return p, err
}

// ErrGone is for someone who is no longer at the table.
var ErrGone = rounds.Refusef("They are no longer here.")
