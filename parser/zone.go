package parser

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files.
)

var zoneWord = regexp.MustCompile(`[a-z]+`)

// Words of IANA names that are not spelled with one capital.
var oddZoneWords = map[string]string{
	"of": "of", "es": "es", "au": "au", "us": "US", "gmt": "GMT", "utc": "UTC",
	"mcmurdo": "McMurdo", "dumontdurville": "DumontDUrville",
}

// Zone reads the IANA name of a time zone, in any letter case.
func Zone(text string) (*time.Location, error) {
	name := strings.ReplaceAll(text, " ", "_")
	titled := zoneWord.ReplaceAllStringFunc(strings.ToLower(name), func(word string) string {
		return cmp.Or(oddZoneWords[word], strings.ToUpper(word[:1])+word[1:])
	})
	// "Local" would make a table's deadlines depend on the machine.
	if name != "" && titled != "Local" {
		for _, spelling := range []string{titled, name, strings.ToUpper(name)} {
			if zone, err := time.LoadLocation(spelling); err == nil {
				return zone, nil
			}
		}
	}
	return nil, fmt.Errorf("%s is not a time zone, such as UTC or America/Chicago", Quote(text))
}
