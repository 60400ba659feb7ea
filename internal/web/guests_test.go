package web

import (
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"testing"
	"time"

	"rollbot/internal/people"
)

// hostTables has the host make some tables, and returns the host and an invitation to each.
func (r *rig) hostTables(names ...string) (host *visitor, invitations []string) {
	link, err := r.referee.HostLink(r.Now())
	if err != nil {
		r.t.Fatal(err)
	}
	host = sit(r.t, link, "Hal")
	for _, name := range names {
		host.submit(r.url+"/"+lobbyPath, url.Values{"name": {name}, "game": {"classic"}}, http.StatusOK)
		invitations = append(invitations, linkText.FindString(host.pane("company")))
	}
	return host, invitations
}

func TestAGuestIsOnePersonOnAServer(t *testing.T) {
	r := newRig(t)
	_, invitations := r.hostTables("Friday", "Sunday")
	cy := sit(t, invitations[0], "Cy")
	cy.say(http.StatusOK, "!new char Volt hp=33")
	cy.press(t, cy.pane("sheets&sheet=Volt&sheet-id=1"), "!save", http.StatusOK)
	cy.get(r.url+"/table/2", http.StatusNotFound)

	needNoText(t, "a stranger's door", newVisitor(t).get(invitations[1], http.StatusOK), "Continue as")
	newVisitor(t).submit(invitations[1], url.Values{"as": {"1"}}, http.StatusUnprocessableEntity)
	needText(t, cy.get(invitations[1], http.StatusOK), "Continue as <bdi>Cy")
	cy.submit(invitations[1], url.Values{"as": {"1"}}, http.StatusOK)
	cy.press(t, cy.pane("sheets"), "!bring", http.StatusOK)
	needText(t, cy.pane("sheets"), "hp 33/33")

	// In a chat room, they must not pass for one of its people.
	cy.submit(r.link("@Cam", "!invite"), url.Values{"as": {"1"}}, http.StatusOK)
	needText(t, r.heard(), "Cy@web sits down")
}

var claimCode = regexp.MustCompile(`class="claim">(\d+)`)

func TestACMGivesALostSeatBack(t *testing.T) {
	r := newRig(t)
	host, invitations := r.hostTables("Sunday", "Friday")
	cy := sit(t, invitations[0], "Cy")
	cy.submit(invitations[1], url.Values{"as": {"1"}}, http.StatusOK)
	cy.say(http.StatusOK, "!new char Volt")
	claim := func() (*visitor, string) {
		v := newVisitor(t)
		needText(t, v.submit(invitations[1], url.Values{"name": {"cy"}}, http.StatusUnprocessableEntity), "That is me", `name="claim"`)
		return v, claimCode.FindStringSubmatch(v.submit(invitations[1], url.Values{"claim": {"cy"}}, http.StatusAccepted))[1]
	}
	needNoText(t, "the host's name", newVisitor(t).submit(invitations[1], url.Values{"name": {"Hal"}}, http.StatusUnprocessableEntity), `name="claim"`)
	newVisitor(t).submit(invitations[1], url.Values{"claim": {"Hal"}}, http.StatusUnprocessableEntity)

	impostor, wrong := claim()
	phone, code := claim()
	phone.say(http.StatusNotFound, "!roll")
	cy.say(http.StatusUnprocessableEntity, "!seat grant "+code)
	host.press(t, host.get(host.page, http.StatusOK), "!seat grant "+code, http.StatusOK)
	impostor.get(impostor.page, http.StatusAccepted)
	host.press(t, host.get(host.page, http.StatusOK), "!seat refuse "+wrong, http.StatusOK)
	impostor.get(impostor.page, http.StatusNotFound)
	phone.say(http.StatusOK, "!set Volt hp=9")

	// Only this table's CM has vouched for it, so neither it nor a seat that comes of it opens Cy's other table.
	phone.say(http.StatusOK, "!seat")
	links := regexp.MustCompile(`http://[^\s"<]+/seat/[\w-]+`).FindString(phone.get(phone.page, http.StatusOK))
	for _, v := range []*visitor{phone, sit(t, links, "")} {
		needText(t, v.submit(invitations[0], url.Values{"as": {"2"}}, http.StatusUnprocessableEntity), "That is me")
	}

	late, code := claim()
	r.wait(people.ClaimLife)
	host.say(http.StatusUnprocessableEntity, "!seat grant "+code)
	late.get(late.page, http.StatusNotFound)
}

