// Package ci tells the full run of the tests from the quick one.
package ci

import (
	"os"
	"testing"
)

// Running reports whether this is the full run, in which no test may be skipped.
func Running() bool {
	return os.Getenv("CI") == "true"
}

// Only leaves a slow test to the full run.
func Only(t *testing.T) {
	t.Helper()
	if !Running() {
		t.Skip("it is slow, so it runs only with CI=true")
	}
}
