package league

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

var (
	formatArg  = &rounds.Arg{Name: "[knockout|double|robin] [for TITLE]", Form: rounds.Text, Optional: true}
	awardedArg = &rounds.Arg{Name: "NAME [vs RIVAL]", Form: rounds.Text}
)

var formatNames = map[format]string{knockout: "knock-out", double: "double knock-out", robin: "round robin"}

// tourneyCommands need what makes a character for someone who has none.
func tourneyCommands(ownCharacter func(*rounds.Call) (rounds.Record, error)) []*rounds.Command {
	commands := []*rounds.Command{{
		Name: "tourney", Lookup: true,
		Summary: "Says where the tournament stands, and whom you are to fight.",
		Run:     showTourney,
	}, {
		Name: "tourney open", Args: []*rounds.Arg{formatArg}, CMOnly: true,
		Summary:  "Opens a tournament for up to 64, which may be for a title.",
		Examples: []string{"tourney open double for Belt"},
		Ready:    needPhase("", over), Run: openTourney,
	}, {
		Name: "tourney join", Aliases: []string{"tourney enter"},
		Summary: "Enters your character.",
		Ready:   needPhase(open), Run: func(c *rounds.Call) error { return joinTourney(c, ownCharacter) },
	}, {
		Name: "tourney leave", Tool: true,
		Summary: "Takes you out. Once it has started, that gives each of your remaining matches away.",
		Ready:   needEntered, Run: leaveTourney,
	}, {
		Name: "tourney start", Aliases: []string{"tourney begin"}, CMOnly: true,
		Summary: "Seeds the entrants by rating, and calls the first matches.",
		Ready:   needEntrants, Run: startTourney,
	}, {
		Name: "tourney award", Args: []*rounds.Arg{awardedArg}, CMOnly: true,
		Summary:  "Gives someone their match as a walkover, which changes no record.",
		Examples: []string{"tourney award Ann"},
		Ready:    needPhase(running), Run: award,
	}, {
		Name: "tourney cancel", CMOnly: true,
		Summary: "Ends the tournament with no champion.",
		Ready:   needPhase(open, running), Run: cancelTourney,
	}}
	for _, command := range commands {
		for _, spelling := range append([]string{command.Name}, command.Aliases...) {
			command.Aliases = append(command.Aliases, strings.Replace(spelling, "tourney", "tournament", 1))
		}
		command.Examples = append(command.Examples, command.Name)[:1]
	}
	return commands
}

// Facts are the fields of the pseudo-sheet "tourney".
var Facts = []*rounds.Field{
	rounds.Fact("phase", "none, open, running or over.", func(t *rounds.Table) string { return string(tourneyOf(t).Phase) }),
	rounds.Fact("matches", "Those that can be fought now.", func(t *rounds.Table) string {
		return speech.Text(rounds.List(tourneyOf(t).dueNames(t))).Plain()
	}),
	rounds.Fact("champion", "The last winner.", func(t *rounds.Table) string { return refOf(t, tourneyOf(t).Champion).Name }),
}

func (own *tourney) dueNames(t *rounds.Table) []string {
	return lists.Map(own.due(), func(m match) string { return own.name(t, m) })
}

func needPhase(wanted ...phase) func(*rounds.Call) error {
	return func(c *rounds.Call) error {
		switch now := tourneyOf(c.Table).Phase; {
		case slices.Contains(wanted, now):
			return nil
		case now == open:
			return rounds.Refusef("A tournament is open, and has not started. A CM's !tourney start does that.")
		case now == running:
			return rounds.Refusef("The tournament has started. !tourney says where it stands.")
		}
		return rounds.Refusef("No tournament is on. A CM opens one with !tourney open")
	}
}

