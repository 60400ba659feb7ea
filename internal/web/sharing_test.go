package web

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"rollbot/chat"
	"rollbot/internal/people"
	"rollbot/internal/testkit/chattest"
)

// watch opens a page's stream, and waits for its first update.
func (v *visitor) watch() *chattest.Inbox {
	updates := v.follow()
	updates.Expect("event: story")
	return updates
}

func TestTalkReadsNothing(t *testing.T) {
	r := newRig(t)
	ann := r.seat("Ann").watch()
	cam := r.seat("@Cam").watch()
	both := func(text string) {
		ann.Expect(text)
		cam.Expect(text)
	}
	r.say("@Cam", "!scene start", "first")
	both("first")

	before := r.reads.Load()
	r.say("Bob", "second")
	both("second")
	if reads := r.reads.Load() - before; reads != 0 {
		t.Errorf("talk took %d reads", reads)
	}
	r.say("Bob", "!roll 1d1+4320")
	both("4321")
	if reads := r.reads.Load() - before; reads != 1 {
		t.Errorf("a roll took %d reads, want one for both pages", reads)
	}
}

func TestASeatThatHasEndedGetsNoMoreTalk(t *testing.T) {
	for name, end := range map[string]func(*rig){
		"a CM's !seat off": func(r *rig) { r.say("@Cam", "!seat off Ann") },
		"its time is up":   func(r *rig) { r.wait(people.SeatLife - time.Hour) },
		"too many others": func(r *rig) {
			for range people.MaxEach {
				r.seat("Ann")
			}
		},
		"a kick": func(r *rig) {
			r.post(chat.Expelled{Room: arena, Covers: func(identity string) bool { return identity == "account:Ann" }})
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			seat := r.seat("Ann")
			r.wait(time.Hour)
			ann := seat.watch()
			bob := r.seat("Bob").watch()
			end(r)
			r.say("Bob", "she has gone")
			bob.Expect("she has gone")
			_, last := ann.Until("event: gone")
			needNoText(t, "her page", strings.Join(last, "\n"), "she has gone")
		})
	}
}

// A seat runs out between two of the times at which a page is rendered anyway.
func TestASeatRunsOutOnTime(t *testing.T) {
	r := newRig(t)
	seat := r.seat("Ann")
	r.wait(people.SeatLife - time.Minute)
	ann := seat.watch()
	r.seat("Bob")
	r.say("Bob", "still here")
	ann.Expect("still here")
	r.wait(time.Minute)
	r.say("Bob", "she has gone")
	_, last := ann.Until("event: gone")
	needNoText(t, "her page", strings.Join(last, "\n"), "she has gone")
}

func TestPagesFollowARosterThatOnlyTalkOrANewNickChanges(t *testing.T) {
	r := newRig(t)
	cam := r.seat("@Cam").watch()
	r.say("Dee", "hello")
	cam.Expect(`<option value="Dee">`)
	r.post(chat.Renamed{From: user("Dee"), To: chat.User{Nick: "Dora", Identity: "account:Dee"}})
	cam.Expect(`<option value="Dora">`)
	r.say("Cam", "I have lost my rank")
	cam.Expect(`data-cm="false"`)
}

