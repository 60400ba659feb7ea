package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"rollbot/internal/testkit/ci"
	"rollbot/internal/testkit/irctest"
)

// unusedAddress returns one on loopback that a daemon can listen on again after a restart.
var portsTried atomic.Int64

// unusedAddress returns one on loopback that a daemon can listen on again after a restart. Its port lies
// below those that the system gives to outgoing connections, one of which could else take it meanwhile.
func unusedAddress(t *testing.T) string {
	t.Helper()
	for range 100 {
		address := fmt.Sprint("127.0.0.1:", 20000+(int64(os.Getpid())*100+portsTried.Add(1))%10000)
		if listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address); err == nil && listener.Close() == nil {
			return address
		}
	}
	t.Fatal("no port is free")
	return ""
}

// hostTable starts a daemon with no chat network, whose links start with base, and
// follows the host's link to a new table. It returns the invitation.
func (b browser) hostTable(address, base string) string {
	b.t.Helper()
	folder := b.t.TempDir()
	file := filepath.Join(folder, "config.toml")
	b.save(file, fmt.Appendf(nil, "[web]\nurl = %q\n", base))
	command := exec.CommandContext(b.t.Context(), "rollbot", "serve", "--web", address, "--config", file)
	output, err := command.StdoutPipe()
	command.Stderr = b.t.Output()
	if err := errors.Join(err, command.Start()); err != nil {
		b.t.Fatal(err)
	}
	b.t.Cleanup(func() { _ = command.Wait() }) // The end of the context has killed it.
	var link string
	for lines := bufio.NewScanner(output); !strings.HasPrefix(link, base) && lines.Scan(); {
		link = strings.TrimSpace(lines.Text())
	}
	b.do(chromedp.Navigate(link))
	b.typeIn("[name=name]", "Cam"+kb.Enter)
	b.tap("label.option", "classic")
	b.typeIn("[name=name]", "Friday night"+kb.Enter)
	b.await("Send this to your players")
	return get(b, chromedp.Evaluate[string](`document.querySelector(".link a").href`))
}

func (b browser) sitDown(link, name string) browser {
	b.t.Helper()
	b.do(chromedp.Navigate(link))
	if name != "" {
		b.typeIn("[name=name]", name)
	}
	b.tap("button", "Take your seat")
	b.until(`document.querySelector("#line.live")`)
	return b
}

func (b browser) say(lines ...string) {
	b.t.Helper()
	for _, line := range lines {
		told := get(b, chromedp.Evaluate[int](`passages.children.length`))
		b.typeIn("#talk input", line+kb.Enter)
		b.until(fmt.Sprint("passages.children.length > ", told))
	}
}

const askedButton = "#move.asked > .question:first-of-type button"

// answer taps the first button twice over if the page is asked anything, and reports whether it was.
func (b browser) answer() bool {
	b.t.Helper()
	asked := get(b, chromedp.Evaluate[string](`document.querySelector("#move.asked > .question")?.id ?? ""`))
	if asked == "" {
		return false
	}
	x, y := b.pointAt(askedButton, "")
	b.do(chromedp.MouseClickXY(x, y), chromedp.MouseClickXY(x, y))
	if b.holds(`document.querySelector(".aiming")`) {
		b.tap(".card.target", "")
	}
	b.until(fmt.Sprintf("!document.getElementById(%q)", asked))
	return true
}

// The LAN is plain HTTP, on which a browser sends no Sec-Fetch-Site and has no crypto.subtle.
func TestADuelByTapsAloneOnTwoPhones(t *testing.T) {
	t.Parallel()
	cam, address := openBrowser(t), unusedAddress(t)
	invitation := cam.hostTable(address, "http://"+strings.Replace(address, "127.0.0.1", lanHost, 1))
	ann := cam.stranger(phoneWidth, 667, "dark").sitDown(invitation, "Ann")
	bob := cam.stranger(phoneWidth, 667, "light").sitDown(invitation, "Bob")

	ann.tap("#move button", "Challenge")
	if ann.holds(shown("#move button", "Open a fight")) {
		t.Error("the targets have not taken the place of the choices")
	}
	ann.tap("#move button", "Bob")
	bob.tap("#move button", "Accept")
	ann.await("Round 1", "Blast", "cost 3", "72%")
	if title := get(ann, chromedp.Title()); title != "● Your turn · Friday night" {
		t.Errorf("the title is %s", title)
	}
	cam.say("!set Bob hp=9", "!set Ann hp=9")
	for deadline := time.Now().Add(2 * time.Minute); !ann.holds(`document.querySelector(".result")`); {
		if !ann.answer() && !bob.answer() && time.Now().After(deadline) {
			t.Fatalf("the duel does not end: %s", ann.text())
		}
	}
	for _, phone := range []browser{ann, bob} {
		phone.await("wins", "0/20", "Rematch")
		if phone.holds(`document.documentElement.scrollWidth > innerWidth || document.querySelector(".refused") || !trouble.hidden`) {
			t.Errorf("the page is too wide, or a tap was refused: %s", phone.text())
		}
	}
}

