package arena

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/league"
)

// InputFor implements contract.Engine.
func (a *Arena) InputFor(c *rounds.Call, command *rounds.Command, arg *rounds.Arg) (input contract.Input) {
	fighters := func(suits func(Combatant) bool) func(rounds.Record) bool {
		return func(r rounds.Record) bool {
			fighter := a.rules.Combatant(c.Table, r)
			return fighter != nil && fighter.Head() == r.Head() && suits(fighter)
		}
	}
	fight := a.For(c)
	isFree := func(f Combatant) bool { return a.FightOf(c.Table, f) == 0 }
	isStanding := func(f Combatant) bool { return a.rules.Standing(c.Table, f) }
	switch arg {
	default:
		input.Parts = league.Parts(c, command, arg)
	case bookedArg:
		input.Parts = []contract.Input{
			{Label: "Who", Kind: "char"}, {Label: "Their rival", Kind: "char", Before: "vs"}, league.TitleInput(c.Table, "For a title", "for", nil),
		}
	case addedArg:
		input.Suits = fighters(func(f Combatant) bool {
			isWelcome := !fight.isFull() && (!fight.Conditions.isBout() || slices.Contains(fight.Conditions.Pair, f.Head().ID))
			return isWelcome && a.mayEnter(Visitor{c, f}, false) && !isShadowed(c.Table, f)
		})
	case a.kickedArg:
		input.Suits = fighters(func(f Combatant) bool { return fight.Holds(f.Head().ID) })
	case recoveredArg:
		input.Suits = fighters(func(f Combatant) bool {
			return c.CM && isFree(f) && !f.Head().Secret && a.rules.Wounded(c.Table, f)
		})
	case balancedArg:
		input.Label, input.Suits = "Who, or with none ticked the fight or everyone", fighters(isStanding)
	case healthArg:
		input.Suits = func(r rounds.Record) bool {
			body, ok := r.(Body)
			return ok && (command.Name == "heal" || body.Health().Value > 0)
		}
	case amountArg:
		if command.Name == "damage" {
			input.Label = "How much, and of what type if any, as in 2d6 fire"
		}
	case modifiedArg:
		input.Suits = fighters(func(f Combatant) bool { return command.Name == "mod" || fight.Holds(f.Head().ID) })
	case bonusesArg:
		input.Keys = lists.Map(a.rolls, func(kind RollKind) *rounds.Field { return &rounds.Field{Name: string(kind)} })
	case effectArg:
		input.Label = "Its name, such as Burning"
		if kept := conditionsOf(c.Table).All; len(kept) > 0 {
			input.Label = "Its name, or a condition: " + rounds.Some(lists.Map(kept, func(k Condition) string { return k.Name }), "or")
		}
	case termsArg:
		input.Keys = a.effectFields()
	}
	return input
}

// Closed implements contract.Engine. It has each tool once, and none that has an open move too.
func (a *Arena) Closed(t *rounds.Table, id rounds.ID) (closed []contract.Closed) {
	moves := a.rules.Moves(a.Of(t, t.Sheet(id)), combatant(t, id), false).Moves
	nameOf := func(m Move) string { return cmp.Or(m.Tool, m.Verb) }
	for _, same := range lists.Group(moves, nameOf) {
		if !slices.ContainsFunc(same, func(m Move) bool { return m.Closed == nil }) {
			reason := speech.Text(rounds.Spoken(same[0].Closed)).FirstSentence().Plain()
			closed = append(closed, contract.Closed{Name: nameOf(same[0]), Reason: strings.TrimSuffix(reason, ".")})
		}
	}
	return closed
}

var titles = []contract.Option{
	{Value: "add", Label: "Add to the fight"}, {Value: "damage", Label: "Damage"}, {Value: "heal", Label: "Heal"},
	{Value: "effect", Label: "Put on an effect"}, {Value: "condition", Label: "Keep a condition"},
	{Value: "mod", Label: "Modify a roll"}, {Value: "recover", Label: "Restore"},
	{Value: "kick", Label: "Put out of the fight"}, {Value: "balance", Label: "Who would win?"},
	{Value: "pause", Label: "Pause the clocks"}, {Value: "resume", Label: "Resume the clocks"},
	{Value: "lock", Label: "Let nobody else join"}, {Value: "unlock", Label: "Let others join"},
	{Value: "auto", Label: "Answer without asking me"}, {Value: "away", Label: "Skip me while I am away"},
}
