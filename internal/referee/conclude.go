package referee

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/commands"
	"rollbot/internal/contract"
	"rollbot/internal/delivery"
	"rollbot/internal/jobs"
	"rollbot/internal/journal"
	"rollbot/internal/lists"
	"rollbot/internal/people"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/internal/transport"
	"rollbot/parser"
	"rollbot/rounds"
)

func (b *batch) accept(c *command) {
	if c.Reach == table.Lookup && !c.exempt {
		b.count(c.Room.Speaker, people.Lookup)
	}
	b.referee.patience.Understood(speakerOf(c.Action))
	if c.Job != nil {
		if c.Private {
			c.Job.Audience = rounds.ToSpeaker
		}
		c.Job.Cause = b.cause
		b.jobs, b.Memory.Busy[c.Job.Asker] = append(b.jobs, c.Job), true
	}
	b.conclude(c.Action, b.isAside(c), c.Table.Spoken())
}

// isAside reports whether no fight waits on a command's replies: it looked
// something up, asked nobody anything, or is a bystander's that at most edited sheets.
func (b *batch) isAside(c *command) bool {
	plays := func(event rounds.Event) bool {
		return event.Kind != rounds.SheetMade && event.Kind != rounds.SheetEdited && event.Kind != rounds.SheetDeleted
	}
	switch {
	case c.Reach == table.Lookup:
		return true
	case c.context.CM:
		return false
	}
	// Without quotas nothing is paced either, so the game need not be asked.
	onlyEdits := b.Memory.Quotas != nil && !slices.ContainsFunc(c.Log.Entry.Events, plays)
	return c.plan.Paced || onlyEdits && !isAwaited(c.Action)
}

// refuse drops all that a command did, but for its dice, and says why.
func (b *batch) refuse(c *command, cause error) {
	unseen := people.AtSeat(c.Room.User) || b.cause.Unseen
	c.Private, c.answer.Err = c.Private || c.Table.MetSecret() || unseen, asRefusal(cause)
	c.Refuse()
	if command := c.plan.Command; command != nil && command.AfterRefusal != nil {
		command.AfterRefusal(c.context, c.plan.Args)
	}
	if answered, addition := b.answersRefusal(c); answered || errors.Is(cause, journal.ErrFault) && c.prefixed {
		if hint := b.hintAtOldSheets(c); hint != "" {
			addition = " " + hint + addition
		}
		b.sayRefusal(c.Action, cause, addition)
		c.answer.Told = true
	} else {
		b.explainSilence(c.Action, "it was refused, and they have had too many refusals")
		c.SaveState()
	}
}

func (b *batch) sayRefusal(a *table.Action, cause error, addition string) {
	text, nick := rounds.Spoken(asRefusal(cause)), a.Room.User.Nick
	if errors.Is(cause, journal.ErrFault) {
		b.logAt(a).Error("command failed", "entry", a.Log.Entry.Number, "error", cause)
	}
	if !strings.HasPrefix(speech.Text(text).Plain(), nick+" ") {
		text = a.Room.CallSpeaker() + ": " + text
	}
	if length := a.Room.Capabilities.Length; len(speech.Text(text).Plain()) > length {
		text = parser.Shorten(text, length+speech.Text(text).NumberBytes())
	}
	audience := rounds.ToRoom
	if a.Private {
		audience, a.Log.Entry.Secret, a.Log.Entry.Label = rounds.ToSpeaker, true, ""
	}
	b.conclude(a, true, []rounds.Speech{{Audience: audience, Text: text + addition}})
}

// answer says the result of a job, as an entry of its own.
func (b *batch) answer(job *jobs.Job) {
	a := b.Begin(job.Room, b.now)
	a.Room.User, a.Room.Speaker, a.Reach = job.User, job.Asker.Person, table.Lookup
	a.Log.Entry.Person, a.Log.Entry.Nick = job.Asker.Person, job.User.Nick
	// The asker may have changed nick meanwhile, and someone else taken it.
	a.Room.User.Nick = a.Room.LastNick(job.Asker.Person)
	a.Open(job.Game)
	if err := a.Play(func() error { return job.Err }); err != nil {
		a.Refuse()
		a.Private = job.Audience != rounds.ToRoom || b.cause.Unseen
		b.sayRefusal(a, err, "")
		return
	}
	first := len(b.outcomes)
	b.conclude(a, true, []rounds.Speech{{Audience: job.Audience, Text: job.Answer}})
	if replies := b.outcomes[first].Replies; replies != nil && job.File != nil && job.File.Data != nil {
		replies[0].File = job.File
	}
}

