package discord

import (
	"context"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"rollbot/internal/commands"
	"rollbot/internal/referee"
	"rollbot/internal/testkit/chattest"
	"rollbot/internal/testkit/discordtest"
	"rollbot/rounds"
	"rollbot/rounds/classic"
	"rollbot/rounds/system"
	"rollbot/storage"
)

// bench is a scripted Discord, with the bot and its referee.
type bench struct {
	*discordtest.Server
	t             testing.TB
	ann, bob, cam *discordtest.User
	config        Config
	options       referee.Options
	timing        timing
	mode          storage.Mode
	db            *storage.DB
	client        *client
	referee       *referee.Referee
	log           logBook
	stop          func()
}

type logBook struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logBook) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func (l *logBook) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// newBench starts the bot, after any changes to its settings. Cam may manage messages.
func newBench(t testing.TB, changes ...func(*bench)) *bench {
	t.Helper()
	b := &bench{Server: discordtest.New(t), t: t, mode: storage.Scratch}
	b.ann, b.bob, b.cam = b.AddUser("Ann"), b.AddUser("Bob"), b.AddUser("Cam", discordtest.Moderators)
	b.config = Config{Name: "discord", Token: discordtest.Token, API: b.URL}
	b.timing = timing{outage: time.Minute, silence: time.Minute, settle: time.Hour, recheck: time.Hour}
	b.options = referee.Options{
		Games: []*rounds.Game{classic.Game()}, Systems: system.Files([]string{"classic"}, commands.NewCatalog().General),
		Prefixes: []string{"!", "//", "/"}, Log: slog.New(slog.NewTextHandler(&b.log, nil)),
	}
	for _, change := range changes {
		change(b)
	}
	var err error
	b.db, err = storage.Open(filepath.Join(t.TempDir(), "test.db"), b.mode)
	chattest.Must(t, err)
	t.Cleanup(func() {
		b.stop()
		_ = b.db.Close()
		if log := b.log.String(); t.Failed() {
			t.Log(log)
		} else if strings.Contains(log, discordtest.Token) || strings.Contains(log, "token-") {
			t.Errorf("the log has a token:\n%s", log)
		}
	})
	if b.start(); b.config.Token == discordtest.Token {
		b.AwaitBot()
	}
	return b
}

func (b *bench) start() {
	b.client, b.referee = New(b.config, b.options.Log).(*client), referee.New(b.db, b.options)
	b.client.timing = b.timing
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { b.referee.Serve(ctx, b.client) })
	b.stop = func() {
		cancel()
		running.Wait()
	}
}

func (b *bench) restart() {
	b.t.Helper()
	b.stop()
	b.EndSession()
	b.start()
	b.AwaitBot()
}

// ask has a user type a line in the arena, and reads up to its answer.
func (b *bench) ask(u *discordtest.User, line, pattern string) discordtest.Message {
	b.t.Helper()
	u.Say(b.Arena, line)
	return b.Expect(pattern)
}

// needShown checks how many of the messages so far match a pattern.
func (b *bench) needShown(pattern string, count int) {
	b.t.Helper()
	if found := b.Shown(pattern); len(found) != count {
		b.t.Errorf("%d messages match %s, want %d, of:\n%s", len(found), pattern, count, b.Story())
	}
}

func (b *bench) awaitLog(words string) {
	b.t.Helper()
	for started := time.Now(); !strings.Contains(b.log.String(), words); time.Sleep(time.Millisecond) {
		if time.Since(started) > chattest.Patience {
			b.t.Fatalf("the log never said %q", words)
		}
	}
}
