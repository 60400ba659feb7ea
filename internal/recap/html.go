package recap

import (
	"bufio"
	"context"
	"embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"rollbot/internal/scripts"
)

var (
	//go:embed assets/*.html
	templates embed.FS
	//go:embed assets/base.css
	baseStyle string
	//go:embed assets/recap.css
	recapStyle string
	//go:embed assets/served.css
	servedStyle string
	//go:embed assets/dicecheck assets/js-sha256
	scriptFiles embed.FS

	// Browsers offer their own SHA-256 only over https and on localhost.
	diceCheck = scripts.MustLoad(scriptFiles, "assets/dicecheck/button.js", "assets/js-sha256/sha256.min.js")

	recapTemplate = template.Must(Templates(recapStyle).ParseFS(templates, "assets/recap.html", "assets/served.html"))
)

// Templates returns what the recaps and the board have in common: "head",
// which takes a title and adds style to the base, "bar", and the function line.
func Templates(style string) *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(baseStyle + style) },
		"line":  lineHTML,
	}).ParseFS(templates, "assets/shared.html"))
}

// lineHTML is no template because those would take most of an export's time.
func lineHTML(line Line) template.HTML {
	var html strings.Builder
	for _, span := range line.Spans {
		switch text := template.HTMLEscapeString(printable(span.Text)); {
		case span.Name:
			fmt.Fprintf(&html, `<bdi class="name" style="--hue:%d">%s</bdi>`, span.Hue, text)
		case span.Dice && len(span.Text) <= 24:
			html.WriteString(`<span class="dice short">` + text + `</span>`)
		case span.Dice:
			html.WriteString(`<span class="dice">` + text + `</span>`)
		case span.Outcome:
			html.WriteString(`<strong>` + text + `</strong>`)
		case span.Italic:
			html.WriteString(`<em>` + text + `</em>`)
		case span.Aside:
			html.WriteString(`<span class="ooc">` + text + `</span>`)
		default:
			html.WriteString(text)
		}
	}
	return template.HTML(html.String())
}

type htmlLayout struct {
	w    *bufio.Writer
	fail func(error)
	// served is nil for a file.
	served *servedParts
}

func writeHTML(w *bufio.Writer, r *reader) {
	narrate(r, &htmlLayout{w: w, fail: r.fail})
}

// servedParts are what a served recap has, and an exported file does not.
type servedParts struct {
	Policy    string
	Style     template.CSS
	Downloads []Format
	Scripts   template.HTML
}

// Policy is the Content-Security-Policy that Show needs. It lets the page run
// only its own scripts, and fetch only from its own server.
var Policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; base-uri 'none'; " +
	"form-action 'none'; script-src " + strings.Join(diceCheck.Sources, " ")

// Show is Write for a page of HTML, with a link "?format=NAME" to each format, and
// a button that checks the dice in "?format=json". Serve it under Policy.
func (s Selection) Show(ctx context.Context, out io.Writer) error {
	served := &servedParts{Policy, template.CSS(servedStyle), Formats, diceCheck.Elements}
	write := func(w *bufio.Writer, r *reader) { narrate(r, &htmlLayout{w, r.fail, served}) }
	return s.Write(ctx, out, Format{write: write})
}

func execute[T any](h *htmlLayout, name string, part T) {
	h.fail(recapTemplate.ExecuteTemplate(h.w, name, part))
}

func (h *htmlLayout) opening(o opening) {
	execute(h, "opening", struct {
		opening
		Served *servedParts
	}{o, h.served})
}

func (h *htmlLayout) heading(t heading)     { execute(h, "heading", t) }
func (h *htmlLayout) paragraph(p paragraph) { execute(h, "paragraph", p) }
func (h *htmlLayout) speech(s talkLine)     { execute(h, "speech", s) }
func (h *htmlLayout) standings(s standings) { execute(h, "standing", s) }
func (h *htmlLayout) chart(c chart)         { execute(h, "chart", c) }
func (h *htmlLayout) closing(c closing)     { execute(h, "closing", c) }
