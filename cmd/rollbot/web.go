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

	"rollbot/internal/web"
	"rollbot/internal/config"
)

// site is a web server's address, taken before there is anything to serve,
// because the referee needs it for its links.
type site struct {
	listener net.Listener
	url      string
	viewers  int
}

func openSite(ctx context.Context, c config.Web) (site, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Listen)
	if err != nil {
		return site{}, fmt.Errorf("the web server cannot start: %w", err)
	}
	address := listener.Addr().(*net.TCPAddr)
	host, _, _ := net.SplitHostPort(c.Listen)
	if address.IP.IsUnspecified() {
		name, _ := os.Hostname()
		host = cmp.Or(name, "localhost")
	}
	return site{listener, cmp.Or(c.URL, "http://"+net.JoinHostPort(host, strconv.Itoa(address.Port))), c.Viewers}, nil
}

func (s site) serve(ctx context.Context, h holder, now func() time.Time, log *slog.Logger) *web.Server {
	return web.Serve(ctx, s.listener, web.Options{Library: h.library(), Look: h.referee.Look, Now: now, Viewers: s.viewers, Log: log})
}
