package referee

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"rollbot/chat"
	"rollbot/internal/budget"
	"rollbot/internal/commands"
	"rollbot/internal/contract"
	"rollbot/internal/delivery"
	"rollbot/internal/journal"
	"rollbot/internal/lists"
	"rollbot/internal/people"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/internal/transport"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// rosterTime is how long after the bot enters a room it is still learning who
// was there already.
const rosterTime = 10 * time.Second

// Enter has the bot come back to some rooms before any deadline fires, as Handle
// would not, and returns its greetings.
func (r *Referee) Enter(now time.Time, network string, rooms ...chat.Room) ([]Outcome, error) {
	b, _, err := r.update(now, func(b *batch) {
		b.followClock()
		for _, room := range rooms {
			b.handle(Input{Network: network, Event: chat.Entered{Room: room}})
		}
	})
	return b.outcomes, err
}

// comeBack follows the bot's entering a room. It starts the turn clocks afresh,
// says what was stored but never sent, and says where the fight stands.
func (b *batch) comeBack(room people.RoomID) {
	if b.TableOf(room) == storage.Everywhere {
		return
	}
	for _, game := range b.GamesAt(b.TableOf(room)) {
		var greeting []transport.Reply
		a, err := b.arrange(room, game, func(a *table.Action) {
			game.RestartClocks(a.Table)
			contract.Of(game).Return(a.Table)
			if game == a.Settings.Current() && !room.Hosted() {
				greeting = b.greeting(a)
			}
		})
		if err != nil {
			b.logAt(a).Error("could not resume", "game", game.Name, "error", err)
		}
		if greeting != nil {
			b.send(a, false, greeting)
		}
	}
}

// arrange runs and saves an action of the bot's own, which sees to a game's clocks and is not journaled.
func (b *batch) arrange(room people.RoomID, game *rounds.Game, change func(*table.Action)) (*table.Action, error) {
	a := b.Begin(room, b.now)
	a.Budget, a.Reach = budget.Final(true), table.Arrangement
	a.Open(game)
	err := a.Play(func() error {
		change(a)
		return nil
	})
	if err == nil {
		b.Save(&a.Book)
	}
	return a, err
}

// greeting is not journaled: it only repeats what is.
func (b *batch) greeting(a *table.Action) (replies []transport.Reply) {
	last, post := a.Log.Entry.Number-1, b.post(a, a.Table.Game)
	post.Show = nil // The pages have missed nothing.
	backlog, tooMany := b.referee.receipts.Backlog(b.Journal, &a.Book, a.Room.ID, a.ID(), last)
	for _, unsent := range backlog {
		post.Thread = threadNote(a, unsent.Fight).Read(&a.Book)
		for _, reply := range post.To(rounds.ToRoom, unsent.Lines...) {
			reply.Entry = unsent.Entry
			replies = append(replies, reply)
		}
	}
	threads := lists.Distinct(lists.Map(a.Fights, func(fight int) string { return threadNote(a, fight).Read(&a.Book) }))
	if len(threads) == 0 {
		threads = []string{""}
	}
	for _, post.Thread = range threads {
		a.Table.Focus = fightIn(a, post.Thread)
		if sentences := standing(a, tooMany); sentences != nil {
			replies = append(replies, post.To(rounds.ToRoom, sentences...)...)
			b.addQuestions(a, replies[max(0, len(replies)-1):])
		}
	}
	if replies != nil {
		replies[len(replies)-1].Receipt = post.Receipt(last)
	}
	return replies
}

// standing returns what a room must know when the bot comes back.
func standing(a *table.Action, missedMuch bool) (sentences []string) {
	if missedMuch {
		sentences = append(sentences, "More happened than I could say before I lost touch; it is all in the journal.")
	}
	if len(a.Fights) > 0 {
		sentences = append(sentences, speech.NewLine("I am back."))
	}
	if a.Settings.Recording {
		sentences = append(sentences, recordingNotice(a))
	}
	if len(a.Fights) > 0 || missedMuch {
		sentences = append(sentences, commands.Status(a.Table)...)
	}
	return sentences
}

