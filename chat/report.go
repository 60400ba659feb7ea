package chat

import (
	"slices"
	"strings"
	"sync"
	"time"
)

// Report holds what a transport's own goroutine has last said of itself, for an
// Inspector to read without waiting. It is safe for concurrent use.
type Report struct {
	mu      sync.Mutex
	last    Inspection
	invited []string
}

// Fail notes the latest thing that went wrong.
func (r *Report) Fail(reason string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.last.LastError, r.last.LastErrorAt = reason, time.Now()
}

// Noting returns connect, made to note how each connection ends.
func (r *Report) Noting(connect func() error) func() error {
	return func() error {
		err := connect()
		if err != nil {
			r.Fail(err.Error())
		}
		return err
	}
}

// Set replaces the bot's nick, and the state of its rooms. It keeps the slice.
func (r *Report) Set(nick string, rooms []RoomState) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.last.Nick, r.last.Rooms = nick, rooms
}

// SetInvited replaces the rooms whose invitations the bot has taken.
func (r *Report) SetInvited(names []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.invited = slices.Clone(names)
}

// Invited returns what SetInvited was last given.
func (r *Report) Invited() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.invited)
}

// Inspect returns what was set. Any of the wanted rooms that it lacks is added, with a trouble.
func (r *Report) Inspect(wanted []string, connected bool) Inspection {
	r.mu.Lock()
	defer r.mu.Unlock()
	inspection, trouble := r.last, "not connected"
	inspection.Rooms = nil
	if connected {
		inspection.Rooms, trouble = slices.Clone(r.last.Rooms), "not joined yet"
	}
	for _, name := range wanted {
		isIt := func(room RoomState) bool { return strings.EqualFold(room.Name, name) }
		if !slices.ContainsFunc(inspection.Rooms, isIt) {
			inspection.Rooms = append(inspection.Rooms, RoomState{Name: name, Trouble: trouble})
		}
	}
	return inspection
}
