package referee

import (
	"fmt"
	"slices"
	"time"

	"rollbot/internal/journal"
	"rollbot/parser"
	"rollbot/rounds"
)

const (
	maxTitleBytes = 120
	// maxSceneLines bounds what a forgotten scene stores, and what deleting one costs.
	maxSceneLines = 100_000
	// rosterTime is how long after the bot enters a room it is still learning
	// who was there already.
	rosterTime = 10 * time.Second
)

var (
	sceneVerbArg = &rounds.Arg{Name: "start|pause|resume|end|list|delete", Form: rounds.Word, Optional: true}
	sceneRestArg = &rounds.Arg{Name: "TITLE|N", Form: rounds.Text, Optional: true}
)

func sceneCommands() []*rounds.Command {
	return []*rounds.Command{{
		Name: "scene", Aliases: []string{"log", "scenes"}, Args: []*rounds.Arg{sceneVerbArg, sceneRestArg},
		Summary: "Records the room's talk for the recap, from start to end. For a CM, or for anyone where no CM is present. " +
			"delete, for a CM, removes a scene's talk.",
		Examples: []string{"scene start The Bridge", "scene end", "scene list", "scene delete 2"},
		Run:      general((*action).scene),
	}}
}

func (a *action) sceneNumbered(number int) journal.Scene {
	scene, err := a.index().Scene(number)
	a.book.fail("scene", err)
	return scene
}

func (a *action) openScene() (journal.Scene, bool) {
	scene := a.sceneNumbered(a.settings.Scenes)
	return scene, scene.Number != 0 && scene.Last == 0
}

func (a *action) scene(c *rounds.Call) error {
	if !c.Has(sceneVerbArg) {
		return a.listScenes(c)
	}
	verb, err := parser.Choice(c.Text(sceneVerbArg), "start", "pause", "resume", "end", "stop", "list", "delete")
	switch {
	case err != nil:
		return rounds.Refusef("%s Try !scene start The Bridge", rounds.Sentence(err))
	case verb == "delete":
		return a.deleteScene(c)
	case verb != "start" && c.Has(sceneRestArg):
		return rounds.Refusef("I did not expect %s. Type just !scene %s", parser.Quote(c.Text(sceneRestArg)), verb)
	case verb == "list":
		return a.listScenes(c)
	}
	if cms := a.cmNicks(); !c.CM && len(cms) > 0 {
		return rounds.Refusef("While a CM is here, scenes are theirs to %s. Ask %s.", verb, rounds.Some(cms, "or"))
	}

	a.effect = arranges
	defer a.saveSettings()
	scene, open := a.openScene()
	switch {
	case verb == "start" && open:
		return rounds.Refusef("We are still in %s. !scene end closes it, and !scene resume goes on after a pause.", scene.Name())
	case verb == "start":
		return a.startScene(c)
	case !open:
		return rounds.Refusef("No scene is open. !scene start TITLE opens one.")
	case verb == "pause" || verb == "resume":
		return a.pauseScene(c, scene, verb == "pause")
	default:
		return a.endScene(c, scene)
	}
}

func (a *action) startScene(c *rounds.Call) error {
	title := parser.Unquote(c.Text(sceneRestArg))
	if len(title) > maxTitleBytes {
		return rounds.Refusef("That title is too long. Keep it under %d bytes.", maxTitleBytes)
	}
	a.settings.Scenes++
	a.settings.Recording = true
	scene := journal.Scene{Number: a.settings.Scenes, Title: title, Game: a.current().Name, Started: a.entry.Time, First: a.entry.Number, CMs: a.cmNicks()}
	c.Emit(rounds.Event{Kind: rounds.SceneStarted, Amount: scene.Number, What: title})
	c.Sayf("%s starts %s. What is said here is %s until !scene end.", c.Who(), scene.Name(), rounds.Bold("recorded"))
	a.announceSeed(c)
	return a.index().PutScene(scene)
}

func (a *action) pauseScene(c *rounds.Call, scene journal.Scene, pause bool) error {
	switch {
	case pause && !a.settings.Recording:
		return rounds.Refusef("The scene is paused already. !scene resume goes on.")
	case pause:
		c.Emit(rounds.Event{Kind: rounds.ScenePaused, Amount: scene.Number})
		c.Sayf("%s pauses %s. Talk is not recorded until !scene resume.", c.Who(), scene.Name())
	case a.settings.Recording:
		return rounds.Refusef("The scene is running. !scene pause stops the recording for a while.")
	case scene.Lines >= maxSceneLines:
		return rounds.Refusef("The scene is full. !scene end closes it, so that another can start.")
	default:
		c.Emit(rounds.Event{Kind: rounds.SceneResumed, Amount: scene.Number})
		c.Sayf("%s resumes %s. What is said here is %s again.", c.Who(), scene.Name(), rounds.Bold("recorded"))
	}
	a.settings.Recording = !pause
	return nil
}

func (a *action) endScene(c *rounds.Call, scene journal.Scene) error {
	a.settings.Recording, scene.Last = false, a.entry.Number
	scene.CMs = slices.Compact(slices.Sorted(slices.Values(append(scene.CMs, a.cmNicks()...))))
	c.Emit(rounds.Event{Kind: rounds.SceneEnded, Amount: scene.Number, View: new(a.game.View(c.Table))})
	c.Sayf("%s ends %s. Talk is no longer recorded.", c.Who(), scene.Name())
	a.revealSeed(c)
	if link := a.link(journal.Page{Kind: journal.ScenePage, Number: scene.Number}); link != "" {
		c.Sayf("The recap: %s", link)
	}
	return a.index().PutScene(scene)
}

func (a *action) listScenes(c *rounds.Call) error {
	a.effect = looksUp
	scenes, err := a.index().Scenes()
	a.book.fail("scenes", err)
	var items []string
	for _, scene := range slices.Backward(scenes) {
		state := rounds.Count(scene.Lines, "line")
		switch {
		case scene.Deleted:
			continue
		case scene.Last != 0:
		case a.settings.Recording:
			state += ", recording"
		default:
			state += ", paused"
		}
		items = append(items, fmt.Sprintf("%s (%s, %s)", scene.Name(), c.Clock(scene.Started), state))
	}
	if items == nil {
		c.Sayf("There is no scene. !scene start TITLE records the talk for a recap.")
	} else {
		c.Sayf("Latest first: %s.", fitted(items, "; ", listWidth))
	}
	return nil
}

func (a *action) deleteScene(c *rounds.Call) error {
	if err := override(c, "delete a scene"); err != nil {
		return err
	}
	number, err := parser.Int(c.Text(sceneRestArg), 1, rounds.MaxAmount)
	if err != nil {
		return rounds.Refusef("Say which by its number, as in !scene delete 2. !scene list shows them.")
	}
	scene := a.sceneNumbered(number)
	switch {
	case scene.Number == 0 || scene.Deleted:
		return rounds.Refusef("There is no scene %d. !scene list shows those there are.", number)
	case scene.Last == 0:
		return rounds.Refusef("Scene %d is still open. !scene end closes it first.", number)
	}
	a.effect = arranges
	c.Emit(rounds.Event{Kind: rounds.SceneDeleted, Amount: number})
	c.Sayf("%s deletes the talk of %s. Its commands and dice stay in the journal.", c.Who(), scene.Name())
	return a.index().DeleteScene(scene)
}
