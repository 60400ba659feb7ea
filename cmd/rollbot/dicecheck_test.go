package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"rollbot/dice"
	"rollbot/internal/scripts"
)

// checkDice opens a recap, presses its button, and wants a verdict with these texts.
func (b browser) checkDice(link, verdict string, texts ...string) {
	b.t.Helper()
	b.do(chromedp.Navigate(link), chromedp.Click(chromedp.CSS("#check")))
	b.needVerdict(verdict, texts...)
}

func (b browser) needVerdict(verdict string, texts ...string) {
	b.t.Helper()
	b.do(chromedp.WaitReady(chromedp.CSS(".tools:has(#check:not([aria-disabled])) #findings p")))
	said := get(b, chromedp.Evaluate[string](`document.querySelector(".tools").innerText`))
	if got := get(b, chromedp.Evaluate[string](`document.getElementById("findings").className`)); got != verdict {
		b.t.Errorf("the verdict is %q, want %q:\n%s", got, verdict, said)
	}
	for _, text := range texts {
		if !strings.Contains(said, text) {
			b.t.Errorf("the check does not say %q:\n%s", text, said)
		}
	}
}

// inspectCheck is inspect for a page that has fetched its JSON, and nothing else.
func (b browser) inspectCheck(name string) {
	b.t.Helper()
	fetched := get(b, chromedp.Evaluate[[]string](`performance.getEntriesByType("resource").map(r => r.name.replace(location.href, ""))`))
	if !slices.Equal(fetched, []string{"?format=json"}) {
		b.t.Errorf("%s fetched %q", name, fetched)
	}
	get(b, chromedp.Evaluate[bool]("performance.clearResourceTimings(), true"))
	b.inspect(name)
}

func download(t *testing.T, link string) (string, http.Header) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, link, nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s gave %s and %v", link, response.Status, err)
	}
	return string(body), response.Header
}

// withExport returns a link to the same recap, through a proxy that serves other JSON for it.
func withExport(t *testing.T, link, export string) string {
	t.Helper()
	page, err := url.Parse(link)
	if err != nil {
		t.Fatal(err)
	}
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: page.Scheme, Host: page.Host})
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery == "format=json" {
			_, _ = io.WriteString(w, export) // The browser's verdict shows a failure.
			return
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL + page.Path
}

// runVerify returns what "rollbot verify" prints of an export, and whether it passes.
func runVerify(t *testing.T, export string) (string, bool) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "export.json")
	if err := os.WriteFile(file, []byte(export), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := exec.CommandContext(t.Context(), "rollbot", "verify", file).CombinedOutput()
	return string(out), err == nil
}

func revealedSeed(t *testing.T, export string) dice.Seed {
	t.Helper()
	var listed struct{ Seeds []struct{ Seed dice.Seed } }
	if err := json.Unmarshal([]byte(export), &listed); err != nil || len(listed.Seeds) == 0 {
		t.Fatalf("the export lists no seed (%v)", err)
	}
	return listed.Seeds[0].Seed
}

// playScene plays a scene with 8 dice from the seed, of which the first 4 are in entry 3 and are its draws 3 to 6.
func playScene(t *testing.T) (game localGame, scene string) {
	t.Helper()
	game = startLocalGame(t)
	game.say("<Ann> !roll 3d6", "<@Cam> !scene start The bridge", "<Ann> !roll 4d1000000", "<Bob> Nobody crosses.", "<Bob> !roll 2d20",
		":dice 4", "<Bob> !roll 1d6", "<Bob> !secret 3d6", "<Bob> !roll 1/(2d1000000/2000000)",
		"<@Cam> !force 3 7", "<Ann> !fight Bob", "<Bob> !join", "<@Cam> !end", "<@Cam> !scene end")
	return game, game.link("scene")
}

