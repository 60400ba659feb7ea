package discord

import (
	"strings"
	"testing"
	"time"

	"rollbot/chat"
	"rollbot/internal/recap"
	"rollbot/internal/testkit/chattest"
	"rollbot/internal/testkit/discordtest"
)

func TestWhoIsACM(t *testing.T) {
	t.Parallel()
	var admin *discordtest.User
	b := newBench(t, func(b *bench) {
		admin = b.AddUser("Ada")
		b.config.Admins, b.config.CMRoles = []string{admin.ID}, []string{"judges"}
	})
	for _, u := range []*discordtest.User{b.cam, admin, b.AddUser("Jo", discordtest.Judges)} {
		b.ask(u, "!new npc Orc"+u.Nick, "makes")
	}
	b.ask(b.AddUser("Cam"), "!undo", "Only a CM")
	b.Deny(b.Arena, b.cam.ID, discordtest.ManageMessages)
	b.ask(b.cam, "!undo", "Only a CM")
	b.ask(admin, "!cm add "+b.ann.Mention(), "makes Ann a CM")
	b.ask(b.ann, "!undo", "undoes")
}

func TestRightsAreWorkedOutInOrder(t *testing.T) {
	t.Parallel()
	s := &server{id: "all", owner: "owner", roles: map[string]role{
		"all": {Permissions: viewChannel | sendMessages}, "boss": {Permissions: administrator}, "mod": {Permissions: manageMessages},
	}}
	overwrites := []overwrite{
		{ID: "shy", Deny: manageMessages}, {ID: "member", Allow: viewChannel}, {ID: "mod", Allow: viewChannel | sendMessages},
		{ID: "muted", Deny: sendMessages}, {ID: "all", Deny: viewChannel},
	}
	for _, test := range []struct {
		id, roles string
		want      permissions
	}{
		{"owner", "", allPermissions}, {"a", "boss muted", allPermissions}, {"a", "", 0}, {"a", "member all", viewChannel | sendMessages},
		{"a", "member muted", viewChannel}, {"a", "muted mod", viewChannel | sendMessages | manageMessages}, {"shy", "mod", viewChannel | sendMessages},
	} {
		if got := s.rightsIn(channel{Overwrites: overwrites}, member{User: user{ID: test.id}, Roles: strings.Fields(test.roles)}); got != test.want {
			t.Errorf("%s with %s has %b, want %b", test.id, test.roles, got, test.want)
		}
	}
	if got := s.rightsIn(channel{}, member{Roles: []string{"mod"}, Silenced: time.Now().Add(time.Hour)}); got != viewChannel {
		t.Errorf("in a timeout a moderator has %b", got)
	}
	if got := s.rightsIn(channel{Type: voiceChannel}, member{}); got != 0 {
		t.Errorf("one who may not connect has %b in a voice channel", got)
	}
}

func TestSecretsGoOnlyToThoseWhoAreStillCMs(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	demoted, gone := b.AddUser("Dee", discordtest.Moderators), b.AddUser("Gus")
	b.ask(demoted, "!new npc Dragon secret=yes", "^Dee: .*Dragon")
	b.ask(b.cam, "!cm add "+gone.Mention(), "a CM")
	demoted.SetRoles()
	gone.Leave()
	b.ann.Say(b.Arena, "!secret 1d1+76")
	for len(b.Shown("^(Ann|Cam): .*77")) < 2 {
		time.Sleep(time.Millisecond)
	}
	demoted.Say(demoted.Direct, "show Dragon")
	b.Expect("^Dee: .*(Nothing|No ).*Dragon")
	b.stop()
	b.needShown("77", 2)
	b.needShown("^Dee: .*hp", 1)
}

func TestADirectMessageHasTheRightsOfNow(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.ask(b.cam, "!new npc Dragon secret=yes", "^Cam: .*Dragon")
	b.restart()
	b.cam.Say(b.cam.Direct, "show Dragon")
	b.Expect(`^Cam: \{\*\*Dragon\*\* \(npc\)`)
	b.cam.SetRoles()
	b.cam.Say(b.cam.Direct, "show Dragon")
	b.Expect("^Cam: .*(Nothing|No ).*Dragon")
	b.Deny(b.Arena, b.cam.ID, discordtest.View)
	b.cam.Say(b.cam.Direct, "status")
	b.Expect("^Cam: .*needs a table")
	b.cam.Slash(b.cam.Direct, "roll", "dice=1d1+1")
	b.Expect("^Cam: .*rolls 1d1")
}

