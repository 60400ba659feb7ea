package storage

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"slices"
)

// bbolt trusts its file: a wrong page number can send it round in a loop or off
// the end of its memory, and a wrong count hides records. So the pages are read
// here first, as plain bytes, by bbolt's layout.

const (
	boltMagic = 0xED0CDAED

	pageHeaderSize   = 16
	elementSize      = 16
	bucketHeaderSize = 16
	metaSize         = 64

	branchPage   = 0x01
	leafPage     = 0x02
	freeListPage = 0x10
	// bucketElement marks a leaf's element whose value is a bucket.
	bucketElement = 0x01

	maxTreeDepth = 64
)

var order = binary.NativeEndian

// checkHeaders needs both of the file's first two pages to be whole, or with
// wantTorn just one. With one spoilt, bbolt would go back to the other without a
// word, and lose a commit.
func checkHeaders(path string, wantTorn bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	fileSize, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	latest, torn, err := latestHeader(file)
	if err != nil {
		return err
	}

	size := latest.pages * latest.pageSize
	switch {
	case fileSize < size:
		return damagef("the file is cut short, to %d of %d bytes", fileSize, size)
	case torn != "" && !wantTorn:
		return fmt.Errorf("%w: its %s page is overwritten, as a crash can leave it; "+
			"rollbot backup --last-whole makes a copy that lacks at most the last commit", errDamaged, torn)
	case torn == "" && wantTorn:
		return errors.New("neither of its first two pages is torn, so a plain backup copies all of it")
	}
	return latest.checkFreeList(file)
}

// latestHeader returns the later of the headers that are whole. If one is not,
// torn is "first" or "second".
func latestHeader(file io.ReaderAt) (latest header, torn string, err error) {
	first, ok := readHeader(file, 0)
	if !ok {
		// Only the first header says where the second is.
		for size := int64(1024); size <= 1<<16; size *= 2 {
			second, ok := readHeader(file, size)
			if ok {
				return second, "first", nil
			}
		}
		return header{}, "", errForeign
	}
	second, ok := readHeader(file, first.pageSize)
	switch {
	case !ok:
		return first, "second", nil
	case second.commit > first.commit:
		return second, "", nil
	default:
		return first, "", nil
	}
}

type header struct {
	pageSize, pages, freeList, commit int64
}

// checkFreeList makes sure that the list lies within the file, and names pages that do.
func (h header) checkFreeList(file io.ReaderAt) error {
	const unlisted, longList = -1, 0xFFFF
	if h.freeList == unlisted {
		return errForeign
	}
	walk := pageWalk{file: file, pageSize: uint64(h.pageSize), seen: make([]bool, h.pages)}
	bad := damagef("its list of free pages is overwritten")
	page, err := walk.read(uint64(h.freeList))
	if err != nil || order.Uint16(page[8:]) != freeListPage {
		return bad
	}
	count, ids := uint64(order.Uint16(page[10:])), page[pageHeaderSize:]
	if count == longList {
		count, ids = order.Uint64(ids), ids[8:]
	}
	if count > uint64(len(ids)/8) {
		return bad
	}
	for i := range count {
		if !walk.claim(order.Uint64(ids[8*i:])) {
			return bad
		}
	}
	return nil
}

func readHeader(file io.ReaderAt, offset int64) (header, bool) {
	meta := make([]byte, metaSize)
	if _, err := file.ReadAt(meta, offset+pageHeaderSize); err != nil {
		return header{}, false
	}
	sum := fnv.New64a()
	_, _ = sum.Write(meta[:metaSize-8]) // A hash takes any bytes.
	if order.Uint32(meta) != boltMagic || order.Uint64(meta[metaSize-8:]) != sum.Sum64() {
		return header{}, false
	}
	field := func(at int) int64 { return int64(order.Uint64(meta[at:])) }
	pageSize := int64(order.Uint32(meta[8:]))
	return header{pageSize: pageSize, freeList: field(32), pages: field(40), commit: field(48)}, true
}

// pageWalk visits the pages of one transaction's tree.
type pageWalk struct {
	file     io.ReaderAt
	pageSize uint64
	// seen has an entry for each page of the file.
	seen []bool
	// Without intoBuckets, the walk keeps to the pages that list the buckets.
	intoBuckets bool

	// A walk through one bucket can be made in parts. It passes over the pages
	// before the key from, stops once it has read limit bytes of leaves if that
	// is set, and leaves in next the key to go on from.
	from, next       []byte
	limit, leafBytes int
}

