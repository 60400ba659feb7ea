package referee

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rollbot/dice"
	"rollbot/internal/journal"
)

var hex32 = regexp.MustCompile(`[0-9a-f]{64}`)

func TestARevealedSeedAccountsForEveryPublicDie(t *testing.T) {
	b := newBench(t, Options{})
	promised := hex32.FindString(text(b.post(said(ann, "!fair"))))
	b.post(said(ann, "!roll 5d20"), said(bob, "!secret 3d6"), said(ann, "!roll 1/(1d2/3)+1d6"), said(bob, "I try [[4d6!]]"))
	b.duel()
	b.post(said(cam, "!undo"))
	b.crash()
	b.post(said(bob, "!join"))
	before := b.journal()

	revealed := hex32.FindAllString(text(b.post(said(cam, "!fair reveal"))), -1)
	var seed dice.Seed
	if _, err := hex.Decode(seed[:], []byte(revealed[0])); err != nil {
		t.Fatal(err)
	}
	if sum := sha256.Sum256(seed[:]); hex.EncodeToString(sum[:]) != promised || revealed[1] == promised {
		t.Fatalf("promised %s, and revealed %q", promised, revealed)
	}
	stream, public, secret := dice.NewStream(seed, 0), 0, 0
	for _, entry := range before {
		for _, draw := range entry.Draws {
			if !slices.Contains([]journal.Source{journal.Fair, journal.Void}, draw.Source) {
				secret++
			} else if public++; draw.Face != stream.Draw(draw.Sides) {
				t.Errorf("%s: %+v is not the seed's", entry.Line, draw)
			}
		}
	}
	if public < 13 || secret != 3 {
		t.Errorf("%d dice came from the seed and %d did not; want 13 or more, and the 3 secret ones", public, secret)
	}
	if now := text(b.post(said(ann, "!fair"))); !strings.Contains(now, revealed[1]) {
		t.Errorf("got %q, want the new seed's hash", now)
	}
}
