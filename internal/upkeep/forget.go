package upkeep

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/journal"
	"rollbot/internal/notes"
	"rollbot/internal/people"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// Forgetting says whom Forget forgets.
type Forgetting struct {
	// Who are nicks, identities or "person:N". All of them are taken for one human.
	Who []string
	// Network may be empty if they were on only one.
	Network string
}

// Forgotten is what Forget did.
type Forgotten struct {
	Report string
	// People are who they were. One who only ever talked is nobody.
	People []people.Record
}

type forgetter struct {
	eraser
	people []people.Record
	// tables are those of their network.
	tables        map[storage.TableID]bool
	entries, talk int
}

// Forget removes someone's identities, talk, macros, library and seats, and puts a
// stand-in for their nick. Their dice and sheets stay, so that the games are whole.
func (j Job) Forget(ctx context.Context, what Forgetting) (Forgotten, error) {
	f := &forgetter{tables: map[storage.TableID]bool{}}
	tables, err := Tables(j.DB)
	if err == nil {
		err = read(j.DB, func(_ *storage.Tx, book *notes.Book) error { return f.find(people.Everybody(book), tables, what) })
	}
	if err != nil {
		return Forgotten{}, err
	}
	// Nicks that they had later may be in what others said earlier.
	err = j.DB.Rewrite(ctx, storage.Edit{DryRun: true, Entry: f.learnFromEntry, Note: f.learnFromNote})
	if err == nil && f.people == nil && f.talk == 0 {
		err = fmt.Errorf("the database knows nobody called %s", rounds.Series(what.Who, "or"))
	}
	if err != nil {
		return Forgotten{}, err
	}
	f.talk = 0
	err = j.rewrite(ctx, storage.Edit{Entry: f.entry, Note: f.note, Record: f.record, Label: f.label})
	return Forgotten{People: f.people, Report: fmt.Sprintf("%s is now %s. Their identities, macros, library and seats are gone, and %s of talk. Entries changed: %d.",
		rounds.Series(what.Who, "and"), f.standIn, rounds.Count(f.talk, "line"), f.entries)}, err
}

func (f *forgetter) find(everybody []people.Record, tables []Table, what Forgetting) error {
	network := parser.Fold(what.Network)
	for _, who := range what.Who {
		found := slices.DeleteFunc(slices.Clone(everybody), func(p people.Record) bool {
			named := parser.Fold(p.Nick) == parser.Fold(who) || who == fmt.Sprint("person:", p.ID) || slices.Contains(p.Identities, who)
			return !named || network != "" && p.Network != "" && p.Network != network
		})
		switch {
		case len(found) > 1:
			return errSeveral(who, found)
		case len(found) == 1:
			f.people, network = append(f.people, found[0]), cmp.Or(network, found[0].Network)
			f.addNick(found[0].Nick)
			f.addNick(strings.TrimSuffix(found[0].Nick, people.GuestSuffix))
		case strings.ContainsAny(who, ": ") || strings.TrimSpace(who) == "":
			return fmt.Errorf("the database knows nobody as %s", parser.Quote(who))
		default:
			f.addNick(who)
		}
	}
	for _, t := range tables {
		f.tables[t.ID] = network == "" || t.Network == network
	}
	f.others = map[string]bool{}
	for _, p := range everybody {
		f.others[parser.Fold(p.Nick)] = !f.is(p.ID)
	}
	f.standIn = fmt.Sprint("Someone-", strings.ToLower(rand.Text()[:4]))
	return nil
}

func errSeveral(who string, found []people.Record) error {
	lines := []string{fmt.Sprintf("%d people are called %s; name each one that you mean by its number:", len(found), who)}
	for _, p := range found {
		lines = append(lines, fmt.Sprintf("  person:%d  %s %s", p.ID, p.Network, cmp.Or(strings.Join(p.Identities, ", "), "(no identity: a guest, or a sheet's absent player)")))
	}
	return errors.New(strings.Join(lines, "\n"))
}

func (f *forgetter) is(id rounds.PersonID) bool {
	return slices.ContainsFunc(f.people, func(p people.Record) bool { return p.ID == id })
}

// own decodes an entry if it is of one of their commands.
func (f *forgetter) own(data []byte) (*journal.Entry, error) {
	if !slices.ContainsFunc(f.people, func(p people.Record) bool {
		return bytes.Contains(data, fmt.Appendf(nil, `,"person":%d,"nick":`, p.ID))
	}) {
		return nil, nil
	}
	return journal.Decode(data)
}

var aboutText = regexp.MustCompile(`\babout (?:"(.*)"|([^\s,]+))`)

// learnFromEntry notes their nicks, and those of their words that others' entries and the records repeat.
func (f *forgetter) learnFromEntry(_ storage.TableID, data []byte) ([]byte, error) {
	entry, err := f.own(data)
	if entry == nil {
		return data, err
	}
	f.addNick(entry.Nick)
	for _, e := range entry.Events {
		switch match := aboutText.FindStringSubmatch(e.New); {
		case e.Kind == rounds.SheetEdited && e.What == "about":
			f.addPhrase(e.New)
		case e.Kind == rounds.SheetMade && match != nil:
			f.addPhrase(match[1] + match[2])
		case e.Kind == rounds.Booked:
			f.addPhrase(strings.TrimSuffix(parser.Shorten(entry.Label, 60), "…"))
		}
	}
	return data, nil
}

