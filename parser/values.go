package parser

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Int reads a whole number from least to most.
func Int(text string, least, most int) (int, error) {
	n, err := strconv.Atoi(strings.Replace(Fold(text), "−", "-", 1))
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return 0, fmt.Errorf("%s is not a whole number", Quote(text))
	case err != nil || n < least || n > most:
		return 0, fmt.Errorf("%s is not from %d to %d", Shorten(text, 30), least, most)
	}
	return n, nil
}

// Flag reads yes or no, in any of their usual spellings.
func Flag(text string) (bool, error) {
	switch Fold(text) {
	case "yes", "y", "on", "true", "1":
		return true, nil
	case "no", "n", "off", "false", "0":
		return false, nil
	}
	return false, fmt.Errorf("%s is not yes or no", Quote(text))
}

// Choice returns the choice that text spells.
func Choice[T ~string](text string, choices ...T) (T, error) {
	if i := slices.Index(choices, T(Fold(text))); i >= 0 {
		return choices[i], nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return "", fmt.Errorf("%s is not one of %s", Quote(text), strings.Join(names, ", "))
}

const (
	day             = 24 * time.Hour
	longestDuration = 100 * 365 * day
)

var (
	durationPart = regexp.MustCompile(`^(\d+(?:\.\d+)?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?) ?`)
	unitLengths  = map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': day}
)

// Duration reads a length of time such as "90s", "1h30m" or "2 days".
func Duration(text string) (time.Duration, error) {
	var total float64
	for rest := Fold(text); ; {
		match := durationPart.FindStringSubmatch(rest)
		if match == nil {
			return 0, fmt.Errorf("%s is not a length of time, such as 90s, 3m, 25h or 7d", Quote(text))
		}
		amount, _ := strconv.ParseFloat(match[1], 64) // Too big a number is infinite.
		total += amount * float64(unitLengths[match[2][0]])
		if total > float64(longestDuration) {
			return 0, fmt.Errorf("%s is more than 100 years", Quote(text))
		}
		rest = rest[len(match[0]):]
		if rest == "" {
			return time.Duration(total).Round(time.Millisecond), nil
		}
	}
}

// FormatDuration writes a length of time, to the second, as Duration reads it.
func FormatDuration(d time.Duration) string {
	d = d.Round(time.Second)
	var parts []string
	for _, unit := range []byte("dhms") {
		if n := d / unitLengths[unit]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d%c", n, unit))
			d %= unitLengths[unit]
		}
	}
	return cmp.Or(strings.Join(parts, " "), "0s")
}
