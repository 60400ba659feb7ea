package aim

import (
	"bytes"
	"log/slog"
	"net"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"rollbot/chat"
	"rollbot/internal/speech"
)

func TestRoast(t *testing.T) {
	if got := roast("password"); got != "0x2408105c23001130" {
		t.Errorf("got %s", got)
	}
}

func TestParseServer(t *testing.T) {
	for text, want := range map[string]Server{
		"aim.test": {"aim.test", 9898}, "aim.test:1": {"aim.test", 1}, "[::1]": {"::1", 9898}, "[::1]:5": {"::1", 5},
		"aim://aim.test": {}, ":9898": {}, "aim.test:0": {}, "aim.test:toc": {}, "me@aim.test": {},
	} {
		if got, err := ParseServer(text); got != want || (err != nil) != (want == Server{}) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestParseReport(t *testing.T) {
	for payload, want := range map[string]report{
		"CHAT_IN:3:Ann Lee:F:a: b":        said{id: 3, from: "Ann Lee", markup: "a: b"},
		"CHAT_IN:x:Ann:F:hi":              nil,
		"CHAT_JOIN:1:Act 2: War":          joined{1, "Act 2: War"},
		"CHAT_UPDATE_BUDDY:0:T:Ann:Bo B":  rosterChange{0, true, []string{"Ann", "Bo B"}},
		"CHAT_INVITE:Act 2: War:3:Ann:hi": invited{3, "Ann"},
		"CHAT_INVITE:x:3:Cam:3:Eve:hi":    nil,
		"ERROR:980":                       failed{code: "980"},
		"CONFIG:":                         nil,
	} {
		if got := parseReport(payload); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v", payload, got)
		}
	}
}

func TestParseHostRoll(t *testing.T) {
	for text, want := range map[string][]int{
		"Ann Lee rolled 2 6-sided dice: 5 4": {5, 4},
		"Ann rolled 1 10-sided die: 10":      {10},
		"Ann rolled 2 6-sided dice: 5":       nil,
		"Ann rolled 2 6-sided dice: 7 0":     nil,
		"Ann has entered the room.":          nil,
	} {
		if got, ok := parseHostRoll(text); ok != (want != nil) || ok && !reflect.DeepEqual(got.faces, want) {
			t.Errorf("%q: got %+v, %v", text, got, ok)
		}
	}
}

func TestPlainText(t *testing.T) {
	for markup, want := range map[string]string{
		`<FONT FACE="a>b">//dodge</FONT>`: "//dodge",
		"!odds 2d6<7":                     "!odds 2d6<7",
		"!roll 1d6 # a<b":                 "!roll 1d6 # a<b",
		"<title>!roll <b>2</b>d6":         "!roll 2d6",
		"&lt;b&gt;&nbsp;&amp;amp;":        "<b> &amp;",
	} {
		if got := plainText(markup); got != want {
			t.Errorf("%q: got %q", markup, got)
		}
	}
}

// FuzzFrame checks that a frame which is read is exactly the bytes that were there.
func FuzzFrame(f *testing.F) {
	for _, seed := range []string{"*\x01\x00\x00\x00\x04\x00\x00\x00\x01", "*\x02\x00\x01\x00\x07CONFIG:*", "*\x02\x00\x01\xff\xff", "HTTP/1.1 400"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		read, err := readFrame(bytes.NewReader(data))
		if err == nil && !bytes.HasPrefix(data, read.encode(uint16(data[2])<<8|uint16(data[3]))) {
			t.Errorf("%q was read as %+v", data, read)
		}
	})
}

// FuzzMessages checks that nothing a server sends can crash the bot, or reach
// the referee as broken text or impossible dice.
func FuzzMessages(f *testing.F) {
	f.Add("SIGN_ON:TOC1.0\nNICK:Roll Bot\nCHAT_JOIN:0:Arena\nCHAT_UPDATE_BUDDY:0:T:Ann:Roll Bot\nCHAT_IN:0:Ann:F:<b>caf\xe9\n" +
		"CHAT_IN:0:OnlineHost:F:Ann rolled 2 6-sided dice: 5 4\nIM_IN:Ann:F:roll bot: x\nCHAT_INVITE:a:1:Cam:b\nERROR:903\nCHAT_LEFT:0")
	f.Fuzz(func(t *testing.T, traffic string) {
		ours, theirs := net.Pipe()
		_ = theirs.Close()
		s := newSession(New(usualConfig(), nil, slog.Default()).memory, newWire(ours), func(event chat.Event) {
			if m, ok := event.(chat.Message); ok && !utf8.ValidString(m.Text+m.From.Nick+m.BotNick) {
				t.Errorf("%+v is not UTF-8", m)
			}
			if r, ok := event.(chat.Rolled); ok && (len(r.Faces) == 0 || r.Faces[0] < 1 || r.Faces[0] > r.Sides) {
				t.Errorf("%+v is no roll", r)
			}
		}, slog.New(slog.DiscardHandler))
		for payload := range strings.SplitSeq(traffic, "\n") {
			s.onFrame(frame{dataFrame, payload})
		}
	})
}

// FuzzMarkup checks that whatever the bot says is ASCII, and reads as it was meant.
func FuzzMarkup(f *testing.F) {
	f.Add("Þóra's \"<b>\" &amp; \x02hit\x02\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		markup := toMarkup(text)
		if strings.ContainsFunc(markup, func(r rune) bool { return r < ' ' || r > unicode.MaxASCII || r == '"' }) {
			t.Errorf("%q became %q", text, markup)
		}
		want := strings.Join(strings.FieldsFunc(strings.ReplaceAll(string([]rune(text)), chat.Bold, ""), isBlank), " ")
		if got := plainText(markup); got != want && got != "· "+want {
			t.Errorf("%q reads as %q", text, got)
		}
	})
}

func TestColoursBecomeFontTags(t *testing.T) {
	line := speech.Text(speech.Name("7of9") + " takes " + speech.Harm("3 damage") + ". " + speech.Command("dodge")).Styled()
	if got, want := toMarkup(line), `7of9 takes <font color="#d03030">3 damage</font>. <font color="#c06000">!dodge</font>`; got != want {
		t.Errorf("got %s", got)
	}
}
