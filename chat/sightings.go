package chat

import "sync"

const maxSightings = 10_000

// Sightings holds something of each of the latest people seen: at least
// maxSightings of them. It is safe for concurrent use.
type Sightings[T any] struct {
	mu           sync.Mutex
	newer, older map[string]T
}

// Note replaces what is held under a name.
func (s *Sightings[T]) Note(name string, seen T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.newer == nil || len(s.newer) >= maxSightings {
		s.newer, s.older = map[string]T{}, s.newer
	}
	s.newer[name] = seen
}

// Forget drops a name.
func (s *Sightings[T]) Forget(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.newer, name)
	delete(s.older, name)
}

// Find returns what is held under a name.
func (s *Sightings[T]) Find(name string) (T, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	seen, ok := s.newer[name]
	if !ok {
		seen, ok = s.older[name]
	}
	return seen, ok
}
