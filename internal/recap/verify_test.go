package recap_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"rollbot/dice"
	"rollbot/internal/journal"
	"rollbot/internal/recap"
)

// Its entries are: 1 a roll, 2 the scene, 3 and 4 rolls, 5 scripted, 6 secret, 7 void, 8 to 11 forced, 12 the end, 13 unchecked.
const everyKindOfDie = `<Ann> !roll 3d1000000
	<@Cam> !scene start
	<Ann> !roll 4d1000000
	<Bob> !roll 2d1000000
	:dice 4
	<Bob> !roll 1d6
	<Bob> !secret 1d6
	<Bob> !roll 1/(2d1000000/2000000) # refused
	<@Cam> !force 3 7
	<Ann> !fight Bob
	<Bob> !join
	<@Cam> !end
	<@Cam> !scene end
	<Ann> !roll 2d1000000`

func TestVerifyPassesAnHonestExport(t *testing.T) {
	tb := played(t, everyKindOfDie)
	for want, request := range map[string]recap.Request{
		"Dice: 11 checked, 2 unchecked, 2 forced, 1 scripted.":           {},
		"Dice: 11 checked, 2 unchecked, 2 forced, 1 scripted, 1 secret.": {Filters: recap.Filters{Secrets: true, NoOOC: true, NoCommands: true}},
		"Seed 1, draws 3 to 10: all match.":                              {Scene: new(1)},
		"entry 10, forced: 3 on a d10 and 7 on a d10":                    {Fight: new(1)},
	} {
		request.Format = "json"
		export := tb.export(request)
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(export)
		if err != nil {
			t.Fatal(err)
		}
		for _, saved := range []string{export, wide, "\ufeff" + export, edited(t, export, func(*forgery) {})} {
			report, err := recap.Verify(strings.NewReader(saved))
			if err != nil {
				t.Fatal(err)
			}
			need(t, report, want)
		}
	}
}

// forgery is the part of an export that is worth changing.
type forgery struct {
	Version int             `json:"version"`
	Entries []journal.Entry `json:"entries"`
	Seeds   []struct {
		Number int        `json:"number"`
		SHA256 string     `json:"sha256"`
		Seed   *dice.Seed `json:"seed"`
		From   uint64     `json:"from"`
		To     uint64     `json:"to"`
	} `json:"seeds"`
}

func (f *forgery) draws(entry int) *[]journal.Draw { return &f.Entries[entry-1].Draws }

// edited also sorts the keys and indents, as a tool would.
func edited(t *testing.T, export string, edit func(*forgery)) string {
	t.Helper()
	check := func(data []byte, err error) []byte {
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	var f forgery
	var fields map[string]json.RawMessage
	check(nil, json.Unmarshal([]byte(export), &f))
	check(nil, json.Unmarshal([]byte(export), &fields))
	edit(&f)
	check(nil, json.Unmarshal(check(json.Marshal(f)), &fields))
	return string(check(json.MarshalIndent(fields, "", " ")))
}

func TestVerifyFailsAForgery(t *testing.T) {
	export := played(t, everyKindOfDie).export(recap.Request{Format: "json"})
	change := func(d *journal.Draw) { d.Face = d.Face%d.Sides + 1 }
	for _, c := range []struct {
		name, want string
		edit       func(*forgery)
	}{
		{"changed", "entry 3, die 2: the d1000000 shows", func(f *forgery) { change(&(*f.draws(3))[1]) }},
		{"dropped", "entry 3, die 2: it is draw 5 of seed 1, where draw 4", func(f *forgery) { *f.draws(3) = slices.Delete(*f.draws(3), 1, 2) }},
		{"first dropped", "where draw 0 should be", func(f *forgery) { *f.draws(1) = (*f.draws(1))[1:] }},
		{"last dropped", "seed 1 should have 11 draws here, but has 10", func(f *forgery) { *f.draws(7) = (*f.draws(7))[:1] }},
		{"reordered", "out of order", func(f *forgery) { slices.Reverse(*f.draws(4)) }},
		{"faces swapped", "entry 3, die 1", func(f *forgery) {
			d := *f.draws(3)
			d[0].Face, d[1].Face, d[2].Face = d[1].Face, d[2].Face, d[0].Face+1
		}},
		{"passed off as forced", "entry 3, die 2", func(f *forgery) { (*f.draws(3))[0].Source = journal.Forced }},
		{"entry dropped", "entry 6 stands where entry 5", func(f *forgery) { f.Entries = slices.Delete(f.Entries, 4, 5) }},
		{"last entry dropped", "should run from 1 to 13", func(f *forgery) { f.Entries = f.Entries[:12] }},
		{"scripted changed", "checksum", func(f *forgery) { change(&(*f.draws(5))[0]) }},
		{"unchecked changed", "checksum", func(f *forgery) { change(&(*f.draws(13))[0]) }},
		{"no sides", "a d0 has no face", func(f *forgery) { (*f.draws(1))[0].Sides = 0 }},
		{"another seed", "does not have the SHA-256", func(f *forgery) { f.Seeds[0].Seed[0]++ }},
		{"seed held back", "not the one that was revealed", func(f *forgery) { f.Seeds[0].Seed = nil }},
		{"another promise", "not the one that was announced", func(f *forgery) { f.Entries[1].Events[1].New = "0" }},
		{"newer", "version 2", func(f *forgery) { f.Version = 2 }},
	} {
		if _, err := recap.Verify(strings.NewReader(edited(t, export, c.edit))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.name, err, c.want)
		}
	}
	for text, want := range map[string]string{
		"": "no JSON export", "{}": "no JSON export", "<html>": "no JSON export",
		export[:len(export)/2]: "cut short", export[:len(export)-2]: "cut short", export + export: "follows the export's end",
	} {
		if _, err := recap.Verify(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzVerify(f *testing.F) {
	f.Add([]byte(`{"format":"rollbot-export","version":1,"first":1,"last":1,"seeds":[{"number":1,"to":1},null],"entries":[{"n":1,"draws":[{"sides":6,"face":1,"source":"fair","seed":1}]}]}`))
	f.Add([]byte(`{"format":"rollbot-export","version":1,"entries":[null],"talk":[{}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if report, err := recap.Verify(bytes.NewReader(data)); (report == "") == (err == nil) {
			t.Errorf("got %q and %v", report, err)
		}
	})
}
