package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestATornFileIsCopiedWithFreshSeeds(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	rollbot := func(input string, args ...string) (string, error) {
		command := exec.CommandContext(t.Context(), "rollbot", args...)
		command.Dir, command.Stdin = folder, strings.NewReader(input)
		out, err := command.CombinedOutput()
		return string(out), err
	}
	need := func(want, input string, args ...string) string {
		t.Helper()
		out, err := rollbot(input, args...)
		if err != nil || !strings.Contains(out, want) {
			t.Fatalf("%q gave %v, and not %q:\n%s", args, err, want, out)
		}
		return out
	}
	hashes := regexp.MustCompile(`SHA-256 \w+`)
	const askBoth = ":room #a\n<Ann> !fair\n:room #b\n<Ann> !fair\n"
	before := hashes.FindAllString(need("rolls", askBoth+"!roll\n:room #a\n!roll\n:wait 1h\n!roll", "play", "--db", "a.db", "--at", "2027-01-04T12:00:00Z"), -1)
	whole, err := os.ReadFile(filepath.Join(folder, "a.db"))
	must(t, err)

	var kept []string
	for page := range 2 {
		torn := bytes.Clone(whole)
		clear(torn[page*os.Getpagesize()+40:][:100])
		must(t, os.WriteFile(filepath.Join(folder, "a.db"), torn, 0o600))
		for _, args := range [][]string{{"check"}, {"export"}, {"play"}, {"backup", "-o", "copy.db"}} {
			out, err := rollbot("", append(args, "--db", "a.db")...)
			if err == nil || !strings.Contains(out, "rollbot backup --last-whole") {
				t.Errorf("%s gave %v: %s", args[0], err, out)
			}
		}

		report := need("lacks at most the last commit", "", "backup", "--last-whole", "--db", "a.db", "-o", "copy.db")
		kept = append(kept, regexp.MustCompile(`2027\S+Z`).FindString(report))
		need("is sound", "", "check", "--db", "copy.db")
		after := hashes.FindAllString(need("rolls", askBoth+"!roll", "play", "--db", "copy.db", "--at", "2027-01-05T12:00:00Z"), -1)
		for i, room := range []string{"#a", "#b"} {
			if slices.Contains(after, before[i]) {
				t.Errorf("%s still has its old seed", room)
			}
			need("recovered after a crash", "", "export", "--db", "copy.db", "--room", room)
			export := need("", "", "export", "--db", "copy.db", "--room", room, "--format", "json")
			need("all match. Its "+strings.Replace(before[i], " ", " is ", 1), export, "verify", "-")
		}
	}
	slices.Sort(kept)
	if want := []string{"2027-01-04T12:00:00Z", "2027-01-04T13:00:00Z"}; !slices.Equal(kept, want) {
		t.Errorf("the last entries kept are from %q, want %q", kept, want)
	}
}
