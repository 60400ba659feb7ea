package journal

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"rollbot/storage"
)

// PageKind is what a web page shows.
type PageKind string

// The kinds of page.
const (
	BoardPage     PageKind = "board"
	ScenePage     PageKind = "scene"
	FightPage     PageKind = "fight"
	ChroniclePage PageKind = "chronicle"
	LeaguePage    PageKind = "league"
	SystemPage    PageKind = "system"
)

// Page is one of a table's web pages.
type Page struct {
	Table storage.TableID
	Kind  PageKind
	// Number is the scene's or the fight's, and otherwise 0.
	Number int
}

// LinkKey is the secret from which a table's links follow. Each page has a link
// of its own, so that posting a recap does not give the board away.
type LinkKey []byte

// LinkKey is empty if the table has never given out a link.
func (x Index) LinkKey() LinkKey {
	return LinkKey(string(x.space.Get("links")))
}

// ResetLinks makes a new key, which voids every link so far.
func (x Index) ResetLinks() {
	x.space.Put("links", []byte(rand.Text()))
}

// Path returns a page's place on the web server, as in "scene/1-3-…".
func (k LinkKey) Path(page Page) string {
	name := fmt.Sprintf("%s/%d-%d-", page.Kind, page.Table, page.Number)
	mac := hmac.New(sha256.New, k)
	mac.Write([]byte(name))
	return fmt.Sprintf("%s%x", name, mac.Sum(nil)[:16])
}

// Opens reports whether path is the link to a page.
func (k LinkKey) Opens(page Page, path string) bool {
	return len(k) > 0 && hmac.Equal([]byte(k.Path(page)), []byte(path))
}

var pagePath = regexp.MustCompile(`(board|scene|fight|chronicle|league|system)/(\d{1,9})-(\d{1,9})-[0-9a-f]{32}`)

// PageAt returns the page that a path claims to lead to. Opens says if it does.
func PageAt(path string) (Page, bool) {
	match := pagePath.FindStringSubmatch(path)
	if match == nil {
		return Page{}, false
	}
	table, _ := strconv.ParseUint(match[2], 10, 32)
	number, _ := strconv.Atoi(match[3])
	return Page{storage.TableID(table), PageKind(match[1]), number}, true
}

// WithoutLinks returns text in which no link opens a page.
func WithoutLinks(text string) string {
	if !strings.Contains(text, "/") || strings.Count(text, "-") < 2 {
		return text
	}
	return pagePath.ReplaceAllString(text, "$1/(withheld)")
}
