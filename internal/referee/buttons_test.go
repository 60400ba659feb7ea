package referee

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"rollbot/chat"
	"rollbot/internal/budget"
	"rollbot/internal/contract"
	"rollbot/internal/people"
	"rollbot/internal/speech"
	"rollbot/internal/transport"
	"rollbot/rounds"
	"rollbot/rounds/classic"
)

var (
	modern = transport.Capabilities{
		PrivateReplies: true, Buttons: true, Threads: true, Length: 2000,
		Mention: func(identity string) string { return "<@" + identity + ">" },
	}
	sam   = chat.User{Nick: "Sam", Identity: "1"}
	samCM = chat.User{Nick: "Sam", Identity: "2", Operator: true}
	kim   = chat.User{Nick: "Kim, the Bold", Identity: "3"}
)

// guild is a bench on a network with ids, threads, mentions and buttons, where two people are called Sam.
type guild struct {
	*bench
	sent int
}

func newGuild(t *testing.T, options Options) *guild {
	t.Helper()
	options.Capabilities = map[string]transport.Capabilities{"net": modern}
	g := &guild{bench: newBench(t, options)}
	g.post(chat.Exited{Room: arena}, chat.Entered{Room: arena})
	for _, user := range []chat.User{sam, samCM, kim} {
		g.post(chat.Present{Room: arena, User: user})
	}
	return g
}

func (g *guild) message(from chat.User, thread, line string) transport.Message {
	g.sent++
	return transport.Message{Message: said(from, line), ID: fmt.Sprint(g.sent), Thread: thread}
}

func (g *guild) press(from chat.User, thread string, q transport.Question, choice rounds.Choice) transport.Message {
	message := g.message(from, thread, "")
	message.Press = &transport.Press{Key: q.Key, Choice: transport.ChoiceID(choice)}
	if size := len(q.Key + message.Press.Choice); size > 60 {
		g.t.Errorf("%+v has %d characters", message.Press, size)
	}
	return message
}

// button finds the choice of a command among the questions that some replies put to a user.
func (g *guild) button(replies []transport.Reply, user chat.User, command string) (transport.Question, rounds.Choice) {
	g.t.Helper()
	for _, q := range replies[0].Questions {
		i := slices.IndexFunc(q.Choices, func(c rounds.Choice) bool { return strings.HasPrefix(c.Command, command) })
		if i >= 0 && q.Player.Identity == user.Identity {
			return q, q.Choices[i]
		}
	}
	g.t.Fatalf("%v is not offered %s: %+v", user, command, replies)
	return transport.Question{}, rounds.Choice{}
}

// needStale checks that a press is not journaled, and that only its presser hears of it.
func (g *guild) needStale(press transport.Message) {
	g.t.Helper()
	entries, replies := len(g.journal()), g.expect(press, "Nothing was done")
	if len(replies) != 1 || !replies[0].Private || replies[0].For != press.From.Identity || replies[0].Answers != press.ID {
		g.t.Errorf("a stale press of %v got %+v", press.From, replies)
	}
	if len(g.journal()) != entries {
		g.t.Errorf("a stale press of %v was journaled", press.From)
	}
}

func readers(replies []transport.Reply) (identities []string) {
	for _, reply := range replies {
		if reply.Private {
			identities = append(identities, reply.For)
		}
	}
	return identities
}

func TestTwoPeopleOfOneNameDuelByPresses(t *testing.T) {
	g := newGuild(t, Options{})
	q, choice := g.button(g.post(g.message(sam, "t", "!status")), sam, "!fight <@2>")
	if choice.Target.Name != "Sam" {
		t.Errorf("the challenge is labelled %q", choice.Target.Name)
	}
	g.needStale(g.press(kim, "t", q, choice))
	replies := g.post(g.press(sam, "t", q, choice))
	if called := replies[0].Called; len(called) != 1 || called[0].User != samCM {
		t.Errorf("the challenge calls %v", called)
	}
	q, choice = g.button(replies, samCM, "!join")
	replies = g.post(g.press(samCM, "t", q, choice))

	rivals := map[string]chat.User{sam.Identity: samCM, samCM.Identity: sam}
	for moves := 0; replies[0].Questions[0].For.ID != 0; moves++ {
		q = replies[0].Questions[0]
		player, rival := q.Player.User, rivals[q.Player.Identity]
		if moves == 500 {
			t.Fatal("the duel does not end")
		}
		g.crash()
		g.Follow(g.clock, Input{Network: "net", Event: chat.Present{Room: arena, User: player}})
		g.needStale(g.press(rival, "t", q, q.Choices[0]))
		press := g.press(player, "t", q, q.Choices[0])
		replies = g.post(press)
		if reply := replies[0]; reply.Private || reply.Thread != "t" || reply.Answers != press.ID {
			t.Fatalf("%s got %+v", q.Choices[0].Command, replies)
		}
		// The rival has not been seen since the restart, unless by that stale press.
		if next := replies[0].Questions[0]; next.For.ID != 0 && next.Player.ID != q.Player.ID && !slices.Contains(replies[0].Called, next.Player) {
			t.Errorf("%q calls %v, and not %v", text(replies), replies[0].Called, next.Player)
		}
		g.needStale(g.press(player, "t", q, q.Choices[0]))
	}
	if !strings.Contains(text(replies), "wins") {
		t.Errorf("the duel ended with %q", text(replies))
	}
}

