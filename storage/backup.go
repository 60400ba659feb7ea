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
	if err := (copier{ctx, file}).copyAll(db); err != nil {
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

type copier struct {
	ctx context.Context
	to  *bolt.DB
}

// copyAll takes all but the journal from one snapshot. The journal is most of
// the file, and only grows, so it is read in short transactions up to where
// that snapshot ended.
func (c copier) copyAll(db *DB) error {
	if err := (checker{c.ctx, db.View}).pages(); err != nil {
		return err
	}
	var journalEnd []byte
	err := db.View(func(tx *Tx) error {
		journalEnd = number(tx.bucket(journalBucket).Sequence())
		for name := range bucketCount {
			err := c.to.Update(func(to *bolt.Tx) error {
				made, err := to.CreateBucket([]byte(name.String()))
				if err != nil {
					return err
				}
				return made.SetSequence(tx.bucket(name).Sequence())
			})
			for next := []byte{}; next != nil && err == nil && name != journalBucket; {
				next, err = c.copySome(tx, name, next, nil)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	for next := []byte{}; next != nil && err == nil; {
		err = db.View(func(tx *Tx) (err error) {
			next, err = c.copySome(tx, journalBucket, next, journalEnd)
			return err
		})
	}
	return err
}

// copySome copies a chunk of a bucket from one key on, and not past last if
// that is set. It returns the key to go on from, or nil.
func (c copier) copySome(from *Tx, name bucket, first, last []byte) (next []byte, err error) {
	if err := c.ctx.Err(); err != nil {
		return nil, err
	}
	err = c.to.Update(func(to *bolt.Tx) error {
		target, cursor, size := to.Bucket([]byte(name.String())), from.bucket(name).Cursor(), 0
		target.FillPercent = 1
		for key, value := cursor.Seek(first); key != nil && (last == nil || bytes.Compare(key, last) <= 0); key, value = cursor.Next() {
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
}
