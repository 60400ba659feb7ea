package classic

import (
	"slices"

	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// Tools implements arena.Rules.
func (rules) Tools(fight *arena.Fight, c arena.Combatant) []arena.Tool {
	r, f := roundOf(fight), c.(*fighter)
	turn := r.turnOf(f.ID)
	var tools, healing []arena.Tool
	for _, p := range append(f.powers(fight.Table), fists(fight.Table)) {
		name := ` "` + p.Name + `"`
		declared := turn != nil && r.Phase == resolving && turn.pending() && turn.Plan.Power == p.ID
		tool := arena.Tool{Name: p.Name, Command: "use" + name}
		switch {
		case r.offerTo(fight, f.ID) == askCounter:
			tool.Command = "counter" + name
		case declared && turn.Plan.Action == holding:
			tool.Command = "release"
		case p.isWeapon():
			tool.Command, tool.OnSelf = "attack"+name, tool.Command
		}
		tools = append(tools, tool)
		if p.Heal != "" && !p.isWeapon() {
			healing = append(healing, arena.Tool{Name: "heal", Command: tool.Command})
		}
	}
	if len(healing) == 1 {
		return append(tools, healing...)
	}
	return tools
}

// YesAndNo implements arena.Rules.
func (rules) YesAndNo(fight *arena.Fight, id rounds.ID) (yes, no string) {
	switch r := roundOf(fight); {
	case r.offerTo(fight, id) != "":
		return string(r.offerTo(fight, id)), takeCommand.Name
	case r.asking() == askRoll && r.Order[r.Done] == id:
		return string(askRoll), ""
	}
	return "", ""
}

// impliedTarget returns the actor's only enemy, or else the one whom they have declared on.
func impliedTarget(c *rounds.Call) rounds.Record {
	fight := fights.For(c)
	f := mustActor(c, fight)
	enemies := fight.Enemies(f)
	if turn := roundOf(fight).turnOf(f.ID); len(enemies) > 1 && turn != nil {
		enemies = slices.DeleteFunc(enemies, func(enemy arena.Combatant) bool { return !slices.Contains(turn.Plan.Targets, enemy.Head().ID) })
	}
	if len(enemies) != 1 {
		return nil
	}
	return enemies[0]
}