func TestNamesakesEachGetTheirOwnSecrets(t *testing.T) {
	g := newGuild(t, Options{})
	for _, test := range []struct {
		from chat.User
		line string
		want []string
	}{
		{sam, "!secret 1d20", []string{"1", "2"}},
		{samCM, "!secret 1d20", []string{"2"}},
		{kim, "!secret 1d20", []string{"3", "2"}},
		{sam, "!whoami", []string{"1"}},
	} {
		if replies := g.post(g.message(test.from, "", test.line)); !slices.Equal(readers(replies), test.want) {
			t.Errorf("%v's %s went to %v, want %v: %s", test.from, test.line, readers(replies), test.want, text(replies))
		}
	}
	// A named CM is reached though they have not been seen since a restart.
	g.expect(g.message(samCM, "", "!cm add <@1>"), "makes Sam a CM")
	g.crash()
	if got := readers(g.post(g.message(kim, "", "!secret 1d20"))); !slices.Equal(got, []string{"3", "1"}) {
		t.Errorf("after a restart the roll went to %v", got)
	}
}

func TestASharedNameIsRefusedAndAMentionIsNot(t *testing.T) {
	g := newGuild(t, Options{})
	g.post(g.message(samCM, "", "!new char Brak"))
	for _, line := range []string{"!fight Sam", "!cm add sam", "!ignore Sam", "!luck Sam", "!seat off Sam", "!set Brak player=Sam"} {
		g.expect(g.message(samCM, "", line), "2 people here are called")
	}
	g.expect(g.message(kim, "", "!show <@2>"), "Brak")
	g.expect(g.message(samCM, "", "!ignore <@1>"), "ignore Sam")
	g.expect(g.message(sam, "", "!roll 7"), "")
	g.expect(g.message(kim, "", "!fight <@2>"), "Kim, the Bold challenges Sam")
	g.expect(g.message(samCM, "", "!join"), "Brak")
	if status := text(g.post(g.message(samCM, "", "!unignore <@1>"), g.message(sam, "", "!status"))); strings.Contains(status, "You:") {
		t.Errorf("the other Sam is told %q", status)
	}
	g.post(chat.Renamed{From: sam, To: chat.User{Nick: "Samuel", Identity: sam.Identity}})
	g.expect(g.message(kim, "", "!fight Sam"), "Sam is in fight 1")
}

func TestAFightKeepsToItsThread(t *testing.T) {
	g := newGuild(t, Options{})
	lee := chat.User{Nick: "Lee", Identity: "4"}
	g.post(chat.Present{Room: arena, User: lee}, g.message(sam, "a", "!fight <@2>"), g.message(kim, "b", "!fight Lee"))
	if reply := g.post(g.message(lee, "", "!join"))[0]; reply.Thread != "b" {
		t.Errorf("a move from the room is answered with %+v", reply)
	}
	status := g.expect(g.message(sam, "b", "!status"), "Lee")[0]
	if status.Thread != "b" || strings.Contains(status.Speech.Plain(), "challenge") {
		t.Errorf("a bystander's status in a thread is %+v", status)
	}
	if reply := g.expect(g.message(sam, "a", "!status fight2"), "Lee")[0]; reply.Thread != "a" {
		t.Errorf("a look-up is answered in %q", reply.Thread)
	}
	g.post(g.message(samCM, "a", "!join"))
	g.crash()
	g.post(chat.Entered{Room: arena})
	threads := map[string]string{}
	for range 10 {
		g.clock = g.clock.Add(time.Minute)
		for _, reply := range g.post() {
			for _, called := range reply.Called {
				threads[called.Identity] = reply.Thread
			}
		}
	}
	if threads["1"]+threads["2"] == "" || threads["3"]+threads["4"] == "" {
		t.Errorf("the reminders went to %v", threads)
	}
	for identity, thread := range threads {
		if want := map[string]string{"1": "a", "2": "a", "3": "b", "4": "b"}[identity]; thread != want {
			t.Errorf("%s is reminded in %q, want %q", identity, thread, want)
		}
	}
}

func TestAnEmptyPressShowsOnesOwnQuestions(t *testing.T) {
	g := newGuild(t, Options{})
	g.post(g.message(sam, "", "!fight"))
	press := g.message(kim, "", "")
	press.Press = &transport.Press{}
	replies := g.post(press)
	q, choice := g.button(replies, kim, "!join")
	if !replies[0].Private {
		t.Errorf("the room was shown %+v", replies)
	}
	g.expect(g.press(kim, "", q, choice), "joins")
}

// countingEngine counts the questions that it is asked for, and the views, which ask for everyone's options.
type countingEngine struct {
	contract.Engine
	asked, viewed int
}

