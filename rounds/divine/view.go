package divine

import (
	"fmt"
	"slices"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

func phase(t *rounds.Table) string {
	if len(worldOf(t).Open) == 0 {
		return rounds.None
	}
	return "combat"
}

// View implements rounds.Engine.
func (engine) View(t *rounds.Table) rounds.View {
	w := worldOf(t)
	view := rounds.View{Phase: phase(t), Summary: fmt.Sprintf("Week %d.", w.Rollovers+1)}
	beings := lists.FlatMap(allGods(t), func(g *god) []being { return g.household(t) })
	view.Members = members(t, beings)

	for _, f := range w.Open {
		view.Summary += " " + f.tally(t)
		view.Awaited = append(view.Awaited, f.awaited(t))
		if f.Clock.Running() {
			view.Due = append(view.Due, rounds.Due{What: "The bot rolls for " + f.defender(t).Head().Name, At: f.clock(t).End})
		}
	}
	if next := calendarOf(t).Next; !next.IsZero() {
		view.Due = append(view.Due, rounds.Due{What: "The rollover is", At: next})
	}
	switch {
	case len(w.Open) > 0:
		view.Fight, view.Next = w.Open[0].Number, "Others may !aid NAME"
	case beings == nil:
		view.Next = "!new god NAME makes you a god."
	default:
		view.Next = "There is no combat. !attack NAME opens one."
	}
	return view
}

func members(t *rounds.Table, beings []being) []rounds.Member {
	return lists.Map(beings, func(b being) rounds.Member { return member(t, b) })
}

func member(t *rounds.Table, b being) rounds.Member {
	core := b.core()
	m := rounds.Member{Ref: b.Head().Ref(), Player: t.PlayerNick(b), Notes: []string{fmt.Sprint("rank ", core.Rank)}}
	if g, ok := b.(*god); ok {
		m.Gauges = []rounds.Gauge{{Name: "ap", Value: g.AP}}
	} else {
		m.Notes = slices.Insert(m.Notes, 0, "exarch of "+godOf(t, b).Name)
	}
	if f := combatOf(t, b); f != nil {
		m.Team = f.sideOf(b).leader(t).Head().Name + "'s side"
	}
	if !core.present() {
		m.Out = string(core.State)
	}
	if core.State == wounded {
		m.Effects = append(m.Effects, string(wounded))
	}
	if core.Barred {
		m.Effects = append(m.Effects, "barred")
	}
	if core.Combats > 0 {
		m.Notes = append(m.Notes, rounds.Count(core.Combats, "combat"))
	}
	if core.Mod != 0 {
		m.Notes = append(m.Notes, fmt.Sprintf("mod %+d", core.Mod))
	}
	if p, ok := pledgeOf(t, b); ok {
		m.Notes = append(m.Notes, "pledged to "+t.Sheet(p.To).Head().Name)
	}
	return m
}

// tally gives both sides' totals so far.
func (f *combat) tally(t *rounds.Table) string {
	attack, _ := f.Attackers.total(t, f.Serial)
	defence, _ := f.Defenders.total(t, f.Serial)
	unrolled := " + 1d6"
	if f.Attackers.Die != 0 {
		unrolled = ""
	}
	told := fmt.Sprintf("%s stands at %d%s to %d + 1d6", f.title(t), attack, unrolled, defence)
	if f.Clock.Paused() {
		told += ", with its clock paused"
	}
	return told + "."
}

func (f *combat) awaited(t *rounds.Table) rounds.Awaited {
	defender := f.defender(t)
	return rounds.Awaited{Ref: defender.Head().Ref(), Player: t.PlayerNick(defender), Options: []rounds.Option{{Command: "roll combat"}}}
}

// sayPrompt gives the tally, and calls on the defender.
func (f *combat) sayPrompt(t *rounds.Table) {
	t.Sayf("%s", f.tally(t))
	told := f.prompt(t)
	if player := t.Root(f.defender(t)).Player; player != 0 && player != t.Speaker {
		told = speech.Alert(told)
	}
	t.Sayf("%s", told)
}

func (f *combat) prompt(t *rounds.Table) string {
	defender := f.awaited(t)
	if player := t.Root(f.defender(t)).Player; player != 0 {
		defender.Player = speech.Person(player, defender.Player)
	}
	told := rounds.View{Awaited: []rounds.Awaited{defender}}.SpokenPrompt() + " ends it"
	if f.Clock.Running() {
		told += ", or I roll " + contract.When(t, f.clock(t).End)
	}
	if f.Attackers.Die == 0 {
		return told + speech.Own(". An attacker may !roll combat, and others !aid NAME")
	}
	return told + speech.Own(". Others may !aid NAME")
}
