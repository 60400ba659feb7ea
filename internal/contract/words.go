package contract

// Words are how a game's players speak, for the stage that reads their lines.
type Words struct {
	// Shared are spellings of the game's commands that other bots in a room may have too.
	Shared []string
	// Newer are spellings that a player's power may have answered to before they were commands, even by
	// the last word of its name. It still goes first. They count as Shared.
	Newer []string
	// ForPlayers holds, for a CM's command, advice for a player who types it.
	ForPlayers map[string]string
	// Kinds holds other words, in lower case, for the kind of a new sheet. A table may take them for kinds of its own.
	Kinds map[string]string
	// BetweenFights holds, for a move, the command that it stands for from someone who is in no fight.
	BetweenFights map[string]string
	// Commonest are the commands for a network's own menu, which has those of the default game.
	Commonest []string
	// Hostile is the command that amounts to a challenge, from someone who is in no fight.
	Hostile string
	// FieldOf, if set, returns the field of which a bare word is a value, after
	// the name of a new sheet of some kind. It returns nothing for any other word.
	FieldOf func(kind, word string) string
}

// Shortcuts are what a speaker may type in place of a command, as things stand.
type Shortcuts struct {
	// Engaged is set if they are in a fight, or challenged to one. Others have no shortcuts.
	Engaged bool
	// Awaited is set if the fight waits for them, so that a part of a tool's name will do.
	Awaited bool
	// Tools go by the names of their powers and items, and Words by one plain word.
	Tools, Words []Shortcut
	// Yes and No are the commands that those words stand for, if any.
	Yes, No string
}

// Shortcut is a name that may start a line in place of a command.
type Shortcut struct {
	Name, Command string
	// OnSelf, if set, is the command for when the speaker aims it at themselves.
	OnSelf string
	// Alone is set if it counts only with nothing after it.
	Alone bool
	// Remark is set if whatever follows it is only talk.
	Remark bool
}
