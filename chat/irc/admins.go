package irc

import (
	"strings"
	"time"
)

// adminsPause lets a bouncer offer accounts, which it does late.
const adminsPause = 3 * time.Second

// adminEntry returns the entry of Admins that names a user, if any. A relay is never one.
func (s *server) adminEntry(config *Config, u *user) string {
	for _, entry := range config.Admins {
		if s.isNamedBy(entry, u) && s.relayEntry(config, u) == "" {
			return entry
		}
	}
	return ""
}

// checkAdmins warns, when that is due, of the entries that cannot match on this server.
func (s *session) checkAdmins(now time.Time) {
	if s.adminsDue.IsZero() || now.Before(s.adminsDue) {
		return
	}
	s.adminsDue = time.Time{}
	for _, entry := range s.config.Admins {
		if strings.HasPrefix(entry, accountPrefix) && !s.server.hasAccounts() {
			s.warnOfAdmin(entry, "this server has no accounts", "a mask, nick!user@host, as !whoami shows it")
		}
		if mended, ok := withTilde(entry); ok && strings.HasPrefix(s.self.ident, "~") {
			s.warnOfAdmin(entry, "this server puts ~ before a user name that no identd vouches for", mended)
		}
	}
	for _, u := range s.users {
		s.checkTilde(u)
	}
}

// checkTilde warns of a mask that would match a user, but for their ~.
func (s *session) checkTilde(u *user) {
	if !strings.HasPrefix(u.ident, "~") {
		return
	}
	for _, entry := range s.config.Admins {
		if mended, ok := withTilde(entry); ok && s.server.isNamedBy(mended, u) {
			s.warnOfAdmin(entry, "this server puts ~ before the user name of "+u.nick, mended)
		}
	}
}

// withTilde mends a mask whose user part cannot start with ~.
func withTilde(entry string) (string, bool) {
	nick, rest, isMask := strings.Cut(entry, "!")
	return nick + "!~" + rest, isMask && !strings.HasPrefix(entry, accountPrefix) && strings.IndexAny(rest, "~*?") != 0
}

func (s *session) warnOfAdmin(entry, reason, instead string) {
	if !s.warned[entry] {
		s.warned[entry] = true
		s.log.Warn("an entry of admins cannot match", "entry", entry, "reason", reason, "write_instead", instead)
	}
}
