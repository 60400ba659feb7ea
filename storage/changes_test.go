package storage

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestChangesAgreeWithAMap(t *testing.T) {
	var got changes
	want, random := map[string]bool{}, rand.New(rand.NewPCG(1, 1))
	for i := range 20_000 {
		key := fmt.Sprint(random.IntN(4 * longestRun))
		if growing := i/5000%2 == 0; growing == (random.IntN(50) > 0) {
			got.set(change{key: key})
			want[key] = true
		} else {
			got.drop(key)
			delete(want, key)
		}
		if _, changed := got.get(key); changed != want[key] || got.empty() != (len(want) == 0) {
			t.Fatalf("step %d: %s is wrong", i, key)
		}
		if i%100 > 0 {
			continue
		}
		var listed []string
		for change := range got.from(key[:1]) {
			listed = append(listed, change.key)
		}
		if !slices.Equal(listed, slices.DeleteFunc(slices.Sorted(maps.Keys(want)), func(k string) bool { return !strings.HasPrefix(k, key[:1]) })) {
			t.Fatalf("step %d: from %s gave %v", i, key[:1], listed)
		}
	}
}
