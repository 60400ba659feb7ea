package dice

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math/big"
)

// Source gives the faces of dice.
type Source interface {
	// Draw returns a face from 1 to sides.
	Draw(sides int) int
}

// System is the operating system's randomness, which nobody can recompute.
var System Source = systemDice{}

type systemDice struct{}

func (systemDice) Draw(sides int) int {
	face, _ := rand.Int(rand.Reader, big.NewInt(int64(sides))) // The reader never fails.
	return int(face.Int64()) + 1
}

// Seed is the secret from which a Stream's faces follow.
type Seed [32]byte

// NewSeed takes a seed from the operating system.
func NewSeed() Seed {
	var seed Seed
	rand.Read(seed[:])
	return seed
}

// Commitment returns the seed's SHA-256 in hex, which can be published while
// the seed is in use.
func (s Seed) Commitment() string {
	sum := sha256.Sum256(s[:])
	return hex.EncodeToString(sum[:])
}

// MarshalText writes the seed in hex.
func (s Seed) MarshalText() ([]byte, error) {
	return hex.AppendEncode(nil, s[:]), nil
}

// UnmarshalText reads what MarshalText wrote.
func (s *Seed) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(s)) {
		return fmt.Errorf("a seed has %d hex digits, not %d", hex.EncodedLen(len(s)), len(text))
	}
	_, err := hex.Decode(s[:], text)
	return err
}

// Stream is a Source that anyone who learns the seed can recompute, draw by
// draw. docs/dice.md gives the method, which is part of the stored format.
type Stream struct {
	seed Seed
	next uint64

	// One hash serves eight draws.
	cached     [sha256.Size]byte
	cachedFrom uint64
	hasCache   bool
}

const drawsPerBlock = sha256.Size / 4

// NewStream returns the stream of a seed, about to make draw number next.
// Draws are numbered from 0.
func NewStream(seed Seed, next uint64) *Stream {
	return &Stream{seed: seed, next: next}
}

// Next returns the number of the coming draw.
func (s *Stream) Next() uint64 {
	return s.next
}

// Draw implements Source.
func (s *Stream) Draw(sides int) int {
	block, offset := s.next/drawsPerBlock, s.next%drawsPerBlock*4
	s.next++
	if !s.hasCache || s.cachedFrom != block {
		s.cached, s.cachedFrom, s.hasCache = s.hash(block, 0), block, true
	}

	// Words past the last whole multiple of sides would favour the low faces.
	limit := 1<<32 - 1<<32%uint64(sides)
	word := uint64(binary.BigEndian.Uint32(s.cached[offset:]))
	for attempt := uint32(1); word >= limit; attempt++ {
		retry := s.hash(block, attempt)
		word = uint64(binary.BigEndian.Uint32(retry[offset:]))
	}
	return int(word%uint64(sides)) + 1
}

func (s *Stream) hash(block uint64, attempt uint32) [sha256.Size]byte {
	var input [len(s.seed) + 8 + 4]byte
	copy(input[:], s.seed[:])
	binary.BigEndian.PutUint64(input[len(s.seed):], block)
	binary.BigEndian.PutUint32(input[len(s.seed)+8:], attempt)
	return sha256.Sum256(input[:])
}
