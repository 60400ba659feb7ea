package config

import (
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"rollbot/parser"
)

// Web configures the server of boards and recap pages.
type Web struct {
	// Listen is a host and port. The server is off while it is empty.
	Listen string
	// URL is how players reach the server, if that is not at Listen.
	URL string
	// Viewers is how many pages may be open at once.
	Viewers int
}

func defaultWeb() Web {
	return Web{Viewers: 200}
}

func webKeys(web *Web) []key {
	return []key{
		value("listen", &web.Listen, ParseListen),
		value("url", &web.URL, parseBaseURL),
		value("viewers", &web.Viewers, func(text string) (int, error) { return parser.Int(text, 1, 100_000) }),
	}
}

// ParseListen reads an address to listen on. With no host it is on loopback.
func ParseListen(text string) (string, error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port = "", text
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", fmt.Errorf("%q is no address: give a port, or host:port", text)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port), nil
}

func parseBaseURL(text string) (string, error) {
	if u, err := url.Parse(text); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return "", fmt.Errorf("%q is no web address: start it with https:// or http://", text)
	}
	if strings.ContainsAny(text, "?# ") {
		return "", fmt.Errorf("%q cannot start a link: leave out any space, ? or #", text)
	}
	return strings.TrimRight(text, "/"), nil
}
