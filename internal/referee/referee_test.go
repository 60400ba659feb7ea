package referee

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rollbot/chat"
	"rollbot/internal/delivery"
	"rollbot/internal/journal"
	"rollbot/internal/people"
	"rollbot/internal/recap"
	"rollbot/internal/speech"
	"rollbot/internal/transport"
	"rollbot/rounds"
	"rollbot/rounds/classic"
	"rollbot/storage"
)

var (
	arena = chat.Room{Name: "#Arena", Key: "#arena"}
	ann   = user("Ann", "a@home")
	bob   = user("Bob", "b@home")
	cam   = chat.User{Nick: "Cam", Identity: "account:cam", Operator: true}
)

func user(nick, host string) chat.User {
	return chat.User{Nick: nick, Identity: "mask:" + strings.ToLower(nick) + "!" + host}
}

// bench is a referee on a network, which a test feeds by hand.
type bench struct {
	*Referee
	t     testing.TB
	clock time.Time
}

func newBench(t testing.TB, options Options) *bench {
	t.Helper()
	db, err := storage.Open(filepath.Join(t.TempDir(), "test.db"), storage.Scratch)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	if options.Games == nil {
		options.Games = []*rounds.Game{classic.Game()}
	}
	if options.Prefixes == nil {
		options.Prefixes = []string{"!"}
	}
	options.Log = slog.New(slog.DiscardHandler)
	b := &bench{Referee: New(db, options), t: t, clock: time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)}
	b.post(chat.Entered{Room: arena}, chat.Present{Room: arena, User: ann}, chat.Present{Room: arena, User: bob})
	return b
}

func (b *bench) post(events ...chat.Event) (replies []transport.Reply) {
	b.t.Helper()
	inputs := make([]Input, len(events))
	for i, event := range events {
		inputs[i] = Input{Network: "net", Event: event}
	}
	outcomes, err := b.Handle(b.clock, inputs...)
	if err != nil {
		b.t.Fatal(err)
	}
	for _, outcome := range outcomes {
		replies = append(replies, outcome.Replies...)
	}
	return replies
}

func said(from chat.User, text string) chat.Message {
	return chat.Message{Room: arena, From: from, Text: text, BotNick: "rollbot"}
}

func text(replies []transport.Reply) string {
	lines := make([]string, len(replies))
	for i, reply := range replies {
		lines[i] = reply.To + " " + reply.Speech.Plain()
	}
	return strings.Join(lines, "\n")
}

// expect checks that the replies to an event hold want, or are none if it is empty.
func (b *bench) expect(event chat.Event, want string) []transport.Reply {
	b.t.Helper()
	replies := b.post(event)
	if got := text(replies); !strings.Contains(got, want) || want == "" && got != "" {
		b.t.Errorf("%+v: got %q, want %q", event, got, want)
	}
	return replies
}

func (b *bench) duel() []transport.Reply {
	return b.post(said(ann, "!fight Bob"), said(bob, "!join"))
}

// crash forgets all that was only in memory.
func (b *bench) crash() {
	b.Referee = New(b.site.DB, b.options)
}

func (b *bench) journal() (entries []*journal.Entry) {
	b.t.Helper()
	for entry, err := range journal.Entries(b.site.DB, 1, 1) {
		if err != nil {
			b.t.Fatal(err)
		}
		entries = append(entries, entry)
	}
	return entries
}

func TestAPersonIsFollowedThroughNickChanges(t *testing.T) {
	b := newBench(t, Options{})
	b.duel()
	b.post(said(cam, "!cm add Ann"))
	annie := user("Annie", "a@home")
	b.post(chat.Renamed{From: ann, To: annie})
	for _, impostor := range []chat.User{ann, user("Ann", "m@elsewhere")} {
		b.expect(said(impostor, "!rest"), "You are not in this fight")
		b.expect(said(impostor, "!undo"), "Only a CM")
	}
	b.expect(said(bob, "!status"), "Annie,Bob: !attack")
	b.expect(said(annie, "!rest"), "Ann will rest")
	b.expect(said(annie, "!undo"), "Annie undoes")
}

func TestAPlayerWhoReconnectsUnderASpareNickGetsBack(t *testing.T) {
	b := newBench(t, Options{})
	b.duel()
	spare := user("Ann_", "a@home")
	b.expect(said(spare, "!status"), "Round 1")
	b.post(chat.Renamed{From: spare, To: ann})
	b.expect(said(ann, "!rest"), "Ann will rest")
}

func TestOnlyThoseInTheRoomCanBeNamed(t *testing.T) {
	b := newBench(t, Options{})
	b.post(chat.Absent{Room: arena, Nick: "Bob"})
	b.expect(said(ann, "!fight Bob"), `Nobody called "Bob"`)
	b.expect(said(ann, "!fight rollbot"), "I only referee")
	b.expect(said(chat.User{Nick: "Guest"}, "!roll"), "Guest On this network I answer only")
}

