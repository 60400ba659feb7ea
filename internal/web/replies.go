package web

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"rollbot/internal/recap"
	"rollbot/internal/referee"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/rounds"
)

// notice is an error that stands in for a page.
type notice struct {
	Status        int
	Title, Advice string
}

func (n notice) Error() string {
	return n.Title + ". " + n.Advice
}

// withoutAdvice gives a refusal to someone who has typed no command.
func withoutAdvice(refusal error) string {
	return cmp.Or(speech.Text(rounds.Spoken(refusal)).WithoutAdvice().Plain(), refusal.Error())
}

func (s *Server) noticeOf(err error) notice {
	if n, ok := errors.AsType[notice](err); ok {
		return n
	}
	if tooBig, ok := errors.AsType[*http.MaxBytesError](err); ok {
		advice := fmt.Sprintf("Keep it under %d KiB, or send it in parts.", tooBig.Limit>>10)
		return notice{http.StatusRequestEntityTooLarge, "That is too much at once", advice}
	}
	switch {
	case errors.Is(err, recap.ErrNoPage):
		return notice{http.StatusNotFound, "There is nothing here", "Ask the bot for a new link."}
	case errors.Is(err, table.ErrNoSeat):
		return notice{http.StatusNotFound, "You have no seat here", "It may have ended, or be in another browser. Open the table's invitation again, or ask your CM for one. In a chat room, the bot sends you a link if you ask it for a seat."}
	case errors.Is(err, referee.ErrStale):
		return notice{Status: http.StatusConflict, Advice: err.Error()}
	case errors.As(err, new(rounds.Refusal)):
		return notice{Status: http.StatusUnprocessableEntity, Advice: withoutAdvice(err)}
	}
	s.Log.Error("a page failed", "error", err)
	return notice{http.StatusInternalServerError, "Something went wrong", "The bot's log has the cause."}
}

// reply is what a page's script is told of its request.
type reply struct {
	Error string `json:"error,omitempty"`
	// Told is set if the error comes in the story too.
	Told   bool     `json:"told,omitempty"`
	Report []string `json:"report,omitempty"`
	HTML   string   `json:"html,omitempty"`
	// Made is the sheet that a form has made.
	Made rounds.Ref `json:"made,omitzero"`
	// Faults are those of a file, and Asks names the questions that would get past them.
	Faults []string `json:"faults,omitempty"`
	Asks   []string `json:"asks,omitempty"`
}

func sendReply(w *sender, status int, r reply) error {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	return json.NewEncoder(w).Encode(r)
}

func (s *Server) sendNotice(w *sender, r *http.Request, n notice) {
	var err error
	if r.Header.Get("Accept") == "application/json" {
		err = sendReply(w, n.Status, reply{Error: strings.TrimPrefix(n.Error(), ". ")})
	} else {
		n.Title = cmp.Or(n.Title, "That cannot be done")
		err = send(w, n.Status, boardTemplates, "notice", n)
	}
	if err != nil {
		s.Log.Debug("a notice was not sent", "error", err)
	}
}
