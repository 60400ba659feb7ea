package main

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"rollbot/internal/testkit/ci"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

//go:embed testdata/clipped.js
var findClipped string

const lookMark = "# The page is looked at here.\n"

// screens are a phone, a phone on its side, and a laptop.
var screens = []struct {
	width, height int64
	scheme        string
}{{360, 640, "dark"}, {844, 390, "light"}, {1280, 800, "light"}}

// needLegible fails on text that is cut off or covered on any screen, and on what axe-core finds serious.
func (b browser) needLegible(name string) {
	b.t.Helper()
	for _, screen := range screens {
		b.resize(screen.width, screen.height, screen.scheme)
		b.until(`!document.getAnimations().length`)
		b.evaluate(`new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done([]))))`)
		if *screenshots != "" {
			b.save(filepath.Join(*screenshots, fmt.Sprintf("%s-%d.png", name, screen.width)), get(b, chromedp.CaptureScreenshot()))
		}
		faults := b.evaluate(findClipped)
		if screen.height > 400 { // That gives each scheme of colours once.
			faults = append(faults, b.axeFaults()...)
		}
		if len(faults) > 0 {
			b.t.Errorf("%s at %d×%d:\n%s", name, screen.width, screen.height, strings.Join(faults, "\n"))
		}
	}
}

// evaluate returns the list of texts that an expression comes to, at once or as a promise.
func (b browser) evaluate(expression string) []string {
	b.t.Helper()
	b.holds(`(window.result = undefined, Promise.resolve(` + strings.TrimSpace(expression) + `
		).then(list => window.result = list, error => window.result = [String(error)]))`)
	b.until("window.result")
	return get(b, chromedp.Evaluate[[]string]("result"))
}

func (b browser) axeFaults() []string {
	b.t.Helper()
	if !b.holds("window.axe") {
		axe, err := os.ReadFile(filepath.Join("..", "..", ".ci", "node_modules", "axe-core", "axe.min.js"))
		if err != nil && ci.Running() {
			b.t.Fatal(err)
		} else if err != nil {
			return nil // .ci/scripts installs it.
		}
		get(b, chromedp.Evaluate[bool](string(axe)+";true"))
	}
	return b.evaluate(`axe.run({resultTypes: ["violations"]}).then(({violations}) => violations
		.filter(v => /serious|critical/.test(v.impact)).map(v => v.id + ": " + v.nodes[0].html.slice(0, 150) + v.nodes[0].failureSummary))`)
}

// TestNothingIsCutOff plays testdata/crowded/GAME.play, which has long names and many effects.
func TestNothingIsCutOff(t *testing.T) {
	ci.Only(t)
	t.Parallel()
	for _, game := range games() {
		t.Run(game.Name, func(t *testing.T) {
			script, err := os.ReadFile(filepath.Join("testdata", "crowded", game.Name+".play"))
			if err != nil {
				t.Fatal(err)
			}
			rehearse(t, string(script))
			room, rest, _ := strings.Cut(string(script), "\n")
			table, ann := startLocalGame(t), openBrowser(t)
			table.link("seat")
			table.say(room, "<Ann> !seat", "<@Cam> !seat", "<@Cam> !board")
			ann.sitDown(table.link("seat"), "")
			cam, board := ann.stranger(1280, 800, "light").sitDown(table.link("seat"), ""), ann.stranger(1280, 800, "light")
			board.do(chromedp.Navigate(table.link("board")))

			for i, stretch := range strings.Split(rest, lookMark) {
				name := fmt.Sprint(game.Name, i+1)
				table.say(stretch, "<Ann> "+name)
				ann.until(shown(".talk", name))
				ann.needLegible(name + "-play")
				board.needLegible(name + "-board")
				if i == 0 {
					cam.lookAtPanes(game.Name)
				}
			}
		})
	}
}

func (b browser) lookAtPanes(game string) {
	b.t.Helper()
	b.tap("nav button", "CM")
	b.tap("#cm .control > summary", "")
	b.tap("#rules > summary", "")
	b.needLegible(game + "-cm")
	b.tap("nav button", "Table")
	b.await("Notify me")
	b.needLegible(game + "-table")
	b.tap("nav button", "Sheets")
	b.tap(".listed", "Wilhelmina")
	b.await("Save changes")
	b.needLegible(game + "-sheet")
}

func TestTheCheckFindsTextThatIsCutOffOrCovered(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	b.do(chromedp.Navigate(`data:text/html,<p style="height:1em;width:3em;overflow:hidden">one two three</p>
		<p style="width:3em;overflow:auto;white-space:nowrap">off to the side</p><p>fine</p>
		<p style="position:relative"><i>beneath</i><b style="position:absolute;inset:0"></b></p>`))
	want := []string{"cut off: one two three", "cut off: off to the side", "covered: beneath"}
	if got := b.evaluate(findClipped); !slices.Equal(got, want) {
		t.Errorf("it finds %q", got)
	}
}

func TestTheDoorAndARecapAreLegible(t *testing.T) {
	ci.Only(t)
	t.Parallel()
	b, address := openBrowser(t), unusedAddress(t)
	guest := b.stranger(phoneWidth, 667, "dark")
	guest.do(chromedp.Navigate(b.hostTable(address, "http://"+address)))
	guest.await("Take your seat")
	guest.needLegible("door")

	game := startLocalGame(t)
	game.say("<Ann> !fight Bob", "<Bob> !join", "<Ann> !attack Blast", "<Bob> !rest", "<Ann> !roll", "<Bob> !yield", "<Ann> !recap")
	b.do(chromedp.Navigate(game.link("fight")))
	b.await("Ann")
	b.needLegible("recap")
}
