package league

import (
	"slices"
	"strconv"
	"time"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

const day = 24 * time.Hour

// meetings are a person's ranked fights of the last day, whatever their characters.
type meetings struct {
	Fights []meeting `json:"fights,omitempty"`
}

type meeting struct {
	Ended  time.Time         `json:"ended"`
	Rivals []rounds.PersonID `json:"rivals"`
}

func meetingsOf(t *rounds.Table, person rounds.PersonID) *meetings {
	return rounds.State[meetings](t, "~met/"+strconv.FormatUint(uint64(person), 10))
}

// Players returns the people who play some members, side by side.
func Players(t *rounds.Table, members []Member) (sides [2][]rounds.PersonID) {
	for _, member := range members {
		if player := t.Sheet(member.ID).Head().Player; player != 0 {
			sides[member.Side] = lists.AppendNew(sides[member.Side], player)
		}
	}
	return sides
}

func noteMeetings(t *rounds.Table, members []Member) {
	sides := Players(t, members)
	for side, people := range sides {
		for _, person := range people {
			// A CM who enters a season's results may have made every character in them.
			if slices.Contains(sides[1-side], person) {
				continue
			}
			met := meetingsOf(t, person)
			met.Fights = slices.DeleteFunc(met.Fights, func(m meeting) bool { return t.Now.Sub(m.Ended).Abs() >= day })
			met.Fights = append(met.Fights, meeting{t.Now, sides[1-side]})
		}
	}
}

// OverLimit says why a fight is not ranked, if two who are opposed in it have met too often. The
// ranked fights that are under way count too, or several at once would get round the limit.
func OverLimit(t *rounds.Table, members []Member, underWay [][]Member) string {
	sides, most := Players(t, members), rankedPerDay.In(t)
	for _, person := range sides[0] {
		times := map[rounds.PersonID]int{}
		count := func(rivals []rounds.PersonID) {
			for _, rival := range rivals {
				times[rival]++
			}
		}
		for _, met := range meetingsOf(t, person).Fights {
			if t.Now.Sub(met.Ended).Abs() < day {
				count(met.Rivals)
			}
		}
		for _, other := range underWay {
			others := Players(t, other)
			for side, people := range others {
				if slices.Contains(people, person) {
					count(others[1-side])
				}
			}
		}
		for _, rival := range sides[1] {
			if times[rival] >= most {
				return speech.Format("%s and %s have had their %d for the day", speech.Name(t.Nick(person)), speech.Name(t.Nick(rival)), most)
			}
		}
	}
	return ""
}
