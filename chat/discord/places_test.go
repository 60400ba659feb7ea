package discord

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"rollbot/internal/testkit/discordtest"
)

func TestADeadlineFindsItsThread(t *testing.T) {
	t.Parallel()
	b := newBench(t, func(b *bench) { b.options.Rules = map[string]string{"remind_after": "1s"} })
	open, locked := b.AddChannel("open", discordtest.PublicThread, b.Arena), b.AddChannel("locked", discordtest.PublicThread, b.Arena)
	b.ann.Say(open, "!spar")
	b.Expect("^#open: .*Round 1")
	b.bob.Say(locked, "!fight "+b.cam.Mention())
	b.Expect("^#locked: .*challenges")
	b.cam.Say(locked, "!join")
	b.Expect("^#locked: .*Round 1")
	b.Archive(open, false)
	b.Archive(locked, true)
	b.Expect(`^#open: .*` + b.ann.Mention())
	b.Expect(`^#arena: .*fight 2.*` + b.bob.Mention())
}

func TestAnArchivedThreadAfterARestart(t *testing.T) {
	t.Parallel()
	b := newBench(t, func(b *bench) { b.timing.settle = 100 * time.Millisecond })
	public, private := b.AddChannel("public", discordtest.PublicThread, b.Arena), b.AddChannel("private", discordtest.PrivateThread, b.Arena, b.bob)
	b.ann.Say(public, "!spar")
	asking := b.Expect("^#public: .*Round 1")
	b.bob.Say(private, "!spar")
	b.Expect("^#private: .*Round 1")
	b.Archive(public, false)
	b.Archive(private, false)
	b.restart()
	b.Expect("^#public: .*I am back")
	b.Expect("^#private: .*I am back")
	b.ann.Press(asking, "Rest")
	b.Expect(`^#public: \*\*Ann\*\* will rest`)
	b.AwaitBare(asking)
	b.needShown("^#arena", 0)
}

func TestAPrivateThreadIsATableOfItsOwn(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	private := b.AddChannel("plot", discordtest.PrivateThread, b.Arena, b.ann)
	for _, u := range []*discordtest.User{b.ann, b.bob} {
		u.Say(private, "!new char Spy"+u.Nick)
		b.Expect("^#plot: .*makes")
	}
	b.ask(b.cam, "!list char", "none yet")
	b.ann.Say(b.ann.Direct, "list char")
	b.Expect("^Ann: .*SpyAnn")
	b.bob.Say(b.bob.Direct, "list char") // He has been put out of it since.
	b.Expect("^Bob: .*needs a table")
	b.ann.Say(b.ann.Direct, "table <#"+private.ID+">")
	b.Expect("^Ann: .*reach #plot")
	b.ask(b.cam, "!roll 1d1 # <#"+private.ID+"> <#"+b.Arena.ID+">", `^#arena: .*<#\d+> #arena`)
	b.Archive(private, true)
	b.ann.Slash(private, "roll")
	b.Expect("^#plot, to Ann: I cannot play in a thread that is locked")
	b.Archive(private, false)
	b.Fail(discordtest.Fault{Request: "POST .*" + private.ID, Status: http.StatusForbidden})
	b.ann.Slash(private, "roll")
	b.Expect("^#plot, to Ann: That was done, but I could not tell the channel.*rolls")
	b.needShown("^#arena: .*Ann", 0)
}

func TestAForumIsOneTable(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	forum := b.AddChannel("duels", discordtest.Forum, nil)
	first, second := b.AddChannel("first", discordtest.PublicThread, forum), b.AddChannel("second", discordtest.PublicThread, forum)
	b.ann.Say(first, "!new char Volt")
	b.Expect("^#first: .*makes")
	b.cam.Say(second, "!scene start Night")
	b.Expect("^#second: ")
	b.cam.Say(second, "!list char")
	b.Expect("^#second: .*Volt")
	b.restart()
	b.Expect("^#second: What is said in #duels is being recorded")
	b.Archive(second, true)
	b.Deny(forum, discordtest.Guild, discordtest.SendInThreads)
	b.awaitLog("lacks Send Messages in Threads in #duels")
	b.Deny(forum, discordtest.Guild, 0)
	b.Expect("^#first: What is said")
}

func TestAMissingPermission(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.ask(b.ann, "!spar", "Round 1")
	b.Deny(b.Arena, discordtest.Guild, discordtest.Send|discordtest.SendInThreads)
	b.awaitLog("lacks Send Messages and Send Messages in Threads in #arena")
	found := b.client.Inspect()
	if len(found.Rooms) != 1 || !strings.Contains(found.Rooms[0].Trouble, "lacks Send Messages") {
		t.Errorf("the status is %+v", found)
	}
	if want := "client_id=" + discordtest.Application + "&scope=bot&permissions=274878024704"; !strings.HasSuffix(found.Notes[0], want) {
		t.Errorf("the link is in %q", found.Notes)
	}
	b.ann.Say(b.Arena, "!rest")
	b.ann.Slash(b.Arena, "rest")
	b.Expect("^#arena, to Ann: I cannot play here until an admin gives me Send Messages")
	b.Deny(b.Arena, discordtest.Guild, 0)
	b.Expect("^#arena: .*I am back")
	b.needShown("will rest", 0)
	if refused := b.Answered(403); refused > 0 {
		t.Errorf("%d requests were forbidden", refused)
	}
}
