package arena

import (
	"slices"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/rounds"
)

// Shortcuts implements contract.Engine.
func (a *Arena) Shortcuts(c *rounds.Call) contract.Shortcuts {
	if !a.engaged(c) {
		return contract.Shortcuts{}
	}
	fight := a.For(c)
	actor := fight.Answering(c)
	// These are no aliases, since other bots have a quit.
	s := contract.Shortcuts{Engaged: true, Awaited: actor != nil, Words: []contract.Shortcut{
		{Name: "quit", Command: "leave"}, {Name: "forfeit", Command: "leave"}, {Name: "concede", Command: "leave"},
		{Name: "score", Command: "status", Alone: true}, {Name: "scores", Command: "status", Alone: true},
		{Name: "draw", Command: "truce", Alone: true}, {Name: "tie", Command: "truce", Alone: true},
		{Name: "oops", Command: "undo", Remark: true}, {Name: "whoops", Command: "undo", Remark: true},
		{Name: "takeback", Command: "undo", Remark: true}, {Name: "timeout", Command: "pause", Remark: true},
		{Name: "break", Command: "pause", Alone: true},
	}}
	if fight.Number != 0 && !fight.Begun() && fight.hasFighterOf(c.Speaker) {
		s.Words = append(s.Words,
			contract.Shortcut{Name: "cancel", Command: "leave", Alone: true},
			contract.Shortcut{Name: "withdraw", Command: "leave", Alone: true})
	}
	if actor == nil {
		actor, _ = fight.Actor(c)
	}
	if actor != nil {
		addShortcuts(&s, a.rules.Moves(fight, actor, true))
	}
	if (actor == nil || fight.questions() == nil) && len(a.challenging(c)) > 0 {
		s.Yes, s.No = "join", "decline"
	}
	return s
}

func addShortcuts(s *contract.Shortcuts, list MoveList) {
	var words []contract.Shortcut
	for _, m := range list.Moves {
		var tool string
		if m.Naming != Unnamed {
			tool = ` "` + m.Tool + `"`
		}
		shortcut := contract.Shortcut{Name: m.Tool, Command: m.Command + tool}
		if m.OnSelf != "" {
			shortcut.OnSelf = m.OnSelf + tool
		}
		if m.Shortcut && !slices.ContainsFunc(s.Tools, func(taken contract.Shortcut) bool { return taken.Name == m.Tool }) {
			s.Tools = append(s.Tools, shortcut)
		}
		for _, shortcut.Name = range m.Words {
			words = append(words, shortcut)
		}
	}
	s.Tools = append(s.Tools, words...)
	if yes := list.answer(Yes); yes != nil {
		s.Yes = yes.Command
	}
	if no := list.answer(No); no != nil {
		s.No = no.Command
	}
}

// engaged reports whether the speaker is in a fight, or challenged to one.
func (a *Arena) engaged(c *rounds.Call) bool {
	if c.As != nil {
		return a.Of(c.Table, c.As).Holds(c.Root(c.As).ID)
	}
	return len(a.challenging(c)) > 0 || a.ofActiveNPC(c) != nil || a.fightOfPlayer(c.Table, c.Speaker) != nil
}

// fightOfPlayer returns a fight in which a player has a fighter who has not left, or nil.
func (a *Arena) fightOfPlayer(t *rounds.Table, player rounds.PersonID) *Fight {
	return lists.First(a.All(t), func(f *Fight) bool { return f.hasFighterOf(player) })
}

// Challenge implements contract.Engine.
func (a *Arena) Challenge(c *rounds.Call, name string) string {
	rival := personCalled(c, name)
	if rival == 0 || c.As != nil || rival == c.Speaker || a.fightOfPlayer(c.Table, rival) != nil {
		return ""
	}
	return `fight "` + contract.Handle(c.Table, rival) + `"`
}
