package live

import (
	"cmp"
	"strings"

	"rollbot/internal/commands"
	"rollbot/internal/lists"
	"rollbot/internal/sheetfile"
	"rollbot/parser"
	"rollbot/rounds"
)

// mostListed is how many sheets of a kind are listed. A search finds the others.
const mostListed = 60

// Sheets is a list of the current game's sheets.
type Sheets struct {
	Search string
	Groups []Group
	// New are the kinds that the viewer can make, with no holder. If they can make none now, Obstacle says why.
	New      []Kind
	Obstacle string
	Library  []Saved
}

// Kind is a kind of sheet, with the word that a page has for it.
type Kind struct {
	Name, Label string
}

// kindOf spells out a name that is short for an alias, as char is.
func kindOf(kind *rounds.Kind) Kind {
	if kind.Name == "npc" {
		return Kind{kind.Name, "NPC"}
	}
	long := lists.First(kind.Aliases, func(alias string) bool { return strings.HasPrefix(alias, kind.Name) })
	return Kind{kind.Name, cmp.Or(long, kind.Name)}
}

// Saved is a sheet in the viewer's library.
type Saved struct {
	Name     string
	Controls []commands.Control
}

// Group is the viewer's own sheets, or those of a kind.
type Group struct {
	Title  string
	Sheets []Listed
	// More counts those that are left out.
	More int
}

// Listed is a sheet in a list.
type Listed struct {
	rounds.Ref
	Kind            Kind
	Player, Summary string
	Secret          bool
}

// sheets runs look on the current game, in which a CM meets all that is secret or hidden.
func (v Viewer) sheets(look func(*rounds.Table)) error {
	return v.open(v.Settings.Current(), func() {
		v.Table.Secrets = v.isCM()
		look(v.Table)
	})
}

func (v Viewer) listed(records []rounds.Record) (listed []Listed) {
	t := v.Table
	for _, r := range commands.Present(t, records) {
		summary := t.Describe(r)
		if r.Head().Holder == 0 && t.NeedApproved(r) != nil {
			summary = "Awaits approval. " + summary
		}
		listed = append(listed, Listed{r.Head().Ref(), kindOf(t.KindOf(r)), t.PlayerNick(r), summary, r.Head().Secret})
	}
	return listed
}

// Sheets lists the sheets that have no holder, or all whose names start with a text.
func (v Viewer) Sheets(search string) (list Sheets, err error) {
	list.Search = parser.Clean(search)
	add := func(title string, records []rounds.Record, more int) {
		shown := min(len(records), mostListed)
		if shown > 0 {
			list.Groups = append(list.Groups, Group{title, v.listed(records[:shown]), more + len(records) - shown})
		}
	}
	err = v.sheets(func(t *rounds.Table) {
		if list.Search != "" {
			add("Found", t.StartingWith(list.Search), 0)
		} else {
			add("Yours", lists.Filter(t.Owned(v.Room.Speaker), standsAlone), 0)
		}
		list.Obstacle = v.editingObstacle()
		c := v.Catalog.Context(v.Action)
		for _, saved := range c.Library() {
			list.Library = append(list.Library, Saved{saved.Name, v.spelled(c.LibraryControls(saved))})
		}
		for _, kind := range t.Kinds() {
			if kind.HeldBy != nil && !kind.Loose {
				continue
			}
			if v.isCM() || !kind.CMOnly && kind.HeldBy == nil && !kind.NPC && list.Obstacle == "" {
				list.New = append(list.New, kindOf(kind))
			}
			if list.Search == "" {
				first, all := t.First(kind.Name, 4*mostListed)
				isOthers := func(r rounds.Record) bool { return standsAlone(r) && r.Head().Player != v.Room.Speaker }
				add(kindOf(kind).Label+"s", lists.Filter(first, isOthers), all-len(first))
			}
		}
	})
	return list, err
}

func standsAlone(r rounds.Record) bool {
	return r.Head().Holder == 0
}

// NeedCM refuses anyone but a CM the files of sheets and of systems.
func (v Viewer) NeedCM() error {
	if !v.isCM() {
		return rounds.Refusef("Only a CM may upload or download files.")
	}
	return nil
}

// Export returns all of the current game's sheets, to a CM.
func (v Viewer) Export() (pack sheetfile.Pack, err error) {
	if err := v.NeedCM(); err != nil {
		return pack, err
	}
	err = v.sheets(func(t *rounds.Table) { pack = commands.Export(t) })
	return pack, err
}
