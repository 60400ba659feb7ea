package upkeep

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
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
	// KeepTalk leaves their nick in what other people have said.
	KeepTalk bool
}

// Forgotten is what Forget did.
type Forgotten struct {
	Report string
	// People are who they were. One who only ever talked is nobody.
	People []people.Record
}

type forgetter struct {
	Forgetting
	standIn string
	people  []people.Record
	// nicks are all that they have had, as they spelt them. others are those of everyone else.
	nicks, others []string
	// network is empty if they may have been on any.
	network string
	tables  map[storage.TableID]*traces
	// talk counts their lines, and mentions those of others that hold their nick.
	entries, talk, mentions int
}

// Forget removes someone's identities, talk, macros, library and seats, and puts a stand-in
// for their nick. Their dice and sheets stay, so that the games, which it is told the names of, are whole.
func (j Job) Forget(ctx context.Context, what Forgetting, games []string) (Forgotten, error) {
	standIn := "Someone-" + strings.ToLower(rand.Text()[:4])
	f := &forgetter{Forgetting: what, standIn: standIn, tables: map[storage.TableID]*traces{}}
	if err := f.learn(ctx, j.DB, games); err != nil {
		return Forgotten{}, err
	}
	f.talk = 0
	err := j.rewrite(ctx, storage.Edit{
		Entry: f.entry, Note: f.note,
		Record: func(id storage.TableID, key string, value []byte) (string, []byte) {
			return f.at(id).record(key, value)
		},
		Label: func(id storage.TableID, label string) string { return f.at(id).said(label) },
	})
	return Forgotten{People: f.people, Report: f.report()}, err
}

// learn reads the whole database for who they are, and what is theirs at each table.
func (f *forgetter) learn(ctx context.Context, db *storage.DB, games []string) error {
	err := read(db, func(tx *storage.Tx, book *notes.Book) error {
		tables, err := tx.Tables()
		for _, t := range tables {
			f.at(t.ID).network = t.Network
		}
		return cmp.Or(err, f.find(people.Everybody(book)))
	})
	if err != nil {
		return err
	}
	// Nicks that they had later may be in what others said earlier.
	survey := storage.Edit{DryRun: true, Entry: f.learnFromEntry, Record: f.learnFromRecord, Note: f.learnFromNote}
	if err := db.Rewrite(ctx, survey); err != nil {
		return err
	}
	if f.people == nil && f.talk == 0 {
		return fmt.Errorf("the database knows nobody called %s", rounds.Series(f.Who, "or"))
	}
	return read(db, func(tx *storage.Tx, book *notes.Book) error { return f.learnTables(tx, book, games) })
}

func (f *forgetter) report() string {
	mentions := "it is replaced in %s of other people's talk, which --keep-talk leaves alone"
	if f.KeepTalk {
		mentions = "it stays in %s of other people's talk"
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(f.tables)), func(t *traces) bool { return t.clash }) {
		mentions += ".\nA sheet of theirs keeps its name, which another's has in another game; a CM can change it with !set"
	}
	return fmt.Sprintf("%s is now %s. Their identities, macros, library and seats are gone, and %s of talk. "+
		"Entries changed: %d.\nWhere the nick is a whole word in its own letter case, "+mentions+".",
		rounds.Series(f.Who, "and"), f.standIn, rounds.Count(f.talk, "line"), f.entries,
		rounds.Count(f.mentions, "line"))
}

func (f *forgetter) addNick(nick string) {
	for _, spelling := range []string{nick, strings.TrimSuffix(nick, people.GuestSuffix)} {
		if spelling != "" && !slices.Contains(f.nicks, spelling) {
			f.nicks = append(f.nicks, spelling)
		}
	}
}

func (f *forgetter) find(everybody []people.Record) error {
	network := parser.Fold(f.Network)
	for _, who := range f.Who {
		found := slices.DeleteFunc(slices.Clone(everybody), func(p people.Record) bool {
			byNick, byNumber := parser.Fold(p.Nick) == parser.Fold(who), who == fmt.Sprint("person:", p.ID)
			named := byNick || byNumber || slices.Contains(p.Identities, who)
			return !named || network != "" && p.Network != "" && p.Network != network
		})
		switch {
		case len(found) > 1:
			return errSeveral(who, found)
		case len(found) == 1:
			f.people, network = append(f.people, found[0]), cmp.Or(network, found[0].Network)
			f.addNick(found[0].Nick)
		case strings.ContainsAny(who, ": ") || strings.TrimSpace(who) == "":
			return fmt.Errorf("the database knows nobody as %s", parser.Quote(who))
		}
	}
	f.network = network
	for _, p := range everybody {
		if !f.is(p.ID) && (network == "" || p.Network == "" || p.Network == network) {
			f.others = append(f.others, p.Nick)
		}
	}
	return nil
}

