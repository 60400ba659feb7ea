// Package loadtest plays an IRC server for one bot on loopback, and keeps the
// bot busy. With no real server in between, what is measured is the bot.
package loadtest

import (
	"bufio"
	"context"
	"net"
	"strings"
	"time"

	"rollbot/chat"
	"rollbot/internal/speech"
)

// patience is how long a bot may be silent before it is given up on.
const patience = time.Minute

// Server is used by one goroutine.
type Server struct {
	listener *net.TCPListener
	conn     net.Conn
	in       *bufio.Reader
	out      *bufio.Writer
	nick     string
	joined   map[string]bool
}

// Listen starts a server on a free port.
func Listen(ctx context.Context) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	return &Server{listener: listener.(*net.TCPListener)}, nil
}

// Address returns its host and port.
func (s *Server) Address() string {
	return s.listener.Addr().String()
}

// Close hangs up, and stops listening.
func (s *Server) Close() error {
	s.HangUp()
	return s.listener.Close()
}

// HangUp ends the connection, if there is one.
func (s *Server) HangUp() {
	if s.conn != nil {
		_ = s.conn.Close() // The bot may have gone first.
	}
}

// Admit takes the next connection, and returns once it has joined so many
// rooms. What the bot says meanwhile is passed over.
func (s *Server) Admit(rooms int) (err error) {
	s.HangUp()
	if err = s.listener.SetDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	if s.conn, err = s.listener.Accept(); err != nil {
		return err
	}
	const bufferSize = 1 << 20
	s.in, s.out, s.joined = bufio.NewReaderSize(s.conn, bufferSize), bufio.NewWriterSize(s.conn, bufferSize), map[string]bool{}
	for len(s.joined) < rooms && err == nil {
		_, _, err = s.step()
	}
	return err
}

// Say has someone speak in a room. It is sent with the next wait for a line.
func (s *Server) Say(room, nick, text string) {
	s.send(":", nick, "!user@host PRIVMSG ", room, " :", text)
}

// Next returns the next line that the bot says, without bold or colour, and where.
func (s *Server) Next() (room, text string, err error) {
	for room == "" && err == nil {
		room, text, err = s.step()
	}
	return room, text, err
}

// Ask has someone speak, and returns the bot's next line.
func (s *Server) Ask(room, nick, text string) (string, error) {
	s.Say(room, nick, text)
	_, reply, err := s.Next()
	return reply, err
}

func (s *Server) send(parts ...string) {
	for _, part := range append(parts, "\r\n") {
		_, _ = s.out.WriteString(part) // Flush reports it.
	}
}

// step reads a line, and answers it unless it is speech.
func (s *Server) step() (room, text string, err error) {
	if s.in.Buffered() == 0 {
		if err := s.conn.SetDeadline(time.Now().Add(patience)); err != nil {
			return "", "", err
		}
		if err := s.out.Flush(); err != nil {
			return "", "", err
		}
	}
	line, err := s.in.ReadString('\n')
	if err != nil {
		return "", "", err
	}
	command, rest, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
	first, rest, _ := strings.Cut(rest, " ")
	if command == "PRIVMSG" {
		return first, unstyled.Replace(strings.TrimPrefix(rest, ":")), nil
	}
	s.answer(command, strings.TrimPrefix(first, ":"))
	return "", "", nil
}

var unstyled = strings.NewReplacer(chat.Bold, "", speech.ColourMark+speech.Teal, "", speech.ColourMark+speech.Red, "",
	speech.ColourMark+speech.Green, "", speech.ColourMark+speech.Orange, "", speech.ColourMark, "")

func (s *Server) answer(command, subject string) {
	numeric := func(code, text string) { s.send(":test ", code, " ", s.nick, " ", text) }
	switch command {
	case "CAP":
		if subject == "LS" {
			s.send(":test CAP * LS :")
		}
	case "NICK":
		s.nick = subject
		numeric("001", ":Welcome")
		numeric("005", "CHANTYPES=# PREFIX=(ov)@+ CASEMAPPING=ascii :are supported")
		numeric("376", ":End of the message of the day")
	case "PING":
		s.send(":test PONG test :", subject)
	case "JOIN":
		for room := range strings.SplitSeq(subject, ",") {
			if !s.joined[room] {
				s.joined[room] = true
				s.send(":", s.nick, "!bot@host JOIN ", room)
				players := playersOf(room)
				numeric("353", "= "+room+" :"+s.nick+" @Cam "+players[0]+" "+players[1])
				numeric("366", room+" :End of names")
			}
		}
	case "WHO":
		numeric("315", subject+" :End of who")
	case "MODE":
		numeric("324", subject+" +nt")
	}
}
