package godwar_test

import (
	"testing"

	"rollbot/internal/transcript"
	"rollbot/rounds/godwar"
)

func TestTranscripts(t *testing.T) {
	transcript.Run(t, "testdata/*.play", godwar.Game())
}
