// Package cache keeps what was used lately, within a bound on its size.
package cache

// Cache holds two generations of values. When the newer is full the older is
// dropped, so it never holds much more than twice its limit. A nil Cache holds nothing.
type Cache[K comparable, V any] struct {
	limit, size  int
	newer, older map[K]sized[V]
}

type sized[V any] struct {
	value V
	size  int
}

// New returns a cache whose generations each hold about so many bytes.
func New[K comparable, V any](limit int) *Cache[K, V] {
	return &Cache[K, V]{limit: limit, newer: map[K]sized[V]{}}
}

// Get returns the value of a key, if it is still there.
func (c *Cache[K, V]) Get(key K) (value V, ok bool) {
	if c == nil {
		return value, false
	}
	if found, ok := c.newer[key]; ok {
		return found.value, true
	}
	found, ok := c.older[key]
	if ok {
		c.Put(key, found.value, found.size)
	}
	return found.value, ok
}

// Take is Get that removes the value.
func (c *Cache[K, V]) Take(key K) (value V, ok bool) {
	if c == nil {
		return value, false
	}
	found, ok := c.newer[key]
	if ok {
		c.size -= found.size
		delete(c.newer, key)
	} else if found, ok = c.older[key]; ok {
		delete(c.older, key)
	}
	return found.value, ok
}

// Put keeps a value that takes about so many bytes.
func (c *Cache[K, V]) Put(key K, value V, size int) {
	if c == nil {
		return
	}
	c.size += size - c.newer[key].size
	c.newer[key] = sized[V]{value, size}
	delete(c.older, key)
	if c.size > c.limit {
		c.newer, c.older, c.size = map[K]sized[V]{}, c.newer, 0
	}
}

// Clear drops every value.
func (c *Cache[K, V]) Clear() {
	if c != nil {
		*c = *New[K, V](c.limit)
	}
}
