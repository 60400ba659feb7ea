package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"rollbot/internal/testkit/chattest"
	"rollbot/internal/testkit/loadtest"
)

// servedBot is a daemon with one room and a monitor.
type servedBot struct {
	t           *testing.T
	server      *loadtest.Server
	log         *chattest.Inbox
	pid         int
	db, monitor string
}

func startRunning(t *testing.T, config string, flags ...string) servedBot {
	t.Helper()
	server, err := loadtest.Listen(t.Context())
	must(t, err)
	t.Cleanup(func() { _ = server.Close() })
	folder := t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, "bot.toml"), []byte(config), 0o600))
	flags = append(flags, "--config", filepath.Join(folder, "bot.toml"), "--no-throttle", "--monitor", "0", "--irc", "irc://"+server.Address(), "--join", "#a")
	bot, log := daemon(t, flags...)
	groups, _ := log.Until(`serving health and metrics.*?(127\.0\.0\.1:\d+)`)
	return servedBot{t: t, server: server, log: log, pid: bot.Process.Pid, db: filepath.Join(folder, "rollbot.db"), monitor: groups[1]}
}

func (r servedBot) ask(command string) string {
	r.t.Helper()
	reply, err := r.server.Ask("#a", "Cam", command)
	must(r.t, err)
	return reply
}

func (r servedBot) get(route string) string {
	r.t.Helper()
	request, err := http.NewRequestWithContext(r.t.Context(), http.MethodGet, "http://"+r.monitor+route, nil)
	must(r.t, err)
	response, err := http.DefaultClient.Do(request)
	must(r.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(r.t, err)
	return fmt.Sprint(response.StatusCode, " ", string(body))
}

func (r servedBot) run(args ...string) string {
	out, err := exec.CommandContext(r.t.Context(), "rollbot", args...).CombinedOutput()
	return fmt.Sprint(string(out), err)
}

func needText(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPlayGoesOnAfterAFullDisk(t *testing.T) {
	t.Parallel()
	r := startRunning(t, "")
	needText(t, r.get("/healthz"), "503 not connected to 127.0.0.1")
	must(t, r.server.Admit(1))
	r.ask("!new npc Orc hp=9000")
	needText(t, r.get("/healthz"), "200 ok")

	var roomy unix.Rlimit
	must(t, unix.Prlimit(r.pid, unix.RLIMIT_FSIZE, nil, &roomy))
	file, err := os.Stat(r.db)
	must(t, err)
	must(t, unix.Prlimit(r.pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: uint64(file.Size()), Max: roomy.Max}, nil))
	hp, failures := 9000, 0
	for failures < 5 && hp > 0 {
		if reply := r.ask("!set Orc hp-=1"); strings.Contains(reply, "That was not saved") {
			failures++
		} else {
			hp--
			needText(t, reply, fmt.Sprintf("hp %d → %d", hp+1, hp))
		}
	}
	needText(t, r.get("/healthz"), "503 the last commit failed")
	needText(t, r.run("check", "--db", r.db), "is sound")

	must(t, unix.Prlimit(r.pid, unix.RLIMIT_FSIZE, &roomy, nil))
	needText(t, r.ask("!get Orc hp"), fmt.Sprint("= ", hp))
	r.ask("!undo")
	needText(t, r.ask("!get Orc hp"), fmt.Sprint("= ", hp+1))
	needText(t, r.get("/healthz"), "200 ok")
	needText(t, r.get("/metrics"), "\nrollbot_queue_depth ", `rollbot_connected{network="127.0.0.1"} 1`, `rollbot_commit_seconds_bucket{le="+Inf"}`)
	if strings.Contains(r.get("/metrics"), "rollbot_commit_failures_total 0") {
		t.Error("the failures were not counted")
	}
}

func TestABackupOfARunningDaemonPlaysOn(t *testing.T) {
	t.Parallel()
	r := startRunning(t, "[log]\nformat = 'json'")
	must(t, r.server.Admit(1))
	r.ask("!new npc Orc hp=9")
	r.ask("!set Orc hp=4")
	backup := filepath.Join(t.TempDir(), "copy.db")
	needText(t, r.run("backup", "--db", r.db, "-o", backup), "<nil>")
	r.ask("!set Orc hp=1")

	needText(t, r.run("backup", "--db", backup, "-o", r.db), "is in use")
	needText(t, r.run("check", "--db", backup), "is sound", "2 in the journal")
	restored, bot := underLoad(t, backup, []string{"#a"})
	t.Cleanup(func() { _, _ = restored.Close(), bot.Wait() })
	must(t, restored.Admit(1))
	restored.Say("#a", "Cam", "!undo")
	restored.Say("#a", "Cam", "!get Orc hp")
	var line string
	for !strings.HasPrefix(line, "Orc hp =") {
		var err error
		_, line, err = restored.Next()
		must(t, err)
	}
	needText(t, line, "= 9")
}

func TestForgettingOneOfTwoPeopleWithANick(t *testing.T) {
	t.Parallel()
	r := startRunning(t, "")
	must(t, r.server.Admit(1))
	r.ask("!new char Volt")
	r.ask("!roll 1d1+41")
	mustSay(t, []string{"tables", "move", "#a", "local/#table", "--db", r.db})
	must(t, unix.Kill(r.pid, unix.SIGTERM))
	r.log.Expect("stopped")

	// At the local table, Cam is another person.
	playInto(t, r.db, evening, "<Cam> !new char Cam\n<Cam> !roll 1d1+12")
	needText(t, r.run("forget", "--db", r.db, "Cam"), "2 people are called Cam")
	mustSay(t, []string{"forget", "--db", r.db, "person:1"})
	needSound(t, r.db)
	needAll(t, textExport(t, r.db), "X makes Volt", "X rolls 1d1+41", "<Cam> !new char Cam", "Cam rolls 1d1+12")
	needAll(t, playInto(t, r.db, later, "<Cam> !get Cam player"), "Cam player = Cam")
}
