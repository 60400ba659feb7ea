package lists_test

import (
	"slices"
	"testing"

	"rollbot/rounds/internal/lists"
)

func even(n int) bool   { return n%2 == 0 }
func double(n int) int  { return 2 * n }
func twice(n int) []int { return []int{n, n} }

func TestResultsKeepTheOrderAndLeaveTheItemsAlone(t *testing.T) {
	items := []int{3, 4, 3, 2}
	for _, c := range []struct {
		name      string
		got, want []int
	}{
		{"Map", lists.Map(items, double), []int{6, 8, 6, 4}},
		{"FlatMap", lists.FlatMap(items[:2], twice), []int{3, 3, 4, 4}},
		{"Filter", lists.Filter(items, even), []int{4, 2}},
		{"Distinct", lists.Distinct(items), []int{3, 4, 2}},
		{"Group", slices.Concat(lists.Group(items, even)...), []int{3, 3, 4, 2}},
		{"Find", []int{lists.Find(items, even), lists.Find(items[:1], even)}, []int{4, 0}},
		{"Sum", []int{lists.Sum(items, double)}, []int{24}},
		{"the items", items, []int{3, 4, 3, 2}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, c.got, c.want)
		}
	}
}

func TestAnEmptyResultIsNil(t *testing.T) {
	none := []int{}
	results := [][]int{lists.Map(none, double), lists.FlatMap(none, twice), lists.Filter([]int{1}, even), lists.Distinct(none)}
	for i, result := range results {
		if result != nil {
			t.Errorf("result %d is %#v", i, result)
		}
	}
}
