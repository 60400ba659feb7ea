package classic

import (
	"fmt"
	"slices"

	"rollbot/internal/budget"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/offer"
)

const (
	errNotNow     = rounds.Refusal("It is not the time for that.")
	errTooSlow    = rounds.Refusal("It is slower than the attack.")
	errInVain     = rounds.Refusal("Nobody would come to its summons.")
	errNoneFallen = rounds.Refusal("No ally is down who could be revived.")
)

var dodgeWords = []string{"block", "guard", "parry", "deflect"}

// mover lists one fighter's moves.
type mover struct {
	arena.MoveList
	fight *arena.Fight
	round *round
	self  *fighter
	turn  *turn
	// chances holds those to hit, by the number that is needed.
	chances map[int]string
}

// Moves implements arena.Rules.
func (rules) Moves(fight *arena.Fight, c arena.Combatant, all bool) arena.MoveList {
	r, f := roundOf(fight), c.(*fighter)
	m := &mover{fight: fight, round: r, self: f, turn: r.turnOf(f.ID)}
	asking := m.asking()
	m.Key = append(m.Key, asking)
	switch asking {
	case askPlans:
		m.addPlans(nil)
	case askRoll:
		m.addRoll()
	case askDodge, askCounter:
		m.addReactions(asking)
	}
	m.addHeld(asking)
	m.addDrops()
	if all && asking != askPlans {
		m.addPlans(errNotNow)
	}
	if all {
		m.addHealShortcut()
	}
	// No standing answer decides about a held power.
	if asking != askHolder && f.Player == 0 {
		answers := f.simulated(fight.Table)
		m.Auto = answers.String()
	}
	return m.MoveList
}

// asking returns what the round asks of the fighter, if anything.
func (m *mover) asking() question {
	if m.turn == nil {
		return ""
	}
	asking := m.round.askingOf(m.fight, m.self.ID)
	anotherRolls := asking == askRoll && m.round.Order[m.round.Done] != m.self.ID
	if anotherRolls || asking == askPlans && m.turn.Plan.Bound || asking == askHolder && m.round.nextHolder() != m.turn {
		return ""
	}
	return asking
}

// addPlans lists what can be declared. closed, if set, is why none of it can.
func (m *mover) addPlans(closed error) {
	t, f := m.fight.Table, m.self
	powers, enemies := append([]*power{fists(t)}, f.powers(t)...), m.enemies()
	m.Moves = slices.Grow(m.Moves, len(powers)+4)
	var weapons []*power
	var uses, holds []arena.Move
	for _, p := range powers {
		move := m.withPower(p, closed)
		move.Hint = func() string { return p.hint(t, m.placeOf(p)) }
		if p.Speed == instant && p.Charge == 0 {
			hold := move
			hold.Command, hold.Verb, hold.Naming = "hold", "Hold", arena.First
			holds = append(holds, hold)
		}
		if p.ID != 0 && !p.isWeapon(m.fight.Table) {
			move.Command, move.Verb, move.Naming, move.Aim = "use", "Use", arena.First, m.helping(p)
			uses = append(uses, move)
			continue
		}
		move.Command, move.Verb, move.OnSelf, move.Aim = "attack", "Attack", "use", m.harming(p, enemies)
		m.Add(move)
		if move.Closed == nil && p.Charge == 0 {
			weapons = append(weapons, p)
		}
	}
	if closed == nil {
		m.addFirstStrikes(weapons, enemies.open, arena.Move{Naming: arena.Last, Offer: arena.ByExample})
	}
	m.Add(uses...)
	m.Add(holds...)
	if closed != nil {
		return
	}
	m.Add(
		arena.Move{Command: "defend", Verb: "Defend", Hint: defendHint},
		arena.Move{Command: "rest", Verb: "Rest", Hint: m.restHint})
	// A CM who takes away a declared power has its fighter asked anew.
	m.Key = append(m.Key, len(powers), powers[len(powers)-1].ID, len(holds))
	m.Text = fmt.Sprintf("Choose your move for round %d.", m.fight.Round)
}

// withPower starts a move that names a power, and is closed if that cannot be used.
func (m *mover) withPower(p *power, closed error) arena.Move {
	if closed == nil {
		closed = m.self.needUsable(m.fight, p)
	}
	if closed == nil && p.summonsInVain(m.fight, m.self) {
		closed = errInVain
	}
	if closed == nil && p.onlyRevives() && len(p.helped(m.fight, m.self)) == 0 {
		closed = errNoneFallen
	}
	return arena.Move{
		Tool: p.Name, Naming: arena.Last, Usual: p.ID == 0, Shortcut: true,
		Strength: p.strength(m.fight.Table), Closed: closed,
	}
}

// addHealShortcut lets "heal" stand for a fighter's only healing power.
func (m *mover) addHealShortcut() {
	healsNot := func(p *power) bool { return p.Heal == "" || p.isWeapon(m.fight.Table) }
	if healing := slices.DeleteFunc(m.self.powers(m.fight.Table), healsNot); len(healing) == 1 {
		first := slices.IndexFunc(m.Moves, func(move arena.Move) bool { return move.Shortcut && move.Tool == healing[0].Name })
		m.Moves[first].Words = []string{"heal"}
	}
}

