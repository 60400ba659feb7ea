package irc

import (
	"strings"
	"time"

	"github.com/lrstanley/girc"
)

// replayTime is how long after a join a channel's history may still come.
// Later, an old time stamp only means a server with a slow clock.
const replayTime = 5 * time.Second

// onBatch notes the batches that replay old lines, and those that answer one of ours.
func (s *session) onBatch(e *girc.Event) {
	if id, opens := strings.CutPrefix(param(e, 0), "+"); !opens {
		delete(s.replays, strings.TrimPrefix(id, "-"))
		delete(s.labeledBatches, strings.TrimPrefix(id, "-"))
	} else if label, labeled := e.Tags["label"]; labeled && id != "" {
		s.labeledBatches[id] = label
	} else if strings.HasSuffix(param(e, 1), "chathistory") || param(e, 1) == "znc.in/playback" || s.replayed(e) {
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

// hearOnce notes a message's id, and reports whether it is new, as any with no id must be taken to be.
func (s *session) hearOnce(id string) bool {
	if id == "" {
		return true
	}
	_, heard := s.heard.Find(id)
	if !heard {
		s.heard.Note(strings.Clone(id), struct{}{})
	}
	return !heard
}
