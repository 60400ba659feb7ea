package arena

import (
	"slices"
	"testing"
)

func TestEachFieldOfAPowerHasPlainWords(t *testing.T) {
	all := slices.Concat(plainLasting, plainLanding, plainLimits, plainSettings)
	for _, field := range plainFields {
		if !slices.ContainsFunc(all, func(term plainTerm) bool { return term.field == field.Name }) {
			t.Errorf("no form would explain %s", field.Name)
		}
	}
}
