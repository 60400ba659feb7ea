package tiered

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// reaction is "guard N", "strike" or a note. It is empty for none.
type reaction string

const attackReaction reaction = "strike"

const guardPrefix = "guard "

var guardForm = regexp.MustCompile(`^guard ?([-+]?\d\S*)?$`)

func parseReaction(text string) (reaction, error) {
	folded := parser.Fold(text)
	switch guard := guardForm.FindStringSubmatch(folded); {
	case folded == rounds.None:
		return "", nil
	case folded == string(attackReaction):
		return attackReaction, nil
	case guard != nil && guard[1] == "":
		return "", errors.New(`a guard needs a number, as in reaction="guard 5"`)
	case guard != nil:
		n, err := parser.Int(guard[1], 0, rounds.MaxAmount)
		return reaction(guardPrefix + strconv.Itoa(n)), err
	case len(text) > maxProse:
		return "", fmt.Errorf("a note has at most %d bytes, and this has %d", maxProse, len(text))
	}
	for _, inline := range parser.InlineDice(text, nil) {
		// Inline dice name their own, so the usual roll is never used.
		if _, err := parser.ParseRoll(inline.Text, rounds.Pool(1, d20), nil); err != nil {
			return "", err
		}
	}
	return reaction(text), nil
}

func (r reaction) guard() (bonus int, ok bool) {
	number, ok := strings.CutPrefix(string(r), guardPrefix)
	bonus, err := strconv.Atoi(number)
	return bonus, ok && err == nil
}

// preparedBy returns nil if nothing is ready.
func preparedBy(t *rounds.Table, ch character) *item {
	if id := ch.traits().Prepared; id != 0 && rounds.Load[*item](t, id).Reaction != "" {
		return rounds.Load[*item](t, id)
	}
	return nil
}

// expireReaction drops a reaction that was not used.
func expireReaction(fight *arena.Fight, ch character) {
	if it := preparedBy(fight.Table, ch); it != nil {
		fight.Sayf("%s's %s is no longer ready.", ch.Head(), it.Name)
	}
	ch.traits().Prepared = 0
}

var (
	preparedArg = carriedArg("ITEM", false)
	ambushedArg = livingArg(rounds.Arg{After: "at", Optional: true, Noun: "living avatar in this fight"}, standingInFight)
)

var reactionCommands = []*rounds.Command{{
	Name: "prepare", Aliases: []string{"ready"}, Args: []*rounds.Arg{preparedArg, ambushedArg, byArg},
	Summary:  "Spends an action to ready an item's reaction, until your next turn starts. A strike at an avatar fires by itself as that one's turn starts.",
	Examples: []string{"prepare Shield", "prepare Spear at Orc"},
	Ready:    fights.With(needAction), Run: fights.With(prepare),
}, {
	Name: "react", Args: []*rounds.Arg{targetArg},
	Summary:  "Uses your prepared reaction: a strike at an avatar, out of turn, or a note.",
	Examples: []string{"react Orc", "react"},
	Ready:    fights.With(needReaction), Run: fights.With(react),
}}

func prepare(c *rounds.Call, fight *arena.Fight) error {
	ch := mustActor(c, fight)
	var at rounds.ID
	if named := rounds.Given[rounds.Record](c, ambushedArg); named != nil {
		target, err := livingAvatar(c.Table, named)
		switch {
		case err != nil:
			return err
		case target.character(c.Table) == ch:
			return rounds.Refusef("A strike is made out of turn, so it cannot be at %s. Name another's avatar.", target.Name)
		case !fight.Present(ch.Head().ID):
			return fight.NeedPresent(ch)
		}
		at = target.ID
	}
	it, err := chooseItem(c, fight, preparedArg, func(it *item) error {
		switch {
		case it.Reaction == "":
			return rounds.Refusef("%s has no reaction. !show %s shows what it does.", it.Name, rounds.Typed(c.FullName(it)))
		case at != 0 && it.Reaction != attackReaction:
			return rounds.Refusef("Only a strike is prepared at someone. Type just !prepare %s", rounds.Typed(it.Name))
		case it.ID == ch.traits().Prepared && at == ch.traits().PreparedAt:
			return rounds.Refusef("%s is ready already. Choose another action.", it.Name)
		}
		return nil
	})
	if err != nil {
		return err
	}
	spendAction(fight, ch)
	expireReaction(fight, ch)
	ch.traits().Prepared, ch.traits().PreparedAt = it.ID, at

	c.Narrate(rounds.Event{Kind: readied, Actor: ch.Head().Ref(), With: it.Ref()}, "%s prepares %s.", ch.Head(), it.Name)
	switch bonus, guards := it.Reaction.guard(); {
	case guards:
		c.Sayf("It adds %d AC against the first attack that would hit %s.", bonus, it.holder(c.Table))
	case at != 0:
		c.Sayf("It strikes as the turn of %s starts.", c.Sheet(at).Head())
	case it.Reaction == attackReaction:
		c.Sayf("Out of turn, !react AVATAR strikes with it.")
	default:
		c.Sayf("Use it with !react.")
	}
	return nil
}

