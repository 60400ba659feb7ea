package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"rollbot/internal/testkit/aimtest"
	"rollbot/internal/testkit/irctest"
)

// configFile writes a config whose database lies beside it.
func configFile(t *testing.T, format string, args ...any) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, fmt.Appendf(nil, format, args...), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func terminate(t *testing.T, bot *exec.Cmd) {
	t.Helper()
	if err := bot.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if err := bot.Wait(); err != nil {
		t.Errorf("SIGTERM gave %v", err)
	}
}

// strictConfig puts a bot on the port that kills a flooder.
func strictConfig(t *testing.T, network irctest.Network, nick, room, more string) string {
	t.Helper()
	return configFile(t, "[[irc]]\nserver = 'ircs://%s'\nca_file = '%s'\nbold = false\nnick = '%s'\njoin = ['%s']\n%s", network.Strict, network.CAFile, nick, room, more)
}

func TestOnANetworkWithServices(t *testing.T) {
	t.Parallel()
	network := irctest.InspIRCd(t)
	for name, test := range map[string]func(*testing.T, irctest.Network){
		"SASL plain":    testPlainLogin,
		"SASL external": testExternalLogin,
		"failing":       testFailingClosed,
		"accounts":      testAccountsAndInvitations,
		"history":       testHistoryIsNotRun,
		"crowd":         testACrowdDoesNotGetTheBotKilled,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, network)
		})
	}
}

// expectAccount waits for a bot to join, and asks the server who it is.
func expectAccount(watcher *irctest.Peer, nick, account string) {
	watcher.Expect(`^:` + nick + `!\S+ JOIN`)
	watcher.Send("WHOIS " + nick)
	watcher.Expect(` 330 \S+ ` + nick + ` ` + account + ` `)
}

func testPlainLogin(t *testing.T, network irctest.Network) {
	t.Helper()
	owner := irctest.Dial(t, network.Open, "referee", "#plain")
	owner.Register("open-sesame")
	daemon(t, "--config", strictConfig(t, network, "plainbot", "#plain", "sasl_account = 'referee'\nsasl_password = 'open-sesame'"))
	expectAccount(owner, "plainbot", "referee")
	owner.Send("PRIVMSG plainbot :roll 1d1+6")
	owner.Expect("PRIVMSG referee :.*= 7")
	owner.Send("WHOIS plainbot")
	owner.Expect(` 335 `) // It is marked as a bot.
}

func testExternalLogin(t *testing.T, network irctest.Network) {
	t.Helper()
	certificate := irctest.Certificate(t)
	owner := network.DialTLS(t, certificate, false)
	owner.Enter("umpire", "#external")
	owner.Register("open-sesame")
	owner.Send("PRIVMSG NickServ :CERT ADD")
	owner.Expect("added to|already present")
	daemon(t, "--config", strictConfig(t, network, "certbot", "#external", "sasl = 'external'\ncert_file = '"+certificate+"'"))
	expectAccount(owner, "certbot", "umpire")
}

func testFailingClosed(t *testing.T, network irctest.Network) {
	t.Helper()
	owner := irctest.Dial(t, network.Open, "judge", "#closed")
	owner.Register("open-sesame")
	for cause, config := range map[string]string{
		"could not log in with SASL PLAIN":    strictConfig(t, network, "wrongbot", "#closed", "sasl_account = 'judge'\nsasl_password = 'shut-sesame'"),
		"could not log in with SASL EXTERNAL": strictConfig(t, network, "strangebot", "#closed", "sasl = 'external'\ncert_file = '"+irctest.Certificate(t)+"'"),
		"certificate signed by unknown":       configFile(t, "[[irc]]\nserver = 'ircs://%s'\njoin = ['#closed']", network.Strict),
	} {
		bot, log := daemon(t, "--config", config)
		if line, before := log.Until(".*" + cause + ".*"); strings.Contains(strings.Join(append(before, line...), ""), "sesame") {
			t.Errorf("the log shows the password: %q, %q", before, line)
		}
		terminate(t, bot)
	}
	owner.Send("PING :done")
	if _, before := owner.Until("PONG"); slices.ContainsFunc(before, func(line string) bool { return strings.Contains(line, " JOIN ") }) {
		t.Errorf("a bot joined: %q", before)
	}
}

func testAccountsAndInvitations(t *testing.T, network irctest.Network) {
	t.Helper()
	cam, ann := irctest.Dial(t, network.Open, "Cam", "#home,#side"), irctest.Dial(t, network.Open, "Ann", "#home")
	cam.Register("open-sesame")
	config := strictConfig(t, network, "homebot", "#home", "admins = ['account:cam']")
	bot, _ := daemon(t, "--config", config)
	cam.Expect(`^:homebot!\S+ JOIN :?#home`)
	ann.Send("PRIVMSG #home :!new character Vex")
	ann.Expect("^:homebot.*Vex")
	ann.Register("open-sesame")
	cam.Send("INVITE homebot #side")
	cam.Expect(`^:homebot!\S+ JOIN :?#side`)
	terminate(t, bot)
	ann.Send("QUIT")
	cam.Expect(`^:Ann!\S+ QUIT`)

	daemon(t, "--config", config)
	cam.Expect(`^:homebot!\S+ JOIN :?#side`)
	// This one has all of Ann's nick, user name and host, but not her account.
	stranger := irctest.Dial(t, network.Open, "Ann", "#home")
	stranger.Send("@+account=Ann PRIVMSG #home :!set Vex maxhp=1")
	cam.Expect("^:homebot.* :Ann: .*Vex")
	phone := irctest.Dial(t, network.Open, "Phone", "#home")
	phone.Send("PRIVMSG NickServ :IDENTIFY Ann open-sesame")
	phone.Expect(" 900 ")
	phone.Send("PRIVMSG #home :!set Vex maxhp=30")
	cam.Expect("^:homebot.* :Phone sets .*30")
}

