package storage

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
)

// noise returns bytes that do not compress.
func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func TestLargeValuesAreCompressed(t *testing.T) {
	db, value := fresh(t), bytes.Repeat([]byte("a large record "), 100_000)
	edit(t, db, func(d *Draft) { d.Records(1, "game").Put("big", value) })
	must(t, db.View(func(tx *Tx) error {
		if !bytes.Equal(tx.Draft().Records(1, "game").Get("big"), value) || tx.Size() > int64(len(value))/10 {
			t.Errorf("the value changed, or %d bytes took %d", len(value), tx.Size())
		}
		return nil
	}))
}

func TestADraftScansThousandsOfKeysInOrder(t *testing.T) {
	edit(t, fresh(t), func(d *Draft) {
		space := d.Records(1, "game")
		for _, n := range rand.Perm(3000) {
			space.Put(fmt.Sprintf("%04d", n), []byte{1})
		}
		want := 1000
		for key := range space.Scan("1") {
			if key != strconv.Itoa(want) {
				t.Fatalf("got %s, want %d", key, want)
			}
			want++
		}
		if want != 2000 {
			t.Errorf("the scan stopped at %d", want)
		}
	})
}
