package storage

import (
	"slices"
	"sort"
	"strings"
)

// sortedKeys is a set of keys in order. It is kept in short runs, so that a
// command which makes thousands of sheets stays quick.
type sortedKeys struct {
	runs [][]string
}

const longestRun = 256

// runOf returns the first run that does not end before key, or else the last.
func (s *sortedKeys) runOf(key string) int {
	return sort.Search(len(s.runs)-1, func(i int) bool { return s.runs[i][len(s.runs[i])-1] >= key })
}

func (s *sortedKeys) add(key string) {
	if s.runs == nil {
		s.runs = [][]string{{key}}
		return
	}
	i := s.runOf(key)
	at, known := slices.BinarySearch(s.runs[i], key)
	if known {
		return
	}
	run := slices.Insert(s.runs[i], at, key)
	s.runs[i] = run
	if half := len(run) / 2; len(run) > longestRun {
		s.runs[i] = run[:half]
		s.runs = slices.Insert(s.runs, i+1, slices.Clone(run[half:]))
	}
}

// from returns the keys that start with a prefix.
func (s *sortedKeys) from(prefix string) []string {
	if s.runs == nil {
		return nil
	}
	var keys []string
	for _, run := range s.runs[s.runOf(prefix):] {
		first, _ := slices.BinarySearch(run, prefix)
		for _, key := range run[first:] {
			if !strings.HasPrefix(key, prefix) {
				return keys
			}
			keys = append(keys, key)
		}
	}
	return keys
}
