package league

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"sort"
	"strconv"
	"strings"

	"rollbot/internal/budget"
	"rollbot/internal/contract"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

const ladderShown = 10

// rung is a sheet's value of the number by which a ladder goes.
type rung struct {
	id    rounds.ID
	value float64
	Standing
}

// standingsUnder reads many at once, and loads no sheet. It does not see what this command has changed.
func standingsUnder(t *rounds.Table, prefix string) (rungs []rung) {
	secret := map[rounds.ID]bool{}
	for key := range t.Records.Scan("secret/kind/" + character + "/") {
		id, _ := strconv.ParseUint(path.Base(key), 16, 32) // An index ends in one.
		secret[rounds.ID(id)] = true
	}
	for key, stored := range t.Records.Scan(prefix) {
		t.Budget.Spend(4 * budget.Key)
		id, _ := strconv.ParseUint(key[len(prefix):], 10, 32)
		next := rung{id: rounds.ID(id)}
		if json.Unmarshal(stored, &next.Standing) != nil {
			rounds.State[Standing](t, key) // That reports the damage.
		}
		if !secret[next.id] {
			rungs = append(rungs, next)
		}
	}
	return rungs
}

func sorted(rungs []rung) []rung {
	slices.SortFunc(rungs, func(a, b rung) int {
		return cmp.Or(cmp.Compare(b.value, a.value), b.Wins-a.Wins, a.Losses-b.Losses, cmp.Compare(a.id, b.id))
	})
	return rungs
}

// ladderOf ranks those who have a record in a season, by one of its numbers.
func ladderOf(t *rounds.Table, season int, by number) []rung {
	rungs := standingsUnder(t, standingsKey(season))
	for i := range rungs {
		rungs[i].value = float64(by.of(&rungs[i].Standing))
	}
	return sorted(rungs)
}

func byRating() number {
	return numbers[len(numbers)-1]
}

// placeAt counts from 1. Those who are level share a place.
func placeAt(rungs []rung, i int) int {
	return 1 + sort.Search(i, func(j int) bool { return rungs[j].value <= rungs[i].value })
}

func indexOf(rungs []rung, id rounds.ID) int {
	return slices.IndexFunc(rungs, func(r rung) bool { return r.id == id })
}

// Ladder is the kind of sheet that a game ranks, and the field by which it does unless another is named.
type Ladder struct {
	Kind, Field string
}

var rankedByArg = &rounds.Arg{Name: "FIELD", Form: rounds.Word, Optional: true}

// Commands returns //ladder, and the same under the names that other bots have too.
func (l Ladder) Commands(aliases ...string) []*rounds.Command {
	return []*rounds.Command{{
		Name: "ladder", Args: []*rounds.Arg{rankedByArg}, Lookup: true,
		Summary:  "Gives the first ten and your own place, by " + l.Field + " or by another number.",
		Examples: []string{"ladder"},
		Run:      func(c *rounds.Call) error { return l.show(c, false) },
	}, {
		Name: "top", Aliases: append([]string{"leaderboard"}, aliases...), Args: []*rounds.Arg{rankedByArg}, Lookup: true,
		Summary:  "Does as !ladder, but leaves the word to other bots while there is nobody to rank.",
		Examples: []string{"top"},
		Run:      func(c *rounds.Call) error { return l.show(c, true) },
	}}
}

func (l Ladder) show(c *rounds.Call, shared bool) error {
	field, err := c.Field(c.Game.Kind(l.Kind), parser.Fold(cmp.Or(c.Text(rankedByArg), l.Field)))
	if !c.Has(rankedByArg) && l.Kind == character {
		field = Fields[len(numbers)-1] // A table may have a rating of its own.
	}
	if err != nil && shared {
		return contract.Idlef("%s", rounds.Spoken(err))
	} else if err != nil {
		return err
	}
	var asker rounds.ID
	if own := c.Character(); own != nil {
		asker = c.Root(own).ID
	}
	var rungs []rung
	// Reading thousands of sheets is too much for one line.
	const mostRead = 300
	switch _, all := c.First(l.Kind, 0); {
	case slices.Index(Fields[:len(numbers)], field) >= 0:
		rungs = ladderOf(c.Table, season(c.Table), numbers[slices.Index(Fields, field)])
	case all <= mostRead:
		rungs = l.byField(c.Table, field)
	default:
		apart := c.Sandbox().Table()
		return c.Background(rounds.ToRoom, func(context.Context) (string, error) {
			return tellLadder(apart, field, l.byField(apart, field), asker), apart.Err()
		})
	}
	if rungs == nil && shared {
		return contract.Idlef("%s", tellLadder(c.Table, field, nil, 0))
	}
	c.Sayf("%s", tellLadder(c.Table, field, rungs, asker))
	return nil
}

// byField ranks those whose value is a number that the room may see.
func (l Ladder) byField(t *rounds.Table, field *rounds.Field) (rungs []rung) {
	gone := t.Game.Kind(l.Kind).Gone
	for _, r := range t.All(l.Kind) {
		value, err := strconv.ParseFloat(field.Public(t, r), 64)
		if err == nil && !field.Prose && !r.Head().Secret && (gone == nil || !gone(r)) {
			rungs = append(rungs, rung{id: r.Head().ID, value: value})
		}
	}
	return sorted(rungs)
}

func tellLadder(t *rounds.Table, field *rounds.Field, rungs []rung, asker rounds.ID) string {
	switch {
	case rungs == nil && slices.Contains(Fields, field):
		return "Nobody has a record yet. A ranked fight starts one."
	case rungs == nil:
		return "Nobody has a number for " + field.Name + " that the room may see."
	}
	tell := func(i int) string {
		told := speech.Format("%d. %s %s", placeAt(rungs, i), refOf(t, rungs[i].id), strconv.FormatFloat(rungs[i].value, 'f', -1, 64))
		if r := rungs[i]; r.Standing != (Standing{}) {
			told += " (" + strings.TrimSuffix(fmt.Sprintf("%d–%d–%d", r.Wins, r.Losses, r.Draws), "–0") + ")"
		}
		return told
	}
	var items []string
	for i := range min(len(rungs), ladderShown) {
		items = append(items, tell(i))
	}
	told := "By " + field.Name + speech.Joint(": ") + strings.Join(items, speech.Joint("; ")) + speech.Joint(".")
	if own := indexOf(rungs, asker); own >= ladderShown {
		told += fmt.Sprintf(" Yours, of %d: %s.", len(rungs), tell(own))
	}
	return told
}
