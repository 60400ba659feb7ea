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

// First is Find for items whose zero value says that there is none.
func First[T any](items []T, wanted func(T) bool) T {
	first, _ := Find(items, wanted)
	return first
}

// FlatMap joins the lists that expand makes of each item.
func FlatMap[T, U any](items []T, expand func(T) []U) (all []U) {
	for _, item := range items {
		all = append(all, expand(item)...)
	}
	return all
}

// Sum adds up a number over the items.
func Sum[T any, N int | float64](items []T, number func(T) N) (total N) {
	for _, item := range items {
		total += number(item)
	}
	return total
}

// Distinct returns the first of each set of equal items.
func Distinct[T comparable](items []T) []T {
	return Map(Group(items, func(item T) T { return item }), func(equals []T) T { return equals[0] })
}

// Group puts together the items that have the same key, in the order of their first ones.
func Group[T any, K comparable](items []T, keyOf func(T) K) (groups [][]T) {
	places := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, seen := places[key]; !seen {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], item)
	}
	return groups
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
