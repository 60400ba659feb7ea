package referee

import (
	"errors"
	"time"

	"rollbot/chat"
	"rollbot/internal/delivery"
	"rollbot/internal/jobs"
	"rollbot/internal/journal"
	"rollbot/internal/people"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/internal/transport"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// maxBatchWork bounds the memory of one transaction, and how long its first
// command waits for its reply.
const maxBatchWork = 4_000_000

// busyBatch is how many inputs at once show that the referee is under load.
const busyBatch = 32

// batch is the work of one transaction.
type batch struct {
	table.Tx
	referee  *Referee
	now      time.Time
	outcomes []Outcome
	jobs     []*jobs.Job
	// cause is the message that is being answered. It is zero for a deadline or a visit.
	cause transport.Message
	// tapped is set during a visit that nobody typed.
	tapped bool
	// commanded are the messages whose senders must be told if the commit fails.
	commanded []Input
	news      map[storage.TableID]*delivery.News
	wrote     bool
}

// update runs work in one transaction. If the file does not hold it afterwards,
// nothing of it stays in memory either.
func (r *Referee) update(now time.Time, work func(*batch)) (b *batch, saved bool, err error) {
	b = &batch{Tx: table.Tx{Site: r.site, Memory: r.memory}, referee: r, now: now.UTC()}
	lastLook := r.lastLook
	err = r.site.DB.Update(func(tx *storage.Tx) error {
		b.Tx.Tx, b.Journal = tx, journal.NewWriter(tx)
		work(b)
		b.Fail(b.Journal.Flush())
		r.stored = tx.Written()
		return b.Err
	})
	if err == nil || errors.Is(err, storage.ErrUnconfirmed) {
		r.started = append(r.started, b.jobs...)
		for _, news := range b.news {
			r.options.Publish(*news)
		}
		return b, true, err
	}
	r.memory.DropCaches()
	r.lastLook = lastLook
	for _, job := range b.jobs {
		delete(r.memory.Busy, job.Asker)
	}
	return b, false, err
}

// handleSome runs one transaction, and returns the inputs that it had no room for.
func (r *Referee) handleSome(now time.Time, inputs []Input) (outcomes []Outcome, rest []Input, err error) {
	handled, began, savesReceipts := 0, time.Now(), false
	b, saved, err := r.update(now, func(b *batch) {
		b.outcomes, b.commanded = make([]Outcome, 0, len(inputs)), make([]Input, 0, len(inputs))
		for _, rename := range r.renames {
			b.saveRename(rename)
		}
		b.fireDeadlines()
		for ; handled < len(inputs) && b.Err == nil && (handled == 0 || b.Work < maxBatchWork); handled++ {
			b.handle(inputs[handled])
		}
		// A shortened house rule can make a deadline due at once.
		b.fireDeadlines()
		// Receipts ride on a commit that is needed anyway, or wait for a quiet moment.
		// Under load they would add a write to every command, so there they take only an occasional ride.
		underLoad := len(inputs) >= busyBatch && now.Sub(r.receiptsSaved).Abs() < housekeeping
		savesReceipts = b.wrote && !underLoad || len(inputs) == 0
		if savesReceipts {
			book := b.Book()
			r.receipts.Save(&book, b.TableOf)
			b.Save(&book)
		}
	})
	if r.options.Observe != nil {
		r.options.Observe(handled, b.wrote, time.Since(began), err)
	}
	if !saved {
		answerVisits(inputs, rounds.Refusal(r.notSaved()))
		return r.tellSenders(append(b.commanded, r.passOver(now, inputs[handled:])...), r.notSaved()), nil, err
	}
	answerVisits(inputs[:handled], nil)
	r.renames = nil
	if savesReceipts {
		clear(r.receipts)
		r.receiptsSaved = now
	}
	if err != nil {
		const unconfirmed = "That counts, but the disk did not confirm it, so a power cut could lose it. Tell whoever runs the bot."
		b.outcomes = append(b.outcomes, r.tellSenders(b.commanded, unconfirmed)...)
	}
	return b.outcomes, inputs[handled:], err
}

func (b *batch) handle(in Input) {
	changed, arrived := b.referee.Follow(b.now, in)
	for _, room := range changed {
		if b.referee.options.Publish != nil {
			b.touch(b.TableOf(room))
		}
	}
	defer func() { b.cause = transport.Message{} }()
	if message, ok := transport.MessageOf(in.Event); ok {
		b.cause = message
		b.hear(in, message.Message, message.Press)
	}
	if in.done != nil {
		b.cause = in.done.Cause
		b.answer(in.done)
	}
	if in.visit != nil {
		b.tapped = true
		in.visit.answer = in.visit.run(b)
		b.tapped = false
	}
	switch event := in.Event.(type) {
	case chat.Rolled:
		b.hearHostRoll(in.Network, event)
	case chat.Entered:
		b.comeBack(people.RoomID{Network: in.Network, Key: event.Room.Key})
	case chat.Expelled:
		b.expel(in.Network, event)
	case chat.Present:
		b.see(b.begin(in.Network, event.Room, event.User), arrived)
	case chat.Renamed:
		b.saveRename(rename{in.Network, event})
	case chat.Invited:
		b.saveInvitation(in.Network, event)
	}
}

// begin starts an action for a user in a room, which may have no table yet.
func (b *batch) begin(network string, room chat.Room, user chat.User) *table.Action {
	a := b.Begin(people.RoomID{Network: network, Key: room.Key}, b.now)
	a.Room.Speaker, a.Room.User = a.Room.Known(user), user
	return a
}

func (b *batch) saveRename(r rename) {
	book := b.Book()
	b.Memory.Presence.Directory(r.network, &book).Rename(r.Renamed)
	b.Save(&book)
}

// passOver follows inputs that were not reached, since they still change who is
// where, and returns the commands among them.
func (r *Referee) passOver(now time.Time, inputs []Input) (commanded []Input) {
	for _, in := range inputs {
		r.Follow(now, in)
		message, ok := transport.MessageOf(in.Event)
		summons := r.parse(message.Message, parser.Clean(message.Text)).Summons
		if ok && (message.Press != nil || summons != parser.NotCalled) {
			commanded = append(commanded, in)
		}
	}
	return commanded
}

func (r *Referee) notSaved() string {
	if r.site.DB.CheckPath() != nil {
		return "That was not saved, so it did not happen. My database is gone from its place; tell whoever runs the bot."
	}
	return "That was not saved, so it did not happen. Try again in a moment, or tell whoever runs the bot."
}

// tellSenders tells the senders of some commands how their commit failed.
func (r *Referee) tellSenders(commanded []Input, text string) []Outcome {
	var outcomes []Outcome
	for _, in := range commanded {
		message, _ := transport.MessageOf(in.Event)
		handle := r.memory.Presence.Capabilities(in.Network).Handle(message.From)
		patient, _ := r.patience.Refuse(people.Speaker{Network: in.Network, Handle: handle})
		if !patient && !message.Unseen && !r.hasPrefix(parser.Clean(message.Text)) {
			continue
		}
		reply := transport.Reply{RoomKey: message.Room.Key, Thread: message.Thread, Answers: message.ID}
		reply.To, reply.Speech = message.Room.Name, speech.Text(speech.Name(message.From.Nick)+": "+text)
		if message.Room == (chat.Room{}) || message.Unseen {
			reply.To, reply.Private, reply.For = message.From.Nick, true, message.From.Identity
		}
		outcomes = append(outcomes, Outcome{Network: in.Network, Refused: true, Replies: []transport.Reply{reply}})
	}
	return outcomes
}
