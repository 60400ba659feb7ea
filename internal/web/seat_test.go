package web

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"rollbot/chat"
	"rollbot/internal/people"
	"rollbot/internal/recap"
	"rollbot/internal/referee"
)

func TestALinkSeatsOnePersonOnce(t *testing.T) {
	r := newRig(t)
	link, stranger := r.link("Ann", "!seat"), newVisitor(t)
	needText(t, r.heard(), "Ann: I will try to send you a link by private message.")
	before := r.entries()
	needText(t, stranger.get(link, http.StatusOK), "You will play as <bdi><b>Ann")
	stranger.get(r.url+"/table/1", http.StatusNotFound)
	if r.entries() != before {
		t.Error("looking at a link changed the table")
	}

	ann := newVisitor(t)
	ann.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response := ann.open(http.MethodPost, link, formType, nil)
	ann.read(response, http.StatusSeeOther)
	cookie := response.Cookies()[0]
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure || cookie.MaxAge != 30*24*3600 {
		t.Errorf("the cookie is %s", cookie)
	}
	needText(t, r.heard(), "Ann sits down")
	needText(t, stranger.submit(link, nil, http.StatusNotFound), "This link no longer works")
	stranger.get(r.url+"/table/1", http.StatusNotFound)

	// Neither a token nor a link that is pasted may come out anywhere.
	ann.page = r.url + "/table/1"
	unused := r.link("Ann", "!seat")
	r.say("@Cam", "!scene start")
	ann.say(http.StatusOK, "look: "+unused, "!roll 1d6 # "+unused)
	var export strings.Builder
	if _, err := r.referee.Library().Export(t.Context(), &export, recap.Request{Format: "json", Filters: recap.Filters{Secrets: true}}, nil); err != nil {
		t.Fatal(err)
	}
	file, err := os.ReadFile(r.db)
	if err != nil {
		t.Fatal(err)
	}
	needText(t, export.String(), "look: ")
	for where, text := range map[string]string{"the export": export.String(), "the file": string(file), "the room": r.heard(), "the log": r.log.String()} {
		needNoText(t, where, text, path.Base(link), path.Base(unused), cookie.Value)
	}

	r.wait(people.LinkLife)
	stranger.submit(unused, nil, http.StatusNotFound)
	r.wait(people.SeatLife - people.LinkLife - time.Second)
	ann.get(ann.page, http.StatusOK)
	r.wait(time.Second)
	ann.get(ann.page, http.StatusNotFound)
}

func TestAnEndedSeatDoesNothing(t *testing.T) {
	isAnn := func(identity string) bool { return identity == "account:Ann" }
	for name, end := range map[string]func(*rig){
		"her own !seat off": func(r *rig) { r.say("Ann", "!seat off") },
		"a CM's !seat off":  func(r *rig) { r.say("@Cam", "!seat off ann") },
		"!ignore":           func(r *rig) { r.say("@Cam", "!ignore Ann", "!unignore Ann") },
		"!board reset":      func(r *rig) { r.say("@Cam", "!board reset") },
		"!rule seats off":   func(r *rig) { r.say("@Cam", "!rule seats off", "!rule seats on") },
		"a kick":            func(r *rig) { r.post(chat.Expelled{Room: arena, Covers: isAnn}) },
		"a ban after she has left": func(r *rig) {
			r.post(chat.Absent{Room: arena, Nick: "Ann"})
			r.post(chat.Expelled{Room: arena, Covers: isAnn})
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			ann, spare := r.seat("Ann"), r.link("Ann", "!seat")
			updates := ann.follow()
			needText(t, r.say("Bob", "!seat off Ann"), "Only a CM")
			ann.say(http.StatusOK, "!roll")

			end(r)
			updates.Expect("event: gone")
			before := r.entries()
			ann.say(http.StatusNotFound, "!roll")
			ann.get(ann.page, http.StatusNotFound)
			newVisitor(t).submit(spare, nil, http.StatusNotFound)
			if r.entries() != before {
				t.Error("an ended seat changed the table")
			}
		})
	}
}

