package upkeep

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/journal"
	"rollbot/parser"
	"rollbot/rounds"
)

// entryEditor takes someone out of one entry of the journal, field by field.
type entryEditor struct {
	*traces
	entry *journal.Entry
	// own is set if it is of one of their commands.
	own bool
	// othersTalk edits what another has said in it.
	othersTalk func(string) string
	changed    bool
}

func (e *entryEditor) set(field *string, edit func(string) string) {
	if edited := edit(*field); edited != *field {
		*field, e.changed = edited, true
	}
}

// refs returns each mention of a sheet, or of a person who has none.
func refs(entry *journal.Entry) []*rounds.Ref {
	all := []*rounds.Ref{&entry.Character}
	for i := range entry.Events {
		event := &entry.Events[i]
		all = append(all, &event.Actor, &event.With)
		for j := range event.Targets {
			all = append(all, &event.Targets[j])
		}
		if view := event.View; view != nil {
			for j := range view.Members {
				all = append(all, &view.Members[j].Ref)
			}
			for j := range view.Order {
				all = append(all, &view.Order[j].Ref)
			}
			for j := range view.Awaited {
				all = append(all, &view.Awaited[j].Ref)
			}
		}
	}
	return all
}

func (e *entryEditor) isTheirs(ref rounds.Ref) bool {
	if ref.ID == 0 {
		return e.own && e.isNick(ref.Name)
	}
	// Of a sheet that was undone only the journal knows.
	// It was theirs if it first came up in a command of theirs, or had their very nick.
	id := sheetID{e.entry.Game, ref.ID}
	if _, known := e.sheets[id]; !known {
		e.sheets[id] = e.own && !isBotWord(ref.Name) || e.isNick(ref.Name) && !e.namesake && !e.isShared(ref.Name)
	}
	return e.learnName(e.entry.Game, ref)
}

var aboutText = regexp.MustCompile(`\babout (?:"(.*)"|([^\s,]+))`)

// learnPhrases notes those of their words that others' entries and the records repeat.
func (e *entryEditor) learnPhrases() {
	for _, event := range e.entry.Events {
		ofTheirs := slices.ContainsFunc(event.Targets, e.isTheirs)
		switch match := aboutText.FindStringSubmatch(event.New); {
		case event.Kind == rounds.SheetEdited && event.What == "about" && ofTheirs:
			e.addPhrase(event.New)
		case event.Kind == rounds.SheetMade && match != nil && ofTheirs:
			e.addPhrase(match[1] + match[2])
		case event.Kind == rounds.Booked:
			e.addPhrase(strings.TrimSuffix(parser.Shorten(e.entry.Label, 60), "…"))
		}
	}
}

// edit reports whether it has changed the entry.
func (e *entryEditor) edit() bool {
	entry := e.entry
	theirs := slices.DeleteFunc(refs(entry), func(ref *rounds.Ref) bool { return !e.isTheirs(*ref) })
	for _, event := range entry.Events {
		// What another's sheet once held is as little theirs as what it holds now.
		editsValue := event.Kind == rounds.SheetEdited && event.What != "player"
		if editsValue && !slices.ContainsFunc(event.Targets, e.isTheirs) {
			e.protect(event.Old)
			e.protect(event.New)
		}
	}
	if e.own {
		e.learnPhrases()
		removeTyped(entry)
		entry.Nick, e.changed = e.standIn, true
	}
	// Where there is a namesake, the nick alone does not say who is meant.
	named := e.own || !e.namesake || len(theirs) > 0 && !e.isNick(entry.Nick)
	// The bot repeats what another has said beside a command, and it is still their talk.
	remarks := e.remarks()
	said := func(text string) string {
		if text = e.withoutPhrases(text); named {
			return editAround(text, remarks, e.said, e.othersTalk)
		}
		return text
	}
	for i := range entry.Replies {
		e.set(&entry.Replies[i].Text, said)
	}
	for i := range entry.Events {
		e.set(&entry.Events[i].Spoken, said)
		e.event(&entry.Events[i], named)
	}
	for _, ref := range theirs {
		e.set(&ref.Name, e.rename)
	}
	command := e.othersTalk
	if e.changed && named {
		command = e.command
	} else if slices.ContainsFunc(e.nicks, e.isShared) {
		command = func(line string) string { return line } // It names that other thing.
	}
	e.set(&entry.Line, func(line string) string { return editAround(line, remarks, command, e.othersTalk) })
	e.set(&entry.Label, e.othersTalk)
	return e.changed
}

