package commands

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"rollbot/internal/notes"
	"rollbot/internal/sheetfile"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// These are for one person, at all tables together.
const (
	maxSaved      = 200
	maxSavedBytes = 64 << 10
	maxLibrary    = 1 << 20
)

var (
	savedArg   = &rounds.Arg{Name: "NAME", Optional: true}
	unsavedArg = &rounds.Arg{Name: "NAME", Form: rounds.Phrase}
	broughtArg = &rounds.Arg{Name: "NAME [as NEW]", Form: rounds.Text}

	asNewName = regexp.MustCompile(`(?i)^(.+) as (.+)$`)
)

func libraryCommands() []*Command {
	return []*Command{{
		Name: "save", Args: []*rounds.Arg{savedArg}, EditsSheets: true, ForNobody: true,
		Summary:  "Keeps a copy of your sheet, with all that it holds, in your library, which every table on this network can reach.",
		Examples: []string{"save Volt", "save"},
		Uses:     []Use{{Reach: table.Arrangement, Run: save}},
	}, {
		Name: "unsave", Args: []*rounds.Arg{unsavedArg}, EditsSheets: true, ForNobody: true,
		Summary:  "Takes a sheet out of your library.",
		Examples: []string{"unsave Volt"},
		Uses:     []Use{{Reach: table.Arrangement, Run: unsave}},
	}, {
		Name: "library", ForNobody: true,
		Summary:  "Tells you in private what is in your library.",
		Examples: []string{"library"},
		Uses:     []Use{{Reach: table.Lookup, Run: listLibrary}},
	}, {
		Name: "bring", Args: []*rounds.Arg{broughtArg}, EditsSheets: true, ForNobody: true,
		Summary:  "Makes a sheet from your library at this table, under the rules of !new.",
		Examples: []string{"bring Volt", "bring Volt as Amp"},
		Uses:     []Use{{Reach: table.Move, Run: bring}},
	}}
}

// shelved is a line of a library's list. The sheet itself is a note of its own.
type shelved struct {
	Game  string `json:"game"`
	Kind  string `json:"kind"`
	Name  string `json:"name"`
	Bytes int    `json:"bytes"`
}

func shelfNote(c *Context) notes.Note[[]shelved] {
	return notes.At[[]shelved](storage.Everywhere, "library", "list/").Numbered(uint64(c.Speaker))
}

func (s shelved) note(c *Context) notes.Note[sheetfile.Sheet] {
	return notes.At[sheetfile.Sheet](storage.Everywhere, "library", fmt.Sprintf("sheet/%d/%s/%s", c.Speaker, s.Game, parser.Fold(s.Name)))
}

func (s shelved) is(game, name string) bool {
	return s.Game == game && sameName(s.Name, name)
}

func save(c *Context) error {
	record := cmp.Or(rounds.Given[rounds.Record](c.Call, savedArg), c.Character())
	switch {
	case record == nil:
		return rounds.Refusef("You have no character. Name a sheet of yours, as in !save Volt")
	case !c.Controls(record):
		return rounds.Refusef("%s is not yours. Only its player can save it.", c.FullName(record))
	}
	data := withoutKeys(capture(c.Table, record), "player")
	encoded, err := json.Marshal(data)
	if err != nil {
		return err
	}
	line := shelved{c.Game.Name, data.Kind, data.Name, len(encoded)}
	shelf := slices.DeleteFunc(slices.Clone(shelfNote(c).Read(c.Notes)), func(old shelved) bool { return old.is(line.Game, line.Name) })
	replaced, size := len(shelf) < len(shelfNote(c).Read(c.Notes)), line.Bytes
	for _, other := range shelf {
		size += other.Bytes
	}
	switch {
	case line.Bytes > maxSavedBytes:
		return rounds.Refusef("%s is too big to save: the most is %d KiB. !delete some of what it holds.", data.Name, maxSavedBytes>>10)
	case len(shelf) >= maxSaved || size > maxLibrary:
		return rounds.Refusef("Your library is full: it holds %d sheets, or %d KiB. !unsave some first.", maxSaved, maxLibrary>>10)
	}
	c.Budget.Store(line.Bytes)
	line.note(c).Write(c.Notes, data)
	shelfNote(c).Write(c.Notes, append(shelf, line))
	if replaced {
		c.Sayf("%s saves %s, in place of the copy from before.", c.Who(), data.Name)
	} else {
		c.Sayf("%s saves %s. At any table, !bring %s makes it.", c.Who(), data.Name, rounds.Typed(data.Name))
	}
	return nil
}

