package commands

import (
	"context"
	"errors"
	"strings"
	"time"

	"rollbot/internal/journal"
	"rollbot/internal/recap"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/internal/transport"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

const (
	// recapWidth is three lines, less what breaking between them can cost.
	recapWidth   = 3*speech.LineWidth - 120
	catchupWidth = 4 * speech.LineWidth
	// recentFights bounds how far back a bare !recap looks for a long fight that has just ended.
	recentFights = 50
)

var recapArg = &rounds.Arg{Name: "[scene|fight] N", Form: rounds.Text, Optional: true}

var recapCommands = []*Command{{
	Name: "recap", Args: []*rounds.Arg{recapArg},
	Summary:  "Sums up the latest scene or fight, with the link to its page. A bare number is a scene's, or a fight's where there is no such scene.",
	Examples: []string{"recap fight 2", "recap 1", "recap"},
	Uses:     []Use{{Reach: table.Lookup, Run: sumUp}},
}, {
	Name: "catchup", Aliases: []string{"catch-up", "catch up"},
	Summary: "Tells you in private what has happened since you last acted.",
	Uses:    []Use{{Reach: table.Lookup, Run: catchUp}},
}}

func sumUp(c *Context) error {
	page, err := recapPage(c, c.Text(recapArg))
	if err != nil {
		return err
	}
	page.Table = c.Log.Entry.Table
	journals, link := journalsOf(c), c.Log.Link(page)
	file, mostBytes := &transport.File{}, c.Room.Capabilities.FileBytes
	err = c.Background(rounds.ToRoom, func(ctx context.Context) (string, error) {
		brief, err := journals.Brief(ctx, page, link, recapWidth)
		if err == nil && link == "" && mostBytes > 0 {
			file.Name, file.Data, err = journals.File(ctx, page, mostBytes)
		}
		if errors.Is(err, recap.ErrTooLarge) {
			return brief + " Its story is too long to attach; whoever runs me can export it.", nil
		}
		return brief, journal.Fault(err)
	})
	if err == nil {
		c.Action.Job.File = file
	}
	return err
}

// recapPage finds what "fight 2", "scene", "3" or nothing at all stands for.
func recapPage(c *Context, typed string) (journal.Page, error) {
	kind, rest := journal.PageKind(""), parser.Fold(typed)
	for _, known := range []journal.PageKind{journal.ScenePage, journal.FightPage} {
		if after, ok := strings.CutPrefix(rest, string(known)); ok {
			kind, rest = known, strings.TrimSpace(after)
		}
	}
	scene, fight := latestScene(c), latestFight(c)
	if scene.Number == 0 && fight.Number == 0 {
		return journal.Page{}, rounds.Refusef("There is no scene or fight to recap yet. !scene start TITLE records one.")
	}
	there := whatThereIs(scene, fight)
	if rest != "" {
		number, err := parser.Int(rest, 1, rounds.MaxAmount)
		if err != nil {
			return journal.Page{}, rounds.Refusef("Say which by its number, as in %s.", there)
		}
		scene, fight = c.Log.Scene(number), c.Log.Fight(number)
	}

	hasScene := scene.Number != 0 && !scene.Deleted && kind != journal.FightPage
	hasFight := fight.Number != 0 && kind != journal.ScenePage
	// A fight that began within a scene is part of it.
	fightIsLater := rest == "" && hasFight && scene.Last != 0 && fight.First > scene.Last
	switch {
	case hasScene && !fightIsLater:
		return journal.Page{Kind: journal.ScenePage, Number: scene.Number}, nil
	case hasFight:
		return journal.Page{Kind: journal.FightPage, Number: fight.Number}, nil
	case kind == "":
		kind = "scene or fight"
	}
	return journal.Page{}, rounds.Refusef("There is no %s. For the latest, type %s.", strings.TrimSpace(string(kind)+" "+rest), there)
}

func whatThereIs(scene journal.Scene, fight journal.Fight) string {
	var commands []string
	if scene.Number != 0 {
		commands = append(commands, speech.Format("!recap scene %d", scene.Number))
	}
	if fight.Number != 0 {
		commands = append(commands, speech.Format("!recap fight %d", fight.Number))
	}
	return rounds.Series(commands, "or")
}

func latestScene(c *Context) journal.Scene {
	for number := c.Settings.Scenes; number > 0; number-- {
		if scene := c.Log.Scene(number); !scene.Deleted {
			return scene
		}
	}
	return journal.Scene{}
}

// latestFight is the one that began or ended last: of several at once, people ask about the one just won.
func latestFight(c *Context) (latest journal.Fight) {
	for number := c.Settings.Fights; number > 0; number-- {
		if latest.Number != 0 && number <= c.Settings.Fights-recentFights {
			break
		}
		fight := c.Log.Fight(number)
		if !fight.Undone && max(fight.First, fight.Last) > max(latest.First, latest.Last) {
			latest = fight
		}
	}
	return latest
}

func catchUp(c *Context) error {
	if open, _ := c.Game.Fights(c.Table); len(open) > 0 {
		return c.CatchUp(Status(c.Table))
	}
	return c.CatchUp(nil)
}

// CatchUp tells the speaker what they have missed, and then some sentences on how things stand.
func (c *Context) CatchUp(standing []string) error {
	var now string
	if standing != nil {
		now = " Now: " + strings.Join(standing, " ")
	}
	audience, opening := rounds.ToSpeaker, "In "+parser.Shorten(c.Log.RoomName(), 60)+", "
	if c.Room.RoomOnly() {
		audience, opening = rounds.ToRoom, c.Room.CallSpeaker()+": " // It tells only what the room has seen.
	}
	journals, id, last, person := journalsOf(c), c.Log.Entry.Table, c.Log.Entry.Number, c.Speaker
	return c.Background(audience, func(ctx context.Context) (string, error) {
		missed, err := journals.Missed(ctx, id, last, person, catchupWidth)
		return opening + missed + now, journal.Fault(err)
	})
}

func journalsOf(c *Context) recap.Library {
	zone, games := c.Settings.Zone(), c.Settings.Games()
	zoneOf := func(storage.TableID) (*time.Location, error) { return zone, nil }
	return recap.Library{DB: c.Site.DB, Games: func(storage.TableID) []*rounds.Game { return games }, Zone: zoneOf}
}
