package discord

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"rollbot/chat"
)

// rooms is what the referee has been told of where the bot is. All that it is told goes through here, in order.
type rooms struct {
	post func(chat.Event)
	// stale receives when the rooms may have changed.
	stale                  chan struct{}
	offline, rightsChanged atomic.Bool
	// stays holds, by a room's key, the *stay of each that the bot is in.
	stays sync.Map

	// telling is held while the referee is told anything that depends on the rooms, which may take a while.
	telling sync.Mutex
	// operators holds the keys of the rooms in which the referee takes each user for one.
	operators map[string][]string
}

// stay is the time from the bot's entering a room to its leaving.
type stay struct {
	chat.Room
}

func (r *rooms) touch() {
	select {
	case r.stale <- struct{}{}:
	default:
	}
}

func (r *rooms) setOffline(offline bool) {
	r.offline.Store(offline)
	r.touch()
}

// stayIn returns nil if the bot is out of a room.
func (r *rooms) stayIn(key string) *stay {
	found, _ := r.stays.Load(key)
	current, _ := found.(*stay)
	return current
}

// keepRooms follows their changes until ctx ends, and makes the checks of which no event tells.
func (c *client) keepRooms(ctx context.Context) {
	checks, logged, lost := time.NewTimer(c.timing.settle), map[chat.RoomState]bool{}, map[string]time.Time{}
	defer checks.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-checks.C:
			c.hearing.add("checks", func(ctx context.Context) { c.findTables(ctx, lost) })
			c.rooms.rightsChanged.Store(true)
			checks.Reset(c.timing.recheck)
		case <-c.rooms.stale:
			c.reconcile()
			for _, state := range c.servers.states(c.config.Load()) {
				if state.Trouble != "" && !logged[state] {
					logged[state] = true
					c.log.Warn("cannot do everything", "server", state.Name, "why", state.Trouble)
				}
			}
		}
		if c.rooms.rightsChanged.Swap(false) {
			c.hearing.add("checks", c.checkOperators)
		}
	}
}

// reconcile has the bot be in each room in which it can speak, and in no other. Elsewhere a table's clocks stop.
func (c *client) reconcile() {
	r := &c.rooms
	r.telling.Lock()
	defer r.telling.Unlock()
	wanted := map[string]chat.Room{}
	for _, p := range c.servers.roomPlaces(c.config.Load()) {
		if p.rights&p.Type.wanted()&(sendMessages|sendInThreads) != 0 && !r.offline.Load() {
			wanted[p.room.Key] = p.room
		}
	}
	r.stays.Range(func(_, value any) bool {
		room := value.(*stay).Room
		if _, stays := wanted[room.Key]; !stays {
			r.stays.Delete(room.Key)
			r.post(chat.Exited{Room: room})
		}
		delete(wanted, room.Key)
		return true
	})
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		r.stays.Store(key, &stay{wanted[key]})
		r.post(chat.Entered{Room: wanted[key]})
	}
}

// tell posts an event that shows some users in a room, or in private.
func (c *client) tell(room chat.Room, event chat.Event, seen ...chat.User) {
	r := &c.rooms
	if room.Key != "" && r.stayIn(room.Key) == nil {
		c.reconcile()
	}
	r.telling.Lock()
	defer r.telling.Unlock()
	r.post(event)
	if room.Key == "" {
		return
	}
	if r.stayIn(room.Key) == nil {
		r.post(chat.Exited{Room: room}) // It came late, and must not start the clocks.
	}
	if r.operators == nil {
		r.operators = map[string][]string{}
	}
	for _, u := range seen {
		keys := slices.DeleteFunc(r.operators[u.Identity], func(key string) bool { return key == room.Key })
		if u.Operator {
			keys = append(keys, room.Key)
		}
		if r.operators[u.Identity] = keys; len(keys) == 0 {
			delete(r.operators, u.Identity)
		}
	}
}

// operated returns a copy of operators.
func (r *rooms) operated() map[string][]string {
	r.telling.Lock()
	defer r.telling.Unlock()
	copied := map[string][]string{}
	for id, keys := range r.operators {
		copied[id] = slices.Clone(keys)
	}
	return copied
}

// locate returns a place, and asks for one of which the gateway has not told, as it does not of an archived thread.
func (c *client) locate(ctx context.Context, id string) (place, bool) {
	if p, ok := c.servers.place(id); ok {
		return p, true
	}
	if found, err := get[channel](ctx, c.api, "/channels/{}", id); err == nil {
		c.servers.learn(found)
		c.rooms.touch()
	}
	return c.servers.place(id)
}

// findTables looks for the private threads that have a table, and are archived: their clocks must
// run too. lost holds when each was last not found, as one that is deleted never will be.
func (c *client) findTables(ctx context.Context, lost map[string]time.Time) {
	for _, key := range c.desk.Tables() {
		if !isID(key) || !c.connected.Load() || time.Since(lost[key]) < 6*time.Hour {
			continue
		}
		if _, found := c.locate(ctx, key); !found {
			lost[key] = time.Now()
		}
	}
}