func needEntered(c *rounds.Call) error {
	if err := needPhase(open, running)(c); err != nil {
		return err
	}
	own, id := tourneyOf(c.Table), OwnEntrant(c)
	if id == 0 || slices.Contains(own.Left, id) {
		return rounds.Refusef("You are not in the tournament.")
	}
	// A walkover changes no record, so it would be a way out of a loss.
	for _, pairing := range Pairings(c.Table, id) {
		if waited := own.Clocks[pairing.Match.Slot]; waited != nil && waited.Begun {
			return rounds.Refusef("Your match has begun. Finish it first, or give it up with !leave")
		}
	}
	return nil
}

func needEntrants(c *rounds.Call) error {
	err := needPhase(open)(c)
	if err == nil && len(tourneyOf(c.Table).Entrants) < 2 {
		return rounds.Refusef("A tournament needs two. Others must !tourney join first.")
	}
	return err
}

func (own *tourney) String() string {
	return strings.TrimSuffix(formatNames[own.Format]+" for "+own.Title, " for ")
}

func openTourney(c *rounds.Call) (err error) {
	own := tourneyOf(c.Table)
	opened := tourney{Number: own.Number + 1, Phase: open, Format: knockout, Champion: own.Champion}
	kind, word, title := Cut(c.Text(formatArg), "for")
	if kind != "" {
		isNamed := func(f format) bool {
			return slices.Contains([]string{string(f), formatNames[f], "round-" + string(f)}, parser.Fold(kind))
		}
		if opened.Format = lists.First([]format{knockout, double, robin}, isNamed); opened.Format == "" {
			return rounds.Refusef("%s is no kind of tournament. Choose knockout, double or robin.", parser.Quote(kind))
		}
	}
	if word != "" {
		if opened.Title, err = FindTitle(c.Table, title); err != nil {
			return rounds.Refusal(rounds.Spoken(err))
		}
	}
	*own = opened
	c.Narrate(rounds.Event{Kind: tourneyMoved}, "%s opens a tournament: a %s.", who(c), own.String())
	c.Sayf("%s", speech.Prompt(speech.Own("Anyone: !tourney join")))
	return nil
}

// MayJoin reports whether the speaker could enter a tournament now.
func MayJoin(c *rounds.Call) bool {
	own := tourneyOf(c.Table)
	return own.Phase == open && len(own.Entrants) < maxEntrants && OwnEntrant(c) == 0
}

func joinTourney(c *rounds.Call, ownCharacter func(*rounds.Call) (rounds.Record, error)) error {
	own := tourneyOf(c.Table)
	if entered := OwnEntrant(c); entered != 0 {
		return rounds.Refusef("%s is entered already, and each person has one character in it.", refOf(c.Table, entered).Name)
	}
	if len(own.Entrants) >= maxEntrants {
		return rounds.Refusef("The tournament has %d, which is the most.", maxEntrants)
	}
	entrant, err := ownCharacter(c)
	if err != nil {
		return err
	}
	sheet := entrant.Head()
	if sheet.Kind != character || sheet.Secret {
		return rounds.Refusef("%s is no player's character, and so cannot enter. !be NAME chooses one.", sheet.Name)
	}
	own.Entrants = append(own.Entrants, sheet.ID)
	c.Narrate(rounds.Event{Kind: tourneyMoved}, "%s enters the tournament, which now has %d.", sheet, len(own.Entrants))
	return nil
}

func leaveTourney(c *rounds.Call) error {
	id := OwnEntrant(c)
	c.Narrate(rounds.Event{Kind: tourneyMoved}, "%s leaves the tournament.", refOf(c.Table, id))
	tourneyOf(c.Table).withdraw(c.Table, id)
	return nil
}

func startTourney(c *rounds.Call) error {
	t, own := c.Table, tourneyOf(c.Table)
	own.Phase, own.Started = running, c.Now
	slices.SortStableFunc(own.Entrants, func(a, b rounds.ID) int { return StandingOf(t, b).Gained - StandingOf(t, a).Gained })
	c.Narrate(rounds.Event{Kind: tourneyMoved}, "The %s starts. By seed: %s.", own.String(), own.listEntrants(t))
	if own.goOn(t, nil); own.Format == robin {
		callPlayers(t, own.Entrants, "!fight NAME each of the others")
	}
	return nil
}

