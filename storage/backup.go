package storage

import (
	"bytes"
	"context"
	"io"
	"os"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// copyChunk is how many bytes of a backup are held in memory at once.
const copyChunk = 4 << 20

// Backup writes a copy of the database as it is now, while play goes on. The
// copy holds no deleted bytes. It fails if a record is damaged.
func (db *DB) Backup(ctx context.Context, to io.Writer) error {
	db.rewriting.RLock()
	defer db.rewriting.RUnlock()
	draft, err := db.scratchFile() // bbolt builds only in a file.
	if err != nil {
		return err
	}
	if os.Remove(draft.Name()) != nil {
		defer os.Remove(draft.Name()) // Windows removes only closed files; elsewhere even a crash leaves nothing.
	}
	file, err := bolt.Open(draft.Name(), 0o600, draftOptions(draft, false))
	if err != nil {
		return err
	}
	defer file.Close()
	if err := (checker{ctx, db.View}).copyAll(file); err != nil {
		return err
	}
	return file.View(func(tx *bolt.Tx) error {
		for at := int64(0); at < tx.Size(); at += copyChunk {
			if err := ctx.Err(); err != nil {
				return err
			}
			if _, err := io.Copy(to, io.NewSectionReader(draft, at, min(copyChunk, tx.Size()-at))); err != nil {
				return err
			}
		}
		return nil
	})
}

// copyAll takes all but the journal from one snapshot. The journal is most of
// the file, and only grows, so it is read in short transactions up to where
// that snapshot ended.
func (c checker) copyAll(to *bolt.DB) error {
	if err := c.pages(); err != nil {
		return err
	}
	var journalEnd []byte
	err := c.step(func(snapshot *Tx) error {
		journalEnd = number(snapshot.bucket(journalBucket).Sequence())
		for name := range bucketCount {
			err := to.Update(func(tx *bolt.Tx) error {
				made, err := tx.CreateBucket([]byte(name.String()))
				if err != nil {
					return err
				}
				return made.SetSequence(snapshot.bucket(name).Sequence())
			})
			if err == nil && name != journalBucket {
				err = checker{c.ctx, checkerWithin(snapshot).view}.copyBucket(to, name, nil)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return c.copyBucket(to, journalBucket, journalEnd)
}

// copyBucket copies a chunk at each step, and nothing past the key last if that is set.
func (c checker) copyBucket(to *bolt.DB, name bucket, last []byte) error {
	wanted := func(key []byte) bool { return key != nil && (last == nil || bytes.Compare(key, last) <= 0) }
	return c.throughBucket(name, func(from *Tx, first []byte) (next []byte, err error) {
		err = to.Update(func(tx *bolt.Tx) error {
			target, cursor, size := tx.Bucket([]byte(name.String())), from.bucket(name).Cursor(), 0
			target.FillPercent = 1
			for key, value := cursor.Seek(first); wanted(key); key, value = cursor.Next() {
				if size >= copyChunk {
					next = slices.Clone(key)
					return nil
				}
				if _, err := unseal(name, key, value); err != nil && name != metaBucket {
					return err
				}
				if err := target.Put(key, value); err != nil {
					return err
				}
				size += len(key) + len(value)
			}
			return nil
		})
		return next, err
	})
}
