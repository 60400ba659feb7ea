package arena

import (
	"slices"

	"rollbot/internal/budget"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

// settle plays on until somebody must answer, and says who.
func (f *Fight) settle() {
	if f.Conditions.isMatch() {
		f.followMatch()
	}
	f.playOn()
	before := len(f.clocks().Waits)
	asksAnew := f.updateClocks()
	if !f.Open() || !f.concernedByCommand() {
		return
	}
	if f.Speaker != 0 && (asksAnew || len(f.clocks().Waits) < before || slices.ContainsFunc(f.SpokenEvents(), f.movesOn)) {
		f.clocks().LastMove = f.Now
	}
	// Those who were asked together have their prompt already.
	waits := f.clocks().Waits
	isPlayers := func(w *wait) bool { return f.Sheet(w.Fighter).Head().Player != 0 }
	leftToCM := len(waits) < before && f.cmToCall() != "" && !slices.ContainsFunc(waits, isPlayers)
	// A list of moves just after a secret one would read as if it told something.
	isBrief := f.Crowded() || f.arena.traits.SecretMoves != nil
	switch {
	case asksAnew || leftToCM || len(waits) == 0 || len(waits) == 1 && before > 1 && !isBrief:
		f.SayPrompt(f.prompt())
	case len(waits) == 1 && before > 1 && isPlayers(waits[0]):
		f.Sayf("%s", speech.Alert(speech.Call(f.person(f.Sheet(waits[0].Fighter).Head().Player))+": only you are left."))
	case len(waits) == 1:
		f.Sayf("%s", speech.Prompt(f.prompt().SpokenPrompt()))
	case len(waits) == 2 || f.Speaker == 0 || len(waits) == before:
		awaited := lists.Map(waits, f.waitedFor)
		f.Sayf("%s", speech.Prompt("Waiting for "+rounds.Some(speech.Folded(rounds.Names(awaited)), "and")+"."))
	}
}

// movesOn reports whether an event gets the fight on, although it answers no question. What
// one player can do again and again, such as locking it or changing their mind, does not.
func (f *Fight) movesOn(e rounds.Event) bool {
	switch e.Kind {
	case rounds.FightOpened, rounds.FightResumed, rounds.RoundBegan, rounds.Damaged, rounds.Healed, wentOn, effectBegan:
		return e.Fight == f.Number
	case rounds.FightJoined:
		player := f.Sheet(e.Actor.ID).Head().Player
		return e.Fight == f.Number && (player == 0 || len(f.fightersOf(player)) == 1)
	}
	return false
}

// Crowded reports whether a fight has so many in it that its moves are told in fewer words.
func (f *Fight) Crowded() bool {
	const few = 4
	return len(f.Entrants) > few
}

// playOn makes steps until somebody must answer, or the fight halts or ends. It
// returns within two rounds, since a round that asks nobody stalls.
func (f *Fight) playOn() {
	for f.Begun() {
		if verdict := f.rules.Verdict(f); verdict.Over {
			f.finish(verdict)
			return
		}
		if f.HasLatecomers {
			f.noteOutlasting(f.Standing())
		}
		if f.AwaitsNext() {
			return
		}
		f.Budget.NextStep()
		f.Budget.Spend(budget.Key * budget.Work(len(f.Entrants)))
		switch f.rules.Step(f) {
		case Moved:
		case RoundOver:
			f.closeRound()
		case Waiting:
			skippedOne := f.skipAbsent()
			if !skippedOne {
				f.Asked = true
				return
			}
		}
		// Each line makes one step at least, so that //next always gets on.
		f.Halted = f.Budget.Spent() && !f.Stalled
	}
}

// concernedByCommand reports whether the command had to do with the fight or
// with someone in it.
func (f *Fight) concernedByCommand() bool {
	return slices.ContainsFunc(f.SpokenEvents(), func(e rounds.Event) bool { return e.Fight == f.Number })
}

func (f *Fight) openRound() {
	f.Round++
	f.Asked, f.Stalled, f.Halted, f.Ticked = false, false, false, 0
	f.NPCFought = f.NPCFought || f.hasNPCSide()
	for _, e := range f.Entrants {
		e.Late = e.Late && e.Left
	}
	began := rounds.Event{Kind: rounds.RoundBegan, Amount: f.Round}
	if f.Round == 1 && !f.simulated {
		f.rank()
		began.View = new(f.snapshot()) // Later rounds start as the last one ended.
	}
	f.Emit(began)
	f.rules.StartRound(f)
}

func (f *Fight) closeRound() {
	f.endCMEffects()
	f.dismissOverdue()
	f.Emit(rounds.Event{Kind: rounds.RoundEnded, Amount: f.Round, View: new(f.snapshot())})
	f.Stalled = !f.Asked
	if !f.Stalled {
		f.openRound()
	}
}