func recordingNotice(a *table.Action) string {
	scene, _ := a.Log.OpenScene()
	return fmt.Sprintf("What is said in %s is being recorded for the recap of %s.", a.Log.RoomName(), scene.Name())
}

// see follows any news of a user in a room.
func (b *batch) see(a *table.Action, arrived bool) {
	// Where people are mentioned, to be seen is no arrival, and the scene's start is there to be read.
	if arrived && a.Settings.Recording && a.Room.Capabilities.Mention == nil {
		// Those who were there when the bot came back heard its greeting.
		scene, _ := a.Log.OpenScene()
		if entered := a.Room.Entered(); !entered.After(scene.Started) || b.now.Sub(entered) > rosterTime {
			b.tell(a, false, recordingNotice(a))
		}
	}
	b.deliverNotices(a)
}

func (b *batch) deliverNotices(a *table.Action) {
	news, erased := delivery.Take(&a.Book, a.ID(), a.Room.Speaker)
	if erased {
		b.Save(&a.Book)
	}
	var sentences []string
	for _, notice := range news {
		game := cmp.Or(a.Settings.GameCalled(notice.Game), a.Settings.Current())
		if notice.Call {
			if !notice.Sent && !people.AtSeat(a.Room.User) { // A page shows it all.
				b.catchUp(b.again(a), game)
			}
			continue
		}
		ago := max(b.now.Sub(notice.Time).Truncate(time.Minute), time.Minute)
		text := b.post(a, game).Spell(notice.Text)
		sentences = append(sentences, fmt.Sprintf("In %s, %s ago: %s", a.Log.RoomName(), parser.FormatDuration(ago), text))
	}
	if sentences != nil {
		b.tell(a, false, sentences...)
	}
}

// hearTalk passes on a line that is no command, and stores it if a scene is being
// recorded. Only talk from a seat can be refused.
func (b *batch) hearTalk(a *table.Action, talk journal.Talk) error {
	if talk.Text == "" {
		return nil
	}
	talk.Text = b.withNames(a, talk.Text)
	if err := b.passOn(a, talk.Text, talk.Action); err != nil || !a.Settings.Recording {
		return err
	}
	talk.Text = parser.Shorten(talk.Text, maxLineBytes)
	if full := a.Log.AddTalk(talk); full {
		notice := speech.Own("The scene is full, so talk is no longer recorded. !scene end closes it.")
		b.send(a, false, b.post(a, a.Settings.Current()).To(rounds.ToRoom, notice))
	}
	b.Save(&a.Book)
	return nil
}

// withNames puts names in place of a line's mentions, for those who will read it off its network.
func (b *batch) withNames(a *table.Action, text string) string {
	for _, user := range b.cause.Mentioned {
		text = strings.ReplaceAll(text, a.Room.Handle(user), "@"+user.Nick)
	}
	return text
}

// passOn brings talk to those who have not seen it: the pages, and from a seat the chat room.
func (b *batch) passOn(a *table.Action, text string, isAction bool) error {
	if people.AtSeat(a.Room.User) {
		if err := b.relay(a, text, isAction); err != nil {
			return err
		}
	}
	shown := speech.Text(parser.Shorten(text, maxLineBytes))
	b.show(a, delivery.Line{Nick: a.Room.User.Nick, Action: isAction, Text: shown})
	return nil
}

// BoardLink returns the link to a room's board, before anyone has asked there.
func (r *Referee) BoardLink(network string, room chat.Room) (link string, err error) {
	_, _, err = r.update(time.Time{}, func(b *batch) {
		a := b.begin(network, room, chat.User{})
		a.EnsureTable(room.Name)
		link = a.Log.Link(journal.Page{Kind: journal.BoardPage})
		b.Fail(a.Book.Save())
	})
	return link, err
}
