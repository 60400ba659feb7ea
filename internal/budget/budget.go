// Package budget bounds what one chat line sets off, so that no line holds up
// the other tables or fills the disk. It counts work and never time, so a line
// has the same result on any machine.
//
// A line that has drawn no die can be refused when it asks too much. One that
// has drawn a die is never refused, which would be a reroll. It is Spent
// instead, and whatever plays on by itself stops at its next step.
package budget

import (
	"errors"
	"math/bits"
)

// Work is in steps of about a tenth of a microsecond.
type Work int

// What things cost.
const (
	// Look is a look at something that is in memory.
	Look Work = 1
	// Die is a die that is drawn, shown and stored.
	Die Work = 10
	// Key is a key that is read from an index.
	Key Work = 6
	// Record is a record that is loaded and saved again, apart from its bytes.
	Record Work = 70
	// Event is an event that is stored, apart from its bytes.
	Event Work = 40
	// Write is a key that is stored, with its step of undo.
	Write Work = 25
)

// Bytes is the cost of decoding and encoding so many bytes.
func Bytes(n int) Work {
	return Work(n / 4)
}

// Notation is the cost of reading so many bytes of dice.
func Notation(n int) Work {
	return Work(10 + 3*n)
}

// stepDice is how many dice one step of play may draw: an attack and its
// damage, each with the most that one roll can have.
const stepDice = 20_100

// limits holds, for each thing that is counted, the point at which play halts
// and the point at which a line is refused.
type limits struct {
	haltWork, refuseWork     Work
	haltStored, refuseStored int
	haltSaid                 int
}

var (
	playerLimits = limits{haltWork: 160_000, refuseWork: 220_000, haltStored: 28 << 10, refuseStored: 80 << 10, haltSaid: 8_000}
	cmLimits     = limits{haltWork: 900_000, refuseWork: 1_800_000, haltStored: 512 << 10, refuseStored: 8 << 20, haltSaid: 24_000}
)

// ErrTooMuch is what a Line panics with to refuse its command. A panic reaches
// the referee from any depth of a game's code, so that no loop needs a check.
var ErrTooMuch = errors.New("that is too much for one line, and would hold up the other tables; name fewer, or do it in parts")

// Line is the budget of one chat line, or of one deadline. A nil Line has no limits.
type Line struct {
	limits
	work         Work
	stored, said int
	// stepDrawn counts the dice of the present step.
	stepDrawn int
	// final is set once the line can no longer be refused.
	final bool
}

// For returns the budget of a player's line, or of a CM's.
func For(cm bool) *Line {
	if cm {
		return &Line{limits: cmLimits}
	}
	return &Line{limits: playerLimits}
}

// Final returns a budget as For does, for work that may be cut short but is never refused.
func Final(cm bool) *Line {
	line := For(cm)
	line.final = true
	return line
}

// Spend counts work. It panics with ErrTooMuch if the line must be refused.
func (l *Line) Spend(work Work) {
	if l == nil {
		return
	}
	l.work += work
	if !l.final && (l.work > l.refuseWork || l.stored > l.refuseStored) {
		l.final = true
		panic(ErrTooMuch)
	}
}

// Store counts bytes that will be stored, and panics as Spend does.
func (l *Line) Store(bytes int) {
	if l != nil {
		l.stored += bytes
		l.Spend(Bytes(bytes))
	}
}

// Say counts bytes that will be said.
func (l *Line) Say(bytes int) {
	if l != nil {
		l.said += bytes
	}
}

// Draw counts a die, after which the line cannot be refused.
func (l *Line) Draw(sides int) {
	if l != nil {
		l.final = true
		l.stepDrawn++
		l.stored += (bits.Len(uint(sides-1)) + 6) / 7
		l.work += Die
	}
}

// Finalize says that the line will not be refused for what follows, which
// keeps to the budget by asking whether it is Spent.
func (l *Line) Finalize() {
	if l != nil {
		l.final = true
	}
}

// Reopen lets the line be refused though it has drawn dice. It is for a CM's file,
// which is whole or nothing and has no step at which to stop.
func (l *Line) Reopen() {
	if l != nil {
		l.final = false
	}
}

// Spent reports whether play must halt, and all that is optional be left out.
func (l *Line) Spent() bool {
	return l != nil && (l.work > l.haltWork || l.stored > l.haltStored || l.said > l.haltSaid)
}

// NextStep starts a step of play, which has dice of its own.
func (l *Line) NextStep() {
	if l != nil {
		l.stepDrawn = 0
	}
}

// DiceLeft returns how many dice the present step may still draw.
func (l *Line) DiceLeft() int {
	if l == nil {
		return stepDice
	}
	return stepDice - l.stepDrawn
}

// Work returns the work that has been done.
func (l *Line) Work() Work {
	return l.work
}
