package tiered

import (
	"cmp"
	"fmt"
	"slices"

	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/offer"
)

const (
	errNotOnTurn = rounds.Refusal("It is another's turn.")
	errNoAction  = rounds.Refusal("No action is left.")
	errStunned   = rounds.Refusal("Its avatar is stunned.")
	errPrepared  = rounds.Refusal("Something is prepared already.")
)

// ToolNoun implements arena.Extras.
func (rules) ToolNoun() string {
	return "ITEM"
}

// Moves implements arena.Rules.
func (rules) Moves(fight *arena.Fight, c arena.Combatant, all bool) (list arena.MoveList) {
	t, ch, turn := fight.Table, c.(character), orderOf(fight).Turn
	onTurn := turn.Of == ch.Head().ID
	var attacks, prepares, uses, walks, gear []arena.Move
	for _, a := range avatarsOf(t, ch) {
		move := arena.Move{By: a.namedAsActor(t), For: func(c *rounds.Call) rounds.Record { return fight.Answering(c) }}
		switch {
		case !onTurn:
			move.Closed = errNotOnTurn
		case fight.Stunned(a):
			move.Closed = errStunned
		default:
			list.Auto = "tactics"
			walks = append(walks, a.walks(fight, move)...)
		}
		if move.Closed == nil && turn.Left == 0 {
			move.Closed = errNoAction
		}
		if move.Closed == nil {
			gear = slices.Concat(gear, a.gearMoves(t, move), pickups(fight, move))
		}
		if move.Closed == nil || all {
			items := nameable(a.items(t), anyItem)
			attacks = append(attacks, a.attacks(fight, items, move)...)
			prepares = append(prepares, a.prepares(fight, items, move)...)
			uses = append(uses, a.uses(fight, items, move)...)
		}
	}
	list.Moves = slices.Concat(attacks, prepares, uses, walks, gear, reactions(fight, ch))
	if !onTurn {
		return list
	}
	answering := func(c *rounds.Call) rounds.Record { return fight.Answering(c) }
	if s, ok := ch.(*soul); ok && turn.Left > 0 && list.Auto == "" {
		invade := invasion(fight, s)
		invade.For = answering
		list.Add(invade)
	}
	list.Add(arena.Move{Command: "done", Verb: "End turn", For: answering})
	moved := 0
	for _, distance := range turn.Moved {
		moved += distance
	}
	list.Key, list.Text = []any{turn.Taken, moved}, "Your turn: "+rounds.Count(turn.Left, "action")+" left."
	if turn.Left == 0 {
		list.Text = "You have no action left."
	}
	return list
}

// namedAsActor returns the avatar's name if its soul has several, and otherwise nothing.
func (a *avatar) namedAsActor(t *rounds.Table) string {
	if len(avatarsOf(t, a.character(t))) < 2 {
		return ""
	}
	return a.Name
}

// nameable returns the oldest of each name among the items that suit, since a command would mean that one.
func nameable(items []*item, suits func(*item) bool) (distinct []*item) {
	seen := map[string]bool{}
	for _, it := range oldestFirst(items) {
		if name := parser.Fold(it.Name); suits(it) && !seen[name] {
			seen[name] = true
			distinct = append(distinct, it)
		}
	}
	return distinct
}

func anyItem(*item) bool {
	return true
}

func (it *item) isWeapon() bool {
	return it.Wielded || cmp.Or(it.Damage, "0") != "0" || cmp.Or(it.Attack, "0") != "0" || onHit(it).Lasts()
}

func (a *avatar) walks(fight *arena.Fight, move arena.Move) []arena.Move {
	left := a.moveLeft(fight)
	if left <= 0 {
		return nil
	}
	move.Command, move.Verb, move.Blank = "move", "Move", "Distance"
	move.Hint = func() string { return fmt.Sprint("free · up to ", left) }
	return []arena.Move{move}
}

func pickups(fight *arena.Fight, move arena.Move) []arena.Move {
	lying := nameable(firstInReach(fight.Table, fight.Number, offer.MostTargets), anyItem)
	if lying == nil {
		return nil
	}
	move.Command, move.Verb, move.Offer, move.Aim = "pickup", "Take", arena.ButtonsOnly, arena.Aim{At: rounds.Records(lying)}
	return []arena.Move{move}
}