func TestAChallengeMayNameACharacter(t *testing.T) {
	b := newBench(t, Options{})
	b.post(said(bob, "!new char Volt"), said(cam, "!new npc Orc"))
	b.expect(said(ann, "!fight Orc"), "Orc is an NPC")
	b.expect(said(ann, "!fight volt"), "Ann challenges Bob")
}

func TestAnOutageSkipsNobody(t *testing.T) {
	b := newBench(t, Options{Rules: map[string]string{"skip_after": "5m"}})
	replies := b.duel()
	b.post(replies[len(replies)-1].Receipt, chat.Exited{Room: arena})
	b.clock = b.clock.Add(time.Hour)
	b.post()
	b.crash()
	if got := text(b.post(chat.Entered{Room: arena})); !strings.HasPrefix(got, "#Arena I am back. Round 1.") || !strings.Contains(got, "Ann,Bob: !attack") {
		t.Errorf("on its return it said %q", got)
	}
	b.clock = b.clock.Add(3*time.Minute - time.Second)
	b.expect(chat.Absent{}, "")
	b.clock = b.clock.Add(time.Second)
	b.expect(chat.Absent{}, "Still waiting")
}

func TestUnsentRepliesAreSaidAgainButNotRun(t *testing.T) {
	b := newBench(t, Options{})
	b.post(b.post(said(ann, "!roll 1"))[0].Receipt)
	b.post(said(ann, "!roll 2d1"))
	b.crash()
	resent := b.post(chat.Entered{Room: arena})
	if got := text(resent); got != "#Arena (Earlier) Ann rolls 2d1: 1+1 = 2" || len(b.journal()) != 2 {
		t.Errorf("got %q, with %d entries", got, len(b.journal()))
	}
	b.post(resent[0].Receipt)
	b.expect(chat.Entered{Room: arena}, "")

	for range delivery.MaxResent {
		b.post(said(ann, "!roll"))
	}
	if got := b.post(chat.Entered{Room: arena}); len(got) != delivery.MaxResent {
		t.Errorf("got %d lines", len(got))
	}
	b.post(said(ann, "!roll"))
	if got := b.expect(chat.Entered{Room: arena}, "More happened"); len(got) != 1 {
		t.Errorf("got %d lines", len(got))
	}
}

func TestThePerPersonLimit(t *testing.T) {
	b := newBench(t, Options{Throttle: true})
	b.duel()
	for range people.Lookups {
		b.expect(said(ann, "!roll d4"), "Ann rolls")
	}
	b.expect(said(ann, "!status"), "Ann Easy")
	b.expect(said(ann, "!roll d4"), "")
	b.expect(said(bob, "!roll d4"), "Bob rolls")
	b.expect(said(ann, "!attack Zed"), "Zed")
	b.expect(said(ann, "!rest"), "Ann will rest")
	b.clock = b.clock.Add(people.LookupWindow)
	b.expect(said(ann, "!roll d4"), "Ann rolls")
}

func TestPrivateMessages(t *testing.T) {
	b := newBench(t, Options{})
	b.expect(chat.Message{From: ann, Text: "roll 3"}, "Ann Ann rolls 3")
	b.expect(chat.Message{From: ann, Text: "fight"}, "belongs in a room")
	b.expect(chat.Message{From: ann, Text: "help"}, "!dodge: Answers a hit")
}

func TestPromptsUseAPrefixThatWorks(t *testing.T) {
	b := newBench(t, Options{Prefixes: []string{"."}})
	b.expect(said(ann, "!fight"), "")
	b.expect(said(ann, ".fight"), "Anyone: .join, or .join TEAM")
	b.expect(said(ann, ".roll 1d1 she shouts !help"), "she shouts !help")
	b.expect(said(ann, ".help roll"), ".roll")
}

func TestAnUnknownCommandOfAnyPrefixIsNoDialogue(t *testing.T) {
	b := newBench(t, Options{Prefixes: []string{"."}})
	b.post(said(cam, ".scene start"), said(ann, ".weather London"), said(ann, "...and so it rains."))
	var story strings.Builder
	if _, err := b.Library().Export(t.Context(), &story, recap.Request{Format: "markdown"}, nil); err != nil {
		t.Fatal(err)
	}
	if text := story.String(); strings.Contains(text, "weather") || !strings.Contains(text, "and so it rains") {
		t.Error(text)
	}
}

func TestEveryDrawIsJournaledInOrder(t *testing.T) {
	b := newBench(t, Options{})
	b.post(said(ann, "!roll"), said(ann, "!roll 1/(100d2/200)"), said(cam, "!force 3"))
	b.duel()
	b.post(said(cam, "!undo"), said(bob, "!join"))

	var sources []journal.Source
	var next uint64
	for _, entry := range b.journal() {
		for _, draw := range entry.Draws {
			sources = append(sources, draw.Source)
			if draw.Source == journal.Forced {
				continue
			}
			if draw.Seed != 1 || draw.Number != next {
				t.Errorf("entry %d: draw %d is %+v", entry.Number, next, draw)
			}
			next++
		}
	}
	if got := slices.Compact(sources); !slices.Equal(got, []journal.Source{journal.Fair, journal.Void, journal.Forced, journal.Fair}) || next != 105 {
		t.Errorf("%d draws, from %v", next, got)
	}
}