func errSeveral(who string, found []people.Record) error {
	lines := []string{fmt.Sprintf("%d people are called %s; name each one that you mean by its number:", len(found), who)}
	for _, p := range found {
		identities := cmp.Or(strings.Join(p.Identities, ", "), "(no identity: a guest, or a sheet's absent player)")
		lines = append(lines, fmt.Sprintf("  person:%d  %s %s", p.ID, p.Network, identities))
	}
	return errors.New(strings.Join(lines, "\n"))
}

func (f *forgetter) is(id rounds.PersonID) bool {
	return slices.ContainsFunc(f.people, func(p people.Record) bool { return p.ID == id })
}

// speakerField is in each stored entry of a command.
var speakerField = regexp.MustCompile(`,"person":(\d+),"nick":("(?:[^"\\]|\\.)*")`)

// speakerOf costs a small part of decoding an entry.
func speakerOf(entry []byte) (person rounds.PersonID, nick string, err error) {
	if match := speakerField.FindSubmatch(entry); match != nil {
		err = cmp.Or(json.Unmarshal(match[1], &person), json.Unmarshal(match[2], &nick))
	}
	return person, nick, err
}

// at returns the traces at a table. It has no nicks unless it is of their network.
func (f *forgetter) at(table storage.TableID) *traces {
	if f.tables[table] == nil {

		f.tables[table] = &traces{
			eraser: eraser{standIn: f.standIn}, sheets: map[sheetID]bool{}, renamed: map[sheetName]bool{},
			extras: map[string][]string{}, othersTexts: map[string]bool{}, copies: map[sheetID]string{},
			speakers: map[string]bool{}, isThem: f.is,
		}
	}
	return f.tables[table]
}

func (f *forgetter) learnSpeaker(table storage.TableID, nick string, theirs bool) {
	if t := f.at(table); theirs {
		t.present = true
		f.addNick(nick)
	} else {
		t.speakers[nick] = true
	}
}

func (f *forgetter) learnFromEntry(table storage.TableID, data []byte) ([]byte, error) {
	person, nick, err := speakerOf(data)
	f.learnSpeaker(table, nick, f.is(person))
	return data, cmp.Or(err, f.at(table).learnCopies(data))
}

func (f *forgetter) learnFromRecord(table storage.TableID, key string, value []byte) (string, []byte) {
	if !strings.HasPrefix(key, "sheet/") {
		return key, value
	}
	// An undo step has no value for a sheet that was not there yet.
	sheet, err := decodeSheet(value)
	if t := f.at(table); err == nil && f.is(sheet.Player) && !slices.Contains(t.played, sheet.Ref()) {
		t.played = append(t.played, sheet.Ref())
	}
	return key, value
}

func (f *forgetter) learnFromNote(table storage.TableID, space, _ string, value []byte) ([]byte, error) {
	if space != "talk" {
		return value, nil
	}
	talk, theirs, err := f.whoseTalk(table, value)
	if theirs {
		f.talk++
	}
	f.learnSpeaker(table, talk.Nick, theirs)
	return value, err
}

// learnTables follows the learning of their nicks.
func (f *forgetter) learnTables(tx *storage.Tx, book *notes.Book, games []string) error {
	tables, err := tx.Tables()
	for _, stored := range tables {
		t := f.at(stored.ID)
		if t.present || f.isOnNetwork(stored.ID) {
			t.nicks = f.nicks
		}
		for _, game := range games {
			err = cmp.Or(err, t.learnSheets(game, book.Draft.Records(stored.ID, game)))
		}
		// A house rule may name things, as that for a game's statistics does.
		for _, value := range notes.At[table.Stored](stored.ID, "table", "settings").Read(book).Rules {
			for name := range strings.SplitSeq(value, ",") {
				t.protect(strings.TrimSpace(name))
			}
		}
		for _, nick := range slices.Concat(f.others, slices.Collect(maps.Keys(t.speakers))) {
			if t.isNick(nick) {
				t.namesake = t.namesake || !t.present || t.speakers[nick]
			} else {
				t.protect(nick)
			}
		}
	}
	return err
}

