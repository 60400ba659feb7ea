package arena

import (
	"slices"

	"rollbot/rounds"
)

const maxEntrants = 100

const teamChosen rounds.EventKind = "fight.team"

var (
	rivalArg  = &rounds.Arg{Name: "NICK", Form: rounds.Phrase, Optional: true}
	teamArg   = &rounds.Arg{Name: "TEAM", Form: rounds.Phrase, Optional: true}
	addedArg  = &rounds.Arg{Name: "NAME", Many: true, Noun: "character"}
	kickedArg = standInArg(rounds.Arg{Name: "NAME", Wild: true})
)

func (a *Arena) enteringCommands() []*rounds.Command {
	return []*rounds.Command{{
		Name: "fight", Aliases: []string{"challenge", "duel"}, Args: []*rounds.Arg{rivalArg},
		Summary:  "Opens a fight. With a nick it is a challenge: you join, and it begins when they do.",
		Examples: []string{"fight Bob", "fight"},
		Run:      a.fight,
	}, {
		Name: "join", Aliases: []string{"accept"}, Args: []*rounds.Arg{teamArg},
		Summary:  "Enters your character in the fight, and makes you one if you have none.",
		Examples: []string{"join red", "join"},
		Ready:    NeedOpen, Run: a.join,
	}, {
		Name: "begin", Aliases: []string{"start"},
		Summary:  "Starts round 1. For a fighter or a CM.",
		Examples: []string{"begin"},
		Ready:    NeedOpen, Run: a.begin,
	}, {
		Name: "leave", Aliases: []string{"flee", "yield", "surrender", "give up"},
		Summary:  "Withdraws you for the rest of the fight.",
		Examples: []string{"leave"},
		Ready:    NeedOpen, Run: a.leave,
	}, {
		Name: "add", Args: []*rounds.Arg{addedArg}, CMOnly: true,
		Summary:  "Enters others in the fight, also those who have left it.",
		Examples: []string{"add Goblin*", "add Ann, Orc"},
		Ready:    NeedOpen, Run: a.add,
	}, {
		Name: "kick", Args: []*rounds.Arg{kickedArg}, CMOnly: true,
		Summary:  "Puts a fighter out of this fight.",
		Examples: []string{"kick Bob"},
		Ready:    NeedOpen, Run: a.kick,
	}}
}

// OpenFight opens a fight that nobody has joined yet.
func (a *Arena) OpenFight(c *rounds.Call) error {
	if Current(c.Table).Open() {
		return a.NotNow(c.Table, "A fight is already open.")
	}
	Current(c.Table).Number = c.NextFight()
	c.Emit(rounds.Event{Kind: rounds.FightOpened})
	return nil
}

func (a *Arena) fight(c *rounds.Call) error {
	fight := Current(c.Table)
	if !c.Has(rivalArg) {
		c.Sayf("%s opens a fight.", c.Who())
		return a.OpenFight(c)
	}

	rival, err := c.Person(c.Text(rivalArg))
	if err != nil {
		return err
	}
	if fight.Challenged == c.Speaker && len(fightersOf(c.Table, rival)) > 0 {
		return a.join(c) // A challenge in return accepts the first.
	}
	if rival == playerOf(c) {
		return rounds.Refusef("You cannot challenge yourself. Name someone else, or type !fight to open one for all.")
	}
	if err := a.OpenFight(c); err != nil {
		return err
	}
	fight.Challenged = rival
	c.Sayf("%s challenges %s.", c.Who(), c.Nick(rival))
	_, err = a.EnterOwn(c, nil)
	return err
}

func playerOf(c *rounds.Call) rounds.PersonID {
	if c.As != nil {
		return c.Root(c.As).Player
	}
	return c.Speaker
}

func (a *Arena) join(c *rounds.Call) error {
	var team *string
	if c.Has(teamArg) {
		chosen, err := parseTeam(c.Text(teamArg))
		if err != nil {
			return err
		}
		team = &chosen
	}
	joiner, err := a.EnterOwn(c, team)
	if err == nil {
		a.beginIfAccepted(c.Table, joiner)
	}
	return err
}

