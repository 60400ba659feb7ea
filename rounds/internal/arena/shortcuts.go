package arena

import (
	"slices"

	"rollbot/internal/contract"
	"rollbot/rounds"
)

// Tool is a power or an item, with the command that puts it to use now.
type Tool = contract.Shortcut

// Shortcuts implements contract.Engine.
func (a *Arena) Shortcuts(c *rounds.Call) contract.Shortcuts {
	if !a.engaged(c) {
		return contract.Shortcuts{}
	}
	fight := a.For(c)
	actor := fight.Answering(c)
	// These are no aliases, since other bots have a quit.
	s := contract.Shortcuts{Engaged: true, Awaited: actor != nil, Words: words("leave", "quit", "forfeit", "concede")}
	if fight.Number != 0 && !fight.Begun() && fight.hasFighterOfSpeaker(c) {
		s.Words = append(s.Words,
			contract.Shortcut{Name: "cancel", Command: "leave", Alone: true},
			contract.Shortcut{Name: "withdraw", Command: "leave", Alone: true})
	}
	if actor == nil {
		actor, _ = fight.Actor(c)
	}
	if actor != nil {
		s.Tools = a.rules.Tools(fight, actor)
	}
	if actor != nil && fight.questions() != nil {
		s.Yes, s.No = a.rules.YesAndNo(fight, actor.Head().ID)
	} else if len(a.challenging(c)) > 0 {
		s.Yes, s.No = "join", "decline"
	}
	if s.Yes == rounds.Dodge {
		s.Words = append(s.Words, words(rounds.Dodge, "block", "guard", "parry")...)
	}
	return s
}

func words(command string, names ...string) (shortcuts []contract.Shortcut) {
	for _, name := range names {
		shortcuts = append(shortcuts, contract.Shortcut{Name: name, Command: command})
	}
	return shortcuts
}

// engaged reports whether the speaker is in a fight, or challenged to one.
func (a *Arena) engaged(c *rounds.Call) bool {
	if c.As != nil {
		return a.Of(c.Table, c.As).Holds(c.Root(c.As).ID)
	}
	return len(a.challenging(c)) > 0 || a.ofActiveNPC(c) != nil || a.isFighting(c.Table, c.Speaker)
}

func (a *Arena) isFighting(t *rounds.Table, player rounds.PersonID) bool {
	return slices.ContainsFunc(a.All(t), func(f *Fight) bool { return f.hasFighterOf(player) })
}

// Challenge implements contract.Engine.
func (a *Arena) Challenge(c *rounds.Call, name string) string {
	rival := personCalled(c, name)
	if rival == 0 || c.As != nil || rival == c.Speaker || a.isFighting(c.Table, rival) {
		return ""
	}
	return `fight "` + contract.Handle(c.Table, rival) + `"`
}
