package arena

import (
	"rollbot/internal/lists"
	"rollbot/rounds"
)

// ErrNoCharacter refuses a command that is for the speaker's character.
var ErrNoCharacter = rounds.Refusef("You have no character. Joining a fight makes one, and so does !new char NAME.")

var recoveredArg = &rounds.Arg{Name: "NAME", Many: true, Optional: true, Or: "all", Noun: "character"}

// Recovered is the event of a fighter whom Rules.Restore has restored.
const Recovered rounds.EventKind = "recovered"

func (a *Arena) recoverCommand() *rounds.Command {
	return &rounds.Command{
		Name: "recover", Args: []*rounds.Arg{recoveredArg}, Tool: true,
		Summary:  "Restores your character to full strength, outside a fight. A CM may name others, or all.",
		Examples: []string{"recover", "recover Ann, Goblin*", "recover all"},
		Run:      a.recover,
	}
}

func (a *Arena) recover(c *rounds.Call) error {
	named := c.Sheets(recoveredArg)
	switch {
	case c.Has(recoveredArg) && !c.CM:
		return rounds.Refusef("Only a CM may name who recovers. For your own character, type just !recover")
	case c.Has(recoveredArg):
		c.Override = true
	case c.Character() == nil:
		return ErrNoCharacter
	default:
		named = []rounds.Record{c.Character()}
	}
	if named == nil {
		return a.recoverAll(c)
	}
	candidates, err := a.combatants(c.Table, named)
	if err != nil {
		return err
	}
	var fighters []Combatant
	for _, fighter := range candidates {
		if a.FightOf(c.Table, fighter) != 0 {
			return rounds.Refusef("%s has joined a fight, and can !recover once it ends.", fighter.Head().Name)
		}
		a.rules.Restore(c.Table, fighter)
		if err := a.rules.Unfit(c.Table, fighter); err == nil {
			fighters = append(fighters, fighter)
		} else if len(named) == 1 {
			return err
		}
	}
	switch len(fighters) {
	case 0:
		return rounds.Refusef("None of them is alive to recover.")
	case 1:
		c.Sayf("%s recovers: %s.", fighters[0].Head(), a.rules.Strength(c.Table, fighters[0]))
	default:
		c.Sayf("%s recover.", rounds.Named(fighters, "and"))
	}
	return nil
}

func (a *Arena) recoverAll(c *rounds.Call) error {
	var recovered, fighting []Combatant
	for _, fighter := range Characters(c.Table) {
		if a.FightOf(c.Table, fighter) != 0 {
			fighting = append(fighting, fighter)
		} else if a.rules.Wounded(c.Table, fighter) {
			a.rules.Restore(c.Table, fighter)
			recovered = append(recovered, fighter)
		}
	}
	switch {
	case recovered != nil:
		c.Sayf("%s.", rounds.Agreeing(recovered, "recovers", "recover"))
	case fighting == nil:
		c.Sayf("Everyone is at full strength.")
	}
	if fighting != nil {
		c.Sayf("%s in a fight, and must wait until it ends.", rounds.Agreeing(fighting, "is", "are"))
	}
	return nil
}

// Characters returns all sheets of the playable kinds.
func Characters(t *rounds.Table) []Combatant {
	kinds := lists.Filter(t.Game.Kinds, func(k *rounds.Kind) bool { return k.Playable })
	return lists.FlatMap(kinds, func(k *rounds.Kind) []Combatant { return rounds.Only[Combatant](t.All(k.Name)) })
}
