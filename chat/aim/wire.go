package aim

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"time"

	"rollbot/chat/internal/link"
)

const (
	greeting   = "FLAPON\r\n\r\n"
	frameMark  = '*'
	headerSize = 6
)

type frameKind byte

const (
	signOnFrame  frameKind = 1
	dataFrame    frameKind = 2
	signOffFrame frameKind = 4
)

type frame struct {
	kind    frameKind
	payload string
}

var errNotTOC = errors.New("what the server sent is not TOC; check its port")

func readFrame(r io.Reader) (frame, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return frame{}, err
	}
	if header[0] != frameMark {
		return frame{}, errNotTOC
	}
	payload := make([]byte, binary.BigEndian.Uint16(header[4:]))
	_, err := io.ReadFull(r, payload)
	return frame{frameKind(header[1]), string(payload)}, err
}

func (f frame) encode(sequence uint16) []byte {
	return appendSized(binary.BigEndian.AppendUint16([]byte{frameMark, byte(f.kind)}, sequence), f.payload)
}

func appendSized(b []byte, text string) []byte {
	return append(binary.BigEndian.AppendUint16(b, uint16(len(text))), text...)
}

// wire is a connection that carries frames.
type wire struct {
	conn     net.Conn
	sequence uint16
	// frames is closed when the connection has ended, after err is set.
	frames chan frame
	err    error
}

func newWire(conn net.Conn) *wire {
	return &wire{conn: conn, frames: make(chan frame, 1024)}
}

// open greets the server, and starts to read.
func (w *wire) open() {
	go func() {
		defer close(w.frames)
		for reader := bufio.NewReader(w.conn); ; {
			var f frame
			if f, w.err = readFrame(reader); w.err != nil {
				return
			}
			w.frames <- f
		}
	}()
	w.write([]byte(greeting))
}

// close returns when the reader has stopped.
func (w *wire) close() {
	_ = w.conn.Close()
	for open := true; open; {
		_, open = <-w.frames
	}
}

func (w *wire) send(f frame) {
	w.sequence++
	w.write(f.encode(w.sequence))
}

func (w *wire) command(text string) {
	w.send(frame{dataFrame, text + "\x00"})
}

// write closes the connection if it fails, which ends the session.
func (w *wire) write(data []byte) {
	_ = w.conn.SetWriteDeadline(time.Now().Add(link.WriteTimeout)) // If this fails, so does the write.
	if _, err := w.conn.Write(data); err != nil {
		_ = w.conn.Close()
	}
}