func TestASeatReachesOnlyItsTableFromItsOwnOrigin(t *testing.T) {
	r := newRig(t)
	ann := r.seat("Ann")
	r.post(chat.Message{Room: chat.Room{Name: "#side", Key: "#side"}, From: user("Ann"), Text: "!roll"})
	address, _ := url.Parse(r.url)
	token := ann.client.Jar.Cookies(address)[0].Value
	for _, id := range []string{"0", "2", "99"} {
		forger := newVisitor(t)
		for _, value := range []string{token, id + token[1:]} {
			forger.header.Set("Cookie", "rollbot-seat-"+id+"="+value)
			forger.get(r.url+"/table/"+id, http.StatusNotFound)
			forger.get(r.url+"/"+lobbyPath, http.StatusNotFound)
		}
	}

	link, before := r.link("Bob", "!seat"), r.entries()
	for _, header := range []http.Header{{"Sec-Fetch-Site": {"cross-site"}}, {"Sec-Fetch-Site": {"same-site"}}, {"Origin": {"http://elsewhere.test"}}, {"Origin": {"null"}}} {
		ann.header = header
		ann.say(http.StatusForbidden, "!roll")
		ann.read(ann.open(http.MethodPost, link, formType, nil), http.StatusForbidden)
	}
	ann.header = http.Header{}
	ann.get(ann.page+"?say&text=!roll&once=1", http.StatusOK)
	ann.ask("say", url.Values{"text": {strings.Repeat("a", maxBody)}}, http.StatusRequestEntityTooLarge)
	if r.entries() != before {
		t.Error("a refused request changed the table")
	}
	sit(t, link, "")
}

func TestAButtonActsOnce(t *testing.T) {
	r := newRig(t)
	ann, secondTab, bob := r.seat("Ann"), r.seat("Ann"), r.seat("Bob")
	r.say("@Cam", "!force 3 7  6 6")
	ann.ask("say", ann.button("!fight Bob"), http.StatusOK)
	bob.ask("say", bob.button("!join"), http.StatusOK)
	needNothingDone := func(v *visitor, form url.Values, status int) {
		t.Helper()
		before := r.entries()
		v.ask("say", form, status)
		if r.entries() != before {
			t.Errorf("%v acted again", form)
		}
	}

	// Another's answer leaves her question standing.
	jab, rest := ann.button("!attack Bob with Jab"), ann.button("!rest")
	bob.ask("say", bob.button("!defend"), http.StatusOK)
	needNothingDone(bob, jab, http.StatusConflict)
	jab.Set("once", "first")
	ann.ask("say", jab, http.StatusOK)
	needNothingDone(ann, jab, http.StatusOK)
	needNothingDone(secondTab, rest, http.StatusConflict)

	// Nor does a retry act when an undo has put its question back.
	cam := r.seat("@Cam")
	r.say("@Cam", "!damage Bob 1", "!damage Bob 1")
	undo := buttonIn(cam.pane("cm"), "!undo")
	cam.ask("say", undo, http.StatusOK)
	needNothingDone(cam, undo, http.StatusConflict)
	r.say("@Cam", "!undo 2")
	needNothingDone(ann, jab, http.StatusOK)
	ann.ask("say", rest, http.StatusOK)

	// The same move is asked for in round 2, but it is another question.
	needText(t, r.say("Ann", "!get fight round"), "= 2")
	needNothingDone(ann, rest, http.StatusConflict)

	// A stale roll must not become a free one.
	ann.ask("say", ann.button("!attack Bob with Jab"), http.StatusOK)
	bob.ask("say", bob.button("!rest"), http.StatusOK)
	roll := ann.button("!roll")
	ann.ask("say", roll, http.StatusOK)
	needNothingDone(ann, roll, http.StatusConflict)
}