func TestPagesThatAreRenderedTogetherKeepTheirSecrets(t *testing.T) {
	r := newRig(t)
	seats, updates, got := map[string]*visitor{}, map[string]*chattest.Inbox{}, map[string]string{}
	// Who is rendered first is left to chance, so there are several of each kind.
	for _, nick := range []string{"@Cam", "@Dee", "@Eve", "Ann", "Bob", "Fay"} {
		seats[nick] = r.seat(nick)
		updates[nick] = seats[nick].watch()
	}
	board := newVisitor(t)
	board.page = regexp.MustCompile(`http://\S+`).FindString(r.say("Ann", "!board"))
	watching := board.follow()
	step := 0
	settle := func() {
		step++
		r.say("Bob", fmt.Sprint("!roll 1d1+", 7000+step-1))
		_, lines := watching.Until(fmt.Sprint(7000 + step))
		got["board"] += strings.Join(lines, "\n")
		r.say("Bob", fmt.Sprint("step-", step))
		for nick, inbox := range updates {
			_, lines := inbox.Until(fmt.Sprint("step-", step))
			got[nick] += strings.Join(lines, "\n")
		}
	}

	seats["@Cam"].say(http.StatusOK, "!new npc Troll hp=987651 hidden=yes", "!new npc Basilisk secret=yes", "!show Basilisk")
	seats["Bob"].say(http.StatusOK, "!secret 1d1+654320")
	r.say("@Cam", "!fight", "!add Troll")
	settle()
	r.say("Ann", "!join", "!begin")
	settle()
	needText(t, got["@Eve"], "987651", "654321", "!as Troll")

	r.post(chat.Present{Room: arena, User: user("Eve")})
	settle()
	got["@Eve"] = ""
	seats["@Cam"].say(http.StatusOK, "!damage Troll 11")
	seats["Bob"].say(http.StatusOK, "!secret 1d1+543210")
	settle()
	r.say("@Cam", "!damage Ann 99")
	settle()

	for _, nick := range []string{"@Eve", "Ann", "Fay", "board"} {
		needText(t, got[nick], "Troll", "wins")
		needNoText(t, nick+"'s page", got[nick], "987651", "987640", "654321", "543211", "Basilisk", "!undo")
	}
	needText(t, got["@Dee"], "987640/987651", "543211")
	needText(t, got["Bob"], "654321", "543211")
	needNoText(t, "Bob's page", got["Bob"], "987651", "Basilisk")
	needText(t, got["Ann"], `data-say="!attack Troll`)
	needNoText(t, "an onlooker's page", got["Fay"], `data-say="!attack Troll`)
}

func TestHuesDoNotTellOfASecretSheet(t *testing.T) {
	hueOfNewcomer := func(secrets ...string) string {
		r := newRig(t)
		seat := r.seat("@Cam")
		cam := seat.watch()
		ann := r.seat("Ann").watch()
		seat.say(http.StatusOK, secrets...)
		seat.say(http.StatusOK, "done")
		cam.Expect("done")
		r.say("Zed", "hello")
		_, lines := ann.Until("hello")
		return regexp.MustCompile(`--hue:\d+`).FindString(lines[len(lines)-1])
	}
	secret, none := hueOfNewcomer("!new npc Basilisk secret=yes", "!set Basilisk hp=3"), hueOfNewcomer("!secret 1d6")
	if secret == "" || secret != none {
		t.Errorf("a newcomer has %q after a secret sheet, and else %q", secret, none)
	}
}

func TestAPageIsTheSameWhetherRenderedAloneOrWithOthers(t *testing.T) {
	r := newRig(t)
	var seats []*visitor
	var updates []*chattest.Inbox
	for _, nick := range []string{"@Cam", "Ann", "Bob", "Dee", "Eve"} {
		seats = append(seats, r.seat(nick))
		inbox := seats[len(seats)-1].watch()
		updates = append(updates, inbox)
	}
	r.say("Ann", "!fight Bob")
	r.say("Bob", "!join")
	r.say("Dee", "!fight Eve")
	r.say("Eve", "!join", "!attack with Jab", "the end")
	for i, wantedOnTop := range []string{"classic1", "classic1", "classic1", "classic2", "classic2"} {
		_, lines := updates[i].Until("the end")
		last := map[string]string{}
		for sent := range strings.SplitSeq(strings.Join(lines, "\n"), "\n\n") {
			if html, ok := strings.CutPrefix(strings.ReplaceAll(sent, "\ndata: ", "\n"), "event: part\n"); ok {
				last[strings.Split(html, `"`)[1]] = html
			}
		}
		alone := seats[i].get(seats[i].page, http.StatusOK)
		for _, name := range []string{"heading", "fight", "move"} {
			if last[name] == "" || !strings.Contains(alone, last[name]) {
				t.Errorf("page %d has another %s alone than this: %s", i, name, last[name])
			}
		}
		if fights := regexp.MustCompile(`classic\d`).FindAllString(last["fight"], -1); slices.Index(fights, wantedOnTop) != 0 {
			t.Errorf("page %d has the fights as %v, want %s first", i, fights, wantedOnTop)
		}
	}
}
