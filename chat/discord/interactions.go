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
	// firstAnswerWithin is how long Discord waits for an interaction's first answer.
	firstAnswerWithin = 3 * time.Second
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
	ctx, cancel := context.WithTimeout(ctx, 2*firstAnswerWithin)
	defer cancel()
	tried := false
	err := retry(ctx, aFewTimes, func() error {
		_, err := call[ignored](ctx, c.api, at(http.MethodPost, "/interactions/{}/{}/callback", i.ID, i.Token), &response[Data]{kind, data})
		if tried && hasCode(err, alreadyAnswered) {
			return nil
		}
		tried = true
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
	if i.Channel.ID != "" {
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
			acknowledged <- respond[ignored](ctx, c, i, editLater, nil)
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
		return "I cannot see this channel. Try again in a moment, or ask an admin to let me in."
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

func (c *client) editOriginal(ctx context.Context, x *exchange, p post) error {
	p.Flags &^= ephemeral // An edit cannot change who sees a message.
	return retry(ctx, aFewTimes, func() error {
		_, err := call[ignored](ctx, c.api, c.webhook(http.MethodPatch, x, "/messages/@original"), &p)
		return err
	})
}

// answerPrivately shows a message to an exchange's user alone. It takes the place of a command's
// placeholder, or of the private message whose button has just been used.
func (c *client) answerPrivately(ctx context.Context, x *exchange, p post, refused bool) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if !x.settled && (x.isCommand || x.inPrivate && !refused) {
		x.settled, p.Components = true, append([]component{}, p.Components...)
		return c.editOriginal(ctx, x, p)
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
		_ = c.editOriginal(ctx, x, post{Components: []component{}})
	}
	x.settled = true
}

// sayNothing ends the wait of a command that got no reply, as one from someone who is ignored does not.
func (c *client) sayNothing(ctx context.Context, x *exchange) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.isCommand && !x.settled && !x.answered.Load() {
		_ = c.editOriginal(ctx, x, post{Content: "I have no answer to that just now."}) // A late reply takes its place.
	}
}
