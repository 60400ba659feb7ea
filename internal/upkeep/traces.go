package upkeep

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/journal"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// traces are what one table holds of the person who is to be forgotten.
type traces struct {
	eraser
	isThem  func(rounds.PersonID) bool
	network string
	// speakers are the nicks that others have had at the table.
	speakers map[string]bool
	// played are their characters in each state that is stored, as for undo.
	played []rounds.Ref
	// present is set if they have been at the table, and namesake if another person or character there has their nick.
	present, namesake bool
	// copies gives, for each sheet that !copy made and numbered, the name of its source.
	copies map[sheetID]string
	// sheets says of each sheet whether it is theirs.
	sheets map[sheetID]bool
	// renamed says of each name that a sheet has had, if it holds a nick, whether it changes.
	renamed map[sheetName]bool
	// clash is set if one keeps its name because another's, in another game, has the same name and id.
	clash bool
	// extras are the texts of their sheets, by the key of the record.
	extras map[string][]string
	// othersTexts are those of all other sheets.
	othersTexts map[string]bool
	// phrases are words of theirs that the records and others' entries repeat.
	phrases []string
}

type sheetID struct {
	game string
	id   rounds.ID
}

// sheetName has no game, which a storage.Edit does not tell. Its name is folded, as in an index.
type sheetName struct {
	id   rounds.ID
	name string
}

// addPhrase passes over one so short that others will have said it too.
func (t *traces) addPhrase(phrase string) {
	const shortest = 8
	if len(phrase) >= shortest && !slices.Contains(t.phrases, phrase) {
		t.phrases = append(t.phrases, phrase)
	}
}

func (t *traces) withoutPhrases(text string) string {
	for _, phrase := range t.phrases {
		if !t.othersTexts[phrase] {
			text = strings.ReplaceAll(text, phrase, erased)
		}
	}
	return text
}

// mayBeIn reports whether a stored entry is worth decoding.
func (t *traces) mayBeIn(entry []byte) bool {
	lower := bytes.ToLower(entry)
	return slices.ContainsFunc(slices.Concat(t.nicks, t.phrases), func(text string) bool {
		encoded := jsonString(text)
		return bytes.Contains(lower, bytes.ToLower(encoded[1:len(encoded)-1]))
	})
}

// learnSheets finds out whose each of a game's sheets is, and which words belong to others.
func (t *traces) learnSheets(game string, records *storage.Space) error {
	sheets := map[rounds.ID]rounds.Sheet{}
	for key, value := range records.Scan("sheet/") {
		sheet, err := decodeSheet(value)
		if err != nil {
			return fmt.Errorf("record %s: %w", key, err)
		}
		sheets[sheet.ID] = sheet
	}
	for id, sheet := range sheets {
		root := sheet
		for root.Holder != 0 {
			root = sheets[root.Holder]
		}
		// Everyone starts with a Blast, so someone called Blast has not named theirs.
		isKit := sheet.Holder != 0 && isBotWord(sheet.Name)
		theirs := !isKit && (t.isThem(root.Player) || t.isCopyOfTheirs(game, root))
		t.sheets[sheetID{game, id}] = theirs
		t.learnName(game, rounds.Ref{ID: id, Name: sheet.Name})
		t.present = t.present || theirs
		t.namesake = t.namesake || !theirs && sheet.Holder == 0 && t.isNick(sheet.Name)

		key := fmt.Sprintf("extras/%08x", id)
		if theirs {
			t.extras[key] = append(t.extras[key], texts(records.Get(key), "text")...)
			continue
		}
		for _, text := range texts(records.Get(fmt.Sprintf("sheet/%08x", id)), namingKeys...) {
			t.protect(text)
		}
		for _, text := range texts(records.Get(key), "text") {
			t.protect(text)
			t.othersTexts[text] = true
		}
	}
	for _, ref := range t.played {
		if t.sheets[sheetID{game, ref.ID}] {
			t.learnName(game, ref)
		}
	}
	for _, text := range texts(records.Get("schema"), "name") {
		t.protect(text)
	}
	return nil
}

var copiedFrom = regexp.MustCompile(`"text":"[^"]* copies ([^"]+?) as `)

// learnCopies notes the sheets that a stored entry has made, if it is that of a !copy.
func (t *traces) learnCopies(data []byte) error {
	if !bytes.Contains(data, []byte(" copies ")) {
		return nil
	}
	entry, err := journal.Decode(data)
	if match := copiedFrom.FindSubmatch(data); err == nil && match != nil {
		for _, event := range entry.Events {
			if event.Kind == rounds.SheetMade && strings.HasPrefix(event.Actor.Name, string(match[1])) {
				t.copies[sheetID{entry.Game, event.Actor.ID}] = string(match[1])
			}
		}
	}
	return err
}

