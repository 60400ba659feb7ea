package config

import (
	"maps"
	"slices"
)

// setting is one that two configs are compared by.
type setting struct {
	name string
	// live is set if a daemon can take on a change as it runs.
	live, same bool
}

// Compare names the settings in which a config differs from the one that a daemon runs
// with: those that it can take on as it runs, and those that need a restart.
func Compare(running, next Config) (live, restart []string) {
	note := func(of string, settings []setting) {
		for _, s := range settings {
			switch {
			case s.same:
			case s.live:
				live = append(live, s.name+of)
			default:
				restart = append(restart, s.name+of)
			}
		}
	}
	note("", []setting{
		{name: "[rules]", same: maps.Equal(running.Rules, next.Rules), live: true},
		{name: "[log]", same: running.Log == next.Log, live: true},
		{name: "db", same: running.DB == next.DB},
		{name: "prefixes", same: slices.Equal(running.Prefixes, next.Prefixes)},
		{name: "packs", same: running.Packs == next.Packs},
		{name: "[web]", same: running.Web == next.Web},
		{name: "[backup]", same: running.Backup == next.Backup},
		{name: "[prune]", same: running.Prune == next.Prune},
		{name: "[monitor]", same: running.Monitor == next.Monitor},
	})
	for _, now := range next.Networks {
		if old, ok := Named(running.Networks, now.Network()); !ok || old.kind() != now.kind() {
			restart = append(restart, "the new network "+now.Network())
		}
	}
	for _, old := range running.Networks {
		if now, ok := Named(next.Networks, old.Network()); ok && old.kind() == now.kind() {
			note(" of "+old.Network(), old.compare(now))
		} else {
			restart = append(restart, "leaving "+old.Network())
		}
	}
	return live, restart
}

// Named returns the network of a name.
func Named[N interface{ Network() string }](networks []N, name string) (network N, found bool) {
	i := slices.IndexFunc(networks, func(n N) bool { return n.Network() == name })
	if i < 0 {
		return network, false
	}
	return networks[i], true
}
