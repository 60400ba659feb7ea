package web

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"html"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"rollbot/chat"
	"rollbot/internal/live"
	"rollbot/internal/referee"
	"rollbot/internal/testkit/chattest"
	"rollbot/internal/testkit/transcript"
	"rollbot/rounds"
	"rollbot/rounds/classic"
	"rollbot/rounds/divine"
	"rollbot/rounds/godwar"
	"rollbot/rounds/tiered"
	"rollbot/storage"
)

var arena = chat.Room{Name: "#arena", Key: "#arena"}

// rig is a referee with a chat room, a clock that tests move, and a web server.
type rig struct {
	t       testing.TB
	url, db string
	referee *referee.Referee
	log     bytes.Buffer
	// reads counts the times that the server has turned to the referee to read.
	reads atomic.Int64

	mu  sync.Mutex
	now time.Time
	// said is all that the bot has said in the room.
	said []string
}

func listen(t testing.TB) (net.Listener, string) {
	t.Helper()
	listener := chattest.Listen(t)
	return listener, "http://" + listener.Addr().String()
}

func openDB(t testing.TB, path string, mode storage.Mode) *storage.DB {
	t.Helper()
	db, err := storage.Open(path, mode)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func refereeOptions(url string, hub *Hub) referee.Options {
	return referee.Options{Games: []*rounds.Game{classic.Game(), tiered.Game(), divine.Game(), godwar.Game()}, Prefixes: []string{"!"}, WebURL: url, Publish: hub.Publish}
}

func serve(t testing.TB, listener net.Listener, options Options) {
	t.Helper()
	options.Viewers = 10
	server, err := Serve(t.Context(), listener, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
}

// newRig has Cam, an operator, and Ann and Bob in #arena.
func newRig(t testing.TB, change ...func(*referee.Options)) *rig {
	t.Helper()
	listener, url := listen(t)
	r, hub := &rig{t: t, url: url, db: filepath.Join(t.TempDir(), "test.db"), now: transcript.Start}, &Hub{}
	options := refereeOptions(url, hub)
	options.Log = slog.New(slog.NewTextHandler(&r.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	for _, apply := range change {
		apply(&options)
	}
	t.Cleanup(func() {
		if at := strings.Index(r.log.String(), "level=ERROR"); at >= 0 && t.Failed() {
			t.Log(r.log.String()[at:])
		}
	})
	r.referee = referee.New(openDB(t, r.db, storage.Scratch), options)
	serve(t, listener, Options{Desk: r, Hub: hub, URL: url, Log: options.Log})
	r.post(chat.Entered{Room: arena})
	for _, nick := range []string{"@Cam", "Ann", "Bob"} {
		r.post(chat.Present{Room: arena, User: user(nick)})
	}
	return r
}

func user(nick string) chat.User {
	bare, operator := strings.CutPrefix(nick, "@")
	return chat.User{Nick: bare, Identity: "account:" + bare, Operator: operator}
}

func (r *rig) Referee() *referee.Referee {
	r.reads.Add(1)
	return r.referee
}

func (r *rig) Now() time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.now
}

func (r *rig) wait(d time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.now = r.now.Add(d)
}

func (r *rig) Visit(_ context.Context, v referee.Visit) referee.Answer {
	in, answered := referee.InputFor(v)
	r.handle(in)
	return <-answered
}

// handle returns all that the bot says, in private too.
func (r *rig) handle(in referee.Input) (said string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	outcomes, err := r.referee.Handle(r.now, in)
	if err != nil {
		r.t.Error(err)
	}
	for _, outcome := range outcomes {
		for _, reply := range outcome.Replies {
			said += reply.Speech.Plain() + "\n"
			for line := range reply.Lines(false) {
				if !line.Private {
					r.said = append(r.said, line.Text)
				}
			}
		}
	}
	return said
}

func (r *rig) post(event chat.Event) string {
	return r.handle(referee.Input{Network: "irc", Event: event})
}

func (r *rig) say(nick string, lines ...string) (said string) {
	for _, line := range lines {
		said += r.post(chat.Message{Room: arena, From: user(nick), Text: line, BotNick: "rollbot"})
	}
	return said
}

// heard returns what the room has heard since it was last asked.
func (r *rig) heard() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	said := strings.Join(r.said, "\n")
	r.said = nil
	return said
}

var linkText = regexp.MustCompile(`http://[^\s"<]+/(seat|invite)/[\w-]+`)

func (r *rig) link(nick, command string) string {
	r.t.Helper()
	said := r.say(nick, command)
	if !linkText.MatchString(said) {
		r.t.Fatalf("there is no link in %s", said)
	}
	return linkText.FindString(said)
}

func (r *rig) seat(nick string) *visitor {
	return sit(r.t, r.link(nick, "!seat"), "")
}

// entries counts those in the first table's journal.
func (r *rig) entries() uint64 {
	var shown live.Table
	err := r.referee.View(1, r.Now(), func(table live.Snapshot) (err error) {
		shown, err = table.Board()
		return err
	})
	if err != nil {
		r.t.Fatal(err)
	}
	return shown.Entries
}

// visitor is a browser with no script.
type visitor struct {
	t      testing.TB
	client *http.Client
	// page is where it last got to, and header goes with each request.
	page   string
	header http.Header
}

func newVisitor(t testing.TB) *visitor {
	t.Helper()
	jar, _ := cookiejar.New(nil)
	return &visitor{t: t, client: &http.Client{Jar: jar, Transport: &http.Transport{}}, header: http.Header{}}
}

func sit(t testing.TB, link, name string) *visitor {
	t.Helper()
	v := newVisitor(t)
	v.submit(link, url.Values{"name": {name}}, http.StatusOK)
	return v
}

func (v *visitor) open(method, address, contentType string, body io.Reader) *http.Response {
	v.t.Helper()
	request, err := http.NewRequestWithContext(v.t.Context(), method, address, body)
	if err != nil {
		v.t.Fatal(err)
	}
	request.Header = v.header.Clone()
	request.Header.Set("Content-Type", contentType)
	response, err := v.client.Do(request)
	if err != nil {
		v.t.Fatal(err)
	}
	return response
}

func (v *visitor) read(response *http.Response, status int) string {
	v.t.Helper()
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status {
		v.t.Fatalf("%s gave %s (%v), want %d: %s", response.Request.URL, response.Status, err, status, body[max(0, len(body)-400):])
	}
	return string(body)
}

func (v *visitor) get(address string, status int) string {
	v.t.Helper()
	return v.read(v.open(http.MethodGet, address, "", nil), status)
}

const formType = "application/x-www-form-urlencoded"

// submit sends a form, and goes where it leads.
func (v *visitor) submit(address string, form url.Values, status int) string {
	v.t.Helper()
	response := v.open(http.MethodPost, address, formType, strings.NewReader(form.Encode()))
	v.page = response.Request.URL.String()
	return v.read(response, status)
}

// ask posts as the page's script does.
func (v *visitor) ask(query string, form url.Values, status int) string {
	v.t.Helper()
	if !form.Has("once") {
		form = maps.Clone(form)
		form.Set("once", rand.Text())
	}
	return v.read(v.open(http.MethodPost, v.page+"?"+query, formType, strings.NewReader(form.Encode())), status)
}

func (v *visitor) say(status int, lines ...string) {
	v.t.Helper()
	for _, line := range lines {
		v.ask("say", url.Values{"text": {line}}, status)
	}
}

var buttonText = regexp.MustCompile(`data-(question|say)="([^"]*)"`)

// buttonIn returns what the first button whose command starts so would send, or nil.
func buttonIn(page, start string) url.Values {
	var question string
	for _, match := range buttonText.FindAllStringSubmatch(page, -1) {
		if value := html.UnescapeString(match[2]); match[1] == "question" {
			question = value
		} else if strings.HasPrefix(value, start) {
			return url.Values{"text": {value}, "question": {question}}
		}
	}
	return nil
}

func (v *visitor) button(start string) url.Values {
	v.t.Helper()
	found := buttonIn(v.get(v.page, http.StatusOK), start)
	if found == nil {
		v.t.Fatalf("the page has no button for %s", start)
	}
	return found
}

// follow opens the page's stream, and returns its lines.
func (v *visitor) follow() *chattest.Inbox {
	return v.followFrom("")
}

// followFrom is follow for a page that has some parts already.
func (v *visitor) followFrom(digests string) *chattest.Inbox {
	response, lines := v.open(http.MethodGet, v.page+"?live="+url.QueryEscape(digests), "", nil), chattest.NewInbox(v.t)
	go func() {
		defer lines.End()
		defer response.Body.Close()
		scanner := bufio.NewScanner(response.Body)
		for scanner.Buffer(nil, 1<<20); scanner.Scan(); {
			lines.Put(scanner.Text())
		}
	}()
	return lines
}

func needText(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("there is no %q in %s", want, text[max(0, len(text)-1500):])
		}
	}
}

func needNoText(t testing.TB, where, text string, unwanted ...string) {
	t.Helper()
	for _, secret := range unwanted {
		if at := strings.Index(text, secret); at >= 0 {
			t.Errorf("%s holds %q: %s", where, secret, text[max(0, at-200):min(len(text), at+100)])
		}
	}
}
