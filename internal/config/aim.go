package config

import (
	"errors"
	"fmt"
	"time"

	"rollbot/chat"
	"rollbot/chat/aim"
	"rollbot/internal/document"
	"rollbot/parser"
)

const aimPasswordVariable = "ROLLBOT_AIM_PASSWORD"

// DefaultAIM returns the settings of a server that sets none. The password is
// the environment's, if it has one.
func DefaultAIM() aim.Config {
	password, _ := secretFromEnv(aimPasswordVariable) // CheckNetworks reports the lack of one.
	return aim.Config{
		ScreenName: "rollbot", Password: password, Exchange: aim.PrivateRooms, Invitations: chat.ByAdmins, AdoptRolls: true,
		RoomPace:    chat.Pace{Burst: 8, Interval: 2 * time.Second},
		PrivatePace: chat.Pace{Burst: 3, Interval: 5 * time.Second},
	}
}

func (l *loader) aimKeys(s *aim.Config) []key {
	return []key{
		value("server", &s.Server, aim.ParseServer),
		nameKey(&s.Name),
		value("nick", &s.ScreenName, aim.ParseScreenName),
		list("join", &s.Rooms, aim.ParseRoom),
		l.secret("password", &s.Password),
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

func (l *loader) addAIM(n *document.Node) error {
	network := DefaultAIM()
	faults := len(l.faults)
	switch err := l.table(n, l.aimKeys(&network)); {
	case err != nil || len(l.faults) > faults:
		return err
	case network.Server.Host == "":
		return errors.New(`needs a server, as in server = "aim.example.net:9898"`)
	case network.Rooms == nil:
		return errors.New(`needs a room, as in join = ["Arena"]`)
	}
	l.config.AIM = append(l.config.AIM, network)
	return l.claimName(network.Network())
}

func checkAIMPassword(network aim.Config) error {
	if network.Password != "" {
		return nil
	}
	_, err := secretFromEnv(aimPasswordVariable)
	return fmt.Errorf("the screen name %s needs its password, and %w", network.ScreenName, err)
}
