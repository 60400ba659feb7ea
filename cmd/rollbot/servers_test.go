package main

import (
	"strings"
	"testing"

	"rollbot/internal/testkit/ci"
	"rollbot/internal/testkit/irctest"
)

// quickDuel seats Cam, the operator of #arena, and Ann and Bob.
func quickDuel(t *testing.T, network irctest.Network) duel {
	t.Helper()
	return duel{watcher: irctest.Dial(t, network.Open, "Cam", "#arena"), players: map[string]*irctest.Peer{
		"Ann": irctest.Dial(t, network.Open, "Ann", "#arena"), "Bob": irctest.Dial(t, network.Open, "Bob", "#arena"),
	}}
}

// briskBot has a pace, and so asks for echoes, but one that keeps a test short.
func briskBot(t *testing.T, address, more string) string {
	t.Helper()
	return configFile(t, "[[irc]]\nserver = 'irc://%s'\nnick = 'rollbot'\njoin = ['#arena']\ninterval = '100ms'\n%s", address, more)
}

// begin plays until Ann must roll. She will hit.
func (d duel) begin() string {
	d.watcher.Send("PRIVMSG #arena :!rule fists_damage 12", "PRIVMSG #arena :!force 1 9 5 4")
	d.watcher.Expect("Cam.* forces")
	d.players["Ann"].Send("PRIVMSG #arena :!fight Bob")
	d.watcher.Expect("to accept")
	d.players["Bob"].Send("PRIVMSG #arena :!join")
	line := d.hear()
	for !strings.Contains(line, "Ann: !roll") {
		line = d.obey(line)
	}
	return line
}

// greeting waits for the bot to be back. It returns the prompt with which its greeting ends, and all that it said up to there.
func (d duel) greeting() (prompt, all string) {
	match, before := d.watcher.Until(`^:rollbot!.*I am back\..*`)
	prompt = formatting.ReplaceAllString(match[0], "")
	if !promptAtEnd.MatchString(prompt) {
		prompt = d.hear()
	}
	return prompt, formatting.ReplaceAllString(strings.Join(append(before, match[0]), "\n"), "")
}

func (d duel) finish(line string) {
	for !strings.Contains(line, " wins ") {
		line = d.obey(line)
	}
}

func TestAFightWhereFormattingIsRefused(t *testing.T) {
	ci.Only(t)
	t.Parallel()
	network := irctest.InspIRCd(t)
	d := quickDuel(t, network)
	d.watcher.Send("MODE #arena +c")
	_, log := daemon(t, "--config", briskBot(t, network.Open, ""))
	d.watcher.Expect(`^:rollbot!\S+ JOIN`)
	d.finish(d.begin())
	log.Expect("refuses formatting")
}

func TestAFightInAModeratedChannel(t *testing.T) {
	ci.Only(t)
	t.Parallel()
	network := irctest.InspIRCd(t)
	d := quickDuel(t, network)
	config := briskBot(t, network.Open, "")
	_, log := daemon(t, "--config", config)
	d.watcher.Expect(`^:rollbot!\S+ JOIN`)
	d.begin()

	d.watcher.Send("MODE #arena +mvv Ann Bob")
	d.players["Ann"].Expect(`MODE #arena \+mvv`)
	d.players["Ann"].Send("PRIVMSG #arena :!roll")
	log.Expect("cannot speak in a room")
	// The status fails with the same faults as /healthz.
	if out, err := rollbot(t, "status", "--config", config); err == nil || !strings.Contains(out, "cannot speak in #arena") {
		t.Errorf("the status is %v: %s", err, out)
	}
	d.watcher.Send("MODE #arena +v rollbot")
	line, earlier := d.greeting()
	if !strings.Contains(earlier, "(Earlier) Ann's Blast at Bob: 5+4") {
		t.Errorf("when it could speak again it said %q", earlier)
	}
	d.finish(line)
}

func TestAFightThroughABouncer(t *testing.T) {
	ci.Only(t)
	t.Parallel()
	network := irctest.InspIRCd(t)
	d := quickDuel(t, network)
	for _, player := range d.players {
		player.Register("open-sesame")
	}
	bouncer := irctest.ZNC(t, network.Open)
	config := briskBot(t, bouncer.Address, "password = '"+irctest.BouncerPassword+"'")
	bot, log := daemon(t, "--config", config)
	d.watcher.Expect(`^:rollbot!\S+ JOIN`)
	log.Expect("joined")
	d.begin()

	terminate(t, bot)
	_, log = daemon(t, "--config", config)
	d.greeting()
	d.players["Ann"].Send("PRIVMSG #arena :!roll")
	if line := d.hear(); !strings.Contains(line, "Bob: !dodge") {
		t.Fatalf("after the restart, Ann's roll gave %q", line)
	}

	bouncer.Cut(true)
	log.Expect("the bouncer has no network")
	bouncer.Cut(false)
	line, _ := d.greeting()
	if !strings.Contains(line, "Bob: !dodge") {
		t.Fatalf("after the outage it said %q", line)
	}
	d.finish(line)
}
