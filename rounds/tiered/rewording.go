package tiered

import (
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// Tools implements arena.Rules.
func (rules) Tools(fight *arena.Fight, c arena.Combatant) []arena.Tool {
	var tools []arena.Tool
	for _, it := range carriedBy(fight.Table, avatarsOf(fight.Table, c.(character))...) {
		switch name := ` "` + it.Name + `"`; {
		case it.consumable():
			tools = append(tools, arena.Tool{Name: it.Name, Command: "use" + name})
		case it.Attack != "" || it.Damage != "":
			tools = append(tools, arena.Tool{Name: it.Name, Command: "attack" + name})
		case it.Reaction != "":
			tools = append(tools, arena.Tool{Name: it.Name, Command: "prepare" + name})
		}
	}
	return tools
}

// YesAndNo has none: no turn is such a question.
func (rules) YesAndNo(*arena.Fight, rounds.ID) (yes, no string) {
	return "", ""
}

// AlsoAsked has none: one takes a turn at a time.
func (rules) AlsoAsked(*arena.Fight) []rounds.ID {
	return nil
}

// impliedTarget returns the only avatar of the actor's enemies, or else the one that they last attacked.
func impliedTarget(c *rounds.Call) rounds.Record {
	fight := fights.For(c)
	ch, err := fight.Actor(c)
	if err != nil {
		return nil
	}
	enemies, turn := avatarsOfAll(c.Table, fight.Enemies(ch)), orderOf(fight).Turn
	for _, enemy := range enemies {
		if len(enemies) == 1 || turn.Of == ch.Head().ID && turn.Target == enemy.ID {
			return enemy
		}
	}
	return nil
}
