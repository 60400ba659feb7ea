package web

import (
	"context"
	"io"
	"math/rand/v2"
	"mime"
	"net/http"
	"strings"
	"time"

	"rollbot/internal/commands"
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/live"
	"rollbot/internal/referee"
	"rollbot/storage"
)

func (s *Server) sendSystem(w *sender, r *http.Request, id storage.TableID) error {
	var page live.System
	err := s.Desk.Referee().View(id, s.Desk.Now(), func(table live.Snapshot) (err error) {
		page, err = table.System()
		return err
	})
	if err != nil {
		return err
	}
	if r.URL.Query().Has("file") {
		w.Header().Set("Content-Type", "application/toml; charset=utf-8")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": page.Name + ".toml"}))
		_, err = io.WriteString(w, page.Source)
		return err
	}
	return send(w, http.StatusOK, leagueTemplates, "system", page)
}

// editSystem checks, tries or loads what is in a CM's editor.
func (s *Server) editSystem(r *http.Request, who seatHolder, from referee.From) (int, reply, error) {
	if err := s.viewAs(who, live.Viewer.NeedCM); err != nil {
		return 0, reply{}, err
	}
	s.recapMu.Lock()
	defer s.recapMu.Unlock()
	const file = "line"
	text, _ := commands.ReadSystemFile(strings.NewReader(r.PostFormValue("text"))) // What is no text has no name, and is told so.
	game, err := s.Desk.Referee().ReadSystem(file, text)
	if err != nil {
		faults := lists.Map(strings.Split(err.Error(), "\n"), func(fault string) string {
			return strings.Replace(strings.TrimPrefix(fault, file+": "), file+":", "Line ", 1)
		})
		return http.StatusUnprocessableEntity, reply{Error: "Mend this first. Nothing was changed.", Faults: faults}, nil
	}
	system := contract.TraitsOf(game).System
	switch r.PostFormValue("do") {
	case "load":
		loaded := reply{Report: []string{"The table now runs " + game.Name + ". Go to Play to start a fight."}}
		return http.StatusOK, loaded, s.Desk.Visit(s.ctx, referee.SendSystem{From: from, Game: game}).Err
	case "try":
		return http.StatusOK, reply{Report: system.Try(rand.Uint64())}, nil
	}
	ctx, stop := context.WithTimeout(s.ctx, 5*time.Second)
	defer stop()
	return http.StatusOK, reply{Report: system.Check(ctx)}, nil
}
