package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"rollbot/internal/testkit/ci"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// lanHost stands for a table on a LAN, which a browser holds to be insecure.
const lanHost = "table.test"

// browser is a tab in headless Chromium.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func openBrowser(t *testing.T) browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil && ci.Running() {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("this needs Chromium: apt-get install chromium")
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), 3*time.Minute)
	t.Cleanup(stop)
	// Its sandbox will not run as root, and it has no business beyond loopback.
	ctx, stop = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.NoSandbox,
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP "+lanHost+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.IgnoreCertErrors)...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	return browser{t, ctx}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func get[T any](b browser, action chromedp.Action[T]) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, action)
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

func (b browser) text() string {
	b.t.Helper()
	return get(b, chromedp.Evaluate[string]("document.body.textContent"))
}

// await waits until the page says all of these.
func (b browser) await(texts ...string) {
	b.t.Helper()
	deadline := time.Now().Add(30 * time.Second)
	for _, text := range texts {
		for {
			page, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText")) // It fails between two pages.
			if strings.Contains(page, text) {
				break
			}
			if time.Now().After(deadline) {
				b.t.Fatalf("the page does not say %q:\n%s", text, page)
			}
			time.Sleep(20 * time.Millisecond)
		}
	}
}

// localGame is "rollbot play --web" as a process of its own.
type localGame struct {
	t      *testing.T
	script io.Writer
	output *bufio.Scanner
}

func startLocalGame(t *testing.T, args ...string) localGame {
	t.Helper()
	command := exec.CommandContext(t.Context(), "rollbot", append([]string{"play", "--web"}, args...)...)
	command.Env = append(os.Environ(), "TMPDIR="+t.TempDir())
	script, err := command.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	output, err := command.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	command.Stderr = command.Stdout
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	stuck := time.AfterFunc(3*time.Minute, func() { _ = command.Process.Kill() })
	t.Cleanup(func() {
		stuck.Stop()
		_ = command.Wait()
	})
	return localGame{t, script, bufio.NewScanner(output)}
}

func (g localGame) say(lines ...string) {
	g.t.Helper()
	if _, err := io.WriteString(g.script, strings.Join(lines, "\n")+"\n"); err != nil {
		g.t.Fatal(err)
	}
}

// link returns the next link to a kind of page that is printed.
func (g localGame) link(kind string) string {
	g.t.Helper()
	pattern := regexp.MustCompile(`http://127\.0\.0\.1:\d+/` + kind + `/\S+`)
	for g.output.Scan() {
		if link := pattern.FindString(g.output.Text()); link != "" {
			return link
		}
	}
	g.t.Fatalf("no link to a %s was printed", kind)
	return ""
}

func TestPagesInABrowser(t *testing.T) {
	t.Parallel()
	const markup = `<script>window.ran=1</script><img src=x onerror=window.ran=1>`
	b, db := openBrowser(t), filepath.Join(t.TempDir(), "table.db")
	game := startLocalGame(t, "--db", db)
	board := game.link("board")
	needInert := func() {
		t.Helper()
		b.await(markup)
		if get(b, chromedp.Evaluate[bool](`"ran" in window || !!document.querySelector("img, main script, aside script, header script")`)) {
			t.Error("what a player typed became markup")
		}
	}

	b.do(chromedp.Navigate(board))
	b.await("There is no fight.", "live")
	get(b, chromedp.Evaluate[bool]("window.sameLoad = true"))
	game.say("<@Cam> !scene start "+markup, "<Ann> "+markup, "<Ann> !roll 1d6 "+markup, "<Ann> !fight Bob", ":dice 3 7", "<Bob> !join")
	b.await("Round 1", "Waiting for Ann", "!attack [Jab|Blast|Wave]")
	get(b, chromedp.Evaluate[bool](`document.querySelector("a[href*='fight/']").focus(), true`))
	game.say("<Ann> !attack with Blast", "<Bob> !rest", ":dice 4 5  6 5 4  2 6", "<Ann> !roll")
	b.await("Round 2", "5/20", "Bob takes 6+5+4 = 15 damage")
	needInert()
	if !get(b, chromedp.Evaluate[bool](`"sameLoad" in window`)) {
		t.Error("the board was reloaded")
	}
	if focused := get(b, chromedp.Evaluate[string]("document.activeElement.textContent")); focused != "Fight 1" {
		t.Errorf("after an update the focus is on %.40q, want the link to the fight", focused)
	}

	game.say("<@Cam> !scene end")
	recap := game.link("scene")
	game.say("<@Cam> !board reset")
	b.await("There is nothing here")
	if text := b.text(); strings.Contains(text, "Bob") {
		t.Errorf("an open board still shows the table after a reset: %s", text)
	}
	fresh := game.link("board")
	for _, link := range []string{board, recap, fresh[:len(fresh)-32] + strings.Repeat("0", 32)} {
		b.do(chromedp.Navigate(link))
		if strings.TrimSpace(b.text()) != "There is nothing here Ask the bot for a new link." {
			t.Errorf("%s shows %s", link, b.text())
		}
	}

	b.do(chromedp.Navigate(fresh))
	b.do(chromedp.Navigate(get(b, chromedp.Evaluate[string](`document.querySelector("a[href*='scene/']").href`))))
	b.await("Round 1", "The figures")
	needInert()

	file := filepath.Join(t.TempDir(), "recap.html")
	if out, err := exec.CommandContext(t.Context(), "rollbot", "export", "--db", db, "-o", file).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	b.do(chromedp.Navigate("file://" + file))
	needInert()
}

// stranger returns a window that shares no cookie with any other.
func (b browser) stranger(width, height int64, scheme string) browser {
	b.t.Helper()
	b.do()
	ctx, stop := chromedp.NewContext(b.ctx, chromedp.WithNewBrowserContext())
	b.t.Cleanup(stop)
	other := browser{b.t, ctx}
	other.resize(width, height, scheme)
	return other
}

// until waits for an expression to be true.
func (b browser) until(expression string) {
	b.t.Helper()
	for deadline := time.Now().Add(40 * time.Second); !b.holds(expression); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("%s is still false:\n%s", expression, get(b, chromedp.Evaluate[string]("document.body.innerText")))
		}
	}
}

func (b browser) holds(expression string) bool {
	holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("!!("+expression+")")) // It fails between two pages.
	return holds
}

// shown is an expression for the first element of a selector that is displayed and holds a text.
func shown(selector, text string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].find(e => e.checkVisibility() && e.textContent.includes(%q))`, selector, text)
}

// pointAt waits until a finger could tap an element, and returns where.
func (b browser) pointAt(selector, text string) (x, y float64) {
	b.t.Helper()
	b.until(`(e => {
		e?.scrollIntoView({block: "nearest"});
		const box = e?.getBoundingClientRect();
		const before = String(window.point);
		window.point = box && [box.x + box.width / 2, box.y + box.height / 2];
		return before === String(point) && e?.contains(document.elementFromPoint(...point));
	})(` + shown(selector, text) + `)`)
	point := get(b, chromedp.Evaluate[[2]float64]("point"))
	return point[0], point[1]
}

func (b browser) tap(selector, text string) {
	b.t.Helper()
	b.do(chromedp.MouseClickXY(b.pointAt(selector, text)))
}

func (b browser) typeIn(selector, keys string) {
	b.t.Helper()
	b.tap(selector, "")
	b.do(chromedp.KeyEvent(keys))
}
