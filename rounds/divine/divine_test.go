package divine_test

import (
	"testing"

	"rollbot/internal/transcript"
	"rollbot/rounds/divine"
)

func TestTranscripts(t *testing.T) {
	transcript.Run(t, "testdata/*.play", divine.Game())
}