// EnterOwn enters the speaker's character, making one if need be. If team is
// not nil, it becomes theirs.
func (a *Arena) EnterOwn(c *rounds.Call, team *string) (Combatant, error) {
	var joiner Combatant
	if character := c.Character(); character != nil {
		joiner = a.rules.Combatant(c.Table, character)
		if joiner == nil {
			return nil, cannotFight(character)
		}
	} else {
		var err error
		joiner, err = a.rules.Newcomer(c.Table, c.Speaker)
		if err != nil {
			return nil, err
		}
	}

	fight := Current(c.Table)
	entered := fight.Entrant(joiner.Head().ID)
	if entered != nil && entered.Left && c.As == nil {
		return nil, rounds.Refusef("%s has left this fight. Wait for the next, or ask a CM to !add you.", joiner.Head().Name)
	}
	if team != nil {
		joiner.Core().Team = *team
	}
	if team != nil && !fight.Begun() && fight.Present(joiner.Head().ID) {
		c.Emit(rounds.Event{Kind: teamChosen, Actor: joiner.Head().Ref(), New: *team})
		c.Sayf("%s now fights%s.", joiner.Head().Name, forTeam(joiner, " for no team"))
		return joiner, nil
	}
	return joiner, a.enterIntroduced(c.Table, joiner)
}

func cannotFight(r rounds.Record) error {
	return rounds.Refusef("%s cannot fight. Name a character; !list shows them.", r.Head().Name)
}

func forTeam(c Combatant, otherwise string) string {
	if team := c.Core().Team; team != "" {
		return " for team " + team
	}
	return otherwise
}

// enterIntroduced enters a fighter, and says what they bring.
func (a *Arena) enterIntroduced(t *rounds.Table, c Combatant) error {
	if err := a.Enter(t, c); err != nil {
		return err
	}
	t.Sayf("%s joins%s%s: %s.", c.Head().Name, forTeam(c, ""), fromWhen(t), a.rules.Introduce(t, c))
	return nil
}

func fromWhen(t *rounds.Table) string {
	if Current(t).Begun() {
		return " from the next round"
	}
	return ""
}

// Enter enters a fighter without a word.
func (a *Arena) Enter(t *rounds.Table, c Combatant) error {
	fight, id := Current(t), c.Head().ID
	if e := fight.Entrant(id); e != nil && !e.Left {
		return a.NotNow(t, c.Head().Name+" is already in this fight.")
	}
	if fight.Rematch && !fight.Begun() {
		a.rules.(Restorer).Restore(t, c)
	}
	if err := a.rules.Unfit(t, c); err != nil {
		return err
	}
	fight.Entrants = slices.DeleteFunc(fight.Entrants, func(e *Entrant) bool { return e.ID == id })
	if len(fight.Entrants) >= maxEntrants {
		return rounds.Refusef("A fight holds at most %d fighters. Wait for the next.", maxEntrants)
	}
	ally := t.KindOf(c).NPC && c.Head().Player != 0 && (fight.Begun() || fight.Challenged != 0)
	fight.Entrants = append(fight.Entrants, &Entrant{ID: id, Late: fight.Begun(), Ally: ally})
	t.Emit(rounds.Event{Kind: rounds.FightJoined, Actor: c.Head().Ref(), New: c.Core().Team})
	return nil
}

func (a *Arena) add(c *rounds.Call) error {
	var added []Combatant
	var already error
	for _, r := range c.Sheets(addedArg) {
		fighter := a.rules.Combatant(c.Table, r)
		if fighter == nil {
			return cannotFight(r)
		}
		// "Goblin*" may take in some who are in the fight already.
		if e := Current(c.Table).Entrant(fighter.Head().ID); e != nil && !e.Left {
			already = a.Enter(c.Table, fighter)
			continue
		}
		if err := a.Enter(c.Table, fighter); err != nil {
			return err
		}
		added = append(added, fighter)
	}
	if added == nil {
		return already
	}
	c.Sayf("%s adds %s%s.", c.Who(), rounds.Some(rounds.Names(added), "and"), fromWhen(c.Table))
	for _, fighter := range added {
		a.beginIfAccepted(c.Table, fighter)
	}
	return nil
}

func (a *Arena) beginIfAccepted(t *rounds.Table, joiner Combatant) {
	fight := Current(t)
	if fight.Challenged == 0 || fight.Challenged != joiner.Head().Player {
		return
	}
	fight.Challenged = 0
	if err := a.Begin(t); err != nil {
		t.Sayf("%s", err)
	}
}

func (a *Arena) begin(c *rounds.Call) error {
	if Current(c.Table).Begun() {
		return a.NotNow(c.Table, "The fight has already begun.")
	}
	if !fights(c) {
		if !c.CM {
			return rounds.Refusef("Only a fighter or a CM may begin. !join first.")
		}
		c.Override = true
	}
	return a.Begin(c.Table)
}

// Begin starts round 1, if there are two sides.
func (a *Arena) Begin(t *rounds.Table) error {
	switch sides := a.standingSides(t); {
	case len(sides) == 1 && len(sides[0]) > 1:
		return rounds.Refusef("A fight needs two sides, and all here are on one. !join TEAM changes yours.")
	case len(sides) < 2:
		return rounds.Refusef("A fight needs two sides. Someone else must !join.")
	}
	Current(t).Challenged = 0
	a.openRound(t)
	return nil
}
