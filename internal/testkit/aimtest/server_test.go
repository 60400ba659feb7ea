package aimtest

import (
	"cmp"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

var (
	recorded  = regexp.MustCompile(`^(\w+) (?:([<>]) (?:\[2a (\d\d)[^\]]*\] )?)?(.*)$`)
	shortened = regexp.MustCompile(`^(.*)\.\.\.\[(\d+) bytes\]\.\.\.(.)(.*)$`)
	hostFaces = regexp.MustCompile(`sided dice: ([\d ]+)</FONT>`)
)

// unescape returns the bytes that the recording shows, with those that it leaves out.
func unescape(t *testing.T, shown string) string {
	t.Helper()
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(shown, `"`, `\"`) + `"`)
	if err != nil {
		t.Fatalf("%s: %v", shown, err)
	}
	if match := shortened.FindStringSubmatch(text); match != nil {
		length, _ := strconv.Atoi(match[2])
		return match[1] + strings.Repeat(match[3], length-len(match[1])-len(match[4])) + match[4]
	}
	return text
}

// queueRecordedFaces gives the server the dice of the recording, as the bot saw them.
func queueRecordedFaces(s *Server, traffic string) {
	for line := range strings.Lines(traffic) {
		if match := hostFaces.FindStringSubmatch(line); match != nil && strings.HasPrefix(line, "bot <") {
			for field := range strings.FieldsSeq(match[1]) {
				face, _ := strconv.Atoi(field)
				s.QueueFaces(face)
			}
		}
	}
}

func TestTheServerAnswersAsRecorded(t *testing.T) {
	traffic, err := os.ReadFile("testdata/traffic.txt")
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		s, users := NewServer(t, "Roll Bot", "Alice", "Carol", "Online Host"), map[string]*User{}
		queueRecordedFaces(s, string(traffic))
		for i, line := range strings.Split(string(traffic), "\n") {
			match := recorded.FindStringSubmatch(line)
			if match == nil {
				continue
			}
			who, direction, text := match[1], match[2], unescape(t, match[4])
			if users[who] == nil {
				users[who] = newUser(t, s.Connect())
			}
			switch u := users[who]; {
			case text == greeting:
			case direction == ">":
				kind, _ := strconv.Atoi(match[3]) // Most data frames are shown with no header.
				u.write(u.frames.frame(cmp.Or(byte(kind), dataFrame), text))
			case who == "oh" && text == HungUp, who == "bot2" && text == HungUp:
				u.Close() // These two hung up themselves.
			default:
				if got := u.Next(); got != text {
					t.Fatalf("line %d: %s got %q, want %q", i+1, who, got, text)
				}
				if text == refusal {
					s.AddPublicRoom("Lobby") // The server's operator did that between two joins.
				}
			}
			synctest.Wait()
		}
		for who, u := range users {
			if extra := u.During(time.Second, "^[A-Z_]+:"); extra != nil {
				t.Errorf("%s also got %q", who, extra)
			}
		}
	})
}

func TestTheRateLimitsAreThoseObserved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewServer(t, "Ann", "Bob")
		ann, bob := s.SignOn("Ann", "Arena"), s.SignOn("Bob", "Arena")
		for range 150 {
			ann.Say("hi")
		}
		if _, before := bob.Until("^CHAT_UPDATE_BUDDY:0:F:Ann"); len(before) != 1+110 {
			t.Errorf("Bob got %d lines before Ann was evicted", len(before))
		}
		ann.Expect("^" + rateExceeded)
		ann.Expect("^CHAT_IN:0:Ann:")
		for range 14 {
			ann.Send(`toc_send_im bob "hi"`)
		}
		ann.Expect(HungUp)
		if got := bob.During(time.Second, "^IM_IN"); len(got) != 7 {
			t.Errorf("Bob got %d instant messages", len(got))
		}
	})
}