func (m *mover) chanceToHit(needed int) string {
	if m.chances == nil {
		m.chances = map[int]string{}
	}
	if _, known := m.chances[needed]; !known {
		m.chances[needed] = m.fight.Chance(normalRoll(m.fight, m.self, arena.Hit), needed)
	}
	return m.chances[needed]
}

// foes are a fighter's enemies, and those of them at whom an attack on one target may be aimed.
type foes struct {
	all, open []rounds.Record
}

func (m *mover) enemies() foes {
	enemies := m.fight.Enemies(m.self)
	all := rounds.Records(enemies)
	if open := openToAttack(m.fight, enemies); len(open) < len(enemies) {
		return foes{all, rounds.Records(open)}
	}
	return foes{all, all}
}

func (m *mover) harming(p *power, enemies foes) arena.Aim {
	aim := arena.Aim{At: enemies.open, All: p.Accuracy == area, Odds: func(enemy rounds.Record) string {
		return m.chanceToHit(m.round.difficulty(p, enemy.Head().ID))
	}}
	if aim.All && len(enemies.open) < len(enemies.all) {
		aim.At, aim.Suits = enemies.all, func(enemy rounds.Record) bool { return slices.Contains(enemies.open, enemy) }
	}
	return aim
}

// helping aims a power at the fighter, and at those allies for whom it can do anything.
func (m *mover) helping(p *power) arena.Aim {
	aim := arena.Aim{At: []rounds.Record{m.self}, Helps: true, All: p.Accuracy == area}
	aim.Odds = func(rounds.Record) string { return m.chanceToHit(p.Accuracy.hitsOn()) }
	if p.onlyRevives() {
		aim.At = nil
	} else if p.Heal == "" && p.Revive == "" && (p.Summon != 0 || p.Self) {
		return aim
	}
	for _, ally := range p.helped(m.fight, m.self) {
		if ally != m.self {
			aim.At = append(aim.At, ally)
		}
	}
	return aim
}

// addFirstStrikes lists one with each power, against the enemies who have declared something slow enough.
func (m *mover) addFirstStrikes(powers []*power, enemies []rounds.Record, move arena.Move) {
	var slow []rounds.Record
	for _, enemy := range enemies {
		if theirs := m.round.turnOf(enemy.Head().ID); theirs != nil && (theirs.Plan.Speed > 0 || theirs.charging()) {
			slow = append(slow, enemy)
		}
	}
	if slow == nil {
		return
	}
	t := m.fight.Table
	for _, p := range powers {
		planned := plan{Power: p.ID, Speed: p.Speed}
		if m.round.Phase == resolving {
			planned = m.turn.Plan // It keeps its move and its delays.
		}
		planned.Action = firstStriking
		move.Command, move.Verb, move.Tool, move.Strength = "first-strike", "First strike", p.Name, p.strength(t)
		needed := p.Accuracy.hitsOn()
		move.Hint = func() string { return offer.Hint(p.hint(t, ""), disrupts(needed), "no dodge or counter") }
		move.Aim = arena.Aim{
			At:   slow,
			Odds: func(rounds.Record) string { return m.chanceToHit(needed) },
			Suits: func(enemy rounds.Record) bool {
				t.Budget.Spend(2 * budget.Key)
				planned.Targets = []rounds.ID{enemy.Head().ID}
				theirs := m.round.turnOf(enemy.Head().ID)
				isFastEnough := 2*planned.Speed <= theirs.Plan.Speed || theirs.charging()
				return isFastEnough && m.round.firstStrikeObstacle(t, m.turn, planned) == ""
			},
		}
		m.Add(move)
	}
}

func (m *mover) addRoll() {
	planned := m.turn.Plan
	p := powerOf(m.fight.Table, planned.Power)
	needed := m.round.needed(p, planned)
	hint, chance := fmt.Sprint("needs ", needed), m.chanceToHit(needed)
	note := withChance(p.Name+", "+hint, chance)
	if planned.Action == firstStriking {
		hint, note = offer.Hint(hint, disrupts(needed)), note+"; "+disrupts(needed)
	}
	m.Add(arena.Move{
		Command: "roll", Verb: "Roll", Tool: p.Name, Answer: arena.Yes, For: fights.Answerer,
		Note: note, Hint: arena.Fixed(hint), Aim: withOdds(chance),
	})
	if planned.Action == attacking && !m.turn.Reacted && !planned.Bound && p.Charge == 0 && (p.ID == 0 || p.isWeapon(m.fight.Table)) {
		late := arena.Move{Offer: arena.ByExample}
		if m.fight.Crowded() {
			late.Offer = arena.ButtonsOnly
		}
		m.addFirstStrikes([]*power{p}, m.enemies().open, late)
	}
	m.Key, m.Text = append(m.Key, planned.Action, planned.Shift), "Roll for your "+p.Name+"."
}

