package speech

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
)

const wordJoiner = "\u2060"

// Unlinked puts an invisible character into whatever a forum would turn into a link or a mention by itself.
func Unlinked(text string) string {
	var out strings.Builder
	for i := range len(text) {
		out.WriteByte(text[i])
		if i+1 == len(text) {
			break
		}
		c, next := text[i], rune(text[i+1])
		inDomain := c == '.' && (unicode.IsLetter(next) || strings.EqualFold(text[max(0, i-3):i], "www"))
		if c == '@' || c == ':' && next == '/' || inDomain {
			out.WriteString(wordJoiner)
		}
	}
	return out.String()
}

var (
	discordMarks = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "|", `\|`, "~", `\~`, "<", `\<`)
	// discordOpening would make a heading, a list or a quotation of a line.
	discordOpening = regexp.MustCompile(`^( *\d*)([-+#>.])( |$)|^( *)([-#>])`)
)

// DiscordText keeps text from being read as Discord's Markdown, wherever in a line it stands.
func DiscordText(text string) string {
	return discordMarks.Replace(Unlinked(text))
}

// DiscordLine keeps a line of DiscordText from opening a block, or holding a link.
func DiscordLine(line string) string {
	return discordOpening.ReplaceAllString(strings.ReplaceAll(line, "](", `]\(`), `$1$4\$2$5$3`)
}

// DiscordMessage is the most DiscordSize that a message may have.
const DiscordMessage = 2000

// DiscordSize counts characters in the stricter of the ways that Discord has, in which an emoji is two.
func DiscordSize(text string) (size int) {
	for _, r := range text {
		size += utf16.RuneLen(r)
	}
	return size
}

// DiscordHead returns as much of a text as fits in some DiscordSize. It never ends in half an escape.
func DiscordHead(text string, size int) string {
	for at, r := range text {
		if size -= utf16.RuneLen(r); size < 0 {
			backslashes := at - len(strings.TrimRight(text[:at], `\`))
			return text[:at-backslashes%2]
		}
	}
	return text
}

// DiscordPieces breaks a line that has more than some DiscordSize.
func DiscordPieces(line string, size int) (pieces []string) {
	for DiscordSize(line) > size {
		head := DiscordHead(line, size)
		// The end of a sentence is the least likely place to be within a mark.
		for _, gap := range []string{". ", ", ", " "} {
			if end := strings.LastIndex(head, gap); end > len(head)/2 {
				head = head[:end+len(gap)-1]
				break
			}
		}
		pieces, line = append(pieces, head), DiscordLine(strings.TrimSpace(line[len(head):]))
	}
	return append(pieces, line)
}