// isCopyOfTheirs reports whether a sheet has its name and its words from one of theirs, whoever plays it.
func (t *traces) isCopyOfTheirs(game string, sheet rounds.Sheet) bool {
	source, copied := t.copies[sheetID{game, sheet.ID}]
	return copied && slices.ContainsFunc(t.played, func(ref rounds.Ref) bool { return ref.Name == source })
}

// namingKeys are those of a sheet's JSON whose values people choose.
var namingKeys = []string{"name", "team", "type", "slot"}

func decodeSheet(value []byte) (sheet rounds.Sheet, err error) {
	_, data, _ := bytes.Cut(value, []byte(" "))
	err = json.Unmarshal(data, &sheet)
	return sheet, err
}

// learnName notes a name that a sheet has had, and reports whether the sheet is theirs.
func (t *traces) learnName(game string, ref rounds.Ref) (theirs bool) {
	theirs = t.sheets[sheetID{game, ref.ID}]
	if t.rename(ref.Name) == ref.Name {
		return theirs
	}
	name := sheetName{ref.ID, parser.Fold(ref.Name)}
	changes, known := t.renamed[name]
	t.renamed[name] = theirs && (changes || !known)
	t.clash = t.clash || known && changes != theirs
	if !theirs {
		t.protect(ref.Name)
	} else if !slices.Contains(t.own, ref.Name) {
		t.own = append(t.own, ref.Name)
	}
	return theirs
}

// record edits one of a game's records, as it is or as an undo step holds it.
func (t *traces) record(key string, value []byte) (string, []byte) {
	switch kind, rest, _ := strings.Cut(strings.TrimPrefix(key, "secret/"), "/"); kind {
	case "name", "look":
		name, digits, _ := strings.Cut(rest, "\x00")
		id, _ := strconv.ParseUint(digits, 16, 32)
		form := parser.Fold
		if kind == "look" {
			form = parser.Look
		}
		for _, own := range t.own {
			if form(own) == name && t.renamed[sheetName{rounds.ID(id), parser.Fold(own)}] {
				return strings.TrimSuffix(key, rest) + form(t.rename(own)) + "\x00" + digits, value
			}
		}
	case "sheet":
		return key, t.sheet(value)
	case "extras":
		return key, editTexts(value, func(text string) string {
			if own, theirs := t.extras[key]; slices.Contains(own, text) || theirs && slices.Contains(t.phrases, text) {
				return t.talk(t.withoutPhrases(text))
			}
			return text
		}, "text")
	case "ledger":
		edit := func(reason string) string { return t.fragment(t.withoutPhrases(reason)) }
		return key, editTexts(value, edit, "reason")
	}
	return key, value
}

func (t *traces) sheet(value []byte) []byte {
	sheet, err := decodeSheet(value)
	if err != nil {
		return value
	}
	// A team or an effect may be named for them, unless another's sheet has it too.
	value = editTexts(value, func(text string) string {
		if !t.isThem(sheet.Player) || text == sheet.Name || t.isShared(text) {
			return text
		}
		return t.talk(text)
	}, "team", "name")
	if !t.renamed[sheetName{sheet.ID, parser.Fold(sheet.Name)}] {
		return value
	}
	// Its own name is the first, and any others are those of its effects.
	encoded := func(name string) []byte { return append([]byte(`"name":`), jsonString(name)...) }
	return bytes.Replace(value, encoded(sheet.Name), encoded(t.rename(sheet.Name)), 1)
}

func jsonString(text string) []byte {
	encoded, _ := json.Marshal(text) // Any string can be encoded.
	return encoded
}

// jsonText matches a key and its string, in JSON as encoding/json writes it.
var jsonText = regexp.MustCompile(`"(\w+)":("(?:[^"\\]|\\.)*")`)

// editTexts runs edit on the strings under some keys, at any depth, and keeps all other bytes.
func editTexts(data []byte, edit func(string) string, keys ...string) []byte {
	return jsonText.ReplaceAllFunc(data, func(pair []byte) []byte {
		var text string
		match := jsonText.FindSubmatch(pair)
		if !slices.Contains(keys, string(match[1])) || json.Unmarshal(match[2], &text) != nil {
			return pair
		}
		return slices.Concat(pair[:len(pair)-len(match[2])], jsonString(edit(text)))
	})
}

func texts(data []byte, keys ...string) (found []string) {
	editTexts(data, func(text string) string {
		found = append(found, text)
		return text
	}, keys...)
	return found
}
