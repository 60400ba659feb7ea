package aim

import (
	"encoding/hex"
	"fmt"
	"strings"
)

const (
	// A longer command than maxCommand closes the connection.
	maxCommand = 2048
	// maxMessage is the length that rooms advertise, markup included.
	maxMessage = 1024
)

var escaper = strings.NewReplacer(
	`\`, `\\`, `$`, `\$`, `{`, `\{`, `}`, `\}`, `[`, `\[`, `]`, `\]`, `(`, `\(`, `)`, `\)`, `"`, `\"`,
)

func quote(argument string) string {
	return `"` + escaper.Replace(argument) + `"`
}

// word is a screen name as an argument.
func word(name string) string {
	return escaper.Replace(fold(name))
}

// roast disguises a password as the protocol asks. It is no encryption.
func roast(password string) string {
	const key = "Tic/Toc"
	roasted := []byte(password)
	for i := range roasted {
		roasted[i] ^= key[i%len(key)]
	}
	return "0x" + hex.EncodeToString(roasted)
}

// introduction answers the server's first frame: the version, and a name as field 1.
func introduction(name string) frame {
	return frame{signOnFrame, string(appendSized([]byte{0, 0, 0, 1, 0, 1}, fold(name)))}
}

func signOnCommand(c Config) string {
	return fmt.Sprintf(`toc_signon %s %d %s %s english "rollbot"`,
		c.Server.Host, c.Server.Port, word(c.ScreenName), roast(string(c.Password)))
}

func joinCommand(exchange Exchange, name string) string {
	return fmt.Sprintf("toc_chat_join %d %s", exchange, quote(name))
}

func acceptCommand(id roomID) string {
	return fmt.Sprintf("toc_chat_accept %d", id)
}

func leaveCommand(id roomID) string {
	return fmt.Sprintf("toc_chat_leave %d", id)
}

func sayCommand(id roomID, markup string) string {
	return fmt.Sprintf("toc_chat_send %d %s", id, quote(markup))
}

func tellCommand(name, markup string) string {
	return "toc_send_im " + word(name) + " " + quote(markup)
}

// pingCommand asks something harmless, since a keep-alive frame gets no answer.
func pingCommand(ownName string) string {
	return "toc_get_status " + word(ownName)
}
