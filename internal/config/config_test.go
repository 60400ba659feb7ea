package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"rollbot/chat/aim"
	"rollbot/chat/irc"
	"rollbot/internal/commands"
	"rollbot/rounds"
	"rollbot/rounds/classic"
)

func load(t *testing.T, text string) (Config, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("bot.toml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load("bot.toml", commands.Rules([]*rounds.Game{classic.Game()}))
}

func example(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", "config.toml.example"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheExampleGivesTheDefaultsHoweverItIsSaved(t *testing.T) {
	want, network := Default(), defaultIRC().(*ircNetwork)
	network.Server, network.Rooms = irc.Server{Host: "irc.example.net", Port: 6697, TLS: true}, []irc.Channel{{Name: "#arena"}}
	want.Networks, want.Rules = []Network{network}, map[string]string{"roll": "2d6", "remind_after": "3m", "timezone": "UTC"}

	text := example(t)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, variant := range map[string]string{
		"unchanged": text,
		"Notepad":   "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"UTF-16":    utf16,
		"Latin-1":   "# caf\xe9\n" + text,
		"by hand": strings.NewReplacer("[[irc]]", "[IRC]", "burst = 4", `Burst = "4"`, "bold = true", `BOLD = "Yes"`,
			`["#arena"]`, `"#arena"`, "remind_after", "Remind-After", `"1.2s"`, "1.2", `"auto"`, `"Auto"`).Replace(text),
	} {
		t.Run(name, func(t *testing.T) {
			if got, err := load(t, variant); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v (%v), want %+v", got, err, want)
			}
		})
	}
}

func TestTheExampleShowsEveryKey(t *testing.T) {
	var l loader
	text := example(t)
	for _, name := range names(slices.Concat(l.topKeys(), defaultIRC().keys(&l), defaultAIM().keys(&l), defaultDiscord().keys(&l))) {
		if !regexp.MustCompile(`(?m)^(# )?` + name + ` = |\[` + name + `\]`).MatchString(text) {
			t.Errorf("%s is missing", name)
		}
	}
}

func TestFaultsNameFileLineAndKey(t *testing.T) {
	const network = "[[irc]]\nserver = 'irc://h'\njoin = ['#a']\n"
	for text, want := range map[string]string{
		"\n\nprefxes = ['!']":                              "bot.toml:3: prefxes: is not a key here; the nearest is prefixes",
		network + "nik = 'x'":                              "bot.toml:4: nik: is not a key here; the nearest is nick",
		network + "db = 'x'":                               "bot.toml:4: db: belongs at the top",
		"nick = 'x'":                                       "bot.toml:1: nick: belongs under [[irc]]",
		network + "burst = 0":                              "bot.toml:4: burst: 0 is not from 1",
		network + "admins = ['Cam']":                       `bot.toml:4: admins: "Cam" is no admin`,
		network + "nick = ['a', 'b']":                      "bot.toml:4: nick: takes a single value",
		network + "ca_file = 'missing.pem'":                "bot.toml:4: ca_file: open missing.pem",
		network + "Join = ['#b']":                          "bot.toml:4: join: is given twice",
		network + "join = ['#b']":                          "bot.toml:4: join: ",
		network + network:                                  "bot.toml:4: irc: another network is called h",
		"[[irc]]\njoin = ['#a']":                           "bot.toml:1: irc: needs a server",
		"[irc]\nserver = 'h:6667'":                         "bot.toml:2: server: write the server as",
		"[irc]\njoin = ['arena']":                          `bot.toml:2: join: "arena" is no channel`,
		"[rules]\nroll = '2d6q'":                           `bot.toml:2: roll: cannot read "q"`,
		"[rules]\nstamina_cup = 'none'":                    "the nearest is stamina_cap",
		"rules = 'none'":                                   "bot.toml:1: rules: is a section",
		"prefixes = []":                                    "bot.toml:1: prefixes: is empty",
		"db = “x.db”":                                      "use plain quotes",
		"\ndb = x.db":                                      "put the value in quotes",
		"packs = 'packs'":                                  "bot.toml:1: packs: there is no folder packs",
		"packs = 'bot.toml'":                               "bot.toml:1: packs: bot.toml is a file",
		network + "interval = 1200":                        `bot.toml:4: interval: "1200" is over a minute`,
		network + "invitations = 'all'":                    "is not one of admins, anyone, nobody",
		network + "relays = ['a b']":                       `bot.toml:4: relays: "a b" is no relay`,
		network + "admins = ['account: cam']":              `"account: cam" is no admin`,
		network + "adopt_rolls = true":                     "bot.toml:4: adopt_rolls: belongs under [[aim]]",
		network + "sasl = 'plain'\npassword = 'x'":         "bot.toml:1: irc: needs a sasl_password",
		network + "sasl_account = 'x'":                     "irc: needs a sasl_password",
		network + "sasl = 'external'":                      "bot.toml:1: irc: needs a cert_file",
		network + "sasl = 'external'\nsasl_password = 'x'": "leave out sasl_account and sasl_password",
		network + "cert_file = 'bot.pem'":                  "write the server with ircs://",
		network + "password = ''":                          "bot.toml:4: password: is empty",
		network + `password = "a\r\nQUIT"`:                 "bot.toml:4: password: holds more than one line",
		network + "password = {command = 'x'}":             "bot.toml:4: password: takes a password,",
		network + "[[aim]]\nserver = 'h'\njoin = 'A'":      "bot.toml:4: aim: another network is called h",
		"[[aim]]\nserver = 'h'":                            "bot.toml:1: aim: needs a room",
		"[[aim]]\nserver = 'aim://h'":                      "bot.toml:2: server: write the server as HOST:PORT",
		"[[aim]]\nexchange = 6":                            "bot.toml:2: exchange: 6 is not from 4 to 5",
		"[[discord]]\nadmins = ['Cam']":                    `bot.toml:2: admins: "Cam" is no id`,
		"[[discord]]\napi = 'discord.com'":                 "bot.toml:2: api: must be a URL",
		"[[discord]]\njoin = '#arena'":                     "bot.toml:2: join: belongs under",
		"a = 1\nb = 2":                                     "bot.toml:2: b:",
		"irc = [{server = 'irc://h'}, {x=1}]":              "bot.toml:1: x: is not a key here",
	} {
		t.Run(want, func(t *testing.T) {
			if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v", text, err)
			}
		})
	}
}

