package arena

import (
	"cmp"
	"slices"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

const maxEntrants = 100

const teamChosen rounds.EventKind = "fight.team"

var (
	rivalArg   = &rounds.Arg{Name: "NICK", Form: rounds.Phrase, Optional: true}
	optionsArg = &rounds.Arg{Name: "OPTION=N…", Form: rounds.Assignments, Optional: true}
	teamArg    = &rounds.Arg{Name: "TEAM", Form: rounds.Phrase, Optional: true}
	addedArg   = &rounds.Arg{Name: "NAME", Many: true, Noun: "character"}
)

func (a *Arena) enteringCommands() []*rounds.Command {
	fightArgs := []*rounds.Arg{rivalArg}
	if a.traits.FightOptions != nil {
		fightArgs = append(fightArgs, optionsArg)
	}
	return []*rounds.Command{{
		Name: "fight", Aliases: []string{"challenge", "duel"}, Args: fightArgs,
		Summary: "Opens a fight. With a nick it is a challenge: you join, and it begins when they do. That, or another, opens one beside those that are open. " +
			"Add friendly for one that is not ranked, slow for one that takes days, or for TITLE.",
		Examples: []string{"fight Bob", "fight Bob friendly", "fight Bob for Belt", "fight", "fight another"},
		Run:      a.fight,
	}, {
		Name: "join", Aliases: []string{"accept"}, Args: []*rounds.Arg{teamArg},
		Summary:  "Enters your character in the fight, and makes you one if you have none.",
		Examples: []string{"join red", "join"},
		Ready:    a.needFightToJoin, Run: func(c *rounds.Call) error { return a.For(c).join(c) },
	}, {
		Name: "begin", Aliases: []string{"start"},
		Summary:  "Starts round 1. For a fighter or a CM.",
		Examples: []string{"begin"},
		Ready: func(c *rounds.Call) error {
			a.passOverChallenges(c)
			return a.NeedOpen(c)
		},
		Run: a.With(a.begin),
	}, {
		Name: "leave", Aliases: []string{"flee", "yield", "surrender", "give up"},
		Summary:  "Withdraws you for the rest of the fight.",
		Examples: []string{"leave"},
		Ready:    a.NeedOpen, Run: a.With(a.leave),
	}, {
		Name: "add", Args: []*rounds.Arg{addedArg}, CMOnly: true,
		Summary:  "Enters others in the fight, also those who have left it. With no fight, it opens one.",
		Examples: []string{"add Goblin*", "add Ann, Orc"},
		Ready:    a.needFightToAddTo, Run: a.add,
	}, {
		Name: "kick", Args: []*rounds.Arg{a.kickedArg}, CMOnly: true,
		Summary:  "Puts a fighter out of this fight.",
		Examples: []string{"kick Bob"},
		Ready:    a.NeedOpen, Run: a.With(a.kick),
	}}
}

func playerOf(c *rounds.Call) rounds.PersonID {
	if c.As != nil {
		return c.Root(c.As).Player
	}
	return c.Speaker
}

func (f *Fight) join(c *rounds.Call) error {
	var team *string
	// Among several fights, a fighter's name says which one, and is no team.
	if c.Has(teamArg) && (len(f.arena.All(f.Table)) < 2 || !f.isNamedIn(c.Text(teamArg))) {
		chosen, err := parseTeam(c.Text(teamArg))
		if err != nil {
			return err
		}
		team = &chosen
	}
	joiner, err := f.EnterOwn(c, team)
	if err == nil {
		f.beginIfAccepted(joiner)
	}
	return err
}

// EnterOwn enters the speaker's character, making one if need be. If team is
// not nil, it becomes theirs.
func (f *Fight) EnterOwn(c *rounds.Call, team *string) (Combatant, error) {
	joiner := f.ownOfPair(c.Speaker)
	if joiner == nil || c.As != nil {
		var err error
		if joiner, err = f.arena.ownCharacter(c); err != nil {
			return nil, err
		}
	}
	if err := f.needUnlocked(c, joiner); err != nil {
		return nil, err
	}
	entered := f.Entrant(joiner.Head().ID)
	if entered != nil && entered.Left && c.As == nil {
		return nil, rounds.Refusef("%s has left this fight. Wait for the next, or ask a CM to !add you.", joiner.Head().Name)
	}
	if team != nil {
		joiner.Core().Team = *team
	}
	if team != nil && !f.Begun() && f.Present(joiner.Head().ID) {
		c.Announce(rounds.Event{Kind: teamChosen, Actor: joiner.Head().Ref(), New: *team}, ".")
		return joiner, nil
	}
	if err := f.Enter(joiner); err != nil {
		return nil, err
	}
	f.Sayf("%s joins%s%s: %s.", joiner.Head(), forTeam(joiner.Core().Team), f.fromWhen(), f.rules.Introduce(f.Table, joiner))
	return joiner, nil
}

// ownCharacter returns who fights for the speaker, and makes one if they have none.
func (a *Arena) ownCharacter(c *rounds.Call) (Combatant, error) {
	if character := c.Character(); character != nil {
		if own := a.rules.Combatant(c.Table, character); own != nil {
			return own, nil
		}
		return nil, cannotFight(character)
	}
	made, err := a.rules.Newcomer(c.Table, c.Speaker)
	if err == nil {
		made.Head().Approved = true // Its player has had no say in it.
	}
	return made, err
}

func cannotFight(r rounds.Record) error {
	return rounds.Refusef("%s cannot fight. Name a character; !list shows them.", r.Head().Name)
}

// combatants returns who fights for some sheets, each once. It refuses a sheet for which nobody does.
func (a *Arena) combatants(t *rounds.Table, sheets []rounds.Record) ([]Combatant, error) {
	fighters := lists.Map(sheets, func(r rounds.Record) Combatant { return a.rules.Combatant(t, r) })
	if i := slices.Index(fighters, nil); i >= 0 {
		return nil, cannotFight(sheets[i])
	}
	return lists.Distinct(fighters), nil
}

func forTeam(team string) string {
	if team == "" {
		return ""
	}
	return " for team " + team
}

func (f *Fight) fromWhen() string {
	if f.Begun() {
		return " from the next round"
	}
	return ""
}

// Enter enters a fighter, and leaves it to the caller to say so.
func (f *Fight) Enter(c Combatant) error {
	id := c.Head().ID
	if f.Holds(id) {
		return f.NotNow(c.Head().Name + " is already in this fight.")
	}
	if err := cmp.Or(f.admitToBout(c), f.NeedFreeOfOthers(c)); err != nil {
		return err
	}
	if f.restores() {
		f.rules.Restore(f.Table, c)
	}
	if err := cmp.Or(f.NeedApproved(c), f.rules.Unfit(f.Table, c)); err != nil {
		return err
	}
	f.Entrants = slices.DeleteFunc(f.Entrants, func(e *Entrant) bool { return e.ID == id })
	if len(f.Entrants) >= maxEntrants {
		return rounds.Refusef("A fight holds at most %d fighters. Wait for the next.", maxEntrants)
	}
	ally := f.KindOf(c).NPC && c.Head().Player != 0 && (f.Begun() || f.Challenged != 0)
	f.Entrants = append(f.Entrants, &Entrant{ID: id, Late: f.Begun(), Ally: ally})
	f.HasLatecomers = f.HasLatecomers || f.Begun()
	if err := f.rules.Admit(f, c); err != nil {
		return err
	}
	f.Emit(rounds.Event{Kind: rounds.FightJoined, Actor: c.Head().Ref(), New: c.Core().Team})
	f.recordBodies(c)
	return nil
}

// restores reports whether those who enter now do so at full strength.
func (f *Fight) restores() bool {
	return (f.Rematch || f.Conditions.isBout()) && !f.Begun()
}

// Headcount counts those who have joined, and have not left.
func (f *Fight) Headcount() int {
	return len(lists.Filter(f.Entrants, func(e *Entrant) bool { return !e.Left }))
}

func (f *Fight) isFull() bool {
	return len(f.Entrants) >= maxEntrants || f.arena.traits.OnlyDuels && f.Headcount() >= 2
}

// needFightToAddTo lets //add open a fight, unless there is one or it names one.
func (a *Arena) needFightToAddTo(c *rounds.Call) error {
	if c.Focus == 0 && len(a.All(c.Table)) == 0 {
		return nil
	}
	a.passOverChallenges(c)
	return a.NeedOpen(c)
}

func (a *Arena) add(c *rounds.Call) error {
	if !a.For(c).Open() {
		c.Sayf("%s opens a fight.", speech.Name(c.Who()))
		if _, err := a.Open(c); err != nil {
			return err
		}
	}
	return a.Add(c, c.Sheets(addedArg))
}

// Add implements rounds.FightKeeper.
func (a *Arena) Add(c *rounds.Call, sheets []rounds.Record) error {
	fight := a.For(c)
	fighters, refusal := a.combatants(c.Table, sheets)
	var added []Combatant
	for _, fighter := range fighters {
		// "Goblin*" may take in some who are in the fight already.
		if fight.Holds(fighter.Head().ID) {
			refusal = fight.Enter(fighter)
			continue
		}
		if err := fight.Enter(fighter); err != nil {
			return err
		}
		added = append(added, fighter)
	}
	if added == nil {
		return refusal
	}
	if c.CM {
		fight.CM = c.Speaker
	}
	c.Sayf("%s adds %s%s.", speech.Name(c.Who()), rounds.Named(added, "and"), fight.fromWhen())
	for _, fighter := range added {
		fight.beginIfAccepted(fighter)
	}
	return nil
}

func (f *Fight) beginIfAccepted(joiner Combatant) {
	bothCame := f.Conditions.Booked && !f.Begun() && len(f.Entrants) == 2
	if !bothCame && (f.Challenged == 0 || f.Challenged != joiner.Head().Player) {
		return
	}
	f.Challenged = 0
	if err := f.Begin(); err != nil {
		f.Sayf("%s", rounds.Spoken(err))
	}
}

func (a *Arena) begin(c *rounds.Call, fight *Fight) error {
	if fight.Begun() {
		return fight.NotNow("The fight has already begun.")
	}
	if !fight.hasFighterOf(c.Speaker) {
		if !c.CM {
			return rounds.Refusef("Only a fighter or a CM may begin. !join first.")
		}
		c.Override = true
	}
	return fight.Begin()
}

// Begin starts round 1, if there are two sides.
func (f *Fight) Begin() error {
	switch {
	case !f.Contested() && len(f.Standing()) > 1:
		return rounds.Refusef("A fight needs two sides, and all here are on one. !join TEAM changes yours.")
	case !f.Contested():
		return rounds.Refusef("A fight needs two sides. Someone else must !join.")
	}
	f.Challenged = 0
	f.openRound()
	return nil
}
