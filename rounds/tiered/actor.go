package tiered

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

var byArg = &rounds.Arg{
	Name: "AVATAR", After: "by", Optional: true, Noun: "avatar of yours",
	Among: func(c *rounds.Call) []rounds.Record { return rounds.Records(actorAvatars(c, fights.For(c))) },
}

// findActor returns the character that a command is for: the speaker's whose turn
// it is, or else their active one.
func findActor(c *rounds.Call, fight *arena.Fight) (character, error) {
	if awaited := fight.Answering(c); awaited != nil {
		return awaited.(character), nil
	}
	active := c.Character()
	switch {
	case active != nil:
		return rules{}.Combatant(c.Table, active).(character), nil
	case c.CM:
		return nil, rounds.Refusef("You have no character. !as NAME acts for a creature, and joining a fight makes you one.")
	default:
		return nil, arena.ErrNoCharacter
	}
}

// actorOnTurn returns the character that a command is for. It refuses if that
// character is in a fight and must wait for its turn.
func actorOnTurn(c *rounds.Call, fight *arena.Fight) (character, error) {
	ch, err := findActor(c, fight)
	if err != nil {
		return nil, err
	}
	if err := fight.NeedFreeOfOthers(ch); err != nil {
		return nil, err
	}
	switch e := fight.Entrant(ch.Head().ID); {
	case e != nil && e.Late && !e.Left:
		return nil, fight.NeedPresent(ch)
	case !isFighting(fight, ch) || orderOf(fight).Turn.Of == ch.Head().ID:
		return ch, nil
	case !takesTurns(c.Table, ch.Head().ID):
		return nil, ch.(*avatar).needAlive()
	default:
		return nil, fight.NotNow("It is not " + ch.Head().Name + "'s turn.")
	}
}

// needAvatar refuses unless the actor may act now, and has a living avatar. Once it
// has passed, mustActor may be called.
func needAvatar(c *rounds.Call, fight *arena.Fight) error {
	ch, err := actorOnTurn(c, fight)
	if err != nil {
		return err
	}
	if _, ok := ch.(*soul); ok && isFighting(fight, ch) && len(avatarsOf(c.Table, ch)) == 0 {
		return fight.NotNow(ch.Head().Name + " has no avatar.")
	}
	if puppet, ok := c.As.(*avatar); ok && fight.Stunned(puppet) {
		return puppet.needFree(fight)
	}
	return rules{}.Unfit(c.Table, ch)
}

// needAction refuses as needAvatar does, and also if the actor has no action left.
func needAction(c *rounds.Call, fight *arena.Fight) error {
	if err := needAvatar(c, fight); err != nil {
		return err
	}
	return checkActionsLeft(fight, mustActor(c, fight), 1)
}

// mustActor returns the character that the command is for. It panics unless the
// command's Ready check has passed.
func mustActor(c *rounds.Call, fight *arena.Fight) character {
	ch, err := findActor(c, fight)
	if err != nil {
		panic(err)
	}
	return ch
}

func actorAvatars(c *rounds.Call, fight *arena.Fight) []*avatar {
	return avatarsOf(c.Table, mustActor(c, fight))
}

func checkActionsLeft(fight *arena.Fight, ch character, actions int) error {
	switch left := orderOf(fight).Turn.Left; {
	case !isFighting(fight, ch) || left >= actions:
		return nil
	case left == 0:
		return fight.NotNow(ch.Head().Name + " has no action left.")
	default:
		return rounds.Refusef("That takes %d actions, and %s has %d left. Name fewer.", actions, ch.Head().Name, left)
	}
}

// spendAction takes an action that a character can afford, and returns which of the
// turn it is. Outside a fight actions are free.
func spendAction(fight *arena.Fight, ch character) int {
	if !isFighting(fight, ch) {
		return 1
	}
	turn := &orderOf(fight).Turn
	turn.Left--
	turn.Taken++
	return turn.Taken
}

// candidateAvatars returns the actor's avatars that the command may be for.
func candidateAvatars(c *rounds.Call, fight *arena.Fight) []*avatar {
	avatars := actorAvatars(c, fight)
	if named := rounds.Given[*avatar](c, byArg); named != nil {
		return []*avatar{named}
	}
	if puppet, ok := c.As.(*avatar); ok && slices.Contains(avatars, puppet) {
		return []*avatar{puppet}
	}
	return avatars
}

// actingAvatar returns the one avatar that acts. unable, if set, says why one cannot.
func actingAvatar(c *rounds.Call, fight *arena.Fight, unable func(*avatar) error) (*avatar, error) {
	var cause error
	able := slices.DeleteFunc(candidateAvatars(c, fight), func(a *avatar) bool {
		err := a.needFree(fight)
		if err == nil && unable != nil {
			err = unable(a)
		}
		cause = cmp.Or(cause, err)
		return err != nil
	})
	switch len(able) {
	case 0:
		return nil, cause
	case 1:
		return able[0], nil
	}
	return nil, rounds.Refusef("%s could do that. Say which, by adding: by %s", rounds.Series(rounds.Names(able), "or"), able[0].Name)
}

// carriedArg returns an argument that names an item on one of the actor's avatars.
func carriedArg(name string, optional bool) *rounds.Arg {
	return &rounds.Arg{Name: name, Optional: optional, Oldest: true, Noun: "item of yours", Among: func(c *rounds.Call) []rounds.Record {
		return rounds.Records(oldestFirst(carriedBy(c.Table, actorAvatars(c, fights.For(c))...)))
	}}
}

func carriedBy(t *rounds.Table, avatars ...*avatar) []*item {
	return lists.FlatMap(avatars, func(a *avatar) []*item { return a.items(t) })
}

func oldestFirst(items []*item) []*item {
	slices.SortFunc(items, func(a, b *item) int { return cmp.Compare(a.ID, b.ID) })
	return items
}

// matchingItems returns those of some items that an argument could mean, oldest first.
// "Sword" is any of that name, and "Wolf.Sword" just one.
func matchingItems(c *rounds.Call, arg *rounds.Arg, items []*item) []*item {
	given := rounds.Given[*item](c, arg)
	name := parser.Fold(given.Name)
	qualified := !strings.HasPrefix(name, parser.Fold(c.Text(arg)))
	return oldestFirst(slices.DeleteFunc(items, func(it *item) bool { return parser.Fold(it.Name) != name || qualified && it != given }))
}

func refuseMissingItem(c *rounds.Call, a *avatar, arg *rounds.Arg) error {
	return rounds.Refusef("%s has no %s. !loadout shows who has what.", a.Name, rounds.Given[*item](c, arg).Name)
}

// livingArg returns an argument that names a living avatar, or the soul of one,
// among some characters.
func livingArg(arg rounds.Arg, characters func(*rounds.Call) []arena.Combatant) *rounds.Arg {
	arg.Name = "AVATAR"
	arg.Among = func(c *rounds.Call) []rounds.Record {
		var avatars, souls []rounds.Record
		for _, ch := range characters(c) {
			living := avatarsOf(c.Table, ch.(character))
			avatars = append(avatars, rounds.Records(living)...)
			if _, ok := ch.(*soul); ok && len(living) > 0 {
				souls = append(souls, ch)
			}
		}
		return append(avatars, souls...)
	}
	return &arg
}

func standingInFight(c *rounds.Call) []arena.Combatant {
	return fights.For(c).Standing()
}
