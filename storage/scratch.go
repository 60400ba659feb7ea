package storage

import "sync"

// chunkSize is that of the memory which transactions take in turn for their values.
const chunkSize = 64 << 10

var chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// scratch holds the values that a transaction has put, which bbolt reads until the commit.
type scratch struct {
	taken []*[chunkSize]byte
	free  []byte
}

// take returns an empty slice with room for size bytes.
func (s *scratch) take(size int) []byte {
	if size >= compressFrom {
		return make([]byte, 0, size)
	}
	if size > len(s.free) {
		chunk := chunks.Get().(*[chunkSize]byte)
		s.taken, s.free = append(s.taken, chunk), chunk[:]
	}
	room := s.free[:0:size]
	s.free = s.free[size:]
	return room
}

// release must follow the end of the transaction.
func (s *scratch) release() {
	for _, chunk := range s.taken {
		chunks.Put(chunk)
	}
	*s = scratch{}
}
