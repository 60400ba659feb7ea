package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"rollbot/internal/testkit/ci"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// firefox is a tab in headless Firefox, driven by WebDriver BiDi.
type firefox struct {
	t      *testing.T
	socket *websocket.Conn
	tab    string
}

// offline sends all but loopback to a proxy that is not there.
const offline = `user_pref("network.proxy.type", 1);
user_pref("network.proxy.socks", "127.0.0.1");
user_pref("network.proxy.socks_port", %s);
user_pref("network.proxy.socks5_remote_dns", true);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.dns.disabled", true);
`

func openFirefox(t *testing.T) *firefox {
	t.Helper()
	path, err := exec.LookPath("firefox-esr")
	home := t.TempDir()
	_, deadPort, _ := strings.Cut(unusedAddress(t), ":")
	err = errors.Join(err, os.WriteFile(filepath.Join(home, "user.js"), fmt.Appendf(nil, offline, deadPort), 0o600))
	ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), 3*time.Minute)
	command := exec.CommandContext(ctx, path, "--headless", "--profile", home, "--remote-debugging-port", "0")
	command.Env = append(os.Environ(), "HOME="+home)
	log, pipeErr := command.StderrPipe()
	if err := errors.Join(err, pipeErr, command.Start()); err != nil {
		stop()
		t.Fatal(err)
	}
	t.Cleanup(func() {
		defer stop()
		_ = command.Wait() // It has been told to close, or else the timeout kills it.
	})
	var address string
	for lines := bufio.NewScanner(log); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "listening on ")
	}
	f := &firefox{t: t}
	if f.socket, _, err = websocket.Dial(ctx, address+"/session", nil); err != nil { //nolint:bodyclose // Dial does.
		stop()
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = f.socket.Write(ctx, websocket.MessageText, []byte(`{"id":1,"method":"browser.close","params":{}}`))
	})
	f.call("session.new", `{"capabilities":{}}`)
	f.tab = f.call("browsingContext.create", `{"type":"tab"}`).Context
	return f
}

type bidiResult struct {
	Context string
	Result  struct{ Value string }
}

func (f *firefox) call(method, params string) bidiResult {
	f.t.Helper()
	var answer struct {
		Type, Message string
		Result        bidiResult
	}
	err := f.socket.Write(f.t.Context(), websocket.MessageText, fmt.Appendf(nil, `{"id":1,"method":%q,"params":%s}`, method, params))
	if err := errors.Join(err, wsjson.Read(f.t.Context(), f.socket, &answer)); err != nil {
		f.t.Fatal(err)
	}
	if answer.Type != "success" && method != "script.evaluate" { // That fails between two pages.
		f.t.Fatalf("%s: %s", method, answer.Message)
	}
	return answer.Result
}

func (f *firefox) text(expression string) string {
	f.t.Helper()
	params := fmt.Sprintf(`{"expression":%q,"target":{"context":%q},"awaitPromise":false}`, "String(("+expression+") ?? '')", f.tab)
	return f.call("script.evaluate", params).Result.Value
}

// tryTap clicks the first element of a selector if a finger could, and reports whether it did.
func (f *firefox) tryTap(selector string) bool {
	f.t.Helper()
	point := f.text(`(e => {
		const box = e?.getBoundingClientRect(), x = box && Math.round(box.x + box.width / 2), y = box && Math.round(box.y + box.height / 2);
		return e?.contains(document.elementFromPoint(x, y)) ? '"x":' + x + ',"y":' + y : "";
	})(` + shown(selector, "") + `)`)
	if point != "" {
		f.call("input.performActions", fmt.Sprintf(`{"context":%q,"actions":[{"type":"pointer","id":"finger","actions":[
			{"type":"pointerMove",%s},{"type":"pointerDown","button":0},{"type":"pointerUp","button":0}]}]}`, f.tab, point))
	}
	return point != ""
}

func TestADuelInFirefox(t *testing.T) {
	ci.Only(t)
	t.Parallel()
	f, game := openFirefox(t), startLocalGame(t)
	f.call("browsingContext.navigate", fmt.Sprintf(`{"context":%q,"url":%q,"wait":"complete"}`, f.tab, game.link("seat")))
	taps := 0
	for deadline := time.Now().Add(2 * time.Minute); !strings.Contains(f.text(`document.querySelector(".result")?.textContent`), "win"); {
		switch {
		case time.Now().After(deadline):
			t.Fatalf("the duel does not end: %s", f.text("document.body.innerText"))
		case f.tryTap(`.plain .primary, #move [data-say="!spar"], ` + askedButton):
			taps++
		}
		time.Sleep(100 * time.Millisecond)
	}
	if told := f.text("passages.innerText"); taps < 3 || !strings.Contains(told, "damage") {
		t.Errorf("after %d taps the story is: %s", taps, told)
	}
}
