package aimtest

import (
	"fmt"
	"net"
	"testing"

	"rollbot/internal/testkit/chattest"
)

// HungUp is the last line in a user's inbox.
const HungUp = "CONNECTION CLOSED"

// User is a client, whose inbox holds the payload of each frame from the server.
type User struct {
	*chattest.Inbox
	t      testing.TB
	conn   net.Conn
	frames framer
}

func newUser(t testing.TB, conn net.Conn) *User {
	t.Helper()
	u := &User{Inbox: chattest.NewInbox(t), t: t, conn: conn}
	t.Cleanup(u.Close)
	go func() {
		defer u.End()
		for _, payload, err := readFrame(conn); err == nil; _, payload, err = readFrame(conn) {
			u.Put(payload)
		}
		u.Put(HungUp)
	}()
	u.write([]byte(greeting))
	return u
}

// SignOn connects a user, and has them join a room, whose id is then 0.
func (s *Server) SignOn(name, room string) *User {
	s.t.Helper()
	u := newUser(s.t, s.Connect())
	u.write(u.frames.frame(signOnFrame, fmt.Sprintf("%s\x00\x01\x00%c%s", version, len(name), name)))
	u.Send(fmt.Sprintf(`toc_signon aim.test 9898 %s %s english "test"`, fold(name), roast(Password)))
	u.Send("toc_init_done")
	u.Send(fmt.Sprintf("toc_chat_join 4 %q", room))
	u.Expect("^CHAT_JOIN:0:")
	return u
}

// Send writes a command.
func (u *User) Send(command string) {
	u.t.Helper()
	u.write(u.frames.frame(dataFrame, command+"\x00"))
}

// Say speaks in the user's first room, in the markup of AOL's own client.
func (u *User) Say(markup string) {
	u.t.Helper()
	u.Send(`toc_chat_send 0 "<HTML><BODY BGCOLOR=\"#ffffff\"><FONT LANG=\"0\">` + markup + `</FONT></BODY></HTML>"`)
}

// Close hangs up.
func (u *User) Close() {
	_ = u.conn.Close()
}

func (u *User) write(data []byte) {
	u.t.Helper()
	_, err := u.conn.Write(data)
	chattest.Must(u.t, err)
}