func TestDiceCheckPassesHonestDice(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	game, scene := playScene(t)
	export, _ := download(t, scene+"?format=json")
	seed := revealedSeed(t, export)
	if report, ok := runVerify(t, export); !ok || !strings.Contains(report, "Dice: 8 checked, 0 unchecked, 2 forced, 1 scripted.") {
		t.Fatalf("verify says %s", report)
	}
	honest := []string{
		"8 dice were checked, and they agree", "1 scripted die, 2 forced dice and 1 secret roll came from no seed",
		fmt.Sprintf("%x", seed[:]), seed.Commitment(),
	}

	// The button comes straight after the seven downloads, and keeps the focus.
	b.do(chromedp.Navigate(scene), chromedp.KeyEvent(strings.Repeat(kb.Tab, 8)+kb.Enter))
	b.needVerdict("agree", honest...)
	if focused := get(b, chromedp.Evaluate[string]("document.activeElement.id")); focused != "check" {
		t.Errorf("the focus is on %q, want the button", focused)
	}
	b.inspectCheck("dicecheck-honest")

	b.checkDice(strings.Replace(scene, "127.0.0.1", lanHost, 1), "agree", honest...)
	if get(b, chromedp.Evaluate[bool]("isSecureContext || !!crypto.subtle")) {
		t.Errorf("%s is a secure context", lanHost)
	}

	game.say("!recap fight")
	b.checkDice(game.link("fight"), "unchecked", "Nothing was checked.", "2 forced dice")

	game.say("<@Cam> !scene start", "!recap scene")
	open := game.link("scene")
	b.checkDice(open, "unchecked", "Nothing was checked.", "This recap has no dice.")
	game.say("<Ann> !roll 2d6", "!board")
	board := game.link("board")
	b.checkDice(open, "unchecked", "Nothing was checked.", "2 dice cannot be checked yet", "!fair reveal", "not yet revealed")
	b.inspectCheck("dicecheck-unrevealed")

	b.do(chromedp.Navigate(board))
	chronicle := get(b, chromedp.Evaluate[string](`document.querySelector("a[href*='chronicle/']").href`))
	b.checkDice(chronicle, "unchecked", "11 dice were checked, and they agree", "2 dice cannot be checked yet")

	game.say("<@Cam> !board reset")
	game.link("board")
	b.do(chromedp.Click(chromedp.CSS("#check")))
	b.needVerdict("unchecked", "Nothing was checked.", "this link no longer works")
}

func TestDiceCheckNamesAFault(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	_, scene := playScene(t)
	export, _ := download(t, scene+"?format=json")
	seed, other := revealedSeed(t, export), dice.Seed{1}
	draws := regexp.MustCompile(`\{"sides":1000000,[^}]*\}`).FindAllString(export, -1)
	if len(draws) < 4 {
		t.Fatalf("the export has no 4d1000000: %s", export)
	}
	right := dice.NewStream(seed, 4).Draw(dice.MaxSides)
	wrong := right%dice.MaxSides + 1
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(export) }
	listed := func(s dice.Seed) string { return fmt.Sprintf(`"sha256":"%s","seed":"%x"`, s.Commitment(), s[:]) }

	for _, c := range []struct{ name, export, want string }{
		{"changed", edit(draws[1], strings.Replace(draws[1], fmt.Sprint(`"face":`, right), fmt.Sprint(`"face":`, wrong), 1)),
			fmt.Sprintf("Entry 3, die 2: the d1000000 shows %d, but seed 1 gives %d.\n\n8 dice were checked: 7 agree with the seed, and 1 does not.", wrong, right)},
		{"dropped", edit(draws[1]+",", ""), "Entry 3, die 2 is draw 5 of seed 1, where draw 4 should be"},
		{"repeated", edit(draws[1], draws[0]), "Entry 3, die 2 is draw 3 of seed 1, where draw 4 should be"},
		{"reordered", edit(draws[0], draws[1], draws[1], draws[0]), "Entry 3, die 1 is draw 4 of seed 1, where draw 3 should be"},
		{"last dropped", edit(`"to":11`, `"to":12`), "Seed 1 should have 9 draws here, but has 8"},
		{"entry dropped", regexp.MustCompile(`(?m)^\{"n":6,.*\n`).ReplaceAllString(export, ""), "Entry 7 stands where entry 6 should"},
		{"wrong seed", edit(fmt.Sprintf("%x", seed[:]), fmt.Sprintf("%x", other[:])), "Seed 1 does not have the SHA-256 that is given for it."},
		{"wrong seed and hash", edit(listed(seed), listed(other)), "Seed 1 is not the one that was announced in entry 2."},
		{"relabelled", edit(`"source":"scripted"`, `"source":"adopted"`), "The dice do not match their checksum"},
		{"no sides", edit(`{"sides":20,`, `{"sides":0,`), "Entry 4, die 1: no die has 0 sides."},
	} {
		if report, ok := runVerify(t, c.export); ok {
			t.Errorf("%s: verify says %s", c.name, report)
		}
		b.checkDice(withExport(t, scene, c.export), "fault", "These dice fail the check.", c.want)
		if c.name == "changed" {
			b.inspectCheck("dicecheck-changed")
		}
	}
	for _, unreadable := range []string{export[:len(export)-10], "{}"} {
		b.checkDice(withExport(t, scene, unreadable), "unchecked", "Nothing was checked.", "The dice could not be read")
	}
}

