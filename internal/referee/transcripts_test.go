package referee_test

import (
	"testing"

	"rollbot/internal/testkit/transcript"
	"rollbot/rounds/classic"
)

func TestTranscripts(t *testing.T) {
	transcript.Run(t, "testdata/*.play", classic.Game())
}
