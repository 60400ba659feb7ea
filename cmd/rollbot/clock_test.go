package main

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rollbot/chat"
	"rollbot/internal/config"
	"rollbot/internal/people"
	"rollbot/internal/play"
	"rollbot/internal/referee"
	"rollbot/storage"
)

const (
	farAhead = "2077-01-04T20:00:00Z"
	farBack  = "1970-01-05T20:00:00Z"

	slowGames = `
		<Ann> !divine new god Dawn
		<Bob> !divine new god Dusk
		<Ann> !divine attack Dusk
		<@Cam> !godwar load aesir
		<Ann> !godwar new valkyrie Hild
		<Ann> !godwar support Odin
		<Ann> !godwar recruit Erik
		<@Cam> !godwar war declare
		<Ann> !fight Bob
		<Bob> !join`
)

func TestNoDeadlineIsFarOffOnceTheClockIsPutRight(t *testing.T) {
	t.Parallel()
	db := filepath.Join(t.TempDir(), "club.db")
	playInto(t, db, farAhead, slowGames+"\n<@Cam> !godwar end")
	needAll(t, playInto(t, db, evening, "<@Cam> !godwar undo\n<Ann> !godwar war\n:wait 25h\n<Dee> !end\n:wait 6d"),
		"Dusk's time is up", "Peace", "Rollover: week 2", "Dee ends the fight")
	log := playInto(t, db, "2027-01-12T00:00:00Z", `
		<Ann> !godwar recruit Leif
		<Ann> !godwar get Leif name
		<@Cam> !godwar war declare`)
	needAll(t, log, "name = Leif", "Declaration of War")
	needSound(t, db)

	mustSay(t, []string{"prune", "--db", db, "--before", "2027-01-11", "--history"}, "Entries dropped")
}

func TestAClockThatWasBehindLeavesNothingOwed(t *testing.T) {
	t.Parallel()
	db := filepath.Join(t.TempDir(), "club.db")
	playInto(t, db, evening, slowGames)
	playInto(t, db, farBack, "<Ann> !roll")
	log := playInto(t, db, later, `
		<Ann> !divine get fight week
		<Ann> !divine get fight phase
		<Ann> !godwar get fight phase`)
	needAll(t, log, "week = 1\n", "phase = combat", "phase = declared")
}

func TestARunningRefereeFollowsTheClock(t *testing.T) {
	t.Parallel()
	db, err := storage.Open(filepath.Join(t.TempDir(), "club.db"), storage.Scratch)
	must(t, err)
	defer db.Close()
	options := refereeOptions(config.Default())
	options.Throttle, options.WebURL = true, "http://127.0.0.1"
	options.Capabilities = play.Capabilities(false)
	ref, room := referee.New(db, options), chat.Room{Name: "#table", Key: "#table"}
	say := func(at time.Time, nick, line string) (said string) {
		message := chat.Message{Room: room, From: play.User(nick), Text: line}
		outcomes, err := ref.Handle(at, referee.Input{Network: play.Network, Event: message})
		must(t, err)
		for _, outcome := range outcomes {
			for _, reply := range outcome.Replies {
				said += reply.Speech.Plain()
			}
		}
		return said
	}
	right := time.Date(2027, 1, 4, 20, 0, 0, 0, time.UTC)
	wrong := right.AddDate(50, 0, 0)
	_, err = ref.Enter(wrong, play.Network, room)
	must(t, err)
	say(wrong, "Ann", "!fight Bob")
	say(wrong, "Bob", "!join")
	link, err := ref.SeatLink(wrong, play.Network, room, play.User("Ann"))
	must(t, err)
	for range people.Lookups + 1 {
		say(wrong, "Dee", "!roll 1d1+41")
	}

	needAll(t, say(right, "Dee", "!roll 1d1+41"), "= 42")
	needAll(t, say(right.Add(4*time.Minute), "Dee", "hello"), "Still waiting")
	token := people.Token(link[strings.LastIndex(link, "/")+1:])
	for after, valid := range map[time.Duration]bool{time.Minute: true, people.LinkLife: false} {
		if _, err := ref.Door(people.SeatLink, token, nil, right.Add(after)); (err == nil) != valid {
			t.Errorf("after %s the link gives %v", after, err)
		}
	}
}
