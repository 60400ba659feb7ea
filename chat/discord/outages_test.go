package discord

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"rollbot/internal/testkit/discordtest"
)

func TestAResumeLosesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	for name, interrupt := range map[string]func(*bench){
		"no code":  func(b *bench) { b.Drop(0) },
		"code":     func(b *bench) { b.Drop(4000) },
		"opcode 7": func(b *bench) { b.Order(7, false) },
		"opcode 9": func(b *bench) { b.Order(9, true) },
		"no ack": func(b *bench) {
			b.Do(func() { b.Mute = true })
			b.awaitLog("missed a heartbeat")
			b.Do(func() { b.Mute = false })
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t, func(b *bench) { b.Heartbeat = 500 * time.Millisecond })
			b.ask(b.ann, "!spar", "Round 1")
			b.ask(b.bob, "!roll 1d1+1", "rolls")
			interrupt(b)
			b.ask(b.bob, "!roll 1d1+2", `1d1\+2`)
			b.Await("a resume", func() bool { return b.Resumes > 0 })
			b.ask(b.bob, "!roll 1d1+3", `1d1\+3`)
			b.needShown("rolls 1d1", 3)
			b.needShown("I am back", 0)
			b.Await("just one session", func() bool { return b.Identifies == 1 })
		})
	}
}

func TestAHeartbeatIsAnsweredAtOnce(t *testing.T) {
	t.Parallel()
	b := newBench(t, func(b *bench) { b.Heartbeat = 1000 * time.Hour })
	b.Order(1, false)
	b.Await("a heartbeat", func() bool { return b.Beats == 1 })
}

func TestASessionThatCannotBeResumed(t *testing.T) {
	t.Parallel()
	for _, code := range []websocket.StatusCode{0, 4007, 4009} {
		t.Run(fmt.Sprint(int(code)), func(t *testing.T) {
			t.Parallel()
			b := newBench(t)
			b.ask(b.ann, "!spar", "Round 1")
			b.Drop(code)
			b.EndSession()
			b.ann.Say(b.Arena, "!rest")
			if back := b.Expect("^#arena: .*I am back"); !back.Offers("Rest") {
				t.Errorf("%s has %q", back, back.Labels())
			}
			b.needShown("will rest|Earlier", 0)
		})
	}
}

func TestTheClocksStopInAnOutage(t *testing.T) {
	t.Parallel()
	b := newBench(t, func(b *bench) {
		b.timing.outage, b.options.Rules = 0, map[string]string{"skip_after": "2s", "remind_after": "off"}
	})
	b.ask(b.ann, "!fight "+b.bob.Mention(), "challenges")
	b.ask(b.bob, "!join", "Round 1")
	b.Do(func() { b.Down = true })
	b.Drop(0)
	b.ann.Say(b.Arena, "!rest")
	time.Sleep(2500 * time.Millisecond)
	b.Do(func() { b.Down = false })
	b.Expect(`\*\*Ann\*\* will rest`)
	b.needShown(`Bob\*\* (will|is skipped)|Round 2`, 0)
}

func TestAnInteractionThatIsTooOldIsNotRun(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	asking := b.ask(b.ann, "!spar", "Round 1")
	b.Do(func() { b.Lag = 4 * time.Second })
	b.ann.Press(asking, "Rest")
	b.awaitLog("did not run it")
	b.Do(func() { b.Lag = 0 })
	b.Fail(discordtest.Fault{Request: "callback", Status: http.StatusBadGateway, Done: true})
	b.ann.Press(asking, "Defend")
	b.Expect("will defend")
	b.needShown("will rest", 0)
}

func TestAReplyThatIsSentAgainShowsOnce(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Fail(discordtest.Fault{Request: "POST .*/messages", Status: http.StatusBadGateway, Done: true})
	b.Fail(discordtest.Fault{Request: "POST .*/messages", Status: http.StatusServiceUnavailable})
	b.ann.Say(b.Arena, "!roll 1d1+1")
	b.ask(b.ann, "!roll 1d1+2", `1d1\+2`)
	b.needShown(`1d1\+1`, 1)
}