// reactingCharacter returns a character of the speaker's that has something prepared:
// the active one, or else one in the fight.
func reactingCharacter(c *rounds.Call, fight *arena.Fight) (character, error) {
	ch, err := findActor(c, fight)
	if err != nil {
		return nil, err
	}
	candidates := []character{rules{}.Combatant(c.Table, c.Character()).(character)}
	for _, other := range fight.Everyone() {
		if c.As == nil && other.Head().Player == c.Speaker {
			candidates = append(candidates, other.(character))
		}
	}
	if i := slices.IndexFunc(candidates, func(ch character) bool { return preparedBy(c.Table, ch) != nil }); i >= 0 {
		return candidates[i], nil
	}
	return nil, rounds.Refusef("%s has nothing prepared. On your turn, !prepare ITEM readies its reaction.", ch.Head().Name)
}

// needReaction refuses unless the reacting character can use what it has prepared.
func needReaction(c *rounds.Call, fight *arena.Fight) error {
	ch, err := reactingCharacter(c, fight)
	if err != nil {
		return err
	}
	it := preparedBy(c.Table, ch)
	switch _, guards := it.Reaction.guard(); {
	case fight.Stunned(it.holder(c.Table)):
		return it.holder(c.Table).needFree(fight)
	case guards:
		return rounds.Refusef("%s is a guard, which works by itself against the first attack that would hit. There is nothing to type.", it.Name)
	case it.Reaction != attackReaction:
		return nil
	case orderOf(fight).Turn.Of == ch.Head().ID:
		return fight.NotNow("A strike is made out of turn.")
	}
	return cmp.Or(fight.NeedBegun(), fight.NeedPresent(ch))
}

func react(c *rounds.Call, fight *arena.Fight) error {
	ch, _ := reactingCharacter(c, fight)
	it := preparedBy(c.Table, ch)
	if it.Reaction == attackReaction {
		return reactWithAttack(c, fight, ch, it)
	}

	ch.traits().Prepared = 0
	event := rounds.Event{Kind: rounds.Reacted, Actor: it.holder(c.Table).Ref(), With: it.Ref(), What: "note"}
	var at string
	if target := rounds.Given[rounds.Record](c, targetArg); target != nil {
		at, event.Targets = " to "+target.Head().Name, []rounds.Ref{target.Head().Ref()}
	}
	c.Narrate(event, "%s reacts%s with %s: %s.", event.Actor, at, it.Name, speech.Typed(strings.TrimRight(rollNote(c.Table, ch, string(it.Reaction)), ".")))
	return nil
}

func reactWithAttack(c *rounds.Call, fight *arena.Fight, ch character, it *item) error {
	target, err := targetOf(c, fight, ch)
	if err := cmp.Or(err, needOther(it.holder(c.Table), target)); err != nil {
		return err
	}
	strike(fight, ch, it, target)
	return nil
}

// fireStrikeAt fires the first strike that waits for a character's turn, if there is one.
func fireStrikeAt(fight *arena.Fight, id rounds.ID) bool {
	for _, p := range orderOf(fight).Places {
		ch := characterOf(fight.Table, p.Character)
		it := preparedBy(fight.Table, ch)
		if it == nil || ch.traits().PreparedAt == 0 || it.Reaction != attackReaction || fight.Stunned(it.holder(fight.Table)) {
			continue
		}
		target := rounds.Load[*avatar](fight.Table, ch.traits().PreparedAt)
		if target.State == alive && !target.Deleted && fight.Root(target).ID == id && id != p.Character {
			strike(fight, ch, it, target)
			return true
		}
	}
	return false
}

func strike(fight *arena.Fight, ch character, it *item, target *avatar) {
	ch.traits().Prepared = 0
	planned := plannedAttack{attacker: it.holder(fight.Table), target: target, weapon: it, action: 1}
	fight.Narrate(rounds.Event{Kind: rounds.Reacted, Actor: planned.attacker.Ref(), With: it.Ref(), What: string(attackReaction)}, "%s reacts.", planned.attacker)
	planned.resolve(fight)
}

// rollNote returns a note with the result of each roll in it.
func rollNote(t *rounds.Table, ch character, note string) string {
	var told strings.Builder
	from := 0
	for _, inline := range parser.InlineDice(note, nil) {
		requests, err := new(parser.Reader).Stored(inline.Text)
		if err != nil {
			continue
		}
		roll := t.Roll(ch, "reaction", requests[0].Expr)
		fmt.Fprintf(&told, "%s[%s: %s]", note[from:inline.Start], inline.Text, roll.Working)
		from = inline.End
	}
	return told.String() + note[from:]
}