func (own *tourney) listEntrants(t *rounds.Table) string {
	return rounds.Some(lists.Map(own.Entrants, func(id rounds.ID) string { return refOf(t, id).String() }), "and")
}

func award(c *rounds.Call) error {
	name, word, rivalName := Cut(c.Text(awardedArg), append([]string{"over", "against"}, Versus...)...)
	winner, err := Character(c, name)
	if first, second, cut := strings.Cut(name, " "); err != nil && word == "" && cut {
		name, word, rivalName = first, "vs", second
		winner, err = Character(c, name)
	}
	if err != nil {
		return err
	}
	pairings := Pairings(c.Table, Entrant(c.Table, winner.Head().ID, winner.Head().Player))
	if word != "" {
		rival, err := Character(c, rivalName)
		if err != nil {
			return err
		}
		pairings = lists.Filter(pairings, func(p Pairing) bool { return p.Rival == rival.Head().ID })
	}
	if pairings == nil {
		return rounds.Refusef("%s has no such match now. !tourney lists those that are due.", winner.Head().Name)
	}
	pairing, err := OnlyPairing(c.Table, pairings, "!tourney award "+rounds.Typed(winner.Head().Name)+" vs")
	if err != nil {
		return err
	}
	own := tourneyOf(c.Table)
	m, _ := own.find(pairing.Match)
	own.decide(m, own.winFor(m, pairing.Own)|walkover)
	c.Narrate(rounds.Event{Kind: tourneyMoved}, "%s gives %s a walkover against %s.", who(c), refOf(c.Table, pairing.Own), refOf(c.Table, pairing.Rival))
	own.goOn(c.Table, nil)
	return nil
}

func cancelTourney(c *rounds.Call) error {
	own := tourneyOf(c.Table)
	*own = tourney{Number: own.Number, Champion: own.Champion}
	c.Narrate(rounds.Event{Kind: tourneyMoved}, "%s calls the tournament off.", who(c))
	return nil
}

func showTourney(c *rounds.Call) error {
	t, own := c.Table, tourneyOf(c.Table)
	switch own.Phase {
	case open:
		c.Sayf("A %s is open. Entered: %s. !tourney join enters it.", own.String(), cmp.Or(own.listEntrants(t), "nobody yet"))
	case running:
		c.Sayf("The %s of %d is on. Due: %s.", own.String(), len(own.Entrants), rounds.Some(own.dueNames(t), "and"))
		own.sayOwnMatch(c)
	case over:
		c.Sayf("%s won the %s of %d.", refOf(t, own.Champion), own.String(), len(own.Entrants))
	default:
		c.Sayf("No tournament is on. A CM opens one with !tourney open")
	}
	if scores := own.scores(t); scores != nil {
		c.Sayf("Points: %s.", rounds.Some(lists.Map(scores, func(s contract.Score) string { return s.String() + " " + s.Points }), "and"))
	}
	return nil
}

func (own *tourney) sayOwnMatch(c *rounds.Call) {
	id := OwnEntrant(c)
	pairings := Pairings(c.Table, id)
	rivals := lists.Map(pairings, func(p Pairing) string { return refOf(c.Table, p.Rival).String() })
	if pairings == nil {
		if id != 0 {
			c.Sayf("%s has no match now.", refOf(c.Table, id))
		}
		return
	}
	var when string
	m, _ := own.find(pairings[0].Match)
	if at, runs := own.deadline(c.Table, m); runs && matchWithin.In(c.Table) > 0 {
		when = ", and time is up " + contract.When(c.Table, at)
	}
	c.Sayf("%s is to fight %s%s.", refOf(c.Table, id), rounds.Some(rivals, "and"), when)
}
