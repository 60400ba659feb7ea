package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestAnImportSaysWhenAFileIsNotUnicode(t *testing.T) {
	folder := t.TempDir()
	importOf := func(text string) []string {
		file := filepath.Join(folder, "beasts.csv")
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return []string{"sheets", "import", file, "--db", filepath.Join(folder, "a.db"), "--room", "#a", "--kind", "npc"}
	}
	mustSay(t, importOf("name\nOrc\n\xc3\xee\xe1\xeb\xe8\xed\n"), `Windows-1252, which gives "Ãîáëèí"`, "UTF-8")
	for _, unicode := range []string{"name\nГоблин\n", "\xff\xfen\x00a\x00m\x00e\x00\n\x00\xc9\x00"} {
		if said := mustSay(t, importOf(unicode), "1 sheet made"); strings.Contains(said, "1252") {
			t.Errorf("%q: %s", unicode, said)
		}
	}
}

func TestABestiaryIsUploadedFromAPhone(t *testing.T) {
	t.Parallel()
	cam, address := openBrowser(t), unusedAddress(t)
	cam.hostTable(address, "http://"+address)
	cam.resize(phoneWidth, 667, "light")
	shoot := func(name string) {
		if cam.holds("document.documentElement.scrollWidth > innerWidth") {
			t.Errorf("%s is wider than the phone", name)
		}
		if *screenshots != "" {
			cam.save(filepath.Join(*screenshots, name+".png"), get(cam, chromedp.CaptureScreenshot()))
		}
	}
	cam.tap("nav button", "CM")
	cam.tap("summary", "spreadsheet")
	cam.typeIn("[name=pasted]", "kind,name,hp,size,<b>cr</b>\rnpc,Orc,15 (2d8+6),Medium,1/2\rnpc,Rat,lots,Tiny,0")
	cam.tap("#upload button", "See what")
	cam.await("no fields: size, <b>cr</b>", "row 3, column C")
	shoot("upload-questions")
	cam.tap("#upload label", "Keep them")
	cam.tap("#upload label", "Leave them out")
	cam.tap("#upload button", "See what")
	cam.await("New npc: Orc", "Left out: 1 sheet")
	shoot("upload-preview")
	cam.tap("#upload button", "Import")
	cam.until(`[...document.querySelectorAll("#upload fieldset")].every(question => question.hidden)`)
	cam.tap("nav button", "Sheets")
	cam.await("size Medium")
}
