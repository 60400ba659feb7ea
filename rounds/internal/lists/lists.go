// Package lists has the few operations on slices that package slices lacks.
// None changes the slice that it is given, and an empty result is nil.
package lists

import "slices"

// Map returns what convert makes of each item.
func Map[T, U any](items []T, convert func(T) U) []U {
	if len(items) == 0 {
		return nil
	}
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// FlatMap joins the lists that expand makes of each item.
func FlatMap[T, U any](items []T, expand func(T) []U) (all []U) {
	for _, item := range items {
		all = append(all, expand(item)...)
	}
	return all
}

// Filter returns the items that match.
func Filter[T any](items []T, match func(T) bool) (kept []T) {
	for _, item := range items {
		if match(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Find returns the first item that matches, or the zero T.
func Find[T any](items []T, match func(T) bool) (found T) {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return found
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

// Sum adds up a number over the items.
func Sum[T any, N int | float64](items []T, number func(T) N) (total N) {
	for _, item := range items {
		total += number(item)
	}
	return total
}
