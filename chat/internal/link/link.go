// Package link is what the transports that connect to a server have in common.
package link

import (
	"cmp"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"rollbot/chat"
)

// The time limits of a connection.
const (
	DialTimeout  = 20 * time.Second
	WriteTimeout = 30 * time.Second
	// HangUpLimit is when a clean stop is over, even if a write is blocked.
	HangUpLimit = 3500 * time.Millisecond
)

// Memory is what outlasts a connection. Any goroutine may use it.
type Memory[Config, User any] struct {
	Report chat.Report
	// Sightings are by folded name.
	Sightings chat.Sightings[User]
	// Reconfigured receives after a SetConfig.
	Reconfigured chan struct{}

	latest atomic.Pointer[Config]
}

// NewMemory takes the rooms of earlier runs' chat.Invited events.
func NewMemory[Config, User any](config Config, invited []string) *Memory[Config, User] {
	m := &Memory[Config, User]{Reconfigured: make(chan struct{}, 1)}
	m.latest.Store(&config)
	m.Report.SetInvited(invited)
	return m
}

// LatestConfig returns the config as it was last set. The caller must not change it.
func (m *Memory[Config, User]) LatestConfig() *Config {
	return m.latest.Load()
}

// SetConfig replaces the config, and wakes the session for it.
func (m *Memory[Config, User]) SetConfig(config Config) {
	m.latest.Store(&config)
	select {
	case m.Reconfigured <- struct{}{}:
	default:
	}
}

// Inspect reports on the wanted rooms. nick stands until a server has named the
// bot, and outbox is nil between connections.
func (m *Memory[Config, User]) Inspect(wanted []string, online bool, nick string, outbox *chat.Outbox) chat.Inspection {
	inspection := m.Report.Inspect(wanted, online)
	inspection.Nick = cmp.Or(inspection.Nick, nick)
	if outbox != nil {
		for i, room := range inspection.Rooms {
			inspection.Rooms[i].Waiting = outbox.Waiting(room.Name)
		}
	}
	return inspection
}

// ParsePort reads the port of a server's address.
func ParsePort(text string) (int, error) {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port == 0 {
		return 0, fmt.Errorf("the port %s is not from 1 to 65535", text)
	}
	return int(port), nil
}