func (a *avatar) attacks(fight *arena.Fight, items []*item, move arena.Move) (moves []arena.Move) {
	t, turn := fight.Table, orderOf(fight).Turn
	move.Command, move.Verb, move.Offer = "attack", "Attack", arena.ByExample
	move.Note = rounds.Count(turn.Left, "action") + " left"
	if turn.Taken > 0 {
		move.Note += fmt.Sprintf(", 1/%d damage", turn.Taken+1)
	}
	weapons := slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return !it.isWeapon() })
	if len(weapons) == 0 {
		weapons = []*item{a.wielded(t)}
	}
	for _, weapon := range weapons {
		planned := plannedAttack{attacker: a, weapon: weapon, action: turn.Taken + 1}
		attack := planned.aimed(fight, move)
		attack.Tool, attack.Strength = "bare hands", planned.meanBonus(t)
		if weapon != nil {
			attack.Tool, attack.Naming, attack.Usual = weapon.Name, arena.Last, weapon.Wielded && move.By == ""
			attack.Shortcut = !weapon.consumable() && (weapon.Attack != "" || weapon.Damage != "")
		}
		moves = append(moves, attack)
	}
	return moves
}

func (a *avatar) prepares(fight *arena.Fight, items []*item, move arena.Move) (moves []arena.Move) {
	for _, it := range items {
		if it.Reaction == "" {
			continue
		}
		prepare := move
		prepare.Command, prepare.Verb, prepare.Tool, prepare.Naming = "prepare", "Prepare", it.Name, arena.First
		prepare.Hint, prepare.Shortcut = it.Reaction.hint, !it.consumable()
		if preparedBy(fight.Table, a.character(fight.Table)) != nil {
			prepare.Closed = errPrepared
		}
		moves = append(moves, prepare)
	}
	return moves
}

// uses aims each consumable at its holder, and then at the rest of their side.
func (a *avatar) uses(fight *arena.Fight, items []*item, move arena.Move) (moves []arena.Move) {
	t, ch := fight.Table, a.character(fight.Table)
	for _, it := range items {
		if !it.consumable() {
			continue
		}
		if move.Aim.At == nil {
			allies := slices.DeleteFunc(avatarsOfAll(t, fight.Allies(ch)), func(ally *avatar) bool { return ally == a })
			move.Aim = arena.Aim{At: rounds.Records(append([]*avatar{a}, allies...)), Helps: true}
		}
		move.Command, move.Verb, move.Tool, move.Naming, move.Shortcut = "use", "Use", it.Name, arena.First, true
		move.Hint = func() string { return it.onUse().Describe(t) }
		move.Aim.Suits = func(target rounds.Record) bool { return checkUse(fight, ch, it, target.(*avatar)) == nil }
		moves = append(moves, move)
	}
	return moves
}

// reactions holds the strike or the note that a character has prepared, if any.
func reactions(fight *arena.Fight, ch character) []arena.Move {
	it := preparedBy(fight.Table, ch)
	if it == nil {
		return nil
	}
	react := arena.Move{Command: "react", Verb: "React", Tool: it.Name, Offer: arena.OutOfTurn, Hint: it.Reaction.hint}
	react.For = func(c *rounds.Call) rounds.Record {
		if reacting, _ := reactingCharacter(c, fight); needReaction(c, fight) == nil {
			return reacting
		}
		return nil
	}
	if it.Reaction == attackReaction {
		react.Verb = "Strike"
		react = plannedAttack{attacker: it.holder(fight.Table), weapon: it, action: 1}.aimed(fight, react)
	}
	return []arena.Move{react}
}

// invasion is aimed at the vacant bodies that a soul could possess.
func invasion(fight *arena.Fight, s *soul) arena.Move {
	isOutOfReach := func(a *avatar) bool { return !fight.Holds(s.ID) && fight.Holds(a.ID) }
	return arena.Move{Command: "invade", Verb: "Possess", Aim: arena.Aim{
		At:    rounds.Records(offer.Few(slices.DeleteFunc(vacantBodies(fight), isOutOfReach))),
		Suits: func(rounds.Record) bool { return needRoom(fight.Table, s, 1) == nil },
	}}
}
