package config

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"time"

	"rollbot/chat"
	"rollbot/chat/irc"
	"rollbot/internal/document"
	"rollbot/internal/transport"
)

// ircNetwork is an [[irc]].
type ircNetwork struct {
	irc.Config
	certFile, keyFile string
}

func defaultIRC() Network {
	return &ircNetwork{Config: irc.Config{
		Nick: "rollbot", Identity: irc.AccountOrMask, Invitations: chat.ByAdmins,
		Pace: chat.Pace{Burst: 4, Interval: 1200 * time.Millisecond},
	}}
}

func (*ircNetwork) kind() string { return "irc" }

func (s *ircNetwork) Open(invited []string, paced bool, log *slog.Logger) transport.Transport {
	settings := s.Config
	if !paced {
		settings.Pace = chat.Pace{}
	}
	return transport.Adapter{Transport: irc.New(settings, invited, log)}
}

func (s *ircNetwork) Reconfigure(running transport.Transport) { reconfigure(running, s.Config) }

func (s *ircNetwork) keys(l *loader) []key {
	return []key{
		value("server", &s.Server, irc.ParseServer),
		nameKey(&s.Name),
		value("nick", &s.Nick, irc.ParseNick),
		list("join", &s.Rooms, irc.ParseChannel),
		l.secret("password", &s.Password, maxPassword),
		choice("sasl", &s.SASL.Mechanism, irc.Plain, irc.External),
		value("sasl_account", &s.SASL.Account, irc.ParseAccount),
		l.secret("sasl_password", &s.SASL.Password, maxPassword),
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

func (s *ircNetwork) finish(l *loader, n *document.Node) error {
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
	return s.check()
}

func (s *ircNetwork) override(f NetworkFlags) error {
	err := errors.Join(
		Override(&s.Server, "--irc", f.IRC, irc.ParseServer),
		Override(&s.Nick, "--nick", f.Nick, irc.ParseNick),
		overrideList(&s.Rooms, "--join", f.Join, irc.ParseChannel),
		overrideList(&s.Admins, "--admin", f.Admin, irc.ParseAdmin),
	)
	if err == nil && s.Rooms == nil {
		return errors.New("say which rooms to sit in: --join '#room', in quotes")
	}
	return err
}

func (s *ircNetwork) check() error {
	if !s.Server.TLS && (s.Certificate != nil || s.Roots != nil) {
		return errors.New("cert_file and ca_file are for TLS, so write the server with ircs://")
	}
	return nil
}

func (s *ircNetwork) compare(next Network) []setting {
	now := next.(*ircNetwork)
	sameLogin := s.Password == now.Password && s.SASL == now.SASL && sameCertificate(s.Certificate, now.Certificate)
	return []setting{
		{name: "join", same: slices.Equal(s.Rooms, now.Rooms), live: true},
		{name: "admins", same: slices.Equal(s.Admins, now.Admins), live: true},
		{name: "relays", same: slices.Equal(s.Relays, now.Relays), live: true},
		{name: "invitations", same: s.Invitations == now.Invitations, live: true},
		{name: "server", same: s.Server == now.Server},
		{name: "nick", same: s.Nick == now.Nick},
		{name: "the login", same: sameLogin},
		{name: "ca_file", same: s.Roots.Equal(now.Roots)},
		{name: "identity", same: s.Identity == now.Identity},
		{name: "the pace", same: s.Pace == now.Pace},
		{name: "bold", same: s.Plain == now.Plain},
	}
}

func sameCertificate(a, b *tls.Certificate) bool {
	if a == nil || b == nil {
		return a == b
	}
	return slices.EqualFunc(a.Certificate, b.Certificate, bytes.Equal)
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
