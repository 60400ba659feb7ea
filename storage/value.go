package storage

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	bolt "go.etcd.io/bbolt"
)

// Every value ends in a checksum of itself and its key, because bbolt does
// not notice a flipped bit.

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// errDamaged is the cause of each error that comes of a damaged file.
var errDamaged = errors.New("damaged")

func damagef(format string, args ...any) error {
	return fmt.Errorf("%w: %s; restore a backup", errDamaged, fmt.Sprintf(format, args...))
}

func checksum(key, value []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, value)
}

func unseal(name bucket, key, sealed []byte) ([]byte, error) {
	value, err := verify(name, key, sealed)
	if err != nil {
		return nil, err
	}
	return value.plain()
}

func verify(name bucket, key, sealed []byte) (storedValue, error) {
	end := len(sealed) - crc32.Size
	if end >= 0 {
		stored, computed := binary.BigEndian.Uint32(sealed[end:]), checksum(key, sealed[:end])
		if stored == computed || stored == computed^compressedMark {
			return storedValue{sealed[:end:end], stored != computed}, nil
		}
	}
	return storedValue{}, damagef("%.80q in its %s fails its checksum", key, name)
}

func (tx *Tx) bucket(name bucket) *bolt.Bucket {
	return tx.cursor(name).Bucket()
}

// cursor is shared by all look-ups in a bucket, since making one costs more
// than the search. It does not keep its place.
func (tx *Tx) cursor(name bucket) *bolt.Cursor {
	if tx.cursors[name] == nil {
		tx.cursors[name] = tx.bolt.Bucket([]byte(name.String())).Cursor()
	}
	return tx.cursors[name]
}

// get returns nil for a key that is not there.
func (tx *Tx) get(name bucket, key []byte) ([]byte, error) {
	value, err := tx.getStored(name, key)
	if err != nil {
		return nil, err
	}
	return value.plain()
}

func (tx *Tx) getStored(name bucket, key []byte) (storedValue, error) {
	if err := tx.db.attempt(); err != nil {
		return storedValue{}, err
	}
	found, sealed := tx.cursor(name).Seek(key)
	if !bytes.Equal(found, key) {
		return storedValue{}, nil
	}
	return verify(name, found, sealed)
}

func (tx *Tx) delete(name bucket, key []byte) error {
	if err := tx.db.attempt(); err != nil {
		return err
	}
	tx.dirty = true
	return tx.bucket(name).Delete(key)
}

// put stores the parts of a value as one.
func (tx *Tx) put(name bucket, key []byte, parts ...[]byte) error {
	if err := tx.db.attempt(); err != nil {
		return err
	}
	tx.dirty = true
	size := crc32.Size
	for _, part := range parts {
		size += len(part)
	}
	value := tx.scratch.take(size)
	for _, part := range parts {
		value = append(value, part...)
	}
	var mark uint32
	if len(value) >= compressFrom {
		value, mark = compress(value), compressedMark
	}
	tx.written += len(key) + len(value) + crc32.Size
	return tx.bucket(name).Put(key, binary.BigEndian.AppendUint32(value, checksum(key, value)^mark))
}

// Written returns how many bytes of keys and values the transaction has stored.
func (tx *Tx) Written() int {
	return tx.written
}

// number encodes n so that keys sort as numbers do.
func number(n uint64) []byte {
	return binary.BigEndian.AppendUint64(make([]byte, 0, 8), n)
}
