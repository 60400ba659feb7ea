package config

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"rollbot/chat"
	"rollbot/chat/aim"
	"rollbot/internal/document"
	"rollbot/internal/transport"
	"rollbot/parser"
)

const aimPasswordVariable = "ROLLBOT_AIM_PASSWORD"

// aimNetwork is an [[aim]].
type aimNetwork struct {
	aim.Config
}

// defaultAIM has the environment's password, if that has one.
func defaultAIM() Network {
	password, _ := secretFromEnv(aimPasswordVariable, maxPassword) // CheckNetworks reports the lack of one.
	return &aimNetwork{aim.Config{
		ScreenName: "rollbot", Password: password, Exchange: aim.PrivateRooms, Invitations: chat.ByAdmins, AdoptRolls: true,
		RoomPace:    chat.Pace{Burst: 8, Interval: 2 * time.Second},
		PrivatePace: chat.Pace{Burst: 3, Interval: 5 * time.Second},
	}}
}

func (*aimNetwork) kind() string { return "aim" }

func (s *aimNetwork) Open(invited []string, paced bool, log *slog.Logger) transport.Transport {
	settings := s.Config
	if !paced {
		settings.RoomPace, settings.PrivatePace = chat.Pace{}, chat.Pace{}
	}
	return transport.Adapter{Transport: aim.New(settings, invited, log)}
}

func (s *aimNetwork) Reconfigure(running transport.Transport) { reconfigure(running, s.Config) }

func (s *aimNetwork) keys(l *loader) []key {
	return []key{
		value("server", &s.Server, aim.ParseServer),
		nameKey(&s.Name),
		value("nick", &s.ScreenName, aim.ParseScreenName),
		list("join", &s.Rooms, aim.ParseRoom),
		l.secret("password", &s.Password, maxPassword),
		value("exchange", &s.Exchange, func(text string) (aim.Exchange, error) {
			n, err := parser.Int(text, int(aim.PrivateRooms), int(aim.PublicRooms))
			return aim.Exchange(n), err
		}),
		list("admins", &s.Admins, aim.ParseAdmin),
		invitationsKey(&s.Invitations),
		value("adopt_rolls", &s.AdoptRolls, parser.Flag),
		value("burst", &s.RoomPace.Burst, burst),
		value("interval", &s.RoomPace.Interval, interval),
		value("im_burst", &s.PrivatePace.Burst, burst),
		value("im_interval", &s.PrivatePace.Interval, interval),
		boldKey(&s.Plain),
	}
}

func (s *aimNetwork) finish(*loader, *document.Node) error {
	switch {
	case s.Server.Host == "":
		return errors.New(`needs a server, as in server = "aim.example.net:9898"`)
	case s.Rooms == nil:
		return errors.New(`needs a room, as in join = ["Arena"]`)
	}
	return nil
}

func (s *aimNetwork) override(f NetworkFlags) error {
	err := errors.Join(
		Override(&s.Server, "--aim", f.AIM, aim.ParseServer),
		Override(&s.ScreenName, "--nick", f.Nick, aim.ParseScreenName),
		overrideList(&s.Rooms, "--join", f.Join, aim.ParseRoom),
		overrideList(&s.Admins, "--admin", f.Admin, aim.ParseAdmin),
	)
	if err == nil && s.Rooms == nil {
		return errors.New("say which rooms to sit in: --join Room")
	}
	return err
}

func (s *aimNetwork) check() error {
	if s.Password != "" {
		return nil
	}
	_, err := secretFromEnv(aimPasswordVariable, maxPassword)
	return fmt.Errorf("the screen name %s needs its password, and %w", s.ScreenName, err)
}

func (s *aimNetwork) compare(next Network) []setting {
	now := next.(*aimNetwork)
	return []setting{
		{name: "join", same: slices.Equal(s.Rooms, now.Rooms), live: true},
		{name: "admins", same: slices.Equal(s.Admins, now.Admins), live: true},
		{name: "invitations", same: s.Invitations == now.Invitations, live: true},
		{name: "server", same: s.Server == now.Server && s.Exchange == now.Exchange},
		{name: "the login", same: s.ScreenName == now.ScreenName && s.Password == now.Password},
		{name: "adopt_rolls", same: s.AdoptRolls == now.AdoptRolls},
		{name: "the pace", same: s.RoomPace == now.RoomPace && s.PrivatePace == now.PrivatePace},
		{name: "bold", same: s.Plain == now.Plain},
	}
}
