package recap

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"rollbot/internal/speech"
)

// writeDiscord writes the story in parts that each fit in one message.
func writeDiscord(w *bufio.Writer, r *reader) {
	posts := &parts{out: w, number: 1}
	lines := bufio.NewWriter(posts)
	discord.write(lines, r)
	r.fail(lines.Flush())
}

// parts passes whole lines on, with a line to cut at wherever a message would be full.
type parts struct {
	out          io.Writer
	number, used int
	unfinished   string
}

func (p *parts) Write(data []byte) (int, error) {
	lines := strings.Split(p.unfinished+string(data), "\n")
	p.unfinished = lines[len(lines)-1]
	for _, line := range lines[:len(lines)-1] {
		for _, piece := range speech.DiscordPieces(line, speech.DiscordMessage) {
			p.line(piece)
		}
	}
	return len(data), nil
}

// line leaves a failed write to the export, which watches its writer.
func (p *parts) line(line string) {
	size := speech.DiscordSize(line)
	if p.used+size > speech.DiscordMessage && line != "" {
		p.number, p.used = p.number+1, 0
		_, _ = fmt.Fprintf(p.out, "-------- part %d --------\n", p.number)
	}
	p.used += size + 1
	_, _ = fmt.Fprintln(p.out, line)
}
