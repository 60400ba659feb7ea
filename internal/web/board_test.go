package web

import (
	"bufio"
	"io"
	"log/slog"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"rollbot/internal/play"
	"rollbot/internal/recap"
	"rollbot/internal/referee"
	"rollbot/internal/testkit/transcript"
	"rollbot/rounds"
	"rollbot/rounds/classic"
)

// site is a local table and its web server.
type site struct {
	t     *testing.T
	table *play.Table
	url   string
}

// smallBuffers makes a viewer who does not read block the server's writes at once.
type smallBuffers struct{ net.Listener }

func (l smallBuffers) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err == nil {
		err = conn.(*net.TCPConn).SetWriteBuffer(16 << 10)
	}
	return conn, err
}

func open(t *testing.T, viewers int) site {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	url := "http://" + listener.Addr().String()
	hub := &Hub{}
	table, _, err := play.Open(play.Options{At: transcript.Start, User: "Cam", Referee: referee.Options{
		Games: []*rounds.Game{classic.Game()}, Prefixes: []string{"!"}, WebURL: url, Publish: hub.Publish,
	}})
	if err != nil {
		t.Fatal(err)
	}
	server, err := Serve(t.Context(), smallBuffers{listener}, Options{
		Desk: table, Hub: hub, URL: url, Viewers: viewers, Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		server.Close()
		table.Close()
	})
	return site{t, table, url}
}

func (s site) say(script string) string {
	s.t.Helper()
	var log strings.Builder
	if err := s.table.Run(strings.NewReader(script), &log); err != nil {
		s.t.Fatal(err)
	}
	return log.String()
}

func (s site) link(command string) string {
	s.t.Helper()
	said := s.say(command)
	link := regexp.MustCompile(`http://\S+`).FindString(said)
	if link == "" {
		s.t.Fatalf("there is no link in %s", said)
	}
	return link
}

func (s site) request(method, url string) *http.Response {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, url, nil)
	if err != nil {
		s.t.Fatal(err)
	}
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { response.Body.Close() })
	return response
}

func (s site) get(url string, status int, wanted ...string) string {
	s.t.Helper()
	response := s.request(http.MethodGet, url)
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status {
		s.t.Fatalf("%s gave %s (%v), want %d", url, response.Status, err, status)
	}
	for _, want := range wanted {
		if !strings.Contains(string(body), want) {
			s.t.Errorf("%s lacks %q:\n%s", url, want, body)
		}
	}
	return string(body)
}

func (s site) await(updates *bufio.Scanner, want string) {
	s.t.Helper()
	for updates.Scan() {
		if strings.Contains(updates.Text(), want) {
			return
		}
	}
	s.t.Fatalf("the updates ended without %q (%v)", want, updates.Err())
}

func TestALinkOpensOnePage(t *testing.T) {
	s := open(t, 10)
	s.say("!scene start One\n!scene end\n!scene start Two\n!scene end")
	board, scene := s.link("!board"), s.link("!recap 1")
	s.get(board, http.StatusOK, "#table", ">Two</a>")
	s.get(strings.Replace(board, "/board", "/behind/a/proxy/board", 1), http.StatusOK)
	s.get(scene, http.StatusOK, "<h1>One</h1>")
	s.get(scene+"?format=pdf", http.StatusBadRequest, "html, markdown")
	if name := s.request(http.MethodGet, scene+"?format=markdown").Header.Get("Content-Disposition"); name != "attachment; filename=scene-1-one.md" {
		t.Errorf("the download is %s", name)
	}
	if response := s.request(http.MethodPost, board); response.StatusCode != http.StatusMethodNotAllowed {
		t.Errorf("POST gave %s", response.Status)
	}

	s.say(":room #other\n!board\n:room #table\n!scene delete 1")
	for _, link := range []string{
		s.url, s.url + "/board/", scene, board + "0", board[:len(board)-1],
		strings.Replace(board, "/1-0-", "/2-0-", 1), strings.Replace(board, "/1-0-", "/99-0-", 1),
		strings.Replace(scene, "/1-1-", "/1-2-", 1), strings.Replace(scene, "scene/1-1-", "board/1-0-", 1),
	} {
		s.get(link, http.StatusNotFound)
		s.get(link+"?live", http.StatusNotFound)
	}

	s.say("<Ann> !board reset")
	updates := bufio.NewScanner(s.request(http.MethodGet, board+"?live").Body)
	s.await(updates, "#table")
	s.get(s.link("<@Cam> !board reset"), http.StatusOK)
	s.await(updates, "event: gone")
	s.get(board, http.StatusNotFound, "<style>", "<h1>There is nothing here</h1>")
}