func TestWhatWasSavedAndNeverSentIsSaidOnReturn(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	thread := b.AddChannel("duel", discordtest.PublicThread, b.Arena)
	b.ann.Say(thread, "!spar")
	b.Expect("Round 1")
	// The first is shown, though the bot never learns that. The second is not.
	b.Fail(discordtest.Fault{Request: "POST .*" + thread.ID, Status: http.StatusBadRequest})
	b.Fail(discordtest.Fault{Request: "POST .*" + b.Arena.ID, Status: http.StatusBadRequest, Done: true})
	b.Fail(discordtest.Fault{Request: "POST .*" + b.Arena.ID, Status: http.StatusBadRequest})
	b.ann.Say(b.Arena, "!roll 1d1+1")
	b.awaitLog("could not speak")
	b.ann.Say(thread, "!rest")
	b.Await("both failures", func() bool { return strings.Count(b.log.String(), "could not speak") == 2 })
	b.restart()
	b.Expect(`^#duel: \(Earlier\) .*Ann will rest`)
	b.Expect("^#duel: .*I am back")
	b.needShown(`1d1\+1`, 1)
	b.needShown("will rest", 1)
}

func TestRateLimits(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	other := b.AddChannel("other", discordtest.Text, nil)
	b.Limit(b.Arena, 2, 300*time.Millisecond)
	for i := range 7 {
		b.ann.Say(b.Arena, fmt.Sprint("!roll 1d1+", i+1))
	}
	for i := range 7 {
		b.Expect(fmt.Sprint(`1d1\+`, i+1))
	}
	if limited := b.Answered(http.StatusTooManyRequests); limited > 0 {
		t.Errorf("the headers were not heeded %d times", limited)
	}

	b.Fail(discordtest.Fault{Request: "POST .*" + other.ID, Status: http.StatusTooManyRequests, RetryAfter: 1250 * time.Millisecond})
	b.ann.Say(other, "!roll 1d1")
	b.awaitLimited(1)
	b.ask(b.ann, "!roll 1d1", "^#arena")
	b.Expect("^#other")

	b.Fail(discordtest.Fault{Request: "POST .*" + other.ID, Status: http.StatusTooManyRequests, RetryAfter: 750 * time.Millisecond, Global: true})
	b.ann.Say(other, "!roll 1d1")
	b.awaitLimited(2)
	b.bob.Slash(b.Arena, "play")
	b.Expect("^#arena, to Bob")
	b.ask(b.ann, "!roll 1d1+9", `1d1\+9`)
}

func (b *bench) awaitLimited(count int) {
	for b.Answered(http.StatusTooManyRequests) < count {
		time.Sleep(time.Millisecond)
	}
}

func TestWithoutTheContentIntent(t *testing.T) {
	t.Parallel()
	b := newBench(t, func(b *bench) { b.NoContent = true })
	b.ann.Say(b.Arena, "!roll 1d1+1")
	asking := b.ask(b.ann, "<@"+discordtest.Bot+"> spar", "Round 1.*I cannot read what is typed here")
	b.ann.Press(asking, "Rest")
	b.Expect("will rest")
	b.needShown(`1d1\+1`, 0)
	if notes := b.client.Inspect().Notes; len(notes) != 2 || !strings.Contains(b.log.String(), notes[1]) {
		t.Errorf("the status has %q", notes)
	}
}

func TestWhatNoRetryWouldMendEndsTheTransport(t *testing.T) {
	t.Parallel()
	wrong := newBench(t, func(b *bench) { b.config.Token = "another" })
	wrong.awaitLog("the token was refused")
	if tries := wrong.Answered(http.StatusUnauthorized); tries != 1 || strings.Contains(wrong.log.String(), "another") {
		t.Errorf("the token was tried %d times", tries)
	}
	for code, cause := range map[websocket.StatusCode]string{4004: "token was refused", 4011: "too many servers", 4013: "does not take"} {
		b := newBench(t)
		b.Drop(code)
		b.awaitLog("gave up")
		if found := b.client.Inspect(); !strings.Contains(found.LastError, cause) || b.client.Status().Connected {
			t.Errorf("after %d the status is %+v", code, found)
		}
	}
}

func TestTheLastSessionsOfADayAreNotUsed(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Do(func() { b.SessionsUsed = 995 })
	b.Drop(4009)
	b.awaitLog("waits for 1h")
	b.Await("just one session", func() bool { return b.Identifies == 1 })
}

func TestACommandWithNoAnswerIsNotLeftThinking(t *testing.T) {
	t.Parallel()
	b := newBench(t, func(b *bench) { b.timing.silence = 50 * time.Millisecond })
	b.ask(b.cam, "!ignore "+b.ann.Mention(), "ignore")
	b.ann.Slash(b.Arena, "roll")
	b.Expect("^#arena, to Ann: I have no answer")
}
