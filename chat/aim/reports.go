package aim

import (
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"rollbot/chat"
)

// roomID stands for a room for the length of a connection.
type roomID uint32

// report is a message from the server. The types below are those that matter.
type report interface {
	apply(*session)
}

type (
	signedOn struct{}
	// named gives the bot's own name, as its account spells it.
	named  struct{ name string }
	joined struct {
		id   roomID
		room string
	}
	left         struct{ id roomID }
	rosterChange struct {
		id     roomID
		inside bool
		names  []string
	}
	said struct {
		id           roomID
		from, markup string
		whisper      bool
	}
	told struct {
		from, markup string
		automatic    bool
	}
	invited struct {
		id   roomID
		from string
	}
	failed struct{ code, detail string }
)

// parseReport returns nil for a message that is malformed, or of no interest.
func parseReport(payload string) report {
	kind, rest, _ := strings.Cut(payload, ":")
	// The last field may hold colons. Each is decoded alone, so that Latin-1
	// text cannot garble a name.
	fields := func(n int) []string {
		list := strings.SplitN(rest, ":", n)
		for i := range list {
			list[i] = decode(list[i])
		}
		return append(list, make([]string, n-len(list))...)
	}
	id, inRoom := parseID(fields(2)[0])
	switch {
	case kind == "SIGN_ON":
		return signedOn{}
	case kind == "NICK" && rest != "":
		return named{chat.Decode(rest)}
	case kind == "ERROR":
		f := fields(2)
		return failed{f[0], f[1]}
	case kind == "IM_IN":
		f := fields(3)
		return told{from: f[0], automatic: f[1] == "T", markup: f[2]}
	case kind == "CHAT_INVITE":
		return parseInvitation(chat.Decode(rest))
	case !inRoom:
	case kind == "CHAT_JOIN":
		return joined{id, fields(2)[1]}
	case kind == "CHAT_LEFT":
		return left{id}
	case kind == "CHAT_UPDATE_BUDDY":
		f := fields(3)
		return rosterChange{id, f[1] == "T", strings.FieldsFunc(f[2], func(r rune) bool { return r == ':' })}
	case kind == "CHAT_IN":
		f := fields(4)
		return said{id: id, from: f[1], whisper: f[2] == "T", markup: f[3]}
	}
	return nil
}

// decode reads a field. The server passes on a line's bytes without their charset,
// and libpurple sends any past ASCII as UTF-16, which its zero bytes give away.
func decode(field string) string {
	if len(field)%2 != 0 || !strings.Contains(strings.TrimRight(field, "\x00"), "\x00") {
		return chat.Decode(field)
	}
	utf16 := unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	text, _ := utf16.NewDecoder().String(field) // It replaces what is malformed.
	return text
}

func parseID(field string) (roomID, bool) {
	id, err := strconv.ParseUint(field, 10, 32)
	return roomID(id), err == nil
}

// parseInvitation reads room:id:sender:text. Both the room and the text may hold
// colons, and a room called "x:3:Cam" must not pass for an invitation from Cam.
// So one that can be read in two ways is not read at all.
func parseInvitation(text string) report {
	var found report
	fields := strings.Split(text, ":")
	for i := 1; i+2 < len(fields); i++ {
		id, ok := parseID(fields[i])
		if !ok || !isScreenName(fields[i+1]) {
			continue
		}
		if found != nil {
			return nil
		}
		found = invited{id, fields[i+1]}
	}
	return found
}
