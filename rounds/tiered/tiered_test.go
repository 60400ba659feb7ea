package tiered_test

import (
	"testing"

	"rollbot/internal/transcript"
	"rollbot/rounds/tiered"
)

func TestTranscripts(t *testing.T) {
	transcript.Run(t, "testdata/*.play", tiered.Game())
}
