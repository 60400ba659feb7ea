package divine

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"rollbot/internal/clock"
	"rollbot/parser"
	"rollbot/rounds"
)

var rolloverTime = rounds.NewSetting(rounds.Rule{
	Name: "rollover", Default: "Sat 00:00 UTC",
	Summary: "When the week ends: a day, a time and a zone, such as Fri 18:00 America/Chicago; or off, for a hiatus.",
}, parseWeekly, weekly.String)

// weekly is a time that comes once a week, by the clocks of one zone. The zero one never comes.
type weekly struct {
	day          time.Weekday
	hour, minute int
	zone         *time.Location
}

func (w weekly) off() bool {
	return w.zone == nil
}

var weeklyForm = regexp.MustCompile(`(?i)^([a-z]{3,}),? +(?:at +)?(\d\d?)(?:[:.](\d\d))?(?: ?([ap])m\b)?(?:,? +(.+))?$`)

func parseWeekly(text string) (weekly, error) {
	if isOff(text) {
		return weekly{}, nil
	}
	misread := fmt.Errorf("%s is not a day, a time and a zone, such as Sat 00:00 UTC", parser.Quote(text))
	match := weeklyForm.FindStringSubmatch(text)
	if match == nil {
		return weekly{}, misread
	}
	w := weekly{day: -1}
	for day := range time.Saturday + 1 {
		if strings.HasPrefix(strings.ToLower(day.String())+"s", strings.ToLower(match[1])) {
			w.day = day
		}
	}
	w.hour, _ = strconv.Atoi(match[2])
	w.minute, _ = strconv.Atoi(cmp.Or(match[3], "0"))
	half := strings.ToLower(match[4])
	if w.day < 0 || w.hour > 23 || w.minute > 59 || half != "" && (w.hour == 0 || w.hour > 12) {
		return weekly{}, misread
	}
	if half != "" {
		w.hour = w.hour%12 + 12*strings.Count(half, "p")
	}
	var err error
	w.zone, err = parser.Zone(cmp.Or(match[5], "UTC"))
	return w, err
}

func (w weekly) String() string {
	if w.off() {
		return "off"
	}
	return fmt.Sprintf("%.3s %02d:%02d %s", w.day, w.hour, w.minute, w.zone)
}

// after returns its first time that is later than now, or zero if it is off.
func (w weekly) after(now time.Time) time.Time {
	if w.off() {
		return time.Time{}
	}
	year, month, today := now.In(w.zone).Date()
	// Yesterday's may lie ahead, if a change of clocks has pushed it past midnight.
	for day := today - 1; ; day++ {
		if wall := time.Date(year, month, day, w.hour, w.minute, 0, 0, time.UTC); wall.Weekday() == w.day && w.instant(wall).After(now) {
			return w.instant(wall)
		}
	}
}

// instant returns when the zone's clocks show what wall shows in UTC. A time
// that they show twice is its first, and one that they skip comes as much later
// as they jump. time.Date promises neither.
func (w weekly) instant(wall time.Time) time.Time {
	offsetAt := func(at time.Time) time.Duration {
		_, seconds := at.In(w.zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	before, later := offsetAt(wall.AddDate(0, 0, -1)), offsetAt(wall.AddDate(0, 0, 1))
	if offsetAt(wall.Add(-before)) != before && offsetAt(wall.Add(-later)) == later {
		return wall.Add(-later)
	}
	return wall.Add(-before)
}

// calendar lies outside undo, as time does. It has no Next while there is no
// god, or in a hiatus, so those weeks are never owed.
type calendar struct {
	// Rule is the value from which Next was worked out.
	Rule string    `json:"rule,omitempty"`
	Next time.Time `json:"next,omitzero"`
	// Displaced is for clock.Refit.
	Displaced time.Time `json:"displaced,omitzero"`
}

func calendarOf(t *rounds.Table) *calendar {
	return rounds.Note[calendar](t, "calendar")
}

func syncCalendar(t *rounds.Table) {
	switch c := calendarOf(t); {
	case !t.Any("god"):
		*c = calendar{}
	case c.Next.IsZero() || c.Rule != t.RuleValue(rolloverTime.Rule) && c.Next.After(t.Now):
		c.advance(t)
	}
}

func (c *calendar) advance(t *rounds.Table) {
	c.Rule, c.Next = t.RuleValue(rolloverTime.Rule), rolloverTime.In(t).after(t.Now)
}

// refit looks a little ahead, so that a clock which is only nudged back does not end one week twice.
func (c *calendar) refit(t *rounds.Table) {
	if c.Next.IsZero() || c.Rule != t.RuleValue(rolloverTime.Rule) {
		return
	}
	clock.Refit(&c.Next, &c.Displaced, rolloverTime.In(t).after(t.Now.Add(clock.Slack)))
}

func nextRollover(t *rounds.Table) string {
	if next := calendarOf(t).Next; !next.IsZero() {
		return t.When(next)
	}
	return "on hold for now"
}
