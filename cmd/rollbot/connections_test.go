package main

import (
	"fmt"
	"path/filepath"
	"rollbot/internal/testkit/ci"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A browser has six connections to a host, over plain HTTP.
func TestEightTabsAtOnce(t *testing.T) {
	ci.Only(t)
	t.Parallel()
	first, address := openBrowser(t), unusedAddress(t)
	first.hostTable(address, "http://"+address)
	page, tabs := get(first, chromedp.Evaluate[string]("location.href")), []browser{first}
	for len(tabs) < 8 {
		ctx, stop := chromedp.NewContext(first.ctx)
		t.Cleanup(stop)
		tab := browser{t, ctx}
		tab.do(chromedp.Navigate(page))
		tab.until(`document.querySelector("#line.live")`)
		tabs = append(tabs, tab)
	}
	tabs[7].say("!spar")
	for _, tab := range tabs {
		tab.until(`document.title.includes("Your turn")`)
	}
}

func TestAProxyThatBuffersStreamsAndLosesAReply(t *testing.T) {
	ci.Only(t)
	t.Parallel()
	address := unusedAddress(t)
	front, cam := newProxy(t, address, ""), openBrowser(t)
	front.buffers.Store(true)
	cam.resize(1280, 800, "light")
	kim := cam.stranger(phoneWidth, 667, "dark").sitDown(cam.hostTable(address, front.URL), "Kim")
	cam.say("can you hear me")
	kim.await("can you hear me")

	kim.tap("#move button", "Make your character")
	kim.typeIn("[name=sheet]", "Volt")
	front.losesReply.Store(true)
	kim.tap("#sheet button", "Make it")
	kim.until(shown("#sheets h2", "Volt"))
	if front.losesReply.Load() || kim.holds(shown(".refusal", "")) {
		t.Errorf("no reply was lost, or the retry was refused: %s", kim.text())
	}
}

func TestAFileThatIsMendedIsAskedForAgain(t *testing.T) {
	t.Parallel()
	cam, address, file := openBrowser(t), unusedAddress(t), filepath.Join(t.TempDir(), "beasts.csv")
	cam.resize(1280, 800, "light")
	cam.hostTable(address, "http://"+address)
	cam.tap("nav button", "CM")
	cam.tap("summary", "spreadsheet")
	choose := func() { cam.do(chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{file})) }
	cam.save(file, []byte("name,hp\nRat,lots\n"))
	choose()
	cam.tap("#upload button", "See what")
	cam.until(shown("#upload .refusal", "lots"))
	cam.save(file, []byte("name,hp\nRat,7\nBat,3\n"))
	cam.tap("#upload button", "See what")
	cam.await("Choose it again")
	choose()
	cam.tap("#upload button", "See what")
	cam.await("New npc: Bat")
}

func TestAQuestionThatHasJustComeUpTakesNoPress(t *testing.T) {
	t.Parallel()
	game, ann := startLocalGame(t), openBrowser(t)
	game.link("seat")
	game.say("<@Cam> !game tiered", "<Ann> !seat", "<Ann> !fight Bob", ":dice 1 20", "<Bob> !join", `<@Cam> !set "Bob's Avatar" hp=99 maxhp=99`)
	ann.sitDown(game.link("seat"), "")
	// The second press comes from the keyboard, as it were, so that only the guard stands in its way.
	ann.pointAt(askedButton, "")
	ann.holds(fmt.Sprintf(`new MutationObserver((_, own) => {
		if (!move.textContent.includes("1 action left")) return;
		own.disconnect();
		setTimeout(() => (document.querySelector(%q).click(), window.pressed = true));
	}).observe(move, {childList: true, subtree: true})`, askedButton))
	ann.tap(askedButton, "")
	ann.until("window.pressed")
	ann.typeIn("#talk input", "that was one blow"+kb.Enter)
	ann.until(shown(".talk", "one blow"))
	if asked := get(ann, chromedp.Evaluate[string]("move.textContent")); !strings.Contains(asked, "1 action left") {
		t.Errorf("after a double tap the page asks: %s", asked)
	}
}

func TestTheHostRemovesATable(t *testing.T) {
	t.Parallel()
	cam, address := openBrowser(t), unusedAddress(t)
	kim := cam.stranger(phoneWidth, 667, "dark").sitDown(cam.hostTable(address, "http://"+address), "Kim")
	cam.tap("nav button", "Table")
	cam.tap("#lobby", "")
	cam.tap("summary", "Rename or remove")
	cam.holds("window.confirm = () => true")
	cam.tap("button", "Remove")
	cam.await("Make a table", "The database as it was")
	kim.await("You have no seat here")
}