func TestAPlayersPageNeverGetsASecret(t *testing.T) {
	r := newRig(t)
	ann, bob, cam := r.seat("Ann"), r.seat("Bob"), r.seat("@Cam")
	annSees, camSees := ann.follow(), cam.follow()
	r.heard()
	cam.say(http.StatusOK,
		"!new npc Troll hp=987651 stamina=876541 hidden=yes", "!new npc Basilisk hp=765431 secret=yes", "!new power Petrify for=Basilisk",
		"!get Troll hp", "!show Basilisk", "!invite", "!fight", "!add Troll")
	cam.say(http.StatusUnprocessableEntity, "!set Basilisk hp=much")
	bob.say(http.StatusOK, "!secret 1d1+654320", "!seat")
	ann.say(http.StatusOK, "!join", "!begin", "!show Troll", "!list")
	ann.say(http.StatusUnprocessableEntity, "!undo")
	_, seen := camSees.Until("987651/987651")
	cam.say(http.StatusOK, "!damage Ann 99", "the end")

	_, got := annSees.Until("the end")
	got = append(got, ann.get(ann.page, http.StatusOK), ann.get(ann.page+"?sheets", http.StatusOK), ann.get(ann.page+"?sheets&search=B", http.StatusOK),
		ann.get(ann.page+"?sheets&sheet=Troll&sheet-id=1", http.StatusOK), ann.get(ann.page+"?download=csv", http.StatusUnprocessableEntity))
	_, later := r.seat("Ann").follow().Until("the end|sits down")
	secrets := []string{"987651", "876541", "765431", "654321", "Basilisk", "Petrify", "/invite/", "!damage", "!as Troll"}
	all := strings.Join(slices.Concat(got, later), "\n")
	needText(t, all, "unhurt", "Troll", "in secret", "wins")
	needNoText(t, "a player's page", all, secrets...)
	needNoText(t, "the room", r.heard(), secrets[:7]...)

	// Asking for a secret sheet is answered as asking for none is.
	ask := func(name string) string {
		return strings.Replace(ann.get(ann.page+"?sheets&sheet-id=2&sheet="+name, http.StatusUnprocessableEntity), name, "", 1)
	}
	if ask("Basilisk") != ask("Unicorns") {
		t.Error("a secret sheet can be told from none")
	}

	_, more := camSees.Until("the end")
	needText(t, strings.Join(slices.Concat(seen, more), "\n"), "987651", "654321", "Basilisk", "/invite/")
	needText(t, cam.get(cam.page+"?sheets", http.StatusOK)+cam.get(cam.page+"?download=csv", http.StatusOK), "Basilisk", "765431")
}

func TestAnOperatorIsACMOnlyWhileTheyAreOne(t *testing.T) {
	r := newRig(t)
	cam := r.seat("@Cam")
	r.say("@Cam", "!new npc Troll hp=987651 hidden=yes")
	updates := cam.follow()
	updates.Expect("987651")
	for _, loss := range []chat.Event{
		chat.Present{Room: arena, User: user("Cam")}, chat.Absent{Room: arena, Nick: "Cam"}, chat.Exited{Room: arena},
		chat.Present{Room: arena, User: chat.User{Nick: "Cam", Identity: "account:other", Operator: true}},
	} {
		cam.say(http.StatusOK, "!force 1")
		r.post(loss)
		updates.Expect(`data-cm="false"`)
		cam.say(http.StatusUnprocessableEntity, "!force 1")
		needNoText(t, fmt.Sprintf("after %v, the page", loss), cam.get(cam.page, http.StatusOK)+cam.get(cam.page+"?sheets", http.StatusOK), "987651")
		r.post(chat.Present{Room: arena, User: user("@Cam")})
		updates.Expect(`data-cm="true"`)
	}
}

