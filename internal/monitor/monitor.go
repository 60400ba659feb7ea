// Package monitor tells an operator's tools how the daemon is doing.
package monitor

import (
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"rollbot/chat"
	"rollbot/internal/transport"
	"rollbot/storage"
)

// stuckAfter is twice the longest that the referee sleeps when it is idle.
const stuckAfter = 2 * time.Minute

var commitBuckets = []float64{.0005, .001, .0025, .005, .01, .025, .05, .1, .25, 1, 5}

// Monitor serves /healthz and /metrics. It is safe for concurrent use.
type Monitor struct {
	set              *metrics.Set
	events, failures *metrics.Counter
	commits          *metrics.PrometheusHistogram
	networks         []transport.Transport
	db               *storage.DB

	mu       sync.Mutex
	lastSeen time.Time
	// unsaved is the error of a failed commit, until one succeeds.
	unsaved error
	damage  error
}

// New returns a monitor that watches nothing yet.
func New() *Monitor {
	metrics.ExposeMetadata(true)
	set := metrics.NewSet()
	return &Monitor{
		set: set, lastSeen: time.Now(),
		events: set.NewCounter("rollbot_events_total"), failures: set.NewCounter("rollbot_commit_failures_total"),
		commits: set.NewPrometheusHistogramExt("rollbot_commit_seconds", commitBuckets),
	}
}

// Watch adds the database, the referee's queue and the networks. It must precede serving.
func (m *Monitor) Watch(db *storage.DB, queued func() int, networks []transport.Transport) {
	m.db, m.networks = db, networks
	m.set.NewGauge("rollbot_queue_depth", func() float64 { return float64(queued()) })
	for _, network := range networks {
		label := fmt.Sprintf("{network=%q}", network.Network())
		m.set.NewGauge("rollbot_replies_waiting"+label, func() float64 { return float64(network.Status().Waiting) })
		m.set.NewGauge("rollbot_connected"+label, func() float64 {
			if network.Status().Connected {
				return 1
			}
			return 0
		})
	}
}

// Observe takes note of a transaction.
func (m *Monitor) Observe(events int, wrote bool, took time.Duration, err error) {
	m.events.Add(events)
	if err != nil {
		m.failures.Inc()
	} else if wrote {
		m.commits.Update(took.Seconds())
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.lastSeen = time.Now()
	if err != nil || wrote {
		m.unsaved = err
	}
}

// NoteDamage fails /healthz from now on, since a damaged file does not mend.
func (m *Monitor) NoteDamage(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.damage = err
}

// Faults returns all that is wrong now.
func (m *Monitor) Faults() error {
	// An idle referee would take a minute to find this.
	faults := []error{m.db.CheckPath()}

	m.mu.Lock()
	defer m.mu.Unlock()
	faults = append(faults, m.damage)
	switch {
	case errors.Is(m.unsaved, storage.ErrUnconfirmed):
		faults = append(faults, errors.New("the disk did not confirm the last commit"))
	case m.unsaved != nil:
		faults = append(faults, errors.New("the last commit failed"))
	}
	if since := time.Since(m.lastSeen); since > stuckAfter {
		faults = append(faults, fmt.Errorf("the referee has been stuck for %s", since.Round(time.Second)))
	}
	for _, network := range m.networks {
		if !network.Status().Connected {
			faults = append(faults, fmt.Errorf("not connected to %s", network.Network()))
		} else {
			faults = append(faults, mutedRooms(network.Network(), network.Inspect())...)
		}
	}
	return errors.Join(faults...)
}

func mutedRooms(network string, found chat.Inspection) (faults []error) {
	for _, room := range found.Rooms {
		if room.Muted {
			faults = append(faults, fmt.Errorf("cannot speak in %s on %s: %s", room.Name, network, room.Trouble))
		}
	}
	return faults
}

// Handler returns its routes.
func (m *Monitor) Handler() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if err := m.Faults(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		_, _ = fmt.Fprintln(w, "ok") // Nothing can be done if the asker has gone.
	})
	routes.HandleFunc("GET /metrics", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		m.set.WritePrometheus(w)
		metrics.WriteProcessMetrics(w)
	})
	return routes
}
