package irc

import (
	"maps"
	"strconv"
	"time"

	"rollbot/chat"
)

// receipts learns which replies have reached the server. A write that succeeds
// proves nothing on a connection that has silently died, but the answer to a
// later PING does.
type receipts struct {
	// written have no PING behind them yet; asked wait for its PONG.
	written, asked map[chat.Room]uint64
	token          int
	lastAsked      time.Time
}

const (
	receiptToken = "rollbot-"
	// A busy session asks for receipts this often; a quiet one at once.
	receiptInterval = 20 * time.Second
)

func (r *receipts) add(receipt chat.Delivered) {
	if receipt.Entry == 0 {
		return
	}
	if r.written == nil {
		r.written = map[chat.Room]uint64{}
	}
	r.written[receipt.Room] = receipt.Entry
}

// forget follows a sign that a room did not get what was written.
func (r *receipts) forget(room chat.Room) {
	delete(r.written, room)
	delete(r.asked, room)
}

func (r *receipts) due(now time.Time, atRest bool) bool {
	return len(r.written) > 0 && (atRest && len(r.asked) == 0 || now.Sub(r.lastAsked) >= receiptInterval)
}

// ask returns the PING that covers all that has been written so far.
func (r *receipts) ask(now time.Time) string {
	if r.asked == nil {
		r.asked = map[chat.Room]uint64{}
	}
	maps.Copy(r.asked, r.written)
	r.written, r.lastAsked = nil, now
	r.token++
	return "PING :" + receiptToken + strconv.Itoa(r.token)
}

// confirm returns the receipts that a PONG proves.
func (r *receipts) confirm(token string) []chat.Delivered {
	if token != receiptToken+strconv.Itoa(r.token) {
		return nil
	}
	var confirmed []chat.Delivered
	for room, entry := range r.asked {
		confirmed = append(confirmed, chat.Delivered{Room: room, Entry: entry})
	}
	r.asked = nil
	return confirmed
}

func (r *receipts) settled() bool {
	return len(r.asked) == 0
}
