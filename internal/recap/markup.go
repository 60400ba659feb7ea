package recap

import (
	"bufio"
	"fmt"
	"strings"

	"rollbot/internal/speech"
	"rollbot/rounds"
)

// markup is a language for posting. Each mark but listStart and listEnd is a format with one %s.
type markup struct {
	// escapes keeps text from being read as markup.
	escapes                         func(string) string
	title, chapter, part            string
	bold, italic, struck            string
	quote, item, listStart, listEnd string
	hasTables                       bool
	// struckInWords is set if struck says "undone" itself.
	struckInWords bool
}

var (
	markdown = markup{
		escapes: unlinked(markdownMarks), title: "# %s", chapter: "## %s", part: "### %s",
		bold: "**%s**", italic: "*%s*", struck: "~~%s~~", quote: "> %s", item: "- %s\n", hasTables: true,
	}
	// bbcode keeps to the tags that forums agree on, which have no sizes, no tables and no [s].
	bbcode = markup{
		escapes: unlinked(bbcodeMarks), title: "[b][u]%s[/u][/b]", chapter: "[b][u]%s[/u][/b]", part: "[u]%s[/u]",
		bold: "[b]%s[/b]", italic: "[i]%s[/i]", struck: "[i](Undone:[/i] %s[i])[/i]", struckInWords: true,
		quote: "%s", item: "[*]%s\n", listStart: "[list]\n", listEnd: "[/list]\n",
	}
	// discord has Markdown's marks, but no tables.
	discord = markup{
		escapes: func(text string) string { return speech.DiscordLine(speech.DiscordText(text)) },
		title:   "# %s", chapter: "## %s", part: "### %s", bold: "**%s**", italic: "*%s*", struck: "~~%s~~", quote: "> %s", item: "- %s\n",
	}
)

func unlinked(marks *strings.Replacer) func(string) string {
	return func(text string) string { return marks.Replace(speech.Unlinked(text)) }
}

func (m markup) write(w *bufio.Writer, r *reader) { narrate(r, markupLayout{m, w}) }
func (m markup) escape(text string) string        { return m.escapes(printable(text)) }

type markupLayout struct {
	markup
	w *bufio.Writer
}

// mark escapes text, and sets it in a mark.
func (m markupLayout) mark(format, text string) string {
	return fmt.Sprintf(format, m.escape(text))
}

func (m markupLayout) block(text string) {
	fmt.Fprintf(m.w, "%s\n\n", text)
}

func (m markupLayout) list(items []string) {
	fmt.Fprintf(m.w, "%s", m.listStart)
	for _, item := range items {
		fmt.Fprintf(m.w, m.item, item)
	}
	fmt.Fprintf(m.w, "%s\n", m.listEnd)
}

func (m markupLayout) line(line Line) string {
	var text string
	if line.Secret {
		text = "(secret) "
	}
	for _, span := range line.Spans {
		switch {
		case span.Name || span.Outcome:
			text += m.mark(m.bold, span.Text)
		case span.Italic:
			text += m.mark(m.italic, span.Text)
		default:
			text += m.escape(span.Text)
		}
	}
	if line.Struck {
		text = fmt.Sprintf(m.struck, text)
	}
	if line.Overrider != "" {
		text += " " + m.mark(m.italic, "(override by "+line.Overrider+")")
	}
	return text
}

func (m markupLayout) opening(o opening) {
	m.block(m.mark(m.title, o.Title))
	m.block(m.mark(m.italic, o.Overline))
	m.list(mapped(o.Facts, func(f fact) string { return f.Name + ": " + m.line(f.Line) }))
}

func (m markupLayout) heading(h heading) {
	if h.Chapter {
		m.block(m.mark(m.chapter, h.Text))
		return
	}
	m.block(m.mark(m.part, h.Text))
	if len(h.Order) > 0 {
		order := mapped(h.Order, func(p Place) string { return m.escape(p.Name + bracketed(p.Slot)) })
		m.block("Order: " + strings.Join(order, " → "))
	}
}

func (m markupLayout) paragraph(p paragraph) {
	var sentences, asides []string
	for i, line := range p.Lines {
		sentence := m.line(line)
		// A dash keeps a player's words from running into the bot's.
		if line.Flavour && i+1 < len(p.Lines) {
			sentence += " —"
		}
		sentences = append(sentences, sentence)
	}
	text := strings.Join(sentences, " ")
	if p.Undone {
		text = fmt.Sprintf(m.struck, text)
	}
	if p.Undone && !m.struckInWords {
		asides = append(asides, "undone")
	}
	if p.Overriders != nil {
		asides = append(asides, "override by "+rounds.Series(p.Overriders, "and"))
	}
	asides = append(asides, p.Commands...)
	if asides != nil {
		text += " " + m.mark(m.italic, "("+strings.Join(asides, "; ")+")")
	}
	m.block(text)
}

func (m markupLayout) speech(s talkLine) {
	text := m.mark(m.bold, s.Speaker+":") + " " + m.escape(s.Line.String())
	if s.Action {
		text = m.mark(m.italic, s.Speaker+" "+s.Line.String())
	}
	m.block(fmt.Sprintf(m.quote, text))
}

func (m markupLayout) standings(s standings) {
	card := func(c Card) string { return m.mark(m.bold, c.Name) + m.escape(optional(": ", c.state())) }
	m.titledList(s.Title, mapped(s.Cards, card))
	for _, l := range s.Lists {
		m.titledList(l.Title, mapped(l.Lines, m.line))
	}
}

func (m markupLayout) titledList(title string, items []string) {
	if len(items) > 0 {
		m.block(title + ":")
		m.list(items)
	}
}

// chart leaves it to the standings, which have its figures.
func (markupLayout) chart(chart) {}

func (m markupLayout) closing(c closing) {
	if c.Rows != nil {
		m.heading(heading{Text: "The figures", Chapter: true})
		m.figures(c)
	}
	for _, note := range c.Notes {
		m.block(m.mark(m.italic, note))
	}
}

func (m markupLayout) figures(c closing) {
	if !m.hasTables {
		m.list(mapped(c.Rows, func(row figures) string { return m.mark(m.bold, row.Name) + ": " + c.summary(row) }))
		return
	}
	fmt.Fprintf(m.w, "| Name | %s |\n|---|%s", strings.Join(c.Columns, " | "), strings.Repeat("--:|", len(c.Columns)))
	for _, row := range c.Rows {
		fmt.Fprintf(m.w, "\n| %s | %s |", m.escape(row.Name), strings.Join(row.Cells, " | "))
	}
	m.block("")
}
