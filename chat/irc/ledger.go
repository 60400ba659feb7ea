package irc

import (
	"slices"
	"time"

	"rollbot/chat"
)

// lineCharge is what a line weighs besides its bytes. UnrealIRCd charges as much.
const lineCharge = 90

// sentLine is a PRIVMSG that the server has neither taken nor refused yet.
type sentLine struct {
	chat.Reply
	number int
	// target is the folded nick or channel to which it went.
	target string
	at     time.Time
}

func (l sentLine) weight() int {
	return len(l.target) + len(l.Text) + lineCharge
}

// question is a PING, or its like. A server works in order, so by its answer
// every line up to a number has been taken or refused.
type question struct {
	upTo int
	at   time.Time
}

// ledger holds the lines that await the server's word, oldest first. A write that
// succeeds proves nothing: the connection may have died, or the line be refused.
type ledger struct {
	lines     []sentLine
	questions []question
	// last is the number of the latest line.
	last int
	// weight is that of all the lines, and unasked of those sent since the last question.
	weight, unasked int
	lastAsked       time.Time
}

func (l *ledger) add(reply chat.Reply, target string) {
	l.last++
	line := sentLine{Reply: reply, number: l.last, target: target, at: time.Now()}
	l.lines = append(l.lines, line)
	l.weight += line.weight()
	l.unasked += line.weight()
}

// ask notes a question about all that has been sent.
func (l *ledger) ask() {
	l.unasked, l.lastAsked = 0, time.Now()
	l.questions = append(l.questions, question{l.last, l.lastAsked})
}

// needsQuestion reports whether some line has none behind it.
func (l *ledger) needsQuestion() bool {
	if len(l.lines) == 0 {
		return false
	}
	return len(l.questions) == 0 || l.questions[len(l.questions)-1].upTo < l.lines[len(l.lines)-1].number
}

// answer removes the lines and questions up to a number, and returns the lines.
func (l *ledger) answer(upTo int) []sentLine {
	l.questions = slices.DeleteFunc(l.questions, func(q question) bool { return q.upTo <= upTo })
	count := 0
	for ; count < len(l.lines) && l.lines[count].number <= upTo; count++ {
		l.weight -= l.lines[count].weight()
	}
	answered := l.lines[:count]
	l.lines = l.lines[count:]
	return answered
}

func (l *ledger) remove(i int) sentLine {
	line := l.lines[i]
	l.lines = slices.Delete(l.lines, i, i+1)
	l.weight -= line.weight()
	return line
}

// oldest returns the index of the first line to a target, or -1.
func (l *ledger) oldest(target string) int {
	return slices.IndexFunc(l.lines, func(line sentLine) bool { return line.target == target })
}

// likeliest returns the index of the line that a refusal is most likely about, or
// -1, where nothing says which lines were taken. That is the latest before the next
// answer, since a server that has begun to refuse goes on. One that is suspect comes first.
func (l *ledger) likeliest(target string, suspect func(sentLine) bool) int {
	found := -1
	for i, line := range l.lines {
		if found >= 0 && len(l.questions) > 0 && line.number > l.questions[0].upTo {
			break
		}
		if line.target == target && (found < 0 || suspect(line) || !suspect(l.lines[found])) {
			found = i
		}
	}
	return found
}

// forget removes the lines to a target.
func (l *ledger) forget(target string) {
	l.lines = slices.DeleteFunc(l.lines, func(line sentLine) bool {
		if line.target == target {
			l.weight -= line.weight()
		}
		return line.target == target
	})
}