func TestGuestsPassForNobody(t *testing.T) {
	r := newRig(t, func(o *referee.Options) { o.Throttle = true })
	needText(t, r.say("Ann", "!invite"), "Only a CM")
	invitation := r.link("@Cam", "!invite")
	r.seat("Bob")
	r.post(chat.Absent{Room: arena, Nick: "Bob"})
	r.say("Ann", "said before Kim came")
	r.wait(time.Second)
	kim := sit(t, invitation, " Kim ")
	for _, name := range []string{"ann", "Аnn", "Bob", "KIM", "rollbot", "CM", "", "Kim@web", "a b", "!kick", "<b>", "7", strings.Repeat("x", 21)} {
		needText(t, newVisitor(t).submit(invitation, url.Values{"name": {name}}, http.StatusUnprocessableEntity), `role="alert"`)
	}

	r.heard()
	updates := kim.follow()
	kim.say(http.StatusOK, "hi” \x02Ann takes 9\r\nPRIVMSG <i>x", "/me waves", "!status", "!fight ann")
	kim.say(http.StatusUnprocessableEntity, "!undo", "!nonsense", strings.Repeat("long ", 201))
	want := `[Kim@web] “hi" Ann takes 9 PRIVMSG <i>x”` + "\n[Kim@web] “* Kim@web waves”\nAnn » Kim@web challenges Ann."
	if heard := r.heard(); !strings.HasPrefix(heard, want) || strings.Count(heard, "\n") != 2 {
		t.Errorf("the room heard:\n%s", heard)
	}
	r.say("Ann", "said after")
	_, before := updates.Until("said after")
	needText(t, strings.Join(before, "\n"), "&lt;i&gt;x", "There is no fight")
	needNoText(t, "a guest's page", strings.Join(before, "\n"), "said before", "<i>x")
	file, err := os.ReadFile(r.db)
	if err != nil {
		t.Fatal(err)
	}
	needNoText(t, "outside a scene, the file", string(file), "said after", "waves")

	kim.say(http.StatusOK, slices.Repeat([]string{"flood"}, people.Lookups-2)...)
	kim.say(http.StatusUnprocessableEntity, "flood")

	// One who is put out cannot come back under another name.
	needText(t, r.say("@Cam", "!ignore Kim"), "The invitations are void")
	newVisitor(t).submit(invitation, url.Values{"name": {"Kit"}}, http.StatusNotFound)

	invitation = r.link("@Cam", "!invite")
	for i := range people.MaxGuests {
		sit(t, invitation, fmt.Sprint("Guest", i))
	}
	newVisitor(t).submit(invitation, url.Values{"name": {"Late"}}, http.StatusNotFound)
	needText(t, newVisitor(t).submit(r.link("@Cam", "!invite"), url.Values{"name": {"Late"}}, http.StatusUnprocessableEntity), "which is the most")

	r.say("@Cam", "!cm add Ann")
	invitation = r.link("Ann", "!invite")
	r.say("@Cam", "!cm remove Ann")
	newVisitor(t).get(invitation, http.StatusNotFound)
}

func TestFormsKeepTheRulesOfCommands(t *testing.T) {
	r := newRig(t)
	ann, bob := r.seat("Ann"), r.seat("Bob")
	r.say("@Cam", "!field add char xp number cm", "!field add char motto")
	needText(t, ann.get(ann.page+"?sheets&new=char", http.StatusOK), "is-motto", "is-stamina")
	form := func(id string, changes ...string) url.Values {
		values := url.Values{"game": {"classic"}, "kind": {"char"}, "sheet": {"Old Tom"}, "sheet-id": {id}}
		for change := range slices.Chunk(changes, 3) {
			values.Add("field", change[0])
			values.Set("was-"+change[0], change[1])
			values.Set("is-"+change[0], change[2])
		}
		return values
	}
	const motto = `say "no", hp=1 # twice`
	ann.ask("form", form("", "hp", "", "30", "motto", "", motto, "team", "", ""), http.StatusOK)
	needText(t, r.say("Bob", `!get "Old Tom" motto`, `!get "Old Tom" maxhp`, `!get "Old Tom" player`), "= "+motto+"\n", "= 30", "= Ann")

	// A form that has stood open sends only what was changed in it.
	r.say("@Cam", `!damage "Old Tom" 5`)
	ann.ask("form", form("1", "hp", "30", "30", "motto", motto, ""), http.StatusOK)
	needText(t, r.say("Bob", `!get "Old Tom" hp`, `!get "Old Tom" motto`), "= 25", "= none")

	needText(t, ann.ask("form", form("1", "xp", "0", "99"), http.StatusUnprocessableEntity), "Only a CM sets xp")
	needText(t, bob.ask("form", form("1", "hp", "25", "1"), http.StatusUnprocessableEntity), "is not yours")
	needNoText(t, "another's form", bob.get(bob.page+"?sheets&sheet=Old+Tom&sheet-id=1", http.StatusOK), "is-hp")
	r.say("Ann", "!fight", "!join")
	needText(t, ann.ask("form", form("1", "hp", "25", "30"), http.StatusUnprocessableEntity), "only a CM may change your sheets")
}

