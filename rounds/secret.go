package rounds

import (
	"slices"
	"strconv"

	"rollbot/parser"
)

// A secret sheet has its index keys apart from the others', behind secretIndex.
// So no list, match or rule of a game meets it, unless Table.Secrets is set.
// All that a secret sheet holds is secret too.
const secretIndex = "secret/"

func setSecret(t *Table, r Record, a parser.Assignment) error {
	secret, err := parser.Flag(a.Value)
	sheet := r.Head()
	switch {
	case err != nil || secret == sheet.Secret:
		return err
	case secret && t.InFight(r):
		return Refusef("%s cannot become secret during the fight. Wait until it ends.", sheet.Name)
	case !secret && sheet.Holder != 0 && t.Sheet(sheet.Holder).Head().Secret:
		return Refusef("%s is secret for as long as %s is.", sheet.Name, t.Sheet(sheet.Holder).Head().Name)
	case secret:
		t.conceal(r)
	default:
		t.reveal(r)
	}
	return nil
}

func (t *Table) conceal(r Record) {
	for _, held := range t.holdings(r, true) {
		t.conceal(held)
	}
	t.Revise(r, func(s *Sheet) { s.Secret = true })
}

// reveal ends the secrecy of a sheet, and of all that it holds.
func (t *Table) reveal(r Record) {
	sheet, kind := r.Head(), t.KindOf(r)
	defer func(saw bool) { t.Secrets = saw }(t.Secrets)
	holdings := t.holdings(r, true)
	if sheet.Secret {
		// A player may have taken its name meanwhile, since a refusal would have given it away.
		t.Secrets = false
		name := sheet.Name
		for n := 2; kind.OnePerHolder && t.holdsOpenly(sheet.Holder, name); n++ {
			name = sheet.Name + strconv.Itoa(n)
		}
		if t.CheckName(kind, name) != nil {
			name = t.FreeName(kind, name)
		}
		if name != sheet.Name {
			t.Sayf("The name %s is taken, so the newcomer is %s.", sheet.Name, name)
		}
		t.Revise(r, func(s *Sheet) { s.Secret, s.Name = false, name })
		if kind.Settle != nil {
			_ = kind.Settle(t, r, Edit{Keys: []string{"secret"}}) // It changes nothing that the rules could refuse.
		}
		if sheet.Player != 0 {
			t.welcome(r)
		}
	}
	for _, held := range holdings {
		t.reveal(held)
	}
}

func (t *Table) holdsOpenly(holder ID, name string) bool {
	return holder != 0 && slices.ContainsFunc(t.Called(name), func(r Record) bool { return r.Head().Holder == holder })
}

// revealEntrant follows the event of a sheet's joining a fight, or opening one. In
// a slow game, what the CM keeps ready for an open sheet stays secret, and out of play.
func (t *Table) revealEntrant(e *Event) {
	if e.Actor.ID == 0 {
		return
	}
	entrant := t.Sheet(e.Actor.ID)
	if _, quick := t.Game.Engine.(FightKeeper); quick || t.Root(entrant).Secret {
		t.reveal(t.Sheet(t.Root(entrant).ID))
	} else if entrant.Head().Secret {
		t.reveal(entrant)
	}
	e.Actor = entrant.Head().Ref()
}

// MetSecret reports whether a look-up has found a secret sheet, so that a refusal might name it.
func (t *Table) MetSecret() bool {
	return t.metSecret
}

// NamesSecret reports whether the command is for a secret sheet, or has one
// among its arguments or in an event.
func (c *Call) NamesSecret() bool {
	isSecret := func(r Record) bool { return r != nil && r.Head().Secret }
	return isSecret(c.As) ||
		slices.ContainsFunc(c.values, func(r reading) bool { return slices.ContainsFunc(r.value.records, isSecret) }) ||
		slices.ContainsFunc(c.events, c.tellsSecret)
}

func (t *Table) tellsSecret(e Event) bool {
	isSecret := func(ref Ref) bool { return ref.ID != 0 && t.Sheet(ref.ID).Head().Secret }
	return isSecret(e.Actor) || isSecret(e.With) || slices.ContainsFunc(e.Targets, isSecret)
}

// Confide keeps what has been said so far for the speaker, and the events for the
// CMs. It leaves alone the events that name nothing secret and are known, and returns those.
func (t *Table) Confide(known func(Event) bool) (left []Event) {
	for i := range t.speech {
		if t.speech[i].Audience == ToRoom {
			t.speech[i].Audience = ToSpeaker
		}
	}
	for i, e := range t.events {
		if !t.tellsSecret(e) && known(e) {
			left = append(left, e)
		} else if e.Audience == ToRoom {
			t.events[i].Audience = ToCMs
		}
	}
	return left
}
