package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rollbot/internal/testkit/discordtest"
	"rollbot/internal/testkit/irctest"
)

func onDiscord(t *testing.T, server *discordtest.Server, token, more string) string {
	t.Helper()
	return configFile(t, "[[discord]]\ntoken = '%s'\napi = '%s'\n%s", token, server.URL, more)
}

func output(t *testing.T, args ...string) string {
	t.Helper()
	out, _ := exec.CommandContext(t.Context(), "rollbot", args...).CombinedOutput() // Its words say how it went.
	return string(out)
}

func TestAKillOnDiscordLosesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	server := discordtest.New(t)
	ann, config := server.AddUser("Ann"), onDiscord(t, server, discordtest.Token, "")
	bot, _ := daemon(t, "--config", config, "--no-throttle")
	server.AwaitBot()
	ann.Say(server.Arena, "!spar")
	asking := server.Expect("Round 1")
	const rolls = 8
	for i := range rolls {
		ann.Say(server.Arena, fmt.Sprint("!roll 1d1+", 101+i))
	}
	server.Expect(`1d1\+102`)
	must(t, bot.Process.Kill())
	_ = bot.Wait() // It was killed.

	bot, _ = daemon(t, "--config", config, "--no-throttle")
	server.Expect("I am back")
	ann.Press(asking, "Rest")
	server.Expect("will rest")
	status := output(t, "status", "--config", config)
	terminate(t, bot)
	journal := output(t, "export", "--config", config, "--room", server.Arena.ID, "--secrets")
	for i := range rolls {
		run, shown := strings.Count(journal, fmt.Sprint("!roll 1d1+", 101+i)), len(server.Shown(fmt.Sprint(`1d1\+`, 101+i)))
		if run > 1 || shown != run {
			t.Errorf("roll %d was run %d times, and shown %d:\n%s", i+1, run, shown, server.Story())
		}
	}
	if !strings.Contains(status, "discord: connected as Referee") || !strings.Contains(status, "oauth2/authorize") || strings.Contains(status+journal, discordtest.Token) {
		t.Errorf("the status is:\n%s", status)
	}
}

func TestAWrongTokenStopsOnlyItsNetwork(t *testing.T) {
	t.Parallel()
	server, address := discordtest.New(t), irctest.NgIRCd(t, "")
	ann := irctest.Dial(t, address, "Ann", "#arena")
	config := onDiscord(t, server, "wrong.token", fmt.Sprintf("[[irc]]\nserver = 'irc://%s'\njoin = ['#arena']", address))
	_, log := daemon(t, "--config", config)
	log.Expect("gave up.*the token was refused")
	ann.Expect("^:rollbot.* JOIN")
	ann.Send("PRIVMSG #arena :!roll 1d1+1")
	ann.Expect("rolls")

	alone := exec.CommandContext(t.Context(), "rollbot", "serve", "--discord", "--discord-api", server.URL, "--db", filepath.Join(t.TempDir(), "db"))
	alone.Env = append(alone.Environ(), "ROLLBOT_DISCORD_TOKEN=wrong.token")
	out, err := alone.CombinedOutput()
	if err == nil || !strings.Contains(string(out), "discord: the token was refused") || strings.Contains(string(out), "wrong.token") {
		t.Errorf("alone it ends with %v:\n%s", err, out)
	}
}
