package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strconv"
	"time"

	"rollbot/internal/board"
	"rollbot/internal/config"
)

// site is a web server's address, taken before there is anything to serve,
// because the referee needs it for its links.
type site struct {
	listener net.Listener
	url      string
	viewers  int
}

func openSite(ctx context.Context, web config.Web) (site, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", web.Listen)
	if err != nil {
		return site{}, fmt.Errorf("the web server cannot start: %w", err)
	}
	address := listener.Addr().(*net.TCPAddr)
	host, _, _ := net.SplitHostPort(web.Listen)
	if address.IP.IsUnspecified() {
		name, _ := os.Hostname()
		host = cmp.Or(name, "localhost")
	}
	return site{listener, cmp.Or(web.URL, "http://"+net.JoinHostPort(host, strconv.Itoa(address.Port))), web.Viewers}, nil
}

func (s site) serve(ctx context.Context, h holder, now func() time.Time, log *slog.Logger) *board.Server {
	return board.Serve(ctx, s.listener, board.Options{Library: h.library(), Look: h.referee.Look, Now: now, Viewers: s.viewers, Log: log})
}