func TestAnOperatorIsCheckedAgainUnasked(t *testing.T) {
	t.Parallel()
	b := newBench(t, func(b *bench) { b.timing.settle, b.timing.recheck = 0, 100*time.Millisecond })
	b.ask(b.cam, "!cm", "CMs: Cam")
	b.cam.SetRoles()
	for !strings.Contains(b.ask(b.ann, "!cm", "^#arena: ").Content, "not seen a CM") {
		time.Sleep(50 * time.Millisecond)
	}
}

func TestARefusedDirectMessage(t *testing.T) {
	t.Parallel()
	b := newBench(t, func(b *bench) { b.options.WebURL = "https://example.net" })
	b.ann.RefuseMessages()
	b.ask(b.ann, "!seat", `^#arena: \*\*Ann\*\*: I could not send you a direct message. Allow`)
	b.needShown("example.net", 0)
}

func TestAPersonIsTheirID(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.ask(b.ann, "!new char Volt", "makes")
	b.Do(func() { b.ann.Nick, b.bob.Nick = "Annie", "Ann" })
	b.ask(b.bob, "!set Volt about=mine", "Volt is|Only|not yours")
	b.ask(b.ann, "<@"+discordtest.Bot+"> set Volt about=mine", "Annie sets Volt")
	b.ask(b.bob, "<@&"+discordtest.BotRole+">, show <@!"+b.ann.ID+">", `\*\*Volt\*\* \(char\).*player Annie`)
}

func TestOnlyWhatAPersonPostsIsRun(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	quiet := b.AddChannel("lounge", discordtest.Text, nil)
	b.ann.Say(quiet, "Good evening, "+b.bob.Mention())
	b.ask(b.cam, "!scene start Night", "Night")
	b.ann.Say(b.Arena, "_bows to "+b.bob.Mention()+"_")
	b.ann.SayOddly(b.Arena, "_bows_", "MESSAGE_CREATE", "webhook_id", "5")
	b.ann.SayOddly(b.Arena, "!roll 1d1+10", "MESSAGE_CREATE", "webhook_id", "5")
	b.ann.SayOddly(b.Arena, "!roll 1d1+10", "MESSAGE_CREATE", "type", 18)
	b.ann.SayOddly(b.Arena, "!roll 1d1+10", "MESSAGE_UPDATE", "type", 0)
	for range 2 {
		b.ann.SayOddly(b.Arena, "!roll 1d1+20", "MESSAGE_CREATE", "id", "77")
	}
	b.ann.SayOddly(b.Arena, "!roll 1d1+30", "MESSAGE_CREATE", "type", 19)
	b.Expect(`1d1\+30`)
	b.needShown("rolls", 2)
	b.needShown("^(#lounge|Bob)", 0)

	b.Rename(b.Arena, "pit")
	b.ask(b.ann, "!roll 1d1+40", `^#pit: .*1d1\+40`)
	var log strings.Builder
	_, err := b.referee.Library().Export(t.Context(), &log, recap.Request{Room: "#pit", Format: "text"}, nil)
	chattest.Must(t, err)
	if rooms, _ := b.referee.Rooms("discord"); len(rooms) != 1 || rooms[0].Room != (chat.Room{Name: "#pit", Key: b.Arena.ID}) {
		t.Errorf("the tables are %v", rooms)
	}
	if text := log.String(); strings.Count(text, "bows") != 1 || !strings.Contains(text, "* Ann bows to @Bob") {
		t.Errorf("the scene is:\n%s", text)
	}
}

func TestOnlyTheAllowedServers(t *testing.T) {
	t.Parallel()
	b := newBench(t, func(b *bench) { b.config.Servers = []string{"5"} })
	b.ann.Say(b.Arena, "!roll")
	b.ann.Slash(b.Arena, "roll")
	b.Expect("^#arena, to Ann: .*not allowed this server")
	b.config.Servers = []string{discordtest.Guild}
	b.client.Reconfigure(b.config)
	b.ask(b.ann, "!roll 1d1", "rolls 1d1")
	b.needShown("rolls", 1)
}
