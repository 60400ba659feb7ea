package commands

import (
	"fmt"
	"slices"

	"rollbot/internal/journal"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

const maxTitleBytes = 120

var (
	sceneVerbArg = &rounds.Arg{Name: "start|pause|resume|end|list|delete", Form: rounds.Word, Optional: true}
	sceneRestArg = &rounds.Arg{Name: "TITLE|N", Form: rounds.Text, Optional: true}
)

var sceneCommands = []*Command{{
	Name: "scene", Aliases: []string{"log", "scenes"}, Args: []*rounds.Arg{sceneVerbArg, sceneRestArg},
	Summary: "Records the room's talk for the recap, from start to end. For a CM, or for anyone where no CM is present. " +
		"delete, for a CM, removes a scene's talk.",
	Examples:    []string{"scene start The Bridge", "scene end", "scene list", "scene delete 2"},
	RefusedInAs: true, Controls: sceneControls,
	Uses: []Use{
		{When: startsWith("delete"), Right: onlyCMMay("delete a scene"), Reach: table.Arrangement, Run: deleteScene},
		{When: startsWith("start", "pause", "resume", "end", "stop"), Right: cmIfPresent, Reach: table.Arrangement, Run: changeScene},
		{Reach: table.Lookup, Run: listScenes},
	},
}}

// cmIfPresent is the right to scenes, which are anyone's where no CM is.
func cmIfPresent(c *Context, _ *Command) error {
	if cms := c.Room.CMNicks(); !c.CM && len(cms) > 0 {
		return rounds.Refusef("While a CM is here, scenes are theirs to start, pause and end. Ask %s.", rounds.Some(cms, "or"))
	}
	return nil
}

func sceneVerb(c *Context) (string, error) {
	verb, err := parser.Choice(c.Text(sceneVerbArg), "start", "pause", "resume", "end", "stop", "list", "delete")
	switch {
	case err != nil:
		return "", rounds.Refusef("%s Try !scene start The Bridge", rounds.Spoken(err))
	case verb != "start" && c.Has(sceneRestArg):
		return "", rounds.Refusef("I did not expect %s. Type just !scene %s", parser.Quote(c.Text(sceneRestArg)), verb)
	}
	return verb, nil
}

func changeScene(c *Context) error {
	verb, err := sceneVerb(c)
	scene, open := c.Log.OpenScene()
	switch {
	case err != nil:
		return err
	case verb == "start" && open:
		return rounds.Refusef("We are still in %s. !scene end closes it, and !scene resume goes on after a pause.", scene.Name())
	case verb == "start":
		return startScene(c)
	case !open:
		return rounds.Refusef("No scene is open. !scene start TITLE opens one.")
	case verb == "pause" || verb == "resume":
		return pauseScene(c, scene, verb == "pause")
	default:
		return endScene(c, scene)
	}
}

func startScene(c *Context) error {
	title := parser.Unquote(c.Text(sceneRestArg))
	if len(title) > maxTitleBytes {
		return rounds.Refusef("That title is too long. Keep it under %d bytes.", maxTitleBytes)
	}
	c.Settings.Change(func(s *table.Stored) { s.Scenes, s.Recording = s.Scenes+1, true })
	scene := journal.Scene{
		Number: c.Settings.Scenes, Title: title, Game: c.Settings.Current().Name,
		Started: c.Log.Entry.Time, First: c.Log.Entry.Number, CMs: c.Room.CMNicks(),
	}
	c.Emit(rounds.Event{Kind: rounds.SceneStarted, Amount: scene.Number, What: title})
	c.Sayf("%s starts %s. What is said here is %s until !scene end.", c.Who(), scene.Name(), rounds.Bold("recorded"))
	announceSeed(c)
	return c.Log.Index().PutScene(scene)
}

func pauseScene(c *Context, scene journal.Scene, pause bool) error {
	switch {
	case pause && !c.Settings.Recording:
		return rounds.Refusef("The scene is paused already. !scene resume goes on.")
	case pause:
		c.Emit(rounds.Event{Kind: rounds.ScenePaused, Amount: scene.Number})
		c.Sayf("%s pauses %s. Talk is not recorded until !scene resume.", c.Who(), scene.Name())
	case c.Settings.Recording:
		return rounds.Refusef("The scene is running. !scene pause stops the recording for a while.")
	case scene.Lines >= table.MaxSceneLines:
		return rounds.Refusef("The scene is full. !scene end closes it, so that another can start.")
	default:
		c.Emit(rounds.Event{Kind: rounds.SceneResumed, Amount: scene.Number})
		c.Sayf("%s resumes %s. What is said here is %s again.", c.Who(), scene.Name(), rounds.Bold("recorded"))
	}
	c.Settings.Change(func(s *table.Stored) { s.Recording = !pause })
	return nil
}

func endScene(c *Context, scene journal.Scene) error {
	c.Settings.Change(func(s *table.Stored) { s.Recording = false })
	scene.Last = c.Log.Entry.Number
	scene.CMs = slices.Compact(slices.Sorted(slices.Values(append(scene.CMs, c.Room.CMNicks()...))))
	c.Emit(rounds.Event{Kind: rounds.SceneEnded, Amount: scene.Number, View: new(c.Game.View(c.Table))})
	c.Sayf("%s ends %s. Talk is no longer recorded.", c.Who(), scene.Name())
	c.Dice.Reveal(c.Table)
	if link := c.Log.Link(journal.Page{Kind: journal.ScenePage, Number: scene.Number}); link != "" {
		c.Sayf("The recap: %s", speech.Link(link))
	}
	return c.Log.Index().PutScene(scene)
}

func listScenes(c *Context) error {
	if c.Has(sceneVerbArg) {
		if _, err := sceneVerb(c); err != nil {
			return err
		}
	}
	scenes, err := c.Log.Index().Scenes()
	c.Notes.Fail("scenes", err)
	var items []string
	for _, scene := range slices.Backward(scenes) {
		state := rounds.Count(scene.Lines, "line")
		switch {
		case scene.Deleted:
			continue
		case scene.Last != 0:
		case c.Settings.Recording:
			state += ", recording"
		default:
			state += ", paused"
		}
		items = append(items, fmt.Sprintf("%s (%s, %s)", scene.Name(), c.Clock(scene.Started), state))
	}
	c.sayList("Latest first", items, "; ", "There is no scene. !scene start TITLE records the talk for a recap.")
	return nil
}

func deleteScene(c *Context) error {
	number, err := parser.Int(c.Text(sceneRestArg), 1, rounds.MaxAmount)
	if err != nil {
		return rounds.Refusef("Say which by its number, as in !scene delete 2. !scene list shows them.")
	}
	scene := c.Log.Scene(number)
	switch {
	case scene.Number == 0 || scene.Deleted:
		return rounds.Refusef("There is no scene %d. !scene list shows those there are.", number)
	case scene.Last == 0:
		return rounds.Refusef("Scene %d is still open. !scene end closes it first.", number)
	}
	c.Emit(rounds.Event{Kind: rounds.SceneDeleted, Amount: number})
	c.Sayf("%s deletes the talk of %s. Its commands and dice stay in the journal.", c.Who(), scene.Name())
	return c.Log.Index().DeleteScene(scene)
}
