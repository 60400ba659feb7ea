package irc

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"
)

func isSpeech(line string) bool {
	return strings.HasPrefix(line, "PRIVMSG ")
}

// The times in these tests are a bubble's, and so are the same on any machine.

func TestThirtyWhoRollAtOnceAreAnsweredWithinFifteenSeconds(t *testing.T) {
	for _, dice := range []string{"2d6", "4d6kh3+2 # a swing with the greatsword", "20d20"} {
		synctest.Test(t, func(t *testing.T) {
			s := refereed(t, Config{}, "")
			for i := range 30 {
				s.Send(from(fmt.Sprint("Player", i)) + "PRIVMSG #Arena :!roll " + dice)
			}
			limit, started := rate.NewLimiter(rate.Every(usualPace.Interval), usualPace.Burst), time.Now()
			for answered := 0; answered < 30; {
				line := s.Next()
				if !limit.AllowN(time.Now().Add(time.Millisecond), 1) {
					t.Fatalf("%q passed the pace", line)
				}
				for strings.Contains(line, fmt.Sprint("Player", answered, " rolls")) {
					answered++
				}
			}
			if time.Since(started) > 15*time.Second {
				t.Errorf("%s took %v", dice, time.Since(started))
			}
		})
	}
}

func TestASpammerDelaysNeitherAFightNorAnotherRoom(t *testing.T) {
	for _, spam := range []struct {
		line  string
		pause time.Duration
	}{
		{"PRIVMSG #Arena :!roll 100d1000", 100 * time.Millisecond},
		{"PRIVMSG #Arena :!roll 100d1000", 3100 * time.Millisecond}, // within the per-person limit
		{"PRIVMSG #Arena :!attack nobody", 100 * time.Millisecond},
		{"PRIVMSG #Arena :!macro big 100d1000", 100 * time.Millisecond},
		{"PRIVMSG rollbot :help", 100 * time.Millisecond},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := refereed(t, Config{}, "")
			s.Send(":rollbot!~rollbot@bot.test JOIN #side", from("Eve")+"JOIN #Arena")
			s.startFight()
			for _, move := range [][2]string{
				{from("Ann") + "PRIVMSG #Arena :!roll", "Jab at Bob"},
				{from("Dee") + "PRIVMSG #side :!roll", "Dee rolls"},
				{from("Bob") + "PRIVMSG #Arena :!take", "Bob takes"},
			} {
				for until := time.Now().Add(10 * time.Second); time.Now().Before(until); {
					time.Sleep(spam.pause)
					s.Send(from("Eve") + spam.line)
				}
				synctest.Wait()
				asked := time.Now()
				s.Send(move[0])
				s.Expect(move[1])
				if time.Since(asked) > usualPace.Interval/4 {
					t.Errorf("%v: %q waited %v", spam, move[1], time.Since(asked))
				}
			}
		})
	}
}
