package cache

import "sync"

// Memo keeps the results of a pure function, which nobody may then change. Any goroutine may use it.
type Memo[K comparable, V any] struct {
	lock  sync.RWMutex
	known map[K]V
}

// Of returns the result for a key. With too many kept, it starts afresh.
func (m *Memo[K, V]) Of(key K, compute func() V) V {
	const mostKept = 128
	m.lock.RLock()
	value, kept := m.known[key]
	m.lock.RUnlock()
	if kept {
		return value
	}
	value = compute()
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.known == nil || len(m.known) >= mostKept {
		m.known = map[K]V{}
	}
	m.known[key] = value
	return value
}
