package aimtest

import (
	"encoding/binary"
	"fmt"
	"io"
)

const (
	greeting = "FLAPON\r\n\r\n"
	version  = "\x00\x00\x00\x01"

	signOnFrame    = 1
	dataFrame      = 2
	keepAliveFrame = 5
)

type header struct {
	Mark, Kind       byte
	Sequence, Length uint16
}

func readFrame(r io.Reader) (kind byte, payload string, err error) {
	var h header
	if err := binary.Read(r, binary.BigEndian, &h); err != nil {
		return 0, "", err
	}
	if h.Mark != '*' {
		return 0, "", fmt.Errorf("a frame starts with %q", h.Mark)
	}
	data := make([]byte, h.Length)
	_, err = io.ReadFull(r, data)
	return h.Kind, string(data), err
}

// framer numbers the frames of one end of a connection.
type framer uint16

func (f *framer) frame(kind byte, payload string) []byte {
	h := header{'*', kind, uint16(*f), uint16(len(payload))}
	data, _ := binary.Append(nil, binary.BigEndian, h) // A header has a fixed size.
	*f++
	return append(data, payload...)
}

func roast(password string) string {
	var roasted []byte
	for i := range len(password) {
		roasted = append(roasted, password[i]^"Tic/Toc"[i%7])
	}
	return fmt.Sprintf("%#x", roasted)
}
