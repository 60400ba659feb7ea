package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"rollbot/internal/config"
	"rollbot/internal/control"
	"rollbot/internal/people"
	"rollbot/internal/referee"
	"rollbot/internal/transport"
	"rollbot/internal/web"
)

// site is a web server's address, taken before there is anything to serve,
// because the referee needs it for its links.
type site struct {
	listener net.Listener
	options  web.Options
}

// openSite has the referee of some options give out the site's links, and tell it the news.
func openSite(ctx context.Context, c config.Web, options *referee.Options) (*site, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Listen)
	if err != nil {
		return nil, fmt.Errorf("the web server cannot start: %w", err)
	}
	address := listener.Addr().(*net.TCPAddr)
	host, _, _ := net.SplitHostPort(c.Listen)
	if address.IP.IsUnspecified() {
		host = networkAddress(ownAddresses())
	}
	url, hub := cmp.Or(c.URL, "http://"+net.JoinHostPort(host, strconv.Itoa(address.Port))), &web.Hub{}
	options.WebURL, options.Publish = url, hub.Publish
	return &site{listener, web.Options{Hub: hub, URL: url, Viewers: c.Viewers, Log: options.Log}}, nil
}

// ownAddresses returns those of the machine's interfaces that are connected.
func ownAddresses() (own []netip.Addr) {
	interfaces, _ := net.Interfaces() // With none, the links are for this machine.
	for _, face := range interfaces {
		addresses, _ := face.Addrs()
		for _, address := range addresses {
			if prefix, err := netip.ParsePrefix(address.String()); err == nil && face.Flags&net.FlagRunning != 0 {
				own = append(own, prefix.Addr())
			}
		}
	}
	return own
}

// networkAddress picks the address that a phone on the same network most likely reaches. Home
// routers give out 192.168 and 10, and the rest of the private ones are mostly containers'.
func networkAddress(own []netip.Addr) string {
	for _, likely := range []string{"192.168.0.0/16", "10.0.0.0/8", "0.0.0.0/0", "::/0"} {
		for _, address := range own {
			if address.IsGlobalUnicast() && netip.MustParsePrefix(likely).Contains(address) {
				return address.String()
			}
		}
	}
	return "localhost"
}

func (s *site) serve(ctx context.Context, desk web.Desk) (*web.Server, error) {
	s.options.Desk = desk
	return web.Serve(ctx, s.listener, s.options)
}

// printHostLink tells whoever has started a daemon with no chat network how to get in.
func (s *site) printHostLink(ref *referee.Referee) error {
	link, err := ref.HostLink(time.Now())
	if err != nil {
		return err
	}
	fmt.Printf("Open this link to host your tables. It works once:\n\n    %s\n\n", link)
	address := s.listener.Addr().(*net.TCPAddr)
	if address.IP.IsLoopback() && strings.Contains(s.options.URL, address.String()) {
		fmt.Printf("Only this computer can reach it. For others on your network, start with --web 0.0.0.0:%d\n", address.Port)
	}
	return nil
}

// serveBeside serves the pages of a referee that is about to Serve, and returns the
// transport of its tables with no chat network.
func (s *site) serveBeside(
	ctx context.Context, held holder, needsHost bool,
) (*web.Server, transport.Transport, error) {
	ref := held.referee
	s.options.Remove = func(ctx context.Context, name string) (string, error) {
		request := changeRequest[string]{Args: people.HostedNetwork + "/" + name}
		report, err := deleteChange.run(ctx, held, request, control.Output{})
		return strings.TrimPrefix(report, people.HostedNetwork+"/"), err
	}
	hosting, err := ref.Hosting()
	if err == nil && needsHost {
		err = s.printHostLink(ref)
	}
	if err != nil {
		return nil, nil, err
	}
	server, err := s.serve(ctx, web.Serving(ref))
	s.options.Log.Info("serving pages", "listen", s.listener.Addr().String(), "url", s.options.URL)
	return server, hosting, err
}
