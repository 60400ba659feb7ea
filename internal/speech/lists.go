package speech

import (
	"fmt"
	"strconv"
	"strings"
)

// Folded returns names with each run of three or more, such as Orc1, Orc2 and Orc3, as one: Orc1–3.
func Folded(names []string) (folded []string) {
	for len(names) > 0 {
		stem := strings.TrimRight(names[0], "0123456789")
		first, err := strconv.Atoi(names[0][len(stem):])
		run := 1
		for err == nil && run < len(names) && names[run] == stem+strconv.Itoa(first+run) {
			run++
		}
		if run < 3 {
			folded, names = append(folded, names[0]), names[1:]
		} else {
			folded, names = append(folded, fmt.Sprint(names[0], "–", first+run-1)), names[run:]
		}
	}
	return folded
}

// Tallied returns names with each that is repeated only once, as in "Claw ×3". Blank ones stay.
func Tallied(names []string) (distinct []string) {
	times := map[string]int{}
	for _, name := range names {
		if times[name]++; times[name] == 1 || name == "" {
			distinct = append(distinct, name)
		}
	}
	for i, name := range distinct {
		if times[name] > 1 && name != "" {
			distinct[i] = fmt.Sprint(name, " ×", times[name])
		}
	}
	return distinct
}