var errBadPage = errors.New("is not as bbolt writes it")

func (w *pageWalk) visit(id uint64, depth int) error {
	page, err := w.read(id)
	if err == nil {
		err = w.elements(page, depth)
	}
	if errors.Is(err, errBadPage) {
		return damagef("page %d %s", id, errBadPage)
	}
	return err
}

// claim reports whether a page is one of the file's, and is met for the first time.
func (w *pageWalk) claim(id uint64) bool {
	if id < 2 || id >= uint64(len(w.seen)) || w.seen[id] {
		return false
	}
	w.seen[id] = true
	return true
}

// read returns a page with those that it overflows into.
func (w *pageWalk) read(id uint64) ([]byte, error) {
	var page []byte
	for next, last := id, id; next <= last; next++ {
		if !w.claim(next) {
			return nil, errBadPage
		}
		page = append(page, make([]byte, w.pageSize)...)
		if _, err := w.file.ReadAt(page[len(page)-int(w.pageSize):], int64(next*w.pageSize)); err != nil {
			return nil, fmt.Errorf("page %d: %w", next, err)
		}
		last = id + uint64(order.Uint32(page[12:]))
		if order.Uint64(page) != id || last >= uint64(len(w.seen)) {
			return nil, errBadPage
		}
	}
	return page, nil
}

// elements checks that a page's keys and values lie end to end after their
// list, and visits the pages that they name.
func (w *pageWalk) elements(page []byte, depth int) error {
	if len(page) < pageHeaderSize || depth > maxTreeDepth {
		return errBadPage
	}
	kind, count := order.Uint16(page[8:]), uint64(order.Uint16(page[10:]))
	end := pageHeaderSize + count*elementSize
	if kind != leafPage && (kind != branchPage || count == 0) || end > uint64(len(page)) {
		return errBadPage
	}
	// An empty page is written as zeros, so anything there was once counted.
	if count == 0 && len(page) >= pageHeaderSize+elementSize && order.Uint32(page[pageHeaderSize+4:]) != 0 {
		return errBadPage
	}

	var children []child
	for i := range count {
		at := pageHeaderSize + i*elementSize
		e := readElement(page[at:], kind)
		if at+e.offset != end || end+e.keySize+e.valueSize > uint64(len(page)) {
			return errBadPage
		}
		key := page[end : end+e.keySize]
		end += e.keySize + e.valueSize

		switch {
		case kind == branchPage:
			children = append(children, child{key, e.child})
		case e.flags == bucketElement:
			if err := w.bucket(page[end-e.valueSize:end], depth+1); err != nil {
				return err
			}
		}
	}
	if kind == leafPage {
		w.leafBytes += len(page)
	}
	return w.visitChildren(children, depth+1)
}

// child is a page that a branch names, with the first key under it.
type child struct {
	firstKey []byte
	page     uint64
}

func (w *pageWalk) visitChildren(children []child, depth int) error {
	if !slices.IsSortedFunc(children, func(a, b child) int { return bytes.Compare(a.firstKey, b.firstKey) }) {
		return errBadPage
	}
	for i, c := range children {
		if w.from != nil && i+1 < len(children) && bytes.Compare(children[i+1].firstKey, w.from) <= 0 {
			continue
		}
		if w.limit > 0 && w.leafBytes >= w.limit {
			w.next = c.firstKey
			return nil
		}
		if err := w.visit(c.page, depth); err != nil || w.next != nil {
			return err
		}
	}
	return nil
}

type element struct {
	flags                             uint32
	offset, keySize, valueSize, child uint64
}

func readElement(data []byte, kind uint16) element {
	field := func(i int) uint64 { return uint64(order.Uint32(data[4*i:])) }
	if kind == branchPage {
		return element{offset: field(0), keySize: field(1), child: order.Uint64(data[8:])}
	}
	return element{flags: order.Uint32(data), offset: field(1), keySize: field(2), valueSize: field(3)}
}

// bucket visits a bucket's root, which a small one holds within its own value.
func (w *pageWalk) bucket(value []byte, depth int) error {
	switch {
	case len(value) < bucketHeaderSize:
		return errBadPage
	case order.Uint64(value) == 0:
		return w.elements(value[bucketHeaderSize:], maxTreeDepth)
	case len(value) != bucketHeaderSize:
		return errBadPage
	case !w.intoBuckets:
		return nil
	}
	return w.visit(order.Uint64(value), depth)
}