func TestOneFightOnIRCAndInABrowserThroughSIGKILL(t *testing.T) {
	ci.Only(t)
	t.Parallel()
	address, bob := irctest.NgIRCd(t, ""), openBrowser(t)
	cam := irctest.Dial(t, address, "Cam", "#arena")
	ann, bobOnIRC := irctest.Dial(t, address, "Ann", "#arena"), irctest.Dial(t, address, "Bob", "#arena")
	flags := []string{"--irc", "irc://" + address, "--join", "#arena", "--db", filepath.Join(t.TempDir(), "arena.db"), "--web", unusedAddress(t), "--no-throttle"}
	bot, _ := daemon(t, flags...)
	cam.Expect(`^:rollbot!\S+ JOIN`)
	bobOnIRC.Send("PRIVMSG #arena :!seat")
	bob.sitDown(bobOnIRC.Expect(`PRIVMSG Bob :.*(http://\S+)`)[1], "")
	ann.Expect("Bob sits down")

	bob.say("ready when you are")
	ann.Expect(`PRIVMSG #arena :\[Bob\] “ready when you are”`)
	cam.Send("PRIVMSG #arena :!force 1 9  5 4  1 1  6 6 6  6 6  1  1 9")
	cam.Expect("Cam forces")
	ann.Send("PRIVMSG #arena :en garde", "PRIVMSG #arena :!fight Bob")
	bob.await("en garde")
	bob.tap("#move button", "Accept")
	bob.tap("#move button", "Jab")
	ann.Expect("Bob will attack Ann with Jab")
	ann.Send("PRIVMSG #arena :!attack with Blast", "PRIVMSG #arena :!roll")
	bob.pointAt("#move button", "Dodge")
	if current := get(bob, chromedp.Evaluate[string](`document.querySelector(".order [aria-current] .name").textContent`)); current != "Ann" {
		t.Errorf("while Bob is asked to dodge, %s is current", current)
	}

	bob.typeIn("#talk input", "half a thou")
	if err := bot.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	bob.await("reconnecting")
	_ = bot.Wait()
	daemon(t, flags...)
	ann.Expect("I am back")
	bob.until(`document.querySelector("#line.live") && !heading.querySelector(".tag")`)
	if !bob.holds(`document.activeElement.value === "half a thou"`) {
		t.Error("what was half typed is gone, or has lost the focus")
	}
	bob.await("5+4 = 9")
	bob.tap("#move button", "Dodge")
	ann.Expect("Bob takes 6.6.6 = .*18.* damage")
	bob.tap("#move button", "Roll")
	ann.Expect("!take")
	ann.Send("PRIVMSG #arena :!take")
	ann.Expect("Round 2")
	cam.Send("PRIVMSG #arena :!force 6 6  6 6 6")
	cam.Expect("Cam forces")
	bob.tap("#move button", "Rest")
	ann.Send("PRIVMSG #arena :!attack with Blast")
	ann.Expect("!roll")
	ann.Send("PRIVMSG #arena :!roll")
	ann.Expect("Ann wins")
	bob.until(shown(".result", "Ann wins"))

	cam.Send("KICK #arena Bob :good night")
	bob.await("You have no seat here")
}

// proxy serves a daemon over TLS, under a path.
type proxy struct {
	*httptest.Server
	// While it is muted it passes nothing on, and closes nothing. If it buffers, it does that to every stream.
	muted, buffers atomic.Bool
	// losesReply has it hang up on the next request that is posted, once the daemon has answered that.
	losesReply atomic.Bool
}

type mutedWriter struct {
	http.ResponseWriter
	muted *atomic.Bool
}

func (w mutedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w mutedWriter) Write(data []byte) (int, error) {
	if w.muted.Load() {
		return len(data), nil
	}
	return w.ResponseWriter.Write(data)
}

func newProxy(t *testing.T, address, prefix string) *proxy {
	t.Helper()
	p, backend := &proxy{}, &httputil.ReverseProxy{
		Rewrite:  func(r *httputil.ProxyRequest) { r.SetURL(&url.URL{Scheme: "http", Host: address}) },
		ErrorLog: log.New(io.Discard, "", 0),
	}
	p.Server = httptest.NewTLSServer(http.StripPrefix(prefix, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodPost && p.losesReply.Swap(false):
			backend.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		case r.URL.Query().Has("live") && p.buffers.Load():
			backend.ServeHTTP(mutedWriter{w, &p.buffers}, r)
		default:
			backend.ServeHTTP(mutedWriter{w, &p.muted}, r)
		}
	})))
	t.Cleanup(func() {
		p.CloseClientConnections()
		p.Close()
	})
	return p
}

