package discord

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"rollbot/chat"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/internal/transport"
)

// outbox has a lane for each channel's replies, and one for each person's direct messages.
type outbox struct {
	lanes
	// buttons holds, by a channel's id, the []sent there that still have theirs. Only that channel's lane uses its own.
	buttons sync.Map
	// directs holds the id of each user's channel for direct messages.
	directs sync.Map
	// warned holds when each warning may be given again.
	warned sync.Map
}

// sent is a message, with the exchange through which it can be edited, if any.
type sent struct {
	id, channel string
	via         *exchange
}

func (c *client) Send(reply transport.Reply) {
	x, stay := c.waiting.find(reply.Answers), c.rooms.stayIn(reply.RoomKey)
	if x != nil {
		x.answered.Store(true)
	}
	lane, work := cmp.Or(reply.Thread, reply.RoomKey), func(ctx context.Context) {
		if !c.sayInRoom(ctx, reply, x, stay) && x != nil {
			reply.Speech, reply.Questions = speech.Join("That was done, but I could not tell the channel.", string(reply.Speech)), nil
			c.sayAside(ctx, reply, x)
		}
	}
	switch {
	case reply.Private && x != nil && x.user == reply.For:
		lane, work = x.channel, func(ctx context.Context) { c.sayAside(ctx, reply, x) }
	case reply.Private:
		lane, work = reply.For, func(ctx context.Context) { c.sayDirectly(ctx, reply) }
	}
	if !c.outbox.add(lane, work) && c.connected.Load() && c.outbox.mayWarn("full "+lane, time.Minute) {
		c.fail("dropped a reply", fmt.Errorf("over %d wait for %s", laneLength, reply.To))
	}
}

// mayWarn reports whether it has been a while since the same warning.
func (o *outbox) mayWarn(about string, every time.Duration) bool {
	if next, warned := o.warned.Load(about); warned && time.Now().Before(next.(time.Time)) {
		return false
	}
	o.warned.Store(about, time.Now().Add(every))
	return true
}

// compose returns a reply's messages, for a place where the bot has some rights. The last has the buttons and the file.
func (c *client) compose(reply transport.Reply, rights permissions, buttons []component) []post {
	if reply.File != nil && !rights.has(attachFiles) {
		reply.Speech, reply.File = speech.Join(string(reply.Speech), "I would attach its story, but lack Attach Files here."), nil
	}
	posts := render(reply, rights.has(embedLinks))
	if len(posts) == 0 {
		return nil
	}
	last := &posts[len(posts)-1]
	if last.Components = buttons; reply.File != nil {
		last.Attachments, last.file = []attachment{{"0", reply.File.Name}}, reply.File.Data
	}
	return posts
}

// stamp gives some messages their nonces, which are the same each time that an entry's words are sent.
func stamp(posts []post, reply transport.Reply) {
	source := rand.Text()
	if reply.Entry != 0 {
		source = fmt.Sprint(reply.RoomKey, " ", reply.Entry)
	}
	for i := range posts {
		posts[i].Nonce, posts[i].EnforceNonce = fmt.Sprint(transport.Digest(source), "-", i), true
	}
}

// create sends a message to a channel. Its nonce makes it safe to try again.
func (c *client) create(ctx context.Context, channel string, p post, wanted func(tries int) bool) (made message, err error) {
	err = retry(ctx, wanted, func() (err error) {
		made, err = call[message](ctx, c.api, at(http.MethodPost, "/channels/{}/messages", channel), &p)
		return err
	})
	return made, err
}

// sayInRoom keeps trying for as long as the bot stays in the room, and reports whether it has
// succeeded. After that, the referee says it again on its return.
func (c *client) sayInRoom(ctx context.Context, reply transport.Reply, x *exchange, during *stay) bool {
	stays := func(int) bool { return during != nil && c.rooms.stayIn(reply.RoomKey) == during }
	room, known := c.servers.place(reply.RoomKey)
	if !known || !stays(0) {
		return false
	}
	if c.deaf.Load() && c.outbox.mayWarn("deaf "+reply.RoomKey, 24*time.Hour) {
		const advice = "(I cannot read what is typed here. Use the buttons or /" + lineCommand + ", or start a line by mentioning me.)"
		reply.Speech = speech.Join(string(reply.Speech), advice)
	}
	var buttons []component
	// A free roll or a refusal leaves them where they are.
	renews := !reply.Refused && (!reply.Aside || isList(reply.Speech) || x != nil && !x.isCommand)
	if renews {
		buttons = roomButtons(reply.Questions)
	}
	posts, channels := c.compose(reply, room.rights, buttons), c.outlets(room, reply.Thread)
	stamp(posts, reply)
	var last sent
	for _, p := range posts {
		err := errors.New("the bot may not speak there")
		for ; len(channels) > 0; channels = channels[1:] {
			if last, err = c.publish(ctx, channels[0], p, x, stays); err == nil || isPassing(err) {
				break
			}
		}
		if err != nil {
			c.fail("could not speak", fmt.Errorf("in %s: %w", room.room.Name, err))
			return false
		}
	}
	if reply.Receipt != (chat.Delivered{}) {
		c.rooms.post(reply.Receipt)
	}
	if x != nil {
		c.outbox.add(x.channel, func(ctx context.Context) { c.settle(ctx, x) }) // A private reply is before it in that lane.
	}
	if renews && reply.Questions != nil || !reply.Aside && reply.Entry != 0 {
		c.tidy(ctx, cmp.Or(reply.Thread, reply.RoomKey), last, buttons != nil, x)
	}
	return true
}

