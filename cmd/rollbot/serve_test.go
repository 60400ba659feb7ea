package main

import (
	"bufio"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"rollbot/internal/testkit/chattest"
	"rollbot/internal/testkit/ci"
	"rollbot/internal/testkit/irctest"
)

// daemon starts rollbot as a process of its own, and returns it with its log.
func daemon(t *testing.T, args ...string) (*exec.Cmd, *chattest.Inbox) {
	t.Helper()
	command, log := exec.CommandContext(t.Context(), "rollbot", append([]string{"serve"}, args...)...), chattest.NewInbox(t)
	reader, writer := io.Pipe()
	go func() {
		for lines := bufio.NewScanner(reader); lines.Scan(); {
			log.Put(lines.Text())
		}
	}()
	command.Stderr = io.MultiWriter(t.Output(), writer)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = command.Wait() // The end of the context has killed it.
		_ = writer.Close()
	})
	return command, log
}

var formatting = regexp.MustCompile(`\x02|\x03\d{0,2}`)

var promptAtEnd = regexp.MustCompile(`(Ann|Bob)(?:,Ann|,Bob)?: !(attack|roll|dodge|counter|take)[^.]*$`)

// duel is two players who have read nothing, and do as the prompts say.
type duel struct {
	players map[string]*irctest.Peer
	watcher *irctest.Peer
}

// hear returns the bot's next line that prompts someone or ends the fight.
func (d duel) hear() string {
	for {
		line := formatting.ReplaceAllString(d.watcher.Expect(`^:rollbot!\S+ PRIVMSG #arena :(.*)`)[1], "")
		if !strings.HasPrefix(line, "(Earlier)") && (promptAtEnd.MatchString(line) || strings.Contains(line, " wins ")) {
			return line
		}
	}
}

// obey answers the prompt at the end of a line, and returns the next.
func (d duel) obey(line string) string {
	prompt := promptAtEnd.FindStringSubmatch(line)
	command := prompt[2]
	if command == "attack" && strings.Contains(prompt[0], "Blast") {
		command += " with Blast"
	}
	// This is how WeeChat sends "//attack".
	d.players[prompt[1]].Send("PRIVMSG #arena :/" + command)
	return d.hear()
}

func TestAFightSurvivesSIGKILLOnARealServer(t *testing.T) {
	ci.Only(t)
	t.Parallel()
	address, db := irctest.NgIRCd(t, ""), filepath.Join(t.TempDir(), "arena.db")
	// The first in is the channel's operator.
	cam := irctest.Dial(t, address, "Cam", "#arena")
	d := duel{watcher: cam, players: map[string]*irctest.Peer{
		"Ann": irctest.Dial(t, address, "Ann", "#arena"), "Bob": irctest.Dial(t, address, "Bob", "#arena"),
	}}
	flags := []string{"--irc", "irc://" + address, "--nick", "rollbot", "--join", "#arena", "--db", db}

	bot, _ := daemon(t, flags...)
	cam.Expect(`^:rollbot!\S+ JOIN`)
	d.players["Bob"].Send("PRIVMSG #arena :!undo")
	cam.Expect("Bob: Only a CM")
	// A long fight is no better a test, only a slower one.
	cam.Send("PRIVMSG #arena :!rule fists_damage 12", "PRIVMSG #arena :!force 1 9 5 4")
	cam.Expect("Cam forces")
	d.players["Ann"].Send("PRIVMSG #arena :!fight Bob")
	cam.Expect("to accept")
	d.players["Bob"].Send("PRIVMSG #arena :!join")
	line := d.hear()
	for !strings.Contains(line, "!dodge") {
		line = d.obey(line)
	}

	if err := bot.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	cam.Expect(`^:rollbot!\S+ QUIT`)
	_ = bot.Wait()
	bot, _ = daemon(t, append(flags, "--no-throttle")...)
	back := d.hear()
	if before, after := promptAtEnd.FindString(line), promptAtEnd.FindString(back); before != after || !strings.Contains(after, "beat 9") {
		t.Fatalf("it was killed at %q, and came back with %q", line, back)
	}
	for line = back; !strings.Contains(line, " wins "); {
		line = d.obey(line)
	}

	if out, err := exec.CommandContext(t.Context(), "rollbot", "export", "--db", db).CombinedOutput(); err != nil || !strings.Contains(string(out), line) {
		t.Errorf("exporting from a running daemon gave %v: %s", err, out)
	}
	if err := bot.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	cam.Expect(`^:rollbot!\S+ QUIT .*every fight is saved`)
	if err := bot.Wait(); err != nil {
		t.Errorf("SIGTERM gave %v", err)
	}
	log, err := exec.CommandContext(t.Context(), "rollbot", "export", "--db", db, "--format", "text").Output()
	if err != nil || strings.Count(string(log), "Ann's Blast at Bob: 5+4 = 9") < 1 || !strings.Contains(string(log), line) {
		t.Errorf("the export is %v:\n%s", err, log)
	}
}