func (e *entryEditor) remarks() []string {
	remarks := []string{e.entry.Label}
	for _, event := range e.entry.Events {
		if holdsTalk(event.Kind) {
			remarks = append(remarks, event.What)
		}
	}
	return slices.DeleteFunc(remarks, func(remark string) bool { return !e.mentions(remark) })
}

// holdsTalk reports whether the What of such events is someone's own words.
func holdsTalk(kind rounds.EventKind) bool {
	return kind == rounds.Rolled || kind == rounds.SceneStarted || kind == journal.Said
}

// editAround runs inside on the first of some parts that a text holds, and around on the rest of it.
func editAround(text string, parts []string, around, inside func(string) string) string {
	for _, part := range parts {
		if before, after, found := strings.Cut(text, part); found {
			return around(before) + inside(part) + around(after)
		}
	}
	return around(text)
}

func (e *entryEditor) event(event *rounds.Event, named bool) {
	words := func(text string) string {
		if text = e.withoutPhrases(text); named {
			return e.fragment(text)
		}
		return text
	}
	nick := func(text string) string {
		if named && e.isNick(text) {
			return e.standIn
		}
		return text
	}
	e.set(&event.Detail, words)
	values, ofTheirs := words, slices.ContainsFunc(event.Targets, e.isTheirs)
	switch edited := event.Kind == rounds.SheetEdited; {
	case holdsTalk(event.Kind):
		e.set(&event.What, e.othersTalk)
	case event.Kind == journal.RoleSet:
		e.set(&event.What, nick)
	case edited && event.What == "player":
		values = nick
	case edited && event.What == "name" && ofTheirs:
		values = e.rename
	case event.What != strings.ToLower(event.What) || strings.Contains(event.What, " "):
		e.set(&event.What, words) // A single word in lower case is a code.
	}
	e.set(&event.Old, values)
	e.set(&event.New, values)
	if event.View != nil {
		e.view(event.View, words, named)
	}
}

func (e *entryEditor) view(view *rounds.View, words func(string) string, named bool) {
	player := func(of rounds.Ref, nick *string) {
		if e.isNick(*nick) && (!e.namesake || e.isTheirs(of)) {
			*nick, e.changed = e.standIn, true
		}
	}
	if named {
		e.set(&view.Summary, e.said)
		e.set(&view.Next, e.said)
	}
	for i := range view.Members {
		member := &view.Members[i]
		player(member.Ref, &member.Player)
		e.set(&member.Team, words)
		for _, list := range [][]string{member.Notes, member.Effects} {
			for j := range list {
				e.set(&list[j], words)
			}
		}
	}
	for i := range view.Awaited {
		awaited := &view.Awaited[i]
		player(awaited.Ref, &awaited.Player)
		for j := range awaited.Options {
			e.set(&awaited.Options[j].Command, words)
			e.set(&awaited.Options[j].Hint, words)
		}
	}
	for i := range view.Due {
		e.set(&view.Due[i].What, words)
	}
}

// removeTyped takes out all that was typed for an entry, and the replies that may repeat it.
func removeTyped(entry *journal.Entry) {
	repeats := entry.Label != "" || entry.Events == nil
	var rolls []journal.Reply
	for i, e := range entry.Events {
		if e.Kind == journal.Said {
			entry.Events[i].What, repeats = "", true
		}
		if e.Kind == rounds.Rolled && e.Roll != nil {
			entry.Events[i].What, repeats = "", true
			text := fmt.Sprintf("%s rolls %s: %s", e.Actor.Name, e.Roll.Dice, e.Roll.Working)
			rolls = append(rolls, journal.Reply{Audience: e.Audience, Text: text})
		}
	}
	if repeats {
		entry.Replies = rolls
	}
	entry.Line, entry.Label = "", ""
}
