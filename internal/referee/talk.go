package referee

import (
	"fmt"

	"rollbot/internal/journal"
	"rollbot/parser"
	"rollbot/rounds"
)

// recordTalk stores a line that is no command, if a scene is being recorded.
func (a *action) recordTalk(text string, isAction bool) {
	if !a.settings.Recording || text == "" {
		return
	}
	last, err := a.tx.LastEntry(a.tableID)
	a.fail(err)
	scene, _ := a.openScene()
	talk := journal.Talk{After: last, Time: a.entry.Time, Nick: a.user.Nick, Text: parser.Shorten(text, maxLineBytes), Action: isAction}
	a.book.fail("talk", a.index().AddTalk(scene, talk))
	if scene.Lines+1 >= maxSceneLines {
		a.settings.Recording = false
		a.saveSettings()
		full := "The scene is full, so talk is no longer recorded. !scene end closes it."
		a.outcomes = append(a.outcomes, Outcome{Network: a.room.network, Replies: a.address(rounds.ToRoom, a.respell(full))})
	}
	a.merge(a.book)
}

func (a *action) recordingNotice() string {
	scene, _ := a.openScene()
	return fmt.Sprintf("What is said in %s is being recorded for the recap of %s.", a.roomName(), scene.Name())
}

// see follows any news of a user in a room.
func (a *action) see(arrived bool) {
	if arrived && a.settings.Recording {
		// Those who were there when the bot came back heard its greeting.
		scene, _ := a.openScene()
		if entered := a.rooms[a.room].entered; !entered.After(scene.Started) || a.now.Sub(entered) > rosterTime {
			a.tell(a.recordingNotice())
		}
	}
	a.deliverNotices()
}
