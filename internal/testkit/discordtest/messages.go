package discordtest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"time"
)

const ephemeral = 1 << 6

func (m *Message) answer() answer {
	return answer{http.StatusOK, object{"id": m.ID, "channel_id": m.Channel.ID}}
}

// show makes a message. Only one that is new pings.
func (s *Server) show(c *Channel, to *User, b body, r request) *Message {
	m := &Message{ID: s.newID(), Channel: c, At: time.Now(), body: b, FileName: r.fileName, File: r.file, where: "#" + c.Name}
	switch {
	case c.kind == direct:
		m.Only, m.where = c.members[0], c.members[0].Nick
	case b.Flags&ephemeral != 0:
		m.Only, m.where = to, m.where+", to "+to.Nick
	}
	for _, match := range mention.FindAllStringSubmatch(b.Content, -1) {
		if slices.Contains(b.Mentions.Users, match[1]) && !slices.Contains(m.Pinged, match[1]) {
			m.Pinged = append(m.Pinged, match[1])
		}
	}
	if m.Only == nil {
		c.Latest = *m
	}
	if s.messages[m.ID], c.archived = m, false; b.Content != "" || b.Embeds != nil {
		s.shown = append(s.shown, *m)
	}
	return m
}

func (s *Server) createMessage(r request) answer {
	c := s.channels[r.PathValue("channel_id")]
	b, fault := readBody(r.payload, false)
	switch {
	case fault != "" || b.Flags&ephemeral != 0 || b.Nonce == "" || !b.EnforceNonce:
		return s.malformed(r, cmp.Or(fault, "lacks its nonce, or is ephemeral"))
	case c == nil:
		return refuse(http.StatusNotFound, 10003, "Unknown Channel")
	case c.kind == Forum:
		return s.malformed(r, "is to a forum")
	case !c.limit.take(r.header):
		return tooMany(time.Until(c.limit.reset), false)
	case c.kind == direct && c.members[0].refusesMessages:
		return refuse(http.StatusForbidden, 50007, "Cannot send messages to this user")
	case c.locked:
		return refuse(http.StatusForbidden, 160005, "Thread is locked")
	case c.needs(b, r)&^c.rights(Bot, BotRole) != 0:
		return refuse(http.StatusForbidden, 50013, "Missing Permissions")
	}
	for _, m := range slices.Backward(s.shown[max(0, len(s.shown)-500):]) {
		if m.Nonce == b.Nonce {
			return m.answer()
		}
	}
	return s.show(c, nil, b, r).answer()
}

func (c *Channel) needs(b body, r request) uint64 {
	needed := uint64(View | Send)
	if c.parent != nil {
		needed = View | SendInThreads
	}
	if b.Embeds != nil {
		needed |= Embed
	}
	if r.fileName != "" {
		needed |= Attach
	}
	return needed
}

func (s *Server) editMessage(r request) answer {
	m := s.messages[r.PathValue("message_id")]
	if m != nil && (m.Channel.ID != r.PathValue("channel_id") || m.Flags&ephemeral != 0) {
		m = nil
	}
	return s.edit(m, r)
}

func (s *Server) edit(m *Message, r request) answer {
	b, fault := readBody(r.payload, true)
	switch {
	case fault != "" || b.Flags&ephemeral != 0:
		return s.malformed(r, cmp.Or(fault, "would change who sees it"))
	case m == nil || s.messages[m.ID] == nil:
		return refuse(http.StatusNotFound, 10008, "Unknown Message")
	case m.Channel.archived:
		return refuse(http.StatusBadRequest, 50083, "Thread is archived")
	}
	if b.Components != nil {
		m.Components = b.Components
	}
	if b.Content != "" || b.Embeds != nil {
		m.Content, m.Embeds, m.Pinged, m.FileName, m.File = b.Content, b.Embeds, nil, r.fileName, r.file
		s.shown = append(s.shown, *m)
	}
	return m.answer()
}

// answersOf holds the types of first answer that each type of interaction takes.
var answersOf = map[int][]int{2: {4, 5, 9}, 3: {4, 5, 6, 9}, 4: {8}, 5: {4, 5, 6}}

func (s *Server) callBack(r request) answer {
	i := s.tokens[r.PathValue("interaction_token")]
	var response struct {
		Type int             `json:"type"`
		Data json.RawMessage `json:"data"`
	}
	var data struct {
		Flags    int    `json:"flags"`
		CustomID string `json:"custom_id"`
		Choices  []struct {
			Name  string `json:"name"`
			Value string `json:"value"`
		} `json:"choices"`
	}
	_, _ = json.Unmarshal(r.payload, &response), json.Unmarshal(response.Data, &data) // What is missing is refused below.
	switch {
	case i == nil || i.id != r.PathValue("interaction_id") || !slices.Contains(answersOf[i.kind], response.Type) || len(data.Choices) > 25:
		return s.malformed(r, "is no answer to that interaction")
	case i.Took > 0:
		return refuse(http.StatusBadRequest, 40060, "Interaction has already been acknowledged.")
	case time.Since(i.made) > 3*time.Second:
		return refuse(http.StatusNotFound, 10062, "Unknown interaction")
	case response.Type == 4:
		b, fault := readBody(response.Data, false)
		if fault != "" {
			return s.malformed(r, fault)
		}
		i.original = s.show(i.channel, i.user, b, r)
	case response.Type == 5:
		i.original, i.loading = s.show(i.channel, i.user, body{Flags: data.Flags}, r), true
	}
	for _, choice := range data.Choices {
		i.Suggested = append(i.Suggested, [2]string{choice.Name, choice.Value})
	}
	i.Took, i.form = time.Since(i.made), data.CustomID
	return answer{status: http.StatusNoContent}
}

// acknowledged returns nil for a token that cannot be used.
func (s *Server) acknowledged(r request) *Interaction {
	if i := s.tokens[r.PathValue("webhook_token")]; i != nil && i.Took > 0 && r.PathValue("webhook_id") == Application {
		return i
	}
	return nil
}

func (s *Server) followUp(r request) answer {
	i := s.acknowledged(r)
	b, fault := readBody(r.payload, false)
	switch {
	case i == nil || fault != "" || b.Nonce != "":
		return s.malformed(r, cmp.Or(fault, "has a nonce, or no interaction"))
	case i.loading:
		return s.malformed(r, "would take the audience of the placeholder")
	}
	return s.show(i.channel, i.user, b, r).answer()
}

func (s *Server) editByToken(r request) answer {
	i := s.acknowledged(r)
	if i == nil {
		return s.malformed(r, "has no interaction")
	}
	if id := r.PathValue("message_id"); id != "" {
		return s.edit(s.messages[id], r)
	}
	if i.loading = false; r.Method == http.MethodDelete {
		delete(s.messages, i.original.ID)
		return answer{status: http.StatusNoContent}
	}
	return s.edit(i.original, r)
}

// AwaitSettled waits until a slash command no longer shows that the bot is thinking.
func (s *Server) AwaitSettled(i *Interaction) {
	s.t.Helper()
	s.Await("the end of a placeholder", func() bool { return i.Took > 0 && !i.loading })
}