func TestHiddenHealthReachesNoPublicRecord(t *testing.T) {
	b := newBench(t, Options{})
	for _, line := range []string{
		"!new npc Troll hp=7777 stamina=7777 hidden=yes", "!set Troll hp=7770", "!get Troll hp", "!fight", "!join",
		"!add Troll", "!begin", "!as Troll rest", "!rest", "!status", "!show Troll", "!heal Troll 99", "!end",
	} {
		b.post(said(cam, line))
	}
	secrets := 0
	for _, entry := range b.journal() {
		public := *entry
		public.Events = slices.DeleteFunc(slices.Clone(entry.Events), func(e rounds.Event) bool { return e.Audience != rounds.ToRoom })
		public.Replies = slices.DeleteFunc(slices.Clone(entry.Replies), func(r journal.Reply) bool { return r.Audience != rounds.ToRoom })
		secrets += len(entry.Events) - len(public.Events)
		if entry.Secret {
			public.Line = ""
		}
		if data, _ := json.Marshal(public); strings.Contains(string(data), "777") {
			t.Errorf("the room can learn it from %s", data)
		}
	}
	if secrets == 0 {
		t.Error("the CMs were told nothing")
	}
}

func TestAPanicCostsOnlyItsCommand(t *testing.T) {
	game := classic.Game()
	game.Commands = append(game.Commands, &rounds.Command{Name: "crash", Run: func(c *rounds.Call) error {
		c.Records.Put("fight", []byte("ruined"))
		panic("bug")
	}})
	b := newBench(t, Options{Games: []*rounds.Game{game}})
	got := text(b.post(said(ann, "!fight"), said(ann, "!crash"), said(bob, "!join")))
	if !strings.Contains(got, "nothing was changed") || !strings.Contains(got, "Bob joins") {
		t.Errorf("got %q", got)
	}
}

func TestAFailedCommitAnnouncesNothingAsDone(t *testing.T) {
	broken := errors.New("broken")
	b := newBench(t, Options{Script: func(int) (int, error) { return 0, broken }})
	outcomes, err := b.Handle(b.clock, Input{Network: "net", Event: said(ann, "!fight")}, Input{Network: "net", Event: said(ann, "!roll")}, Input{Network: "net", Event: said(bob, "!join")})
	if !errors.Is(err, broken) || len(outcomes) != 3 {
		t.Fatalf("got %v and %+v", err, outcomes)
	}
	for _, outcome := range outcomes {
		if got := text(outcome.Replies); !strings.Contains(got, "not saved") {
			t.Errorf("got %q", got)
		}
	}
	b.expect(said(ann, "!status"), "There is no fight")
}

func TestLongRollsTakeTwoLines(t *testing.T) {
	b := newBench(t, Options{})
	remark := " " + strings.Repeat("é ", 150) + "# " + strings.Repeat("label ", 50)
	for _, dice := range []string{"10000d1000000", "300d6", "370d6", "100x1d100", "100x100d6>=350", "100x1d6!", strings.Repeat("1d9+", 120) + "1"} {
		for _, line := range []string{dice, dice + remark} {
			replies := b.expect(said(ann, "!roll "+line), "Ann rolls")
			if len(replies) != 1 || len(replies[0].Speech.Lines(speech.LineWidth, true)) > 2 {
				t.Errorf("%.40s: got %s", line, text(replies))
			}
		}
	}
	b.expect(said(ann, "!roll 100x1d6*1000000000"), "would not fit")
}

// BenchmarkCommand shows whether the age of a table costs a command anything.
func BenchmarkCommand(b *testing.B) {
	for _, idle := range []int{0, 500} {
		b.Run(fmt.Sprint(idle, " idle sheets"), func(b *testing.B) {
			table := newBench(b, Options{})
			if idle > 0 {
				table.expect(said(cam, fmt.Sprint("!new npc Idler count=", idle)), "makes")
			}
			table.duel()
			moves := []chat.Event{said(ann, "!attack Bob with Blast"), said(ann, "!defend")}
			for i := 0; b.Loop(); i++ {
				table.expect(moves[i%2], "Ann will")
			}
		})
	}
}

// A long batch has its entries encoded on other goroutines.
func TestALongBatchIsJournaledInOrder(t *testing.T) {
	b := newBench(t, Options{})
	b.duel()
	var lines []chat.Event
	for i := range 100 {
		lines = append(lines, said(ann, fmt.Sprint([]string{"!attack", "!defend"}[i%2], " # ", i)))
	}
	b.post(lines...)
	entries := b.journal()[2:]
	for i, entry := range entries {
		if entry.Number != uint64(i+3) || entry.Label != fmt.Sprint(i) || len(entries) != len(lines) {
			t.Fatalf("entry %d of %d is %+v", i, len(entries), entry)
		}
	}
}
