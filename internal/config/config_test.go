package config

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"rollbot/chat/irc"
	"rollbot/internal/referee"
	"rollbot/rounds"
	"rollbot/rounds/classic"
)

func load(t *testing.T, text string) (Config, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("bot.toml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load("bot.toml", referee.Rules([]*rounds.Game{classic.Game()}))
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
	want, network := Default(), DefaultIRC()
	network.Server, network.Rooms = irc.Server{Host: "irc.example.net", Port: 6697, TLS: true}, []irc.Channel{{Name: "#arena"}}
	want.IRC, want.Rules = []irc.Config{network}, map[string]string{"roll": "2d6", "remind_after": "3m", "timezone": "UTC"}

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
	for _, name := range names(append(l.topKeys(), l.ircKeys(&irc.Config{})...)) {
		if !regexp.MustCompile(`(?m)^(# )?` + name + ` = |\[` + name + `\]`).MatchString(text) {
			t.Errorf("%s is missing", name)
		}
	}
}

func TestFaultsNameFileLineAndKey(t *testing.T) {
	const network = "[[irc]]\nserver = 'irc://h'\njoin = ['#a']\n"
	for text, want := range map[string]string{
		"\n\nprefxes = ['!']":                 "bot.toml:3: prefxes: is not a key here; the nearest is prefixes",
		network + "nik = 'x'":                 "bot.toml:4: nik: is not a key here; the nearest is nick",
		network + "db = 'x'":                  "bot.toml:4: db: belongs at the top",
		"nick = 'x'":                          "bot.toml:1: nick: belongs under [[irc]]",
		network + "burst = 0":                 "bot.toml:4: burst: 0 is not from 1",
		network + "admins = ['Cam']":          `bot.toml:4: admins: "Cam" is no admin`,
		network + "nick = ['a', 'b']":         "bot.toml:4: nick: takes a single value",
		network + "ca_file = 'missing.pem'":   "bot.toml:4: ca_file: open missing.pem",
		network + "Join = ['#b']":             "bot.toml:4: join: is given twice",
		network + "join = ['#b']":             "bot.toml:4: join: ",
		network + network:                     "bot.toml:4: irc: another network is called h",
		"[[irc]]\njoin = ['#a']":              "bot.toml:1: irc: needs a server",
		"[irc]\nserver = 'h:6667'":            "bot.toml:2: server: write the server as",
		"[irc]\njoin = ['arena']":             `bot.toml:2: join: "arena" is no channel`,
		"[rules]\nroll = '2d6q'":              `bot.toml:2: roll: cannot read "q"`,
		"[rules]\nstamina_cup = 'none'":       "the nearest is stamina_cap",
		"rules = 'none'":                      "bot.toml:1: rules: is a section",
		"prefixes = []":                       "bot.toml:1: prefixes: is empty",
		"db = “x.db”":                         "use plain quotes",
		"\ndb = x.db":                         "put the value in quotes",
		"a = 1\nb = 2":                        "bot.toml:2: b:",
		"irc = [{server = 'irc://h'}, {x=1}]": "bot.toml:1: x: is not a key here",
	} {
		t.Run(want, func(t *testing.T) {
			if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v", text, err)
			}
		})
	}
}
