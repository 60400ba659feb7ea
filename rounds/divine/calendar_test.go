package divine

import (
	"testing"
	"time"
)

func TestWeeklyTimeAcrossChangesOfClocks(t *testing.T) {
	for _, test := range []struct{ rule, now, want string }{
		{"Sat 00:00 UTC", "2027-01-08T23:59:59Z", "2027-01-09T00:00:00Z"},
		{"Sat 00:00 UTC", "2027-01-09T00:00:00Z", "2027-01-16T00:00:00Z"},
		{"fridays at 12am", "2027-01-04T12:00:00Z", "2027-01-08T00:00:00Z"},
		{"Mon 09:00 Pacific/Kiritimati", "2027-01-09T12:00:00Z", "2027-01-10T19:00:00Z"},
		// 02:30 is skipped on these days, and 01:30 or 02:30 comes twice on the next.
		{"Sun 02:30 America/New_York", "2027-03-10T00:00:00Z", "2027-03-14T07:30:00Z"},
		{"Sun 02:30 Europe/Berlin", "2027-03-24T00:00:00Z", "2027-03-28T01:30:00Z"},
		{"Sun 01:30 America/New_York", "2027-11-03T00:00:00Z", "2027-11-07T05:30:00Z"},
		{"Sun 01:30 America/New_York", "2027-11-07T05:30:00Z", "2027-11-14T06:30:00Z"},
		{"Sun 02:30 Europe/Berlin", "2027-10-27T00:00:00Z", "2027-10-31T00:30:00Z"},
		{"Sun 12:00 Europe/Berlin", "2027-10-27T00:00:00Z", "2027-10-31T11:00:00Z"},
	} {
		rule, err := parseWeekly(test.rule)
		if err != nil {
			t.Fatal(err)
		}
		now, err := time.Parse(time.RFC3339, test.now)
		if err != nil {
			t.Fatal(err)
		}
		if got := rule.after(now).Format(time.RFC3339); got != test.want {
			t.Errorf("%s after %s is %s, want %s", test.rule, test.now, got, test.want)
		}
	}
}