func TestAnEveningBehindAProxyFromTheHostsLinkToTheRecap(t *testing.T) {
	ci.Only(t)
	t.Parallel()
	const markup = `<img src=x onerror=window.ran=1>`
	address := unusedAddress(t)
	front, cam := newProxy(t, address, "/games/rollbot"), openBrowser(t)
	cam.resize(1280, 800, "light")
	kim := cam.stranger(1280, 800, "dark").sitDown(cam.hostTable(address, front.URL+"/games/rollbot"), "Kim")
	cookies, err := chromedp.Call(kim.ctx, network.GetCookies, network.GetCookiesParams{})
	if err != nil || len(cookies.Cookies) != 1 || !cookies.Cookies[0].Secure || !cookies.Cookies[0].HTTPOnly || cookies.Cookies[0].Path != "/games/rollbot/" {
		t.Fatalf("the cookies are %+v (%v)", cookies, err)
	}

	kim.tap("nav button", "Sheets")
	kim.tap("#sheets button", "New char")
	kim.typeIn("[name=sheet]", "Volt")
	kim.typeIn("[name=is-hp]", "lots"+kb.Enter)
	kim.until(shown("#sheets .refusal", "lots"))
	kim.do(chromedp.KeyEvent(strings.Repeat(kb.Backspace, 4) + "500"))
	kim.typeIn("[name=is-about]", markup)
	kim.tap("#sheet button", "Make it")
	kim.until(shown("#sheets h2", "Volt"))
	kim.tap("nav button", "Play")

	cam.tap("nav button", "CM")
	cam.tap("#cm summary", "scene")
	cam.typeIn("#cm .control[open] input", "The Cellar"+kb.Enter)
	cam.await("End the scene")
	cam.tap("summary", "spreadsheet")
	cam.typeIn("[name=pasted]", "kind,name,hp,hidden,secret,auto\rnpc,Rat,777,yes,yes,attack")
	cam.tap("#upload button", "See what")
	cam.await("New npc: Rat")
	cam.tap("#upload button", "Import")
	cam.await("1 sheet made")
	kim.say(markup)
	kim.tap("#move button", "Open a fight")
	x, y := kim.pointAt("#move button", "Join")
	kim.holds(`new MutationObserver(() => window.tappable ??= [...move.querySelectorAll("button")].filter(b => getComputedStyle(b).pointerEvents !== "none").length).observe(move, {childList: true})`)
	kim.do(chromedp.MouseClickXY(x, y))
	kim.until(`"tappable" in window`)
	if !kim.holds("tappable === 0") {
		t.Error("the second of two taps could take a button that has just come under the finger")
	}
	cam.say("!spawn Rat 9")
	cam.await("777/777")
	cam.say("!set Rat* team=rats", "!begin")

	// A round is played by keyboard.
	kim.await("Round 1", "Rat9")
	kim.tap("#move .asking", "Choose your move")
	for !kim.holds(shown("h2", "Round 2")) {
		kim.pointAt(askedButton, "")
		asked := get(kim, chromedp.Evaluate[string](`document.querySelector("#move .question").id`))
		kim.do(chromedp.KeyEvent(kb.Tab + kb.Enter))
		if kim.holds(`document.querySelector(".aiming")`) {
			kim.do(chromedp.KeyEvent(kb.Enter))
		}
		kim.until(fmt.Sprintf(`!document.getElementById(%q) && document.activeElement === move`, asked))
	}

	front.muted.Store(true)
	kim.await("reconnecting")
	cam.tap(".card", "Volt")
	front.muted.Store(false)
	cam.tap("#sheets summary", "Damage")
	cam.typeIn("#sheets .control[open] input", "999"+kb.Enter)
	kim.await("live")
	kim.until(shown(".result", "win"))
	if page := get(kim, chromedp.Evaluate[string]("document.body.innerHTML.split('<script>')[0]")); strings.Contains(page, "/777") || kim.holds(`"ran" in window || document.querySelector("img")`) {
		t.Error("a player has hidden health, or what was typed became markup")
	}

	cam.tap("nav button", "CM")
	cam.tap("#cm button", "End the scene")
	kim.tap(".link a", "/scene/")
	kim.await("The Cellar", markup, "The figures")
	kim.tap("#check", "")
	kim.needVerdict("agree")
}