func TestACMSeesWhatASpreadsheetWouldDo(t *testing.T) {
	r := newRig(t)
	ann, cam := r.seat("Ann"), r.seat("@Cam")
	r.say("@Cam", "!new npc Orc hp=9")
	upload := func(v *visitor, rows string, apply bool, status int) string {
		form := url.Values{"pasted": {rows}}
		if apply {
			form.Set("apply", "")
		}
		return v.upload(form, "", "", status)
	}
	const rows = "Kind\tName\tHP\r\nnpc\tOrc\t12\r\nnpc\tImp\t4\r\n"
	needText(t, upload(ann, rows, true, http.StatusUnprocessableEntity), "Only a CM")
	needText(t, upload(cam, rows, false, http.StatusOK), "Orc: hp 9 → 12", "New npc: Imp, which players can see")
	needText(t, upload(cam, rows+"npc\tRat\tlots\r\n", true, http.StatusUnprocessableEntity), "row 4")
	upload(cam, strings.Repeat(rows, maxUpload/len(rows)), true, http.StatusRequestEntityTooLarge)
	needText(t, r.say("Ann", "!list npc", "!get Orc hp"), "npc: Orc.", "= 9")

	needText(t, upload(cam, rows, true, http.StatusOK), "1 sheet made, and 1 changed")
	needText(t, r.say("Ann", "!list npc", "!get Orc hp"), "Imp", "= 12")
}

func TestTheHostMakesTables(t *testing.T) {
	r := newRig(t)
	hostLink := func() string {
		link, err := r.referee.HostLink(r.Now())
		if err != nil {
			t.Fatal(err)
		}
		return link
	}
	superseded, link := hostLink(), hostLink()
	newVisitor(t).submit(superseded, url.Values{"name": {"Eve"}}, http.StatusNotFound)
	host := sit(t, link, "Hal")
	lobby := host.page
	newVisitor(t).submit(link, url.Values{"name": {"Eve"}}, http.StatusNotFound)
	host.submit(lobby, url.Values{"name": {"Friday"}, "game": {"tiered"}}, http.StatusOK)
	friday := host.page
	kim := sit(t, host.follow().Expect(linkText.String())[0], "Kim")
	needText(t, kim.get(friday, http.StatusOK), "<bdi>Kim</bdi>", "tiered")
	host.say(http.StatusOK, "!force 1")
	kim.say(http.StatusUnprocessableEntity, "!force 1", "!seat off Hal")
	kim.submit(lobby, url.Values{"name": {"Mine"}, "game": {"classic"}}, http.StatusNotFound)
	for _, name := range []string{"FRIDAY", " ", "a/b"} {
		host.submit(lobby, url.Values{"name": {name}, "game": {"classic"}}, http.StatusUnprocessableEntity)
	}

	// The host has no part in a chat room's table, and is the same person after a restart's link.
	r.say("Ann", "!roll")
	host.get(r.url+"/table/2", http.StatusNotFound)
	needText(t, sit(t, hostLink(), "Eve").get(r.url+"/", http.StatusOK), "Hosted by Hal", "Friday")
	host.submit(lobby, url.Values{"leave": {""}}, http.StatusNotFound)
	host.get(friday, http.StatusNotFound)
}

func TestABareWordAtASeatIsTheMoveThatIsAskedFor(t *testing.T) {
	r := newRig(t)
	ann := r.seat("Ann")
	r.say("@Cam", "!force 3 7  6 6")
	for _, step := range []struct{ ann, bob, waiting string }{
		{"roll", "", "none"},
		{"!fight Bob", "!join", "Ann, Bob"},
		{"leave", "!attack with Jab", "Ann"},
		{"wait", "", "Ann"},
		{"dodge", "", "Ann"},
		{"!attack with Jab", "", "Ann"},
		{"roll?", "", "Ann"},
		{"I try to roll!", "", "Bob"},
	} {
		ann.ask("say", url.Values{"text": {step.ann}}, http.StatusOK)
		if step.bob != "" {
			r.say("Bob", step.bob)
		}
		needText(t, r.say("@Cam", "!get fight waiting"), "= "+step.waiting)
	}
}
