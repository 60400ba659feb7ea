package web

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/commands"
	"rollbot/internal/live"
	"rollbot/internal/people"
	"rollbot/internal/referee"
	"rollbot/internal/sheetfile"
	"rollbot/parser"
	"rollbot/rounds"
)

// maxUpload is for a file of sheets. A bigger one is for "rollbot sheets import".
const maxUpload = 512 << 10

const maxFormFields = 200

// refIn reads a sheet that a page names by two values. Its id is 0 if there is none.
func refIn(values url.Values, key string) rounds.Ref {
	id, _ := strconv.ParseUint(values.Get(key+"-id"), 10, 32)
	return rounds.Ref{ID: rounds.ID(id), Name: parser.Clean(values.Get(key))}
}

// readSheetForm takes only the fields that were changed, so that a form which has
// stood open does not put back what play has changed meanwhile.
func readSheetForm(values url.Values) (commands.Form, error) {
	form := commands.Form{
		Game: values.Get("game"), Sheet: refIn(values, "sheet"), Kind: values.Get("kind"),
		Holder: refIn(values, "holder"), Delete: values.Has("delete"),
	}
	if len(values["field"]) > maxFormFields {
		return form, rounds.Refusef("The form has more than %d fields, which no sheet has. Reload the page.", maxFormFields)
	}
	for _, name := range values["field"] {
		value := people.WithoutTokens(parser.Clean(strings.Join(values["is-"+name], ", ")))
		was := parser.Clean(values.Get("was-" + name))
		if form.Sheet.ID == 0 {
			was = ""
		}
		switch commands.BoxType(values.Get("type-" + name)) {
		case commands.Tick:
			value, was = cmp.Or(value, "no"), cmp.Or(was, "no")
		case commands.Ticks:
			if value != was || form.Sheet.ID == 0 {
				value = strings.TrimSuffix(rounds.None+", "+value, ", ")
			}
		}
		if value != was && !form.Delete {
			change := parser.Assignment{Key: parser.Fold(name), Value: cmp.Or(value, rounds.None)}
			form.Values = append(form.Values, change)
		}
	}
	return form, form.Check()
}

// readUpload reads a file of sheets, or rows that were pasted from a spreadsheet.
func (s *Server) readUpload(r *http.Request, who seatHolder, from referee.From) (upload referee.SendFile, err error) {
	err = s.viewAs(who, live.Viewer.NeedCM)
	if err != nil {
		return upload, err
	}
	pasted := r.PostFormValue("pasted")
	upload = referee.SendFile{From: from, Import: &commands.Import{File: "pasted.csv"}}
	upload.DryRun = !r.PostForm.Has("apply")
	upload.Secret, upload.Hidden = r.PostForm.Has("secret"), r.PostForm.Has("hidden")
	upload.SkipFaulty, upload.CutText = r.PostForm.Has("skip-faulty"), r.PostForm.Has("cut-text")
	// Anything else is no answer, and the import asks again.
	upload.Unknown, _ = parser.Choice(r.PostFormValue("unknown"), commands.SkipUnknown, commands.KeepUnknown)
	var content io.Reader = strings.NewReader(pasted)
	file, header, noFile := r.FormFile("file")
	if noFile == nil {
		defer file.Close()
		content, upload.File = file, parser.Shorten(parser.Clean(header.Filename), 200)
	}
	if (noFile == nil) == (strings.TrimSpace(pasted) != "") {
		return upload, rounds.Refusef("Choose a file or paste some rows, but not both.")
	}
	layout := sheetfile.Layout{Kind: parser.Clean(r.PostFormValue("kind"))}
	for line := range strings.Lines(r.PostFormValue("columns")) {
		if strings.TrimSpace(line) != "" {
			layout.Columns = append(layout.Columns, strings.TrimSpace(line))
		}
	}
	if upload.Pack, err = layout.Read(upload.File, content); err != nil {
		return upload, rounds.Refusal(err.Error())
	}
	return upload, nil
}

// importUpload answers a file with its report, or with its faults and the questions that the page is to ask.
func (s *Server) importUpload(r *http.Request, who seatHolder, from referee.From) (int, reply, error) {
	upload, err := s.readUpload(r, who, from)
	if err != nil {
		return 0, reply{}, err
	}
	if upload.SkipFaulty {
		// Finding the faults is a visit of its own, so that other tables can play in between.
		trial := upload
		trial.DryRun, trial.Once = true, from.Once+"?"
		if err := s.Desk.Visit(s.ctx, trial).Err; err != nil && !errors.As(err, new(rounds.Refusal)) {
			return 0, reply{}, err
		}
		upload.DropFaulty()
	}
	answer := s.Desk.Visit(s.ctx, upload)
	if answer.Err != nil && !errors.As(answer.Err, new(rounds.Refusal)) {
		return 0, reply{}, answer.Err
	}
	report := upload.Report
	if answer.Err != nil {
		refusal := reply{Error: answer.Err.Error(), Told: answer.Told, Asks: questionsOf(report)}
		refusal.Faults, refusal.Report = report.Faults, report.Notes
		return http.StatusUnprocessableEntity, refusal, nil //nolint:nilerr // The refusal is the reply.
	}
	if upload.DryRun {
		report.Summary = "Nothing is saved until you import it."
	}
	// A request that came again was done the first time, and has no report.
	summary := cmp.Or(report.Summary, "It was imported.")
	return http.StatusOK, reply{Report: slices.Concat([]string{summary}, report.Notes, report.Changes)}, nil
}

func questionsOf(report commands.ImportReport) (names []string) {
	if report.HasUnknown {
		names = append(names, "unknown")
	}
	if report.HasLongText {
		names = append(names, "long")
	}
	if report.HasFaulty {
		names = append(names, "faulty")
	}
	return names
}

func (s *Server) sendExport(w *sender, who seatHolder, format string) error {
	var pack sheetfile.Pack
	err := s.viewAs(who, func(v live.Viewer) (err error) {
		pack, err = v.Export()
		return err
	})
	if err != nil {
		return err
	}
	name, mediaType, write := "sheets.csv", "text/csv", sheetfile.WriteCSV
	if format == "toml" {
		name, mediaType, write = "sheets.toml", "application/toml", sheetfile.WriteTOML
	}
	w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	w.Header().Set("Content-Disposition", "attachment; filename="+name)
	return write(w, pack)
}
