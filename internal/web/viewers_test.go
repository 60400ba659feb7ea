package web

import (
	"fmt"
	"net/http"
	"testing"

	"rollbot/storage"
)

func TestOneLinkShutsOutNoOtherPage(t *testing.T) {
	for viewers, want := range map[int]int{200: 50, 10: 7, 2: 1} {
		s := open(t, viewers)
		crowded, other := s.link("!board"), s.link(":room #other\n!board")
		seated := 0
		for i := range 200 {
			// Neither a query nor a proxy's prefix makes another link of it.
			link := fmt.Sprint(s.url, "/", i, crowded[len(s.url):], "?live=", i)
			if s.request(http.MethodGet, link).StatusCode == http.StatusOK {
				seated++
			}
		}
		if seated != want {
			t.Errorf("of %d places one link took %d, want %d", viewers, seated, want)
		}
		s.get(other, http.StatusOK, "#other")
	}
}

func TestTablesWithManyLinksLeaveRoomForAnother(t *testing.T) {
	for _, c := range []struct{ total, crowded int }{{2, 1}, {3, 1}, {10, 2}, {200, 4}, {1000, 5}} {
		s := newViewerQuota(c.total)
		for table := range storage.TableID(c.crowded) {
			for i := range c.total {
				s.take(table, fmt.Sprint(table, "-", i))
			}
		}
		if !s.take(99, "last") {
			t.Errorf("%d tables took all %d places", c.crowded, c.total)
		}
	}
}
