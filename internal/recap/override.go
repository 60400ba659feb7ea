package recap

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/journal"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

// bendsRules reports whether an entry is an override in a story's sense: forced
// dice, an undo, acting for a player, or a change to someone who is in a fight.
// The journal's own flag is set for all of a CM's work. The roster must be as it
// was before the entry.
func (r *roster) bendsRules(entry *journal.Entry) bool {
	switch {
	case !entry.Override:
		return false
	case entry.Struck != nil || entry.Restored != nil:
		return true
	case r.isAnothers(entry, entry.Character):
		return entry.Events != nil || r.makesMove(entry)
	}
	return r.editsFighter(entry) || r.intervenes(entry)
}

// editsFighter looks at all of an entry's events, since what an edit sets off is stored before it.
func (r *roster) editsFighter(entry *journal.Entry) bool {
	return slices.ContainsFunc(entry.Events, func(e rounds.Event) bool {
		// An NPC's standing answers are a way to run it.
		runsNPC := e.What == "auto" && r.find(entry.Game, e.Actor).root().player == ""
		return (e.Kind == rounds.SheetEdited && !runsNPC || e.Kind == rounds.SheetDeleted) && r.touchesFighter(entry.Game, e)
	})
}

// intervenes looks only at an entry's first events. The rest are the game playing on.
func (r *roster) intervenes(entry *journal.Entry) bool {
	for _, e := range entry.Events {
		switch e.Kind {
		case journal.DiceForced:
			return e.New != ""
		case artifactEvent:
			return e.What == given && r.isAnothers(entry, e.Actor)
		case rounds.SheetMade, rounds.Damaged, rounds.Healed, modified, combatModified, effectBegan, effectEnded:
			if r.touchesFighter(entry.Game, e) {
				return true
			}
		default:
			return false
		}
	}
	return false
}

// isAnothers reports whether a character has a player, who did not give the entry's command.
func (r *roster) isAnothers(entry *journal.Entry, character rounds.Ref) bool {
	s := r.find(entry.Game, character)
	return s.root().player != "" && !s.isPlayedBy(entry.Person, entry.Nick)
}

// makesMove reports whether a line holds a command of its game that is no look-up.
// An answer that is kept for later leaves no event to tell it by.
func (r *roster) makesMove(entry *journal.Entry) bool {
	typed := strings.ToLower(withoutFlavour(entry.Line, entry.Label))
	words := strings.FieldsFunc(typed, func(c rune) bool { return c == ' ' || c == '!' || c == '/' })
	return slices.ContainsFunc(gameNamed(r.games, entry.Game).Commands, func(command *rounds.Command) bool {
		return !command.Lookup && slices.ContainsFunc(words, func(word string) bool {
			return word == command.Name || slices.Contains(command.Aliases, word)
		})
	})
}

func (r *roster) touchesFighter(game string, e rounds.Event) bool {
	slow := isSlow(gameNamed(r.games, game))
	return slices.ContainsFunc(append([]rounds.Ref{e.Actor}, e.Targets...), func(ref rounds.Ref) bool {
		s := r.find(game, ref)
		if !slow {
			return s.isFighting() || e.Fight != 0 && ref.ID == e.Actor.ID && ref.ID != 0
		}
		// An exarch stays out of its god's combats, but a Valkyrie rides in her god's wars.
		return s.fight != nil && !s.fight.over || r.isAtWar(game, s.supports)
	})
}

func (r *roster) isAtWar(game, god string) bool {
	for _, f := range r.open {
		if f.game == game && slices.ContainsFunc(f.entrants, func(s *sheet) bool { return s.name == god }) {
			return true
		}
	}
	return false
}

var changeInWords = regexp.MustCompile(`\b(\pL+) (\pL+ → \pL+)`)

// announceHiddenEdits puts, in place of each edit of hidden numbers, what the
// room was told of it. An edit that the room did not hear of stays secret.
func (r *roster) announceHiddenEdits(entry *journal.Entry) {
	isHidden := func(e rounds.Event) bool {
		return e.Kind == rounds.SheetEdited && e.Audience != rounds.ToRoom && len(e.Targets) > 0
	}
	if !slices.ContainsFunc(entry.Events, isHidden) {
		return
	}
	var replies []string
	for _, reply := range entry.Replies {
		if reply.Audience == rounds.ToRoom {
			replies = append(replies, reply.Text)
		}
	}
	heard := strings.Join(replies, " ")
	for i, e := range entry.Events {
		if !isHidden(e) || !strings.Contains(heard, " "+e.What) {
			continue
		}
		name := e.Targets[0].Name
		_, after, named := strings.Cut(heard, name)
		// The roster has met no sheet that was always secret.
		if s := r.sheets[sheetKey{entry.Game, e.Actor.ID}]; s == nil || !named && !s.isFighting() {
			continue
		}
		text := fmt.Sprintf("%s's %s changes.", speech.Name(name), e.What)
		if change := changeInWords.FindStringSubmatch(after); change != nil && change[1] == e.What && strings.Count(heard, e.What+" ") == 1 {
			text = fmt.Sprintf("%s's %s: %s.", speech.Name(name), e.What, change[2])
		}
		entry.Events[i] = rounds.Event{Kind: hiddenEdit, Audience: rounds.ToRoom, Fight: e.Fight, Text: speech.Text(text).Plain(), Spoken: text}
	}
}

// hiddenEdit is the kind of what announceHiddenEdits makes. It is never stored or exported.
const hiddenEdit rounds.EventKind = "sheet.edited.hidden"

// tellOverride words an override that left no event.
func tellOverride(entry *journal.Entry) []Line {
	text := fmt.Sprintf("%s acts for %s.", entry.Nick, entry.Character.Name)
	switch {
	case entry.Struck != nil:
		text = fmt.Sprintf("%s takes back %s.", entry.Nick, rounds.Count(len(entry.Struck), "command"))
	case entry.Restored != nil:
		text = fmt.Sprintf("%s puts back %s.", entry.Nick, rounds.Count(len(entry.Restored), "command"))
	case entry.Secret || entry.Character.ID == 0:
		text = entry.Nick + " changes a sheet."
	}
	return []Line{{Spans: []Span{{Text: text}}, Minor: true}}
}
