package sheetfile

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// show gives sheets on one line, without their places.
func show(sheets []Sheet) string {
	var out strings.Builder
	for _, s := range sheets {
		fmt.Fprintf(&out, "[%s %s", s.Kind, s.Name)
		for _, v := range s.Values {
			fmt.Fprintf(&out, "|%s=%s", v.Key, v.Value)
		}
		out.WriteString(show(s.Holds) + "]")
	}
	return out.String()
}

func mustRead(t *testing.T, file, text string) Pack {
	t.Helper()
	pack, err := Read(file, strings.NewReader(text), "NPC")
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return pack
}

func TestCSVAsSpreadsheetsSaveIt(t *testing.T) {
	const clean = "kind,name,for,max_hp,note\nnpc,Zoë,,12,\"big, bad\"\npower,Bite,Zoë,,true\n"
	const want = "[npc Zoë|max_hp=12|note=big, bad][power Bite|for=Zoë|note=true]"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean":        clean,
		"Markdown":     "```csv\n" + clean + "```\n",
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":       wide,
		"Windows-1252": strings.ReplaceAll(clean, "ë", "\xeb"),
		"semicolons":   "Beasts, big, small;;\n;;\nKIND;Name;For;Max HP;Note\nNPC;Zoë;;12,0;big, bad\nPower;Bite;Zoë;;TRUE",
		"tabs":         "\tkind\tname\tfor\tmax-hp\tnote\n\t\tZoë\t\t12.0\tbig, bad\n\tpower\tBite\tZoë\t\tTrue",
		"sep":          "sep=|\nkind|name|for|max_hp|note\n|Zoë||12.00|big, bad\npower|Bite|Zoë||true",
		"untidy":       "kind , name\u00a0,for,,max_hp,note,,\n\n npc,\u00a0Zoë ,,, 12, \"big,\nbad\"\n,,\nKind,Name,For,,Max HP,Note\npower,Bite,Zoë,,,true,,,,",
	} {
		got := show(mustRead(t, "x.CSV", text).Sheets)
		if got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestCells(t *testing.T) {
	for cell, want := range map[string]string{
		"-3,0": "-3", "−3": "-3", "+2": "+2", "007": "007", "1.5": "1.5", "1,2": "1,2", "FALSE": "false",
		"'Tis": "'Tis", "'1.234": "1.234", "'12.0": "12.0", "'=1": "=1", "#1": "#1",
		"8E+00": "8", "3,0E+01": "30", "-1.204E+03": "-1204", "2.5E-01": "0.25",
	} {
		got := show(mustRead(t, "x.txt", "name;a;b\nOrc;"+cell).Sheets)
		if got != "[npc Orc|a="+want+"]" {
			t.Errorf("%s: got %s, want %s", cell, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"x.csv", "name,Max HP,max-hp\n", "row 1, column C (max-hp): is the same as column B"},
		{"x.csv", "kind,name\nnpc,Orc,5", `row 2, column C: "5" stands under no header`},
		{"x.csv", "kind,,name\nnpc,5,Orc", `row 2, column B: "5" stands under no header`},
		{"x.csv", "Title\n\nkind,Name\nnpc,\"a\n\nb\"\n\nnpc,", "row 6, column B (Name): has no name"},
		{"x.csv", "name\nOrc", "row 2: has no kind"},
		{"x.csv", "sep=;\nkind;name\n;Orc", "row 2, column A (kind): has no kind"},
		{"x.csv", "name,hp\nOrc,#NAME?", `row 2, column B (hp): "#NAME?" is a spreadsheet's error`},
		{"x.csv", "name\n#REF!", `row 2, column A (name): "#REF!" is a spreadsheet's error`},
		{"x.csv", "name,hp\nOrc,1.234", `row 2, column B (hp): "1.234" can be read in two ways`},
		{"x.csv", "name;hp\nOrc;12,000", `row 2, column B (hp): "12,000" can be read in two ways`},
		{"x.csv", "name,hp\nOrc,1.20E+03", `row 2, column B (hp): "1.20E+03" may have lost digits`},
		{"x.csv", "name,hp\nOrc,1.2E+11", `row 2, column B (hp): "1.2E+11" may have lost digits`},
		{"x.csv", "name,hp\nOrc,04-Mar", `row 2, column B (hp): "04-Mar" looks like a date`},
		{"x.csv", "name,note\nOrc,\"big\nElf,small", "row 2, column B (note): has a quote"},
		{"x.csv", "name,note\nO\"rc,big", "row 2, column A (name): has a quote"},
		{"x.csv", "kind,name,hp\nnpc,Orc,1\nkind,name,speed", "row 3, column B (name): starts a header unlike"},
		{"x.csv", "name,hp\nTotal,20", "row 2, column A (name): looks like a row of totals"},
		{"x.csv", "kind,name\n,\n", "has no rows"},
		{"x.csv", "", "has no header"},
		{"x.csv", "PK\x03\x04\x00", "is a workbook"},
		{"x.Numbers", "", "is a workbook"},
		{"x.csv", strings.Repeat("a", maxBytes+1), "is larger than 4 MiB"},
	} {
		_, err := Read(c.file, strings.NewReader(c.text), "")
		if err == nil || !strings.HasPrefix(err.Error(), c.file+": "+c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestFault(t *testing.T) {
	cause := errors.New("bad")
	row := mustRead(t, "x.csv", "name"+strings.Repeat(",", 27)+"Max HP\nOrc").Sheets[0]
	table := mustRead(t, "x.toml", "[[npc]]\nname = 'Orc'\nhp = 1").Sheets[0]
	for want, err := range map[string]error{
		"x.csv: row 2, column AB (Max HP): bad": row.Fault("max_hp", cause),
		"x.csv: row 2: bad":                     row.Fault("", cause),
		"x.toml:3: hp: bad":                     table.Fault("hp", cause),
		"x.toml:1: npc: bad":                    table.Fault("", cause),
		`npc "Orc": hp: bad`:                    Sheet{Kind: "npc", Name: "Orc"}.Fault("hp", cause),
	} {
		if err.Error() != want || !errors.Is(err, cause) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestIsPack(t *testing.T) {
	for file, want := range map[string]bool{"a.TOML": true, "a.Csv": true, "a.txt": false, "csv": false} {
		if IsPack(file) != want {
			t.Errorf("%s: want %t", file, want)
		}
	}
}

func FuzzReadCSV(f *testing.F) {
	f.Add("kind,name,for,Max HP\nnpc,Orc,,12.0\npower,\"a\nb\",Orc,'=1;'+2")
	f.Add("sep=;\nTitle\nName;hp\nOrc;TRUE\nname;hp\n'name;'007")
	f.Add("\xff\xfen\x00a\x00m\x00e\x00\n\x00a\x00")
	f.Fuzz(func(t *testing.T, text string) {
		pack, err := Read("x.csv", strings.NewReader(text), "npc")
		if err != nil {
			if !strings.HasPrefix(err.Error(), "x.csv: ") {
				t.Errorf("%v does not name the file", err)
			}
			return
		}
		first := mustWrite(t, WriteCSV, pack)
		second := mustWrite(t, WriteCSV, mustRead(t, "x.csv", first))
		if first != second {
			t.Errorf("%q became %q", first, second)
		}
	})
}
