package irc

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/lrstanley/girc"

	"rollbot/chat"
	"rollbot/chat/internal/link"
)

// maxIncoming is the longest line with tags that IRCv3 allows, and to spare.
const maxIncoming = 16 << 10

// wire is a connection that girc and the session share.
//
// girc is shown only PING, PONG and ERROR. It would answer CTCP until the
// server kills the bot, panic on a taken nick, and hang up on a blank line. The
// session gets every line, in order, and writes for itself, because girc drops
// lines without a word while it is not connected.
type wire struct {
	net.Conn
	reader  *bufio.Reader
	events  chan *girc.Event
	closed  chan struct{}
	close   sync.Once
	forGirc []byte

	writing sync.Mutex
}

func dial(ctx context.Context, config Config) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, link.DialTimeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", config.Server.address())
	if err != nil || !config.Server.TLS {
		return conn, err
	}
	return handshake(ctx, conn, config)
}

// handshake starts TLS, or else closes the connection.
func handshake(ctx context.Context, conn net.Conn, config Config) (net.Conn, error) {
	settings := &tls.Config{ServerName: config.Server.Host, RootCAs: config.Roots, MinVersion: tls.VersionTLS12}
	if config.Certificate != nil {
		// It is shown whichever authorities the server asks for: services go by its fingerprint.
		settings.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return config.Certificate, nil }
	}
	secure := tls.Client(conn, settings)
	err := secure.HandshakeContext(ctx)
	if err == nil {
		return secure, nil
	}
	_ = conn.Close()
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, io.EOF) || errors.As(err, new(tls.RecordHeaderError)) {
		return nil, fmt.Errorf("port %d does not answer TLS, so it is most likely a plain one: use the server's TLS port, often 6697, or irc:// (%w)", config.Server.Port, err)
	}
	return nil, err
}

func newWire(conn net.Conn) *wire {
	return &wire{
		Conn: conn, reader: bufio.NewReaderSize(conn, maxIncoming),
		events: make(chan *girc.Event, 1024), closed: make(chan struct{}),
	}
}

// Dial implements girc.Dialer.
func (w *wire) Dial(string, string) (net.Conn, error) {
	return w, nil
}

// Read is girc's. It passes each line to the session on its way.
func (w *wire) Read(p []byte) (int, error) {
	for len(w.forGirc) == 0 {
		line, err := w.readLine()
		if err != nil {
			return 0, err
		}
		event := parse(line)
		if event == nil {
			continue
		}
		select {
		case w.events <- event:
		case <-w.closed:
			return 0, io.EOF
		}
		if event.Command == girc.PING || event.Command == girc.PONG || event.Command == girc.ERROR {
			w.forGirc = []byte(line)
		}
	}
	n := copy(p, w.forGirc)
	w.forGirc = w.forGirc[n:]
	return n, nil
}

// readLine returns an empty line for one that is too long.
func (w *wire) readLine() (string, error) {
	line, err := w.reader.ReadSlice('\n')
	for errors.Is(err, bufio.ErrBufferFull) {
		line = nil
		_, err = w.reader.ReadSlice('\n')
	}
	return string(line), err
}

// parse returns nil for a line that means nothing. The last parameter is
// decoded on its own, so that Latin-1 text cannot garble a channel's name.
func parse(line string) *girc.Event {
	event := girc.ParseEvent(line)
	if event == nil {
		return nil
	}
	if event.Source == nil {
		event.Source = &girc.Source{}
	}
	if last := len(event.Params) - 1; last > 0 && event.Command == girc.PRIVMSG {
		event.Params[last] = chat.Decode(event.Params[last])
	}
	return event
}

// Write keeps girc's lines and the session's from interleaving.
func (w *wire) Write(p []byte) (int, error) {
	w.writing.Lock()
	defer w.writing.Unlock()
	if err := w.SetWriteDeadline(time.Now().Add(link.WriteTimeout)); err != nil {
		return 0, err
	}
	return w.Conn.Write(p)
}

// unsafeBytes could end a line early, or make a CTCP request of it.
var unsafeBytes = strings.NewReplacer("\x00", "", "\r", " ", "\n", " ", "\x01", "")

// send writes lines at once. If that fails it closes the connection, which
// ends the session.
func (w *wire) send(lines ...string) {
	var out []byte
	for _, line := range lines {
		out = append(append(out, unsafeBytes.Replace(line)...), "\r\n"...)
	}
	if _, err := w.Write(out); err != nil {
		_ = w.Close()
	}
}

// cut ends the connection at once, and with it any write that is blocked. Closing
// TLS would first wait to tell a server that may not be reading.
func (w *wire) cut() {
	conn := w.Conn
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	_ = conn.Close()
}

// Close may be called more than once.
func (w *wire) Close() error {
	w.close.Do(func() { close(w.closed) })
	return w.Conn.Close()
}
