package irctest

import (
	_ "embed"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"rollbot/internal/testkit/chattest"
)

//go:embed testdata/znc.conf
var zncConfig string

// BouncerPassword lets a client in to a Bouncer, as the nick rollbot.
const BouncerPassword = "bot/test:sesame"

// Bouncer is a running ZNC, whose way to its network can be cut.
type Bouncer struct {
	Address string

	mu    sync.Mutex
	cut   bool
	links []net.Conn
}

// ZNC starts Debian's znc on loopback, in front of a server.
func ZNC(t testing.TB, server string) *Bouncer {
	t.Helper()
	program, folder, link := find(t, "znc"), sharedFolder(t), chattest.Listen(t)
	b := &Bouncer{Address: freeAddresses(t, 1)[0]}
	go b.forward(t, link, server)
	t.Cleanup(func() { b.Cut(true) })

	configs := filepath.Join(folder, "configs")
	chattest.Must(t, os.Mkdir(configs, 0o755))
	fill := strings.NewReplacer("@PORT@", port(b.Address), "@UPSTREAM@", port(link.Addr().String())).Replace
	config := write(t, configs, "znc.conf", fill(zncConfig))
	command := []string{program, "--foreground", "--datadir", folder}
	// As root it waits for 30 seconds, even with --allow-root.
	if os.Getuid() == 0 {
		const nobody = 65534
		for _, path := range []string{folder, configs, config} {
			chattest.Must(t, os.Chown(path, nobody, nobody))
		}
		id := strconv.Itoa(nobody)
		command = append([]string{find(t, "setpriv"), "--reuid", id, "--regid", id, "--clear-groups"}, command...)
	}
	start(t, folder, command[0], command[1:]...)
	awaitListener(t, b.Address)
	return b
}

// Cut takes the bouncer's network away, or gives it back.
func (b *Bouncer) Cut(cut bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.cut = cut
	for _, link := range b.links {
		_ = link.Close()
	}
	b.links = nil
}

// forward joins each of the bouncer's connections to the server, unless the way is cut.
func (b *Bouncer) forward(t testing.TB, listener net.Listener, server string) {
	t.Helper()
	for {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		b.mu.Lock()
		b.links = append(b.links, near)
		cut := b.cut
		b.mu.Unlock()
		if cut {
			_ = near.Close()
		} else if far, err := new(net.Dialer).DialContext(t.Context(), "tcp", server); err == nil {
			go pipe(near, far)
			go pipe(far, near)
		}
	}
}

func pipe(to, from net.Conn) {
	_, _ = io.Copy(to, from) // However it ends, the other side must end too.
	_ = to.Close()
}