func testHistoryIsNotRun(t *testing.T, network irctest.Network) {
	t.Helper()
	dee := irctest.Dial(t, network.Open, "Dee", "#history")
	dee.Send("MODE #history +H 10:1h", "PRIVMSG #history :!roll 1d1+100", "PING :said")
	dee.Expect("PONG")
	irctest.Dial(t, network.Open, "Late", "#history").Expect("!roll 1d1.100")
	daemon(t, "--config", strictConfig(t, network, "latebot", "#history", ""))
	dee.Expect(`^:latebot!\S+ JOIN`)
	dee.Send("PRIVMSG #history :!roll 1d1+200")
	if first := dee.Expect(`^:latebot!\S+ PRIVMSG #history :(.*)`)[1]; !strings.HasPrefix(first, "Dee rolls 1d1+200") {
		t.Errorf("its first line is %q", first)
	}
}

func testACrowdDoesNotGetTheBotKilled(t *testing.T, network irctest.Network) {
	t.Helper()
	flooder := network.DialTLS(t, irctest.Certificate(t), true)
	flooder.Enter("Flooder", "#flood")
	flooder.Send(slices.Repeat([]string{"PRIVMSG #flood :hi"}, 30)...)
	flooder.Expect("^ERROR .*(?i:flood)")

	crowd := irctest.Crowd(t, network.Open, "#crowd", 30)
	daemon(t, "--config", strictConfig(t, network, "crowdbot", "#crowd", ""))
	crowd[0].Expect(`^:crowdbot!\S+ JOIN`)
	// Long rolls leave little to join, so there are more lines than the port would take at once.
	for _, player := range crowd {
		player.Send("PRIVMSG #crowd :!roll 40d100")
	}
	for answered := 0; answered < len(crowd); {
		answered += strings.Count(crowd[0].Expect(`^:crowdbot!\S+ PRIVMSG #crowd :(.*)`)[1], " rolls 40d100")
	}
}

func TestIRCAndAIMAtOnce(t *testing.T) {
	t.Parallel()
	address, toc := irctest.NgIRCd(t, "sesame"), aimtest.NewServer(t, "Roll Bot", "Ann Lee", "Bob")
	cam := irctest.Dial(t, address, "Cam", "#arena", "PASS sesame")
	cam.Send("MODE #arena +k key")
	cam.Expect("MODE #arena")
	ann, bob := toc.SignOn("Ann Lee", "Arena"), toc.SignOn("Bob", "Arena")
	config := configFile(t, `
		[[irc]]
		server = "irc://%s"
		password = "sesame"
		nick = "TheLongReferee"
		join = ["#arena key"]
		[[aim]]
		server = "%s"
		name = "aim"
		password = "%s"
		join = ["Arena"]
		admins = ["annlee"]
		bold = false`, address, toc.Listen(), aimtest.Password)
	bot, _ := daemon(t, "--config", config)
	bob.Expect(":T:Roll Bot")
	ask := func(who *aimtest.User, text, answer string) {
		who.Say(text)
		bob.Expect("^CHAT_IN:0:Roll Bot:F:.*" + answer)
	}
	ask(ann, "//force 9 1", "forces")
	ask(bob, "//fight Ann Lee", "to accept")
	ask(ann, "//join", "Round 1")
	ask(ann, "//attack with Jab", "will attack")
	ask(bob, "//rest", "!roll")

	cam.Expect(`^:TheLongRe!\S+ JOIN`)
	cam.Send("PRIVMSG #arena :!status", "PRIVMSG TheLongRe :roll 1d1+6")
	cam.Expect("PRIVMSG #arena :.*(?i:no fight)")
	cam.Expect("PRIVMSG Cam :.*7")

	ann.Send(`toc_chat_join 4 "Den"`)
	ann.Send(`toc_chat_invite 1 "come" rollbot`)
	ann.Expect("^CHAT_UPDATE_BUDDY:1:T:Roll Bot")
	ann.Send(`toc_chat_send 1 "!roll"`)
	ann.Expect("^CHAT_IN:1:Roll Bot:")
	terminate(t, bot)
	daemon(t, "--config", config)
	ann.Expect("^CHAT_UPDATE_BUDDY:1:T:Roll Bot")
	bob.Expect(`I am back\.`)
	bob.Expect(`Ann Lee: !roll`)
	toc.QueueFaces(5, 4)
	ask(ann, "//roll", `host's dice.*Jab at Bob: 5\+4 = 9`)
}
