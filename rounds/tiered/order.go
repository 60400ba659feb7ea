package tiered

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

const d20 = 20

// order is the state of a fight, beyond what the arena keeps.
type order struct {
	// Places are in the order of turns.
	Places []*place `json:"places,omitempty"`
	Turn   turn     `json:"turn,omitzero"`
	// Fallen are the avatars that died in this fight.
	Fallen []rounds.ID `json:"fallen,omitempty"`
	// Attacks counts those on each avatar in this round.
	Attacks map[rounds.ID]int `json:"attacks,omitempty"`
}

func (o *order) countAttack(on *avatar) {
	if o.Attacks == nil {
		o.Attacks = map[rounds.ID]int{}
	}
	o.Attacks[on.ID]++
}

type place struct {
	Character  rounds.ID `json:"character"`
	Initiative int       `json:"initiative"`
	// Reached is set once the round has come to this place.
	Reached bool `json:"reached,omitempty"`
}

// turn is the one in progress. It is zero between two.
type turn struct {
	Of rounds.ID `json:"of"`
	// Taken and Left count actions.
	Taken int               `json:"taken,omitempty"`
	Left  int               `json:"left,omitempty"`
	Moved map[rounds.ID]int `json:"moved,omitempty"`
	// Target is whom a player has last attacked in it.
	Target rounds.ID `json:"target,omitempty"`
}

func orderOf(fight *arena.Fight) *order {
	return arena.State[order](fight, "order")
}

func (o *order) placeOf(id rounds.ID) *place {
	return lists.First(o.Places, func(p *place) bool { return p.Character == id })
}

// isFighting reports whether a character takes part in a fight that has begun.
func isFighting(fight *arena.Fight, ch character) bool {
	return fight.Begun() && fight.Present(ch.Head().ID)
}

// takesTurns reports whether a character still gets turns. A soul does even with
// no avatar, since it may invade one.
func takesTurns(t *rounds.Table, id rounds.ID) bool {
	creature, ok := t.Sheet(id).(*avatar)
	return !ok || creature.State == alive
}

// StartRound rolls initiative for those who have none yet.
func (rules) StartRound(fight *arena.Fight) {
	o := orderOf(fight)
	fight.Sayf("%s.", speech.NewLine(rounds.Bold(fmt.Sprint("Round ", fight.Round))))
	defer func() { fight.Emit(orderEvent(fight.Number, fight.Round, o.shown(fight.Table))) }()
	clear(o.Attacks)
	for _, p := range o.Places {
		p.Reached = false
	}

	rolls := map[rounds.ID]string{}
	for _, c := range fight.Everyone() {
		if id := c.Head().ID; fight.Present(id) && o.placeOf(id) == nil {
			roll := rollInitiative(fight, c.(character))
			rolls[id] = c.Head().Name + " " + roll.Working
			o.Places = append(o.Places, &place{Character: id, Initiative: roll.Value()})
		}
	}
	if len(rolls) == 0 {
		return
	}
	say := fight.Reserve()
	// The sort is stable, so a latecomer follows its equals.
	ties := arena.SortedTies(o.Places, func(a, b *place) int { return cmp.Compare(a.Initiative, b.Initiative) })
	if fight.Round == 1 {
		for _, tied := range ties {
			rollOff(fight, tied)
		}
	}
	var inOrder []string
	for _, p := range o.Places {
		if roll, ok := rolls[p.Character]; ok {
			inOrder = append(inOrder, roll)
		}
	}
	say("Initiative, lowest first: %s.", strings.Join(inOrder, ", "))
}

func rollInitiative(fight *arena.Fight, ch character) rounds.Roll {
	bodies := lists.Map(avatarsOf(fight.Table, ch), func(a *avatar) arena.Body { return a })
	penalty := ch.traits().Exhaustion + wornBy(fight.Table, ch, func(it *item) int { return it.Initiative })
	bonus := fight.SpendBonus(ch, arena.Initiative, bodies...) - penalty
	roll := fight.Roll(ch, "initiative", rounds.Plus(rounds.Pool(1, d20), bonus))
	fight.Emit(rounds.Event{Kind: rounds.Initiative, Actor: ch.Head().Ref(), Roll: &roll})
	return roll
}

func rollOff(fight *arena.Fight, tied []*place) {
	characters := lists.Map(tied, func(p *place) character { return characterOf(fight.Table, p.Character) })
	arena.RollOff(fight.Table, characters, d20, arena.LowestFirst)
	for i, ch := range characters {
		tied[i].Character = ch.Head().ID
	}
}

// Step implements arena.Rules.
func (r rules) Step(fight *arena.Fight) arena.Progress {
	o := orderOf(fight)
	if o.Turn.Of != 0 && takesTurns(fight.Table, o.Turn.Of) {
		switch ch := characterOf(fight.Table, o.Turn.Of); {
		case allStunned(fight, ch):
			fight.Narrate(rounds.Event{Kind: turnLost, Actor: ch.Head().Ref()}, "%s is stunned, and loses the turn.", ch.Head())
			endTurn(fight, ch)
		case !ch.traits().Auto || !r.Standing(fight.Table, ch):
			return arena.Waiting
		default:
			r.Decide(fight)
		}
		return arena.Moved
	}
	o.Turn = turn{}
	next := slices.IndexFunc(o.Places, func(p *place) bool { return !p.Reached })
	if next < 0 {
		if tickCMEffects(fight) {
			return arena.Moved
		}
		return arena.RoundOver
	}
	p := o.Places[next]
	if fireStrikeAt(fight, p.Character) {
		return arena.Moved
	}
	p.Reached = true
	if takesTurns(fight.Table, p.Character) {
		ch := characterOf(fight.Table, p.Character)
		expireReaction(fight, ch)
		o.Turn = turn{Of: p.Character, Left: actionsOf(fight.Table, ch)}
	}
	return arena.Moved
}

// actionsOf returns the actions that a turn would have if it started now.
func actionsOf(t *rounds.Table, ch character) int {
	return max(0, ch.traits().Tier+1+wornBy(t, ch, func(it *item) int { return it.Actions }))
}

// Questions implements arena.Rules. Each action restarts the player's clock.
func (rules) Questions(fight *arena.Fight) []arena.Question {
	turn := orderOf(fight).Turn
	if turn.Of == 0 {
		return nil
	}
	return []arena.Question{{Fighter: turn.Of, Topic: fmt.Sprintf("round %d, action %d", fight.Round, turn.Taken)}}
}

// Skip ends the turn.
func (rules) Skip(fight *arena.Fight, id rounds.ID) {
	fight.Emit(rounds.Event{Kind: turnEnded, Actor: fight.Sheet(id).Head().Ref()})
	endTurn(fight, characterOf(fight.Table, id))
}

// Withdraw implements arena.Rules.
func (rules) Withdraw(fight *arena.Fight, id rounds.ID) {
	o := orderOf(fight)
	o.Places = slices.DeleteFunc(o.Places, func(p *place) bool { return p.Character == id })
	if o.Turn.Of == id {
		o.Turn = turn{}
	}
}

// Clear implements arena.Rules.
func (rules) Clear(fight *arena.Fight) {
	*orderOf(fight) = order{}
}
