package main

import (
	"bytes"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"rollbot/internal/commands"
	"rollbot/internal/play"
	"rollbot/internal/testkit/transcript"
)

// slow matches what is sound, but would leave the fuzzer few tries a second.
var slow = regexp.MustCompile(`(?i)balance|odds|\d{3}\s*d\b|\d{5}\s*h`)

// In each target, a panic or a damaged record fails the test through the referee's log.

func FuzzScript(f *testing.F) {
	f.Add([]byte("\xff\xfe<\x00A\x00>\x00"))
	f.Add([]byte("<@Cam> !game divine\r\n!new god Ra\n* Ra waits\n:wait 8d\n:room #b\n:dice 3 4\n<Ann> //roll # why\n:restart\n:dice x"))
	f.Fuzz(func(t *testing.T, script []byte) {
		if slow.Match(script) {
			return
		}
		table := transcript.Open(t, games()...)
		if err := table.RunJSON(bytes.NewReader(script), io.Discard); err != nil && !strings.Contains(err.Error(), "line ") {
			t.Errorf("%v names no line", err)
		}
		must(t, table.Check())
	})
}

// FuzzCommand types at a table where all four games are in mid-fight.
func FuzzCommand(f *testing.F) {
	for _, game := range games() {
		for _, command := range commands.NewCatalog().Of(game) {
			f.Add(game.Name+" "+command.Examples[0], true)
		}
	}
	f.Fuzz(func(t *testing.T, text string, fromCM bool) {
		if slow.MatchString(text) {
			return
		}
		table, speaker := transcript.OpenCopy(t, keptFormats[len(keptFormats)-1], games()...), "<Ann> !"
		if fromCM {
			speaker = "<@Cam> !"
		}
		for line := range strings.Lines(text) {
			result, err := table.Do(speaker + strings.TrimSpace(line))
			must(t, err)
			if result.Status == play.Refused && len(result.Replies) != 1 {
				t.Errorf("the refusal took %d lines", len(result.Replies))
			}
			must(t, table.Check())
		}
	})
}

func FuzzPack(f *testing.F) {
	for i, game := range games() {
		files, err := fs.Glob(game.Packs, "*")
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range files {
			pack, _ := fs.ReadFile(game.Packs, file)
			f.Add(pack, uint8(i))
		}
	}
	f.Fuzz(func(t *testing.T, pack []byte, which uint8) {
		all := games()
		game := all[int(which)%len(all)]
		game.Packs = fstest.MapFS{"x.toml": {Data: pack}}
		table := transcript.Open(t, game)
		loaded, err := table.Do("<@Cam> !load x")
		must(t, err)
		listed, err := table.Do("<@Cam> !list")
		must(t, err)
		if empty := strings.HasPrefix(listed.Replies[0].Text, "There is none yet"); empty != (loaded.Status == play.Refused) {
			t.Errorf("after %v there is %v", loaded.Replies, listed.Replies)
		}
		must(t, table.Check())
	})
}