func TestTheExampleGivesTheDefaultsOfAIM(t *testing.T) {
	t.Setenv(aimPasswordVariable, "sesame")
	_, section, _ := strings.Cut(example(t), "# [[aim]]")
	section, _, _ = strings.Cut(section, "# [[discord]]")
	want := defaultAIM().(*aimNetwork)
	want.Server, want.Rooms, want.Admins = aim.Server{Host: "aim.example.net", Port: 9898}, []string{"Arena"}, []string{"Cam"}
	got, err := load(t, "[[aim]]"+regexp.MustCompile(`(?m)^# (\w+ = )`).ReplaceAllString(section, "$1"))
	if err != nil || !reflect.DeepEqual(got.Networks, []Network{want}) || want.Password != "sesame" {
		t.Errorf("got %+v (%v), want %+v", got.Networks, err, want)
	}
}

func TestDiscordTakesIDsAsNumbersOrText(t *testing.T) {
	t.Setenv(discordTokenVariable, "sesame")
	want := defaultDiscord().(*discordNetwork)
	want.Admins, want.CMRoles = []string{"123456789012345678", "42"}, []string{"Game Masters", "7"}
	got, err := load(t, "[[discord]]\nadmins = [123456789012345678, '42']\ncm_roles = ['@Game Masters', 7]")
	if err != nil || !reflect.DeepEqual(got.Networks, []Network{want}) || want.Token != "sesame" {
		t.Errorf("got %+v (%v), want %+v", got.Networks, err, want)
	}
}

func TestPasswordsComeFromThreePlacesAndNeverPrint(t *testing.T) {
	const password = " open sesame "
	file := filepath.Join(t.TempDir(), "password")
	if err := os.WriteFile(file, []byte("\ufeff"+password+"\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SESAME", password)
	for _, source := range []string{"'" + password + "'", "{env = 'SESAME'}", "{file = '" + file + "'}"} {
		c, err := load(t, "[[irc]]\nserver = 'ircs://h'\njoin = '#a sesame'\nsasl_password = "+source)
		if err := errors.Join(err, c.CheckNetworks()); err != nil {
			t.Fatal(err)
		}
		if want := (irc.SASL{Mechanism: irc.Plain, Password: password}); c.Networks[0].(*ircNetwork).SASL != want || strings.Contains(fmt.Sprintf("%+v %+v", c, c.Networks[0]), "sesame") {
			t.Errorf("%s gave %+v", source, c)
		}
	}
}

func TestOnlyServingNeedsTheSecrets(t *testing.T) {
	const network = "[[irc]]\nserver = 'ircs://h'\njoin = ['#a']\n"
	t.Setenv(aimPasswordVariable, "")
	for text, want := range map[string]string{
		network + "sasl_password = {env = 'ROLLBOT_UNSET'}": "bot.toml:4: sasl_password: the environment variable ROLLBOT_UNSET is not set",
		network + "password = {file = 'missing'}":           "bot.toml:4: password: open missing",
		network + "password = {file = 'bot.toml'}":          "bot.toml:4: password: bot.toml holds more than one line",
		network + "cert_file = 'bot.toml'":                  "bot.toml:1: irc: cert_file, with its key",
		"[[aim]]\nserver = 'h'\njoin = 'A'":                 "h: the screen name rollbot needs its password, and ROLLBOT_AIM_PASSWORD is empty",
	} {
		c, err := load(t, text)
		if fault := c.CheckNetworks(); err != nil || fault == nil || !strings.Contains(fault.Error(), want) {
			t.Errorf("%q: loading gave %v, and checking %v", text, err, fault)
		}
	}
}
