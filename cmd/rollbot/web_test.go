package main

import (
	"io"
	"net/http"
	"net/netip"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rollbot/internal/lists"
	"rollbot/internal/testkit/irctest"
)

func TestADaemonServesItsPagesAndExports(t *testing.T) {
	t.Parallel()
	address, db := irctest.NgIRCd(t, ""), filepath.Join(t.TempDir(), "arena.db")
	cam := irctest.Dial(t, address, "Cam", "#arena")
	daemon(t, "--irc", "irc://"+address, "--join", "#arena", "--db", db, "--web", "0", "--no-throttle")
	cam.Expect(`^:rollbot!\S+ JOIN`)
	cam.Send("PRIVMSG #arena :!scene start Dawn", "PRIVMSG #arena :\x01ACTION yawns\x01", "PRIVMSG rollbot :whisper", "PRIVMSG #arena :!roll 5d6 stretch")
	cam.Expect("Cam rolls")
	irctest.Dial(t, address, "Ann", "#arena").Expect("is being recorded")

	for command, want := range map[string]string{"!board": "stretch", "!recap": "yawns"} {
		cam.Send("PRIVMSG #arena :" + command)
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, cam.Expect(`http://127\.0\.0\.1:\S+`)[0], nil)
		if err != nil {
			t.Fatal(err)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		page, err := io.ReadAll(response.Body)
		response.Body.Close()
		if err != nil || !strings.Contains(string(page), want) || strings.Contains(string(page), "whisper") {
			t.Errorf("%s leads to %s (%v)", command, page, err)
		}
	}

	cam.Send("PRIVMSG #arena :!scene end")
	cam.Expect("The seed was")
	export := filepath.Join(t.TempDir(), "dawn.json")
	if out, err := exec.CommandContext(t.Context(), "rollbot", "export", "--db", db, "--scene", "1", "-o", export).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if out, err := exec.CommandContext(t.Context(), "rollbot", "verify", export).CombinedOutput(); err != nil || !strings.Contains(string(out), "5 checked") {
		t.Errorf("verify gave %v: %s", err, out)
	}
}

func TestLinksHaveTheAddressThatAPhoneCanReach(t *testing.T) {
	for want, own := range map[string][]string{
		"192.168.1.20": {"127.0.0.1", "172.17.0.1", "fe80::1", "192.168.1.20"},
		"172.20.10.2":  {"127.0.0.1", "169.254.3.4", "2001:db8::1", "172.20.10.2"},
		"localhost":    {"127.0.0.1", "::1"},
	} {
		if got := networkAddress(lists.Map(own, netip.MustParseAddr)); got != want {
			t.Errorf("of %s it picks %s", own, got)
		}
	}
}

func TestPlayTakesAnAddressForItsPages(t *testing.T) {
	address := unusedAddress(t)
	if link := startLocalGame(t, address).link("seat"); !strings.HasPrefix(link, "http://"+address+"/") {
		t.Errorf("the link is %s", link)
	}
}