func TestDiceCheckFollowsTheStream(t *testing.T) {
	t.Parallel()
	b, game := openBrowser(t), startLocalGame(t)
	game.say("<@Cam> !scene start")
	for range 10 {
		game.say("<Ann> !roll 10000d1000000", ":wait 1h")
	}
	game.say("<@Cam> !scene end")
	b.checkDice(game.link("scene"), "agree", "100,000 dice were checked, and they agree")

	// The page's modules leave nothing in reach, so the test loads its own copies.
	if b.holds(`"Audit" in window || typeof DiceStream !== "undefined"`) {
		t.Error("a module's name is global")
	}
	for _, module := range []string{"export.js", "audit.js", "stream.js"} {
		exports, err := scripts.Link(os.DirFS("../../internal/recap/assets/dicecheck"), module)
		if err != nil {
			t.Fatal(err)
		}
		get(b, chromedp.Evaluate[bool]("!!Object.assign(window, "+exports+")"))
	}

	// A task that keeps queueing itself runs only when the check makes way.
	turns := get(b, chromedp.Evaluate[int](`fetchExport().then(async data => {
		let turns = 0, done = false;
		const checking = new Audit(data).run().finally(() => done = true);
		for (; !done; turns++) await yieldToBrowser();
		return checking.then(() => turns);
	})`, chromedp.EvalAwaitPromise))
	if turns < 50 {
		t.Errorf("the page got %d turns in 100,000 draws", turns)
	}

	// Nearly half of all words are rejected for a die of 1<<31+1 sides.
	seed := dice.Seed{7, 31: 9}
	for _, sides := range []int{1, 6, dice.MaxSides, 1<<31 + 1} {
		for _, from := range []uint64{0, 1<<40 + 3} {
			stream, want := dice.NewStream(seed, from), make([]int, 200)
			for i := range want {
				want[i] = stream.Draw(sides)
			}
			got := get(b, chromedp.Evaluate[[]int](fmt.Sprintf(
				`(stream => Array.from({length: %d}, (_, i) => stream.face(%d + i, %d)))(new DiceStream("%x"))`, len(want), from, sides, seed[:])))
			if !slices.Equal(got, want) {
				t.Errorf("a d%d from draw %d gives %v, want %v", sides, from, got, want)
			}
		}
	}
}

func TestDiceCheckIsOnlyOnServedPages(t *testing.T) {
	t.Parallel()
	_, scene := playScene(t)
	_, header := download(t, scene)
	strict := regexp.MustCompile(`^default-src 'none';.* connect-src 'self';.* script-src( 'sha256-[^']+')+$`)
	if policy := header.Get("Content-Security-Policy"); !strict.MatchString(policy) {
		t.Errorf("the policy is %s", policy)
	}
	file, _ := download(t, scene+"?format=html")
	for _, extra := range []string{"<script", "<a ", "<button", "script-src", "connect-src"} {
		if strings.Contains(file, extra) {
			t.Errorf("the downloaded file has %s", extra)
		}
	}
}
