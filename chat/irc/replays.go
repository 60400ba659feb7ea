package irc

import (
	"strings"
	"time"

	"github.com/lrstanley/girc"
)

const (
	// replayTime is how long after a join a channel's history may still come.
	// Later, an old time stamp only means a server with a slow clock.
	replayTime = 5 * time.Second
	maxRecent  = 4096
)

// onBatch notes the batches that replay old lines, and those that answer one of ours.
func (s *session) onBatch(e *girc.Event) {
	if id, opens := strings.CutPrefix(param(e, 0), "+"); !opens {
		delete(s.replays, strings.TrimPrefix(id, "-"))
		delete(s.labeledBatches, strings.TrimPrefix(id, "-"))
	} else if label, labeled := e.Tags["label"]; labeled && id != "" {
		s.labeledBatches[id] = label
	} else if kind := param(e, 1); strings.HasSuffix(kind, "chathistory") || kind == "znc.in/playback" || s.replayed(e) {
		s.replays[id] = true
	}
}

func (s *session) replayed(e *girc.Event) bool {
	id, batched := e.Tags["batch"]
	return batched && s.replays[id]
}

// serverTime is zero for a line with no time stamp.
func serverTime(e *girc.Event) time.Time {
	at, _ := time.Parse(time.RFC3339, e.Tags["time"])
	return at
}

// predates catches history that is replayed with time stamps but in no batch.
func (c *channel) predates(e *girc.Event) bool {
	if time.Since(c.joined) > replayTime {
		return false
	}
	said := serverTime(e)
	return !said.IsZero() && said.Before(c.joinedOnServer)
}

// recentIDs holds the ids of the latest messages: at least maxRecent of them.
type recentIDs struct {
	newer, older map[string]bool
}

// add reports whether a message is new, as any with no id must be taken to be.
func (r *recentIDs) add(id string) bool {
	if id == "" {
		return true
	}
	if r.newer[id] || r.older[id] {
		return false
	}
	if r.newer == nil || len(r.newer) >= maxRecent {
		r.newer, r.older = map[string]bool{}, r.newer
	}
	r.newer[strings.Clone(id)] = true
	return true
}
