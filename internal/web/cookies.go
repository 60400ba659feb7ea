package web

import (
	"fmt"
	"net/http"
	"strings"

	"rollbot/internal/lists"
	"rollbot/internal/people"
	"rollbot/storage"
)

const cookiePrefix = "rollbot-seat-"

// cookieName has the port in it, since a browser shares its cookies among all the servers of one host.
func (s *Server) cookieName(id storage.TableID) string {
	return strings.TrimSuffix(fmt.Sprint(cookiePrefix, id, "-", s.base.Port()), "-")
}

// heldSeats returns all the seats that a browser holds, those that this server gave it first.
// The others may be from before its port was changed.
func (s *Server) heldSeats(r *http.Request) (tokens []people.Token) {
	const most = 200
	var others []people.Token
	for _, cookie := range r.Cookies() {
		if token := people.Token(cookie.Value); cookie.Name == s.cookieName(token.Table()) {
			tokens = append(tokens, token)
		} else if strings.HasPrefix(cookie.Name, cookiePrefix) {
			others = append(others, token)
		}
	}
	tokens = append(tokens, others...)
	return tokens[:min(len(tokens), most)]
}

// seatsAt returns those that claim to be for a table, or with no table the host's.
func (s *Server) seatsAt(r *http.Request, id storage.TableID) []people.Token {
	const most = 8
	tokens := lists.Filter(s.heldSeats(r), func(token people.Token) bool { return token.Table() == id })
	return tokens[:min(len(tokens), most)]
}

func (s *Server) giveSeat(w *sender, r *http.Request, token people.Token) {
	http.SetCookie(w, &http.Cookie{
		Name: s.cookieName(token.Table()), Value: string(token),
		Path: s.base.Path + "/", MaxAge: int(people.SeatLife.Seconds()),
		// Strict would leave a player without their seat when they come by a link.
		HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: s.base.Scheme == "https" || r.Header.Get("X-Forwarded-Proto") == "https",
	})
}