// findShelved prefers a sheet of the table's game.
func findShelved(c *Context, name string) (shelved, error) {
	shelf := shelfNote(c).Read(c.Notes)
	at := slices.IndexFunc(shelf, func(s shelved) bool { return s.is(c.Game.Name, name) })
	if at < 0 {
		at = slices.IndexFunc(shelf, func(s shelved) bool { return sameName(s.Name, name) })
	}
	if at < 0 {
		return shelved{}, rounds.Refusef("Your library has no %s. !library lists it, and !save NAME adds to it.", parser.Quote(name))
	}
	return shelf[at], nil
}

func fromLibrary(c *Context, name string) (sheetfile.Sheet, bool) {
	line, err := findShelved(c, name)
	if err != nil || line.Game != c.Game.Name {
		return sheetfile.Sheet{}, false
	}
	return fitToTable(c, line.note(c).Read(c.Notes)), true
}

func unsave(c *Context) error {
	line, err := findShelved(c, c.Text(unsavedArg))
	if err != nil {
		return err
	}
	line.note(c).Erase(c.Notes)
	shelfNote(c).Update(c.Notes, func(shelf *[]shelved) {
		*shelf = slices.DeleteFunc(*shelf, func(other shelved) bool { return other == line })
	})
	c.Sayf("%s takes %s out of their library.", c.Who(), line.Name)
	return nil
}

// listLibrary answers in private, since a CM's library holds what is to come.
func listLibrary(c *Context) error {
	var items []string
	for _, line := range shelfNote(c).Read(c.Notes) {
		items = append(items, fmt.Sprintf("%s (%s %s)", line.Name, line.Game, line.Kind))
	}
	if items == nil {
		c.Tellf(rounds.ToSpeaker, "Your library is empty. !save NAME keeps a sheet there.")
	} else {
		c.Tellf(rounds.ToSpeaker, "Your library: %s.", fitted(items, ", ", 8*listWidth))
	}
	return nil
}

func bring(c *Context) error {
	name, newName := parser.Unquote(c.Text(broughtArg)), ""
	if _, err := findShelved(c, name); err != nil {
		if match := asNewName.FindStringSubmatch(c.Text(broughtArg)); match != nil {
			name, newName = parser.Unquote(match[1]), parser.Unquote(match[2])
		}
	}
	line, err := findShelved(c, name)
	if err != nil {
		return err
	}
	if line.Game != c.Game.Name {
		return rounds.Refusef("%s is for the %s game. Type !%[2]s bring %s", line.Name, line.Game, rounds.Typed(line.Name))
	}
	say := c.Reserve()
	data, _ := fromLibrary(c, name)
	made, err := remake(c, withoutKeys(data, "secret"), order{name: newName})
	if err == nil {
		say("%s brings %s", c.Who(), describe(c.Table, made[0]))
	}
	return err
}

// fitToTable leaves out of a saved sheet what another table had added, and says so.
func fitToTable(c *Context, data sheetfile.Sheet) sheetfile.Sheet {
	var leftOut []string
	var fit func(sheetfile.Sheet) sheetfile.Sheet
	fit = func(data sheetfile.Sheet) sheetfile.Sheet {
		kind, err := findKind(c.Table, data.Kind)
		if err != nil {
			return data // Making it will be refused.
		}
		fitted := sheetfile.Sheet{Kind: data.Kind, Name: data.Name}
		for _, value := range data.Values {
			if _, err := c.Field(kind, value.Key); err == nil {
				fitted.Values = append(fitted.Values, value)
			} else if !slices.Contains(leftOut, value.Key) {
				leftOut = append(leftOut, value.Key)
			}
		}
		for _, held := range data.Holds {
			if _, err := findKind(c.Table, held.Kind); err == nil {
				fitted.Holds = append(fitted.Holds, fit(held))
			} else {
				leftOut = append(leftOut, held.Name)
			}
		}
		return fitted
	}
	data = fit(data)
	if leftOut != nil {
		c.Sayf("This table has no place for %s; the library still has them.", rounds.Some(leftOut, "or"))
	}
	return data
}
