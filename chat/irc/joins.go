package irc

import (
	"slices"
	"strings"
	"time"

	"github.com/lrstanley/girc"

	"rollbot/chat"
)

// hintPause keeps a stream of invitations from becoming one of JOINs.
const hintPause = 5 * time.Second

// join is a channel to be in.
type join struct {
	Channel
	configuredKey chat.Secret
	// trouble is why the last try failed, or the bot was put out.
	trouble string
	// invited is set if the config does not name it. expires is set until such
	// a channel has let the bot in.
	invited bool
	expires time.Time

	retry chat.JoinRetry
	// Until barred, only an admin's invitation brings the next try forward.
	barred time.Time
}

func plannedJoins(config Config, invited []string) []*join {
	var joins []*join
	for _, room := range config.Rooms {
		joins = append(joins, &join{Channel: room, configuredKey: room.Key})
	}
	for _, name := range invited {
		planned := slices.ContainsFunc(joins, func(j *join) bool { return strings.EqualFold(j.Name, name) })
		if !planned && config.Invitations != chat.ByNobody {
			joins = append(joins, &join{Channel: Channel{Name: name}, invited: true})
		}
	}
	return joins
}

func (s *session) plannedJoin(name string) *join {
	key := s.server.fold(name)
	if i := slices.IndexFunc(s.joins, func(j *join) bool { return s.server.fold(j.Name) == key }); i >= 0 {
		return s.joins[i]
	}
	return nil
}

// rejoin asks for each channel that we are not in, with back-off. It need not
// know why a join failed, or that it did.
func (s *session) rejoin(now time.Time) {
	planned := len(s.joins)
	s.joins = slices.DeleteFunc(s.joins, func(j *join) bool { return !j.expires.IsZero() && now.After(j.expires) })
	if len(s.joins) < planned {
		s.unpublished = true
	}
	var keyed, open []Channel
	for _, j := range s.joins {
		if s.channels[s.server.fold(j.Name)] != nil || !j.retry.Try(now) {
			continue
		}
		if j.Key != "" {
			keyed = append(keyed, j.Channel)
		} else {
			open = append(open, j.Channel)
		}
	}
	// Keys go with the first names of a line.
	s.urgent = append(s.urgent, joinLines(append(keyed, open...))...)
}

func joinLines(channels []Channel) (lines []string) {
	const mostBytes = 400
	for len(channels) > 0 {
		var names, keys []string
		for size := 0; len(channels) > 0; channels = channels[1:] {
			c := channels[0]
			size += len(c.Name) + len(c.Key) + 2
			if size > mostBytes && names != nil {
				break
			}
			names = append(names, c.Name)
			if c.Key != "" {
				keys = append(keys, string(c.Key))
			}
		}
		lines = append(lines, strings.TrimSpace("JOIN "+strings.Join(names, ",")+" "+strings.Join(keys, ",")))
	}
	return lines
}

// onJoinRefused tells the operator why. rejoin tries again in any case.
func (s *session) onJoinRefused(e *girc.Event) {
	name, reason := param(e, 1), e.Last()
	if e.Command == errForwarded {
		s.unwanted[s.server.fold(param(e, 2))] = true
		reason += " (to " + param(e, 2) + ")"
	}
	s.log.Warn("refused by the server", "room", name, "reason", reason)
	s.Report.Fail(name + ": " + reason)
	if j := s.plannedJoin(name); j != nil {
		j.trouble = reason
		s.unpublished = true
	}
}

func (s *session) onInvite(e *girc.Event) {
	name := param(e, 1)
	joinable := checkChannel(name) == nil && s.channels[s.server.fold(name)] == nil
	if !s.isSelf(param(e, 0)) || !joinable || !s.registered || s.stopping {
		return
	}
	now, admin := time.Now(), s.isAdmin(s.see(e))
	taken, pending := s.countInvitations()
	switch j := s.plannedJoin(name); {
	case j != nil && (admin || now.After(j.barred)):
		// We were trying anyway, and now the door may be open.
		j.barred = now.Add(hintPause)
		j.retry.StartAfter(0)
	case j == nil && s.config.Invitations.Allows(admin, taken, pending):
		expires := now.Add(chat.InvitationLife)
		s.joins = append(s.joins, &join{Channel: Channel{Name: name}, invited: true, expires: expires})
	default:
		s.log.Info("passed over an invitation", "room", name, "from", e.Source.String())
	}
}

func (s *session) countInvitations() (taken, pending int) {
	for _, j := range s.joins {
		if j.invited {
			taken++
		}
		if !j.expires.IsZero() {
			pending++
		}
	}
	return taken, pending
}

// onEntered has an invitation remembered, now that it has proved good.
func (s *session) onEntered(room chat.Room) {
	j := s.plannedJoin(room.Name)
	if j == nil {
		return
	}
	j.trouble = ""
	if !j.expires.IsZero() {
		j.expires = time.Time{}
		s.Report.SetInvited(append(s.Report.Invited(), room.Name))
		s.post(chat.Invited{Room: room})
	}
}

// onPutOut keeps the bot from coming straight back. Where it was only a guest,
// it does not come back at all.
func (s *session) onPutOut(room chat.Room) {
	switch j := s.plannedJoin(room.Name); {
	case j == nil:
	case j.invited:
		s.joins = slices.DeleteFunc(s.joins, func(other *join) bool { return other == j })
		isRoom := func(name string) bool { return s.server.fold(name) == room.Key }
		s.Report.SetInvited(slices.DeleteFunc(s.Report.Invited(), isRoom))
		s.post(chat.Invited{Room: room, Revoked: true})
	default:
		j.trouble, j.barred = "put out of the room", time.Now().Add(chat.KickPause)
		j.retry.StartAfter(chat.KickPause)
	}
}

// learnKey lets the bot back in after a channel's key has changed. Some
// servers show "*" in its place.
func (s *session) learnKey(room chat.Room, key string) {
	if j := s.plannedJoin(room.Name); j != nil && key != "*" && checkKey(key) == nil {
		j.Key = chat.Secret(key)
	}
}
