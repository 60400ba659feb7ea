package irc

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lrstanley/girc"

	"rollbot/chat"
)

const (
	receiptToken = "rollbot-"
	// A busy session asks for receipts this often; a quiet one at once.
	receiptInterval = 20 * time.Second
	// A server that leaves a question open for answerLimit is given up.
	answerLimit = 90 * time.Second

	// window is how far, by weight, the bot runs ahead of the server's answers: seven
	// full lines, which is under half of what gets it killed on UnrealIRCd.
	window = 3600
	// The question comes early if the pace has a line to spare, so that no move waits for it.
	earlyWindow = 2400
	// With no pace nothing waits for an answer, and this only bounds the ledger.
	unpacedWindow = 1 << 19

	// An echo that takes longer than lateEcho shows a server that is holding lines back.
	// Replies then wait in the outbox, where a fight can still pass them.
	lateEcho = 2 * time.Second
	// After lostEcho, it may be that none will come.
	lostEcho = 8 * time.Second
)

// echoes reports whether the server sends back each line that it takes. A
// bouncer's echo is its own, and proves nothing.
func (s *session) echoes() bool {
	return s.server.caps[capEcho] && !s.bouncer.present
}

func (s *session) labels() bool {
	return s.echoes() && s.server.caps[capLabels]
}

// tooFarAhead reports whether replies must wait for the server to catch up.
func (s *session) tooFarAhead() bool {
	if !s.paced() || len(s.ledger.lines) == 0 {
		return false
	}
	return s.ledger.weight >= window || s.echoes() && time.Since(s.ledger.lines[0].at) >= lateEcho
}

// questionDue reports whether to ask now what has arrived, in place of a reply.
func (s *session) questionDue() bool {
	l := &s.ledger
	switch {
	case !l.needsQuestion():
		return false
	case s.echoes():
		return len(l.questions) == 0 && time.Since(l.lines[0].at) >= lostEcho
	case !s.paced():
		return l.unasked >= unpacedWindow
	default:
		return l.unasked >= earlyWindow && s.pacer.WaitToSpare() == 0 || l.weight >= window && len(l.questions) == 0
	}
}

// keepAsking asks what has arrived when that delays no reply, or has been put off for long.
func (s *session) keepAsking(now time.Time) {
	l := &s.ledger
	if len(l.questions) > 0 && now.Sub(l.questions[0].at) > answerLimit {
		s.fault = errors.New("the server has stopped answering")
	}
	if !l.needsQuestion() || s.echoes() || len(s.urgent) > 0 {
		return
	}
	idle := len(l.questions) == 0 && (s.pacer.Rested() || len(s.setbacks) > 0)
	if idle || now.Sub(l.lastAsked) >= receiptInterval {
		s.askNext = true
	}
}

// ask returns the question that covers all that has been sent. A bouncer answers
// PING itself, but must pass ISON on.
func (s *session) ask() string {
	s.askNext = false
	s.ledger.ask()
	if s.bouncer.present {
		return "ISON " + s.self.nick
	}
	return "PING :" + receiptToken + strconv.Itoa(s.ledger.last)
}

func (s *session) onAnswer(e *girc.Event) {
	token, ours := strings.CutPrefix(e.Last(), receiptToken)
	upTo, err := strconv.Atoi(token)
	switch {
	case e.Command == girc.PONG && ours && err == nil:
		s.confirm(s.ledger.answer(upTo)...)
	case e.Command == girc.RPL_ISON && len(s.ledger.questions) > 0:
		s.confirm(s.ledger.answer(s.ledger.questions[0].upTo)...)
	}
}

// onEcho takes the bot's own line, or a bare ACK of it, for proof.
func (s *session) onEcho(e *girc.Event) {
	if !s.echoes() {
		return
	}
	if i := s.answered(e, param(e, 0)); i >= 0 {
		s.confirm(s.ledger.remove(i))
	}
}

// answered returns the index of the line that an echo or a refusal is about, or -1.
func (s *session) answered(e *girc.Event, target string) int {
	target = s.server.fold(target)
	label, labeled := e.Tags["label"]
	if !labeled {
		label, labeled = s.labeledBatches[e.Tags["batch"]]
	}
	switch {
	case labeled:
		return slices.IndexFunc(s.ledger.lines, func(line sentLine) bool { return strconv.Itoa(line.number) == label })
	case s.echoes():
		return s.ledger.oldest(target)
	default:
		return s.ledger.likeliest(target, func(line sentLine) bool { return !isThrottle(e) && isFormatted(line.Text) })
	}
}

// confirm follows the server's taking some lines.
func (s *session) confirm(lines ...sentLine) {
	receipts := map[chat.Room]uint64{}
	for _, line := range lines {
		if back := s.setbacks[line.target]; back != nil {
			back.cover(line.Receipt)
			continue
		}
		delete(s.tries, line.target)
		if c := s.channels[line.target]; c != nil {
			s.spokeIn(c, line)
		}
		if line.Receipt.Entry != 0 {
			receipts[line.Receipt.Room] = line.Receipt.Entry
		}
	}
	for room, entry := range receipts {
		s.post(chat.Delivered{Room: room, Entry: entry})
	}
	s.retrySetbacks()
}
