package config

import (
	"bytes"
	"crypto/tls"
	"iter"
	"maps"
	"slices"
)

// Compare names the settings in which a config differs from the one that a daemon runs
// with: those that it can take on as it runs, and those that need a restart.
func Compare(running, next Config) (live, restart []string) {
	note := func(list *[]string, name string, same bool) {
		if !same {
			*list = append(*list, name)
		}
	}
	note(&live, "[rules]", maps.Equal(running.Rules, next.Rules))
	note(&live, "[log]", running.Log == next.Log)
	note(&restart, "db", running.DB == next.DB)
	note(&restart, "prefixes", slices.Equal(running.Prefixes, next.Prefixes))
	note(&restart, "packs", running.Packs == next.Packs)
	note(&restart, "[web]", running.Web == next.Web)
	note(&restart, "[backup]", running.Backup == next.Backup)
	note(&restart, "[prune]", running.Prune == next.Prune)
	note(&restart, "[monitor]", running.Monitor == next.Monitor)

	for old, now := range pairs(running.IRC, next.IRC, &restart) {
		of := " of " + old.Network()
		note(&live, "join"+of, slices.Equal(old.Rooms, now.Rooms))
		note(&live, "admins"+of, slices.Equal(old.Admins, now.Admins))
		note(&live, "relays"+of, slices.Equal(old.Relays, now.Relays))
		note(&live, "invitations"+of, old.Invitations == now.Invitations)
		note(&restart, "server"+of, old.Server == now.Server)
		note(&restart, "nick"+of, old.Nick == now.Nick)
		note(&restart, "the login"+of, old.Password == now.Password && old.SASL == now.SASL && sameCertificate(old.Certificate, now.Certificate))
		note(&restart, "ca_file"+of, old.Roots.Equal(now.Roots))
		note(&restart, "identity"+of, old.Identity == now.Identity)
		note(&restart, "the pace"+of, old.Pace == now.Pace)
		note(&restart, "bold"+of, old.Plain == now.Plain)
	}
	for old, now := range pairs(running.AIM, next.AIM, &restart) {
		of := " of " + old.Network()
		note(&live, "join"+of, slices.Equal(old.Rooms, now.Rooms))
		note(&live, "admins"+of, slices.Equal(old.Admins, now.Admins))
		note(&live, "invitations"+of, old.Invitations == now.Invitations)
		note(&restart, "server"+of, old.Server == now.Server && old.Exchange == now.Exchange)
		note(&restart, "the login"+of, old.ScreenName == now.ScreenName && old.Password == now.Password)
		note(&restart, "adopt_rolls"+of, old.AdoptRolls == now.AdoptRolls)
		note(&restart, "the pace"+of, old.RoomPace == now.RoomPace && old.PrivatePace == now.PrivatePace)
		note(&restart, "bold"+of, old.Plain == now.Plain)
	}
	return live, restart
}

// pairs yields each network that both lists have, and notes the others as needing a restart.
func pairs[N interface{ Network() string }](running, next []N, restart *[]string) iter.Seq2[N, N] {
	return func(yield func(N, N) bool) {
		for _, now := range next {
			if _, ok := Named(running, now.Network()); !ok {
				*restart = append(*restart, "the new network "+now.Network())
			}
		}
		for _, old := range running {
			now, ok := Named(next, old.Network())
			if !ok {
				*restart = append(*restart, "leaving "+old.Network())
			} else if !yield(old, now) {
				return
			}
		}
	}
}

// Named returns the network of a name.
func Named[N interface{ Network() string }](networks []N, name string) (network N, found bool) {
	i := slices.IndexFunc(networks, func(n N) bool { return n.Network() == name })
	if i < 0 {
		return network, false
	}
	return networks[i], true
}

func sameCertificate(a, b *tls.Certificate) bool {
	if a == nil || b == nil {
		return a == b
	}
	return slices.EqualFunc(a.Certificate, b.Certificate, bytes.Equal)
}
