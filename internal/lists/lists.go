// Package lists has the loops over slices that package slices lacks. None changes
// the items that it is given, and an empty result is nil.
package lists

import "slices"

// Map returns what convert makes of each item.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := slices.Grow([]U(nil), len(items))
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// Filter returns the items that are wanted.
func Filter[T any](items []T, wanted func(T) bool) (kept []T) {
	for _, item := range items {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Find returns the first item that is wanted, or else the zero T and false.
func Find[T any](items []T, wanted func(T) bool) (first T, found bool) {
	if i := slices.IndexFunc(items, wanted); i >= 0 {
		return items[i], true
	}
	return first, false
}

// AppendNew appends an item, unless it is there already.
func AppendNew[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

// Groups gathers values under keys, in the order in which the keys first come. The zero value is empty.
type Groups[V any] struct {
	Keys []string
	Of   map[string][]V
}

// Add puts a value under a key.
func (g *Groups[V]) Add(key string, value V) {
	if g.Of == nil {
		g.Of = map[string][]V{}
	}
	if g.Of[key] == nil {
		g.Keys = append(g.Keys, key)
	}
	g.Of[key] = append(g.Of[key], value)
}