// outlets returns where a room's reply may go, the best first: a thread may be locked or gone, and a forum takes no messages itself.
func (c *client) outlets(room place, thread string) (channels []string) {
	if room.rights.has(sendInThreads) {
		channels = append(channels, thread)
	}
	if room.Type.isForum() {
		channels = append(channels, room.Latest, c.servers.openPost(room.ID))
	} else if room.canSpeak() {
		channels = append(channels, room.ID)
	}
	return lists.Distinct(lists.Filter(channels, isID))
}

// publish sends a message that all can see. The answer to a press follows that up if it can, since those are outside the global limit.
func (c *client) publish(ctx context.Context, channel string, p post, x *exchange, wanted func(int) bool) (sent, error) {
	if x != nil && x.channel == channel && !x.isCommand && !x.inPrivate && time.Since(x.since) < tokenLife {
		followUp := p
		followUp.Nonce, followUp.EnforceNonce = "", false
		// If this fails in passing, it may show twice, which is better than never.
		if made, err := call[message](ctx, c.api, c.webhook(http.MethodPost, x, ""), &followUp); err == nil {
			return sent{made.ID, channel, x}, nil
		}
	}
	made, err := c.create(ctx, channel, p, wanted)
	return sent{made.ID, channel, nil}, err
}

// tidy takes the buttons off a lane's older messages, once nothing more pressing waits there. That may fail harmlessly.
func (c *client) tidy(ctx context.Context, lane string, latest sent, hasButtons bool, x *exchange) {
	const mostOld = 10
	found, _ := c.outbox.buttons.LoadAndDelete(lane)
	older, _ := found.([]sent)
	var left []sent
	for _, m := range older[max(0, len(older)-mostOld):] {
		switch byToken := m.via != nil && time.Since(m.via.since) < tokenLife; {
		case m.id == latest.id || x != nil && m.id == x.pressed:
		case byToken:
			c.strip(ctx, c.webhook(http.MethodPatch, m.via, "/messages/{}", m.id))
		case c.outbox.behind(lane) > 1 || c.api.limits.congested():
			left = append(left, m)
		default:
			c.strip(ctx, at(http.MethodPatch, "/channels/{}/messages/{}", m.channel, m.id))
		}
	}
	if hasButtons {
		left = append(left, latest)
	}
	if left != nil {
		c.outbox.buttons.Store(lane, left)
	}
}

// sayAside answers a press or a slash command where it was made, for its user's eyes alone.
func (c *client) sayAside(ctx context.Context, reply transport.Reply, x *exchange) {
	var buttons []component
	if reply.Questions != nil {
		var asked speech.Text
		asked, buttons = ownChoices(reply.Questions, x.action)
		reply.Speech = cmp.Or(asked, reply.Speech)
	}
	for _, p := range c.compose(reply, allPermissions, buttons) {
		if err := c.answerPrivately(ctx, x, p, reply.Refused); err != nil {
			c.fail("could not answer an interaction", err)
			c.outbox.add(reply.For, func(ctx context.Context) { c.sayDirectly(ctx, reply) })
			return
		}
	}
}

// sayDirectly sends a direct message. One that its reader did not ask for goes only if they still have the right to it.
func (c *client) sayDirectly(ctx context.Context, reply transport.Reply) {
	if !isID(reply.For) {
		return
	}
	var channel string
	var err error
	if reply.Answers == "" && reply.RoomKey != "" {
		var reader chat.User
		if reader, err = c.check(ctx, reply.For, reply.RoomKey); errors.Is(err, errNotThere) || err == nil && reply.ForOperator && !reader.Operator {
			return
		}
	}
	if err == nil {
		channel, err = c.directChannel(ctx, reply.For)
	}
	posts := c.compose(reply, allPermissions, nil)
	stamp(posts, reply)
	for ; err == nil && len(posts) > 0; posts = posts[1:] {
		_, err = c.create(ctx, channel, posts[0], aFewTimes)
	}
	if err == nil {
		return
	}
	told := speech.Name(reply.To) + ": I could not send you a direct message. "
	if hasCode(err, takesNoDirect, sharesNoServer) {
		told += "Allow those in this server's privacy settings, or give the command with /" + lineCommand + ", whose answer only you see."
	} else {
		told += "Discord did not take it."
		c.fail("could not send a direct message", err)
	}
	// A CM who takes none is not told so after each secret.
	if reply.RoomKey != "" && (reply.Answers != "" || c.outbox.mayWarn("direct "+reply.For+reply.RoomKey, time.Hour)) {
		c.Send(transport.Reply{Reply: chat.Reply{To: reply.To, Speech: speech.Text(told), Aside: true}, RoomKey: reply.RoomKey, Thread: reply.Thread})
	}
}

func (c *client) directChannel(ctx context.Context, user string) (id string, err error) {
	if known, ok := c.outbox.directs.Load(user); ok {
		return known.(string), nil
	}
	type recipient struct {
		ID string `json:"recipient_id"`
	}
	err = retry(ctx, aFewTimes, func() error {
		opened, err := call[channel](ctx, c.api, at(http.MethodPost, "/users/@me/channels"), &recipient{user})
		if id = opened.ID; err == nil {
			c.outbox.directs.Store(user, id)
		}
		return err
	})
	return id, err
}
