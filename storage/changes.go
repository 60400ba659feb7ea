package storage

import (
	"iter"
	"slices"
	"sort"
	"strings"
)

// change is a key's new value, which is nil for a deletion, and its old one.
type change struct {
	key        string
	value, old []byte
}

// changes are those of one space, in the order of their keys. They are kept in
// short runs, none empty, so that a command which makes thousands of sheets stays quick.
type changes struct {
	runs [][]change
}

const longestRun = 256

// find returns where a key is, or would go. There must be a run.
func (c *changes) find(key string) (run, at int, found bool) {
	run = sort.Search(len(c.runs)-1, func(i int) bool { return c.runs[i][len(c.runs[i])-1].key >= key })
	at, found = slices.BinarySearchFunc(c.runs[run], key, func(c change, key string) int { return strings.Compare(c.key, key) })
	return run, at, found
}

func (c *changes) empty() bool {
	return len(c.runs) == 0
}

func (c *changes) get(key string) (value []byte, changed bool) {
	if c.empty() {
		return nil, false
	}
	run, at, found := c.find(key)
	if !found {
		return nil, false
	}
	return c.runs[run][at].value, true
}

func (c *changes) set(to change) {
	if c.empty() {
		c.runs = append(c.runs, append(make([]change, 0, 2), to))
		return
	}
	i, at, found := c.find(to.key)
	if found {
		c.runs[i][at] = to
		return
	}
	run := slices.Insert(c.runs[i], at, to)
	c.runs[i] = run
	if half := len(run) / 2; len(run) > longestRun {
		c.runs[i] = run[:half]
		c.runs = slices.Insert(c.runs, i+1, slices.Clone(run[half:]))
	}
}

func (c *changes) drop(key string) {
	if c.empty() {
		return
	}
	switch run, at, found := c.find(key); {
	case found && len(c.runs[run]) == 1:
		c.runs = slices.Delete(c.runs, run, run+1)
	case found:
		c.runs[run] = slices.Delete(c.runs[run], at, at+1)
	}
}

// from yields the changes whose keys start with a prefix.
func (c *changes) from(prefix string) iter.Seq[change] {
	return func(yield func(change) bool) {
		if c.empty() {
			return
		}
		first, at, _ := c.find(prefix)
		for _, run := range c.runs[first:] {
			for _, change := range run[at:] {
				if !strings.HasPrefix(change.key, prefix) || !yield(change) {
					return
				}
			}
			at = 0
		}
	}
}
