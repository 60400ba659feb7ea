package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"rollbot/internal/play"
	"rollbot/internal/testkit/transcript"
)

var (
	pictures    = flag.Bool("pictures", false, "rewrite docs/images")
	screenshots = flag.String("screenshots", "", "a folder for screenshots of every page of the tour")
)

// These say where in a tour its board is looked at, and Ann's seat if that is earlier.
const boardMark, seatMark = "# The board is pictured here.\n", "# The seat is pictured here.\n"

const desktopWidth, phoneWidth = 1100, 375

// TestTour plays testdata/tour/GAME.play for each game, and looks at a seat, the board and the recap.
func TestTour(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	for _, game := range games() {
		script, err := os.ReadFile(filepath.Join("testdata", "tour", game.Name+".play"))
		if err != nil {
			t.Fatal(err)
		}
		rehearse(t, string(script))
		before, after, _ := strings.Cut(string(script), boardMark)
		table := startLocalGame(t, "--at", "2027-01-08T20:00:00Z")
		table.link("seat")

		room, before, _ := strings.Cut(before, "\n")
		early, late, _ := strings.Cut(before, seatMark)
		table.say(room, "<Ann> !seat")
		b.sitDown(table.link("seat"), "")
		table.say(early, "<Bob> Your move.")
		b.await("Your move.")
		b.pointAt("#move :is(button, .waiting)", "")
		b.inspect(game.Name + "-seat")
		if *pictures && game.Name == "classic" {
			b.picture("seat.png", 720, "0")
		}

		table.say(late, "!board")
		b.do(chromedp.Navigate(table.link("board")))
		b.until(`document.querySelector("#line.live") && document.querySelector(".card")`)
		b.inspect(game.Name + "-board")
		if *pictures && game.Name == "classic" {
			b.picture("board.png", 700, "0")
		}

		table.say(after)
		b.do(chromedp.Navigate(table.link("scene")))
		b.await(game.Name, "The figures")
		b.inspect(game.Name + "-recap")
		if *pictures && game.Name == "classic" {
			b.picture("recap.png", 900, `document.querySelector(".chart").offsetTop - 230`)
		}
	}
}

// rehearse checks that a tour still goes as it was written.
func rehearse(t *testing.T, script string) {
	t.Helper()
	table := transcript.Open(t, games()...)
	for line := range strings.Lines(script) {
		result, err := table.Do(line)
		if err != nil || result != nil && (result.Status == play.Refused || table.Queued() > 0) {
			t.Fatalf("%s gave %v and %v, and left %d dice", line, result, err, table.Queued())
		}
	}
}

func (b browser) resize(width, height int64, scheme string) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(width, height))
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	if err != nil {
		b.t.Fatal(err)
	}
}

// inspect checks that the page fits each screen, and fetched nothing but its updates.
func (b browser) inspect(name string) {
	b.t.Helper()
	for _, width := range []int64{desktopWidth, phoneWidth} {
		for _, scheme := range []string{"light", "dark"} {
			b.resize(width, 700, scheme)
			if wide := get(b, chromedp.Evaluate[int64]("document.documentElement.scrollWidth")); wide > width {
				b.t.Errorf("%s is %d wide on a screen of %d", name, wide, width)
			}
			if *screenshots != "" {
				b.save(filepath.Join(*screenshots, fmt.Sprintf("%s-%d-%s.png", name, width, scheme)), get(b, chromedp.FullScreenshot(100)))
			}
		}
	}
	if fetched := get(b, chromedp.Evaluate[[]string](`performance.getEntriesByType("resource").map(r => r.name).filter(n => !n.includes("?live"))`)); len(fetched) > 0 {
		b.t.Errorf("%s fetched %q", name, fetched)
	}
}

// picture sets a light desktop beside a dark phone, which is scrolled as far as an expression says.
func (b browser) picture(name string, height int, scroll string) {
	b.t.Helper()
	const gap = 16
	both := image.NewRGBA(image.Rect(0, 0, desktopWidth+phoneWidth+3*gap, height+2*gap))
	draw.Draw(both, both.Bounds(), image.NewUniform(color.RGBA{0xd9, 0xd2, 0xc3, 0xff}), image.Point{}, draw.Src)
	paste := func(x int, width int64, scheme, scroll string) {
		b.resize(width, int64(height), scheme)
		get(b, chromedp.Evaluate[bool]("scrollTo(0, "+scroll+"), true"))
		shot, err := png.Decode(bytes.NewReader(get(b, chromedp.CaptureScreenshot())))
		if err != nil {
			b.t.Fatal(err)
		}
		draw.Draw(both, shot.Bounds().Add(image.Pt(x, gap)), shot, image.Point{}, draw.Src)
	}
	paste(gap, desktopWidth, "light", "0")
	paste(desktopWidth+2*gap, phoneWidth, "dark", scroll)

	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, both); err != nil {
		b.t.Fatal(err)
	}
	b.save(filepath.Join("..", "..", "docs", "images", name), file.Bytes())
}

func (b browser) save(path string, data []byte) {
	b.t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
		b.t.Fatal(err)
	}
}
