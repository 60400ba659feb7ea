package storage

import (
	"bytes"
	"compress/flate"
	"slices"
	"sync"
)

const (
	// compressFrom is the size from which a value is compressed. Ordinary
	// commands stay below it, and so cost no time.
	compressFrom = 8 << 10
	// plainStart bytes stay as they are, so that the journal's links can be
	// followed without inflating the entries.
	plainStart = 8
	// compressedMark is XORed into the checksum of a compressed value.
	compressedMark = 0x5A495021
)

// storedValue is a value as the file holds it, without its checksum.
type storedValue struct {
	data       []byte
	compressed bool
}

var compressors = sync.Pool{New: func() any {
	writer, _ := flate.NewWriter(nil, flate.BestSpeed) // Only a wrong level fails.
	return writer
}}

func compress(value []byte) []byte {
	out := bytes.NewBuffer(slices.Clone(value[:plainStart]))
	writer := compressors.Get().(*flate.Writer)
	defer compressors.Put(writer)
	writer.Reset(out)
	_, _ = writer.Write(value[plainStart:]) // A buffer takes any write.
	_ = writer.Close()
	return out.Bytes()
}

func (v storedValue) plain() ([]byte, error) {
	if !v.compressed {
		return v.data, nil
	}
	out := bytes.NewBuffer(slices.Clone(v.data[:plainStart]))
	if _, err := out.ReadFrom(flate.NewReader(bytes.NewReader(v.data[plainStart:]))); err != nil {
		return nil, damagef("a compressed value cannot be read (%v)", err)
	}
	return out.Bytes(), nil
}
