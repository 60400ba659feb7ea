package arena

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollbot/rounds"
)

// View implements rounds.Engine.
func (a *Arena) View(t *rounds.Table) rounds.View {
	prompt, view := a.prompt(t), a.standing(t)
	view.Awaited, view.Next = prompt.Awaited, prompt.Next
	if skip, waits := skipAfter.In(t), clocksOf(t).Waits; skip > 0 && len(waits) > 0 && !Current(t).Paused {
		longest := slices.MinFunc(waits, func(a, b *wait) int { return a.Since.Compare(b.Since) })
		view.Due = []rounds.Due{{What: t.Sheet(longest.Fighter).Head().Name + " is skipped", At: longest.Since.Add(skip)}}
	}
	return view
}

// Fights implements rounds.Engine.
func (a *Arena) Fights(t *rounds.Table) (open []int, live bool) {
	if fight := Current(t); fight.Open() {
		return []int{fight.Number}, fight.Begun()
	}
	return nil, false
}

// standing is the view without who is awaited.
func (a *Arena) standing(t *rounds.Table) rounds.View {
	fight := Current(t)
	view := rounds.View{Fight: fight.Number, Round: fight.Round, Phase: rounds.None, Summary: "There is no fight."}
	if !fight.Open() {
		return view
	}
	view.Phase, view.Summary = "joining", "A fight is open."
	for _, c := range Everyone(t) {
		e := fight.Entrant(c.Head().ID)
		member := rounds.Member{Ref: c.Head().Ref(), Player: t.PlayerNick(c), Team: c.Core().Team, NPC: t.KindOf(c).NPC}
		switch {
		case e.Left:
			member.Out = "left"
		case e.Late:
			member.Out = "enters next round"
		case !a.rules.Standing(t, c):
			member.Out = "down"
		}
		member.Effects = modifierNotes(c, e)
		view.Members = append(view.Members, member)
	}
	a.rules.Describe(t, &view)
	if fight.Paused {
		view.Summary += " The clocks are paused."
	}
	return view
}

// prompt is a view of just who is awaited.
func (a *Arena) prompt(t *rounds.Table) rounds.View {
	t.Budget.Finalize()
	switch fight := Current(t); {
	case !fight.Open():
		return rounds.View{Next: a.rules.Idle()}
	case fight.Stalled:
		return rounds.View{Next: fmt.Sprintf("Nobody was asked anything in round %d. !next goes on.", fight.Round)}
	case fight.Halted:
		return rounds.View{Next: "That is all that one line may set off. !next goes on."}
	case fight.Begun():
		return rounds.View{Awaited: a.awaited(t, a.questions(t))}
	case fight.Challenged != 0:
		return rounds.View{Next: rounds.Bold(t.Nick(fight.Challenged)) + ": !join to accept"}
	case !a.contested(t):
		return rounds.View{Next: "Anyone: !join, or !join TEAM"}
	default:
		return rounds.View{Next: "More may !join. Any fighter: !begin"}
	}
}

func (a *Arena) awaited(t *rounds.Table, questions []Question) []rounds.Awaited {
	awaited := make([]rounds.Awaited, len(questions))
	for i, q := range questions {
		c := combatant(t, q.Fighter)
		awaited[i] = rounds.Awaited{Ref: c.Head().Ref(), Player: t.PlayerNick(c)}
		if i == 0 || !t.Budget.Spent() {
			awaited[i].Options = a.rules.Options(t, q.Fighter)
			continue
		}
		// All who are asked at once have the same question.
		for _, option := range awaited[0].Options {
			if option.General != "" || !strings.Contains(option.Command, " ") {
				awaited[i].Options = append(awaited[i].Options, rounds.Option{Command: cmp.Or(option.General, option.Command)})
			}
		}
	}
	return awaited
}

// Facts returns the fields of "fight". order says what the order is of.
func (a *Arena) Facts(phases, order string) []*rounds.Field {
	return []*rounds.Field{
		rounds.Fact("phase", phases, func(t *rounds.Table) string { return a.standing(t).Phase }),
		rounds.Fact("round", "The round, from 1.", func(t *rounds.Table) string { return strconv.Itoa(Current(t).Round) }),
		rounds.Fact("waiting", "Who is awaited, in join order.", func(t *rounds.Table) string {
			var names []string
			for _, q := range a.questions(t) {
				names = append(names, t.Sheet(q.Fighter).Head().Name)
			}
			return rounds.List(names)
		}),
		rounds.Fact("order", order, func(t *rounds.Table) string {
			var names []string
			for _, place := range a.standing(t).Order {
				names = append(names, place.Name)
			}
			return rounds.List(names)
		}),
	}
}
