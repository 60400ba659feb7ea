package irc

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"rollbot/chat"
	"rollbot/chat/internal/link"
	"rollbot/internal/testkit/chattest"
)

// needPromptStop is for a synctest bubble, whose clock no busy machine can slow.
func needPromptStop(t *testing.T, running *chattest.Running) {
	t.Helper()
	began := time.Now()
	running.Stop()
	if took := time.Since(began); took > 4*time.Second {
		t.Errorf("stopping took %s", took)
	}
}

func TestStopDoesNotWaitForAServerThatIsSilent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := joined(t, Config{Pace: usualPace}, "")
		s.Silent.Store(true)
		for range 100 {
			s.client.Send(chat.Reply{To: "#Arena", Text: strings.Repeat("x", 300), Receipt: chat.Delivered{Room: arena, Entry: 3}})
		}
		needPromptStop(t, s.Running)
		s.Expect("^QUIT ")
	})
}

func TestStopDoesNotWaitForAServerThatDoesNotRead(t *testing.T) {
	for name, wrap := range map[string]func(net.Conn) net.Conn{
		"plain": func(conn net.Conn) net.Conn { return conn },
		"TLS":   func(conn net.Conn) net.Conn { return tls.Client(conn, &tls.Config{ServerName: "irc.test"}) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ours, theirs := net.Pipe()
				client := New(Config{Server: Server{Host: "irc.test", Port: 6667}, Nick: "rollbot"}, nil, chattest.Log(t))
				client.dial = func(context.Context, Config) (net.Conn, error) { return wrap(ours), nil }
				running := chattest.Run(t, client)
				time.Sleep(time.Second)
				needPromptStop(t, running)
				if _, err := theirs.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
					t.Errorf("the connection is still open (%v)", err)
				}
			})
		})
	}
}

func TestStopDoesNotWaitForAHandshake(t *testing.T) {
	listener := chattest.Listen(t)
	server := Server{Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port, TLS: true}
	running := chattest.Run(t, New(Config{Server: server, Nick: "rollbot"}, nil, chattest.Log(t)))
	conn, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	began := time.Now()
	running.Stop()
	if took := time.Since(began); took > link.DialTimeout/2 {
		t.Errorf("stopping took %s", took)
	}
}
