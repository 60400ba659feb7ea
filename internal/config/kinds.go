package config

// NetworkFlags are the flags of rollbot serve that name or change a network.
type NetworkFlags struct {
	IRC        string   `name:"irc" placeholder:"URL" help:"An IRC server: ircs://HOST[:PORT], or irc://HOST[:PORT] for no TLS."`
	AIM        string   `name:"aim" placeholder:"HOST:PORT" help:"An AIM server's TOC port. The password is taken from ROLLBOT_AIM_PASSWORD."`
	Discord    bool     `help:"Serve Discord. The bot's token is taken from ROLLBOT_DISCORD_TOKEN."`
	DiscordAPI string   `name:"discord-api" placeholder:"URL" help:"The base URL of Discord's API, or of a server like it."`
	Nick       string   `placeholder:"NICK" help:"The bot's nick or screen name (default: rollbot)."`
	Join       []string `placeholder:"ROOM" help:"The rooms to sit in, as in '#a,#b'."`
	Admin      []string `placeholder:"WHO" help:"A CM in every room. On IRC: account:NAME, or nick!user@host with * for any part. On AIM: a screen name. On Discord: a user id."`
}

// kind is a kind of network.
type kind struct {
	// name is that of its section and of its flag, and usage the flags that are enough to serve it.
	name, usage string
	// defaults returns the settings of a network that sets none.
	defaults func() Network
	// flagged reports whether its flag was given.
	flagged func(NetworkFlags) bool
}

// kinds is the one list of transports. The config, the flags, the daemon and its status follow from it.
var kinds = []kind{
	{"irc", "--irc ircs://HOST --join '#room'", defaultIRC, func(f NetworkFlags) bool { return f.IRC != "" }},
	{"aim", "--aim HOST:PORT --join Room", defaultAIM, func(f NetworkFlags) bool { return f.AIM != "" }},
	{"discord", "--discord", defaultDiscord, func(f NetworkFlags) bool { return f.Discord || f.DiscordAPI != "" }},
}