func (f *forgetter) isOnNetwork(table storage.TableID) bool {
	return f.network == "" || f.at(table).network == f.network
}

// whoseTalk goes by the nick where the line does not say who it was.
func (f *forgetter) whoseTalk(table storage.TableID, value []byte) (talk journal.Talk, theirs bool, err error) {
	err = json.Unmarshal(value, &talk)
	same := func(nick string) bool { return parser.Fold(nick) == parser.Fold(talk.Nick) }
	named := slices.ContainsFunc(f.nicks, same) || slices.ContainsFunc(f.Who, same)
	return talk, f.is(talk.Person) || talk.Person == 0 && f.isOnNetwork(table) && named, err
}

// othersTalk returns the edit for one line of another's, which it counts if that holds their nick.
func (f *forgetter) othersTalk(t *traces) func(string) string {
	counted := false
	return func(text string) string {
		edited := t.talk(text)
		if edited == text || t.namesake && !t.present {
			return text
		}
		if !counted {
			f.mentions, counted = f.mentions+1, true
		}
		if f.KeepTalk {
			return text
		}
		return edited
	}
}

func (f *forgetter) entry(table storage.TableID, data []byte) ([]byte, error) {
	t := f.at(table)
	person, _, err := speakerOf(data)
	if err != nil || !f.is(person) && !t.mayBeIn(data) {
		return data, err
	}
	entry, err := journal.Decode(data)
	if err != nil {
		return nil, err
	}
	editor := entryEditor{traces: t, entry: entry, own: f.is(person), othersTalk: f.othersTalk(t)}
	if !editor.edit() {
		return data, nil
	}
	f.entries++
	return journal.Encode(entry)
}

// note follows the layout of docs/storage.md.
func (f *forgetter) note(table storage.TableID, space, key string, value []byte) ([]byte, error) {
	kind, rest, _ := strings.Cut(key, "/")
	number, _, _ := strings.Cut(cmp.Or(rest, kind), "/")
	id, _ := strconv.ParseUint(number, 10, 64)
	theirs, t := f.is(rounds.PersonID(id)), f.at(table)
	personal := space == "library" || space == "notices" || space == "making" || space == "table" && kind == "once"
	switch {
	case space == "people":
		return f.directoryNote(kind, theirs, value)
	case theirs && personal:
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
		return editTexts(value, f.othersTalk(t), "text"), nil
	case space == "notices":
		return editTexts(value, t.said, "text"), nil
	case space == "table" && kind == "undo-stop":
		return editJSON(value, func(why *string) { *why = t.said(*why) })
	case space == "journal" && kind == "scene":
		return editJSON(value, func(scene *journal.Scene) {
			scene.Title = f.othersTalk(t)(scene.Title)
			if i := slices.IndexFunc(scene.CMs, t.isNick); i >= 0 && (t.present || !t.namesake) {
				scene.CMs[i] = f.standIn
			}
		})
	}
	return value, nil
}

func (f *forgetter) directoryNote(kind string, theirs bool, value []byte) ([]byte, error) {
	isHost := func(p people.Record) bool { return kind == "host" && string(value) == fmt.Sprint(p.ID) }
	switch {
	case kind == "identity":
		var holders []rounds.PersonID
		err := json.Unmarshal(value, &holders)
		if holders = slices.DeleteFunc(holders, f.is); len(holders) == 0 || err != nil {
			return nil, err
		}
		return json.Marshal(holders)
	case kind == "person" && theirs:
		return editTexts(value, func(string) string { return f.standIn }, "nick"), nil
	case theirs, slices.ContainsFunc(f.people, isHost):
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

// Knows reports whether another database, such as a backup, may hold any of some people.
func Knows(db *storage.DB, wanted []people.Record) (knows bool, err error) {
	err = read(db, func(_ *storage.Tx, book *notes.Book) error {
		count := len(people.Everybody(book))
		hadCome := func(p people.Record) bool { return int(p.ID) <= count }
		knows = wanted == nil || slices.ContainsFunc(wanted, hadCome)
		return nil
	})
	return knows, err
}
