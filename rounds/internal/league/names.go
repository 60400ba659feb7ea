package league

import (
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

// Cut splits a text at the first of some words that is not in quotes, and returns which that was.
func Cut(text string, words ...string) (before, word, after string) {
	all := parser.Words(text)
	for i, candidate := range all {
		if word = strings.TrimSuffix(parser.Fold(candidate.Text), "."); candidate.Quoted || !slices.Contains(words, word) {
			continue
		}
		if i+1 < len(all) {
			after = text[all[i+1].Offset:]
		}
		return strings.TrimRight(text[:candidate.Offset], " ,"), word, after
	}
	return text, "", ""
}

// Versus are the words between two who fight.
var Versus = []string{"vs", "v", "versus"}

// Character returns the one that a name stands for: its own, its player's, or the start of its own.
func Character(c *rounds.Call, typed string) (rounds.Record, error) {
	name := parser.Unquote(strings.TrimSpace(typed))
	if name == "" {
		return nil, rounds.Refusef("A name is missing. !list char shows the characters.")
	}
	found, err := c.Find(name)
	if !slices.ContainsFunc(c.Called(name), func(r rounds.Record) bool { return !c.KindOf(r).SharesName }) {
		if own := CharacterOf(c.Table, Person(c.Table, name)); own != nil {
			found, err = []rounds.Record{own}, nil
		}
	}
	switch {
	case err != nil:
		return nil, err
	case len(found) > 1:
		return nil, rounds.Refusef("%s could be %s. Say which.", parser.Quote(name), rounds.Named(found, "or"))
	}
	root := c.Root(found[0])
	if root.Kind != character || root.Secret {
		return nil, rounds.Refusef("%s is no player's character, and so is not in the league.", found[0].Head().Name)
	}
	return c.Sheet(root.ID), nil
}

// Person returns who has a name and is known here, or nobody. One who is away must have a character.
func Person(t *rounds.Table, name string) rounds.PersonID {
	present, absent := contract.HostOf(t).Known(strings.TrimRight(strings.TrimLeft(name, "@+"), ":"))
	if present == 0 && CharacterOf(t, absent) != nil {
		return absent
	}
	return present
}

// CharacterOf returns the one that a person plays, or nil.
func CharacterOf(t *rounds.Table, person rounds.PersonID) rounds.Record {
	if person == 0 {
		return nil
	}
	defer func(speaker rounds.PersonID) { t.Speaker = speaker }(t.Speaker)
	t.Speaker = person
	if active := (&rounds.Call{Table: t}).Character(); active == nil || active.Head().Kind == character {
		return active
	}
	return lists.First(t.Owned(person), func(r rounds.Record) bool { return r.Head().Kind == character })
}

// twoCharacters reads the names on both sides of a word.
func twoCharacters(c *rounds.Call, first, second string) (a, b rounds.Record, err error) {
	if a, err = Character(c, first); err == nil {
		b, err = Character(c, second)
	}
	if err == nil && a == b {
		err = rounds.Refusef("That is %s twice. Name two characters.", a.Head().Name)
	}
	return a, b, err
}

// Pair reads "Ann vs Bob".
func Pair(c *rounds.Call, text string) (a, b rounds.Record, err error) {
	first, word, second := Cut(text, Versus...)
	if word == "" {
		return nil, nil, rounds.Refusef("Name two, as in Ann vs Bob.")
	}
	return twoCharacters(c, first, second)
}

func who(c *rounds.Call) string {
	return speech.Name(c.Who())
}
