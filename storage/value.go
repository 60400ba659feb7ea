package storage

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// Every value ends in a checksum of itself and its key, because bbolt does
// not notice a flipped bit.

var (
	errDamaged = errors.New("the database is damaged")
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

func checksum(key, value []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, value)
}

func unseal(name bucket, key, sealed []byte) ([]byte, error) {
	end := len(sealed) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(sealed[end:]) != checksum(key, sealed[:end]) {
		return nil, fmt.Errorf("%w: %s %q fails its checksum", errDamaged, name, key)
	}
	return sealed[:end:end], nil
}

// get returns nil for a key that is not there.
func (tx *Tx) get(name bucket, key []byte) ([]byte, error) {
	sealed := tx.bolt.Bucket([]byte(name)).Get(key)
	if sealed == nil {
		return nil, nil
	}
	return unseal(name, key, sealed)
}

// put deletes the key if value is nil.
func (tx *Tx) put(name bucket, key, value []byte) error {
	tx.dirty = true
	target := tx.bolt.Bucket([]byte(name))
	if value == nil {
		return target.Delete(key)
	}
	sealed := append(make([]byte, 0, len(value)+crc32.Size), value...)
	return target.Put(key, binary.BigEndian.AppendUint32(sealed, checksum(key, value)))
}

// number encodes n so that keys sort as numbers do.
func number(n uint64) []byte {
	return binary.BigEndian.AppendUint64(nil, n)
}
