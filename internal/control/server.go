package control

import (
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"rollbot/internal/recap"
	"rollbot/internal/sidefile"
)

// Handler answers one kind of request.
type Handler struct {
	kind string
	run  func(ctx context.Context, args []byte, out Output) (string, error)
}

// Handle returns a Handler that calls run, on a goroutine of its own for each
// request. The string that run returns is what Call returns.
func Handle[A any](kind Kind[A], run func(context.Context, A, Output) (string, error)) Handler {
	return Handler{string(kind), func(ctx context.Context, data []byte, out Output) (string, error) {
		var args A
		if err := json.Unmarshal(data, &args); err != nil {
			return "", fmt.Errorf("the running rollbot cannot read the request; is it another version? (%w)", err)
		}
		return run(ctx, args, out)
	}}
}

// Server answers requests about one database.
type Server struct {
	folder   string
	listener *net.UnixListener
	handlers []Handler
	stop     context.CancelFunc
	running  sync.WaitGroup
}

// Listen serves until Close. The caller must hold the database at db, which
// shows that any socket found beside it was left by a crash.
func Listen(ctx context.Context, db string, handlers ...Handler) (*Server, error) {
	s := &Server{folder: folderOf(db), handlers: handlers}
	if err := s.listen(); err != nil {
		return nil, fmt.Errorf("control socket: %w", err)
	}
	sidefile.Give(filepath.Join(s.folder, socketName), db)
	sidefile.Give(s.folder, db)
	ctx, s.stop = context.WithCancel(ctx)
	s.running.Go(func() { s.accept(ctx) })
	return s, nil
}

func (s *Server) listen() error {
	if err := clearFolder(s.folder); err != nil {
		return err
	}
	if err := os.Mkdir(s.folder, 0o700); err != nil {
		return err
	}
	err := atSocket(s.folder, func(path string) (err error) {
		if s.listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: path}); err != nil {
			return err
		}
		s.listener.SetUnlinkOnClose(false)
		_ = os.Chmod(path, 0o600) // Not every system has modes for sockets, and the folder guards it.
		return nil
	})
	if err != nil {
		return errors.Join(err, clearFolder(s.folder))
	}
	return nil
}

// Close cuts short the requests under way, and returns when none is left.
func (s *Server) Close() error {
	s.stop()
	err := s.listener.Close()
	s.running.Wait()
	return errors.Join(err, clearFolder(s.folder))
}

func (s *Server) accept(ctx context.Context) {
	for {
		switch conn, err := s.listener.Accept(); {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(100 * time.Millisecond) // Out of descriptors, most likely.
		default:
			s.running.Go(func() { s.serve(ctx, conn) })
		}
	}
}

func (s *Server) serve(ctx context.Context, conn net.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { conn.Close() })

	var asked request
	if err := gob.NewDecoder(conn).Decode(&asked); err != nil {
		return
	}
	// The caller says no more, so a read ends when it has gone.
	s.running.Go(func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	})

	frames := framer{gob.NewEncoder(conn)}
	result, err := s.run(ctx, asked, Output{frames, frames.progress})
	last := frame{Last: true, Result: result}
	if err != nil {
		last.Err = err.Error()
	}
	if ctx.Err() == nil {
		_ = frames.Encode(last) // The caller notices if it does not come.
	}
}

func (s *Server) run(ctx context.Context, asked request, out Output) (result string, err error) {
	// A damaged file makes bbolt panic, and that must not end the games.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s failed: %v", asked.Kind, cause)
		}
	}()
	for _, handler := range s.handlers {
		if handler.kind == asked.Kind {
			return handler.run(ctx, asked.Args, out)
		}
	}
	return "", fmt.Errorf("the running rollbot has no %s: it is rollbot play, or an older version", asked.Kind)
}

type framer struct{ *gob.Encoder }

func (f framer) Write(data []byte) (int, error) {
	if err := f.Encode(frame{Data: data}); err != nil {
		return 0, err
	}
	return len(data), nil
}

func (f framer) progress(p recap.Progress) {
	_ = f.Encode(frame{Progress: &p}) // If the caller has gone, the context ends.
}
