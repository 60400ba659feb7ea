package main

import (
	"cmp"
	"context"
	"io"

	"rollbot/internal/control"
	"rollbot/internal/recap"
)

type exportCommand struct {
	databaseFlags
	List       bool   `help:"List the rooms, scenes and fights that there are."`
	Room       string `placeholder:"ROOM" help:"The room, if there are several."`
	Scene      *int   `placeholder:"N" help:"Only this scene."`
	Fight      *int   `placeholder:"N" help:"Only this fight."`
	Since      string `placeholder:"TIME" help:"Only from this time on, such as 2027-01-04 or '2027-01-04 20:00'."`
	Until      string `placeholder:"TIME" help:"Only up to this time, or to the end of this day."`
	Format     string `placeholder:"FORMAT" help:"html, markdown, bbcode, text, json or csv (default: by the extension of -o, or text)."`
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

	return interruptible(ctx, "export", func(ctx context.Context) error {
		return destination{path: e.Output, db: c.DB, private: e.Secrets}.write(func(out io.Writer) (string, error) {
			meter := newMeter(out)
			defer meter.clear()
			return exportTask.do(ctx, c, request, control.Output{Writer: meter, Progress: meter.show})
		})
	})
}
