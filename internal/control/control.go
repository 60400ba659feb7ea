// Package control is the local socket through which other commands reach the
// process that holds a database, since its lock keeps them out of the file.
//
// A connection carries one request. The answer is a stream of frames, of which
// the last says how it ended.
package control

import (
	"io"

	"rollbot/internal/recap"
)

// Kind names a kind of request, whose arguments are an A.
type Kind[A any] string

// Output is where the work of a request goes.
type Output struct {
	io.Writer
	// Progress may be nil.
	Progress func(recap.Progress)
}

type request struct {
	Kind string
	// Args is JSON, since gob would take a pointer to zero for nil.
	Args []byte
}

type frame struct {
	Data     []byte
	Progress *recap.Progress
	// Result and Err come with Last.
	Last        bool
	Result, Err string
}