func (f *forgetter) learnFromNote(table storage.TableID, space, _ string, value []byte) ([]byte, error) {
	if space != "talk" {
		return value, nil
	}
	talk, theirs, err := f.whoseTalk(table, value)
	if theirs {
		f.talk++
		f.addNick(talk.Nick)
	}
	return value, err
}

// whoseTalk goes by the nick where the line does not say who it was.
func (f *forgetter) whoseTalk(table storage.TableID, value []byte) (talk journal.Talk, theirs bool, err error) {
	err = json.Unmarshal(value, &talk)
	return talk, f.is(talk.Person) || talk.Person == 0 && f.tables[table] && f.isNick(talk.Nick), err
}

func (f *forgetter) entry(table storage.TableID, data []byte) ([]byte, error) {
	entry, err := f.own(data)
	if entry != nil {
		f.addNick(entry.Nick)
		silence(entry)
		data, err = journal.Encode(entry)
	}
	if err != nil || entry == nil && !f.tables[table] {
		return data, err
	}
	edited := f.json(data)
	if !bytes.Equal(edited, data) {
		f.entries++
	}
	return edited, nil
}

// silence takes out all that was typed for an entry, and the replies that may repeat it.
func silence(entry *journal.Entry) {
	repeats := entry.Label != "" || entry.Events == nil
	var rolls []journal.Reply
	for i, e := range entry.Events {
		if e.Kind == rounds.Rolled && e.Roll != nil {
			entry.Events[i].What, repeats = "", true
			rolls = append(rolls, journal.Reply{Audience: e.Audience, Text: fmt.Sprintf("%s rolls %s: %s", e.Actor.Name, e.Roll.Dice, e.Roll.Working)})
		}
	}
	if repeats {
		entry.Replies = rolls
	}
	entry.Line, entry.Label = "", ""
}

func (f *forgetter) record(table storage.TableID, key string, value []byte) (string, []byte) {
	if !f.tables[table] {
		return key, value
	}
	return f.eraser.record(key, value)
}

func (f *forgetter) label(table storage.TableID, label string) string {
	if !f.tables[table] {
		return label
	}
	return f.text(label)
}

// note follows the layout of docs/storage.md.
func (f *forgetter) note(table storage.TableID, space, key string, value []byte) ([]byte, error) {
	kind, rest, _ := strings.Cut(key, "/")
	number, _, _ := strings.Cut(cmp.Or(rest, kind), "/")
	id, _ := strconv.ParseUint(number, 10, 64)
	theirs := f.is(rounds.PersonID(id))
	switch {
	case space == "people":
		return f.directoryNote(kind, theirs, value)
	case theirs && (space == "library" || space == "notices" || space == "making" || space == "table" && kind == "once"):
		return nil, nil
	case space == "table" && key == "settings":
		return editJSON(value, f.editRoles)
	case space == "table" && strings.HasSuffix(key, "passes"):
		return editJSON(value, func(passes *[]people.Pass) {
			*passes = slices.DeleteFunc(*passes, func(pass people.Pass) bool { return f.is(pass.Person) })
		})
	case space == "talk":
		if _, theirs, err := f.whoseTalk(table, value); theirs || err != nil {
			f.talk++
			return nil, err
		}
	}
	if f.tables[table] && json.Valid(value) {
		return f.json(value), nil
	}
	return value, nil
}

func (f *forgetter) directoryNote(kind string, theirs bool, value []byte) ([]byte, error) {
	switch {
	case kind == "identity":
		var holders []rounds.PersonID
		err := json.Unmarshal(value, &holders)
		if holders = slices.DeleteFunc(holders, f.is); len(holders) == 0 || err != nil {
			return nil, err
		}
		return json.Marshal(holders)
	case kind == "person" && theirs:
		return f.json(value), nil
	case theirs, kind == "host" && slices.ContainsFunc(f.people, func(p people.Record) bool { return string(value) == fmt.Sprint(p.ID) }):
		return nil, nil
	}
	return value, nil
}

func (f *forgetter) editRoles(settings *table.Stored) {
	settings.CMs = slices.DeleteFunc(settings.CMs, f.is)
	for _, p := range f.people {
		if slices.Contains(settings.Ignored, p.ID) {
			for _, identity := range p.Identities {
				settings.Barred = append(settings.Barred, people.Fingerprint(identity))
			}
		}
	}
	settings.Ignored = slices.DeleteFunc(settings.Ignored, f.is)
}

// Knows reports whether another database, such as a backup, may hold any of some people. It does if they had come by then.
func Knows(db *storage.DB, wanted []people.Record) (knows bool, err error) {
	err = read(db, func(_ *storage.Tx, book *notes.Book) error {
		everybody := people.Everybody(book)
		knows = wanted == nil || slices.ContainsFunc(wanted, func(p people.Record) bool { return int(p.ID) <= len(everybody) })
		return nil
	})
	return knows, err
}
