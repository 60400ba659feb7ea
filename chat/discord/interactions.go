package discord

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"rollbot/chat"
	"rollbot/internal/transport"
	"rollbot/rounds"
)

const (
	// answerTry leaves time for another try within the 3 seconds for which Discord waits for an interaction's first answer.
	answerTry = 1200 * time.Millisecond
	// tokenLife is a little less than the time for which it takes later ones.
	tokenLife = 14 * time.Minute
)

// exchange is an interaction that has been acknowledged, and whose replies may be on their way.
type exchange struct {
	id, token, channel, user string
	since                    time.Time
	isCommand                bool
	// pressed is the message whose button it was, and inPrivate is set if only its user sees that.
	pressed   string
	inPrivate bool
	action    action

	// answered is set once the referee has replied.
	answered atomic.Bool
	// mu is held while it is answered, since its replies may go by different lanes.
	mu sync.Mutex
	// settled is set once its own message has been dealt with: a command's placeholder, or the one that was pressed.
	settled bool
}

// waiting holds the exchanges by their ids, until their referee can have no more to say.
type waiting struct {
	exchanges sync.Map
}

func (w *waiting) find(id string) *exchange {
	found, _ := w.exchanges.Load(id)
	x, _ := found.(*exchange)
	return x
}

// respond gives an interaction its first answer, and reports whether Discord took that. If
// not, it is too old or was answered before, and its user has seen it fail, so it must not be run.
func respond[Data any](ctx context.Context, c *client, i interaction, kind responseType, data *Data) bool {
	tries := 0
	err := retry(ctx, aFewTimes, func() error {
		tries++
		ctx, cancel := context.WithTimeout(ctx, time.Duration(tries)*answerTry)
		defer cancel()
		_, err := call[ignored](ctx, c.api, at(http.MethodPost, "/interactions/{}/{}/callback", i.ID, i.Token), &response[Data]{kind, data})
		if tries > 1 && hasCode(err, alreadyAnswered) {
			return nil
		}
		return err
	})
	if err != nil {
		c.log.Warn("could not answer an interaction in time, and did not run it", "error", err)
	}
	return err == nil
}

// interact acknowledges an interaction at once, and has it run in its turn.
func (c *client) interact(i interaction) {
	i.Channel.GuildID, i.ChannelID = i.GuildID, cmp.Or(i.ChannelID, i.Channel.ID)
	if i.Member != nil && i.Member.User.ID != "" {
		i.User = i.Member.User
	}
	// A slash command comes from a private thread even if the bot is not in it.
	if i.Channel.ID != "" && i.Channel.Type != privateThread {
		c.servers.learn(i.Channel)
	}
	x := &exchange{
		id: i.ID, token: i.Token, channel: i.ChannelID, user: i.User.ID, since: time.Now(), isCommand: i.Type == slashCommand,
		pressed: i.Message.ID, inPrivate: i.Message.Flags&ephemeral != 0, action: readAction(cmp.Or(cmp.Or(i.Data.Values...), i.Data.CustomID)),
	}
	in, _ := c.servers.place(i.ChannelID)
	obstacle, acknowledged := c.obstacle(i, in), make(chan bool, 1)
	asksMore := i.Type == componentPress && x.action.blank != ""
	if obstacle == "" && i.Type != completion && !asksMore {
		if !c.hearing.add(i.ChannelID, func(ctx context.Context) {
			if <-acknowledged {
				c.run(ctx, i, x, in)
			}
		}) {
			obstacle = "I am too far behind in this channel. Try again in a moment."
		}
	}
	if !c.hearing.add(i.ID, func(ctx context.Context) {
		switch {
		case i.Type == completion:
			respond(ctx, c, i, suggest, c.complete(i, in, obstacle == ""))
		case obstacle != "":
			respond(ctx, c, i, answerNow, &post{Content: obstacle, Flags: ephemeral})
		case asksMore:
			respond(ctx, c, i, openForm, x.action.form())
		case x.isCommand:
			acknowledged <- respond(ctx, c, i, answerLater, &audience{ephemeral})
		default:
			acknowledged <- respond(ctx, c, i, editLater, &ignored{})
		}
	}) {
		acknowledged <- false
	}
}

