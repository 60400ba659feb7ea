package arena

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

// View implements rounds.Engine. Of several fights with none in focus, it only
// lists them, and who is awaited.
func (a *Arena) View(t *rounds.Table) rounds.View {
	open := a.All(t)
	if len(open) < 2 || t.Focus != 0 {
		return a.Shown(t).view()
	}
	awaited := lists.FlatMap(open, func(f *Fight) []rounds.Awaited { return f.prompt().Awaited })
	return rounds.View{Summary: listing(open), Awaited: awaited}
}

// Shown returns the fight that the table's view and its facts tell of.
func (a *Arena) Shown(t *rounds.Table) *Fight {
	if open := a.All(t); len(open) == 1 && t.Focus == 0 {
		return open[0]
	}
	return a.focused(t)
}

func (f *Fight) view() rounds.View {
	prompt, view := f.prompt(), f.snapshot()
	view.Awaited, view.Next = prompt.Awaited, prompt.Next
	if skip, waits := f.timeToSkip(), f.clocks().Waits; skip > 0 && len(waits) > 0 && !f.Paused {
		longest := slices.MinFunc(waits, func(a, b *wait) int { return a.Since.Compare(b.Since) })
		view.Due = []rounds.Due{{What: f.Sheet(longest.Fighter).Head().Name + " is skipped", At: longest.Since.Add(skip)}}
	}
	return view
}

// Fights implements rounds.Engine.
func (a *Arena) Fights(t *rounds.Table) (open []int, live bool) {
	for _, fight := range a.All(t) {
		open = append(open, fight.Number)
		live = live || fight.Begun()
	}
	return open, live
}

// snapshot returns the view without who is awaited.
func (f *Fight) snapshot() rounds.View {
	view := rounds.View{Fight: f.Number, Round: f.Round, Phase: rounds.None, Summary: "There is no fight."}
	if !f.Open() {
		return view
	}
	view.Phase, view.Summary = "joining", "A fight is open."
	view.Members = lists.Map(f.Everyone(), func(c Combatant) rounds.Member { return f.member(c, f.Entrant(c.Head().ID)) })
	f.rules.Describe(f, &view)
	if terms := f.Conditions.words(); terms != "" {
		view.Summary = strings.TrimSuffix(view.Summary, ".") + terms + "."
	}
	if f.Locked {
		view.Summary += " Nobody else may join."
	}
	if f.Paused {
		view.Summary += " The clocks are paused."
	}
	return view
}

func (f *Fight) member(c Combatant, e *Entrant) rounds.Member {
	member := rounds.Member{Ref: c.Head().Ref(), Player: f.PlayerNick(c), Team: c.Core().Team, NPC: f.KindOf(c).NPC}
	switch {
	case e.Left:
		member.Out = outLeft
	case e.Late:
		member.Out = outLate
	case !f.rules.Standing(f.Table, c):
		member.Out = outDown
	}
	member.Effects = f.EffectNotes(c, member.ID)
	return member
}

// prompt is a view of just who is awaited.
func (f *Fight) prompt() rounds.View {
	f.Budget.Finalize()
	switch {
	case !f.Open():
		return rounds.View{Next: f.rules.Idle()}
	case f.Stalled:
		return rounds.View{Next: fmt.Sprintf("Nobody was asked anything in round %d. !next goes on.", f.Round)}
	case f.Ruling != "":
		return rounds.View{Next: speech.CallCM(f.cmToCall()) + ": rule on " + f.Ruling + ", and then !next"}
	case f.Halted:
		return rounds.View{Next: "That is all that one line may set off. !next goes on."}
	case f.Begun():
		return rounds.View{Awaited: f.awaited(f.asked())}
	case f.invited() != nil:
		return rounds.View{Next: speech.Call(lists.Map(f.invited(), f.person)...) + ": !join to accept, or !decline"}
	case f.isChallenge():
		return rounds.View{Next: speech.CallCM(f.cmToCall()) + ": !add those who have no player"}
	case len(f.arena.All(f.Table)) > 1:
		return rounds.View{Next: fmt.Sprintf("Anyone: !join fight%d. Any fighter: !begin", f.Number)}
	case !f.Contested():
		return rounds.View{Next: "Anyone: !join, or !join TEAM"}
	default:
		return rounds.View{Next: "More may !join. Any fighter: !begin"}
	}
}

// cmToCall returns the nick of the fight's CM, unless they have just spoken.
func (f *Fight) cmToCall() string {
	if f.CM == 0 || f.CM == f.Speaker {
		return ""
	}
	return f.person(f.CM)
}

// person returns someone's nick as a call takes it.
func (f *Fight) person(id rounds.PersonID) string {
	return speech.Person(id, f.Nick(id))
}

// asked returns the questions that the fight waits for, and then those that may be answered early.
func (f *Fight) asked() []Question {
	questions := f.questions()
	if questions != nil {
		for _, id := range f.rules.AlsoAsked(f) {
			questions = append(questions, Question{Fighter: id})
		}
	}
	return questions
}

func (f *Fight) awaited(questions []Question) []rounds.Awaited {
	awaited, cm := make([]rounds.Awaited, len(questions)), f.cmToCall()
	for i, q := range questions {
		c := combatant(f.Table, q.Fighter)
		awaited[i] = rounds.Awaited{Ref: c.Head().Ref(), Player: f.PlayerNick(c), CM: cm}
		if i == 0 || !f.Budget.Spent() {
			awaited[i].Options = f.options(c)
			if c.Head().Hidden {
				awaited[i].Options = lists.Map(awaited[i].Options, generalForm)
			}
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

// generalForm names no power.
func generalForm(o rounds.Option) rounds.Option {
	return rounds.Option{Command: cmp.Or(o.General, o.Command), Hint: o.Hint}
}

// Facts returns the fields of "fight". order says what the order is of.
func (a *Arena) Facts(phases, order string) []*rounds.Field {
	return []*rounds.Field{
		rounds.Fact("phase", phases, func(t *rounds.Table) string { return a.Shown(t).snapshot().Phase }),
		rounds.Fact("round", "The round, from 1.", func(t *rounds.Table) string { return strconv.Itoa(a.Shown(t).Round) }),
		rounds.Fact("waiting", "Who is awaited, in join order.", func(t *rounds.Table) string {
			return rounds.List(lists.Map(a.Shown(t).questions(), func(q Question) string { return t.Sheet(q.Fighter).Head().Name }))
		}),
		rounds.Fact("order", order, func(t *rounds.Table) string {
			return rounds.List(lists.Map(a.Shown(t).snapshot().Order, func(p rounds.Place) string { return p.Name }))
		}),
	}
}