func TestNoPageHoldsASecret(t *testing.T) {
	s := open(t, 10)
	s.say(`!scene start
		!rule skip_after 90m
		!new npc Troll hp=987651 stamina=876541 hidden=yes
		:dice 654321
		<Ann> !secret 1d1000000
		!fight
		!join
		<@Cam> !add Troll
		!begin`)
	board, scene := s.link("!board"), s.link("!recap")
	s.say("<Ann> it is at " + board)
	pages := s.get(board, http.StatusOK, "unhurt", "rolls in secret", "!as Troll defend", "is skipped", "in 1 h 30 min")
	var recaps string
	for _, format := range recap.Formats {
		recaps += s.get(scene+"?secrets=1&format="+format.Name, http.StatusOK)
	}
	if token := board[len(board)-32:]; strings.Contains(recaps, token) {
		t.Error("a recap gives the board's link away")
	}
	seed := regexp.MustCompile(`seed was (\w+)`).FindStringSubmatch(s.say("<@Cam> !scene end"))[1]
	for _, secret := range []string{"987651", "876541", "654321", seed} {
		if strings.Contains(pages+recaps, secret) {
			t.Errorf("%s is shown", secret)
		}
	}
}

func TestViewersAreCapped(t *testing.T) {
	s := open(t, 3)
	board := s.link("!board")
	first := s.request(http.MethodGet, board+"?live")
	s.request(http.MethodGet, board+"?live")
	s.get(board, http.StatusServiceUnavailable, "Too many")

	first.Body.Close()
	for tries := 0; s.request(http.MethodHead, board).StatusCode != http.StatusOK; tries++ {
		time.Sleep(10 * time.Millisecond)
		if tries == 1000 {
			t.Fatal("a viewer who left still has a place")
		}
	}
}

func TestAViewerWhoDoesNotReadHoldsUpNobody(t *testing.T) {
	s := open(t, 10)
	s.say("!scene start\n" + strings.Repeat(strings.Repeat("talk ", 300)+"\n", 1500))
	board, scene := s.link("!board"), s.link("!recap")
	stalled := s.request(http.MethodGet, scene)

	updates := bufio.NewScanner(s.request(http.MethodGet, board+"?live").Body)
	s.await(updates, "Nothing has been rolled")
	s.say(":restart\n<Ann> !roll 1d1 onward")
	s.await(updates, "onward")
	s.get(scene, http.StatusOK, "onward", "</html>")

	// Had the others waited for the server to give up on it, it would be cut short.
	if rest, err := io.ReadAll(stalled.Body); err != nil || !strings.HasSuffix(string(rest), "</html>\n") {
		t.Errorf("the slow viewer got %d bytes (%v)", len(rest), err)
	}
}

func TestTimeLeft(t *testing.T) {
	for left, want := range map[time.Duration]string{
		-time.Second: "under a minute", 59*time.Minute + 50*time.Second: "1 h", 10 * time.Minute: "10 min",
		22*time.Hour + 10*time.Minute: "22 h 10 min", 24 * time.Hour: "1 day", 58 * time.Hour: "2 days 10 h",
	} {
		if got := timeLeft(left); got != want {
			t.Errorf("%v is %s, want %s", left, got, want)
		}
	}
}
