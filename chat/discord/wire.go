package discord

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"
)

// These are the parts of Discord's objects that the bot reads and writes. An id is a string of digits.

type user struct {
	ID         string `json:"id"`
	Username   string `json:"username"`
	GlobalName string `json:"global_name"`
	Bot        bool   `json:"bot"`
	// Member is set in a message's mentions.
	Member *member `json:"member"`
}

type member struct {
	User  user     `json:"user"`
	Nick  string   `json:"nick"`
	Roles []string `json:"roles"`
	// Silenced is when a timeout ends.
	Silenced time.Time `json:"communication_disabled_until"`
	// Permissions are set in an interaction, and GuildID in an update.
	Permissions permissions `json:"permissions"`
	GuildID     string      `json:"guild_id"`
}

type role struct {
	ID          string      `json:"id"`
	Name        string      `json:"name"`
	Permissions permissions `json:"permissions"`
	Tags        struct {
		BotID string `json:"bot_id"`
	} `json:"tags"`
}

type permissions uint64

// UnmarshalJSON drops any bits beyond the 64th, which are none of the bot's.
func (p *permissions) UnmarshalJSON(data []byte) error {
	*p = 0
	for _, digit := range strings.Trim(string(data), `"nul`) {
		*p = *p*10 + permissions(digit-'0')
	}
	return nil
}

type guild struct {
	ID          string    `json:"id"`
	Name        string    `json:"name"`
	OwnerID     string    `json:"owner_id"`
	Unavailable bool      `json:"unavailable"`
	Roles       []role    `json:"roles"`
	Members     []member  `json:"members"`
	Channels    []channel `json:"channels"`
	Threads     []channel `json:"threads"`
}

type channelType int

const (
	textChannel         channelType = 0
	voiceChannel        channelType = 2
	announcementChannel channelType = 5
	announcementThread  channelType = 10
	publicThread        channelType = 11
	privateThread       channelType = 12
	stageChannel        channelType = 13
	forumChannel        channelType = 15
	mediaChannel        channelType = 16
)

type channel struct {
	ID         string      `json:"id"`
	Type       channelType `json:"type"`
	Name       string      `json:"name"`
	GuildID    string      `json:"guild_id"`
	ParentID   string      `json:"parent_id"`
	Overwrites []overwrite `json:"permission_overwrites"`
	// Latest is a forum's latest post.
	Latest string `json:"last_message_id"`
	Thread struct {
		Archived bool `json:"archived"`
		Locked   bool `json:"locked"`
	} `json:"thread_metadata"`
}

// overwrite is for a role or a member.
type overwrite struct {
	ID    string      `json:"id"`
	Allow permissions `json:"allow"`
	Deny  permissions `json:"deny"`
}

// The types of message that people write.
const plainMessage, replyMessage = 0, 19

// The flags of a message.
const noPreviews, ephemeral = 1 << 2, 1 << 6

type message struct {
	ID        string  `json:"id"`
	Type      int     `json:"type"`
	ChannelID string  `json:"channel_id"`
	GuildID   string  `json:"guild_id"`
	WebhookID string  `json:"webhook_id"`
	Author    user    `json:"author"`
	Member    *member `json:"member"`
	Content   string  `json:"content"`
	Mentions  []user  `json:"mentions"`
	Flags     int     `json:"flags"`
}

type interactionType int

const (
	slashCommand   interactionType = 2
	componentPress interactionType = 3
	completion     interactionType = 4
	formSubmit     interactionType = 5
)

type interaction struct {
	ID        string          `json:"id"`
	Type      interactionType `json:"type"`
	Token     string          `json:"token"`
	GuildID   string          `json:"guild_id"`
	ChannelID string          `json:"channel_id"`
	Channel   channel         `json:"channel"`
	// Member is nil in a direct message, which has User instead.
	Member *member `json:"member"`
	User   user    `json:"user"`
	// Message is the one that was pressed.
	Message struct {
		ID    string `json:"id"`
		Flags int    `json:"flags"`
	} `json:"message"`
	Data struct {
		Name       string        `json:"name"`
		Options    []givenOption `json:"options"`
		CustomID   string        `json:"custom_id"`
		Values     []string      `json:"values"`
		Components []component   `json:"components"`
	} `json:"data"`
}

