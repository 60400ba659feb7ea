package system

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/rulebook"
)

const (
	checkedDuels  = 1000
	checkedRounds = 200
)

// blank is a table with nothing on it, and the usual house rules. Only its sandbox is played at.
type blank struct{ rounds.Host }

func (blank) RuleValue(rule *rounds.Rule) string    { return rule.Default }
func (blank) Get(string) []byte                     { return nil }
func (blank) Put(string, []byte)                    {}
func (blank) Scan(string) iter.Seq2[string, []byte] { return func(func(string, []byte) bool) {} }

func (r *rules) sandbox() *rounds.Sandbox {
	return rounds.NewTable(rounds.Env{Host: blank{}, Game: r.game, Records: blank{}, Notes: blank{}}).Sandbox()
}

// duel readies one between two new characters, who choose as on auto.
func (r *rules) duel(t *rounds.Table, heard bool) *arena.Fight {
	lineUp := lists.Map([]string{"Red", "Blue"}, func(name string) rounds.ID {
		made, _ := t.Make(rounds.Blueprint{Kind: "char", Name: name, Unannounced: true}) // The table has room.
		return made.Head().ID
	})
	f, _ := r.fights.Trial(t, lineUp, heard) // Two with no player are always let in.
	r.Decide(f)
	return f
}

// tally is what some duels came to.
type tally struct {
	duels, firstWon, drawn, unended, rounds int
	allowed                                 map[*rulebook.Move]bool
	trouble                                 string
}

func (r *rules) playDuels(ctx context.Context) tally {
	sandbox, all := r.sandbox(), tally{allowed: map[*rulebook.Move]bool{}}
	for all.duels < checkedDuels {
		f := r.duel(sandbox.Table(), false)
		b := battleOf(f)
		b.trial = all.allowed
		verdict, played, _ := f.PlayOut(ctx, checkedRounds)
		if ctx.Err() != nil {
			break
		}
		all.duels, all.rounds, all.trouble = all.duels+1, all.rounds+played, cmp.Or(all.trouble, b.trouble)
		switch {
		case !verdict.Over:
			all.unended++
		case verdict.Winners == nil:
			all.drawn++
		case verdict.Winners[0].Head().ID == b.Order[0].ID:
			all.firstWon++
		}
	}
	return all
}

// check implements contract.System.Check.
func (r *rules) check(ctx context.Context) []string {
	all := r.playDuels(ctx)
	percent := func(some, of int) string { return fmt.Sprintf("%.0f%%", 100*float64(some)/float64(max(1, of))) }
	first := "The first mover"
	if r.Together {
		first = "The first to join"
	}
	decided := all.duels - all.drawn - all.unended
	report := []string{
		fmt.Sprintf("%s has no faults. It played %s between new characters who choose at random.", r.Name, rounds.Count(all.duels, "duel")),
		fmt.Sprintf("%s won %s of the %d that were won.", first, percent(all.firstWon, decided), decided),
		fmt.Sprintf("Draws: %d (%s).", all.drawn, percent(all.drawn, all.duels)),
		fmt.Sprintf("Mean length: %.1f rounds.", float64(all.rounds)/float64(max(1, all.duels))),
		fmt.Sprintf("Not ended by round %d: %d.", checkedRounds, all.unended),
	}
	list := func(lead string, wanted func(*rulebook.Move) bool, advice string) {
		if moves := lists.Filter(slices.Concat(r.Book.Moves, r.Answers), wanted); moves != nil {
			report = append(report, lead+": "+rounds.List(lists.Map(moves, func(m *rulebook.Move) string { return m.Name }))+"."+advice)
		}
	}
	list("Never allowed", func(m *rulebook.Move) bool { return !all.allowed[m] },
		" These duels use the sheet's defaults; to try another class or rank, change those for a moment.")
	list("Allowed, and left out of random play", func(m *rulebook.Move) bool { return all.allowed[m] && (m.Free || m.Amounts) }, "")
	list("Commands already", func(m *rulebook.Move) bool {
		return strings.HasPrefix(r.commandOf[m], "use ") && strings.Count(m.Name, " ") < 2
	}, " Players type !use before such a name.")
	if all.trouble != "" {
		report = append(report, "Seen in play: "+speech.Text(all.trouble).Plain())
	}
	if t := r.sandbox().Table(); r.Fit != nil {
		p := r.at(r.duel(t, false))
		if own := p.scopeOf(fighterOf(t, p.Entrants[0].ID)); own.number(r.Fit) == 0 {
			report = append(report, "A sheet with the defaults does not fit, so each player must make one with !new before they fight.")
		}
	}
	return append(report, r.Notes...)
}

// seeded is a host with dice of its own.
type seeded struct {
	rounds.Host
	dice *rand.Rand
}

func (s seeded) Draw(_ rounds.PersonID, _ string, sides int) int { return s.dice.IntN(sides) + 1 }

// try implements contract.System.Try. It gives a line for each round.
func (r *rules) try(seed uint64) (lines []string) {
	const mostRounds, mostBytes = 30, 20_000
	env := r.sandbox().Table().Env
	env.Host = seeded{env.Host, rand.New(rand.NewPCG(seed, 1))}
	f := r.duel(rounds.NewTable(env), true)
	ctx, stop := context.WithTimeout(context.Background(), time.Second/4)
	defer stop()
	verdict, played, _ := f.PlayOut(ctx, mostRounds)
	lines, bytes := []string{""}, 0
	for _, said := range f.Spoken() {
		sentence := speech.Text(said.Text).Plain()
		if bytes += len(sentence); bytes > mostBytes {
			break
		}
		if strings.HasPrefix(sentence, "Round ") {
			lines = append(lines, "")
		}
		lines[len(lines)-1] = strings.TrimSpace(lines[len(lines)-1] + " " + sentence)
	}
	end := fmt.Sprintf("It has not ended after %s.", rounds.Count(played, "round"))
	if verdict.Over {
		end = f.Clause(f.Ending(verdict)) + ". " + verdict.Afterword.Text
	}
	return append(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), strings.TrimSpace(speech.Text(end).Plain()))
}
