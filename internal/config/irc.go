package config

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"time"

	"rollbot/chat"
	"rollbot/chat/irc"
	"rollbot/internal/document"
)

// DefaultIRC returns the settings of a network that sets none.
func DefaultIRC() irc.Config {
	return irc.Config{
		Nick: "rollbot", Identity: irc.AccountOrMask, Invitations: chat.ByAdmins,
		Pace: chat.Pace{Burst: 4, Interval: 1200 * time.Millisecond},
	}
}

// ircSection is an [[irc]] as it is read.
type ircSection struct {
	irc.Config
	certFile, keyFile string
}

func (l *loader) ircKeys(s *ircSection) []key {
	return []key{
		value("server", &s.Server, irc.ParseServer),
		nameKey(&s.Name),
		value("nick", &s.Nick, irc.ParseNick),
		list("join", &s.Rooms, irc.ParseChannel),
		l.secret("password", &s.Password),
		choice("sasl", &s.SASL.Mechanism, irc.Plain, irc.External),
		value("sasl_account", &s.SASL.Account, irc.ParseAccount),
		l.secret("sasl_password", &s.SASL.Password),
		l.pathKey("cert_file", &s.certFile),
		l.pathKey("key_file", &s.keyFile),
		value("ca_file", &s.Roots, l.certificates),
		list("admins", &s.Admins, irc.ParseAdmin),
		invitationsKey(&s.Invitations),
		list("relays", &s.Relays, irc.ParseRelay),
		choice("identity", &s.Identity, irc.AccountOrMask, irc.AccountOnly, irc.TrustNicks),
		value("burst", &s.Pace.Burst, burst),
		value("interval", &s.Pace.Interval, interval),
		boldKey(&s.Plain),
	}
}

func (l *loader) addIRC(n *document.Node) error {
	s := ircSection{Config: DefaultIRC()}
	faults := len(l.faults)
	if err := l.table(n, l.ircKeys(&s)); err != nil || len(l.faults) > faults {
		return err
	}
	// A login that is half set up must not pass for none.
	hasPassword := has(n, "sasl_password")
	if hasPassword || s.SASL.Account != "" {
		s.SASL.Mechanism = cmp.Or(s.SASL.Mechanism, irc.Plain)
	}
	switch {
	case s.Server.Host == "":
		return errors.New(`needs a server, as in server = "ircs://irc.example.net"`)
	case s.Rooms == nil:
		return errors.New(`needs a channel, as in join = ["#arena"]`)
	case s.SASL.Mechanism == irc.Plain && !hasPassword:
		return errors.New("needs a sasl_password to log in with SASL plain; password is the server's")
	case s.SASL.Mechanism == irc.External && (hasPassword || s.SASL.Account != ""):
		return errors.New("SASL external logs in by cert_file, so leave out sasl_account and sasl_password")
	case s.certFile == "" && (s.SASL.Mechanism == irc.External || s.keyFile != ""):
		return errors.New("needs a cert_file: the bot's certificate, in PEM form")
	case s.certFile != "":
		certificate, err := tls.LoadX509KeyPair(s.certFile, cmp.Or(s.keyFile, s.certFile))
		s.Certificate = &certificate
		if err != nil {
			l.putOff(n, fmt.Errorf("cert_file, with its key in it or in key_file: %w", err))
		}
	}
	l.config.IRC = append(l.config.IRC, s.Config)
	return cmp.Or(checkIRC(s.Config), l.claimName(s.Network()))
}

func checkIRC(network irc.Config) error {
	if !network.Server.TLS && (network.Certificate != nil || network.Roots != nil) {
		return errors.New("cert_file and ca_file are for TLS, so write the server with ircs://")
	}
	return nil
}

func (l *loader) certificates(path string) (*x509.CertPool, error) {
	data, err := os.ReadFile(l.path(path))
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(data) {
		return nil, fmt.Errorf("%s holds no certificate in PEM form", path)
	}
	return pool, nil
}