func (e *countingEngine) Ask(t *rounds.Table, fighter rounds.ID) rounds.Question {
	e.asked++
	return e.Engine.Ask(t, fighter)
}

func (e *countingEngine) View(t *rounds.Table) rounds.View {
	e.viewed++
	return e.Engine.View(t)
}

func TestAStalePressCostsOneQuestionAndMeetsTheQuota(t *testing.T) {
	game := classic.Game()
	g := newGuild(t, Options{Throttle: true, Games: []*rounds.Game{game}})
	g.post(g.message(samCM, "", "!fight"), g.message(sam, "", "!join"))
	for i := range 98 {
		name := fmt.Sprint("Orc", i+1)
		g.post(g.message(samCM, "", "!new npc "+name), g.message(samCM, "", "!add "+name))
	}
	begun := g.post(g.message(samCM, "", "!begin"))
	i := slices.IndexFunc(begun[0].Questions, func(q transport.Question) bool { return q.NPC && q.Secret })
	if i < 0 || !strings.Contains(text(begun), "Orc1–98") {
		t.Fatalf("the orcs are not asked: %s", text(begun))
	}
	q := begun[0].Questions[i]
	stale := q
	stale.Key += "0"

	engine := &countingEngine{Engine: contract.Of(game)}
	game.Engine = engine
	b, _, err := g.update(g.clock, func(b *batch) {
		b.handle(Input{Network: "net", Event: g.press(samCM, "", stale, q.Choices[0])})
	})
	game.Engine = engine.Engine
	if err != nil || !strings.Contains(text(b.outcomes[0].Replies), "Nothing was done") {
		t.Fatalf("the press gave %v (%v)", b.outcomes, err)
	}
	line := budget.For(false)
	line.Finalize()
	line.Spend(b.Work)
	if b.Work == 0 || line.Spent() || engine.asked != 1 || engine.viewed != 0 {
		t.Errorf("the press took %d steps, %d questions and %d views", b.Work, engine.asked, engine.viewed)
	}

	g.clock = g.clock.Add(people.LookupWindow)
	var told []transport.Reply
	for range 30 {
		told = append(told, g.post(g.press(samCM, "", stale, q.Choices[0]))...)
	}
	if len(told) != people.Lookups+1 || told[people.Lookups].Speech != speech.Text(errThrottled.Error()) {
		t.Errorf("a flood got %s", text(told))
	}
	if replies := g.post(g.press(samCM, "", q, q.Choices[0])); len(replies) == 0 || replies[0].Private {
		t.Errorf("a true press after the flood got %q", text(replies))
	}
}

func TestAFloodOfStaleTapsMeetsTheQuota(t *testing.T) {
	b := newBench(t, Options{Throttle: true, WebURL: "http://localhost"})
	visit := func(v Visit) Answer {
		in, answered := InputFor(v)
		if _, err := b.Handle(b.clock, in); err != nil {
			t.Fatal(err)
		}
		return <-answered
	}
	link, err := b.SeatLink(b.clock, "net", arena, ann)
	if err != nil {
		t.Fatal(err)
	}
	seated := visit(TakeSeat{Kind: people.SeatLink, Token: people.Token(link[strings.LastIndex(link, "/")+1:])})
	// The key is that of a fighter who never was.
	tap := Say{From: From{seated.Table, seated.Seat, "1"}, Text: "!attack", Question: transport.Digest("classic") + ".f.zz.0"}
	for i := range people.Lookups + 1 {
		want := ErrStale
		if i == people.Lookups {
			want = errThrottled
		}
		if answer := visit(tap); !errors.Is(answer.Err, want) {
			t.Fatalf("tap %d gave %v, want %v", i, answer.Err, want)
		}
	}
}

// scripted is a transport that posts one message, and keeps the replies.
type scripted struct {
	chat.Inspector
	message transport.Message
	replies chan transport.Reply
}

func (scripted) Network() string                      { return "guild" }
func (scripted) Capabilities() transport.Capabilities { return modern }
func (scripted) Status() chat.Status                  { return chat.Status{} }
func (s scripted) Send(reply transport.Reply)         { s.replies <- reply }

func (s scripted) Run(ctx context.Context, post func(chat.Event)) {
	post(s.message)
	<-ctx.Done()
}

func TestATransportIsAnsweredAsItDeclares(t *testing.T) {
	b := newBench(t, Options{})
	// The answer to this comes from a job, later.
	network := scripted{message: transport.Message{Message: said(sam, "!luck"), ID: "7", Thread: "t"}}
	network.replies = make(chan transport.Reply, 10)
	ctx, stop := context.WithCancel(t.Context())
	var reply transport.Reply
	go func() {
		defer stop()
		select {
		case reply = <-network.replies:
		case <-time.After(time.Minute):
		}
	}()
	b.Serve(ctx, network)
	if reply.Thread != "t" || reply.Answers != "7" || reply.Questions == nil {
		t.Errorf("got %+v", reply)
	}
}
