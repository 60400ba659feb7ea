package commands

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"rollbot/internal/lists"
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

var libraryCommands = []*Command{{
	Name: "save", Args: []*rounds.Arg{savedArg}, Scope: Sheets, RefusedInAs: true,
	Summary:  "Keeps a copy of your sheet, with all that it holds, in your library, which every table on this network can reach.",
	Examples: []string{"save Volt", "save"},
	Uses:     []Use{{Reach: table.Arrangement, Run: save}},
}, {
	Name: "unsave", Args: []*rounds.Arg{unsavedArg}, Scope: Sheets, RefusedInAs: true,
	Summary:  "Takes a sheet out of your library.",
	Examples: []string{"unsave Volt"},
	Uses:     []Use{{Reach: table.Arrangement, Run: unsave}},
}, {
	Name: "library", RefusedInAs: true,
	Summary: "Tells you in private what is in your library.",
	Uses:    []Use{{Reach: table.Lookup, Run: listLibrary}},
}, {
	Name: "bring", Args: []*rounds.Arg{broughtArg}, Scope: Sheets, RefusedInAs: true,
	Summary:  "Makes a sheet from your library at this table, under the rules of !new.",
	Examples: []string{"bring Volt", "bring Volt as Amp"},
	Uses:     []Use{{Reach: table.Move, Run: bring}},
}}

// SavedSheet is a line of a library's list. The sheet itself is a note of its own.
type SavedSheet struct {
	Game  string `json:"game"`
	Kind  string `json:"kind"`
	Name  string `json:"name"`
	Bytes int    `json:"bytes"`
}

func libraryNote(c *Context) notes.Note[[]SavedSheet] {
	return notes.At[[]SavedSheet](storage.Everywhere, "library", "list/").Numbered(uint64(c.Speaker))
}

// Library lists what the speaker has saved for the open game.
func (c *Context) Library() []SavedSheet {
	return lists.Filter(libraryNote(c).Read(c.Notes), func(s SavedSheet) bool { return s.Game == c.Game.Name })
}

func (s SavedSheet) note(c *Context) notes.Note[sheetfile.Sheet] {
	key := fmt.Sprintf("sheet/%d/%s/%s", c.Speaker, s.Game, parser.Fold(s.Name))
	return notes.At[sheetfile.Sheet](storage.Everywhere, "library", key)
}

func (s SavedSheet) is(game, name string) bool {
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
	data := captureAfresh(c, record)
	encoded, err := json.Marshal(data)
	if err != nil {
		return err
	}
	line := SavedSheet{c.Game.Name, data.Kind, data.Name, len(encoded)}
	before := libraryNote(c).Read(c.Notes)
	shelf := lists.Filter(before, func(old SavedSheet) bool { return !old.is(line.Game, line.Name) })
	size := line.Bytes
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
	libraryNote(c).Write(c.Notes, append(shelf, line))
	if len(shelf) < len(before) {
		c.Sayf("%s saves %s, in place of the copy from before.", c.Who(), data.Name)
	} else {
		c.Sayf("%s saves %s. At any table, !bring %s makes it.", c.Who(), data.Name, rounds.Typed(data.Name))
	}
	return nil
}

// findSaved prefers a sheet of the table's game.
func findSaved(c *Context, name string) (SavedSheet, error) {
	shelf := libraryNote(c).Read(c.Notes)
	line, found := lists.Find(shelf, func(s SavedSheet) bool { return s.is(c.Game.Name, name) })
	if !found {
		line, found = lists.Find(shelf, func(s SavedSheet) bool { return sameName(s.Name, name) })
	}
	if !found {
		return line, rounds.Refusef("Your library has no %s. !library lists it, and !save NAME adds to it.", parser.Quote(name))
	}
	return line, nil
}

func unsave(c *Context) error {
	line, err := findSaved(c, c.Text(unsavedArg))
	if err != nil {
		return err
	}
	line.note(c).Erase(c.Notes)
	libraryNote(c).Update(c.Notes, func(shelf *[]SavedSheet) {
		*shelf = slices.DeleteFunc(*shelf, func(other SavedSheet) bool { return other == line })
	})
	c.Sayf("%s takes %s out of their library.", c.Who(), line.Name)
	return nil
}

// listLibrary answers in private, since a CM's library holds what is to come.
func listLibrary(c *Context) error {
	items := lists.Map(libraryNote(c).Read(c.Notes), func(s SavedSheet) string {
		return fmt.Sprintf("%s (%s %s)", s.Name, s.Game, s.Kind)
	})
	if items == nil {
		c.Tellf(rounds.ToSpeaker, "Your library is empty. !save NAME keeps a sheet there.")
	} else {
		c.Tellf(rounds.ToSpeaker, "Your library: %s.", fitted(items, ", ", 8*listWidth))
	}
	return nil
}

func bring(c *Context) error {
	name, newName := parser.Unquote(c.Text(broughtArg)), ""
	line, err := findSaved(c, name)
	if match := asNewName.FindStringSubmatch(c.Text(broughtArg)); err != nil && match != nil {
		line, err = findSaved(c, parser.Unquote(match[1]))
		newName = parser.Unquote(match[2])
	}
	if err != nil {
		return err
	}
	if line.Game != c.Game.Name {
		return rounds.Refusef("%s is for the %s game. Type !%[2]s bring %s", line.Name, line.Game, rounds.Typed(line.Name))
	}
	say := c.Reserve()
	made, err := remake(c, withoutKeys(line.read(c), "secret"), sheetOrder{name: newName})
	if err == nil {
		say("%s brings %s", c.Who(), describe(c.Table, made[0]))
	}
	return err
}

// read returns a saved sheet without what another table had added, and says what that is.
func (s SavedSheet) read(c *Context) sheetfile.Sheet {
	var leftOut []string
	data := fitToTable(c, s.note(c).Read(c.Notes), &leftOut)
	if leftOut != nil {
		c.Sayf("This table has no place for %s; the library still has them.", rounds.Some(leftOut, "or"))
	}
	return data
}

func fitToTable(c *Context, data sheetfile.Sheet, leftOut *[]string) sheetfile.Sheet {
	kind := c.KindCalled(data.Kind)
	if kind == nil {
		return data // Making it will be refused.
	}
	fitted := sheetfile.Sheet{Kind: data.Kind, Name: data.Name}
	for _, value := range data.Values {
		if _, err := c.Field(kind, value.Key); err == nil {
			fitted.Values = append(fitted.Values, value)
		} else {
			*leftOut = lists.AppendNew(*leftOut, value.Key)
		}
	}
	for _, held := range data.Holds {
		if c.KindCalled(held.Kind) != nil {
			fitted.Holds = append(fitted.Holds, fitToTable(c, held, leftOut))
		} else {
			*leftOut = append(*leftOut, held.Name)
		}
	}
	return fitted
}