func TestAnInvitationStaysTheSameUntilItIsVoidedOrRunsOut(t *testing.T) {
	r := newRig(t)
	first := r.link("@Cam", "!invite")
	for range people.MaxEach + 1 {
		if again := r.link("@Cam", "!invite"); again != first {
			t.Fatalf("%s became %s", first, again)
		}
	}
	cam := r.seat("@Cam")
	needText(t, cam.pane("company"), first, "data:image/png")
	needNoText(t, "a player's pane", sit(t, first, "Kim").pane("company"), "/invite/")
	cam.press(t, cam.pane("company"), "!invite off", http.StatusOK)
	second := r.link("@Cam", "!invite")
	newVisitor(t).get(first, http.StatusNotFound)

	r.wait(people.InvitationLife - time.Second)
	newVisitor(t).get(second, http.StatusOK)
	r.wait(time.Second)
	newVisitor(t).get(second, http.StatusNotFound)
	needNoText(t, "the CM's pane", cam.pane("company"), "/invite/")
}

func TestTwoServersOnOneHostKeepTheirCookies(t *testing.T) {
	one, other, ann := newRig(t), newRig(t), newVisitor(t)
	for _, r := range []*rig{one, other} {
		ann.submit(r.link("Ann", "!seat"), nil, http.StatusOK)
	}
	ann.get(one.url+"/table/1", http.StatusOK)
	ann.get(other.url+"/table/1", http.StatusOK)

	address, _ := url.Parse(one.url)
	released := newVisitor(t)
	released.header.Set("Cookie", "rollbot-seat-1="+ann.client.Jar.Cookies(address)[0].Value)
	released.get(one.url+"/table/1", http.StatusOK)
}

func TestTheHostRenamesATable(t *testing.T) {
	r := newRig(t)
	host, invitations := r.hostTables("Friday", "Sunday")
	kim, lobby := sit(t, invitations[0], "Kim"), r.url+"/"+lobbyPath
	kim.submit(lobby, url.Values{"table": {"1"}, "name": {"Mine"}}, http.StatusNotFound)
	host.submit(lobby, url.Values{"table": {"1"}, "name": {"SUNDAY"}}, http.StatusUnprocessableEntity)
	host.submit(lobby, url.Values{"table": {"1"}, "name": {"Saturday"}}, http.StatusOK)
	kim.page = r.url + "/table/1"
	kim.say(http.StatusOK, "!roll")
	page := kim.get(kim.page, http.StatusOK)
	needText(t, page, "<h1>Saturday")
	needNoText(t, "the page", page, "out of the room")
	needText(t, host.submit(lobby, url.Values{"name": {"Friday"}, "game": {"classic"}}, http.StatusOK), "<h1>Friday")
}

func TestARetryGetsTheFirstAnswer(t *testing.T) {
	r := newRig(t)
	ann := r.seat("Ann")
	form := url.Values{"game": {"classic"}, "kind": {"char"}, "sheet": {"Volt"}, "once": {"1"}}
	first := ann.ask("form", form, http.StatusOK)
	needText(t, first, "makes Volt")
	if again := ann.ask("form", form, http.StatusOK); again != first {
		t.Errorf("it gets %s, and not %s", again, first)
	}
	ann.say(http.StatusOK, slices.Repeat([]string{"talk"}, 5)...)
	needText(t, ann.ask("form", form, http.StatusOK), "That was done already.")
}

var cursorText = regexp.MustCompile(`(?:data-at="|event: at\ndata: )([^"\n]*)`)

func TestAPollGetsOnlyWhatThePageLacks(t *testing.T) {
	r := newRig(t)
	ann := r.seat("Ann")
	r.say("Bob", "before")
	last := ann.get(ann.page, http.StatusOK)
	needText(t, last, ">before<")
	poll := func() string {
		return ann.get(ann.page+"?poll="+url.QueryEscape(cursorText.FindStringSubmatch(last)[1]), http.StatusOK)
	}
	needText(t, poll(), "event: alive")
	r.say("Bob", "after")
	last = poll()
	needText(t, last, "event: lines", ">after<")
	needNoText(t, "a poll", last, ">before<", "event: part")
	r.say("Bob", "!fight Ann")
	last = poll()
	needText(t, last, "urgent", "challenges you")
	r.say("Ann", "!join", "!rest")

	// Another server has none of the lines in memory.
	listener, address := listen(t)
	serve(t, listener, Options{Desk: r, Hub: &Hub{}, URL: address, Log: slog.Default()})
	ann.page = address + "/table/1"
	needText(t, poll(), "event: story", "will rest")
}