func TestApproveKeepsTheVersionThatWasOpened(t *testing.T) {
	t.Parallel()
	cam, address := openBrowser(t), unusedAddress(t)
	cam.resize(1280, 800, "light")
	kim := cam.stranger(1280, 800, "dark").sitDown(cam.hostTable(address, "http://"+address), "Kim")
	cam.say("!rule sheets approved")
	kim.say("!new char Volt hp=20")
	const shownHealth = `document.querySelector("[name=is-maxhp]")?.value === `
	cam.tap("nav button", "Sheets")
	cam.tap(".listed", "Volt")
	cam.until(shownHealth + `"20"`)

	kim.say("!set Volt maxhp=900")
	cam.until(shownHealth + `"900"`)
	cam.tap("#sheets button", "Approve")
	cam.until(shown(".refused", "changed"))
	if strings.Contains(cam.text(), "approves Volt") {
		t.Error("the button approved what came after the sheet was opened")
	}

	cam.tap("#sheets button", "All sheets")
	cam.tap(".listed", "Awaits approval")
	cam.tap("#sheets button", "Approve")
	kim.await("Cam approves Volt")
}

func TestATournamentOfTwelveByTaps(t *testing.T) {
	ci.Only(t)
	t.Parallel()
	game, ann, cam := seatPlayerAndCM(t)
	cam.tap("summary", "The league")
	cam.tap("summary", "Make a title")
	cam.typeIn(".control[open] input", "Crown of Storms"+kb.Enter)
	cam.await("End a title")
	cam.tap("summary", "Open a tournament")
	cam.holds(`document.querySelectorAll(".control[open] select").forEach(menu => menu.selectedIndex = Math.min(2, menu.length - 1))`)
	cam.tap(".control[open] button", "Open")
	ann.tap("#move button", "Enter")
	ann.await("which now has 1")
	for i := 2; i <= 12; i++ {
		game.say(fmt.Sprintf("<Rival%d> !tourney join", i))
	}
	cam.await("which now has 12")
	cam.tap("#cm button", "Start the tournament")
	cam.await("double knock-out for Crown of Storms starts")
	game.say("<@Cam> !result Rival8 beats Rival9")
	ann.tap("#move .urgent button", "Fight Rival8")
	ann.await("their match")
	game.say("<Rival8> !join", "<Rival8> !yield")
	ann.await("Ann wins")
	ann.tap("nav button", "Table")
	ann.tap("#league", "")
	ann.await("Crown of Storms")
	if faults := ann.axeFaults(); len(faults) > 0 { // The bracket scrolls sideways, so it is not checked for cut-off text.
		t.Errorf("the league's page: %q", faults)
	}
	ann.tap("table a", "Ann")
	ann.await("Rivals")
	ann.needLegible("profile")
}

func TestASystemIsWrittenAndPlayedByTaps(t *testing.T) {
	ci.Only(t)
	t.Parallel()
	game, ann, cam := seatPlayerAndCM(t)
	cam.tap("#cm button", "Write your own system")
	cam.tap("#cm button", "fencing")
	cam.until(`document.querySelector("#system textarea")?.value.includes("Lunge")`)
	edit := func(old, now string) {
		cam.holds(fmt.Sprintf(`(text => !!(text.value = text.value.replace(%q, %q)))(document.querySelector("#system textarea"))`, old, now))
	}
	edit("touches >= goal", "tuches >= 1")
	cam.tap("#system button", "Load")
	cam.await("Did you mean touches?")
	cam.needLegible("editor")
	edit("tuches", "touches")
	cam.tap("#system button", "Check")
	cam.await("It played 1000 duels")
	cam.tap("#system button", "Try a duel")
	cam.await("wins in round")
	cam.tap("#system button", "Load")
	cam.await("The table now runs fencing")
	cam.tap("nav button", "Play")

	game.say("<Ann> !fight Cam")
	cam.tap("#move button", "Accept")
	ann.await("Beats Cut and Feint")
	ann.needLegible("secret-moves")
	ann.tap("#move button", "Beats Parry and Evade")
	cam.await("Ann has chosen")
	ann.tap("#move button", "Lunge")
	ann.await("Ann will use Lunge")
	if strings.Contains(cam.text(), "will use") {
		t.Error("the CM sees the secret move")
	}
	cam.tap("#move button", "Beats Feint and Evade")
	ann.await("Ann wins")
	ann.tap("nav button", "Table")
	ann.tap("#rules-page", "")
	ann.await("Grand Lunge", "touches >= 1")
	ann.needLegible("system")
}

// seatPlayerAndCM seats Ann on a phone, and Cam on a desktop with the CM's tab open.
func seatPlayerAndCM(t *testing.T) (game localGame, ann, cam browser) {
	t.Helper()
	game, ann = startLocalGame(t), openBrowser(t)
	game.link("seat")
	game.say("<Ann> !seat", "<@Cam> !seat")
	ann.resize(360, 640, "dark")
	ann.sitDown(game.link("seat"), "")
	cam = ann.stranger(1280, 800, "light").sitDown(game.link("seat"), "")
	cam.tap("nav button", "CM")
	return game, ann, cam
}
