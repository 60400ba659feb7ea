package chat

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

const (
	// minWidth makes sure that splitting gets on, whatever a server claims.
	minWidth = 32

	joiner         = " | "
	overflowNotice = "(Too much to say at once: some replies were left out.)"
)

// queue is what waits for one target.
type queue struct {
	target
	replies    []Reply
	overflowed bool
	// sent is the latest receipt that has left, and reported the latest that a line has carried.
	sent     Delivered
	reported uint64
}

func (q *queue) remove(i int) {
	reply := q.replies[i]
	q.replies = without(q.replies, i)
	if reply.Receipt.Entry > q.sent.Entry {
		q.sent = reply.Receipt
	}
}

// without removes an item, and for the first moves none.
func without[T any](items []T, i int) []T {
	if i == 0 {
		return items[1:]
	}
	return slices.Delete(items, i, i+1)
}

// shed drops the reply that will be missed least.
func (q *queue) shed(surplus func(Reply) bool) {
	i := slices.IndexFunc(q.replies, surplus)
	if i < 0 {
		i = slices.IndexFunc(q.replies, func(r Reply) bool { return r.Aside })
	}
	q.remove(max(i, 0))
	q.overflowed = true
}

// take makes a line of the first reply that is due, and if join is set of the next ones too.
func (q *queue) take(fits, due func(Reply) bool, join bool) Reply {
	line := Reply{To: q.to, Private: q.private, For: q.reader}
	fitting := func(text string) bool {
		longer := line
		longer.Text = text
		return len(text) <= minWidth || fits(longer)
	}
	i := slices.IndexFunc(q.replies, due)
	// The notice must not hold up a fight, so it waits for what was shed from.
	if q.overflowed && !slices.ContainsFunc(q.replies, func(r Reply) bool { return !due(r) }) {
		q.replies, q.overflowed = slices.Insert(q.replies, i, Reply{Text: overflowNotice}), false
	}
	line.Text = q.replies[i].Text
	if !fitting(line.Text) {
		line.Text, q.replies[i].Text = split(line.Text, fitting)
		return line
	}
	for q.remove(i); join; q.remove(i) {
		i = slices.IndexFunc(q.replies, due)
		if i < 0 || q.replies[i].alerts || !fitting(line.Text+joiner+q.replies[i].Text) {
			break
		}
		line.Text += joiner + q.replies[i].Text
	}
	line.Receipt = q.receipt()
	return line
}

// receipt stops short of any reply that was passed and still waits.
func (q *queue) receipt() Delivered {
	receipt := q.sent
	if i := slices.IndexFunc(q.replies, func(r Reply) bool { return r.Receipt.Entry != 0 }); i >= 0 {
		receipt.Entry = min(receipt.Entry, q.replies[i].Receipt.Entry-1)
	}
	if receipt.Entry <= q.reported {
		return Delivered{}
	}
	q.reported = receipt.Entry
	return receipt
}

// split cuts text at a space if one is near the limit, and otherwise between
// characters. The tail is marked as such, so that it can never begin with
// something of a user's that another bot would take for a command.
func split(text string, fits func(string) bool) (head, tail string) {
	const continued = "… "
	boundary := func(end int) int {
		for end > minWidth/2 && !utf8.RuneStart(text[end]) {
			end--
		}
		return end
	}
	end := boundary(sort.Search(len(text), func(end int) bool { return !fits(text[:boundary(end)]) }) - 1)
	if space := strings.LastIndexByte(text[:end+1], ' '); space > end*3/4 {
		end = space
	}
	head, tail = text[:end], strings.TrimLeft(text[end:], " ")
	if strings.Count(head, Bold)%2 == 1 {
		tail = Bold + tail
	}
	return head, continued + tail
}
