package irctest

import (
	"crypto/tls"
	"crypto/x509"
	_ "embed"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rollbot/internal/testkit/chattest"
)

var (
	//go:embed testdata/inspircd.conf
	inspircdConfig string
	//go:embed testdata/anope.conf
	anopeConfig string
)

// Network is a running InspIRCd, with Anope as its services.
type Network struct {
	// Open is plain TCP with no flood limit. Strict is TLS, and kills a flooder.
	Open, Strict string
	// CAFile holds the server's certificate.
	CAFile  string
	openTLS string
}

// InspIRCd starts Debian's inspircd and anope on loopback.
func InspIRCd(t testing.TB) Network {
	t.Helper()
	inspircd, anope, folder, addresses := find(t, "inspircd"), find(t, "anope"), t.TempDir(), freeAddresses(t, 4)
	n := Network{Open: addresses[0], Strict: addresses[1], openTLS: addresses[2], CAFile: Certificate(t)}
	fill := strings.NewReplacer(
		"@DIR@", folder, "@CERT@", n.CAFile,
		"@OPEN@", port(n.Open), "@STRICT@", port(n.Strict), "@OPEN_TLS@", port(n.openTLS), "@LINK@", port(addresses[3]),
	).Replace
	args := []string{"--nofork", "--nopid", "--config", write(t, folder, "inspircd.conf", fill(inspircdConfig))}
	if os.Getuid() == 0 {
		args = append(args, "--runasroot")
	}
	start(t, folder, inspircd, args...)
	awaitListener(t, n.Open)

	// Without this folder, Anope quits when it first saves.
	chattest.Must(t, os.Mkdir(filepath.Join(folder, "backups"), 0o700))
	write(t, folder, "anope.conf", fill(anopeConfig))
	start(t, folder, anope, "--nofork", "--confdir="+folder, "--config=anope.conf", "--dbdir="+folder, "--logdir="+folder,
		"--modulesdir=/usr/lib/anope", "--localedir=/usr/share/anope/locale")
	n.awaitServices(t)
	return n
}

func (n Network) awaitServices(t testing.TB) {
	t.Helper()
	probe := Dial(t, n.Open, "probe", "#probe")
	defer probe.Close()
	for deadline := time.Now().Add(chattest.Patience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		probe.Send("ISON NickServ")
		if probe.Expect(`^\S+ 303 \S+ :(.*)`)[1] != "" {
			return
		}
	}
	t.Fatal("the services did not link")
}

// DialTLS connects without registering, and shows the certificate in certFile.
func (n Network) DialTLS(t testing.TB, certFile string, strict bool) *Peer {
	t.Helper()
	certificate, err := tls.LoadX509KeyPair(certFile, certFile)
	chattest.Must(t, err)
	authority, err := os.ReadFile(n.CAFile)
	chattest.Must(t, err)
	dialer := tls.Dialer{Config: &tls.Config{Certificates: []tls.Certificate{certificate}, RootCAs: x509.NewCertPool()}}
	dialer.Config.RootCAs.AppendCertsFromPEM(authority)
	address := n.openTLS
	if strict {
		address = n.Strict
	}
	conn, err := dialer.DialContext(t.Context(), "tcp", address)
	chattest.Must(t, err)
	return NewPeer(t, conn)
}

// Register makes an account of the peer's nick, and logs in to it.
func (p *Peer) Register(password string) {
	p.t.Helper()
	p.Send("PRIVMSG NickServ :REGISTER " + password)
	p.Expect(`^\S+ 900 `)
}
