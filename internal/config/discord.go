package config

import (
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"rollbot/chat/discord"
	"rollbot/internal/document"
	"rollbot/internal/transport"
	"rollbot/parser"
)

const discordTokenVariable = "ROLLBOT_DISCORD_TOKEN"

// discordNetwork is a [[discord]].
type discordNetwork struct {
	discord.Config
}

// defaultDiscord has the environment's token, if that has one.
func defaultDiscord() Network {
	token, _ := secretFromEnv(discordTokenVariable, maxToken) // CheckNetworks reports the lack of one.
	return &discordNetwork{discord.Config{Name: "discord", Token: token, API: "https://discord.com/api/v10"}}
}

func (s *discordNetwork) Network() string { return s.Name }

func (*discordNetwork) kind() string { return "discord" }

func (s *discordNetwork) Open(_ []string, _ bool, log *slog.Logger) transport.Transport {
	return discord.New(s.Config, log)
}

func (s *discordNetwork) Reconfigure(running transport.Transport) {
	if client, ok := running.(interface{ Reconfigure(discord.Config) }); ok {
		client.Reconfigure(s.Config)
	}
}

func (s *discordNetwork) keys(l *loader) []key {
	return []key{
		l.secret("token", &s.Token, maxToken),
		nameKey(&s.Name),
		list("admins", &s.Admins, discordID),
		list("cm_roles", &s.CMRoles, discordRole),
		list("servers", &s.Servers, discordID),
		value("api", &s.API, discordAPI),
	}
}

func discordID(text string) (string, error) {
	if id, err := strconv.ParseUint(text, 10, 64); err == nil && id > 0 {
		return strconv.FormatUint(id, 10), nil
	}
	return "", fmt.Errorf("%s is no id, which is all digits; in Discord, switch Developer Mode on and choose Copy ID", parser.Quote(text))
}

func discordRole(text string) (string, error) {
	if text = strings.TrimPrefix(text, "@"); text == "" {
		return "", errors.New("a role has a name or an id")
	}
	return text, nil
}

func discordAPI(text string) (string, error) {
	base, err := url.Parse(text)
	if err != nil || base.Host == "" || base.Scheme != "https" && base.Scheme != "http" || base.RawQuery != "" || base.User != nil {
		return "", errors.New("must be a URL such as https://discord.com/api/v10")
	}
	return strings.TrimRight(text, "/"), nil
}

func (*discordNetwork) finish(*loader, *document.Node) error { return nil }

func (s *discordNetwork) override(f NetworkFlags) error {
	if f.Nick != "" || f.Join != nil {
		return errors.New("--nick and --join are not for Discord, where the bot has its account's name, and is in each channel that it may see")
	}
	return errors.Join(Override(&s.API, "--discord-api", f.DiscordAPI, discordAPI), overrideList(&s.Admins, "--admin", f.Admin, discordID))
}

func (s *discordNetwork) check() error {
	if s.Token != "" {
		return nil
	}
	_, err := secretFromEnv(discordTokenVariable, maxToken)
	return fmt.Errorf("the bot needs its token, and %w", err)
}

func (s *discordNetwork) compare(next Network) []setting {
	now := next.(*discordNetwork)
	return []setting{
		{name: "admins", same: slices.Equal(s.Admins, now.Admins), live: true},
		{name: "cm_roles", same: slices.Equal(s.CMRoles, now.CMRoles), live: true},
		{name: "servers", same: slices.Equal(s.Servers, now.Servers), live: true},
		{name: "token", same: s.Token == now.Token},
		{name: "api", same: s.API == now.API},
	}
}
