package web

import (
	"cmp"
	"io"
	"net/http"
	"net/url"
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

// refIn reads a sheet that a page names by two values. Its id is 0 if there is none.
func refIn(values url.Values, key string) rounds.Ref {
	id, _ := strconv.ParseUint(values.Get(key+"-id"), 10, 32)
	return rounds.Ref{ID: rounds.ID(id), Name: parser.Clean(values.Get(key))}
}

// sendSheets sends the list of sheets, or one as a form, for a place in the page.
func (s *Server) sendSheets(w *sender, who sitter, query url.Values) error {
	var html string
	err := s.lookFrom(who, func(l live.Looker, _ people.Pass) (err error) {
		var form live.Form
		switch {
		case query.Has("new"):
			form, err = l.NewForm(query.Get("new"), refIn(query, "holder"))
		case query.Has("sheet"):
			form, err = l.Form(refIn(query, "sheet"))
		default:
			list, err := l.Sheets(query.Get("search"))
			if err == nil {
				html, err = render(seatPages, "sheet list", list)
			}
			return err
		}
		if err == nil {
			html, err = render(seatPages, "sheet", form)
		}
		return err
	})
	if err != nil {
		return err
	}
	return sendReply(w, http.StatusOK, reply{HTML: html})
}

// readSheetForm takes only the fields that were changed, so that a form which has
// stood open does not put back what play has changed meanwhile.
func readSheetForm(values url.Values) commands.Form {
	form := commands.Form{
		Game: values.Get("game"), Sheet: refIn(values, "sheet"), Kind: values.Get("kind"), Holder: refIn(values, "holder"), Delete: values.Has("delete"),
	}
	for _, name := range values["field"] {
		value := people.WithoutTokens(parser.Clean(values.Get("is-" + name)))
		was := parser.Clean(values.Get("was-" + name))
		if form.Sheet.ID == 0 {
			was = ""
		}
		if value != was && !form.Delete {
			form.Values = append(form.Values, parser.Assignment{Key: parser.Fold(name), Value: cmp.Or(value, rounds.None)})
		}
	}
	return form
}

// readUpload reads a file of sheets, or rows that were pasted from a spreadsheet.
func (s *Server) readUpload(r *http.Request, who sitter, from referee.From) (referee.Visit, error) {
	err := s.lookFrom(who, func(l live.Looker, _ people.Pass) error { return l.NeedCM() })
	if err != nil {
		return nil, err
	}
	upload, pasted := referee.SendFile{From: from, File: "pasted.csv", DryRun: !r.PostForm.Has("apply")}, r.PostFormValue("pasted")
	var content io.Reader = strings.NewReader(pasted)
	file, header, noFile := r.FormFile("file")
	if noFile == nil {
		defer file.Close()
		content, upload.File = file, parser.Shorten(parser.Clean(header.Filename), 200)
	}
	if (noFile == nil) == (strings.TrimSpace(pasted) != "") {
		return nil, rounds.Refusef("Choose a file or paste some rows, but not both.")
	}
	if upload.Pack, err = sheetfile.Read(upload.File, content, parser.Clean(r.PostFormValue("kind"))); err != nil {
		return nil, rounds.Refusal(err.Error())
	}
	return upload, nil
}

func (s *Server) sendExport(w *sender, who sitter, format string) error {
	var pack sheetfile.Pack
	err := s.lookFrom(who, func(l live.Looker, _ people.Pass) (err error) {
		pack, err = l.Export()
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
