package offer_test

import (
	"slices"
	"strings"
	"testing"

	"rollbot/rounds/internal/offer"
)

func TestAGearLineCountsWhatItLeavesOut(t *testing.T) {
	things := strings.Fields("a b c d e f g h i j k l m n")
	want := []string{"Carried: a, b, c, d, e, f, g, h, i, j, k, l, and 2 more"}
	if got := offer.GearLine("Carried", things); !slices.Equal(got, want) || things[12] != "m" {
		t.Errorf("got %q, and the things are %q", got, things)
	}
}