// obstacle says why the bot cannot play where an interaction was made, or nothing.
func (c *client) obstacle(i interaction, in place) string {
	switch {
	case i.GuildID == "":
		return ""
	case !c.config.Load().serves(i.GuildID):
		return "Whoever runs me has not allowed this server."
	case in.ID == "":
		return "I cannot see this channel. To add me to a private thread, mention me in it."
	case in.Thread.Locked && !in.canSpeak():
		return "I cannot play in a thread that is locked."
	case !in.canSpeak():
		return "I cannot play here until an admin gives me " + rounds.Series(in.rights.missing(in.Type.toSpeak()), "and") + "."
	}
	return ""
}

func (c *client) run(ctx context.Context, i interaction, x *exchange, in place) {
	heard, text := transport.Message{ID: i.ID, Unseen: true}, ""
	if i.GuildID == "" {
		heard.From = c.inPrivate(ctx, i.User)
	} else {
		heard.From = c.senderOf(i, in)
	}
	switch {
	case x.isCommand && i.Data.Name != playCommand:
		text = c.lineOf(i)
	case x.action.opens():
		heard.Press = &transport.Press{}
	default:
		heard.Press, text = &x.action.Press, typedInto(i.Data.Components)
	}
	c.waiting.exchanges.Store(x.id, x)
	time.AfterFunc(c.timing.silence, func() { c.outbox.add(x.channel, func(ctx context.Context) { c.sayNothing(ctx, x) }) })
	time.AfterFunc(c.timing.silence+time.Minute, func() { c.waiting.exchanges.Delete(x.id) })
	c.pass(ctx, heard, in, text, nil)
}

func (c *client) senderOf(i interaction, in place) chat.User {
	m := *cmp.Or(i.Member, &member{})
	m.User = i.User
	return c.userOf(m, i.GuildID, cmp.Or(m.Permissions, c.servers.rightsOf(m, in)))
}

// typedInto returns what a form's inputs hold.
func typedInto(parts []component) (typed string) {
	for _, part := range parts {
		if part.Component != nil {
			part = *part.Component
		}
		typed += part.Value + typedInto(part.Components)
	}
	return strings.TrimSpace(typed)
}

func (c *client) webhook(method string, x *exchange, rest string, ids ...string) route {
	_, application := c.servers.identity()
	return at(method, "/webhooks/{}/{}"+rest, append([]string{application, x.token}, ids...)...)
}

// reword puts a message in place of the one that an exchange began with. That cannot change who sees it.
func (c *client) reword(ctx context.Context, x *exchange, p post) error {
	body := rewording{p.Content, append([]embed{}, p.Embeds...), append([]component{}, p.Components...), p.Mentions, p.Flags, p.Attachments, p.file}
	return retry(ctx, aFewTimes, func() error {
		_, err := call[ignored](ctx, c.api, c.webhook(http.MethodPatch, x, "/messages/@original"), &body)
		return err
	})
}

// strip takes a message's buttons away. That may fail harmlessly.
func (c *client) strip(ctx context.Context, message route) {
	_, _ = call[ignored](ctx, c.api, message, &post{Components: []component{}})
}

// answerPrivately shows a message to an exchange's user alone. It takes the place of a command's
// placeholder, or of the private message whose button has just been used.
func (c *client) answerPrivately(ctx context.Context, x *exchange, p post, refused bool) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if !x.settled && (x.isCommand || x.inPrivate && !refused) {
		x.settled = true
		return c.reword(ctx, x, p)
	}
	p.Flags |= ephemeral
	return retry(ctx, aFewTimes, func() error {
		_, err := call[ignored](ctx, c.api, c.webhook(http.MethodPost, x, ""), &p)
		return err
	})
}

// settle clears away what an exchange has left, once the room has had its answer. That may fail harmlessly.
func (c *client) settle(ctx context.Context, x *exchange) {
	x.mu.Lock()
	defer x.mu.Unlock()
	switch {
	case x.settled:
	case x.isCommand || x.inPrivate:
		_, _ = call[ignored, ignored](ctx, c.api, c.webhook(http.MethodDelete, x, "/messages/@original"), nil)
	default:
		c.strip(ctx, c.webhook(http.MethodPatch, x, "/messages/@original"))
	}
	x.settled = true
}

// sayNothing ends the wait of a command that got no reply, as one from someone who is ignored does not.
func (c *client) sayNothing(ctx context.Context, x *exchange) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.isCommand && !x.settled && !x.answered.Load() {
		_ = c.reword(ctx, x, post{Content: "I have no answer to that just now."}) // A late reply takes its place.
	}
}
