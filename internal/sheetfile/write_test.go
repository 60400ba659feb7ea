package sheetfile

import (
	"encoding/json"
	"io"
	"reflect"
	"strings"
	"testing"

	"rollbot/parser"
)

func mustWrite(t *testing.T, write func(io.Writer, Pack) error, p Pack) string {
	t.Helper()
	var out strings.Builder
	err := write(&out, p)
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func sheet(kind, name string, pairs ...string) Sheet {
	s := Sheet{Kind: kind, Name: name}
	for i := 0; i < len(pairs); i += 2 {
		s.Values = append(s.Values, parser.Assignment{Key: pairs[i], Value: pairs[i+1]})
	}
	return s
}

func holding(holder Sheet, holds ...Sheet) Sheet {
	holder.Holds = holds
	return holder
}

var sample = Pack{Game: "classic", Sheets: []Sheet{
	holding(sheet("char", "Zoë", "hp", "-3", "área", "007"), sheet("power", "Bite", "damage", "1d6")),
	sheet("npc", "Orc", "damage", "+2"),
}}

func TestWriteTOML(t *testing.T) {
	const want = `game = "classic"

[[char]]
name = "Zoë"
hp = -3
"área" = "007"

[[char.power]]
name = "Bite"
damage = "1d6"

[[npc]]
name = "Orc"
damage = "+2"
`
	got := mustWrite(t, WriteTOML, sample)
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestWriteCSV(t *testing.T) {
	got := mustWrite(t, WriteCSV, sample)
	if got != "\ufeffkind,name,for,hp,área,damage\nchar,Zoë,,-3,'007,\npower,Bite,Zoë,,,1d6\nnpc,Orc,,,,'+2\n" {
		t.Errorf("got %s", got)
	}
}

var guarded = []string{
	"=1+1", "+2", "-1d6", "@a", "＝1", "007", "1e5", "3/4", "1.50", "12.0", "1,234", "1-2", "12:30", "5%", "$5", "(5)", "-0",
	"May 5", "4-Mar", "TRUE", "#REF!", "123456789012", "99999999999999999999", "'", "'=1", "Name",
}

func TestGuard(t *testing.T) {
	cells := map[string]string{"-3": "-3", "0": "0", "2d6+1": "2d6+1", "Marauder 2": "Marauder 2", "a; =1": "a;' =1"}
	for _, text := range guarded {
		cells[text] = "'" + text
	}
	for text, want := range cells {
		if guard(text) != want {
			t.Errorf("got %s, want %s", guard(text), want)
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, text := range append([]string{`a "b", \c`, "a;'=1;;-2", "name;x", "\ufffd", "a\nb “c”", "sep=;", "🎲"}, guarded...) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = parser.Clean(text)
		if text == "" || text != parser.Clean(text) {
			return
		}
		holder, held := sheet("kind", text, "007", text), sheet("field", text, "for", text, "é_1", text)
		pack := Pack{About: text, Sheets: []Sheet{holding(holder, held), holder, holding(holder, holding(held, held))}}
		back := mustRead(t, "x.toml", mustWrite(t, WriteTOML, pack))
		if back.About != text || show(back.Sheets) != show(pack.Sheets) {
			t.Errorf("TOML gave %s", show(back.Sheets))
		}
		written := mustWrite(t, WriteCSV, pack)
		back = mustRead(t, "x.csv", written)
		if show(back.Sheets) != show([]Sheet{holder, held, holder, holder, held, held}) || mustWrite(t, WriteCSV, back) != written {
			t.Errorf("CSV gave %s", show(back.Sheets))
		}
	})
}

func TestWhatWouldNotReadBackIsNotWritten(t *testing.T) {
	for _, c := range []struct {
		write func(io.Writer, Pack) error
		sheet Sheet
	}{
		{WriteTOML, sheet("npc", "")},
		{WriteTOML, sheet("npc", "Orc", "hp", "1", "hp", "2")},
		{WriteTOML, holding(sheet("npc", "Orc", "power", "1"), sheet("power", "Bite"))},
		{WriteCSV, sheet("npc", "Orc", "kind", "big")},
		{WriteCSV, holding(sheet("npc", "Orc"), sheet("power", "Bite", "for", "Elf"))},
	} {
		var out strings.Builder
		err := c.write(&out, Pack{Sheets: []Sheet{c.sheet}})
		if err == nil || out.Len() > 0 {
			t.Errorf("wrote %q, with %v", out.String(), err)
		}
	}
}

func TestJSON(t *testing.T) {
	const want = `{"kind":"npc","name":"Orc","values":[{"k":"hp","v":"8"}],"holds":[{"kind":"power","name":"Bite"}]}`
	read := mustRead(t, "x.toml", "[[npc]]\nname = 'Orc'\nhp = 8\n[[npc.power]]\nname = 'Bite'")
	data, err := json.Marshal(read.Sheets[0])
	if err != nil || string(data) != want {
		t.Fatalf("got %s, %v", data, err)
	}
	var back Sheet
	err = json.Unmarshal(data, &back)
	if err != nil || !reflect.DeepEqual(back, holding(sheet("npc", "Orc", "hp", "8"), sheet("power", "Bite"))) {
		t.Errorf("got %+v, %v", back, err)
	}
}
