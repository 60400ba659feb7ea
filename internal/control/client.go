package control

import (
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"net"
)

// ErrNoAnswer says that nothing could be reached at a database's socket.
var ErrNoAnswer = errors.New("no rollbot answers")

var errCutShort = errors.New("the running rollbot stopped before it had finished; try again")

// Call sends a request to whoever holds the database at db, and streams the answer to out.
func Call[A any](ctx context.Context, db string, kind Kind[A], args A, out Output) (string, error) {
	data, err := json.Marshal(args)
	if err != nil {
		return "", err
	}
	var conn net.Conn
	folder := folderOf(db)
	err = atSocket(folder, func(path string) (err error) {
		conn, err = new(net.Dialer).DialContext(ctx, "unix", path)
		return err
	})
	if err != nil {
		return "", fmt.Errorf("%w at %s: %w", ErrNoAnswer, folder, cmp.Or(errors.Unwrap(err), err))
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()

	if err := gob.NewEncoder(conn).Encode(request{string(kind), data}); err != nil {
		return "", cmp.Or(ctx.Err(), errCutShort)
	}
	for frames := gob.NewDecoder(conn); ; {
		var next frame
		switch err := frames.Decode(&next); {
		case err != nil:
			return "", cmp.Or(ctx.Err(), errCutShort)
		case next.Err != "":
			return "", errors.New(next.Err)
		case next.Last:
			return next.Result, nil
		case next.Progress == nil:
			if _, err := out.Write(next.Data); err != nil {
				return "", err
			}
		case out.Progress != nil:
			out.Progress(*next.Progress)
		}
	}
}
