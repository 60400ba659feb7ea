package web

import (
	"sync"

	"rollbot/storage"
)

// minLinkQuota is more viewers than a real table has.
const minLinkQuota = 50

// viewerQuota shares out the pages that may be open at once, so that neither a link
// nor a table can shut out the others.
type viewerQuota struct {
	mu        sync.Mutex
	free      int
	linkQuota int
	byLink    map[string]int
	byTable   map[storage.TableID]int
}

func newViewerQuota(total int) *viewerQuota {
	return &viewerQuota{
		free: total, linkQuota: max(minLinkQuota, total/4),
		byLink: map[string]int{}, byTable: map[storage.TableID]int{},
	}
}

// take reports whether a viewer is let in. If so, release must follow.
func (s *viewerQuota) take(table storage.TableID, link string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A table grows only while it would leave half as many places as it holds. So
	// it gets two thirds of what the others leave, and the last place goes only to
	// a table that has none.
	left := s.free - 1
	if s.byTable[table] > 2*left || s.byLink[link] >= s.linkQuota {
		return false
	}
	s.free--
	s.byTable[table]++
	s.byLink[link]++
	return true
}

func (s *viewerQuota) release(table storage.TableID, link string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.free++
	countDown(s.byTable, table)
	countDown(s.byLink, link)
}

func countDown[K comparable](counts map[K]int, key K) {
	counts[key]--
	if counts[key] == 0 {
		delete(counts, key)
	}
}