// conclude addresses an action's replies, saves it and journals it.
func (b *batch) conclude(a *table.Action, aside bool, said []rounds.Speech) {
	entry, post := &a.Log.Entry, b.post(a, a.Table.Game)
	post.Aside, post.Thread = aside, b.settleThread(a)
	b.touch(a.ID())
	heading := fightTag(a)
	if a.Table.Game != a.Settings.Current() && a.Room.Speaker == 0 {
		heading += "[" + a.Table.Game.Name + "] "
	}
	if !entry.Refused {
		heading += commands.Heading(entry.Label)
		if a.Flavour != "" && !entry.Secret {
			entry.Label = parser.Shorten(strings.TrimSpace(b.withNames(a, a.Flavour)+" "+entry.Label), maxLineBytes)
			_ = b.passOn(a, a.Flavour, false) // The move stands even if its speaker may say no more.
		}
	}
	outcome := Outcome{Network: a.Room.ID.Network, Refused: entry.Refused, Replies: post.Compose(entry, heading, said)}
	b.addQuestions(a, outcome.Replies)
	if b.Site.Script != nil {
		outcome.Draws = a.Dice.Draws
	}
	a.Save()
	b.wrote, b.outcomes = true, append(b.outcomes, outcome)
	b.callAbsent(a)
}

// fightTag says which fight a reply is of, where several are open or just were.
func fightTag(a *table.Action) string {
	touched := a.Table.FightsTouched()
	isTheOnlyOne := len(touched) == 1 && slices.Equal(a.Fights, touched)
	if isTheOnlyOne || len(touched) == 0 || len(a.Fights) == 0 || !contract.TraitsOf(a.Table.Game).HasTurns {
		return ""
	}
	names := lists.Map(touched, func(number int) string { return "fight " + strconv.Itoa(number) })
	return speech.Tag(rounds.List(names))
}

// post addresses what is said of one of a table's games.
func (b *batch) post(a *table.Action, game *rounds.Game) delivery.Post {
	current := a.Settings.Current()
	post := delivery.Post{
		Room: &a.Room, RoomName: a.Log.RoomName(), Cause: &b.cause, Thread: b.cause.Thread,
		Spell: func(text speech.Text) speech.Text { return b.referee.catalog.Spell(text, game, current) },
	}
	if b.referee.options.Publish != nil {
		post.Show = func(reader rounds.PersonID, text speech.Text) {
			typed := reader != 0 && reader == a.Room.Speaker && !b.tapped
			b.show(a, delivery.Line{Reader: reader, Refused: a.Log.Entry.Refused, Typed: typed, Text: text})
		}
	}
	return post
}

// tell says something to the speaker that is no secret, and no part of the table's
// journal. The room is spared it where that can be done.
func (b *batch) tell(a *table.Action, refused bool, sentences ...string) {
	audience := rounds.ToSpeaker
	if a.Room.RoomOnly() {
		audience, sentences = rounds.ToRoom, slices.Insert(sentences, 0, a.Room.CallSpeaker()+":")
	}
	b.send(a, refused, b.post(a, a.Settings.Current()).To(audience, sentences...))
}

// send queues replies that are no part of the journal, until the commit.
func (b *batch) send(a *table.Action, refused bool, replies []transport.Reply) {
	b.outcomes = append(b.outcomes, Outcome{Network: a.Room.ID.Network, Refused: refused, Replies: replies})
}

// asRefusal returns why a command failed, as its speaker may know it.
func asRefusal(cause error) error {
	switch {
	case cause == nil:
		return nil
	case errors.Is(cause, journal.ErrFault):
		return rounds.Refusal("Something went wrong on my side, and nothing was changed. Tell whoever runs the bot; its log has the cause.")
	}
	return rounds.Refusal(rounds.Spoken(cause))
}
