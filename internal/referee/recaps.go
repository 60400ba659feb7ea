package referee

import (
	"context"
	"fmt"
	"strings"

	"rollbot/internal/journal"
	"rollbot/internal/recap"
	"rollbot/parser"
	"rollbot/rounds"
)

const (
	// recapWidth is three lines, less what breaking between them can cost.
	recapWidth   = 3*lineWidth - 120
	catchupWidth = 4 * lineWidth
)

var recapArg = &rounds.Arg{Name: "[scene|fight] N", Form: rounds.Text, Optional: true}

func recapCommands() []*rounds.Command {
	return []*rounds.Command{{
		Name: "recap", Args: []*rounds.Arg{recapArg}, Lookup: true,
		Summary:  "Sums up the latest scene or fight, with the link to its page. A bare number is a scene's, or a fight's where there is no such scene.",
		Examples: []string{"recap fight 2", "recap 1", "recap"},
		Run:      general((*action).recap),
	}, {
		Name: "catchup", Aliases: []string{"catch-up", "catch up"}, Lookup: true,
		Summary:  "Tells you in private what has happened since you last acted.",
		Examples: []string{"catchup"},
		Run:      general((*action).catchUp),
	}}
}

func (a *action) recap(c *rounds.Call) error {
	page, err := a.recapPage(c.Text(recapArg))
	if err != nil {
		return err
	}
	page.Table = a.tableID
	db, link, zone := a.db, a.link(page), a.zone()
	return c.Background(rounds.ToRoom, func(ctx context.Context) (string, error) {
		brief, err := recap.Brief(ctx, db, page, zone, link, recapWidth)
		return brief, asFault(err)
	})
}

func asFault(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", errFault, err)
}

// recapPage finds what "fight 2", "scene", "3" or nothing at all stands for.
func (a *action) recapPage(typed string) (journal.Page, error) {
	kind, rest := journal.PageKind(""), parser.Fold(typed)
	for _, known := range []journal.PageKind{journal.ScenePage, journal.FightPage} {
		if after, ok := strings.CutPrefix(rest, string(known)); ok {
			kind, rest = known, strings.TrimSpace(after)
		}
	}
	scene, fight := a.latestScene(), a.latestFight()
	if scene.Number == 0 && fight.Number == 0 {
		return journal.Page{}, rounds.Refusef("There is no scene or fight to recap yet. !scene start TITLE records one.")
	}
	there := whatThereIs(scene, fight)
	if rest != "" {
		number, err := parser.Int(rest, 1, rounds.MaxAmount)
		if err != nil {
			return journal.Page{}, rounds.Refusef("Say which by its number, as in %s.", there)
		}
		scene, fight = a.sceneNumbered(number), a.fightNumbered(number)
	}

	hasScene, hasFight := scene.Number != 0 && !scene.Deleted && kind != journal.FightPage, fight.Number != 0 && kind != journal.ScenePage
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
		commands = append(commands, fmt.Sprint("!recap scene ", scene.Number))
	}
	if fight.Number != 0 {
		commands = append(commands, fmt.Sprint("!recap fight ", fight.Number))
	}
	return rounds.Series(commands, "or")
}

func (a *action) latestScene() journal.Scene {
	for number := a.settings.Scenes; number > 0; number-- {
		if scene := a.sceneNumbered(number); !scene.Deleted {
			return scene
		}
	}
	return journal.Scene{}
}

func (a *action) latestFight() journal.Fight {
	for number := a.settings.Fights; number > 0; number-- {
		if fight := a.fightNumbered(number); fight.Number != 0 {
			return fight
		}
	}
	return journal.Fight{}
}

func (a *action) fightNumbered(number int) journal.Fight {
	fight, err := a.index().Fight(number)
	a.book.fail("fight", err)
	return fight
}

func (a *action) catchUp(c *rounds.Call) error {
	var now string
	if open, _ := a.game.Fights(c.Table); len(open) > 0 {
		now = " Now: " + strings.Join(status(c.Table), " ")
	}
	db, table, last, person, room := a.db, a.tableID, a.entry.Number, a.speaker, parser.Shorten(a.roomName(), 60)
	return c.Background(rounds.ToSpeaker, func(ctx context.Context) (string, error) {
		missed, err := recap.Missed(ctx, db, table, last, person, catchupWidth)
		return "In " + room + ", " + missed + now, asFault(err)
	})
}