// addReactions closes a roll that cannot succeed.
func (m *mover) addReactions(asking question) {
	t, x := m.fight.Table, m.round.Exchange
	beat := fmt.Sprint("beat ", x.Roll.Value())
	chance := m.fight.Chance(normalRoll(m.fight, m.self, arena.RollKind(asking)), x.Roll.Value()+1)
	var hopeless error
	if chance == "0%" {
		hopeless = rounds.Refusef("no %s can %s", asking, beat)
	}
	m.Text = t.Sheet(x.Attacker).Head().Name + "'s " + powerOf(t, x.Power).Name + " has "
	if x.Power == 0 {
		m.Text = t.Sheet(x.Attacker).Head().Name + "'s fists have "
	}
	take := arena.Move{Command: "take", Verb: "Take the hit", Answer: arena.No, For: m.reactor, Hint: takeHint}
	if asking == askDodge {
		m.Text, m.Moves = m.Text+"hit you.", slices.Grow(m.Moves, 2)
		m.Add(arena.Move{
			Command: "dodge", Verb: "Dodge", Answer: arena.Yes, Words: dodgeWords, For: m.reactor,
			Closed: hopeless, Note: withChance(beat, chance), Hint: arena.Fixed(beat), Aim: withOdds(chance),
		})
	} else {
		m.Text += "missed you. A counter that rolls lower lets it hit."
		take.Verb, take.Note = "Let it go", "let it go"
		powers := append([]*power{fists(t)}, m.self.powers(t)...)
		m.Moves = slices.Grow(m.Moves, len(powers)+1)
		for _, p := range powers {
			move := m.withPower(p, hopeless)
			if p.ID != 0 && (!p.isWeapon(m.fight.Table) || !m.round.fastEnough(p) || p.Charge > 0) {
				move.Closed = errTooSlow
			}
			move.Command, move.Verb, move.Answer = "counter", "Counter", arena.Yes
			move.For, move.Aim = m.reactor, withOdds(chance)
			move.Note = withChance(beat, chance) + "; roll lower and you are hit"
			move.Hint = func() string { return offer.Hint(beat, p.hint(t, "")) }
			m.Add(move)
		}
	}
	m.Add(take)
	m.Key = append(m.Key, x.Attacker)
}

// reactor returns for whom a reaction would be. A later target of an area attack may answer early.
func (m *mover) reactor(c *rounds.Call) rounds.Record {
	if reactor(c, m.fight) == m.self && m.self.ID != m.round.Exchange.Targets[0] {
		return m.self
	}
	return fights.Answerer(c)
}

// addHeld lists what can be done with a held power, once all have declared.
func (m *mover) addHeld(asking question) {
	if m.turn == nil || m.turn.Plan.Action != holding || !m.turn.pending() || m.round.Phase != resolving {
		return
	}
	t, x := m.fight.Table, m.round.Exchange
	held := powerOf(t, m.turn.Plan.Power)
	release := arena.Move{
		Command: "release", Verb: "Release", Tool: held.Name, Shortcut: true, Note: held.Name,
		Hint: func() string { return held.hint(t, "") }, Aim: m.harming(held, m.enemies()),
	}
	if held.helpsWhenHeld(m.fight.Table) {
		release.Aim = m.helping(held)
	}
	unusable := m.self.needUsable(m.fight, held)
	if m.self.limit(m.fight, held).fizzles() {
		release.Closed = unusable
	} else if len(release.Aim.At) == 0 {
		release.Closed = errNotNow
	}
	switch {
	case asking == askHolder:
		release.For, m.Text = fights.Answerer, "The round is ending, and you still hold "+held.Name+"."
		keep := arena.Move{Command: "hold", Verb: "Hold on", Tool: held.Name, For: release.For, Closed: unusable}
		keep.Hint = holdOnHint
		m.Add(release, keep, arena.Move{Command: "pass", Verb: "Let it go", Tool: held.Name, For: release.For})
		return
	case x == nil:
		release.Offer, release.For = arena.OutOfTurn, m.releaserOutOfTurn
	case x.Targets[0] == m.self.ID && held.helpsWhenHeld(m.fight.Table):
		release.Note += ", and then answer"
	default:
		release.Closed = errNotNow
	}
	m.Add(release)
	m.Key = append(m.Key, release.Closed == nil)
}

func (m *mover) releaserOutOfTurn(c *rounds.Call) rounds.Record {
	if turn, _ := releasableTurn(c, m.fight); turn == m.turn {
		return m.self
	}
	return nil
}

// addDrops lists what the fighter keeps up.
func (m *mover) addDrops() {
	for _, kept := range m.fight.KeptUpBy(m.self.ID) {
		name := m.fight.Sheet(kept.Source).Head().Name
		m.Add(arena.Move{Command: "drop", Verb: "Drop", Tool: name, Naming: arena.First, Offer: arena.OutOfTurn,
			Text: "You keep up " + name + ".", Hint: dropHint})
	}
}
