package recap

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"rollbot/parser"
)

// oneSitting is the longest that play can last and still be told as one day's.
const oneSitting = 20 * time.Hour

// timeSpan runs from since up to, but not including, until. Either may be zero.
type timeSpan struct {
	since, until time.Time
}

func (s timeSpan) holds(at time.Time) bool {
	return !at.Before(s.since) && (s.until.IsZero() || at.Before(s.until))
}

func parseSpan(since, until string, zone *time.Location) (span timeSpan, err error) {
	if span.since, _, err = ParseTime(since, zone); err != nil {
		return span, fmt.Errorf("--since: %w", err)
	}
	var wholeDay bool
	if span.until, wholeDay, err = ParseTime(until, zone); err != nil {
		return span, fmt.Errorf("--until: %w", err)
	}
	if wholeDay {
		span.until = span.until.AddDate(0, 0, 1)
	}
	if until != "" && !span.since.Before(span.until) {
		return span, errors.New("--since must be earlier than --until")
	}
	return span, nil
}

// ParseTime reads a date, or a time, as the flags of export do. It returns zero for no text.
func ParseTime(text string, zone *time.Location) (at time.Time, isDate bool, err error) {
	if text == "" {
		return at, false, nil
	}
	spelled := strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1)
	layouts := []string{time.DateOnly, time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"}
	for _, layout := range layouts {
		if at, err := time.ParseInLocation(layout, spelled, zone); err == nil {
			return at, layout == time.DateOnly, nil
		}
	}
	return at, false, fmt.Errorf("%s is not a time such as 2027-01-04, \"2027-01-04 20:00\" or 2027-01-04T20:00:00Z", parser.Quote(text))
}

// dates gives the days and hours from one time to another, and their zone.
func dates(from, to time.Time) string {
	const day = "Monday 2 January 2006"
	switch {
	case from.Format(day+"15:04") == to.Format(day+"15:04"):
		return fmt.Sprintf("%s (%s)", from.Format(day+", 15:04"), from.Location())
	case to.Sub(from).Abs() < oneSitting:
		return fmt.Sprintf("%s to %s (%s)", from.Format(day+", 15:04"), to.Format("15:04"), from.Location())
	default:
		return fmt.Sprintf("%s to %s (%s)", from.Format("2 January 2006"), to.Format("2 January 2006"), from.Location())
	}
}
