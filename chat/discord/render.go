package discord

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/internal/transport"
)

const (
	embedSize   = 4096
	embedColour = 0x2a9d8f
	mostPings   = 100
)

// renderer turns one reply into Discord's Markdown.
type renderer struct {
	transport.Reply
	pinged []string
}

// render returns a reply's messages. A reply with a list is a card, if the bot may send those; only its prompts stay outside, where they can ping.
func render(reply transport.Reply, embeds bool) []post {
	r := &renderer{Reply: reply}
	asCard := embeds && isList(reply.Speech)
	var text, card []string
	for sentence, isPrompt := range reply.Speech.Sentences() {
		// A prompt that is only repeated pings nobody, and nor does a look-up.
		lines := r.lines(sentence, !reply.Aside && !reply.Private && !reply.Refused && (!isPrompt || sentence.Alerts()))
		if asCard && !isPrompt {
			card = append(card, lines...)
		} else {
			text = append(text, lines...)
		}
	}
	posts := lists.Map(pack(card, embedSize), func(part string) post { return post{Embeds: []embed{{part, embedColour}}} })
	for i, part := range pack(text, speech.DiscordMessage) {
		if i > 0 || len(posts) == 0 {
			posts = append(posts, post{Flags: noPreviews})
		}
		last := &posts[len(posts)-1]
		last.Content, last.Mentions.Users = part, lists.Filter(r.pinged, func(id string) bool { return strings.Contains(part, mention(id)) })
	}
	return posts
}

func isList(text speech.Text) bool {
	return strings.ContainsRune(string(text), rune(speech.JointRole))
}

// escapedMention is one that the bot has echoed, or put into a command. It shows as a name, and pings nobody.
var escapedMention = regexp.MustCompile(`\\<@\x{2060}(\d+)>`)

// lines renders a sentence, which is one line unless it is a list.
func (r *renderer) lines(sentence speech.Text, pings bool) (lines []string) {
	var line, bold strings.Builder
	endBold := func() {
		if words := strings.TrimSpace(bold.String()); words != "" {
			line.WriteString(strings.Replace(bold.String(), words, "**"+words+"**", 1))
		} else {
			line.WriteString(bold.String())
		}
		bold.Reset()
	}
	endLine := func() {
		if endBold(); strings.TrimSpace(line.String()) != "" {
			lines = append(lines, speech.DiscordLine(strings.TrimSpace(line.String())))
		}
		line.Reset()
	}
	for span := range sentence.Spans() {
		text, isBold := r.span(span, pings)
		switch {
		case span.Role == speech.JointRole:
			endLine()
		case isBold:
			bold.WriteString(text) // Two bold spans that touch would show their stars.
		default:
			endBold()
			line.WriteString(text)
		}
	}
	endLine()
	return lines
}

func (r *renderer) span(span speech.Span, pings bool) (text string, isBold bool) {
	text = speech.DiscordText(span.Text)
	switch span.Role {
	case speech.NameRole:
		return text, true
	case speech.CallRole:
		return r.call(span, pings), false
	case speech.LinkRole:
		return "<" + span.Text + ">", false // The brackets keep Discord from opening it for a preview.
	case speech.TimeRole:
		if strings.HasPrefix(span.Text, "in ") {
			return fmt.Sprintf("<t:%d:R> (<t:%[1]d:f>)", span.Unix()), false
		}
		return fmt.Sprintf("<t:%d:f>", span.Unix()), false
	case speech.GaugeRole:
		return bar(span.Text) + text, false
	case speech.CommandRole:
		if !strings.ContainsAny(span.Text, "`<") {
			return "`" + span.Text + "`", false
		}
	default:
	}
	return escapedMention.ReplaceAllString(text, "<@$1>"), span.Stressed
}

// call names those whom a sentence is for.
func (r *renderer) call(span speech.Span, pings bool) string {
	bold := func(name string) string { return "**" + speech.DiscordText(name) + "**" }
	var names []string
	for _, number := range span.People() {
		switch person := lists.First(r.Called, func(p transport.Person) bool { return uint64(p.ID) == number }); {
		case pings && isID(person.Identity) && len(r.pinged) < mostPings:
			names, r.pinged = append(names, mention(person.Identity)), lists.AppendNew(r.pinged, person.Identity)
		case person.Nick != "":
			names = append(names, bold(person.Nick))
		}
	}
	return cmp.Or(strings.Join(names, ", "), bold(span.Text))
}

var fraction = regexp.MustCompile(`(-?[\d.]+)/([\d.]+)`)

// bar draws the first fraction in some words, if they have one. It keeps a sliver for the last point.
func bar(words string) string {
	const width = 10
	parts := fraction.FindStringSubmatch(words)
	if parts == nil {
		return ""
	}
	left, _ := strconv.ParseFloat(parts[1], 64) // What is no number draws no bar.
	most, _ := strconv.ParseFloat(parts[2], 64)
	if most <= 0 {
		return ""
	}
	full := int(math.Ceil(width * min(1, max(0, left/most))))
	return strings.Repeat("▰", full) + strings.Repeat("▱", width-full) + " "
}

// pack puts lines into as few parts of a size as it can. It breaks only a line that would fill one alone.
func pack(lines []string, size int) (parts []string) {
	for _, whole := range lines {
		for _, line := range speech.DiscordPieces(whole, size) {
			if last := len(parts) - 1; last >= 0 && speech.DiscordSize(parts[last])+1+speech.DiscordSize(line) <= size {
				parts[last] += "\n" + line
			} else {
				parts = append(parts, line)
			}
		}
	}
	return parts
}