type givenOption struct {
	Name    string          `json:"name"`
	Value   json.RawMessage `json:"value"`
	Focused bool            `json:"focused"`
}

// text gives a string as it is, and any other value as it was written.
func (o givenOption) text() (text string) {
	if json.Unmarshal(o.Value, &text) != nil {
		return string(o.Value)
	}
	return text
}

// post is a message to send, or what to change of one.
type post struct {
	Content    string      `json:"content,omitempty"`
	Embeds     []embed     `json:"embeds,omitempty"`
	Components []component `json:"components,omitzero"`
	// Mentions is never left out, or Discord would ping whomever the text names.
	Mentions     allowedMentions `json:"allowed_mentions"`
	Flags        int             `json:"flags,omitempty"`
	Attachments  []attachment    `json:"attachments,omitempty"`
	Nonce        string          `json:"nonce,omitempty"`
	EnforceNonce bool            `json:"enforce_nonce,omitempty"`

	file []byte
}

// rewording is a post that replaces all of a message, so it leaves out nothing that is empty.
type rewording struct {
	Content     string          `json:"content"`
	Embeds      []embed         `json:"embeds"`
	Components  []component     `json:"components"`
	Mentions    allowedMentions `json:"allowed_mentions"`
	Flags       int             `json:"flags"`
	Attachments []attachment    `json:"attachments,omitempty"`

	file []byte
}

// upload is a body that may go with a file.
type upload interface {
	attached() ([]attachment, []byte)
}

func (p *post) attached() ([]attachment, []byte)      { return p.Attachments, p.file }
func (r *rewording) attached() ([]attachment, []byte) { return r.Attachments, r.file }

type allowedMentions struct {
	Parse [0]string `json:"parse"`
	Users []string  `json:"users,omitempty"`
}

type embed struct {
	Description string `json:"description"`
	Colour      int    `json:"color"`
}

type attachment struct {
	ID       string `json:"id"`
	Filename string `json:"filename"`
}

type componentType int

const (
	rowComponent    componentType = 1
	buttonComponent componentType = 2
	menuComponent   componentType = 3
	inputComponent  componentType = 4
	labelComponent  componentType = 18
)

// The styles of a button, and that of an input for one line.
const blue, grey, red, oneLine = 1, 2, 4, 1

type component struct {
	Type        componentType `json:"type"`
	CustomID    string        `json:"custom_id,omitempty"`
	Label       string        `json:"label,omitempty"`
	Style       int           `json:"style,omitempty"`
	Placeholder string        `json:"placeholder,omitempty"`
	Options     []menuOption  `json:"options,omitempty"`
	// Components are a row's, and Component is a label's.
	Components []component `json:"components,omitempty"`
	Component  *component  `json:"component,omitempty"`
	// Value is what was typed into an input.
	Value string `json:"value,omitempty"`
}

type menuOption struct {
	Label       string `json:"label"`
	Value       string `json:"value"`
	Description string `json:"description,omitempty"`
}

type responseType int

const (
	answerNow   responseType = 4
	answerLater responseType = 5
	editLater   responseType = 6
	suggest     responseType = 8
	openForm    responseType = 9
)

// response is the first answer to an interaction. Each type has its own kind of Data.
type response[Data any] struct {
	Type responseType `json:"type"`
	Data *Data        `json:"data"`
}

type audience struct {
	Flags int `json:"flags"`
}

type form struct {
	CustomID   string      `json:"custom_id"`
	Title      string      `json:"title"`
	Components []component `json:"components"`
}

type suggestions struct {
	Choices []suggestion `json:"choices"`
}

type suggestion struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// The types of a command's option.
const textOption, tickOption = 3, 5

type command struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Options     []commandOption `json:"options,omitempty"`
	Installs    []int           `json:"integration_types"`
	Contexts    []int           `json:"contexts"`
}

type commandOption struct {
	Type        int    `json:"type"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Required    bool   `json:"required,omitempty"`
	Completes   bool   `json:"autocomplete,omitempty"`
}

// isID reports whether some text could be an id. Only such a one goes into a URL.
func isID(text string) bool {
	_, err := strconv.ParseUint(text, 10, 64)
	return err == nil
}
