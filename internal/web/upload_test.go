package web

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
)

// upload sends the form of the CM's screen, with a file if that has a name.
func (v *visitor) upload(form url.Values, name, content string, status int) string {
	v.t.Helper()
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	err := parts.WriteField("once", rand.Text())
	for key := range form {
		err = errors.Join(err, parts.WriteField(key, form.Get(key)))
	}
	if name != "" {
		file, notMade := parts.CreateFormFile("file", name)
		_, notWritten := io.WriteString(file, content)
		err = errors.Join(err, notMade, notWritten)
	}
	if err := errors.Join(err, parts.Close()); err != nil {
		v.t.Fatal(err)
	}
	return v.read(v.open(http.MethodPost, v.page+"?file", parts.FormDataContentType(), &body), status)
}

func repeated(times int, format string) string {
	var text strings.Builder
	for n := range times {
		fmt.Fprintf(&text, format, n)
	}
	return text.String()
}

func TestThePageAsksWhatToDoWithASpreadsheet(t *testing.T) {
	r := newRig(t)
	cam := r.seat("@Cam")
	rows := "Name\tLife\tSize\tLore\nOrc\t12\t6'2\" tall\t" + strings.Repeat("ha", 200) + "\nRat\tlots\tTiny\t\n"
	form := url.Values{"pasted": {rows}, "kind": {"npc"}, "columns": {"Life=hp\r\n"}}
	asked := cam.upload(form, "", "", http.StatusUnprocessableEntity)
	needText(t, asked, "no fields: size, lore (npc)", "row 3, column B (Life)", `"asks":["unknown","long","faulty"]`)

	form["unknown"], form["cut-text"], form["skip-faulty"] = []string{"keep"}, []string{"on"}, []string{"on"}
	needText(t, cam.upload(form, "", "", http.StatusOK), "Left out: 1 sheet", "New npc: Orc", "lore on 1 sheet")
	needNoText(t, "the table after a dry run", r.say("Ann", "!list", "!field"), "Orc", "size")
	form.Set("apply", "")
	needText(t, cam.upload(form, "", "", http.StatusOK), "1 sheet made", "Left out: 1 sheet")
	needText(t, r.say("Ann", "!list npc", "!get Orc size", "!get Orc hp"), "npc: Orc.", `= 6'2" tall`, "= 12")
	r.say("@Cam", "!undo")
	needNoText(t, "the table after undo", r.say("Ann", "!list", "!field"), "Orc", "size")
}

// costlyUploads would each hold up the tables, or the server, if they were read to the end.
var costlyUploads = []struct{ name, content, refusal string }{
	{"keys.toml", "[[npc]]\nname='A'\n" + repeated(40_000, "k%d=1\n"), "500 keys"},
	{"inline.toml", "npc=[{" + repeated(40_000, "k%d=1,") + "name='A'}]", "500 keys"},
	{"tables.toml", repeated(40_000, "[k%d]\n"), "500 keys"},
	{"twice.toml", "a=1\n" + repeated(40_000, "A.k%d=1\n"), "500 keys"},
	{"deep.toml", "[" + strings.Repeat("a.", 200_000) + "a]", "16 tables deep"},
	{"lists.toml", "a=" + strings.Repeat("[", 400_000), "lists.toml:1"},
	{"header.csv", "name" + repeated(60_000, ",k%d") + "\nA\n", "60001 columns"},
	{"wide.csv", "name\nA" + strings.Repeat(",x", 200_000), "under no header"},
	{"rows.csv", "name\n" + repeated(60_000, "A%d\n"), "more than 20000 sheets"},
	{"held.csv", "name,kind,for\nA,npc\n" + repeated(19_000, "P%d,power,A\n"), "too much"},
	{"faults.csv", "name,hp,hit,dodge,armor\n" + repeated(19_000, "A%d,x,x,x,x\n"), "too much"},
	{"types.csv", "name,resist\nA," + repeated(60_000, "t%d/"), "more than 2000 bytes"},
	// A die that has been drawn does not lift the budget.
	{"dice.csv", "name,hp,about\n" + repeated(4_900, "A%d,1d6,"+strings.Repeat("x", 90)+"\n"), "too much"},
}

func TestCostlyUploadsAreRefused(t *testing.T) {
	for _, file := range costlyUploads {
		t.Run(file.name, func(t *testing.T) {
			form := url.Values{"kind": {"npc"}, "apply": {""}}
			said := newRig(t).seat("@Cam").upload(form, file.name, file.content, http.StatusUnprocessableEntity)
			needText(t, said, file.refusal)
		})
	}
}

func BenchmarkCostlyUploads(b *testing.B) {
	for _, file := range costlyUploads {
		b.Run(file.name, func(b *testing.B) {
			cam := newRig(b).seat("@Cam")
			for b.Loop() {
				cam.upload(url.Values{"kind": {"npc"}}, file.name, file.content, http.StatusUnprocessableEntity)
			}
		})
	}
}

func TestCostlyFormsAreRefused(t *testing.T) {
	ann := newRig(t).seat("Ann")
	for refusal, form := range map[string]url.Values{
		"more than 200 fields": {"field": slices.Repeat([]string{"hp"}, 1200), "is-hp": {"5"}},
		"twice":                {"field": {"hp", "HP"}, "is-hp": {"5"}, "is-HP": {"6"}},
		"more than 2000 bytes": {"field": {"resist"}, "is-resist": {strings.Repeat("'a ", 4000)}},
	} {
		form["game"], form["kind"], form["sheet"] = []string{"classic"}, []string{"char"}, []string{"Tom"}
		needText(t, ann.ask("form", form, http.StatusUnprocessableEntity), refusal)
	}
}
