package main

import (
	"cmp"
	"context"
	"errors"
	"io"

	"rollbot/internal/control"
	"rollbot/internal/recap"
	"rollbot/internal/referee"
)

type exportCommand struct {
	databaseFlags
	List       bool   `help:"List the rooms, scenes and fights that there are."`
	Standings  bool   `help:"Write a league's ladder instead, as csv, markdown, bbcode or discord."`
	Game       string `placeholder:"GAME" help:"With --standings: the game, if it is not the table's current one."`
	Season     int    `placeholder:"N" help:"With --standings: a past season, from 1."`
	Room       string `placeholder:"ROOM" help:"The room, if there are several."`
	Scene      *int   `placeholder:"N" help:"Only this scene."`
	Fight      *int   `placeholder:"N" help:"Only this fight."`
	Since      string `placeholder:"TIME" help:"Only from this time on, such as 2027-01-04 or '2027-01-04 20:00'."`
	Until      string `placeholder:"TIME" help:"Only up to this time, or to the end of this day."`
	Format     string `placeholder:"FORMAT" help:"html, markdown, bbcode, discord, text, json or csv (default: by the extension of -o, or text)."`
	TZ         string `name:"tz" placeholder:"ZONE" help:"The time zone, such as Europe/Oslo (default: the table's)."`
	NoOOC      bool   `name:"no-ooc" help:"Leave out ((asides))."`
	NoCommands bool   `help:"Leave out what was typed to the bot."`
	Secrets    bool   `help:"Include secret rolls, hidden health and private replies."`
	Output     string `short:"o" placeholder:"FILE" help:"Write to this file, or into this folder, instead of standard output."`
}

var exportTask = task[recap.Request]{kind: "export", run: writeExport}

func writeExport(ctx context.Context, h holder, request recap.Request, out control.Output) (string, error) {
	return h.referee.Library().Export(ctx, out, request, out.Progress)
}

type standingsRequest struct {
	referee.Place
	Season int
	Format string
}

var standingsTask = task[standingsRequest]{kind: "standings", run: writeStandings}

func writeStandings(_ context.Context, h holder, request standingsRequest, out control.Output) (string, error) {
	format, err := recap.FindFormat(request.Format)
	if err != nil {
		return "", err
	}
	league, err := h.referee.Standings(request.Place, request.Season)
	if err != nil {
		return "", err
	}
	return recap.WriteLadder(out, format, league.Room, league.League)
}

func (e *exportCommand) Run(ctx context.Context) error {
	c, err := e.loadToWrite(e.Output)
	if err != nil {
		return err
	}
	request := recap.Request{
		List: e.List, Room: e.Room, Scene: e.Scene, Fight: e.Fight, Since: e.Since, Until: e.Until,
		Format: cmp.Or(e.Format, recap.FormatFor(e.Output)), Zone: e.TZ,
		Filters: recap.Filters{NoOOC: e.NoOOC, NoCommands: e.NoCommands, Secrets: e.Secrets},
	}

	if !e.Standings && (e.Game != "" || e.Season != 0) {
		return errors.New("--game and --season are for --standings")
	}
	return interruptible(ctx, "export", func(ctx context.Context) error {
		return destination{path: e.Output, db: c.DB, private: e.Secrets}.write(func(out io.Writer) (string, error) {
			if e.Standings {
				asked := standingsRequest{referee.Place{Room: e.Room, Game: e.Game}, e.Season, request.Format}
				return standingsTask.do(ctx, c, asked, control.Output{Writer: out})
			}
			meter := newMeter(out)
			defer meter.clear()
			return exportTask.do(ctx, c, request, control.Output{Writer: meter, Progress: meter.show})
		})
	})
}
