package storage

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"testing"
)

// large returns a database that takes several steps to check.
func large(t *testing.T) *DB {
	t.Helper()
	db := fresh(t)
	fill(t, db, 10)
	must(t, db.Update(func(tx *Tx) (err error) {
		for range 4000 {
			entry := make([]byte, 1000)
			_, _ = rand.Read(entry) // It never fails.
			err = errors.Join(err, tx.Append(1, entry))
		}
		return err
	}))
	return db
}

func TestACheckLetsCommitsInBetweenItsSteps(t *testing.T) {
	db := large(t)
	want, steps := 0, 0
	must(t, db.View(func(tx *Tx) error {
		for name := roomsBucket; name < bucketCount; name++ {
			want += tx.bucket(name).Stats().KeyN
		}
		return nil
	}))
	records, err := db.Check()
	if err != nil || records != want {
		t.Errorf("counted %d records (%v), want %d", records, err, want)
	}

	busy := checker{t.Context(), func(step func(*Tx) error) error {
		steps++
		fill(t, db, 2)
		return db.View(step)
	}}
	must(t, busy.pages())
	if steps < int(bucketCount)+3 {
		t.Errorf("the pages took only %d steps", steps)
	}
	_, err = busy.contents()
	must(t, err)
}

func TestAWalkInPartsMissesNoPage(t *testing.T) {
	must(t, large(t).View(func(tx *Tx) error {
		root := uint64(tx.bucket(journalBucket).Root())
		whole := newPageWalk(tx)
		must(t, whole.visit(root, 0))

		seen, parts := make([]bool, len(whole.seen)), 0
		for from := []byte{}; from != nil; parts++ {
			part := newPageWalk(tx)
			part.from, part.limit = from, 1
			must(t, part.visit(root, 0))
			for id := range seen {
				seen[id] = seen[id] || part.seen[id]
			}
			from = part.next
		}
		if !slices.Equal(seen, whole.seen) || parts < 50 {
			t.Errorf("%d parts did not cover the pages of one walk", parts)
		}
		return nil
	}))
}

// cancelling ends a context at its first write, and counts the bytes.
type cancelling struct {
	cancel  context.CancelFunc
	written int
}

func (c *cancelling) Write(data []byte) (int, error) {
	c.cancel()
	c.written += len(data)
	return len(data), nil
}

func TestACheckAndABackupStopWithTheirContext(t *testing.T) {
	db := large(t)
	ctx, cancel := context.WithCancel(t.Context())
	out := &cancelling{cancel: cancel}
	err := db.Backup(ctx, out)
	if !errors.Is(err, context.Canceled) || out.written > copyChunk {
		t.Errorf("the backup gave %v after %d bytes", err, out.written)
	}
	if _, err := db.CheckContext(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("the check gave %v", err)
	}
}
